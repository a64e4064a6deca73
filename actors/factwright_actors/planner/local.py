"""The planner's decisions, made by rules and encoders. It follows the blueprint's declared actions."""

import datetime
import itertools
from collections.abc import Sequence

from msgspec.structs import replace

from factwright_actors.common import claim_parts, ledger
from factwright_actors.common.entailment import stance, with_entailment
from factwright_actors.common.media_stances import stance_scores
from factwright_actors.planner.reasoner import Opening, Position, Review
from factwright_core import text
from factwright_core.domain import features
from factwright_core.domain.blueprints import Blueprint
from factwright_core.domain.claims import Claim
from factwright_core.domain.dossiers import Dossier
from factwright_core.domain.results import Check, Entailment, Evidence
from factwright_core.messages import vectors
from factwright_core.messages.encoders import Embed
from factwright_core.runtime.context import Context

_FEATURE_WEIGHT = 0.1
_STALE = datetime.timedelta(days=365)
_CITED = 3


class LocalPlanner:
    async def open(self, ctx: Context, dossier: Dossier, candidates: Sequence[Blueprint]) -> Opening:
        chosen = await self._choose(ctx, dossier.claim, candidates) if len(candidates) > 1 else candidates[0]
        return Opening(blueprint=chosen, checks=[part.check() for part in claim_parts.find(dossier.claim)])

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
        captions = {
            x.id: x for x in await with_entailment(ctx, dossier.claim, [x for x in dossier.evidence if x.is_copy])
        }
        dossier = replace(dossier, evidence=tuple(captions.get(item.id, item) for item in dossier.evidence))
        named = {claim_parts.PREFIX + part.name: part for part in claim_parts.find(dossier.claim)}
        sides = stance_scores(dossier)
        checks = [_settle(check.id, named.get(check.id), dossier, sides) for check in dossier.checks]
        return Review(checks=checks, next=_way(at, any(check.open for check in checks)) if at.ways else None)


def _hints(blueprint: Blueprint) -> tuple[str, ...]:
    hints = blueprint.selector_hints
    return blueprint.description, *hints.positive.examples, *hints.negative.examples


def _settle(name: str, part: claim_parts.Part | None, dossier: Dossier, sides: dict[str, Entailment]) -> Check:
    """NLI speaks of the claim as a whole. A part is settled only by a quote that also has, or replaces, its words."""
    backing = [item for item in dossier.evidence if stance(sides[item.id]) == "supports"]
    against = [item for item in dossier.evidence if stance(sides[item.id]) == "refutes"]
    if name == ledger.ORIGIN.id:
        against = [item for item in against if item.media]
    if part is not None and part.name != "what":
        backing = [item for item in backing if _confirms(item, part, dossier.claim)]
        against = [item for item in against if _corrects(item, part)]
    if bool(backing) == bool(against):
        return Check(id=name, status="unclear", evidence=tuple(x.id for x in (*backing[:1], *against[:1])))
    cited = tuple(item.id for item in (backing or against)[:_CITED])
    return Check(id=name, status="supported" if backing else "refuted", evidence=cited)


def _confirms(item: Evidence, part: claim_parts.Part, claim: Claim) -> bool:
    if part.name == "when" and not part.terms:
        return not (claim.date and item.published and claim.date - item.published > _STALE)
    return _mentions(item, part)


def _corrects(item: Evidence, part: claim_parts.Part) -> bool:
    others = features.DATE.findall(item.quote) if part.name == "when" else features.quantities(item.quote)
    return part.name in ("when", "how_much") and bool(part.terms and others) and not _mentions(item, part)


def _mentions(item: Evidence, part: claim_parts.Part) -> bool:
    words = text.vocabulary(f"{item.title} {item.quote}")
    return all(text.vocabulary(term) & words for term in part.terms)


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
