"""Cuts an AMR file into blocks of comments and graph text, without parsing the graphs."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path

from amrlit.errors import AmrlitError

MAX_DEPTH = 200
"""The deepest nesting that is read or written. Real graphs stay under 30."""

_BRACKET_OR_STRING = re.compile(r'"[^"\\]*(?:\\.[^"\\]*)*"|[()]')
_ENDS_IN_ROLE = re.compile(r":[^\s()\"]+\s*$")
_KEY = re.compile(r"(?:^|(?<=[\s#]))::(\S+)")
_FREE_TEXT = ("snt", "tok")
_IDENTIFYING = ("id", "snt", "tok")


@dataclass
class Block:
    """One graph's lines as the file has them. `fault` says why its text cannot be a graph."""

    source: str
    line: int = 0
    comments: list[str] = field(default_factory=list)
    metadata: dict[str, str] = field(default_factory=dict)
    lines: list[str] = field(default_factory=list)
    closing: list[str] = field(default_factory=list)
    """Comments that end the file, on its last block."""
    fault: str | None = None


def read_text(path: str | Path) -> str:
    """A UTF-8 file's text, with any byte-order mark removed and every line ending in `\\n`."""
    try:
        return Path(path).read_text(encoding="utf-8-sig")
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise AmrlitError(f"{path}:{line}: this is not UTF-8 text. Save it as UTF-8.") from None
    except OSError as error:
        raise AmrlitError(f"{path}: cannot be read: {error.strerror}.") from None


def parse_comment(line: str) -> dict[str, str]:
    """The fields of a comment line. A sentence runs to the end of its line, whatever it holds.

    >>> parse_comment("# ::id a.1 ::preferred ::snt use std ::vector")
    {'id': 'a.1', 'preferred': '', 'snt': 'use std ::vector'}
    """
    fields = {}
    key = _KEY.search(line)
    while key:
        following = None if key[1] in _FREE_TEXT else _KEY.search(line, key.end())
        fields[key[1]] = line[key.end() : following.start() if following else None].strip()
        key = following
    return fields


def cut_blocks(text: str, source: str) -> list[Block]:
    """Every block of a file. Damage never hides a block: it comes back with its `fault` set."""
    return list(stream_blocks(text.split("\n"), source))


def stream_blocks(lines: Iterable[str], source: str) -> Iterator[Block]:
    """As `cut_blocks`, for lines without their endings, in constant memory."""
    blocks: list[Block] = []
    block = Block(source)
    depth = 0

    def close() -> None:
        nonlocal block, depth
        if not block.lines:
            block.fault = "these comments have no graph. Restore it or delete them"
        elif depth > 0:
            block.fault = block.fault or f"this graph lacks {depth} closing bracket(s)"
        blocks.append(block)
        block, depth = Block(source), 0

    for number, line in enumerate(lines, 1):
        while len(blocks) > 1:  # the latest may yet get a fault or closing comments
            yield blocks.pop(0)
        line = line.removeprefix("\ufeff")  # files joined by `cat` keep their marks
        bare = line.strip()
        if not bare:
            if depth > 0:
                block.lines.append(line)
            elif block.comments:
                block.comments.append(line)
        elif bare.startswith("#"):
            fields = parse_comment(line)
            if depth > 0 and not fields:
                block.lines.append(line)
                continue
            if depth > 0 or any(key in block.metadata and key in fields for key in _IDENTIFYING):
                close()
            if not block.metadata:
                block.line = number
            block.comments.append(line)
            block.metadata.update(fields)
        elif depth == 0 and not bare.startswith("(") and blocks and not block.comments:
            blocks[-1].fault = blocks[-1].fault or (
                f"line {number} follows the end of this graph: {bare[:40]!r}. "
                "Is there a closing bracket too many?"
            )
        else:
            if depth > 0 and line[0] == "(" and not _ENDS_IN_ROLE.search(block.lines[-1]):
                close()
            if not block.lines:
                block.line = number
            block.lines.append(line)
            for depth in _depths(line, depth):  # noqa: B020
                if depth > MAX_DEPTH:
                    block.fault = f"this graph nests deeper than {MAX_DEPTH} levels"
                elif depth <= 0:
                    break
            if depth <= 0:
                close()
    if block.lines or any(key in block.metadata for key in _IDENTIFYING):
        close()
    elif blocks:
        blocks[-1].closing = block.comments
    yield from blocks


def _depths(line: str, depth: int) -> Iterator[int]:
    for piece in _BRACKET_OR_STRING.findall(line):
        if piece in "()":
            depth += 1 if piece == "(" else -1
            yield depth
