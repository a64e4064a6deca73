"""The planner's decisions, made by rules and encoders. It follows the blueprint's declared actions."""

import itertools
from collections.abc import Sequence
from dataclasses import dataclass

from msgspec.structs import replace

from factwright_actors.common import ledger
from factwright_actors.planner.reasoner import Opening, Position, Review
from factwright_actors.weighing import reading, statements, wording
from factwright_actors.weighing.assessment import Assessment, Outcome, assess
from factwright_core.domain import features
from factwright_core.domain.blueprints import Blueprint
from factwright_core.domain.claims import Claim
from factwright_core.domain.dossiers import Dossier
from factwright_core.domain.results import Check, Status
from factwright_core.messages import vectors
from factwright_core.messages.encoders import Embed
from factwright_core.runtime.context import Context
from factwright_core.settings import Settings

_FEATURE_WEIGHT = 0.1
_STATUS: dict[Outcome, Status] = {"true": "supported", "false": "refuted", "mixed": "refuted"}


@dataclass(frozen=True)
class LocalPlanner:
    settings: Settings

    async def open(self, ctx: Context, dossier: Dossier, candidates: Sequence[Blueprint]) -> Opening:
        chosen = await self._choose(ctx, dossier.claim, candidates) if len(candidates) > 1 else candidates[0]
        said = statements.of(dossier.claim)
        return Opening(blueprint=chosen, checks=[Check(id=_id(n), description=x.words) for n, x in enumerate(said)])

    async def _choose(self, ctx: Context, claim: Claim, candidates: Sequence[Blueprint]) -> Blueprint:
        (target,) = vectors.unpack(await ctx.call(Embed(texts=(claim.text,), query=True)))
        hints = tuple(itertools.chain.from_iterable(map(_hints, candidates)))
        closeness = dict(
            zip(hints, (vectors.unpack(await ctx.call(Embed(texts=hints))) @ target).tolist(), strict=True)
        )

        def likeness(texts: Sequence[str]) -> float:
            return float(max((closeness[one] for one in texts), default=0))

        def shown(names: Sequence[str]) -> bool:
            return any(features.FEATURES[name](claim) for name in names)

        scores = []
        for blueprint in candidates:
            suits, not_for = blueprint.selector_hints.positive, blueprint.selector_hints.negative
            near = likeness((blueprint.description, *suits.examples))
            near -= max(0, likeness(not_for.examples) - near)
            scores.append(near + _FEATURE_WEIGHT * (shown(suits.features) - shown(not_for.features)))
        return candidates[scores.index(max(scores))]

    def worth_searching(self, dossier: Dossier) -> bool:
        """Once the origin is known its caption decides, and no other page could outweigh it."""
        return not dossier.media or bool(ledger.untraced(dossier))

    async def review(self, ctx: Context, dossier: Dossier, at: Position, stale: bool) -> Review | None:
        if len(at.ways) <= 1 and not (stale and (at.ends or at.node.type == "synthesis")):
            return None
        if dossier.reports:  # a language model has searched, and keeps the ledger better than rules could
            return Review(next=_way(at, bool(dossier.open_checks)) if at.ways else None)
        evidence = await reading.read(ctx, self.settings, dossier.claim, dossier.evidence)
        found = assess(replace(dossier, evidence=tuple(evidence)))
        checks = [_check(_id(n), x) for n, x in enumerate(found)]
        checks += [_origin(found[0])] if dossier.media else []
        way = _way(at, any(check.open for check in checks)) if at.ways else None
        return Review(checks=checks, next=way, evidence=tuple(evidence))


def _hints(blueprint: Blueprint) -> tuple[str, ...]:
    hints = blueprint.selector_hints
    return blueprint.description, *hints.positive.examples, *hints.negative.examples


def _id(statement: int) -> str:
    return f"claim_{statement + 1}"


def _check(name: str, found: Assessment) -> Check:
    cited = tuple(vote.item.id for vote in wording.cited(found))
    return Check(id=name, status=_STATUS.get(found.outcome, "unclear"), evidence=cited, answer=wording.detail(found))


def _origin(caption: Assessment) -> Check:
    """Only what is known of the file itself can settle where it came from."""
    own = [vote for vote in caption.votes if vote.item.media]
    return _check(ledger.ORIGIN.id, Assessment.of(caption.statement, own))


def _way(at: Position, open_checks: bool) -> str:
    """Conditions are prose, which rules cannot read. So: towards new work while a check is open, else away."""
    graph, ways = at.blueprint.verification_graph, at.ways

    def work_ahead(way: str) -> list[int]:
        # A loop is worth a second pass, which uses what the first found, but not a third.
        fresh = [node for node in graph.reachable(way) if node.type == "actions" and at.visited.count(node.id) < 2]
        return [graph.reachable(way).index(node) + len(graph.nodes) * (node.id in at.visited) for node in fresh]

    if open_checks and (useful := [way for way in ways if work_ahead(way)]):
        return min(useful, key=lambda way: min(work_ahead(way)))
    return min(ways, key=lambda way: len(graph.reachable(way)))
