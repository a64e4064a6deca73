"""What kind of sentence something is, and how much it deserves a check: a linear model over its embedding."""

import functools
import math
import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import msgspec
import numpy as np
from numpy.typing import NDArray

from factwright_core import text
from factwright_core.domain import features
from factwright_core.messages.vectors import Matrix

WEIGHTS = Path(__file__).with_name("worth.json")
WORTH = "worth"

_BESIDE_THE_EMBEDDING = 0.2
_RECENT = re.compile(r"\b20[2-9]\d\b")


@dataclass(frozen=True)
class Appraisal:
    worth: float
    kinds: dict[str, float]
    """The probabilities of `fact`, `detail`, `opinion`, `prediction`, `joke` and `other`."""


def to_embed(sentence: str) -> str:
    """The embedder takes recent years for the future, and so any sentence with one for a prediction. It knows
    little of words in capitals."""
    return _RECENT.sub("2012", sentence.capitalize() if sentence.isupper() else sentence)


def appraise(sentences: Sequence[str], rows: Matrix) -> list[Appraisal]:
    given = signals(sentences, rows)
    logits = {name: given @ np.array(weights[1:]) + weights[0] for name, weights in _fitted().items()}
    worths = 1 / (1 + np.exp(-logits.pop(WORTH)))
    total = sum(np.exp(x) for x in logits.values())
    shares = {name: (np.exp(x) / total).round(4).tolist() for name, x in logits.items()}
    return [Appraisal(round(x, 4), {name: shares[name][n] for name in shares}) for n, x in enumerate(worths.tolist())]


def signals(sentences: Sequence[str], rows: Matrix) -> NDArray[np.float64]:
    """The embedding, the length, and whether there is a figure or a date."""
    more = [
        (math.log1p(len(text.keywords(x))), bool(features.quantities(x)), bool(features.DATE.search(x)))
        for x in sentences
    ]
    return np.hstack([rows, _BESIDE_THE_EMBEDDING * np.array(more, np.float64)])


@functools.cache
def _fitted() -> dict[str, list[float]]:
    """For the worth and for each kind, a constant and then a weight for each signal."""
    return msgspec.json.decode(WEIGHTS.read_bytes(), type=dict[str, list[float]])
