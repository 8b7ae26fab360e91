"""Output that a later run can carry on.

Graphs go to OUT.partial, which becomes OUT when it is whole. After each portion, OUT.resume records
how much of it is good, with a digest of the settings and of the input so far.
"""

import hashlib
import json
import logging
import os
import shutil
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import asdict, dataclass
from itertools import chain
from pathlib import Path
from typing import BinaryIO, Protocol, TextIO

from amrlit.cli.answers import Answer, Job
from amrlit.cli.output import open_output, refuse_inputs, refuse_standard_output, write_errors
from amrlit.errors import AmrlitError
from amrlit.text.inputs import Record

log = logging.getLogger(__name__)

_AFRESH = "Leave out --resume to start again."


class Sink(Protocol):
    """Where answers go."""

    @property
    def errors(self) -> int:
        """How many placeholders for errors the output holds."""

    def remaining(self, portions: Iterator[list[Record]]) -> Iterator[list[Record]]:
        """The portions that the output does not answer yet."""

    def write(self, portion: list[Record], answer: Answer) -> None: ...


@contextmanager
def open_sink(
    path: Path | None, inputs: Iterable[str | int], job: Job, *, resume: bool
) -> Iterator[Sink]:
    """Standard output, a pipe or device, or a file that appears only when it is whole."""
    sources = [*inputs, *job.model_files()]
    if path is None or str(path) == "-" or (path.exists() and not path.is_file()):
        if resume:
            raise AmrlitError("--resume carries on a file. Name the file with -o.")
        if path is None or str(path) == "-":
            refuse_standard_output(sources)
        with open_output(path) as stream:
            yield _Stream(stream)
        return
    from filelock import FileLock, Timeout

    target = Path(os.path.realpath(path))
    draft, journal, lock = (Path(f"{target}.{end}") for end in ("partial", "resume", "lock"))
    for written in (path, draft, journal, lock):
        refuse_inputs(written, sources)
    with write_errors(path, draft, journal, lock), draft.open("ab") as file:
        try:
            held = FileLock(lock).acquire(timeout=0)
        except Timeout:
            raise AmrlitError(
                f"{path}: another amrlit is writing it. Wait, or name another file with -o."
            ) from None
        try:
            with held:
                sink = _Draft(file, journal, job, resume=resume)
                yield sink
                sink.trim()
                file.close()
                with suppress(FileNotFoundError):
                    shutil.copymode(target, draft)
                draft.replace(target)
                journal.unlink(missing_ok=True)
        finally:
            lock.unlink(missing_ok=True)
            if not journal.exists():
                draft.unlink(missing_ok=True)


@dataclass
class _Stream:
    stream: TextIO
    errors: int = 0

    def remaining(self, portions: Iterator[list[Record]]) -> Iterator[list[Record]]:
        return portions

    def write(self, portion: list[Record], answer: Answer) -> None:
        self.stream.write(answer.text)
        self.stream.flush()
        self.errors += len(answer.errors)


@dataclass
class _Progress:
    records: int = 0
    size: int = 0
    errors: int = 0
    digest: str = ""


class _Draft:
    def __init__(self, file: BinaryIO, journal: Path, job: Job, *, resume: bool) -> None:
        self._file, self._journal = file, journal
        self._done = _read_journal(journal, file) if resume and journal.exists() else _Progress()
        configs = [path.read_bytes() for path in job.model_files() if path.name == "config.json"]
        self._digest = hashlib.sha256(repr((job.format.value, job.beam, configs)).encode())

    @property
    def errors(self) -> int:
        return self._done.errors

    def remaining(self, portions: Iterator[list[Record]]) -> Iterator[list[Record]]:
        wanted = self._done.records
        rest: list[Record] = []
        while wanted and (portion := next(portions, None)):
            seen, rest = portion[:wanted], portion[wanted:]
            self._take_in(seen)
            wanted -= len(seen)
        if self._done.records:
            if wanted or self._digest.hexdigest() != self._done.digest:
                raise AmrlitError(
                    f"{self._file.name} was made from other input, or with another model or other "
                    f"options. {_AFRESH}"
                )
            log.info(f"Carrying on after {self._done.records:,} sentence(s).")
        return chain([rest], portions) if rest else portions

    def write(self, portion: list[Record], answer: Answer) -> None:
        if not portion:
            return
        data = answer.text.encode()
        self.trim()
        self._file.write(data)
        self._file.flush()
        os.fsync(self._file.fileno())
        self._take_in(portion)
        self._done = _Progress(
            self._done.records + len(portion),
            self._done.size + len(data),
            self._done.errors + len(answer.errors),
            self._digest.hexdigest(),
        )
        with open_output(self._journal) as stream:
            json.dump(asdict(self._done), stream)

    def trim(self) -> None:
        """Drop what an earlier run left beyond the part that is carried on."""
        if not self._done.records:
            self._journal.unlink(missing_ok=True)
        self._file.truncate(self._done.size)

    def _take_in(self, records: list[Record]) -> None:
        facts = (ascii((r.id, r.text, r.split, r.start, r.fields)) for r in records)
        self._digest.update("".join(facts).encode())


def _read_journal(journal: Path, file: BinaryIO) -> _Progress:
    try:
        done = _Progress(**json.loads(journal.read_bytes()))
        whole = done.size <= os.fstat(file.fileno()).st_size
    except (ValueError, TypeError):
        raise AmrlitError(f"{journal} is damaged. {_AFRESH}") from None
    if not whole:
        raise AmrlitError(f"{file.name} has been cut short or removed. {_AFRESH}")
    return done
