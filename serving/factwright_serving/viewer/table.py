"""The table of a run's claims. The browser filters and sorts its lines, since an export has no server to."""

from collections import Counter
from collections.abc import Sequence
from typing import Literal

import msgspec
import numpy as np

from factwright_bench.scoring import scored_run
from factwright_bench.scoring.cases import Case
from factwright_bench.scoring.marks import source_recall
from factwright_record.quick_reader import QuickReader

SIZE = 50

Outcome = Literal["right", "wrong", "unlabelled", "failed", "pending"]

_BINS = 16


class TableLine(msgspec.Struct, frozen=True, kw_only=True):
    id: str
    claim: str
    outcome: Outcome
    given: str | None
    rated: str | None
    """By a person."""
    gold: str | None
    confidence: float | None
    sureness: str | None
    recall: float | None
    """Of gold sources."""
    blueprint: str
    language: str
    seconds: float | None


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


def page(record: QuickReader, offset: int) -> TablePage:
    """In input order. No other result is read."""
    progress, cases = record.progress(), scored_run.read(record, record.ids(offset, SIZE)).cases
    return TablePage(list(map(line, cases)), progress.claims, progress.ended < progress.claims)


def line(case: Case) -> TableLine:
    verdict, groups = case.verdict, case.groups
    return TableLine(
        id=case.claim.id,
        claim=case.claim.text,
        outcome=outcome(case),
        given=verdict.label if verdict else None,
        rated=case.result.rating.label if case.result and case.result.rating else None,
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
