"""The measures themselves, on plain values.

A measure is a function of weights: a matrix with a column for each claim and a row for each way of counting them.
A row of ones gives the figure, rows of bootstrap counts give its interval, and a row of ones and zeros gives the
figure for a subset. Two runs that are measured under the same rows are paired.
"""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass

import numpy as np
import numpy.typing as npt

Array = npt.NDArray[np.float64]
Mask = npt.NDArray[np.bool_]
Interval = tuple[float, float]

RESAMPLES = 1000
_WEIGHTS_AT_ONCE = 250_000
"""All resamples of 100,000 claims would take 800 MB."""
_CONFIDENCE_BINS = 10


@dataclass(frozen=True)
class Measure:
    counted: Mask
    """The claims that it is about."""
    _of: Callable[[Array], Array]

    def under(self, weights: Array) -> Array:
        """One value a row; NaN where the row leaves it undefined."""
        with np.errstate(divide="ignore", invalid="ignore"):
            return self._of(weights.compress(self.counted, axis=1))

    def value(self, among: Mask | None = None) -> float | None:
        weights = np.ones(len(self.counted)) if among is None else np.array(among, float)
        (value,) = self.under(weights[None])
        return None if np.isnan(value) else float(value)


def intervals(claims: int, figures: Mapping[str, Callable[[Array], Array]]) -> dict[str, Interval]:
    """The middle 95% of each figure's values under the same resamples, for those that have any."""
    blocks = [{name: figure(weights) for name, figure in figures.items()} for weights in _resamples(claims)]
    found = {}
    for name in figures if blocks else ():
        if not np.isnan(values := np.concatenate([block[name] for block in blocks])).all():
            low, high = np.nanquantile(values, [0.025, 0.975])
            found[name] = float(low), float(high)
    return found


def _resamples(claims: int) -> Iterator[Array]:
    """A few rows at a time. Seeded, so that scoring a run twice gives the same intervals."""
    if claims:
        chance, even, rows = np.random.default_rng(0), np.full(claims, 1 / claims), max(1, _WEIGHTS_AT_ONCE // claims)
        for done in range(0, RESAMPLES, rows):
            yield chance.multinomial(claims, even, min(rows, RESAMPLES - done)).astype(float)


def mean(values: Sequence[float | None]) -> Measure:
    """A None stands for a claim that the measure is not about, here and below."""
    given = np.array([x for x in values if x is not None], float)
    return Measure(_present(values), lambda weights: weights @ given / weights.sum(axis=1))


def macro_f1(pairs: Sequence[tuple[str, str | None] | None], labels: Sequence[str]) -> Measure:
    """The mean F1 of `labels`, from gold and given ones. One that never occurs counts 0."""
    gold, given = (_one_hot([pair[side] for pair in pairs if pair], labels) for side in (0, 1))
    both, either = gold * given, gold + given

    def of(weights: Array) -> Array:
        f1 = np.nan_to_num(2 * (weights @ both) / (weights @ either))
        return np.where(weights.any(axis=1), f1.mean(axis=1), np.nan)

    return Measure(_present(pairs), of)


def auc(pairs: Sequence[tuple[bool, float] | None]) -> Measure:
    """The chance that a positive outscores a negative, a tie counting half."""
    positive, scores = np.array([pair for pair in pairs if pair], float).reshape(-1, 2).T
    order = np.argsort(scores)
    below, through = (np.searchsorted(scores[order], scores, side) for side in ("left", "right"))

    def of(weights: Array) -> Array:
        positives, negatives = weights * positive, weights * (1 - positive)
        beaten = np.pad(negatives[:, order].cumsum(axis=1), ((0, 0), (1, 0)))
        wins = (positives * (beaten[:, below] + beaten[:, through])).sum(axis=1) / 2
        return np.asarray(wins / (positives.sum(axis=1) * negatives.sum(axis=1)))

    return Measure(_present(pairs), of)


def calibration_error(pairs: Sequence[tuple[float, bool] | None]) -> Measure:
    """From each verdict's confidence and whether it was right: the mean gap between the two, over the bins
    [0, 0.1], (0.1, 0.2] and so on."""
    confidence, right = np.array([pair for pair in pairs if pair], float).reshape(-1, 2).T
    bins = np.searchsorted(np.arange(1, _CONFIDENCE_BINS) / _CONFIDENCE_BINS, confidence)
    gaps = np.eye(_CONFIDENCE_BINS)[bins] * (confidence - right)[:, None]
    return Measure(_present(pairs), lambda weights: np.abs(weights @ gaps).sum(axis=1) / weights.sum(axis=1))


def _present(values: Sequence[object]) -> Mask:
    return np.array([x is not None for x in values], bool)


def _one_hot(names: Sequence[str | None], labels: Sequence[str]) -> Array:
    return np.array([[name == label for label in labels] for name in names], float).reshape(-1, len(labels))
