"""Takes claims through the team: planner, then judge, then the record."""

import asyncio
import logging
import time
from collections.abc import Callable

from msgspec.structs import replace

from factwright_cluster.actor import until
from factwright_cluster.attachments import attach
from factwright_cluster.folder import DOSSIER, RunFolder, Terms
from factwright_core.claims import Claim
from factwright_core.context import Context, Peers
from factwright_core.dossiers import Dossier, Investigate, Judge, Opening
from factwright_core.errors import FactwrightError, InputError, RunBudgetError
from factwright_core.records import Attributes, CloseRun, Finish
from factwright_core.results import Result, mark_used
from factwright_core.settings import Settings
from factwright_core.tasks import together
from factwright_core.wire import Header

_GRACE = 2
"""Seconds past its deadline that the driver waits for a claim's actors to give up by themselves."""


async def drive(team: Peers, settings: Settings, folder: RunFolder, report: Callable[[Result], object]) -> None:
    """Checks the folder's unfinished claims. Bad settings and a spent run budget end the run, and are raised."""
    run, queue = Context(team, Header(run=str(folder.path))), iter(folder.unfinished)
    spent: list[RunBudgetError] = []

    async def work() -> None:
        while not spent and (claim := next(queue, None)):
            try:
                result = await check(run, settings, claim, folder.terms, folder.opening(claim))
            except RunBudgetError as error:
                spent.append(error)  # the other claims go on to their next call, so that none is paid for and lost
            else:
                folder.append(result)
                report(result)

    try:
        await together(work() for _ in range(settings.claims_at_once))
    finally:
        await close_record(run)
    if spent:
        raise spent[0]


async def close_record(run: Context) -> None:
    if warning := await asyncio.shield(run.call(CloseRun())):
        logging.getLogger("factwright").warning("%s", warning)


async def check(run: Context, settings: Settings, claim: Claim, terms: Terms, opening: Opening) -> Result:
    deadline = time.time() + settings.timeout
    ctx = Context(run.peers, replace(run.header, claim=claim.id, deadline=deadline))
    result = Result(
        id=claim.id,
        claim=claim.text,
        status="failed",
        reasoner=settings.model,
        judge=settings.model_for("judge"),
    )
    attributes: Attributes = {"gen_ai.operation.name": "invoke_workflow", "gen_ai.workflow.name": "check"}
    try:
        async with ctx.step("check", span="invoke_workflow check", attributes=attributes) as step:  # noqa: SIM117
            async with until(deadline + _GRACE):
                dossier = await _dossier(step, settings, claim, opening)
                await step.note(DOSSIER, dossier)
                result = replace(result, blueprint=dossier.blueprint, checks=dossier.checks, sources=dossier.sources)
                ruling = await step.call(Judge(dossier=dossier, scheme=terms.scheme, judge=result.judge))
        result = replace(
            result,
            status="partial" if dossier.partial else "done",
            verdict=ruling.verdict,
            evidence=ruling.evidence,
            sources=mark_used(dossier.sources, ruling.evidence),
            notices=dossier.notices + ruling.notices,
        )
    except (InputError, RunBudgetError):
        raise
    except FactwrightError as error:
        result = replace(result, error=str(error))
    except Exception as error:  # a bug; its traceback is in the claim's root span, and the other claims go on
        result = replace(result, error=f"{type(error).__name__}: {str(error).strip().rpartition(chr(10))[2]}")
    return await ctx.call(Finish(result=terms.calibration.applied(result) if terms.calibration else result))


async def _dossier(ctx: Context, settings: Settings, claim: Claim, opening: Opening) -> Dossier:
    if opening.error:
        raise FactwrightError(opening.error)
    if opening.dossier:
        return opening.dossier
    media = await attach(ctx, settings.media, claim) if opening.media is None else opening.media
    return await ctx.call(Investigate(claim=claim, media=media, state=opening.state))
