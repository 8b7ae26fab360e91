"""Pretrained word vectors, from a GloVe or word2vec file or from a hub model's input embeddings."""

import json
import logging
from codecs import BOM_UTF8
from collections.abc import Iterator, Sequence
from itertools import islice
from pathlib import Path
from typing import IO, Protocol, Self

import numpy as np
from safetensors import safe_open
from safetensors.numpy import load_file, save
from tokenizers import Tokenizer

from amrlit.errors import AmrlitError
from amrlit.text.sentence import Sentence, fold

DEFAULT_HUB_MODEL = "sentence-transformers/all-MiniLM-L6-v2"

_TABLE, _WORDS, _PIECES = "vectors.safetensors", "vectors.words.json", "vectors.pieces.json"
_EMBEDDINGS = ("word_embeddings.weight", "wte.weight", "shared.weight", "embed_tokens.weight")
_CACHED_WORDS = 20_000

log = logging.getLogger(__name__)


class Pretrained(Protocol):
    """Where the network gets its pretrained vectors."""

    name: str

    @property
    def size(self) -> int: ...

    def rows(self, sentences: Sequence[Sentence]) -> np.ndarray:
        """(tokens, size): a vector of length 1 for each word, and zeros after each sentence."""
        ...

    def save(self, folder: Path) -> None: ...

    @classmethod
    def load(cls, folder: Path) -> Self: ...


class Vectors:
    """A table whose rows are whole words, or the pieces that a tokenizer cuts words into."""

    name = "table"

    def __init__(self, table: np.ndarray, keys: list[str] | Tokenizer) -> None:
        self.table = table.astype(np.float16)  # as it is saved, so a loaded model parses the same
        self.keys = keys
        self._rows = {word: row for row, word in enumerate(keys)} if isinstance(keys, list) else {}
        self._known: dict[str, np.ndarray] = {}

    @property
    def size(self) -> int:
        return self.table.shape[1]

    def rows(self, sentences: Sequence[Sentence]) -> np.ndarray:
        return self.embed([form for sentence in sentences for form in (*sentence.forms, "")])

    def embed(self, forms: Sequence[str]) -> np.ndarray:
        """A vector of length 1 for each folded word, or zeros. A word sums its pieces."""
        if len(self._known) > _CACHED_WORDS:
            self._known = {}
        known = self._known
        for form in set(forms).difference(known):
            vector = self.table[self._pieces(form) if form else []].sum(0, dtype=np.float32)
            known[form] = vector / max(float(np.linalg.norm(vector)), 1e-6)
        return np.array([known[form] for form in forms], np.float32).reshape(-1, self.size)

    def _pieces(self, form: str) -> list[int]:
        if isinstance(self.keys, list):
            return [self._rows[form]] if form in self._rows else []
        # Byte-level tokenizers mark the start of a word by its space.
        text = " " + form.encode(errors="replace").decode()
        return self.keys.encode(text, add_special_tokens=False).ids

    def save(self, folder: Path) -> None:
        # safetensors' own `save_file` would make a file that only its owner can read.
        (folder / _TABLE).write_bytes(save({"table": np.ascontiguousarray(self.table)}))
        if isinstance(self.keys, list):
            (folder / _WORDS).write_text(json.dumps(self.keys))
        else:
            self.keys.save(str(folder / _PIECES), pretty=False)

    @classmethod
    def load(cls, folder: Path) -> Self:
        table = load_file(folder / _TABLE)["table"]
        if (folder / _WORDS).exists():
            return cls(table, json.loads((folder / _WORDS).read_bytes()))
        return cls(table, Tokenizer.from_file(str(folder / _PIECES)))


def hub_vectors(name: str = DEFAULT_HUB_MODEL, size: int | None = 100) -> Vectors:
    """The input embeddings of a hub model or model folder, cut to `size` principal components."""
    folder = download_hub_vectors(name)
    with safe_open(folder / "model.safetensors", "np") as weights:
        key = next((key for key in weights.keys() if key.endswith(_EMBEDDINGS)), None)  # noqa: SIM118
        if key is None:
            raise AmrlitError(f"{name} has no input embeddings. Name a text model.")
        table = weights.get_tensor(key).astype(np.float32)
    table -= table.mean(0)
    if size and size < table.shape[1]:
        axes = np.linalg.eigh((table.T @ table).astype(np.float64))[1][:, : -size - 1 : -1]
        table = table @ (axes * np.sign(axes.sum(0))).astype(np.float32)
    tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
    tokenizer.no_padding()
    return Vectors(table, tokenizer)


def download_hub_vectors(name: str = DEFAULT_HUB_MODEL) -> Path:
    """The folder that holds a hub model's weights and tokenizer, fetched if it is not cached."""
    files = ("model.safetensors", "tokenizer.json")
    if all((Path(name) / file).is_file() for file in files):
        return Path(name)
    from huggingface_hub import hf_hub_download, try_to_load_from_cache

    try:
        cached = [try_to_load_from_cache(name, file) for file in files]
        if all(isinstance(path, str) for path in cached):
            return Path(str(cached[0])).parent
        log.info("Downloading %s for its word vectors", name)
        return [Path(hf_hub_download(name, file)).parent for file in files][0]  # noqa: RUF015
    except Exception as error:  # the hub client raises the errors of whichever HTTP library it uses
        raise AmrlitError(
            f"The vectors of {name} could not be downloaded ({type(error).__name__}). Name a hub "
            f"model or a folder that has {' and '.join(files)}, fetch it with "
            "`amrlit data download` where there is a network, or train with vectors=file or "
            "vectors=none."
        ) from None


def file_vectors(path: str, max_words: int = 200_000) -> Vectors:
    """The first `max_words` vectors of a GloVe or word2vec file; a `.bin` file is binary."""
    rows: dict[str, np.ndarray] = {}
    try:
        with open(path, "rb") as file:
            read = _binary_rows if path.endswith(".bin") else _text_rows
            for word, vector in islice(read(file, path), max_words):
                rows.setdefault(fold(word.decode(errors="replace")), vector)
    except OSError as error:
        raise AmrlitError(f"{path}: the vectors cannot be read: {error.strerror}.") from None
    if not rows:
        raise AmrlitError(f"{path}: this file holds no vectors.")
    return Vectors(np.stack(list(rows.values())), list(rows))


def _text_rows(file: IO[bytes], path: str) -> Iterator[tuple[bytes, np.ndarray]]:
    size = 0
    for number, line in enumerate(file, 1):
        fields = line.removeprefix(BOM_UTF8).split()
        if not fields or (number == 1 and len(fields) == 2 and fields[1].isdigit()):
            continue  # word2vec's header
        size = size or len(fields) - 1
        try:
            if len(fields) <= size or not size:
                raise ValueError
            # GloVe 840B has a few words with spaces in them.
            yield b" ".join(fields[:-size]), np.array(fields[-size:], np.float32)
        except ValueError:
            raise AmrlitError(
                f"{path}:{number}: expected a word and its numbers. Is the file cut short, "
                "compressed, or binary without the .bin ending?"
            ) from None


def _binary_rows(file: IO[bytes], path: str) -> Iterator[tuple[bytes, np.ndarray]]:
    header = file.readline(64).split()
    if len(header) != 2 or not all(map(bytes.isdigit, header)):
        raise AmrlitError(f"{path}:1: expected word2vec's header, two numbers.")
    count, size = map(int, header)
    for number in range(1, count + 1):
        word = b"".join(iter(lambda: file.read(1).strip(b" "), b"")).strip()
        data = file.read(4 * size)
        if len(data) < 4 * size:
            raise AmrlitError(f"{path}: the file ends inside vector {number} of {count}.")
        yield word, np.frombuffer(data, "<f4")
