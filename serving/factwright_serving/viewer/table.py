"""The table of a run's claims: its lines, and choosing among them. static/app/archive.js does the same in an export."""

from collections import Counter
from collections.abc import Sequence
from typing import Annotated, Literal

import msgspec
import numpy as np
from msgspec.structs import replace

from factwright_bench.scoring.cases import Case
from factwright_bench.scoring.diagnosis import Stage
from factwright_bench.scoring.marks import source_recall
from factwright_bench.scoring.run_scores import Scores

SIZE = 50

Outcome = Literal["right", "wrong", "unlabelled", "failed", "pending"]
Column = Literal["claim", "given", "gold", "confidence", "recall", "blueprint", "seconds"]

_FILTERS = ("outcome", "blueprint", "language", "gold", "given", "stage")
_BINS = 16


class TableLine(msgspec.Struct, frozen=True, kw_only=True):
    id: str
    claim: str
    outcome: Outcome
    given: str | None
    gold: str | None
    confidence: float | None
    sureness: str | None
    recall: float | None
    """Of gold sources."""
    blueprint: str
    language: str
    seconds: float | None
    stage: Stage | None = None
    other: "TableLine | None" = None
    """The same claim in the run that this one is set against."""


class TableQuery(msgspec.Struct, frozen=True, kw_only=True):
    search: str = ""
    outcome: Outcome | None = None
    blueprint: str | None = None
    language: str | None = None
    gold: str | None = None
    given: str | None = None
    stage: Stage | None = None
    sort: Column | None = None
    descending: bool = False
    offset: Annotated[int, msgspec.Meta(ge=0, le=10**9)] = 0

    @property
    def is_plain(self) -> bool:
        """Whether it asks for all claims in input order."""
        return replace(self, offset=0, descending=False) == TableQuery()


class TablePage(msgspec.Struct, frozen=True):
    lines: Sequence[TableLine]
    total: int
    changing: bool
    """Whether to ask again, since the run is going on."""
    size: int = SIZE


class Tally(msgspec.Struct, frozen=True, kw_only=True):
    counts: dict[str, dict[str, int]]
    """How many claims have each outcome, blueprint and language."""
    median_seconds: float | None
    histogram: list[tuple[float, float, int]]
    """Seconds from, seconds to, and claims."""
    changing: bool


def line(case: Case) -> TableLine:
    verdict, groups = case.verdict, case.groups
    return TableLine(
        id=case.claim.id,
        claim=case.claim.text,
        outcome=outcome(case),
        given=verdict.label if verdict else None,
        gold=case.truth.name if case.truth else None,
        confidence=verdict.probabilities.get(verdict.label) if verdict else None,
        sureness=verdict.sureness if verdict else None,
        recall=source_recall(case) if case.result else None,
        blueprint=groups["blueprint"],
        language=groups["language"],
        seconds=case.result.usage.seconds if case.result else None,
    )


def outcome(case: Case) -> Outcome:
    if case.verdict is None:
        return "failed" if case.result else "pending"
    return "unlabelled" if case.right is None else "right" if case.right else "wrong"


def with_stages(lines: Sequence[TableLine], scores: Scores) -> list[TableLine]:
    stages = {fault.id: fault.stage for fault in scores.faults}
    return [replace(one, stage=stages.get(one.id)) for one in lines]


def differing(lines: Sequence[TableLine], others: Sequence[TableLine]) -> list[TableLine]:
    """The claims that both runs have ended, with different verdicts."""
    theirs = {(one.id, one.claim): one for one in others if one.outcome != "pending"}
    pairs = ((one, theirs.get((one.id, one.claim))) for one in lines if one.outcome != "pending")
    return [replace(one, other=other) for one, other in pairs if other and other.given != one.given]


def choose(lines: Sequence[TableLine], query: TableQuery, changing: bool) -> TablePage:
    for name in _FILTERS:
        if (wanted := getattr(query, name)) is not None:
            lines = [one for one in lines if getattr(one, name) == wanted]
    if words := query.search.lower().split():
        lines = [one for one in lines if all(word in f"{one.id} {one.claim}".lower() for word in words)]
    if column := query.sort:
        known = [one for one in lines if getattr(one, column) is not None]
        known.sort(key=lambda one: _ordered(getattr(one, column)), reverse=query.descending)
        lines = known + [one for one in lines if getattr(one, column) is None]
    return TablePage(lines[query.offset : query.offset + SIZE], len(lines), changing)


def tally(lines: Sequence[TableLine], changing: bool = False) -> Tally:
    seconds = [one.seconds for one in lines if one.seconds is not None]
    claims, edges = np.histogram(seconds, _BINS, (0, max(seconds, default=0) or 1))
    return Tally(
        counts={
            name: dict(Counter(getattr(one, name) for one in lines).most_common())
            for name in ("outcome", "blueprint", "language")
        },
        median_seconds=float(np.median(seconds)) if seconds else None,
        histogram=list(zip(edges.tolist(), edges[1:].tolist(), claims.tolist(), strict=False)) if seconds else [],
        changing=changing,
    )


def _ordered(value: str | float) -> str | float:
    return value.lower() if isinstance(value, str) else value
