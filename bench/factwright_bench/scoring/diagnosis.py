"""Where a run loses its accuracy: what became of the gold sources, and which stage is to blame for each error."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Literal

import msgspec
import numpy as np

from factwright_bench.scoring.marks import Fate, Marks
from factwright_bench.scoring.metrics import Measure

Stage = Literal["failure", "budget", "sourcing", "selection", "leak policy", "fetching", "reading", "judge", "unknown"]

_STAGES: dict[Fate, Stage] = {
    "unseen": "sourcing",
    "skipped": "selection",
    "blocked": "leak policy",
    "failed": "fetching",
    "read": "reading",
}
_ENOUGH = 0.5
"""A judge that saw this share of the gold evidence answers for the verdict."""


class Funnel(msgspec.Struct, frozen=True, kw_only=True):
    """Gold sources, by how far each got."""

    sources: int
    never_attempted: int
    passed_over: int
    """Of those never attempted: it was among the results or links."""
    blocked: int
    """Of those never attempted: the leak policy kept it out."""
    failed: int
    dropped: int
    shown: int


class Quartile(msgspec.Struct, frozen=True, kw_only=True):
    recall: tuple[float, float]
    """The lowest and the highest in the group."""
    claims: int
    mse: float | None
    accuracy: float | None


class Fault(msgspec.Struct, frozen=True, kw_only=True):
    id: str
    gold: str
    given: str | None
    stage: Stage


def funnel(cases: Sequence[Marks]) -> Funnel | None:
    if not (count := Counter(fate for case in cases for fate in case.fates)):
        return None
    return Funnel(
        sources=count.total(),
        never_attempted=count["unseen"] + count["skipped"] + count["blocked"],
        passed_over=count["skipped"],
        blocked=count["blocked"],
        failed=count["failed"],
        dropped=count["read"],
        shown=count["used"],
    )


def quartiles(cases: Sequence[Marks], figures: Mapping[str, Measure]) -> list[Quartile]:
    """Lowest recall first. Claims of equal recall stay together, so there may be fewer than four groups."""
    recalls = np.array([None if case.target is None else case.recall for case in cases], float)
    if np.isnan(recalls).all():
        return []
    ranked = np.sort(recalls[~np.isnan(recalls)])
    middle = (np.searchsorted(ranked, recalls, "left") + np.searchsorted(ranked, recalls, "right")) / 2
    groups = [~np.isnan(recalls) & (4 * middle // len(ranked) == n) for n in range(4)]
    return [
        Quartile(
            recall=(float(recalls[group].min()), float(recalls[group].max())),
            claims=int(group.sum()),
            mse=figures["mse"].value(group),
            accuracy=figures["accuracy"].value(group),
        )
        for group in groups
        if group.any()
    ]


def faults(cases: Sequence[Marks]) -> list[Fault]:
    return [
        Fault(id=case.id, gold=case.truth.name, given=case.given.name if case.given else None, stage=stage(case))
        for case in cases
        if case.truth and case.status != "pending" and not case.right
    ]


def stage(case: Marks) -> Stage:
    """The stage most likely at fault: the judge if it saw enough, and else where most gold sources were lost."""
    if not case.judged:
        return "failure"
    if (seen := case.recall) is not None and seen >= _ENOUGH:
        return "judge"
    if case.status == "partial":
        return "budget"
    # A page that was shown without its finding was read badly.
    lost: Counter[Fate] = Counter("read" if fate == "used" else fate for fate in case.fates)
    return _STAGES[max(_STAGES, key=lambda fate: lost[fate])] if lost else "unknown" if seen is None else "sourcing"
