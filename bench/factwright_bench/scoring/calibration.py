"""Fits a calibration on a labelled run."""

from collections.abc import Sequence
from dataclasses import replace

import msgspec
import numpy as np

from factwright_bench.gold.findings import Findings
from factwright_bench.scoring import measures
from factwright_bench.scoring.cases import Case, Run
from factwright_bench.scoring.marks import Marks
from factwright_bench.scoring.metrics import Array
from factwright_core.domain import pipeline
from factwright_core.domain.calibration import Calibration, claim_digest, signals
from factwright_core.domain.labels import Scheme
from factwright_core.errors import InputError
from factwright_formats.tables import Table

FEWEST, ENOUGH = 10, 100

_FOLDS = 5
_INVERSE_PENALTIES = (0.01, 0.03, 0.1, 0.3, 1, 3)
"""The values of scikit-learn's `C` that cross-validation chooses among."""
_UNSEEN = 0.5
"""Each label is counted this much more often than it occurs, so that none is ruled out."""
_REPORTED = ("accuracy", "macro_f1", "mse", "calibration_error")


class Fit(msgspec.Struct, frozen=True, kw_only=True):
    claims: int
    failed: int
    """Labelled claims that were left out for want of a verdict."""
    before: dict[str, float | None]
    cross_validated: dict[str, float | None]


def calibrate(run: Run) -> tuple[Calibration, Fit]:
    labelled = [_bare(case) for case in run.cases if case.truth]
    cases = [case for case in labelled if case.verdict]
    _require_usable(run, cases)
    folds = np.random.default_rng(0).permutation(len(cases)) % _FOLDS

    def held_out(inverse_penalty: float) -> list[Case]:
        fitted = [
            _fit([case for case, its in zip(cases, folds, strict=True) if its != fold], run.scheme, inverse_penalty)
            for fold in range(_FOLDS)
        ]
        return [_calibrated(fitted[fold], case) for case, fold in zip(cases, folds, strict=True)]

    tried = {inverse_penalty: held_out(inverse_penalty) for inverse_penalty in _INVERSE_PENALTIES}
    best = min(tried, key=lambda inverse_penalty: _log_loss(tried[inverse_penalty]))
    before, after = (
        {name: measure.value() for name, measure in measures.of_verdicts(x, run.scheme).items() if name in _REPORTED}
        for x in (list(map(Marks.of, cases)), list(map(Marks.of, tried[best])))
    )
    report = Fit(claims=len(cases), failed=len(labelled) - len(cases), before=before, cross_validated=after)
    return msgspec.structs.replace(_fit(cases, run.scheme, best), pipeline=_oldest_judge(cases)), report


def describe(fit: Fit) -> str:
    rows = [[measures.TITLES[name], x, fit.cross_validated[name]] for name, x in fit.before.items()]
    caption = f"Fitted on {fit.claims} claims; {fit.failed} without a verdict are left out."
    if fit.claims < ENOUGH:
        caption += " That is few, so expect little of it: some hundreds are better."
    return Table(["", "The run", "Calibrated, cross-validated"], rows, caption).text()


def _bare(case: Case) -> Case:
    """Only the verdict is fitted to."""
    result = case.result and msgspec.structs.replace(case.result, evidence=(), sources=(), checks=())
    return replace(case, result=result, sources=(), findings=Findings())


def _oldest_judge(cases: Sequence[Case]) -> int:
    return min((pipeline.judge_of(case.pipeline) for case in cases if case.pipeline), default=pipeline.VERSION)


def _require_usable(run: Run, cases: Sequence[Case]) -> None:
    if run.upper_bound:
        raise InputError(f"{run.name} was judged on gold data ({run.upper_bound}). Calibrate on a real run.")
    if len(cases) < FEWEST or len({case.truth for case in cases}) < 2:
        raise InputError(
            f"{run.name} has {len(cases)} labelled claims with a verdict. Calibrating needs at least {FEWEST}, with "
            "two or more different labels."
        )


def _fit(cases: Sequence[Case], scheme: Scheme, inverse_penalty: float) -> Calibration:
    from sklearn.linear_model import LogisticRegression

    results, labels = [case.result for case in cases if case.result], [label.name for label in scheme.labels]
    found = [signals(result.verdict) for result in results if result.verdict]
    names = sorted(found[0])
    rows: Array = np.array([[one[name] for name in names] for one in found])
    centre, spread = rows.mean(axis=0), np.where(rows.std(axis=0) > 1e-6, rows.std(axis=0), np.inf)
    model = LogisticRegression(C=inverse_penalty, max_iter=1000).fit(
        np.vstack([(rows - centre) / spread, np.zeros((len(labels), len(names)))]),
        [*(scheme.labels.index(case.truth) for case in cases), *range(len(labels))],
        [1] * len(cases) + [_UNSEEN] * len(labels),
    )
    weights, biases = model.coef_ / spread, model.intercept_ - model.coef_ @ (centre / spread)
    if len(labels) == 2:  # scikit-learn then gives only the second label's odds
        weights, biases = np.vstack([0 * weights, weights]), np.append(0, biases)
    return Calibration(
        pipeline=pipeline.VERSION,
        scheme=scheme,
        judge=results[0].judge,
        biases=dict(zip(labels, biases.tolist(), strict=True)),
        weights={x: dict(zip(names, row, strict=True)) for x, row in zip(labels, weights.tolist(), strict=True)},
        fitted_on=frozenset(claim_digest(result.claim) for result in results),
    )


def _calibrated(calibration: Calibration, case: Case) -> Case:
    assert case.result is not None
    result = calibration.applied(case.result)
    assert result.verdict is not None
    return replace(case, result=result, given=calibration.scheme.find(result.verdict.label))


def _log_loss(cases: Sequence[Case]) -> float:
    return -float(
        np.mean([np.log(x.verdict.probabilities[x.truth.name] + 1e-9) for x in cases if x.verdict and x.truth])
    )
