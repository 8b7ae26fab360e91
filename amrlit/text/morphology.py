"""Guesses at what a word is made from."""

import re
from functools import lru_cache

from amrlit.text.wordlists import word_groups

_NEGATIVE = re.compile(r"(?:un|in|im|il|ir|non|dis)(?P<a>.{3,})|(?P<b>.{3,})less(?:ly|ness)?")


@lru_cache(maxsize=1 << 16)
def without_negation(word: str) -> str | None:
    """What is left of a word without a negative affix, if it seems to have one.

    >>> without_negation("unhappy"), without_negation("careless"), without_negation("happy")
    ('happy', 'care', None)
    """
    match = _NEGATIVE.fullmatch(word)
    return (match["a"] or match["b"]) if match else None


def stems(word: str) -> list[str]:
    """Every word that this one could be with an ending. Most are no words: a lexicon decides.

    >>> "amaze" in stems("amazement"), "swim" in stems("swimming")
    (True, True)
    """
    found = []
    for replaced, endings in word_groups("endings").items():
        for ending in endings if word.endswith(endings) else ():
            stem = word.removesuffix(ending)
            if len(word) > len(stem) >= 2:
                found.append(stem + replaced.strip("0"))
                if replaced == "0" and stem[-1] == stem[-2]:
                    found.append(stem[:-1])
    return found
