"""Have we checked this before? The index offers the nearest fact-checks, and a reasoner says how each stands to the
claim. It runs wherever it is called from: it is one step of the planner's, and all of `factwright match`."""

from collections.abc import Sequence
from dataclasses import dataclass

from factwright_actors.common.leaks import LeakGuard
from factwright_actors.common.prompting import Model
from factwright_actors.matcher import llm, local
from factwright_actors.weighing import statements
from factwright_core.domain.archive import FactCheck, Match, Relation
from factwright_core.domain.claims import Claim
from factwright_core.domain.media import Attachment
from factwright_core.domain.pages import Hit, Page
from factwright_core.domain.results import Source
from factwright_core.messages.archive import Nearby, SearchArchive, SearchArchiveMedia
from factwright_core.messages.retrieval import Fetched
from factwright_core.runtime.context import Context
from factwright_core.settings.presets import LOCAL
from factwright_core.settings.setup import Setup
from factwright_core.text import posts

_OFFERED, _KEPT = 20, 5
"""More are asked for than kept, since a leak policy may block the nearest."""
_UNRELATED = 0.7
"""The cosine below which a fact-check is about something else."""
_FOR_A_RULING = 0.05
"""The share of the score that goes to one which rates this claim or its opposite."""


@dataclass(frozen=True)
class Lookup:
    matches: tuple[Match, ...]
    """Best first."""
    blocked: tuple[Source, ...]


async def look_up(ctx: Context, setup: Setup, claim: Claim, media: Sequence[Attachment] = ()) -> Lookup:
    guard, words = LeakGuard(setup, claim), posts.plain(claim.text) or claim.text
    pictured = [x for file in media for x in await ctx.call(SearchArchiveMedia(digest=file.digest))]
    worded = await ctx.call(SearchArchive(query=words, limit=_OFFERED, until=guard.cutoff))
    offered = {x: Nearby(x, 1, 1) for x in pictured}
    offered |= {x.check: x for x in worded if x.cosine >= _UNRELATED and x.check not in offered}
    reasons = {check: _leak(guard, check) for check in offered}
    nearest = [x for check, x in offered.items() if not reasons[check]][:_KEPT]

    model = Model.of(setup, "planner")
    relations: list[Relation | None]
    if pictured and not statements.asserts_something(words):  # "Is this real?": the picture is the claim
        nearest = [x for x in nearest if x.check in pictured]
        relations = ["same"] * len(nearest)
    elif model.name == LOCAL or not nearest:
        relations = [*await local.relations(ctx, claim.text, nearest)]
    else:
        relations = await llm.relations(ctx, model, claim, [(x.check, x.check in pictured) for x in nearest])

    def match(near: Nearby, relation: Relation) -> Match:
        check = near.check
        of_another_picture = media and check.media and check not in pictured
        if of_another_picture or check.is_headline:
            relation = "related"
        return Match(
            url=check.url,
            claim=check.claim,
            rating=check.rating or None,
            score=round((1 - _FOR_A_RULING) * near.closeness + _FOR_A_RULING * (relation != "related"), 4),
            relation=relation,
            title=check.title,
            published=check.published,
            same_picture=check in pictured,
            meaning=check.meaning,
        )

    matches = (match(near, relation) for near, relation in zip(nearest, relations, strict=True) if relation)
    blocked = (Source(check.url, "blocked", reason) for check, reason in reasons.items() if reason)
    return Lookup(tuple(sorted(matches, key=_best_then_newest)), tuple(blocked))


def _best_then_newest(match: Match) -> tuple[float, int]:
    return -match.score, -(match.published.toordinal() if match.published else 0)


def _leak(guard: LeakGuard, check: FactCheck) -> str | None:
    page = Page(url=check.url, text="", title=check.title, published=check.published, reviewed_claims=(check.claim,))
    return guard.page(Hit(url=check.url), Fetched(page=page))
