"""A user's own measures: each gives a claim a number, and the run their mean."""

import math
from collections.abc import Callable, Mapping, Sequence
from typing import SupportsFloat

from msgspec.structs import replace

from factwright_bench.scoring import metrics
from factwright_bench.scoring.cases import Case, Run
from factwright_bench.scoring.marks import Marks
from factwright_bench.scoring.metrics import Measure
from factwright_core.domain.results import Result
from factwright_core.errors import PartError
from factwright_formats.gold_file import Gold

OwnMeasures = Mapping[str, Callable[[Result, Gold], object]]
"""By title. They raise only `PartError`."""
NONE: OwnMeasures = {}


def marks(run: Run, own: OwnMeasures) -> list[Marks]:
    return [replace(Marks.of(case), own={name: _take(name, own, case) for name in own}) for case in run.cases]


def figures(cases: Sequence[Marks], own: OwnMeasures) -> dict[str, Measure]:
    """A claim on which a measure failed is left out of it."""
    return {name: metrics.mean([None if isinstance(x := case.own[name], str) else x for case in cases]) for name in own}


def errors(cases: Sequence[Marks], own: OwnMeasures) -> dict[str, dict[str, str]]:
    """For each measure that failed, why, by the claims' ids."""
    found = {name: {case.id: x for case in cases if isinstance(x := case.own[name], str)} for name in own}
    return {name: failures for name, failures in found.items() if failures}


def describe(failures: Mapping[str, Mapping[str, str]]) -> list[str]:
    return [
        f"WARNING: {name} leaves out {len(by_id)} claim(s) on which it failed. On claim {first}, {by_id[first]}"
        for name, by_id in failures.items()
        if (first := next(iter(by_id), None)) is not None
    ]


def _take(name: str, own: OwnMeasures, case: Case) -> float | str | None:
    if not (case.result and case.verdict):
        return 0.0
    try:
        value = own[name](case.result, case.gold or Gold(id=case.claim.id))
    except PartError as error:
        return str(error)
    if value is None or (isinstance(value, SupportsFloat) and math.isfinite(value)):
        return None if value is None else float(value)
    return f"{name} returned {value!r:.80}. Return a number, or None for a claim that it is not about."
