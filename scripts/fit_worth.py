"""Fits the extractor's weights, and writes them into the package. It takes a minute.

    python -m scripts.fit_worth DATA

It reads `training/worth_*.jsonl` and, for plain facts, claims of FoolMeTwice in `DATA/open_entailment`.
"""

import json
import sys
from pathlib import Path

import numpy as np
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score
from sklearn.model_selection import GroupKFold, cross_val_predict

from factwright_actors.extractor import worth
from factwright_core.settings.sections import EncoderSettings
from factwright_providers.encoders.text import Encoders
from scripts.fit_weights import TRAINING, lines

HIGHEST, FOOL_ME_TWICE = 3, 300
NEIGHBOURS = 16
"""So many lines in a row are held out together, since they may share a subject."""


def regression() -> LogisticRegression:
    return LogisticRegression(C=10, max_iter=2000)


def main(data: Path) -> None:
    rows = [row for file in sorted(TRAINING.glob("worth_*.jsonl")) for row in lines(file)]
    rows += [
        {"text": x["claim"], "kind": "fact", "worth": 2} for x in lines(data / "fool_me_twice.jsonl", FOOL_ME_TWICE)
    ]
    texts, kinds = [row["text"] for row in rows], np.array([row["kind"] for row in rows])
    shares = np.array([row["worth"] for row in rows]) / HIGHEST
    signals = worth.signals(texts, Encoders(EncoderSettings()).embed(list(map(worth.to_embed, texts))))

    by_kind = regression().fit(signals, kinds)
    folds = GroupKFold().split(signals, groups=np.arange(len(rows)) // NEIGHBOURS)
    held_out = cross_val_predict(regression(), signals, kinds, cv=folds, method="predict_proba")
    right = (by_kind.classes_[held_out.argmax(axis=1)] == kinds).mean()
    auc = roc_auc_score(kinds == "fact", held_out[:, list(by_kind.classes_).index("fact")])
    print(f"{len(rows)} sentences, cross-validated: the right kind for {right:.3f}, AUC for facts {auc:.3f}")

    # A sentence of worth 2 counts as worth checking by two thirds, and as not by one.
    twice, sides = np.vstack([signals, signals]), np.repeat([1, 0], len(rows))
    by_worth = regression().fit(twice, sides, np.concatenate([shares, 1 - shares]))
    fitted = zip(
        [worth.WORTH, *by_kind.classes_],
        [*by_worth.intercept_, *by_kind.intercept_],
        [*by_worth.coef_, *by_kind.coef_],
        strict=True,
    )
    entries = (f"{json.dumps(name)}: {np.round([constant, *own], 3).tolist()}" for name, constant, own in fitted)
    worth.WEIGHTS.write_text("{\n" + ",\n".join(entries) + "\n}\n")


if __name__ == "__main__":
    main(Path(sys.argv[1]) / "open_entailment")
