"""What the search agent owes a person who has supplied a page or asked a question, whichever reasoner it has."""

from collections.abc import Sequence

from msgspec.structs import replace

from factwright_actors.search import fetching, ranking
from factwright_actors.search.tools.outputs import Found, Output
from factwright_actors.search.workspace import OpenPage, Workspace
from factwright_core.domain.pages import Hit
from factwright_core.domain.results import Check, Evidence
from factwright_core.runtime.context import Context

_COMPARED, _ANSWERS, _FITS = 12, 2, 0.1
_CLOSEST = "These quotes come closest to an answer."
_UNANSWERED = "Nothing that was found comes close to answering it."


async def open_supplied(ctx: Context, work: Workspace) -> list[Output]:
    hits = [Hit(url=url) for url in work.task.supplied]
    documents = await fetching.gather(ctx, work.settings, hits, work.guard, work.log, patient=True)
    return [Found(work.admit(document), [work.dossier.claim.text]) for document in documents]


async def quote_supplied(ctx: Context, work: Workspace) -> None:
    """The judge sees something of every page that was supplied, and so does the person."""
    quoted = {work.number(item.url) for item in (*work.dossier.evidence, *work.evidence) if item.url}
    for page in filter(None, map(work.opened, work.task.supplied)):
        if page.number not in quoted:
            closest = await _closest(ctx, work, [page], ranking.statements_of(work.dossier.claim))
            await _keep(ctx, work, closest[:1])


async def answer_with_quotes(ctx: Context, work: Workspace, question: Check) -> None:
    """For a reasoner that has made no report."""
    closest = await _closest(ctx, work, work.open_pages, (question.description,))
    ids = await _keep(ctx, work, [item for item in closest[:_ANSWERS] if (item.bearing or 0) >= _FITS])
    work.checks.append(replace(question, status="unclear", evidence=ids, answer=_CLOSEST if ids else _UNANSWERED))


async def _closest(ctx: Context, work: Workspace, pages: Sequence[OpenPage], asked: tuple[str, ...]) -> list[Evidence]:
    documents = [page.document for page in pages]
    scored = await ranking.for_claim(ctx, documents, asked, (), work.quality, work.settings.ranking.scored)
    passages = [(x, item) for x, own in zip(documents, scored, strict=True) for item in own if not work.is_struck(item)]
    nearest = sorted(passages, key=lambda pair: -pair[1].relevance)[:_COMPARED]
    found = await ranking.with_bearing(ctx, [document.with_context(item) for document, item in nearest], asked)
    return sorted(found, key=lambda item: -(item.bearing or 0))


async def _keep(ctx: Context, work: Workspace, passages: Sequence[Evidence]) -> tuple[str, ...]:
    """With their bearing on the claim, by which the local judge tells what is beside the point."""
    return tuple(map(work.keep, await ranking.with_bearing(ctx, passages, ranking.statements_of(work.dossier.claim))))
