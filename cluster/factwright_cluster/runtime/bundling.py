"""Several messages in one call. A Ray call costs more than the journal's work on most messages."""

import asyncio
from collections import deque
from collections.abc import Awaitable, Callable, Sequence
from typing import Any

from factwright_core.runtime.tasks import detached

Answers = Sequence[bytes | BaseException]

_MOST_BYTES = 1_500_000
"""A larger call would go through Ray's object store."""
_CALLS_OUT, _MOST_MESSAGES = 2, 32
"""One call travels while the other is worked on."""
_LINGER = 0.1
"""Seconds that a slow call may hold up the next."""


class Bundler:
    """What comes while calls are out goes in the next. So a message to an idle actor is sent at once, and the busier
    the actor is, the fewer calls it gets. A message goes through even if its sender gives up."""

    def __init__(self, call: Callable[[list[bytes]], Awaitable[Answers]]) -> None:
        self._call = call
        self._waiting: deque[tuple[bytes, asyncio.Future[bytes]]] = deque()
        self._sender: asyncio.Task[None] | None = None
        self._out: set[asyncio.Task[None]] = set()

    async def send(self, data: bytes) -> bytes:
        answer: asyncio.Future[bytes] = asyncio.get_running_loop().create_future()
        self._waiting.append((data, answer))
        if self._sender is None or self._sender.done():
            self._sender = detached(self._send_all())
        return await answer

    async def _send_all(self) -> None:
        while self._waiting:
            if len(self._out) >= _CALLS_OUT:
                await asyncio.wait(self._out, timeout=_LINGER, return_when=asyncio.FIRST_COMPLETED)
            bundle = [self._waiting.popleft()]
            size = len(bundle[0][0])
            while (
                self._waiting
                and len(bundle) < _MOST_MESSAGES
                and (size := size + len(self._waiting[0][0])) <= _MOST_BYTES
            ):
                bundle.append(self._waiting.popleft())
            self._out.add(call := asyncio.create_task(self._deliver(bundle)))
            call.add_done_callback(self._out.discard)

    async def _deliver(self, bundle: Sequence[tuple[bytes, asyncio.Future[bytes]]]) -> None:
        try:
            answers = await self._call([data for data, _ in bundle])
        except Exception as error:
            answers = [error] * len(bundle)
        for (_, waiting), answer in zip(bundle, answers, strict=True):
            if not waiting.cancelled():
                settle: Callable[[Any], None] = (
                    waiting.set_result if isinstance(answer, bytes) else waiting.set_exception
                )
                settle(answer)
