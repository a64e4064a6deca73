"""The small fitted models in this folder's JSON files. training/README.md says how they are made."""

import functools
import math
from collections.abc import Mapping
from pathlib import Path

import msgspec

FILE = Path(__file__).with_name("weights.json")
CONSTANT = "always"

Signals = Mapping[str, float]
Weights = dict[str, dict[str, float]]
"""Of a multinomial logistic regression: by class, then by signal."""


def shares(weights: Weights, signals: Signals) -> dict[str, float]:
    logits = {
        name: own[CONSTANT] + math.fsum(own.get(signal, 0) * x for signal, x in signals.items())
        for name, own in weights.items()
    }
    odds = {name: math.exp(logit - max(logits.values())) for name, logit in logits.items()}
    return {name: round(x / sum(odds.values()), 4) for name, x in odds.items()}


@functools.cache
def fitted(file: Path = FILE) -> dict[str, Weights]:
    return msgspec.json.decode(file.read_bytes(), type=dict[str, Weights])
