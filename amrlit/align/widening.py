"""Liu et al.'s further matching rules: morphological links and word-vector similarity."""

import re
from collections.abc import Iterator, Mapping, Set
from dataclasses import dataclass, field
from functools import lru_cache

import numpy as np

from amrlit.align.matching import WEAK, Match, Scene, is_abstract
from amrlit.compact.compress import is_non_lexical
from amrlit.graph.alignment import Span, token_span
from amrlit.text.vectors import Vectors
from amrlit.text.wordlists import word_set

DERIVED = 0.65
"""How sure a morphological link is: more than a trigger word, less than a shared stem."""

_WORD = re.compile(r"[^\W\d_]{2,}(?:-[^\W\d_]+)*\.?")


@lru_cache(maxsize=1 << 16)
def _is_content(word: str) -> bool:
    listed = word in word_set("function_words") or word in word_set("stop_words")
    return not listed and bool(_WORD.fullmatch(word))


def _is_lexical(scene: Scene, node: int) -> bool:
    label, variable = scene.graph.nodes[node]
    coined = is_non_lexical(label) or is_abstract(scene, node)
    return variable is not None and not coined and _is_content(scene.texts[node])


@dataclass(frozen=True)
class DerivedWord:
    """A word that a lexicon links to the concept: "proud" for `pride-01`."""

    links: Mapping[str, Set[str]]

    def __call__(self, scene: Scene, node: int) -> Iterator[Match]:
        if _is_lexical(scene, node):
            for word, tokens in scene.tokens.items():
                if scene.texts[node] in self.links.get(word, ()):
                    yield from (Match(token_span(token), DERIVED) for token in tokens)


@dataclass(frozen=True)
class SimilarWord:
    """A word whose vector is near the concept's, or words near each part of a name.

    Such a match is never surer than a trigger word.
    """

    vectors: Vectors
    threshold: float
    _known: dict[str, np.ndarray] = field(default_factory=dict)

    def __call__(self, scene: Scene, node: int) -> Iterator[Match]:
        parts = scene.parts(node)
        if not parts and not _is_lexical(scene, node):
            return
        texts = [scene.texts[part] for part in parts or [node]]
        forms, lemmas = scene.sentence.forms, scene.sentence.lemmas
        for start in range(len(forms) - len(texts) + 1):
            cosine = 1.0
            for token, text in enumerate(texts, start):
                if text != forms[token] and cosine > self.threshold:
                    words = _is_content(text) and _is_content(lemmas[token])
                    cosine = min(cosine, self._cosine(text, forms[token]) if words else -1)
            if cosine > self.threshold:
                yield Match(Span(start, start + len(texts)), WEAK + 0.15 * cosine, parts)

    def _cosine(self, first: str, second: str) -> float:
        for word in (first, second):
            if word not in self._known:
                self._known[word] = self.vectors.embed([word])[0]
        return float(self._known[first] @ self._known[second])
