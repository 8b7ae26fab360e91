"""Numbers and ordinals, in digits or in words."""

import math
import re
from collections.abc import Sequence
from decimal import Decimal

from amrlit.text.wordlists import word_map

_DIGITS = re.compile(
    r"-?(?:[0-9]{1,3}(?:,[0-9]{3}){1,6}|[0-9]{1,20}|(?=\.[0-9]))(?:\.[0-9]{1,20})?"
)
_JOINS = {"-": 10, "and": 100, ",": 1000}  # the least room that each may follow
_ORDINAL = re.compile(r"([0-9]{1,9})(?:st|nd|rd|th)")


def parse_number(forms: Sequence[str]) -> str | None:
    """The number that these folded words spell, as AMR writes it.

    >>> parse_number("five hundred and twenty - one".split()), parse_number(["1.5", "million"])
    ('521', '1500000')
    >>> parse_number(["0.50"]), parse_number(["two", "three"])
    ('0.50', None)
    """
    if len(forms) == 1 and _DIGITS.fullmatch(forms[0]):
        return re.sub(r"(?<![0-9])\.", "0.", forms[0].replace(",", ""))
    words, scales = word_map("numbers"), word_map("scales")
    total = group = Decimal(0)
    room: int | None = None  # the next word must be smaller than this
    for position, form in enumerate(forms):
        if form in scales:
            scale = int(scales[form])
            group = group if position else Decimal(1)
            if scale < 1000:
                if group >= 100 or (total and not group):
                    return None
                group *= scale
            elif scale > total:
                total, group = (total + group) * scale, Decimal(0)
            elif group and not total % (1000 * scale):
                total, group = total + group * scale, Decimal(0)
            else:
                return None
            room = scale
        elif form in words and (room is None or int(words[form]) < room):
            value = int(words[form])
            group, room = group + value, 10 if value >= 20 else 0
        elif position == 0 and _DIGITS.fullmatch(form):
            group, room = Decimal(form.replace(",", "")), 0
        elif position == len(forms) - 1 or (room or 0) < _JOINS.get(form, math.inf):
            return None
    return f"{(total + group).normalize():f}" if forms else None


def parse_ordinal(forms: Sequence[str]) -> str | None:
    """The value of an ordinal.

    >>> parse_ordinal(["21st"]), parse_ordinal(["twenty", "-", "first"])
    ('21', '21')
    """
    *before, last = forms
    if not before and (digits := _ORDINAL.fullmatch(last)):
        return digits[1]
    value = word_map("ordinals").get(last)
    if value is None or not before:
        return value
    tens = word_map("numbers").get(before[0], "0")
    if before[1:] in ([], ["-"]) and int(tens) >= 20 and int(value) < 10:
        return str(int(tens) + int(value))
    return None
