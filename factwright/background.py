"""One event loop on a thread of its own, so that the API works alike in scripts, notebooks and servers."""

import asyncio
import concurrent.futures
import threading
from collections.abc import Coroutine
from typing import Any, Generic, TypeVar

T = TypeVar("T")

_starting = threading.Lock()
_loops: list[asyncio.AbstractEventLoop] = []


def _loop() -> asyncio.AbstractEventLoop:
    with _starting:
        if not _loops:
            _loops.append(asyncio.new_event_loop())
            threading.Thread(target=_loops[0].run_forever, name="factwright", daemon=True).start()
    return _loops[0]


class Job(Generic[T]):
    """A coroutine on that loop. A caller that is interrupted cancels it, and waits until it has cleaned up."""

    def __init__(self, work: Coroutine[Any, Any, T]) -> None:
        self._ended: concurrent.futures.Future[asyncio.Task[T]] = concurrent.futures.Future()
        _loop().call_soon_threadsafe(self._start, work)

    def wait(self) -> T:
        try:
            return self._ended.result().result()
        except KeyboardInterrupt:
            self._cancel()
            self._ended.result()
            raise

    async def result(self) -> T:
        ended = asyncio.wrap_future(self._ended)
        try:
            return (await asyncio.shield(ended)).result()
        except asyncio.CancelledError:
            self._cancel()
            await ended
            raise

    def _start(self, work: Coroutine[Any, Any, T]) -> None:
        self._task = asyncio.create_task(work)
        self._task.add_done_callback(self._ended.set_result)

    def _cancel(self) -> None:
        _loop().call_soon_threadsafe(lambda: self._task.cancel())
