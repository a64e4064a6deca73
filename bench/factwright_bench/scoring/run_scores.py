"""A run's results against gold data."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

import msgspec

from factwright_bench.scoring import diagnosis, measures, metrics
from factwright_bench.scoring.cases import Case, Run
from factwright_bench.scoring.diagnosis import Fault, Funnel, Quartile
from factwright_bench.scoring.metrics import Interval, Measure
from factwright_core.domain.calibration import FITTED_ON, OUTDATED
from factwright_core.domain.results import Result, Usage, Verdict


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


def score(run: Run) -> Scores:
    cases, figures = run.cases, measures.measures(run.cases, run.scheme)
    results, weights = [case.result for case in cases if case.result], metrics.resamples(len(cases))
    statuses, truths = Counter(x.status for x in results), [case.truth for case in cases if case.truth]
    intervals = {name: metrics.interval(measure.under(weights)) for name, measure in figures.items()}
    readers = {case.findings.reader or "shared words" for case in cases if case.held}
    given = Counter((case.truth, case.given) for case in cases)
    return Scores(
        **_values(figures),
        scheme=run.scheme.name,
        upper_bound=run.upper_bound,
        pipelines=dict(run.pipelines),
        mixed=len(run.pipelines) > 1,
        claims=len(cases),
        done=statuses["done"],
        partial=statuses["partial"],
        failed=statuses["failed"],
        pending=len(cases) - len(results),
        labelled=len(truths),
        positives=sum(label.value > 0 for label in truths),
        negatives=sum(label.value < 0 for label in truths),
        with_gold_sources=sum(bool(case.sources) for case in cases),
        fitted_on=sum(notice.code == FITTED_ON for result in results for notice in result.notices),
        calibration_outdated=any(notice.code == OUTDATED for result in results for notice in result.notices),
        findings_matched_by=" and ".join(sorted(readers)) or None,
        intervals={name: found for name, found in intervals.items() if found},
        counts=counts(cases, figures),
        majority=_majority(run),
        confusion={x.name: {y.name: given[x, y] for y in run.scheme.labels} for x in run.scheme.labels if truths},
        breakdowns=_breakdowns(cases, figures),
        funnel=diagnosis.funnel(cases),
        recall_quartiles=diagnosis.quartiles(cases, figures),
        faults=diagnosis.faults(cases),
        usage=sum((result.usage for result in results), Usage()),
    )


def counts(cases: Sequence[Case], figures: Mapping[str, Measure]) -> dict[str, Count]:
    # A claim without a verdict has no confidence to measure, but is still counted beside that figure.
    about = {name: x.counted for name, x in figures.items()} | {"calibration_error": figures["accuracy"].counted}
    return {
        name: Count(int(counted.sum()), sum(x.verdict is None for x, kept in zip(cases, counted, strict=True) if kept))
        for name, counted in about.items()
        if counted.any()
    }


def _values(figures: Mapping[str, Measure], among: Sequence[bool] | None = None) -> dict[str, Any]:
    return {name: measure.value(among) for name, measure in figures.items()}


def _majority(run: Run) -> Baseline | None:
    truths = Counter(case.truth for case in run.cases if case.truth)
    if not truths:
        return None
    label = max(run.scheme.labels, key=lambda label: truths[label])
    verdict = Verdict(label=label.name, score=label.value, probabilities={label.name: 1}, rationale="")
    always = Result(id="", claim="", status="done", reasoner="", verdict=verdict)
    cases = [replace(case, result=always, given=label) for case in run.cases]
    return Baseline(label=label.name, **_values(measures.of_verdicts(cases, run.scheme)))


def _breakdowns(cases: Sequence[Case], figures: Mapping[str, Measure]) -> dict[str, dict[str, Group]]:
    groups = [case.groups for case in cases]

    def group(kind: str, name: str) -> Group:
        among = [one[kind] == name for one in groups]
        failed = sum(inside and case.verdict is None for case, inside in zip(cases, among, strict=True))
        return Group(claims=sum(among), failed=failed, **_values(figures, among))

    return {
        kind: {name: group(kind, name) for name, _ in Counter(one[kind] for one in groups).most_common()}
        for kind in (groups[0] if groups else ())
    }
