"""A progress bar that only a person at a terminal sees."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from amrlit.cli.source import Source


@contextmanager
def show_progress(source: Source, *, wanted: bool) -> Iterator[Callable[[int], None]]:
    """A function to call with the number of sentences just finished."""
    if not (wanted and sys.stderr.isatty()):
        yield lambda count: None
        return
    from rich.console import Console
    from rich.progress import BarColumn, Progress, TimeElapsedColumn, TimeRemainingColumn

    columns = ("{task.description}", BarColumn(), TimeElapsedColumn(), TimeRemainingColumn())
    sentences = 0
    with Progress(*columns, console=Console(stderr=True), redirect_stdout=False) as bar:
        task = bar.add_task("Loading", total=None)

        def advance(count: int) -> None:
            nonlocal sentences
            sentences += count
            read, size = source.progress()
            bar.update(task, description=f"{sentences:,} sentences", completed=read, total=size)

        yield advance
