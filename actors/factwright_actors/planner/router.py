"""Narrows down a claim's blueprints, by their rules and then by a learned probe. Or has one assembled for it."""

from collections.abc import Sequence

from factwright_actors.planner import per_check
from factwright_core.domain.blueprints import Blueprint
from factwright_core.domain.claims import Claim
from factwright_core.messages import vectors
from factwright_core.messages.encoders import Embed
from factwright_core.messages.vectors import Matrix
from factwright_core.runtime.context import Context
from factwright_core.settings.presets import LOCAL
from factwright_core.settings.setup import Setup


async def shortlist(ctx: Context, setup: Setup, claim: Claim) -> list[Blueprint]:
    """Those among which the planner must choose. Often there is only one."""
    guidance, routing = setup.guidance, setup.settings.routing
    if setup.learned and routing.method == "checks":
        return [per_check.assemble(setup.learned, claim, await embedding(ctx, claim), routing.checks)]
    survivors = _survivors(setup, claim)
    if len(survivors) <= 1:
        return survivors or [guidance.fallback]
    if setup.learned and (probe := setup.learned.predictors.probe).labels and routing.method != "model":
        odds = probe.probabilities(await embedding(ctx, claim))
        best = _likeliest(survivors, odds)
        if best.name in odds and odds[best.name] >= _confidence_needed(setup):
            # The probe cannot speak for a blueprint that a person has added.
            return [best, *(blueprint for blueprint in survivors if blueprint.name not in odds)]
    return [*survivors, guidance.fallback]


async def embedding(ctx: Context, claim: Claim) -> Matrix:
    """Recorded for the whole run, so the router and each search task share one."""
    return vectors.unpack(await ctx.call(Embed(texts=(claim.text,), query=True))).ravel()


def likeliest(setup: Setup, claim: Claim, vector: Matrix) -> Blueprint:
    """Where the rules and the probe alone would send the claim."""
    odds = setup.learned.predictors.probe.probabilities(vector) if setup.learned else {}
    return _likeliest(_survivors(setup, claim) or [setup.guidance.fallback], odds)


def _survivors(setup: Setup, claim: Claim) -> list[Blueprint]:
    return [blueprint for blueprint in setup.guidance.blueprints if blueprint.admits(claim)]


def _likeliest(candidates: Sequence[Blueprint], odds: dict[str, float]) -> Blueprint:
    return max(candidates, key=lambda blueprint: odds.get(blueprint.name, -1))


def _confidence_needed(setup: Setup) -> float:
    """The local reasoner compares the same embedding with a few examples, so a doubtful probe still knows more."""
    settings = setup.settings
    alone = settings.routing.method == "probe" or (settings.routing.method == "auto" and settings.model == LOCAL)
    return 0 if alone else settings.routing.confidence
