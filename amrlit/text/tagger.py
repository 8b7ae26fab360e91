"""Part-of-speech taggers. A model stores which one it was trained with, and its data."""

import json
from collections.abc import Iterable, Sequence
from functools import cached_property
from pathlib import Path
from typing import Any, Protocol, Self

import numpy as np

from amrlit.errors import AmrlitError

_NLTK_MODEL = "averaged_perceptron_tagger_eng"
_FILE = "tagger.json"


class Tagger(Protocol):
    """Gives each word a Penn Treebank tag."""

    name: str

    def tag(self, words: Sequence[str]) -> tuple[str, ...]: ...

    def save(self, folder: Path) -> None: ...

    @classmethod
    def load(cls, folder: Path) -> Self: ...


class NltkTagger:
    """NLTK's averaged perceptron, as in Guo & Lu. Its model is downloaded on first use."""

    name = "nltk"

    def __init__(self, parameters: list[Any] | None = None) -> None:
        self._parameters = parameters

    @cached_property
    def _tagger(self) -> Any:
        from nltk.tag.perceptron import PerceptronTagger

        if self._parameters:
            tagger = PerceptronTagger.decode_json_obj(self._parameters)
        else:
            download_nltk_tagger()
            tagger = PerceptronTagger()
        tagger.model = _DensePerceptron(tagger.model.weights, tagger.classes)
        return tagger

    def tag(self, words: Sequence[str]) -> tuple[str, ...]:
        return tuple(tag for _, tag in self._tagger.tag(words))

    def save(self, folder: Path) -> None:
        weights, known, classes = self._tagger.encode_json_obj()
        (folder / _FILE).write_text(json.dumps([weights, known, sorted(classes)]))

    @classmethod
    def load(cls, folder: Path) -> Self:
        return cls(json.loads((folder / _FILE).read_bytes()))


class _DensePerceptron:
    """NLTK's perceptron with each feature's weights as a vector, which sums far faster."""

    def __init__(self, weights: dict[str, dict[str, float]], classes: Iterable[str]) -> None:
        self.weights = weights
        self._classes = sorted(classes, reverse=True)  # NLTK breaks ties towards the last tag
        self._vectors: dict[str, np.ndarray] = {}

    def predict(self, features: Iterable[str], return_conf: bool = False) -> tuple[str, None]:
        vectors, weights = self._vectors, self.weights
        scores = np.zeros(len(self._classes))
        for feature in features:
            if feature in weights:
                if feature not in vectors:
                    vectors[feature] = np.array(
                        [weights[feature].get(c, 0.0) for c in self._classes]
                    )
                scores += vectors[feature]
        return self._classes[scores.argmax()], None


class TextBlobTagger:
    """TextBlob's lexicon tagger. It ignores context, but its package brings its data."""

    name = "textblob"

    def tag(self, words: Sequence[str]) -> tuple[str, ...]:
        from textblob.en import parser

        return tuple(tag for _, tag in parser.find_tags(list(words)))

    def save(self, folder: Path) -> None:
        """There is nothing to store."""

    @classmethod
    def load(cls, folder: Path) -> Self:
        return cls()


TAGGERS: dict[str, type[Tagger]] = {"nltk": NltkTagger, "textblob": TextBlobTagger}


def download_nltk_tagger() -> None:
    """Fetch NLTK's English tagger, unless it is already in one of NLTK's data folders."""
    import nltk

    try:
        nltk.data.find(f"taggers/{_NLTK_MODEL}/")
    except LookupError:
        if not nltk.download(_NLTK_MODEL, quiet=True):
            raise AmrlitError(
                "NLTK's English tagger is not installed and could not be downloaded. Run "
                f"`python -m nltk.downloader {_NLTK_MODEL}` where there is a network and name its "
                "folder in NLTK_DATA, or train with pos.tagger=textblob, which needs no download."
            ) from None
