"""Running coroutines side by side."""

import asyncio
import contextvars
from collections.abc import Awaitable, Coroutine, Iterable
from typing import Any, TypeVar

T = TypeVar("T")


async def together(work: Iterable[Awaitable[T]]) -> list[T]:
    """The results in the order requested. The first failure cancels the rest and is raised as it is."""
    tasks = [asyncio.ensure_future(item) for item in work]
    try:
        return await asyncio.gather(*tasks)
    finally:
        await cancel(tasks)


async def cancel(tasks: Iterable[asyncio.Future[T]]) -> None:
    """Cancels the tasks and waits until they have ended, however they end."""
    tasks = list(tasks)
    for task in tasks:
        task.cancel()
    await asyncio.gather(*tasks, return_exceptions=True)


def detached(work: Coroutine[Any, Any, T]) -> asyncio.Task[T]:
    """A task for work that others share. Ray knows a call's parent by its context, and cancels the two together."""
    return asyncio.create_task(work, context=contextvars.Context())
