"""What the judge asks of its reasoner."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol

from factwright_core.domain.dossiers import Dossier
from factwright_core.domain.labels import Scheme
from factwright_core.domain.results import Basis, Evidence, Notice
from factwright_core.runtime.context import Context


@dataclass(frozen=True, kw_only=True)
class Opinion:
    probabilities: dict[str, float]
    rationale: str
    basis: Basis
    seen: Sequence[Evidence]
    set_aside: int = 0
    """How many pieces of evidence it would not take, or found to be beside the point."""
    notices: Sequence[Notice] = ()
    question: str = ""
    """What it would like the search agent to find out first."""


class JudgeReasoner(Protocol):
    async def weigh(self, ctx: Context, dossier: Dossier, scheme: Scheme, may_ask: bool) -> Opinion: ...
