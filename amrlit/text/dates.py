"""Dates and times of day, as the fields of a date-entity."""

import re
from collections.abc import Sequence

from amrlit.text.numbers import parse_number, parse_ordinal
from amrlit.text.wordlists import word_map

Fields = dict[str, str]

_NUMERIC = [
    re.compile(pattern, re.ASCII)
    for pattern in (
        r"(?P<year>[12]\d{3})",
        r"(?P<decade>[12]\d\d0)s",
        r"(?P<year>[12]\d{3})([-/.]?)(?P<month>[01]\d)\2(?P<day>[0-3]\d)",
        r"(?P<year>\d\d)(?P<month>[01]\d)(?P<day>[0-3]\d)",
        r"(?P<month>[01]?\d)/(?P<day>[0-3]?\d)(?:/(?P<year>\d\d|[12]\d{3}))?",
        r"(?P<day>[0-3]?\d)[/.](?P<month>[01]?\d)[/.](?P<year>[12]\d{3})",
    )
]
_CLOCK = re.compile(
    r"([0-2]?\d)(?::([0-5]\d(?::[0-5]\d)?))? ?(a\.?m\.?|p\.?m\.?|o'clock)?", re.ASCII
)
_FILLERS = (",", "of", "the")


def parse_date(forms: Sequence[str]) -> Fields | None:
    """The fields that these folded words give, if all of them belong to one date.

    >>> parse_date("friday , 5th of may 2002".split())
    {'weekday': 'friday', 'day': '5', 'month': '5', 'year': '2002'}
    >>> parse_date(["020100"]), parse_date(["4", "p.m."])
    ({'year': '2002', 'month': '1'}, {'time': '"16:00"'})
    """
    if forms[0] in _FILLERS or forms[-1] in _FILLERS:
        return None
    fields: Fields = {}
    rest = [form for form in forms if form not in _FILLERS]
    for start in reversed(range(len(rest) - 2)):  # twenty - first
        if rest[start + 1 : start + 2] == ["-"] and (
            value := parse_ordinal(rest[start : start + 3])
        ):
            rest[start : start + 3] = [f"{value}th"]
    while rest:
        found = _two_words(*rest[:2]) if len(rest) > 1 else None
        rest, first = rest[2 if found else 1 :], rest[0]
        found = found or _one_word(first)
        if not found or found.keys() & fields.keys():
            return None
        fields |= found
    if ("day" in fields and "month" not in fields) or fields.keys() <= {"era", "timezone"}:
        return None
    return fields


def _two_words(first: str, second: str) -> Fields | None:
    if second == "century" and (century := parse_ordinal([first])):
        return {"century": century}
    return _clock(f"{parse_number([first]) or first} {second}")


def _one_word(form: str) -> Fields | None:
    if form in word_map("dates"):
        role, value = word_map("dates")[form].split()
        return {role: value}
    if decade := re.fullmatch("'([0-9]0)s", form):
        return {"decade": f"19{decade[1]}"}
    for pattern in _NUMERIC:
        if match := pattern.fullmatch(form):
            digits = {role: text for role, text in match.groupdict().items() if text}
            if len(year := digits.get("year", "")) == 2:
                digits["year"] = ("19" if int(year) > 50 else "20") + year
            if int(digits.get("month", 0)) <= 12 and int(digits.get("day", 0)) <= 31:
                return {role: str(int(text)) for role, text in digits.items() if int(text)}
    day = parse_ordinal([form]) or form
    if re.fullmatch("[0-9]{1,2}", day) and 1 <= int(day) <= 31:
        return {"day": str(int(day))}
    return _clock(form)


def _clock(text: str) -> Fields | None:
    match = _CLOCK.fullmatch(text)
    if not match or not (match[2] or match[3]) or int(match[1]) > 24:
        return None
    hour, half = int(match[1]), (match[3] or "o")[0]
    if half != "o":
        hour = hour % 12 + (12 if half == "p" else 0)
    return {"time": f'"{hour}:{match[2] or "00"}"'}
