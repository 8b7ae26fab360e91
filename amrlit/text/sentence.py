"""A sentence as tokens that know their place in the text."""

import unicodedata
from dataclasses import dataclass
from functools import cached_property, lru_cache


@dataclass(frozen=True)
class Sentence:
    """The tokens of `text`, with their character offsets and, once tagged, their POS tags."""

    text: str
    words: tuple[str, ...]
    offsets: tuple[tuple[int, int], ...]
    tags: tuple[str, ...] = ()

    def __len__(self) -> int:
        return len(self.words)

    @cached_property
    def forms(self) -> tuple[str, ...]:
        """The words as look-up keys: see `fold`."""
        return tuple(map(fold, self.words))

    @cached_property
    def lemmas(self) -> tuple[str, ...]:
        return tuple(map(lemma, self.forms))


_PLAIN = str.maketrans("‘’“”‐‑−", "''\"\"---", "\xad")


@lru_cache(maxsize=1 << 16)
def fold(word: str) -> str:
    """A word in lower case and one Unicode form, with plain quotes and hyphens.

    >>> fold("N’T"), fold("@-@")
    ("n't", '-')
    """
    if len(word) == 3 and word[0] == word[2] == "@":  # a hyphen that the ISI tokenizer split off
        return word[1]
    return unicodedata.normalize("NFC", word).lower().translate(_PLAIN) or word


@lru_cache(maxsize=1 << 16)
def lemma(form: str) -> str:
    """The lemma of a folded word.

    >>> lemma("flowers"), lemma("saw")
    ('flower', 'see')
    """
    import simplemma

    return simplemma.lemmatize(form, lang="en").lower()
