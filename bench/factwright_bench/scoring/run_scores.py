"""A run's results against gold data."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from typing import TYPE_CHECKING, Any

import msgspec
import numpy as np
from msgspec.structs import replace

from factwright_bench.scoring import diagnosis, measures, metrics, own_measures
from factwright_bench.scoring.cases import Run
from factwright_bench.scoring.diagnosis import Fault, Funnel, Quartile
from factwright_bench.scoring.marks import Marks
from factwright_bench.scoring.metrics import Interval, Mask, Measure
from factwright_bench.scoring.own_measures import OwnMeasures
from factwright_core.domain.labels import Scheme
from factwright_core.domain.results import Usage
from factwright_formats import frames

if TYPE_CHECKING:
    from pandas import DataFrame


class Figures(msgspec.Struct, frozen=True, kw_only=True):
    """A measure is None when no claim has the gold data that it needs."""

    accuracy: float | None = None
    macro_f1: float | None = None
    accuracy_7: float | None = None
    accuracy_3: float | None = None
    mse: float | None = None
    mae: float | None = None
    label_mse: float | None = None
    label_mae: float | None = None
    auc: float | None = None
    flips: float | None = None
    calibration_error: float | None = None
    recall_at_10: float | None = None
    source_recall: float | None = None
    domain_recall: float | None = None
    finding_recall: float | None = None


class Baseline(Figures, frozen=True, kw_only=True):
    """What answering `label` to every claim would score."""

    label: str


class Group(Figures, frozen=True, kw_only=True):
    claims: int
    failed: int
    """Pending ones included."""


class Count(msgspec.Struct, frozen=True):
    claims: int
    """Those that have the gold data for a measure."""
    failed: int
    """Of those, how many have no verdict."""


class Scores(Figures, frozen=True, kw_only=True):
    """A run against its gold data. docs/evaluation.md defines each measure."""

    scheme: str
    upper_bound: str | None
    """The evidence arm that consulted gold data, if one did."""
    pipelines: dict[str, int]
    """How many verdicts each version of the pipeline gave."""
    mixed: bool
    """Whether that is more than one version, so that the figures are those of no one system."""
    claims: int
    done: int
    partial: int
    failed: int
    pending: int
    labelled: int
    positives: int
    negatives: int
    with_gold_sources: int
    fitted_on: int
    """How many of the claims the run's calibration was fitted on."""
    calibration_outdated: bool
    findings_matched_by: str | None
    intervals: dict[str, Interval]
    counts: dict[str, Count]
    majority: Baseline | None
    confusion: dict[str, dict[str, int]]
    """By gold label, then by the label given."""
    breakdowns: dict[str, dict[str, Group]]
    funnel: Funnel | None
    recall_quartiles: list[Quartile]
    faults: list[Fault]
    usage: Usage
    measures: dict[str, float | None] = {}
    """Your own, by their functions' names."""
    measure_errors: dict[str, dict[str, str]] = {}
    """For each of those that failed, why, by the claims' ids."""

    def to_pandas(self) -> "DataFrame":
        """A row for each measure that has gold data, with its 95% interval and the majority label's baseline."""
        rows = [(name, value, *(span or (None, None)), *rest) for name, value, span, *rest in figures_of(self)]
        columns = ("measure", "value", "low", "high", "baseline", "claims", "no_verdict")
        return frames.frame(columns, rows).set_index("measure")


def figures_of(s: Scores) -> Iterator[tuple[str, float, Interval | None, float | None, int, int]]:
    """Each measure's name, value, interval and baseline, its claims, and how many of those have no verdict."""
    for name, count in s.counts.items():
        own = name in s.measures
        if (value := s.measures[name] if own else getattr(s, name)) is not None:
            baseline = None if own else getattr(s.majority, name, None)
            yield name, value, s.intervals.get(name), baseline, count.claims, count.failed


def score(run: Run, own: OwnMeasures = own_measures.NONE) -> Scores:
    cases = own_measures.marks(run, own)
    figures, pipelines = measures.measures(cases, run.scheme), pipelines_of(cases)
    added = own_measures.figures(cases, own)
    statuses, truths = Counter(case.status for case in cases), [case.truth for case in cases if case.truth]
    readers = {case.findings_read_by for case in cases if case.findings_read_by}
    given = Counter((case.truth, case.given) for case in cases)
    return Scores(
        **_values(figures),
        scheme=run.scheme.name,
        upper_bound=run.upper_bound,
        pipelines=pipelines,
        mixed=len(pipelines) > 1,
        claims=len(cases),
        done=statuses["done"],
        partial=statuses["partial"],
        failed=statuses["failed"],
        pending=statuses["pending"],
        labelled=len(truths),
        positives=sum(label.value > 0 for label in truths),
        negatives=sum(label.value < 0 for label in truths),
        with_gold_sources=sum(bool(case.fates) for case in cases),
        fitted_on=sum(case.fitted_on for case in cases),
        calibration_outdated=any(case.calibration_outdated for case in cases),
        findings_matched_by=" and ".join(sorted(readers)) or None,
        intervals=metrics.intervals(len(cases), {name: measure.under for name, measure in (figures | added).items()}),
        counts=counts(cases, figures | added),
        majority=_majority(cases, run.scheme),
        confusion={x.name: {y.name: given[x, y] for y in run.scheme.labels} for x in run.scheme.labels if truths},
        breakdowns=_breakdowns(cases, figures),
        funnel=diagnosis.funnel(cases),
        recall_quartiles=diagnosis.quartiles(cases, figures),
        faults=diagnosis.faults(cases),
        usage=sum((case.usage for case in cases), Usage()),
        measures=_values(added),
        measure_errors=own_measures.errors(cases, own),
    )


def pipelines_of(cases: Sequence[Marks]) -> dict[str, int]:
    return dict(Counter(case.pipeline for case in cases if case.pipeline))


def counts(cases: Sequence[Marks], figures: Mapping[str, Measure]) -> dict[str, Count]:
    # A claim without a verdict has no confidence to measure, but is still counted beside that figure.
    about = {name: x.counted for name, x in figures.items()} | {"calibration_error": figures["accuracy"].counted}
    return {
        name: Count(int(counted.sum()), sum(not x.judged for x, kept in zip(cases, counted, strict=True) if kept))
        for name, counted in about.items()
        if counted.any()
    }


def _values(figures: Mapping[str, Measure], among: Mask | None = None) -> dict[str, Any]:
    return {name: measure.value(among) for name, measure in figures.items()}


def _majority(cases: Sequence[Marks], scheme: Scheme) -> Baseline | None:
    truths = Counter(case.truth for case in cases if case.truth)
    if not truths:
        return None
    label = max(scheme.labels, key=lambda label: truths[label])
    always = [replace(case, judged=True, given=label, score=label.value, confidence=1) for case in cases]
    return Baseline(label=label.name, **_values(measures.of_verdicts(always, scheme)))


def _breakdowns(cases: Sequence[Marks], figures: Mapping[str, Measure]) -> dict[str, dict[str, Group]]:
    unjudged = np.array([not case.judged for case in cases], bool)

    def group(among: Mask) -> Group:
        return Group(claims=int(among.sum()), failed=int(unjudged[among].sum()), **_values(figures, among))

    def by(kind: str) -> dict[str, Group]:
        names = np.array([case.groups[kind] for case in cases], object)
        return {name: group(names == name) for name, _ in Counter(names).most_common()}

    return {kind: by(kind) for kind in (cases[0].groups if cases else ())}
