"""Turns sentences into the arrays that the token encoder reads."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np

from amrlit.model.encoder import Tokens
from amrlit.model.sizes import Counts
from amrlit.text.sentence import Sentence, fold
from amrlit.text.tagger import Tagger
from amrlit.text.vectors import Vectors

_END = " "  # the end-of-sentence symbol; no token holds a space
_UNKNOWN = 1  # row 0 pads
_LONGEST_SPELLING = 24


@dataclass(frozen=True)
class Vocabulary:
    """The words, tags and characters seen in training, with the tagger and pretrained vectors."""

    words: list[str]
    tags: list[str]
    characters: list[str]
    tagger: Tagger | None = None
    vectors: Vectors | None = None

    @classmethod
    def learn(
        cls, sentences: Iterable[Sentence], tagger: Tagger | None, vectors: Vectors | None
    ) -> Self:
        """The vocabulary of sentences that `tagger` has tagged."""
        words: set[str] = set()
        tags: set[str] = set()
        for sentence in sentences:
            words.update(sentence.words)
            tags.update(sentence.tags)
        forms, characters = {*map(fold, words)}, {*"".join(words)}
        return cls(sorted(forms), sorted(tags), sorted(characters), tagger, vectors)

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
        self, sentences: Sequence[Sentence], unseen: Collection[str] = (), *, spell: bool = False
    ) -> Tokens:
        """The arrays for a batch. Forms in `unseen` count as unknown words."""
        words, tags, characters = self._numbers
        types: dict[str, int] = {}
        rows = np.array(
            [types.setdefault(word, len(types)) for s in sentences for word in (*s.words, _END)]
        )
        forms = [fold(word) for word in types]
        known = [_UNKNOWN if form in unseen else words.get(form, _UNKNOWN) for form in forms]
        spelled = np.zeros((len(types), _LONGEST_SPELLING if spell else 0), np.int64)
        for row, word in enumerate(types if spell else ()):
            letters = [characters.get(letter, _UNKNOWN) for letter in word[:_LONGEST_SPELLING]]
            spelled[row, : len(letters)] = letters
        return Tokens(
            np.array(known)[rows],
            np.array([tags.get(tag, _UNKNOWN) for s in sentences for tag in (*s.tags, _END)]),
            rows,
            self.vectors.embed(forms) if self.vectors else np.zeros((len(forms), 0), np.float32),
            spelled,
        )


def tagged(sentence: Sentence, tagger: Tagger | None) -> Sentence:
    """The sentence with its POS tags, if there is a tagger."""
    return replace(sentence, tags=tagger.tag(sentence.words)) if tagger else sentence
