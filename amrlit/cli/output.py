"""Where a command's results go: standard output, or a file that is whole or not there."""

import errno
import io
import os
import secrets
import shutil
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TextIO

from amrlit.errors import AmrlitError

_NO_ROOM = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)
_CLOSED_PIPE = 141  # what a shell reports for SIGPIPE


@contextmanager
def open_output(path: str | Path | None, inputs: Iterable[str | Path] = ()) -> Iterator[TextIO]:
    """A UTF-8 stream to `path`, or to standard output for None or `-`.

    The file appears only when the block ends without an error, and is never one of `inputs`.
    Enter the block before any long work, so that a bad path shows at once.
    """
    if path is None or str(path) == "-":
        if isinstance(sys.stdout, io.TextIOWrapper):
            sys.stdout.reconfigure(encoding="utf-8")
        try:
            with write_errors("standard output"):
                yield sys.stdout
                sys.stdout.flush()
        except BrokenPipeError:
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # for the last flush
            sys.exit(_CLOSED_PIPE)
        return
    # A pipe or a device cannot be replaced, only written to.
    in_place = os.path.exists(path) and not os.path.isfile(path)
    if not in_place:
        refuse_inputs(path, inputs)
    target = Path(os.path.realpath(path))
    draft = Path(path) if in_place else target.parent / f".amrlit-{secrets.token_hex(6)}.part"
    try:
        with write_errors(path, draft):
            with draft.open("w" if in_place else "x", encoding="utf-8", newline="\n") as stream:
                yield stream
            if not in_place:
                with suppress(FileNotFoundError):
                    shutil.copymode(target, draft)
                draft.replace(target)
    finally:
        if not in_place:
            with suppress(OSError):
                draft.unlink()


@contextmanager
def write_errors(name: str | Path, *files: Path) -> Iterator[None]:
    """Make a message about `name` of a full disk, or of a failure on one of `files`."""
    try:
        yield
    except OSError as error:
        if error.filename not in map(str, files) and error.errno not in _NO_ROOM:
            raise  # from the caller's own work
        raise AmrlitError(
            f"{name}: cannot be written: {error.strerror}. Name another file with -o."
        ) from None


def refuse_standard_output(inputs: Iterable[str | Path | int]) -> None:
    """Raise if the shell sends standard output to one of `inputs`, which would grow without end."""
    with suppress(io.UnsupportedOperation):
        descriptor = sys.stdout.fileno()
        if any(os.path.samefile(source, descriptor) for source in inputs):
            raise AmrlitError("standard output is the input file. Write to another file.")


def refuse_inputs(path: str | Path, inputs: Iterable[str | Path | int]) -> None:
    """Raise if `path` is one of `inputs`, which are names or file descriptors."""
    if os.path.exists(path):
        for source in set(inputs):
            if os.path.exists(source) and os.path.samefile(source, path):
                raise AmrlitError(
                    f"{path}: this would replace the input. Name another file with -o."
                )
