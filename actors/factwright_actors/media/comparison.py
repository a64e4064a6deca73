"""Whether a page that was found by its words carries the claim's picture, or another."""

from dataclasses import dataclass

from msgspec.structs import replace

from factwright_actors.common.leaks import LeakGuard
from factwright_actors.common.source_log import SourceLog
from factwright_actors.search.fetching import Document
from factwright_core.domain.media import Attachment, Grade
from factwright_core.domain.results import Evidence, Likeness
from factwright_core.errors import ClaimBudgetError
from factwright_core.messages.media import CompareCorpusMedia, CompareMedia, DownloadMedia, OpenMedia, Sighting
from factwright_core.runtime.context import Context
from factwright_core.runtime.tasks import together
from factwright_core.settings import Settings

_FIGURES = 3
"""How many of a web page's pictures are fetched."""


@dataclass(frozen=True)
class PagePicture:
    likeness: Likeness
    still: str | None = None
    media: str | None = None
    grade: Grade | None = None
    """These two say which of the claim's files it is a copy of, and how close."""

    def noted_on(self, item: Evidence) -> Evidence:
        return replace(item, picture=self.likeness, still=self.still, media=self.media, match=self.grade)


async def compare(
    ctx: Context, settings: Settings, document: Document, guard: LeakGuard, log: SourceLog
) -> PagePicture:
    page, seen = document.page, list[Sighting]()
    figures = page.figures if settings.uses_web else ()
    for media in log.dossier.media:
        if settings.corpus:
            seen += await ctx.call(CompareCorpusMedia(digest=media.digest, url=page.url))
        fetched = await together(sight(ctx, media, x.url, guard, log) for x in figures[:_FIGURES])
        seen += filter(None, fetched)
        if copy := next((x for x in seen if x.comparison.grade != "unconfirmed"), None):
            return PagePicture("same", copy.still, media.name, copy.comparison.grade)
        if len(figures) > sum(map(bool, fetched)):  # the claim's could be one of those that were not seen
            return PagePicture("not compared")
    return PagePicture("different", seen[0].still) if seen else PagePicture("not compared")


async def sight(ctx: Context, media: Attachment, url: str, guard: LeakGuard, log: SourceLog) -> Sighting | None:
    """The picture at `url` beside the claim's, unless it cannot or may not be had."""
    if guard.address(url):
        return None
    try:
        copy = await ctx.call(DownloadMedia(url=url))
    except ClaimBudgetError as error:
        log.out_of_budget(error)
        return None
    if copy.digest is None or any(map(guard.address, copy.redirects)):
        return None
    if not (stills := (await ctx.call(OpenMedia(digest=copy.digest))).stills):
        return None
    comparison = await ctx.call(CompareMedia(digest=media.digest, candidate=copy.digest))
    at = next((x.origin_seconds or 0 for x in comparison.copies), 0)
    return Sighting(url, comparison, min(stills, key=lambda still: abs((still.seconds or 0) - at)).digest)
