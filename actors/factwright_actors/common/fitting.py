"""Asking a model with as much of the material as it will take."""

from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass
from typing import Generic, TypeVar

from factwright_core.errors import ModelError

T = TypeVar("T")
R = TypeVar("R")


class TooLongError(ModelError):
    """The prompt does not fit the model's context."""

    def __init__(self, message: str, cure: str) -> None:
        super().__init__(f"{message} {cure}")
        self.cure = cure


class RefusedError(ModelError):
    """The model or its provider will not take something in the prompt."""


@dataclass(frozen=True)
class Fitted(Generic[T, R]):
    reply: R
    kept: Sequence[T]
    refused: Sequence[T] = ()


async def fitting(
    items: Sequence[T],
    attempt: Callable[[Sequence[T]], Awaitable[R]],
    too_much: tuple[type[Exception], ...] = (TooLongError,),
) -> Fitted[T, R]:
    """Calls `attempt` with as many of the first items as fit, but for any that are refused."""
    while True:
        try:
            return await unrefused(items, attempt)
        except too_much:
            if len(items) <= 1:
                raise
            items = items[: len(items) * 2 // 3]


async def unrefused(items: Sequence[T], attempt: Callable[[Sequence[T]], Awaitable[R]]) -> Fitted[T, R]:
    """Calls `attempt` with all the items that are not refused. A refusal does not say which, so halving finds them.

    If the prompt is refused with none of them, that is raised at once: providers count refusals against an account.
    """
    try:
        return Fitted(await attempt(items), items)
    except RefusedError:
        if not items:
            raise
    reply, kept, refused = await attempt([]), list[T](), list[T]()

    async def passes(part: Sequence[T]) -> bool:
        nonlocal reply
        try:
            reply = await attempt([*kept, *part])
        except RefusedError:
            return False
        kept.extend(part)
        return True

    async def sift(guilty: Sequence[T]) -> None:
        if len(guilty) == 1:
            refused.extend(guilty)
            return
        first, second = guilty[: len(guilty) // 2], guilty[len(guilty) // 2 :]
        if not await passes(first):
            await sift(first)
            if await passes(second):
                return
        await sift(second)

    await sift(items)
    return Fitted(reply, kept, refused)
