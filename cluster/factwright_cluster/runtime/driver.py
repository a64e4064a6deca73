"""Takes claims through the actors: planner, then judge, then the record."""

import asyncio
import logging
import time
import traceback
from collections.abc import Awaitable, Callable, Iterable
from typing import TypeVar

from msgspec.structs import replace

from factwright_cluster.runtime import supplied_sources
from factwright_cluster.runtime.actor import until
from factwright_cluster.runtime.admission import GrowingWindow, Window
from factwright_cluster.runtime.attachments import attach
from factwright_core.domain.claims import Claim
from factwright_core.domain.dossiers import Dossier, StartingPoint
from factwright_core.domain.labels import Scheme
from factwright_core.domain.results import Result, mark_used
from factwright_core.domain.revisions import Revising
from factwright_core.errors import FactwrightError, InputError, RecordError, RunBudgetError
from factwright_core.messages.agents import Investigate, Judge, Revise
from factwright_core.messages.journal import CloseRun, Finish
from factwright_core.messages.wire import Header
from factwright_core.runtime.context import Context, Peers
from factwright_core.runtime.tasks import cancel, together
from factwright_core.settings import Settings
from factwright_core.settings.presets import LOCAL
from factwright_record.run_folder import RunFolder, RunSpec
from factwright_record.store import DOSSIER

T = TypeVar("T")

GRACE = 2
"""Seconds past its deadline that the driver waits for a claim's actors to give up by themselves."""


async def check_all(
    actors: Peers,
    settings: Settings,
    folder: RunFolder,
    report: Callable[[Result], object],
    inherit: Callable[[Context, Claim], Awaitable[StartingPoint]] | None = None,
) -> None:
    """Checks the folder's unfinished claims. Each starts where its record says, or from what it is to `inherit`."""
    run = Context(actors, Header(run=str(folder.path), new_run=folder.store.is_new()))
    window = _window(settings)

    async def one(claim: Claim) -> None:
        own = Context(actors, replace(run.header, claim=claim.id))
        start = await inherit(own, claim) if inherit else folder.starting_point(claim)
        began = time.monotonic()
        result = await check(run, settings, claim, folder.spec, start)
        if result.status != "failed":
            window.passed(time.monotonic() - began)
        folder.append(result)
        report(result)

    await work_through(run, folder.unfinished, one, window)


def _window(settings: Settings) -> Window:
    """Only a model server can use many more claims, and a knowledge store holds each one's pages in memory."""
    if settings.concurrency or settings.knowledge_store or not settings.language_models:
        return Window(settings.claims_at_once)
    # On the web, a claim spends half of its time waiting for pages, and none of that in the model server.
    first = 2 * settings.claims_at_once if settings.uses_web else 0
    return GrowingWindow(settings.claims_at_once, settings.timeout, first=first)


async def work_through(
    run: Context, items: Iterable[T], one: Callable[[T], Awaitable[None]], at_once: int | Window
) -> None:
    """Closes the record afterwards. Bad settings and a spent run budget end the work, and are raised."""
    queue, window = iter(items), Window(at_once) if isinstance(at_once, int) else at_once
    working: set[asyncio.Future[None]] = set()
    spent: RunBudgetError | None = None
    try:
        while True:
            while not spent and len(working) < window.size and (item := next(queue, None)):
                working.add(asyncio.ensure_future(one(item)))
            if not working:
                break
            for ended in (await asyncio.wait(working, return_when=asyncio.FIRST_COMPLETED))[0]:
                working.remove(ended)
                try:
                    ended.result()
                except RunBudgetError as error:
                    spent = error  # the others go on to their next call, so that none is paid for and lost
    finally:
        await cancel(working)
        await close_record(run)
    if spent:
        raise spent


async def close_record(run: Context) -> None:
    if warning := await asyncio.shield(run.call(CloseRun())):
        logging.getLogger("factwright").warning("%s", warning)


async def check(run: Context, settings: Settings, claim: Claim, spec: RunSpec, start: StartingPoint) -> Result:
    deadline, revising = time.time() + settings.timeout, start.revising
    ctx = Context(run.peers, replace(run.header, claim=claim.id, deadline=deadline))
    result = Result(
        id=claim.id,
        claim=claim.text,
        status="failed",
        reasoner=settings.model,
        judge=settings.model_for("judge"),
    )
    try:
        async with ctx.workflow("revision" if revising else "check") as step, until(deadline + GRACE):
            dossier = await _dossier(step, settings, claim, start)
            await step.note(DOSSIER, dossier)
            result = _with_dossier(result, dossier)
            if revising and not revising.changes.need_judging:
                judged = replace(revising.parent, id=claim.id)
            elif revising and not dossier.evidence:
                # A model might answer from memory, and a calibration from the odds of the labels.
                judged = await _judged(step, replace(result, judge=LOCAL), dossier, spec.scheme, live=False)
            else:
                judged = await _judged(step, result, dossier, spec.scheme, live=start.dossier is None)
                judged = spec.calibration.applied(judged) if spec.calibration else judged
        result = judged
    except Exception as error:
        result = replace(result, error=failure(error))
    return await ctx.call(Finish(result=revising.signed(result) if revising else result))


async def _judged(ctx: Context, result: Result, dossier: Dossier, scheme: Scheme, *, live: bool) -> Result:
    ruling = await ctx.call(Judge(dossier=dossier, scheme=scheme, judge=result.judge, live=live))
    if ruling.dossier:
        await ctx.note(DOSSIER, dossier := ruling.dossier)
    return replace(
        _with_dossier(result, dossier),
        status="partial" if dossier.partial else "done",
        verdict=ruling.verdict,
        evidence=ruling.evidence,
        sources=mark_used(dossier.sources, ruling.evidence),
        notices=dossier.notices + ruling.notices,
    )


def _with_dossier(result: Result, dossier: Dossier) -> Result:
    return replace(
        result,
        blueprint=dossier.blueprint,
        matches=dossier.matches,
        reading=dossier.reading,
        checks=dossier.checks,
        sources=dossier.sources,
    )


def failure(error: Exception) -> str:
    """Why one claim failed. An error that concerns the whole run is raised again."""
    if isinstance(error, InputError | RecordError | RunBudgetError):
        raise error
    if isinstance(error, FactwrightError):
        return str(error)
    # A bug. Its traceback is in the claim's root span, and the other claims go on.
    return traceback.format_exception_only(getattr(error, "cause", error))[0].strip()  # Ray wraps an actor's error


async def _dossier(ctx: Context, settings: Settings, claim: Claim, start: StartingPoint) -> Dossier:
    if start.error:
        raise FactwrightError(start.error)
    if start.dossier and start.revising and start.revising.changes.need_judging:
        return await _revised(ctx, settings, start.dossier, start.revising)
    if start.dossier:
        return start.dossier
    media = await attach(ctx, settings.media, claim) if start.media is None else start.media
    return await ctx.call(Investigate(claim=claim, media=media, state=start.state))


async def _revised(ctx: Context, settings: Settings, dossier: Dossier, revising: Revising) -> Dossier:
    """It goes on from the evidence that the result shows, so that nothing which the person never saw can decide."""
    changes, shown = revising.changes, replace(dossier, evidence=revising.parent.evidence)
    supplied = await together(supplied_sources.read(ctx, settings, x, revising.author) for x in changes.add)
    return await ctx.call(Revise(dossier=shown, strike=changes.strike, supplied=tuple(supplied), question=changes.ask))
