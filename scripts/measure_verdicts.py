"""How far a run's verdicts can be trusted, on the half of its claims that settings were chosen on and on the other.

python -m scripts.measure_verdicts RUN...
python -m scripts.measure_verdicts --peers DATA    # the published systems, on the AVeriTeC claims
"""

import json
import sys
from pathlib import Path

from factwright import runs
from factwright_bench.scoring import measures
from factwright_bench.scoring.cases import Case, cases
from factwright_bench.scoring.marks import Marks
from factwright_core.domain.claims import Claim
from factwright_core.domain.labels import SCHEMES, Label, Scheme
from factwright_core.domain.results import Result, Verdict
from factwright_formats.gold_file import Gold

SURE = 0.9
HALVES = {"all": slice(None), "chosen on": slice(0, None, 2), "held out": slice(1, None, 2)}


def side(label: Label | None) -> int:
    return 0 if label is None or label.mixed else (label.value > 0) - (label.value < 0)


def sure_side(case: Case, scheme: Scheme) -> int:
    shares = case.verdict.probabilities if case.verdict else {}
    held = {way: sum(shares.get(x.name, 0) for x in scheme.labels if side(x) == way) for way in (1, -1)}
    return next((way for way, share in held.items() if share >= SURE), 0)


def describe(found: list[Case], scheme: Scheme) -> str:
    """A side taken on a claim that is labelled neither true nor false counts as wrong."""
    value = {name: x.value() or 0 for name, x in measures.of_verdicts(list(map(Marks.of, found)), scheme).items()}
    sided, decided = [x for x in found if side(x.given)], [x for x in found if side(x.truth)]
    sure = [x for x in decided if sure_side(x, scheme)]
    right = sum(side(x.given) == side(x.truth) for x in sided)
    wrong = sum(sure_side(x, scheme) != side(x.truth) for x in sure)
    return (
        f"AUC {value['auc']:.3f}, accuracy {value['accuracy']:.3f}, macro-F1 {value['macro_f1']:.3f}; "
        f"a side on {len(sided)} of {len(found)}, right on {right / max(1, len(sided)):.3f}; "
        f"sure of {len(sure)} of {len(decided)}, wrong on {wrong}"
    )


def peers(data: Path) -> None:
    def rows(name: str) -> list[dict]:
        return [json.loads(line) for line in (data / "averitec_peers" / name).read_text().splitlines()]

    scheme, labelled, predictions = SCHEMES["averitec"], rows("claims.jsonl"), rows("predictions.jsonl")
    claims = [Claim(id=x["id"], text=x["claim"]) for x in labelled]
    gold = [Gold(id=x["id"], label=x["label"]) for x in labelled]
    for system in sorted(predictions[0].keys() - {"id"}):
        given = [(x["id"], label) for x in predictions if (label := scheme.find(x.get(system) or ""))]
        verdicts = {
            key: Verdict(label=x.name, score=x.value, probabilities={x.name: 1}, rationale="") for key, x in given
        }
        results = [Result(id=key, claim="", status="done", reasoner=system, verdict=x) for key, x in verdicts.items()]
        print(f"{system:<24}{describe(cases(claims, results, gold, scheme), scheme)}")


def main(folders: list[str]) -> None:
    for folder in folders:
        run = runs.load(Path(folder))
        print(folder)
        for name, half in HALVES.items():
            print(f"  {name:<11}{describe(list(run.cases)[half], run.scheme)}")


if __name__ == "__main__":
    peers(Path(sys.argv[2])) if sys.argv[1] == "--peers" else main(sys.argv[1:])
