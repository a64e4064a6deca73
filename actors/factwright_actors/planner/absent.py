"""In place of a planner: the search agent is given the claim as it stands, once."""

from collections.abc import Sequence

from factwright_actors.planner.reasoner import Opening, Position, Review
from factwright_core.domain.blueprints import Blueprint
from factwright_core.domain.dossiers import Dossier
from factwright_core.runtime.context import Context


class NoPlanner:
    async def open(self, ctx: Context, dossier: Dossier, candidates: Sequence[Blueprint]) -> Opening:
        return Opening(blueprint=candidates[-1])

    def worth_searching(self, dossier: Dossier) -> bool:
        return True

    async def review(self, ctx: Context, dossier: Dossier, at: Position, stale: bool) -> Review | None:
        return Review(next=None) if at.node.type == "actions" else None
