"""A frozen hub encoder as pretrained vectors that depend on the sentence."""

import json
from collections.abc import Sequence
from pathlib import Path
from typing import Any, Self

import numpy as np
import torch
from safetensors.torch import load_file, save
from tokenizers import Tokenizer

from amrlit.errors import AmrlitError
from amrlit.text.sentence import Sentence

DEFAULT_ENCODER = "FacebookAI/roberta-base"

_CONFIG, _WEIGHTS, _PIECES = "encoder.json", "encoder.safetensors", "encoder.pieces.json"
_WORDS_AT_ONCE = 120  # a longer sentence is read in parts, which keeps the cost linear
_PIECES_A_WORD = 4  # so that a part fits the 512 positions of the usual encoders
_PIECES_A_BATCH = 2000


class Encoder:
    """A word's vector is the mean over its pieces, and over the upper half of the kept layers."""

    name = "encoder"

    def __init__(self, network: Any, tokenizer: Tokenizer) -> None:
        self.network = network.half().float().eval().requires_grad_(False)  # as it is saved
        self.tokenizer = tokenizer
        self.remembered: dict[tuple[str, ...], np.ndarray] = {}

    @property
    def size(self) -> int:
        return self.network.config.hidden_size

    def remember(self, sentences: Sequence[Sentence]) -> None:
        """Encode these once, for every epoch of a run."""
        self.remembered |= self._encode({sentence.words for sentence in sentences})

    def rows(self, sentences: Sequence[Sentence]) -> np.ndarray:
        """(tokens, size): a vector of length 1 for each word, and zeros after each sentence."""
        known = self.remembered
        new = self._encode(
            {sentence.words for sentence in sentences if sentence.words not in known}
        )
        vectors = [known[s.words] if s.words in known else new[s.words] for s in sentences]
        return np.concatenate(vectors, dtype=np.float32)

    @torch.inference_mode()
    def _encode(self, sentences: set[tuple[str, ...]]) -> dict[tuple[str, ...], np.ndarray]:
        vectors = {words: np.zeros((len(words) + 1, self.size), np.float16) for words in sentences}
        parts = [
            (*self._pieces(words[start : start + _WORDS_AT_ONCE]), words, start)
            for words in sentences
            for start in range(0, len(words), _WORDS_AT_ONCE)
        ]
        parts.sort()
        parts.sort(key=lambda part: len(part[0]))
        while parts:
            longest = len(parts[-1][0])
            batch = [
                p
                for p in parts[-max(1, _PIECES_A_BATCH // longest) :]
                if len(p[0]) > 0.85 * longest
            ]
            del parts[-len(batch) :]
            pieces = torch.tensor(
                [p[0] + [-1] * (longest - len(p[0])) for p in batch], device=self.network.device
            )
            padded = pieces.where(pieces >= 0, self.network.config.pad_token_id or 0)
            layers = self.network(
                padded, attention_mask=pieces >= 0, output_hidden_states=True
            ).hidden_states
            upper = torch.stack(layers[len(layers) // 2 :]).mean(0).cpu()
            # A few dimensions of these encoders dwarf all the others.
            upper = torch.nn.functional.layer_norm(upper, upper.shape[-1:]).clamp(-2, 2)
            for (_, owners, words, start), states in zip(batch, upper, strict=True):
                count = min(len(words) - start, _WORDS_AT_ONCE)
                sums = torch.zeros(count + 1, self.size).index_add_(
                    0, torch.tensor(owners), states[: len(owners)]
                )
                vectors[words][start : start + count] = torch.nn.functional.normalize(
                    sums[1:]
                ).numpy()
        return vectors

    def _pieces(self, words: Sequence[str]) -> tuple[list[int], list[int]]:
        """The pieces of some words, and each piece's word from 1, or 0 for the encoder's marks."""
        spaced = [" " + word.encode(errors="replace").decode() for word in words]
        encoding = self.tokenizer.encode(spaced, is_pretokenized=True)
        owners = [0 if word is None else word + 1 for word in encoding.word_ids]
        kept = [
            n
            for n, owner in enumerate(owners)
            if n < _PIECES_A_WORD or not owner or owners[n - _PIECES_A_WORD] != owner
        ]
        ids = encoding.ids
        return [ids[n] for n in kept], [owners[n] for n in kept]

    def save(self, folder: Path) -> None:
        (folder / _CONFIG).write_text(self.network.config.to_json_string())
        weights = {name: value.half().cpu() for name, value in self.network.named_parameters()}
        (folder / _WEIGHTS).write_bytes(save(weights))
        self.tokenizer.save(str(folder / _PIECES), pretty=False)

    @classmethod
    def load(cls, folder: Path) -> Self:
        transformers = _transformers()
        settings = json.loads((folder / _CONFIG).read_bytes())
        config = transformers.AutoConfig.for_model(**settings)  # one of transformers' own classes
        with torch.random.fork_rng(devices=[]):
            network = transformers.AutoModel.from_config(config, trust_remote_code=False)
        weights = load_file(folder / _WEIGHTS)
        for name, parameter in network.named_parameters():
            parameter.data = weights[name]
        return cls(network, Tokenizer.from_file(str(folder / _PIECES)))


def hub_encoder(name: str = DEFAULT_ENCODER, layers: int | None = None) -> Encoder:
    """The encoder of a hub model or model folder, cut after `layers` layers."""
    transformers = _transformers()
    try:
        config = transformers.AutoConfig.from_pretrained(name, trust_remote_code=False)
        config.num_hidden_layers = min(layers or config.num_hidden_layers, config.num_hidden_layers)
        network = transformers.AutoModel.from_pretrained(name, config=config, use_safetensors=True)
        tokenizer = transformers.AutoTokenizer.from_pretrained(
            name, trust_remote_code=False
        ).backend_tokenizer
    except (OSError, ValueError) as error:
        raise AmrlitError(
            f"the encoder {name} could not be loaded: {str(error).splitlines()[0]} Name a hub "
            f"model or a folder, or run `amrlit data download --encoder {name}` where there is a "
            "network."
        ) from None
    tokenizer.no_padding()
    tokenizer.no_truncation()
    return Encoder(network, tokenizer)


def _transformers() -> Any:
    try:
        import transformers
    except ImportError:
        raise AmrlitError(
            'a hub encoder needs transformers: pip install ".[accurate]" in amrlit\'s folder.'
        ) from None
    transformers.logging.set_verbosity_error()  # it would list the layers that are left out
    transformers.logging.disable_progress_bar()
    return transformers
