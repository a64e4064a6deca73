"""The measures themselves, on plain values."""

from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Sequence
from statistics import fmean

Pair = tuple[str, str | None]
"""A gold label and the label given, which is None for a claim without a verdict."""


def accuracy(pairs: Sequence[Pair]) -> float:
    return fmean(gold == given for gold, given in pairs)


def macro_f1(pairs: Sequence[Pair], labels: Sequence[str]) -> float:
    """The mean F1 of `labels`. One that never occurs counts 0."""
    right = Counter(gold for gold, given in pairs if gold == given)
    mentions = Counter(label for pair in pairs for label in pair)
    return fmean(2 * right[label] / mentions[label] if right[label] else 0.0 for label in labels)


def auc(positives: Sequence[float], negatives: Sequence[float]) -> float | None:
    """The chance that a positive outscores a negative, a tie counting half. None without both."""
    if not positives or not negatives:
        return None
    ranked = sorted(negatives)
    wins = sum(bisect_left(ranked, x) + bisect_right(ranked, x) for x in positives) / 2
    return wins / (len(positives) * len(negatives))
