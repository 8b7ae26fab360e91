"""Reads the sentences to parse from a file or a pipe, a portion at a time.

A portion is what one read returns: a full batch from a file or a busy pipe, and a single line from
a program that waits for each answer.
"""

import codecs
import io
import json
import re
from collections.abc import Iterable, Iterator
from enum import StrEnum
from itertools import chain, islice
from typing import Any, BinaryIO, NamedTuple

from amrlit.errors import AmrlitError
from amrlit.graph.blocks import Block, stream_blocks
from amrlit.graph.reader import parse_block

_NOT_UTF8 = "this is not UTF-8 text. Save it as UTF-8"
_UNDECODED = re.compile("[\udc80-\udcff]")
_LINE = re.compile(r"[^\r\n]*(?:\r\n?|\n)")
_BYTES_A_TOKEN, _TOKENS_A_SENTENCE = 12, 4
"""A read holds about two batches. The second figure bounds a portion of very short lines."""


class Input(StrEnum):
    """What a file holds."""

    LINES = "lines"
    TEXT = "text"
    TOKENS = "tokens"
    AMR = "amr"
    JSONL = "jsonl"


class Record(NamedTuple):
    """A sentence to parse, or the `error` that takes its place."""

    id: str | int | float
    text: str
    source: str
    line: int
    split: bool = False
    """Whether the text is already split into tokens."""
    start: int = 0
    """The offset of the text in its document."""
    fields: dict[str, Any] | None = None
    """The other fields of a JSON line."""
    error: str | None = None


def read_portions(
    stream: BinaryIO, source: str, kind: Input, batch_tokens: int
) -> Iterator[list[Record]]:
    """The records of an unbuffered stream. No portion waits for input that has not arrived.

    >>> [portion] = read_portions(io.BytesIO(b"Go.\\r\\nStop.\\r\\n"), "a.txt", Input.LINES, 1000)
    >>> [(record.id, record.text) for record in portion]
    [('1', 'Go.'), ('2', 'Stop.')]
    """
    reads = _read_lines(stream, source, batch_tokens * _BYTES_A_TOKEN)
    if kind == Input.AMR:
        lines = _corpus_lines(chain.from_iterable(reads), source)
        return corpus_portions(stream_blocks(lines, source), batch_tokens)
    portions = _prose(reads, source) if kind == Input.TEXT else _line_by_line(reads, source, kind)
    return (part for portion in portions for part in _cut(portion, batch_tokens))


def corpus_portions(blocks: Iterable[Block], batch_tokens: int) -> Iterator[list[Record]]:
    """The sentences of a corpus, under its own ids. They need have no graphs."""
    return _cut((_from_block(*numbered) for numbered in enumerate(blocks, 1)), batch_tokens)


def _cut(records: Iterable[Record], batch_tokens: int) -> Iterator[list[Record]]:
    remaining = iter(records)
    while portion := list(islice(remaining, 1 + batch_tokens // _TOKENS_A_SENTENCE)):
        yield portion


def _read_lines(stream: BinaryIO, source: str, size: int) -> Iterator[list[str]]:
    """For each read, the lines that it completes, with their endings."""
    utf8 = codecs.getincrementaldecoder("utf-8-sig")("surrogateescape")
    decoder = io.IncrementalNewlineDecoder(utf8, translate=False)  # keeps CR and LF together
    data = stream.read(size)
    if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        raise AmrlitError(f"{source}:1: {_NOT_UTF8}.")
    begun: list[str] = []
    while data:
        text = decoder.decode(data)
        if end := max(text.rfind("\n"), text.rfind("\r")) + 1:
            yield _LINE.findall("".join([*begun, text[:end]]))
            begun.clear()
        begun.append(text[end:])
        data = stream.read(size)
    if last := "".join([*begun, decoder.decode(b"", final=True)]):
        yield [last]


def _undecoded(text: str) -> str | None:
    return _NOT_UTF8 if not text.isascii() and _UNDECODED.search(text) else None


def _bare(line: str) -> str:
    return line.rstrip("\r\n").removeprefix("\ufeff")  # files joined by `cat` keep their marks


def _line_by_line(reads: Iterable[list[str]], source: str, kind: Input) -> Iterator[list[Record]]:
    done, split = 0, kind == Input.TOKENS
    for lines in reads:
        records = [
            Record(str(number), text, source, number, split, error=_undecoded(text))
            for number, text in enumerate(map(_bare, lines), done + 1)
        ]
        done += len(lines)
        if kind == Input.JSONL:
            records = [_from_json(record) for record in records if record.text.strip()]
        yield records


def _from_json(line: Record) -> Record:
    remedy = 'Write one object a line, such as {"id": 7, "text": "Go."}'
    if line.error:
        return line
    try:
        fields = json.loads(line.text)
    except (ValueError, RecursionError) as error:
        return line._replace(error=f"this is not JSON ({getattr(error, 'msg', error)}). {remedy}")
    if not isinstance(fields, dict):
        return line._replace(error=f"this is not a JSON object. {remedy}")
    name = fields.pop("id") if isinstance(fields.get("id"), str | int | float) else line.id
    if not isinstance(fields.get("text"), str):
        return line._replace(
            id=name, text="", fields=fields, error=f'there is no string under "text". {remedy}'
        )
    return line._replace(id=name, text=fields.pop("text"), fields=fields)


def _prose(reads: Iterable[list[str]], source: str) -> Iterator[list[Record]]:
    from amrlit.text.document import Splitter

    splitter, done = Splitter(), 0
    for lines in chain(reads, [["\n"]]):  # an empty line ends the last paragraph
        passages = [passage for line in lines for passage in splitter.feed(line)]
        yield [
            Record(str(number), text, source, line, start=start, error=_undecoded(text))
            for number, (text, start, line) in enumerate(passages, done + 1)
        ]
        done += len(passages)


def _corpus_lines(lines: Iterable[str], source: str) -> Iterator[str]:
    for number, line in enumerate(lines, 1):
        if _undecoded(line):
            raise AmrlitError(f"{source}:{number}: {_NOT_UTF8}.")
        yield line.rstrip("\r\n")


def _from_block(number: int, block: Block) -> Record:
    place, fields = f"{block.source}:{block.line}", block.metadata
    graph = "".join(block.lines)
    if graph and (block.fault or graph.count("(") != graph.count(")")):
        parse_block(block)  # to name the damage; a sound graph is not worth the time
    if "snt" not in fields and "tok" not in fields:
        raise AmrlitError(
            f"{place}: there is no sentence here. Add a '# ::snt' line or, if this is not an AMR "
            "file, choose another --input."
        )
    text = fields["snt" if "snt" in fields else "tok"]
    return Record(
        fields.get("id") or str(number), text, block.source, block.line, "snt" not in fields
    )
