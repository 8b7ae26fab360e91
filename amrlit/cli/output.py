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


@contextmanager
def open_output(path: str | Path | None, inputs: Iterable[str | Path] = ()) -> Iterator[TextIO]:
    """A UTF-8 stream to `path`, or to standard output for None or `-`.

    The file appears only when the block ends without an error, and is never one of `inputs`.
    Enter the block before any long work, so that a bad path shows at once.
    """
    if path is None or str(path) == "-":
        if isinstance(sys.stdout, io.TextIOWrapper):
            sys.stdout.reconfigure(encoding="utf-8")
        yield sys.stdout
        sys.stdout.flush()
        return
    # A pipe or a device cannot be replaced, only written to.
    in_place = os.path.exists(path) and not os.path.isfile(path)
    if not in_place:
        _refuse_inputs(path, inputs)
    target = Path(os.path.realpath(path))
    draft = Path(path) if in_place else target.parent / f".amrlit-{secrets.token_hex(6)}.part"
    try:
        with draft.open("w" if in_place else "x", encoding="utf-8", newline="\n") as stream:
            yield stream
        if not in_place:
            with suppress(FileNotFoundError):
                shutil.copymode(target, draft)
            draft.replace(target)
    except OSError as error:
        if error.filename != str(draft) and error.errno not in _NO_ROOM:
            raise  # from the caller's own work
        raise AmrlitError(
            f"{path}: cannot be written: {error.strerror}. Name another file with -o."
        ) from None
    finally:
        if not in_place:
            with suppress(OSError):
                draft.unlink()


def _refuse_inputs(path: str | Path, inputs: Iterable[str | Path]) -> None:
    if os.path.exists(path):
        for source in set(inputs):
            if os.path.exists(source) and os.path.samefile(source, path):
                raise AmrlitError(
                    f"{path}: this would replace the input. Name another file with -o."
                )
