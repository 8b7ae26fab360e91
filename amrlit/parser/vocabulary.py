"""Turns sentences into the arrays that the token encoder reads."""

import zlib
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache
from itertools import groupby
from typing import Self

import numpy as np

from amrlit.model.encoder import AFFIXES, UNKNOWN, Tokens
from amrlit.model.sizes import Counts, Sizes
from amrlit.text.sentence import Sentence, fold
from amrlit.text.tagger import Tagger
from amrlit.text.vectors import Pretrained

_END = " "  # the end-of-sentence symbol; no token holds a space
_LONGEST_SPELLING = 24


@dataclass(frozen=True)
class Vocabulary:
    """The words, tags and characters seen in training, with the tagger and pretrained vectors."""

    words: list[str] = field(default_factory=list)
    tags: list[str] = field(default_factory=list)
    characters: list[str] = field(default_factory=list)
    tagger: Tagger | None = None
    vectors: Pretrained | None = None

    def extended(self, sentences: Sequence[Sentence]) -> Self:
        """This vocabulary, with whatever is new in some tagged sentences listed after it."""
        words = {word for sentence in sentences for word in sentence.words}
        tags = {tag for sentence in sentences for tag in sentence.tags}
        return replace(
            self,
            words=self.words + sorted({*map(fold, words)}.difference(self.words)),
            tags=self.tags + sorted(tags.difference(self.tags)),
            characters=self.characters + sorted({*"".join(words)}.difference(self.characters)),
        )

    @cached_property
    def _numbers(self) -> list[dict[str, int]]:
        tables = (self.words, self.tags, self.characters)
        return [{name: row for row, name in enumerate([_END, *names], 2)} for names in tables]

    @property
    def counts(self) -> Counts:
        words, tags, characters = (len(numbers) + 2 for numbers in self._numbers)
        width = self.vectors.size if self.vectors else 0
        return Counts(words, tags if self.tagger else 0, characters, width)

    def encode(
        self, sentences: Sequence[Sentence], sizes: Sizes, unseen: Collection[str] = ()
    ) -> Tokens:
        """The arrays for a batch. Forms in `unseen` count as unknown words."""
        words, tags, characters = self._numbers
        types: dict[str, int] = {}
        rows = np.array(
            [types.setdefault(word, len(types)) for s in sentences for word in (*s.words, _END)]
        )
        known = [
            UNKNOWN if form in unseen else words.get(form, UNKNOWN) for form in map(fold, types)
        ]
        spelled = np.zeros((len(types), _LONGEST_SPELLING if sizes.character else 0), np.int64)
        for row, word in enumerate(types if sizes.character else ()):
            letters = [characters.get(letter, UNKNOWN) for letter in word[:_LONGEST_SPELLING]]
            spelled[row, : len(letters)] = letters
        return Tokens(
            np.array([len(sentence) + 1 for sentence in sentences]),
            np.array(known)[rows],
            np.array([tags.get(tag, UNKNOWN) for s in sentences for tag in (*s.tags, _END)]),
            self.vectors.rows(sentences) if self.vectors else np.zeros((len(rows), 0), np.float32),
            rows,
            spelled,
            np.array([_affixes(word) for word in types] if sizes.affix else []),
        )


@lru_cache(maxsize=1 << 16)
def _affixes(word: str) -> tuple[int, ...]:
    """Hashes of a word's first two and last two and three letters, and of its shape."""
    classes = (
        "X" if c.isupper() else "x" if c.isalpha() else "9" if c.isdigit() else c for c in word
    )
    shape = "".join(kind for kind, _ in groupby(classes))[:4]
    form = fold(word)
    parts = (f"<{form[:2]}", f"{form[-2:]}>", f"{form[-3:]}>>", f" {shape}")
    return tuple(zlib.crc32(part.encode(errors="replace")) % AFFIXES for part in parts)


def tagged(sentence: Sentence, tagger: Tagger | None) -> Sentence:
    """The sentence with its POS tags, if there is a tagger."""
    return replace(sentence, tags=tagger.tag(sentence.words)) if tagger else sentence
