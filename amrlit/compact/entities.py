"""What an ENTITY action makes of a span of words.

A label is `EN` and a type for a name (`ENcountry`), the concept of any other entity
(`date-entity`, `temporal-quantity`), or `number` or `string` for a constant. Where a name is not
spelled by its words, the label remembers its parts: `ENcountry\\t"United"\\t"States"`.
"""

import re
from functools import cache, lru_cache
from typing import NamedTuple

from amrlit.graph.alignment import Span
from amrlit.graph.amr import quote
from amrlit.text.dates import parse_date
from amrlit.text.numbers import parse_number, parse_ordinal
from amrlit.text.sentence import Sentence
from amrlit.text.wordlists import word_groups, word_map

MAX_SPAN = 12
"""The most tokens that MERGE joins."""

NAME, NUMBER, STRING = "EN", "number", "string"

_PLACES = ("country", "continent", "world-region", "country-region", "island", "province")
_URL = re.compile(r"(?:https?://|ftp://|www\.).+|[\w-]+(?:\.[\w-]+)*\.(?:com|org|net|edu|gov)")
_EMAIL = re.compile(r"[^@]+@[^@.]+\.[^@]+")


class Fragment(NamedTuple):
    """A node and the subgraph that is compressed into it."""

    label: str
    constant: bool = False
    branches: tuple[tuple[str, "Fragment"], ...] = ()


def name_label(concept: str, parts: tuple[str, ...] = ()) -> str:
    """The label of a name of this type; with `parts`, one that remembers them."""
    return "\t".join([NAME + concept, *parts])


def plain_name(label: str) -> str | None:
    """A name's label without any remembered parts; None if the label is not a name's."""
    return label.partition("\t")[0] if label.startswith(NAME) else None


def expand(label: str, sentence: Sentence, span: Span) -> Fragment | None:
    """The subgraph that a label makes of these words, or None if they do not fit it.

    >>> from amrlit.text.tokenizer import tokenize
    >>> quantity = expand("temporal-quantity", tokenize("six years"), Span(0, 2))
    >>> [(role, child.label) for role, child in quantity.branches]
    [('quant', '6'), ('unit', 'year')]
    """
    if label.startswith(NAME):
        concept, *parts = label[len(NAME) :].split("\t")
        parts = parts or [_name_part(word) for word in _spell(sentence, span, concept in _PLACES)]
        ops = tuple((f"op{n}", Fragment(part, True)) for n, part in enumerate(parts, 1))
        return Fragment(concept, False, (("name", Fragment("name", False, ops)),))
    if label == STRING:
        return Fragment(_copied(" ".join(_spell(sentence, span))), True)
    fragment = readings(sentence.forms[span.start : span.end]).get(label)
    if fragment and not fragment.constant and not fragment.branches:  # an address keeps its case
        value = Fragment(_copied(sentence.words[span.start]), True)
        return Fragment(label, False, (("value", value),))
    return fragment


@lru_cache(maxsize=1 << 16)
def readings(forms: tuple[str, ...]) -> dict[str, Fragment]:
    """Every label that fits these folded words, names and strings aside, with its subgraph."""
    found = {NUMBER: Fragment(number, True)} if (number := parse_number(forms)) else {}
    for read in (_date, _ordinal, _percentage, _quantities, _address):
        found |= {fragment.label: fragment for fragment in read(forms)}
    return found


def _spell(sentence: Sentence, span: Span, place: bool = False) -> list[str]:
    """The words as they were written, with those that the tokenizer split joined again."""
    words: list[str] = []
    for token in range(*span):
        form, word = sentence.forms[token], sentence.words[token]
        if word == "@-@":
            word = form
        touches = token > span.start and (
            sentence.offsets[token - 1][1] == sentence.offsets[token][0]
            or form in ("-", "'s")
            or sentence.forms[token - 1] == "-"
        )
        if touches:
            words[-1] += word
        else:
            words.append(word)
    if place:
        demonyms, last = word_map("demonyms"), words[-1].lower()
        words[-1] = demonyms.get(last) or demonyms.get(last.removesuffix("s"), words[-1])
    return words


def _name_part(word: str) -> str:
    return word if re.fullmatch("0|[1-9][0-9]*", word) else _copied(word)


def _copied(text: str) -> str:
    """Words as a string. The smatch package misreads a graph that has an escaped quote."""
    return quote(text.replace('"', "''"))


def _entity(concept: str, **fields: str) -> Fragment:
    branches = ((role, Fragment(value, not value.isalpha())) for role, value in fields.items())
    return Fragment(concept, False, tuple(branches))


def _date(forms: tuple[str, ...]) -> list[Fragment]:
    fields = parse_date(forms)
    return [_entity("date-entity", **fields)] if fields else []


def _ordinal(forms: tuple[str, ...]) -> list[Fragment]:
    value = parse_ordinal(forms)
    return [_entity("ordinal-entity", value=value)] if value else []


def _percentage(forms: tuple[str, ...]) -> list[Fragment]:
    for sign in (("%",), ("percent",), ("per", "cent")):
        if forms[-len(sign) :] == sign and (value := parse_number(forms[: -len(sign)])):
            return [_entity("percentage-entity", value=value)]
    return []


def _quantities(forms: tuple[str, ...]) -> list[Fragment]:
    *amount, unit = (*forms[1:], forms[0]) if forms[0] in "$€£¥" else forms
    if amount[-1:] == ["-"]:
        amount.pop()
    units = _units().get(unit) or _units().get(unit.removesuffix("s"), [])
    value = units and ("1" if amount in (["a"], ["an"]) else parse_number(amount))
    if not value:
        return []
    quant = ("quant", Fragment(value, True))
    return [Fragment(concept, False, (quant, ("unit", Fragment(unit)))) for concept, unit in units]


@cache
def _units() -> dict[str, list[list[str]]]:
    """From a word to the (quantity type, unit) pairs that it can be: `pound` has two."""
    units: dict[str, list[list[str]]] = {}
    for value, words in word_groups("units").items():
        for word in words:
            units.setdefault(word, []).append(value.split())
    return units


def _address(forms: tuple[str, ...]) -> list[Fragment]:
    kinds = (("url-entity", _URL), ("email-address-entity", _EMAIL)) if len(forms) == 1 else ()
    return [Fragment(concept) for concept, pattern in kinds if pattern.fullmatch(forms[0])]
