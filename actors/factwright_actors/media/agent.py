"""The media agent: where did this first appear, what did it show then, and has it been changed?"""

from collections.abc import Sequence

from factwright_actors.common.fitting import RefusedError
from factwright_actors.common.leaks import LeakGuard
from factwright_actors.common.prompting import Model
from factwright_actors.common.source_log import SourceLog
from factwright_actors.media import llm, observations, provenance
from factwright_actors.media.provenance import Appearance
from factwright_core.domain.dossiers import Findings
from factwright_core.domain.media import Attachment
from factwright_core.domain.results import Evidence, Notice
from factwright_core.errors import ClaimBudgetError
from factwright_core.messages.agents import Examine
from factwright_core.messages.media import InspectMedia, LocateStill, Transcribe
from factwright_core.runtime.context import Context
from factwright_core.settings import Settings
from factwright_core.settings.presets import LOCAL
from factwright_core.settings.setup import Setup

_COPIES, _LOOKALIKES = 3, 1


async def examine(ctx: Context, setup: Setup, task: Examine) -> Findings:
    """Examines all of the claim's media once, whatever the planner said about it, and answers its questions."""
    settings, dossier = setup.settings, task.dossier
    guard, log = LeakGuard(setup, dossier.claim), SourceLog(dossier)
    model = Model.of(setup, "search")
    evidence = []
    for media in dossier.media if dossier.unexamined else ():
        async with ctx.step(media.name) as step:
            evidence += await _examine(step, settings, media, guard, log)
    if model.name == LOCAL or not model.images:
        return log.findings(evidence, guard)
    try:
        for media in dossier.media if dossier.unexamined else ():
            evidence += await llm.describe(ctx, model, dossier.claim, media)
        for question in task.questions:
            evidence += await llm.answer(ctx, model, dossier, [*dossier.evidence, *evidence], question)
    except RefusedError:
        log.notices.append(model.refusal_notice("to describe the claim's media"))
    except ClaimBudgetError as error:
        log.out_of_budget(error)
    return log.findings(evidence, guard)


async def _examine(
    ctx: Context, settings: Settings, media: Attachment, guard: LeakGuard, log: SourceLog
) -> list[Evidence]:
    appearances = await provenance.trace(ctx, settings, media, guard, log)
    copies = [x for x in appearances if x.confirmed]
    searched = bool(settings.corpus or settings.media.providers)
    evidence = [
        *_matches(media, copies[:_COPIES]),
        *observations.of_origin(media, copies, searched),
        *observations.of_file(media, await ctx.call(InspectMedia(digest=media.digest))),
    ]
    if media.is_video and (model := settings.media.transcriber) and (seconds := settings.media.heard_seconds):
        speech = await ctx.call(Transcribe(digest=media.digest, model=model, seconds=seconds))
        evidence += observations.of_speech(media, speech)
        if speech.problem:
            log.notices.append(
                Notice("speech_not_heard", f"The speech in {media.name} was not heard: {speech.problem}")
            )
    if copies:
        return evidence
    evidence += _matches(media, [x for x in appearances if x.caption][:_LOOKALIKES])
    # A guess at the place only gives the local reasoner a word to search for.
    if settings.media.geolocator and settings.model_for("search") == LOCAL:
        evidence += observations.of_places(media, await ctx.call(LocateStill(digest=media.stills[0].digest)))
    return evidence


def _matches(media: Attachment, appearances: Sequence[Appearance]) -> list[Evidence]:
    """Copies that are as early as the first, or undated like it, are all taken for its origin."""
    return [
        Evidence(
            id="",
            kind="media_match",
            url=x.document.page.url,
            quote=x.caption,
            title=x.document.page.title,
            published=x.document.page.published,
            archived=x.document.fetched.archived,
            match=x.comparison.grade,
            picture="same" if x.confirmed else "different" if x.still else "not compared",
            still=x.still,
            relevance=0.3 if not x.confirmed else 1.0 if x.day == appearances[0].day else 0.95,
            media=media.name,
            topic="origin" if x.confirmed and x.day == appearances[0].day else None,
            seconds=x.comparison.copies[0].seconds if x.confirmed else None,
        )
        for x in appearances
        if x.document and x.caption
    ]
