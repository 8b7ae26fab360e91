"""Cuts running prose into sentences, a line at a time, so that a document can be of any length.

Line breaks inside a paragraph count as spaces. Those around headings and list items end a sentence.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

from sentencex import segment

from amrlit.text.raw import visible
from amrlit.text.wordlists import word_set

LINE = re.compile(r"[^\r\n]*(?:\r\n?|\n)|[^\r\n]+")
"""A line with its ending. U+0085 and U+2028 end none, just as in an editor."""

_MARKER = re.compile(r"\s*(?:(#{1,6})|[-*+•‣◦▪·]|\(?\d{1,2}[.)]|\(?[a-z]\))\s+(?=\S)")
_RULE = re.compile(r"\s*(?:[-=*_~]\s*){3,}")
_NARROWEST_COLUMN, _WIDEST_COLUMN = 40, 132
_LONGEST_WRAPPED = 1000
"""More characters than this without a full stop are separate lines, not one wrapped sentence."""
_LONGEST_HELD = 10_000


class Passage(NamedTuple):
    """A sentence as the document has it, the offset of its first character, and its line."""

    text: str
    start: int
    line: int


def split_document(text: str) -> list[Passage]:
    """The sentences of a document.

    >>> [found.text for found in split_document("News\\nDr. Lee came to\\nRome. He left.")]
    ['News', 'Dr. Lee came to\\nRome.', 'He left.']
    """
    splitter = Splitter()
    found = [passage for line in LINE.findall(text) for passage in splitter.feed(line)]
    return found + splitter.flush()


class Splitter:
    """Takes a document's lines, and gives each sentence as soon as it is known to be complete."""

    def __init__(self) -> None:
        self._held = ""
        self._start = 0
        self._line = 1
        self._previous = ""
        self._width = 0

    def feed(self, line: str) -> list[Passage]:
        """The sentences that this line, given with its ending, completes."""
        bare = line.strip().lstrip("\ufeff")
        if not bare or _RULE.fullmatch(bare):
            found = self.flush()
            self._held = line
            self._drop(len(line))
            return found
        marker = _MARKER.match(line)
        found = self.flush() if marker or self._is_apart(bare) else []
        self._held += line
        self._drop(marker.end() if marker else 0)
        self._previous, self._width = bare, max(self._width, len(bare))
        if (marker and marker[1]) or self._is_complete(bare):
            return found + self.flush()
        if len(self._held) > _LONGEST_HELD:
            return found + self._take(list(_spans(self._held))[:-1])
        return found

    def flush(self) -> list[Passage]:
        """The sentences that are still held."""
        found = self._take(list(_spans(self._held)))
        self._drop(len(self._held))
        self._previous, self._width = "", 0
        return found

    def _is_apart(self, line: str) -> bool:
        """Whether the writer, and not the margin, ended the line before this one."""
        if not self._previous or line[0].islower():
            return False
        last = self._previous.split()[-1]
        if last[-1] in ",;.-" or last in word_set("unfinished"):
            return False
        width = max(_NARROWEST_COLUMN, self._width, min(len(line), _WIDEST_COLUMN))
        room = len(self._previous) + len(line.split()[0]) < 0.7 * width
        return room or len(self._previous) > _WIDEST_COLUMN

    def _is_complete(self, line: str) -> bool:
        """Whether a line ends a sentence whatever follows it."""
        held = self._held
        return (
            line[-1] in ".!?"
            and held.count('"') % 2 == 0
            and held.count("“") == held.count("”")
            and held.count("(") <= held.count(")")
            and segment("en", f"{visible(line[-80:])} Smith")[-1] == "Smith"
        )

    def _take(self, spans: list[tuple[int, int]]) -> list[Passage]:
        found, line, done = [], self._line, 0
        for start, end in spans:
            line += _breaks(self._held[done:start])
            found.append(Passage(self._held[start:end], self._start + start, line))
            done = start
        self._drop(spans[-1][1] if spans else 0)
        return found

    def _drop(self, count: int) -> None:
        self._start += count
        self._line += _breaks(self._held[:count])
        self._held = self._held[count:]


def _breaks(text: str) -> int:
    return text.count("\n") + text.count("\r") - text.count("\r\n")


def _spans(text: str) -> Iterator[tuple[int, int]]:
    """Where the sentences of a paragraph lie, without the spaces around them."""
    plain = visible(text)
    start = 0
    for end in _ends(plain):
        long = end - start > _LONGEST_WRAPPED
        for piece in LINE.findall(text, start, end) if long else [text[start:end]]:
            inner = plain[start : start + len(piece)]
            if bare := inner.strip():
                first = start + inner.index(bare[0])
                yield first, first + len(bare)
            start += len(piece)


def _ends(text: str) -> Iterator[int]:
    """The boundaries that sentencex finds, less those inside a word, as in `a.org/?Q=1`."""
    end = 0
    for piece in segment("en", text):
        end = text.index(piece, end) + len(piece)
        if piece[-1:].isspace() or piece.endswith(("。", "！", "？")):
            yield end
    yield len(text)
