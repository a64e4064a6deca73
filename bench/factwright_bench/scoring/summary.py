"""Scores as text for people."""

from collections import Counter
from collections.abc import Mapping

from factwright_bench.scoring import own_measures
from factwright_bench.scoring.measures import TITLES
from factwright_bench.scoring.metrics import Interval
from factwright_bench.scoring.run_scores import Scores, figures_of
from factwright_formats.tables import Table

_GROUP_FIGURES = ("accuracy", "mse", "auc", "source_recall", "finding_recall")
_IDS_SHOWN = 8


def describe(scores: Scores) -> str:
    """The figures, each with its interval, its baseline and the claims behind it."""
    s, usage = scores, scores.usage
    lines = [f"Claims: {s.claims}: {s.done} done, {s.partial} partial, {s.failed} failed, {s.pending} pending"]
    if s.upper_bound:
        lines.append(upper_bound(s.upper_bound))
    if s.mixed:
        lines.append(mixed(s.pipelines))
    if s.fitted_on:
        lines.append(f"WARNING: the calibration was fitted on {s.fitted_on} of these claims, which flatters it.")
    if s.calibration_outdated:
        lines.append("WARNING: the calibration was fitted on another version of the judge. Fit it again.")
    lines += own_measures.describe(s.measure_errors)
    lines.append(f"\n{_figures(s).text()}\n" if s.counts else "No claim has gold data, so nothing is measured.")
    if (s.failed or s.pending) and s.counts:
        lines.append(f"{s.failed + s.pending} failed or pending: counted as wrong, with a score of 0 and no evidence.")
    lines.append(
        f"Usage: {usage.model_calls:,} model calls, {usage.input_tokens:,} tokens in, {usage.output_tokens:,} out, "
        f"{usage.seconds:,.0f} s summed over claims" + ("" if usage.cost is None else f", ${usage.cost:,.4f}")
    )
    return "\n".join(lines)


def explain(scores: Scores) -> str:
    """`describe`, and then where the errors are."""
    tables = [*_breakdowns(scores), _funnel(scores), _quartiles(scores), _faults(scores)]
    return "\n\n".join([describe(scores), *(table.text() for table in tables if table.rows)])


def upper_bound(arm: str) -> str:
    return f"UPPER BOUND: the {arm} arm consulted gold data, so no real system could score this."


def mixed(pipelines: Mapping[str, int]) -> str:
    shares = ", ".join(f"{count} by pipeline {name}" for name, count in pipelines.items())
    return f"MIXED: this run's claims were checked by different versions of Factwright's pipeline ({shares})."


def span(interval: Interval | None, sign: str = "") -> str | None:
    return interval and f"{interval[0]:{sign}.3f} to {interval[1]:{sign}.3f}"


def _figures(s: Scores) -> Table:
    header = ["", "", "95% interval", f"Always {s.majority.label!r}" if s.majority else "", "Claims", "No verdict"]
    rows = [[TITLES.get(name, name), value, span(interval), *rest] for name, value, interval, *rest in figures_of(s)]
    return Table(header, rows, f"Findings are matched by {s.findings_matched_by}." if s.findings_matched_by else "")


def _breakdowns(s: Scores) -> list[Table]:
    return [
        Table(
            [kind.capitalize(), "Claims", "No verdict", *(TITLES[name] for name in _GROUP_FIGURES)],
            [[key, x.claims, x.failed, *(getattr(x, name) for name in _GROUP_FIGURES)] for key, x in groups.items()],
        )
        for kind, groups in s.breakdowns.items()
        if len(groups) > 1 and s.counts
    ]


def _funnel(s: Scores) -> Table:
    if (funnel := s.funnel) is None:
        return Table([], [])
    steps = {
        "Never attempted": funnel.never_attempted,
        "- though among the results": funnel.passed_over,
        "- blocked as a leak": funnel.blocked,
        "Attempted and failed": funnel.failed,
        "Read but dropped": funnel.dropped,
        "Shown to the judge": funnel.shown,
    }
    return Table(["Gold sources", "Count", "Share"], [[name, n, n / funnel.sources] for name, n in steps.items()])


def _quartiles(s: Scores) -> Table:
    rows = [[span(x.recall), x.claims, x.mse, x.accuracy] for x in s.recall_quartiles]
    return Table(["Evidence recall, by quartile", "Claims", "MSE", "Accuracy"], rows)


def _faults(s: Scores) -> Table:
    def ids(stage: str) -> str:
        found = [fault.id for fault in s.faults if fault.stage == stage]
        return ", ".join(found[:_IDS_SHOWN]) + (" and more (see --json)" if found[_IDS_SHOWN:] else "")

    stages = Counter(fault.stage for fault in s.faults).most_common()
    return Table(["Most likely at fault", "Wrong", "Claims"], [[stage, n, ids(stage)] for stage, n in stages])
