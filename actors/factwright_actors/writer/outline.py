"""Which way each source points, and whether together they bear the rating out."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from factwright_actors.common import entailment
from factwright_actors.weighing import reading, statements
from factwright_actors.weighing.assessment import Assessment, assess
from factwright_actors.writer.excerpt_selection import Excerpt
from factwright_core import text
from factwright_core.domain.articles import Rating
from factwright_core.domain.claims import Claim
from factwright_core.domain.dossiers import Dossier
from factwright_core.domain.results import Evidence, Stance
from factwright_core.runtime.context import Context
from factwright_core.settings import Settings

Standing = Literal["borne out", "open", "contradicted", "not testable"]

_SURE, _FAINT = 0.8, 0.1
_SIDES: dict[str | None, Stance] = {
    "true": "supports",
    "mostly true": "supports",
    "mostly false": "refutes",
    "false": "refutes",
}


@dataclass(frozen=True)
class Point:
    """One source's place in the outline."""

    excerpt: Excerpt
    stance: Stance
    agrees: bool
    """It takes the rating's side."""
    disputed: bool
    """It backs or repeats a claim that is rated false, so the article must not say it in its own voice."""


@dataclass(frozen=True)
class Outline:
    points: list[Point]
    standing: Standing


async def make_outline(
    ctx: Context, settings: Settings, claim: Claim, rating: Rating | None, excerpts: Sequence[Excerpt]
) -> Outline:
    """The sources keep their order, which is a fact-checker's line of argument or the judge's ranking. Only those
    that make the case for a false claim move: to the front, so that the rest can answer them."""
    # What a picture shows is settled by where it came from, which NLI does not see.
    if claim.media or not statements.of(claim):
        return Outline([Point(excerpt, "context", False, False) for excerpt in excerpts], "not testable")
    found = await _assessed(ctx, settings, claim, excerpts)
    cast = [max(own, key=lambda vote: vote.strength) for own in zip(*(x.votes for x in found), strict=True)]
    side = _SIDES.get(rating.meaning if rating else None)
    points = []
    for excerpt, vote in zip(excerpts, cast, strict=True):
        echoes = any(text.repeats(statement.text, claim.text) for statement in excerpt.statements)
        repeats = echoes or (vote.support + vote.hearsay >= entailment.DECISIVE and vote.stance != "refutes")
        points.append(Point(excerpt, vote.stance, vote.stance == side, side == "refutes" and repeats))
    return Outline(sorted(points, key=lambda point: not point.disputed), _standing(rating, found))


async def _assessed(ctx: Context, settings: Settings, claim: Claim, excerpts: Sequence[Excerpt]) -> list[Assessment]:
    evidence = [
        Evidence(id=str(n), kind="page", url=x.document.url, title=x.document.title, quote=x.passage, bearing=x.score)
        for n, x in enumerate(excerpts)
    ]
    read = await reading.read(ctx, settings, claim, evidence)
    return assess(Dossier(claim=claim, blueprint="", evidence=tuple(read)))


def _standing(rating: Rating | None, found: Sequence[Assessment]) -> Standing:
    """NLI can tell true from false, but not either from "mostly"."""
    if rating is None or rating.meaning not in ("true", "false"):
        return "not testable"
    support = min(max((vote.support for vote in x.votes), default=0) for x in found)
    refute = max((vote.against for x in found for vote in x.votes), default=0)
    backing, against = (support, refute) if rating.meaning == "true" else (refute, support)
    if backing >= entailment.DECISIVE:
        return "borne out"
    return "contradicted" if against >= _SURE and backing < _FAINT else "open"
