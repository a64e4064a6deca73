"""Fits the local reasoner's weights, and writes them into the package. It takes about ten minutes on two cores.

    python -m scripts.fit_weights DATA

It reads `DATA/open_entailment` and the project's own `training/`, whose README gives the credits.
"""

import json
import random
import sys
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import regex
from scipy.optimize import minimize
from scipy.special import log_softmax
from sklearn.metrics import log_loss, roc_auc_score
from sklearn.model_selection import GroupKFold

from factwright_actors.weighing import figures, regression, stance, voices
from factwright_core import text
from factwright_core.settings.sections import EncoderSettings
from factwright_core.text import languages
from factwright_providers.encoders.text import Encoders

TRAINING = Path(__file__).parents[1] / "training"
LABELS = {"SUPPORTS": "supports", "REFUTES": "refutes", "NOT ENOUGH INFO": "neutral"}
VITAMINC, FOOL_ME_TWICE, SYMMETRIC, UNRELATED = 1200, 450, 200, 200
OWN_WEIGHT = 3
"""Our pairs are like news, where the others are all from Wikipedia."""
ENGLISH_FOR_OTHER = 2
"""The multilingual model is fitted on every pair that we wrote, and on one in so many of the rest."""

_LESS_ALIKE = dict.fromkeys(
    ("figure other year", "figure missing", "years missing", "words lacking", "names lacking"), -1
)
STANCE_SIGNS = {
    "neutral": {},
    "supports": _LESS_ALIKE | {"entails": 1, "contradicts": -1, "bearing": 1, "figure agrees": 1, "figure within": 1}
    | dict.fromkeys(("figure differs", "years differ", "rival entailed", "rival likelier"), -1),
    "refutes": _LESS_ALIKE | {"entails": 0, "contradicts": 1, "bearing": 1, "rival entailed": 1, "rival likelier": 1}
    | {"figure agrees": -1, "figure within": -1, "figure differs": 0, "years differ": 0}
    | {"differs in the same terms": 1},
}  # fmt: skip
_AGAINST = [kind + about for kind in voices.AGAINST for about in ("", " a story", " something else")]
VOICE_SIGNS = {
    "states": {},
    "reports": {"hedges": 1, "asks": 1},
    "denies": dict.fromkeys(_AGAINST, 1) | {"hedges": 0, "confirms": -1},
    "confirms": {"confirms": 1, "hedges": 0, "debunks": 0, "doubts": 0},
}


@dataclass(frozen=True)
class Example:
    claim: str
    passage: str
    label: str
    page: str
    own: bool = False

    @property
    def languages(self) -> tuple[str, str]:
        return (languages.detect(self.claim), languages.detect(self.passage)) if self.own else ("en", "en")


def lines(file: Path, sample: int | None = None) -> list[dict]:
    rows = [json.loads(line) for line in file.read_text().splitlines()]
    return random.Random(0).sample(rows, sample) if sample else rows


def untokenised(words: str) -> str:
    words = words.replace("-LRB-", "(").replace("-RRB-", ")").replace("\ufffd", " ")
    return regex.sub(r" (?=[.,;:%)]|'s\b)|(?<=[($£]) ", "", words)


def examples(data: Path) -> list[Example]:
    def of(row: dict, passage: str, label: str) -> Example:
        premise = text.in_context(None, row.get("title", ""), untokenised(passage))
        return Example(untokenised(row["claim"]), premise, label, row.get("title") or row["id"])

    edits = lines(data / "vitaminc.jsonl", VITAMINC) + lines(data / "fever_symmetric.jsonl", SYMMETRIC)
    games = lines(data / "fool_me_twice.jsonl", FOOL_ME_TWICE)
    found = [of(row, row["evidence"], LABELS[row["label"]]) for row in edits + games]
    for row in games:  # what a search finds beside the evidence, and has hardly a phrase of the claim
        others = [x for x in row["retrieved"] if x not in row["evidence"] and text.share_in(row["claim"], x) < 0.2]
        found += [of(row, passage, "neutral") for passage in others[1:3]]
    for one in found[:UNRELATED]:
        others = (x for x in found if x.page != one.page)
        nearest = max(others, key=lambda x: len(text.vocabulary(x.passage) & text.vocabulary(one.claim)))
        found.append(Example(one.claim, nearest.passage, "neutral", one.page))
    for row in lines(TRAINING / "pairs.jsonl"):
        premise = text.in_context(None, row["title"], row["passage"])
        found += [Example(claim, premise, label, premise, True) for label in LABELS.values() for claim in row[label]]
    return found


def read(encoders: Encoders, model: str, chosen: list[Example]) -> list[stance.Pair]:
    compared = [figures.compare(x.claim, x.languages[0], figures.Passage(x.passage, x.languages[1])) for x in chosen]
    asked = list(dict.fromkeys((x.premise, said) for x in compared for said in (x.statement, x.rival) if said))
    answers = dict(zip(asked, encoders.entail_pairs(asked, model), strict=True))
    bearings = encoders.rerank_pairs([(x.claim, x.passage) for x in chosen])
    return [
        stance.Pair(
            one.claim, x, len(set(one.languages)) == 1, bearing, answers[x.premise, x.statement],
            answers.get((x.premise, x.rival)),
        )
        for one, x, bearing in zip(chosen, compared, bearings, strict=True)
    ]  # fmt: skip


def fit(signals: list[dict], labels: list[str], worth: list[float], signs: dict[str, dict[str, int]]) -> dict:
    """A multinomial logistic regression. A class has only the signals in `signs`, each with that sign unless it is 0.
    Left free, the weights learn how these sets were made: that a claim which shares few words with its evidence is
    a paraphrase, for one."""
    slots = [(name, signal) for name, own in signs.items() for signal in (regression.CONSTANT, *own)]
    rows = np.array([[(x | {regression.CONSTANT: 1}).get(signal, 0) for _, signal in slots] for x in signals])
    owner = np.array([[name == x for x in signs] for name, _ in slots], float)
    truth, counts = np.array([[label == x for x in signs] for label in labels]), np.array(worth)[:, None]

    def loss(weights: np.ndarray) -> tuple[float, np.ndarray]:
        logs = log_softmax(rows * weights @ owner, axis=1)
        slope = (rows * ((counts * (np.exp(logs) - truth)) @ owner.T)).sum(axis=0)
        return -(counts * logs)[truth].sum() + weights @ weights / 2, slope + weights

    limits = {1: (0, None), -1: (None, 0), 0: (None, None)}
    bounds = [limits[signs[name].get(signal, 0)] for name, signal in slots]
    best = dict(
        zip(slots, minimize(loss, np.zeros(len(slots)), jac=True, bounds=bounds).x.round(3).tolist(), strict=True)
    )
    return {name: {signal: x for (its, signal), x in best.items() if its == name} for name in signs}


def held_out(signals: list[dict], labels: list[str], worth: list[float], signs: dict, groups: list[str]) -> np.ndarray:
    """Each example's probabilities, in the alphabet's order, under a fit that saw nothing of its group."""
    found = np.zeros((len(labels), len(signs)))
    for seen, unseen in GroupKFold().split(labels, groups=groups):
        weights = fit(*([column[n] for n in seen] for column in (signals, labels, worth)), signs)
        found[unseen] = [[x for _, x in sorted(regression.shares(weights, signals[n]).items())] for n in unseen]
    return found


def report(name: str, labels: list[str], shares: np.ndarray) -> None:
    aucs = {x: round(roc_auc_score(np.array(labels) == x, shares[:, n]), 3) for n, x in enumerate(sorted(set(labels)))}
    print(f"  {name}: log loss {log_loss(labels, shares / shares.sum(axis=1, keepdims=True)):.3f}, AUC {aucs}")


def fit_stance(encoders: Encoders, model: str, chosen: list[Example]) -> dict:
    pairs, labels = read(encoders, model, chosen), [x.label for x in chosen]
    worth = [OWN_WEIGHT if x.own else 1 for x in chosen]
    problem = list(map(stance.signals, pairs)), labels, worth, STANCE_SIGNS
    alone = encoders.entail_pairs([(x.passage, x.claim) for x in chosen], model)
    print(f"{model}, {len(chosen)} pairs")
    report("NLI alone", labels, np.array([[1.001 - x.support - x.refute, x.refute, x.support] for x in alone]) + 1e-4)
    report("fitted, cross-validated", labels, held_out(*problem, [x.page for x in chosen]))
    return fit(*problem)


def fit_voices(data: Path) -> dict:
    rows = [row for file in sorted(TRAINING.glob("voices_*.jsonl")) for row in lines(file)]
    rows += [
        {"text": x["evidence"], "voice": "states", "topic": x["title"]} for x in lines(data / "fool_me_twice.jsonl")
    ]
    labels = [row["voice"] for row in rows]
    problem = [voices.signals(x["text"]) for x in rows], labels, [1] * len(rows), VOICE_SIGNS
    print(f"voices, {len(rows)} passages")
    report("fitted, cross-validated", labels, held_out(*problem, [x["topic"] for x in rows]))
    return fit(*problem)


def main(data: Path) -> None:
    base, small, every = EncoderSettings(), EncoderSettings(nli_size="small"), examples(data)
    encoders, english = Encoders(base), [x for x in every if x.languages == ("en", "en")]
    fitted = {voices.MODEL: fit_voices(data)}
    fitted |= {x.nli(True): fit_stance(encoders, x.nli(True), english) for x in (base, small)}
    mixed = [x for n, x in enumerate(every) if x.own or n % ENGLISH_FOR_OTHER == 0]
    fitted[base.nli_other] = fit_stance(encoders, base.nli_other, mixed)
    regression.FILE.write_text(json.dumps(fitted, indent=1) + "\n")


if __name__ == "__main__":
    main(Path(sys.argv[1]) / "open_entailment")
