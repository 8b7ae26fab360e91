"""The word lists in lists/: one entry a line, with `#` comments."""

from functools import cache
from importlib.resources import files


def _lines(name: str) -> list[str]:
    text = files("amrlit.text").joinpath("lists", f"{name}.txt").read_text(encoding="utf-8")
    return [line for line in text.splitlines() if line and not line.startswith("#")]


@cache
def word_set(name: str) -> frozenset[str]:
    """The words of a list.

    >>> "mr" in word_set("abbreviations")
    True
    """
    return frozenset(word for line in _lines(name) for word in line.split())


@cache
def word_groups(name: str) -> dict[str, tuple[str, ...]]:
    """A list of `value: word, other words` lines, from each value to its words."""
    pairs = (line.split(": ", 1) for line in _lines(name))
    return {value: tuple(words.split(", ")) for value, words in pairs}


@cache
def word_map(name: str) -> dict[str, str]:
    """The same list, from each word to its value.

    >>> word_map("demonyms")["chinese"]
    'China'
    """
    return {word: value for value, words in word_groups(name).items() for word in words}
