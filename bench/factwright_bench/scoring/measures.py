"""Every figure that a run is scored by. docs/evaluation.md defines them.

A claim without a verdict stays in the denominator: it is wrong, scores 0 and has found nothing.
"""

from collections.abc import Callable, Sequence

from factwright_bench.scoring import metrics
from factwright_bench.scoring.marks import Marks
from factwright_bench.scoring.metrics import Measure
from factwright_core.domain.labels import SCHEMES, Scheme
from factwright_formats.claims.gold_labels import veritas_label

TITLES = {
    "accuracy": "Accuracy",
    "macro_f1": "Macro-F1",
    "accuracy_7": "Accuracy, 7 classes",
    "accuracy_3": "Accuracy, 3 classes",
    "mse": "MSE",
    "mae": "MAE",
    "label_mse": "MSE of the label",
    "label_mae": "MAE of the label",
    "auc": "AUC",
    "flips": "Direction flips",
    "calibration_error": "Calibration error",
    "recall_at_10": "Source recall at 10",
    "source_recall": "Source recall",
    "domain_recall": "Domain recall",
    "finding_recall": "Finding recall",
}


def measures(cases: Sequence[Marks], scheme: Scheme) -> dict[str, Measure]:
    return of_verdicts(cases, scheme) | of_evidence(cases)


def of_verdicts(cases: Sequence[Marks], scheme: Scheme) -> dict[str, Measure]:
    def against_target(compare: Callable[[Marks, float], float]) -> Measure:
        return metrics.mean([None if case.target is None else compare(case, case.target) for case in cases])

    def in_class(sort: Callable[[float], object]) -> Measure:
        return against_target(lambda case, target: case.given is not None and sort(case.given.value) == sort(target))

    names, sevenfold = [label.name for label in scheme.labels], scheme.labels == SCHEMES["veritas7"].labels
    return {
        "accuracy": metrics.mean([case.right for case in cases]),
        "macro_f1": metrics.macro_f1(
            [(x.truth.name, x.given.name if x.given else None) if x.truth else None for x in cases], names
        ),
        "accuracy_7": in_class(veritas_label) if sevenfold else metrics.mean([None] * len(cases)),
        "accuracy_3": in_class(_one_of_three_classes),
        "mse": against_target(lambda case, target: (target - case.score) ** 2),
        "mae": against_target(lambda case, target: abs(target - case.score)),
        "label_mse": against_target(lambda case, target: (target - _value(case)) ** 2),
        "label_mae": against_target(lambda case, target: abs(target - _value(case))),
        "auc": metrics.auc([(x.truth.value > 0, x.score) if x.truth and x.truth.value else None for x in cases]),
        "flips": against_target(lambda case, target: target * _value(case) < 0),
        "calibration_error": metrics.calibration_error([_confidence(case) for case in cases]),
    }


def of_evidence(cases: Sequence[Marks]) -> dict[str, Measure]:
    names = ("recall_at_10", "source_recall", "domain_recall", "finding_recall")
    return {name: metrics.mean([getattr(case, name) for case in cases]) for name in names}


def _value(case: Marks) -> float:
    return case.given.value if case.given else 0


def _one_of_three_classes(score: float) -> int:
    """VeriTaS's three classes: "rather uncertain" is unknown, and so is a score of exactly a half."""
    return (score > 1 / 2) - (score < -1 / 2)


def _confidence(case: Marks) -> tuple[float, bool] | None:
    return (case.confidence, case.right) if case.judged and case.right is not None else None
