"""Opens what `amrlit parse` reads: standard input, a file, or a dataset's split."""

import logging
import os
import stat
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import BinaryIO

from amrlit.errors import AmrlitError
from amrlit.text.inputs import Input, Record, corpus_portions, read_portions

log = logging.getLogger(__name__)

_OPENINGS = {"# ::id ": Input.AMR, "# ::snt ": Input.AMR, '{"': Input.JSONL}


@dataclass(frozen=True)
class Source:
    portions: Iterator[list[Record]]
    files: list[str | int]
    """The names or descriptors of what is read, which the output must not replace."""
    file: BinaryIO | None = None
    """The open input, if it is a regular file."""

    def progress(self) -> tuple[int, int | None]:
        """The bytes read so far, and the size if it is known."""
        return (self.file.tell(), os.fstat(self.file.fileno()).st_size) if self.file else (0, None)


@contextmanager
def open_source(name: str, kind: Input | None, batch_tokens: int) -> Iterator[Source]:
    """The sentences of `name`, which is `-` for standard input. A split needs no `kind`."""
    if name != "-" and not os.path.exists(name) and kind in (None, Input.AMR) and ":" in name:
        from amrlit.corpus.datasets import source_blocks

        blocks = source_blocks(name)
        yield Source(corpus_portions(blocks, batch_tokens), [*{block.source for block in blocks}])
        return
    with _open(name) as stream:
        portions = read_portions(
            stream, "<stdin>" if name == "-" else name, kind or Input.LINES, batch_tokens
        )
        regular = stat.S_ISREG(os.fstat(stream.fileno()).st_mode)
        yield Source(
            portions if kind else _with_hint(portions),
            [stream.fileno()] if regular else [],
            stream if regular else None,
        )


def _open(name: str) -> BinaryIO:
    """Unbuffered, so that a read returns what has arrived and waits for no more."""
    try:
        return open(sys.stdin.fileno() if name == "-" else name, "rb", 0, closefd=name != "-")
    except OSError as error:
        raise AmrlitError(
            f"{name}: cannot be read: {error.strerror}. Name a file, or pipe the text in: "
            'echo "The boy wants to go." | amrlit parse'
        ) from None


def _with_hint(portions: Iterable[list[Record]]) -> Iterator[list[Record]]:
    """Say so, once, if what is being read as sentences looks like another kind of input."""
    for number, portion in enumerate(portions):
        for record in portion[:5] if number == 0 else ():
            if kinds := [k for opening, k in _OPENINGS.items() if record.text.startswith(opening)]:
                log.warning(
                    f"{record.source}:{record.line}: each line is taken for a sentence. "
                    f"Did you mean --input {kinds[0]}?"
                )
                break
        yield portion
