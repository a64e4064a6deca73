"""Asking several providers at once, and going on without those that are slow."""

import asyncio
import time
from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from typing import Generic, TypeVar

from factwright_actors.common.source_log import SourceLog
from factwright_core.domain.media import Candidates
from factwright_core.domain.results import Notice
from factwright_core.errors import ClaimBudgetError
from factwright_core.messages.gate import Withdraw
from factwright_core.messages.retrieval import Results
from factwright_core.messages.wire import Effect
from factwright_core.runtime.context import Context
from factwright_core.runtime.tasks import cancel, together

R = TypeVar("R", Results, Candidates)

_ANY_ANSWER = 3
"""After this many times the patience, an answer will do even if its provider is not `enough`."""
_NEAR_TURN = 0.25
"""Of the patience. A request whose turn is further off is not sent."""
_LOOK_AGAIN = 0.5


@dataclass(frozen=True, kw_only=True)
class ProviderSearch(Generic[R]):
    request: Effect[R]
    provider: str
    question: Hashable
    """The same for the searches that can stand in for one another."""
    enough: bool
    """Whether this provider's answer is reason not to wait for the others'."""


async def ask(
    ctx: Context, searches: Sequence[ProviderSearch[R]], log: SourceLog, patience: float, *, has_pages: bool = False
) -> list[R | None]:
    """Each search's reply, or None if it was skipped or the budget refused it.

    Nothing is skipped until something has been found, here or, with `has_pages`, earlier in the check.
    """

    async def one(search: ProviderSearch[R]) -> R | ClaimBudgetError:
        try:
            return await ctx.call(search.request)
        except ClaimBudgetError as error:
            return error

    tasks = [asyncio.ensure_future(one(search)) for search in searches]
    try:
        if len({search.provider for search in searches}) > 1:
            ended = await _in_time(ctx, searches, tasks, patience, has_pages)
        else:
            ended = dict(enumerate(await together(tasks)))
    finally:
        await cancel(tasks)
    replies: list[R | None] = []
    for i, search in enumerate(searches):
        reply = ended.get(i)
        if isinstance(reply, ClaimBudgetError):
            log.out_of_budget(reply)
            reply = None
        elif reply is None or reply.skipped:
            skipped = f"Some searches were skipped ({search.provider}: too slow)."
            log.notices.append(Notice("search_incomplete", skipped))
            reply = None
        replies.append(reply)
    return replies


async def _in_time(
    ctx: Context,
    searches: Sequence[ProviderSearch[R]],
    tasks: Sequence[asyncio.Future[R | ClaimBudgetError]],
    patience: float,
    has_pages: bool,
) -> dict[int, R | ClaimBudgetError]:
    """How the searches ended that were not given up, by their places. Which were given up is recorded."""
    # It also runs beside a recorded decision: a resume makes the searches that had failed again, and they may be slow.
    hurrying = asyncio.ensure_future(_hurry(ctx, searches, tasks, patience, has_pages))

    async def too_slow() -> tuple[int, ...]:
        await hurrying
        return tuple(i for i, task in enumerate(tasks) if not task.done() or ((x := _reply(task)) and x.skipped))

    try:
        slow = await ctx.decide("slow-searches", [search.request for search in searches], tuple[int, ...], too_slow)
        await cancel(tasks[i] for i in slow)
        awaited = [i for i in range(len(tasks)) if i not in slow]
        return dict(zip(awaited, await together(tasks[i] for i in awaited), strict=True))
    finally:
        await cancel([hurrying])


async def _hurry(
    ctx: Context,
    searches: Sequence[ProviderSearch[R]],
    tasks: Sequence[asyncio.Future[R | ClaimBudgetError]],
    patience: float,
    has_pages: bool,
) -> None:
    """Ends when the searches have, or `patience` seconds after the rest could be done without.

    Meanwhile, those that are far from their turn are withdrawn. They end at once, with any hits that they have.
    """
    any_answer_at = time.monotonic() + _ANY_ANSWER * patience
    while pending := [task for task in tasks if not task.done()]:
        left = any_answer_at - time.monotonic()
        if _can_go_on(searches, tasks, has_pages, any_answer=left <= 0):
            break
        await asyncio.wait(pending, timeout=left if left > 0 else None, return_when=asyncio.FIRST_COMPLETED)
    began = time.monotonic()
    while not all(task.done() for task in tasks) and (waited := time.monotonic() - began) < patience:
        await ctx.call(Withdraw(beyond=max(0, _NEAR_TURN * patience - waited)))
        await asyncio.wait(tasks, timeout=min(_LOOK_AGAIN, patience))


def _can_go_on(
    searches: Sequence[ProviderSearch[R]],
    tasks: Sequence[asyncio.Future[R | ClaimBudgetError]],
    has_pages: bool,
    *,
    any_answer: bool,
) -> bool:
    """Whether there is something to read, and an answer to every question that is still out."""
    pairs = list(zip(searches, tasks, strict=True))
    replies = [(search, reply) for search, task in pairs if task.done() and (reply := _reply(task))]
    answered = {search.question for search, reply in replies if reply.answered and (search.enough or any_answer)}
    found = has_pages or any(reply.outcome == "ok" for _, reply in replies)
    return found and all(search.question in answered for search, task in pairs if not task.done())


def _reply(task: asyncio.Future[R | ClaimBudgetError]) -> R | None:
    """Raises what the search raised. One that a recorded decision has left out has no reply."""
    ended = None if task.cancelled() else task.result()
    return None if isinstance(ended, ClaimBudgetError) else ended
