"""Puts alignments into a corpus's own text, leaving its graphs and other comments as they are."""

import re
from collections.abc import Sequence

from amrlit.graph.alignment import Alignment, Notation, format_isi
from amrlit.graph.blocks import parse_comment
from amrlit.graph.jamr_notation import format_jamr, jamr_table
from amrlit.graph.reader import Entry
from amrlit.graph.writer import format_field

_TABLE_LINE = re.compile(r"\s*#\s*::(?:node|root|edge)\t")
# JAMR signs its line with ::annotator and ::date, which describe the alignment.
_FIELD = re.compile(r"\s*::alignments(?!\S).*?(?=\s::(?!(?:annotator|date)\s)|$)")
_FIELD_ALONE = re.compile(r"\s*::alignments(?!\S).*?(?=\s::|$)")
_KEPT_OR_MARKER = re.compile(
    r'("[^"\\]*(?:\\.[^"\\]*)*"|(?<![^\s)])#.*)|~(?:[a-z]\.?)?\d+(?:,\d+)*'
)


def format_aligned(
    entry: Entry, words: Sequence[str], alignment: Alignment, notation: Notation = Notation.ISI
) -> str:
    """An entry's lines with these tokens and links, and an empty line after the graph.

    Earlier links go: their comment lines, and inline markers, which would contradict the new line.

    >>> from amrlit.graph.alignment import Span
    >>> from amrlit.graph.reader import parse_corpus
    >>> [entry] = parse_corpus("# ::snt Go!\\n(g  /  go-02~e.7)")
    >>> print(format_aligned(entry, ["Go", "!"], Alignment((Span(0, 1),))).strip())
    # ::snt Go!
    # ::tok Go !
    # ::alignments 0-1
    (g  /  go-02)
    """
    block = entry.block
    lines = [kept for line in block.comments if (kept := _without_links(line)) is not None]
    added = []
    if "tok" not in entry.metadata:
        added.append(format_field("tok", " ".join(words)))
    elif entry.metadata["tok"].split() != list(words):
        raise ValueError(f"{entry.place}: the alignment must count the tokens of the ::tok line.")
    if notation == Notation.JAMR:
        added.append(format_field("alignments", format_jamr(entry.graph, alignment)))
        added += jamr_table(entry.graph, alignment)
    else:
        added.append(format_field("alignments", format_isi(entry.graph, alignment)))
    lines += added
    lines += [_KEPT_OR_MARKER.sub(r"\1", line) if "~" in line else line for line in block.lines]
    text = "\n".join(lines) + "\n\n"
    return text + "\n".join(block.closing).rstrip("\n") + "\n\n" if block.closing else text


def _without_links(line: str) -> str | None:
    """A comment line without its earlier links; None if it holds nothing else."""
    if _TABLE_LINE.match(line):
        return None
    fields = list(parse_comment(line))
    if "alignments" not in fields:
        return line
    rest = (_FIELD if fields[0] == "alignments" else _FIELD_ALONE).sub("", line, count=1)
    return rest if rest.strip("# \t") else None
