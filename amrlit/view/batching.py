"""Gathers concurrent requests into batches for one parser."""

import asyncio
from collections import deque
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Generic, TypeVar

_In = TypeVar("_In")
_Out = TypeVar("_Out")


class Overloaded(Exception):
    """Too many requests are waiting already."""


@dataclass(frozen=True)
class _Request(Generic[_In, _Out]):
    items: Sequence[_In]
    reply: asyncio.Future[Sequence[_Out]]


class Batcher(Generic[_In, _Out]):
    """Runs `work`, which gives one result for each item, on one batch at a time in a thread.

    A lone request starts at once. Those that arrive while a batch runs make up the next one.
    """

    def __init__(
        self,
        work: Callable[[list[_In]], Sequence[_Out]],
        batch_items: int = 512,
        max_waiting: int = 256,
    ) -> None:
        self._work = work
        self._batch_items = batch_items
        self._max_waiting = max_waiting
        self._waiting: deque[_Request[_In, _Out]] = deque()
        self._worker: asyncio.Task[None] | None = None

    async def submit(self, items: Sequence[_In]) -> Sequence[_Out]:
        """The results for these items, in order."""
        if len(self._waiting) >= self._max_waiting:
            raise Overloaded
        request: _Request[_In, _Out] = _Request(items, asyncio.get_running_loop().create_future())
        self._waiting.append(request)
        if self._worker is None or self._worker.done():
            self._worker = asyncio.create_task(self._drain())
        return await request.reply

    async def _drain(self) -> None:
        while self._waiting:
            batch = [self._waiting.popleft()]
            room = self._batch_items - len(batch[0].items)
            while self._waiting and (room := room - len(self._waiting[0].items)) >= 0:
                batch.append(self._waiting.popleft())
            await self._answer(batch)

    async def _answer(self, batch: list[_Request[_In, _Out]]) -> None:
        items = [item for request in batch for item in request.items]
        try:
            results = await asyncio.to_thread(self._work, items)
        except Exception as error:
            if len(batch) > 1:  # only the request that is to blame may fail
                for request in batch:
                    await self._answer([request])
            elif not batch[0].reply.cancelled():
                batch[0].reply.set_exception(error)
            return
        start = 0
        for request in batch:
            if not request.reply.cancelled():
                request.reply.set_result(results[start : start + len(request.items)])
            start += len(request.items)
