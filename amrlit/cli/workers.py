"""Answers the portions of the input in order, in this process or in several that take turns.

Each worker has a pipe of its own, so either side sees at once when the other dies.
"""

import multiprocessing
import os
import signal
from collections.abc import Generator, Iterable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from itertools import cycle
from multiprocessing.connection import Connection
from queue import Queue
from threading import Thread
from typing import Any

from amrlit.cli.answers import Answer, Job, answer
from amrlit.errors import AmrlitError
from amrlit.text.inputs import Record

_Pending = tuple[list[Record], Connection] | Exception | None


def answer_all(
    job: Job, portions: Iterable[list[Record]], workers: int
) -> Generator[tuple[list[Record], Answer], None, None]:
    """Each portion with its answer. Close the generator to stop the workers."""
    if workers == 1:
        parser = job.load()
        for portion in portions:
            yield portion, answer(parser, job.format, portion)
        return
    context = multiprocessing.get_context("spawn")  # torch's threads and CUDA survive no fork
    processes, pipes = [], []
    try:
        for _ in range(workers):
            ours, theirs = context.Pipe()
            process = context.Process(target=_work, args=(job, theirs), daemon=True)
            process.start()
            theirs.close()
            processes.append(process)
            pipes.append(ours)
        for pipe in pipes:
            if refusal := _receive(pipe):
                raise AmrlitError(refusal)
        # A thread reads, so that answers go out while the input is silent.
        pending: Queue[_Pending] = Queue(2 * workers)
        Thread(target=_feed, args=(portions, pipes, pending), daemon=True).start()
        while item := pending.get():
            if isinstance(item, Exception):
                raise item
            yield item[0], _receive(item[1])
    finally:
        for process in processes:
            process.terminate()
            process.join()


def _receive(pipe: Connection) -> Any:
    try:
        return pipe.recv()
    except (EOFError, OSError):
        raise AmrlitError(
            "a worker died. If it was killed for lack of memory, try fewer --workers."
        ) from None


def _feed(
    portions: Iterable[list[Record]], pipes: list[Connection], pending: Queue[_Pending]
) -> None:
    try:
        for portion, pipe in zip(portions, cycle(pipes)):
            pending.put((portion, pipe))
            with suppress(OSError):  # a dead worker is reported when its answer is due
                pipe.send(portion)
        pending.put(None)
    except Exception as error:
        pending.put(error)


def _work(job: Job, pipe: Connection) -> None:
    """Send why the model was refused, or None; then an answer for each portion.

    Threads do the waiting on the pipe, so that a slow worker holds no other one up.
    """
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the parent to handle
    inbox: Queue[list[Record]] = Queue()
    Thread(target=_listen, args=(pipe, inbox), daemon=True).start()
    import torch

    torch.set_num_threads(1)
    with ThreadPoolExecutor(1) as sender:
        try:
            parser = job.load()
        except AmrlitError as error:
            sender.submit(pipe.send, str(error))
            return
        sender.submit(pipe.send, None)
        while True:
            sender.submit(pipe.send, answer(parser, job.format, inbox.get()))


def _listen(pipe: Connection, inbox: Queue[list[Record]]) -> None:
    try:
        while True:
            inbox.put(pipe.recv())
    finally:
        os._exit(0)  # the parent has gone
