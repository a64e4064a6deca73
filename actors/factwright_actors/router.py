"""Chooses a claim's blueprint: rules first, then a tie-break among the survivors."""

from factwright_actors.reasoners import Steering
from factwright_core.blueprints import Blueprint
from factwright_core.claims import Claim
from factwright_core.context import Context
from factwright_core.setup import Setup


async def route(ctx: Context, reasoner: Steering, setup: Setup, claim: Claim) -> Blueprint:
    guidance = setup.guidance
    survivors = [blueprint for blueprint in guidance.blueprints if blueprint.admits(claim)]
    if len(survivors) <= 1:
        return survivors[0] if survivors else guidance.fallback
    async with ctx.step("route") as ctx:
        return await reasoner.choose(ctx, claim, [*survivors, guidance.fallback])
