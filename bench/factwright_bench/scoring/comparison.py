"""Two runs on the claims that they share: paired differences, and the verdicts that changed."""

import difflib
import functools
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Literal

import msgspec

from factwright_actors.common import prompt_files
from factwright_bench.scoring import measures, metrics, own_measures, summary
from factwright_bench.scoring.cases import Run
from factwright_bench.scoring.marks import Marks
from factwright_bench.scoring.metrics import Array, Interval, Measure
from factwright_bench.scoring.own_measures import OwnMeasures
from factwright_bench.scoring.run_scores import pipelines_of
from factwright_core.errors import InputError
from factwright_core.settings.setup import CHECKING_PROMPTS
from factwright_formats import frames
from factwright_formats.tables import Table
from factwright_record.run_folder import differences_between

if TYPE_CHECKING:
    from pandas import DataFrame

_CHANGES_SHOWN, _CLAIM_WIDTH = 20, 60


class Difference(msgspec.Struct, frozen=True, kw_only=True):
    before: float
    after: float
    difference: float
    interval: Interval | None
    claims: int


class Change(msgspec.Struct, frozen=True, kw_only=True):
    id: str
    claim: str
    gold: str | None
    before: str | None
    after: str | None
    effect: Literal["fixed", "broken", "changed"]


class Side(msgspec.Struct, frozen=True, kw_only=True):
    run: str
    upper_bound: str | None
    pipelines: dict[str, int]
    mixed: bool
    failed: int
    """Among the shared claims, pending ones included."""
    unshared: int
    measure_errors: dict[str, dict[str, str]] = {}


class Comparison(msgspec.Struct, frozen=True, kw_only=True):
    """Two runs, on the claims that they share."""

    before: Side
    after: Side
    claims: int
    differences: dict[str, Difference]
    changed: list[Change]
    settings: list[str] = []
    """Those in which the runs differ, such as `judge` or `prompts.judge`."""
    prompts: dict[str, str] = {}
    """A diff of each prompt that differs."""

    def to_pandas(self) -> "DataFrame":
        """A row for each measure, with the 95% interval of its paired difference."""
        rows = [
            (name, x.before, x.after, x.difference, *(x.interval or (None, None)), x.claims)
            for name, x in self.differences.items()
        ]
        columns = ("measure", "before", "after", "difference", "low", "high", "claims")
        return frames.frame(columns, rows).set_index("measure")


def compare(before: Run, after: Run, own: OwnMeasures = own_measures.NONE) -> Comparison:
    if before.scheme.labels != after.scheme.labels:
        raise InputError(
            f"{before.name} has the {before.scheme.name} labels and {after.name} the {after.scheme.name} ones. "
            "Rescore one with the other's --labels."
        )
    all_old, all_new = (own_measures.marks(run, own) for run in (before, after))
    others = {case.id: case for case in all_new}
    old = [case for case in all_old if case.id in others and others[case.id].claim == case.claim]
    if not (new := [others[case.id] for case in old]):
        raise InputError(f"{before.name} and {after.name} have no claim with the same id and text.")
    first, second = (measures.measures(x, before.scheme) | own_measures.figures(x, own) for x in (old, new))
    settings = differences_between(before.identity, after.identity)
    return Comparison(
        before=_side(before, all_old, old, own),
        after=_side(after, all_new, new, own),
        claims=len(old),
        differences=_differences(len(old), first, second),
        settings=settings,
        prompts={name: _diff(name, before, after) for name in CHECKING_PROMPTS if f"prompts.{name}" in settings},
        changed=[_change(x, y) for x, y in zip(old, new, strict=True) if x.given != y.given],
    )


def _diff(prompt: str, before: Run, after: Run) -> str:
    """A prompt that a run did not edit is shown as it is today."""
    ours = prompt_files.read(prompt_files.of_agents()[prompt])
    old, new = (run.prompts.get(prompt, ours).splitlines() for run in (before, after))
    first, second = (f"{prompt}.md of {run.name}" for run in (before, after))
    return "\n".join(difflib.unified_diff(old, new, first, second, n=0, lineterm=""))


def _differences(claims: int, first: Mapping[str, Measure], second: Mapping[str, Measure]) -> dict[str, Difference]:
    """Each on the claims that it is about in both runs."""
    both = {name: first[name].counted & second[name].counted for name in first}

    def gain(name: str, weights: Array) -> Array:
        weights = weights * both[name]
        return second[name].under(weights) - first[name].under(weights)

    spreads = metrics.intervals(claims, {name: functools.partial(gain, name) for name in first if both[name].any()})
    return {
        name: Difference(
            before=was, after=now, difference=now - was, interval=spreads.get(name), claims=int(shared.sum())
        )
        for name, shared in both.items()
        if (was := first[name].value(shared)) is not None and (now := second[name].value(shared)) is not None
    }


def describe(comparison: Comparison) -> str:
    lines = [f"{comparison.claims} shared claims"]
    for title, side in (("Before", comparison.before), ("After", comparison.after)):
        unshared = f"; {side.unshared} more are left out" if side.unshared else ""
        lines.append(f"{title}: {side.run} ({side.failed} without a verdict{unshared})")
        lines += [summary.upper_bound(side.upper_bound)] if side.upper_bound else []
        lines += [summary.mixed(side.pipelines)] if side.mixed else []
        lines += own_measures.describe(side.measure_errors)
    lines += [f"The settings differ in: {', '.join(comparison.settings)}."] if comparison.settings else []
    before, after = (" and ".join(sorted(side.pipelines)) for side in (comparison.before, comparison.after))
    if before and after and before != after:
        lines.append(f"The pipeline's version differs: {before} before, {after} after.")
    rows = [
        [measures.TITLES.get(name, name), x.before, x.after, x.difference, summary.span(x.interval, "+"), x.claims]
        for name, x in comparison.differences.items()
    ]
    changed = comparison.changed
    fixed, broken = (sum(x.effect == effect for x in changed) for effect in ("fixed", "broken"))
    listed = [[x.id, x.effect, x.before or "none", x.after or "none", x.claim[:_CLAIM_WIDTH]] for x in changed]
    more = f"and {len(changed) - _CHANGES_SHOWN} more (see --json)" if changed[_CHANGES_SHOWN:] else ""
    blocks = [
        "\n".join(lines),
        *comparison.prompts.values(),
        rows and Table(["", "Before", "After", "Difference", "95% interval", "Claims"], rows).text(),
        f"{len(changed)} verdicts changed: {fixed} fixed, {broken} broken.",
        listed and Table(["Id", "", "Before", "After", "Claim"], listed[:_CHANGES_SHOWN], more).text(),
    ]
    return "\n\n".join(block for block in blocks if block)


def _side(run: Run, cases: Sequence[Marks], shared: Sequence[Marks], own: OwnMeasures) -> Side:
    pipelines = pipelines_of(cases)
    return Side(
        run=run.name,
        upper_bound=run.upper_bound,
        pipelines=pipelines,
        mixed=len(pipelines) > 1,
        failed=sum(not case.judged for case in shared),
        unshared=len(cases) - len(shared),
        measure_errors=own_measures.errors(shared, own),
    )


def _change(before: Marks, after: Marks) -> Change:
    return Change(
        id=before.id,
        claim=before.claim,
        gold=before.truth.name if before.truth else None,
        before=before.given.name if before.given else None,
        after=after.given.name if after.given else None,
        effect="fixed" if after.right else "broken" if before.right else "changed",
    )
