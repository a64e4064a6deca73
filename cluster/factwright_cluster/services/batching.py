"""Requests wait here for the encoders, and those that wait together may share a forward pass."""

import asyncio
import itertools
from collections.abc import Awaitable, Callable, Hashable, Sequence
from dataclasses import dataclass
from typing import Any, TypeVar

T = TypeVar("T")
R = TypeVar("R")

_MOST_ITEMS = 256
"""In a shared pass. A larger one would gain nothing, and keep its first request waiting."""


@dataclass(frozen=True, eq=False)
class _Request:
    kind: Hashable
    items: Sequence[Any]
    work: Callable[[Sequence[Any]], Sequence[Any]]
    urgent: bool
    reply: asyncio.Future[Sequence[Any]]


class Batcher:
    """Serves the oldest request first, but urgent ones have every other turn. None is held back for company: batches
    form while the last is computed.

    `compute` runs blocking work, and `shares` is such work too, since only the loaded library knows the device.
    """

    def __init__(self, compute: Callable[[Callable[[], Any]], Awaitable[Any]], shares: Callable[[], bool]) -> None:
        self._compute, self._shares = compute, shares
        self._sharing: bool | None = None
        self._waiting: list[_Request] = []
        self._was_urgent = False
        self._worker: asyncio.Task[None] | None = None

    async def submit(
        self, kind: Hashable, items: Sequence[T], work: Callable[[Sequence[T]], Sequence[R]], urgent: bool = False
    ) -> Sequence[R]:
        """`work` gives a result for each item, and must be the same for all requests of one `kind`."""
        if self._sharing is None:
            self._sharing = await self._compute(self._shares)
        request = _Request(kind, items, work, urgent, asyncio.get_running_loop().create_future())
        self._waiting.append(request)
        if self._worker is None or self._worker.done():
            self._worker = asyncio.create_task(self._serve())
        return await request.reply

    async def _serve(self) -> None:
        while batch := self._next():
            await self._answer(batch)

    def _next(self) -> list[_Request]:
        wanted = [request for request in self._waiting if not request.reply.cancelled()]
        wanted.sort(key=lambda request: request.urgent == self._was_urgent)
        batch = wanted[:1]
        self._was_urgent = any(request.urgent for request in batch)
        for request in wanted[1:] if self._sharing else ():
            if request.kind == batch[0].kind and sum(len(x.items) for x in (*batch, request)) <= _MOST_ITEMS:
                batch.append(request)
        self._waiting = [request for request in wanted if request not in batch]
        return batch

    async def _answer(self, batch: list[_Request]) -> None:
        items = [item for request in batch for item in request.items]
        try:
            results = iter(await self._compute(lambda: batch[0].work(items)))
        except Exception as error:
            for request in (x for x in batch if not x.reply.cancelled()):
                if len(batch) > 1:  # so that only the request at fault fails
                    await self._answer([request])
                else:
                    request.reply.set_exception(error)
            return
        for request in batch:
            own = list(itertools.islice(results, len(request.items)))
            if not request.reply.cancelled():
                request.reply.set_result(own)
