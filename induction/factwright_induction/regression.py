"""Linear predictions from a claim's embedding."""

import numpy as np

from factwright_core.learned import Linear
from factwright_core.vectors import Matrix


def spread(rows: Matrix) -> tuple[Matrix, float]:
    """The centre, and the typical distance from it. Embedders differ much in both, and penalties should not."""
    centre = rows.mean(axis=0)
    return centre, float(np.sqrt(((rows - centre) ** 2).sum(axis=1).mean())) or 1.0


def ridge(rows: Matrix, targets: Matrix, labels: list[str], penalty: float, weights: Matrix | None = None) -> Linear:
    """With few examples it falls back on each label's average, which is what a prior should do."""
    from sklearn.linear_model import Ridge

    model = Ridge(alpha=penalty * spread(rows)[1] ** 2, solver="cholesky")
    model.fit(rows.astype(np.float64), targets, sample_weight=weights)
    return Linear.of(labels, model.coef_.reshape(len(labels), -1), np.ravel(model.intercept_))
