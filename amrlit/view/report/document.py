"""A report, before it has a format. Every string in it is plain text, which each format escapes."""

import re
from dataclasses import dataclass

COLOURS = ("222222", "0072B2", "D55E00", "009E73", "CC79A7", "E69F00", "56B4E9", "888888")
"""Of a chart's lines, in turn: Okabe and Ito's, which colour-blind readers can tell apart."""

_INVISIBLE = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028\u2029\ud800-\udfff\ufffe\uffff]")


@dataclass(frozen=True)
class Heading:
    text: str
    level: int = 2


@dataclass(frozen=True)
class Paragraph:
    text: str


@dataclass(frozen=True)
class Table:
    """The first `text_columns` hold words and the rest figures. `licensed` ones quote a corpus."""

    header: list[str]
    rows: list[list[str]]
    text_columns: int = 1
    licensed: bool = False


@dataclass(frozen=True)
class Chart:
    """Named lines, each from x to y. With `categories`, x counts them from 0."""

    title: str
    x_label: str
    y_label: str
    lines: dict[str, dict[int, float]]
    categories: tuple[str, ...] = ()


Block = Heading | Paragraph | Table | Chart


@dataclass(frozen=True)
class Document:
    title: str
    blocks: list[Block]


def one_line(text: str) -> str:
    """Text without the line breaks, control characters and stray bytes that a name may hold.

    >>> one_line("two\\nlines")
    'two lines'
    """
    return _INVISIBLE.sub(" ", text)
