"""A run's results against gold data. A claim without a verdict stays in every denominator."""

from collections import Counter
from collections.abc import Container, Mapping, Sequence
from statistics import fmean

import msgspec

from factwright_bench import metrics
from factwright_bench.gold import Gold
from factwright_core.errors import InputError
from factwright_core.labels import Label, Scheme
from factwright_core.results import Result, Usage, Verdict
from factwright_core.urls import canonical

RECALL_DEPTH = 10


class Baseline(msgspec.Struct, frozen=True, kw_only=True):
    """What answering `label` to every claim would score."""

    label: str
    accuracy: float
    macro_f1: float


class Scores(msgspec.Struct, frozen=True, kw_only=True):
    """A measure is None when no claim has the gold data that it needs."""

    scheme: str
    claims: int
    done: int
    partial: int
    failed: int
    pending: int
    labelled: int
    """The claims behind accuracy, macro-F1 and the majority baseline."""
    accuracy: float | None
    macro_f1: float | None
    majority: Baseline | None
    positives: int
    negatives: int
    auc: float | None
    with_gold_sources: int
    """The claims behind recall."""
    recall_at_10: float | None
    usage: Usage


def score(
    results: Sequence[Result],
    gold: Sequence[Gold],
    scheme: Scheme,
    pending: Sequence[str] = (),
    *,
    reachable: Container[str] | None = None,
) -> Scores:
    """Scores the claims that have a result or are `pending`; gold for any other claim is left out.

    `reachable` holds canonical URLs. When it is given, only those gold sources count towards recall.
    """
    latest = {result.id: result for result in results}
    waiting = set(pending) - latest.keys()
    statuses = Counter(result.status for result in latest.values())
    gold = [one for one in gold if one.id in latest or one.id in waiting]

    verdicts = {key: result.verdict for key, result in latest.items() if result.status != "failed"}
    judged = [(_label(one.label, one.id, scheme), verdicts.get(one.id)) for one in gold if one.label]
    pairs = [(label.name, verdict.label if verdict else None) for label, verdict in judged]
    names = [label.name for label in scheme.labels]
    positives = [_strength(verdict) for label, verdict in judged if label.value > 0]
    negatives = [_strength(verdict) for label, verdict in judged if label.value < 0]
    recalls = _recalls(latest, gold, reachable)

    return Scores(
        scheme=scheme.name,
        claims=len(latest) + len(waiting),
        done=statuses["done"],
        partial=statuses["partial"],
        failed=statuses["failed"],
        pending=len(waiting),
        labelled=len(pairs),
        accuracy=metrics.accuracy(pairs) if pairs else None,
        macro_f1=metrics.macro_f1(pairs, names) if pairs else None,
        majority=_majority([label for label, _ in pairs], names) if pairs else None,
        positives=len(positives),
        negatives=len(negatives),
        auc=metrics.auc(positives, negatives),
        with_gold_sources=len(recalls),
        recall_at_10=fmean(recalls) if recalls else None,
        usage=sum((result.usage for result in latest.values()), Usage()),
    )


def describe(scores: Scores) -> str:
    """`scores` as a small table for people."""
    s, usage = scores, scores.usage
    rows = {"Claims": f"{s.claims}: {s.done} done, {s.partial} partial, {s.failed} failed, {s.pending} pending"}
    if s.majority:
        always = f"always {s.majority.label!r} scores"
        rows["Accuracy"] = f"{s.accuracy:.3f}  on {s.labelled} labelled; {always} {s.majority.accuracy:.3f}"
        rows["Macro-F1"] = f"{s.macro_f1:.3f}  over the {s.scheme} labels; {always} {s.majority.macro_f1:.3f}"
        figure = "none " if s.auc is None else f"{s.auc:.3f}"
        rows["AUC"] = f"{figure}  on {s.positives} positive against {s.negatives} negative"
    else:
        rows["Accuracy"] = "not measured: no claim has a gold label"
    if s.recall_at_10 is not None:
        rows["Recall at 10"] = f"{s.recall_at_10:.3f}  on {s.with_gold_sources} with gold sources"
    if (s.failed or s.pending) and (s.labelled or s.with_gold_sources):
        rows["No verdict"] = f"{s.failed + s.pending} failed or pending: counted as wrong, and as 0 in the AUC"
    rows["Usage"] = (
        f"{usage.model_calls:,} model calls, {usage.input_tokens:,} tokens in, {usage.output_tokens:,} out, "
        f"{usage.seconds:,.0f} s summed over claims" + ("" if usage.cost is None else f", ${usage.cost:,.4f}")
    )
    return "\n".join(f"{name:<14}{text}" for name, text in rows.items())


def _label(name: str, claim: str, scheme: Scheme) -> Label:
    if label := scheme.find(name):
        return label
    raise InputError(
        f"claim {claim}: the gold label {name!r} is not in the {scheme.name} scheme. "
        "Give the scheme of the gold labels with --labels."
    )


def _strength(verdict: Verdict | None) -> float:
    return verdict.score if verdict else 0.0


def _majority(gold: Sequence[str], names: Sequence[str]) -> Baseline:
    commonest = max(names, key=gold.count)
    pairs = [(label, commonest) for label in gold]
    return Baseline(label=commonest, accuracy=metrics.accuracy(pairs), macro_f1=metrics.macro_f1(pairs, names))


def _recalls(results: Mapping[str, Result], gold: Sequence[Gold], reachable: Container[str] | None) -> list[float]:
    recalls = []
    for one in gold:
        wanted = {page for page in map(canonical, one.evidence) if reachable is None or page in reachable}
        if wanted:
            evidence = results[one.id].evidence if one.id in results else ()
            pages = list(dict.fromkeys(canonical(item.url) for item in evidence if item.url))
            recalls.append(len(wanted.intersection(pages[:RECALL_DEPTH])) / len(wanted))
    return recalls
