"""What the planner asks of its reasoner. The loop checks every answer."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol

from msgspec.structs import replace

from factwright_actors.common import ledger
from factwright_core.domain.blueprints import Action, Blueprint, Node
from factwright_core.domain.dossiers import Dossier
from factwright_core.domain.results import Check, Evidence, Notice
from factwright_core.runtime.context import Context


@dataclass(frozen=True)
class Position:
    blueprint: Blueprint
    node: Node
    visited: tuple[str, ...]
    """The nodes of all iterations so far, this one included."""
    budget: int

    @property
    def ways(self) -> list[str]:
        """Where the walk may go next: nowhere, once its iterations are used up."""
        declared = dict.fromkeys(step.to for step in self.node.transition)
        return list(declared) if len(self.visited) < self.budget else []

    @property
    def has_choice(self) -> bool:
        """Whether more work can follow, and it is here that it must be decided on, not at a synthesis node ahead."""
        graph = self.blueprint.verification_graph
        following = [graph.node(way) for way in self.ways]
        if len(following) == 1 and following[0] and following[0].type == "synthesis":
            return False
        return any(node.type == "actions" for way in self.ways for node in graph.reachable(way))

    @property
    def way_out(self) -> str | None:
        """A way on which no more work lies, unless another leads to checks that are still to be opened."""
        ahead = {way: self.blueprint.verification_graph.reachable(way) for way in self.ways}
        if any(node.activates_checks and node.id not in self.visited for nodes in ahead.values() for node in nodes):
            return None
        return next((way for way, nodes in ahead.items() if all(node.type == "synthesis" for node in nodes)), None)

    @property
    def ends(self) -> bool:
        """Whether the walk ends here, whichever way is taken."""
        return not any(map(self.blueprint.verification_graph.node, self.ways))


@dataclass(frozen=True, kw_only=True)
class Opening:
    blueprint: Blueprint
    reading: str | None = None
    checks: Sequence[Check] = ()
    """The claim's own, which join the blueprint's."""
    advice: str = ""
    """For the first search."""
    notices: tuple[Notice, ...] = ()


@dataclass(frozen=True, kw_only=True)
class Review:
    checks: Sequence[Check] = ()
    next: str | None
    """None stops the walk."""
    tasks: tuple[Action, ...] | None = None
    """For the next node, in place of its own actions."""
    evidence: tuple[Evidence, ...] | None = None
    """The dossier's, if the reasoner has added its readings."""
    notices: tuple[Notice, ...] = ()

    def applied(self, dossier: Dossier) -> Dossier:
        notices = tuple(dict.fromkeys(dossier.notices + self.notices))
        return ledger.settle(replace(dossier, notices=notices, evidence=self.evidence or dossier.evidence), self.checks)


class PlannerReasoner(Protocol):
    async def open(self, ctx: Context, dossier: Dossier, candidates: Sequence[Blueprint]) -> Opening:
        """How to read the claim, and which of the blueprints to follow."""

    def worth_searching(self, dossier: Dossier) -> bool: ...

    async def review(self, ctx: Context, dossier: Dossier, at: Position, stale: bool) -> Review | None:
        """Updates the ledger, which is `stale` if it has not taken in all the evidence, and says what comes next.
        None if there is nothing to decide."""
