"""Calibration on AVeriTeC dev, against a classifier that sees only the claim.

python -m scripts.measure_calibration shuffle CLAIMS OUT      # so that --limit takes a fair sample
python -m scripts.measure_calibration compare DATA DEV_RUN CALIBRATION
"""

import dataclasses
import json
import random
import sys
from pathlib import Path

import msgspec

from factwright import runs
from factwright_bench.scoring import comparison, run_scores, summary
from factwright_core.domain.results import Verdict
from factwright_formats.claims import read_claims

TUNED_ON = 100
BASELINE_EMBEDDER = "sentence-transformers/all-MiniLM-L6-v2"


def compare(data, dev, file):
    calibrated = runs.load(dev, file)
    baseline = dataclasses.replace(calibrated, name="claim only", cases=list(claim_only(data, calibrated)))
    for start in (0, TUNED_ON):
        own, before, after = (
            dataclasses.replace(x, cases=list(x.cases)[start:]) for x in (runs.load(dev), baseline, calibrated)
        )
        print(summary.describe(run_scores.score(after)))
        for other in (before, own):
            print(comparison.describe(msgspec.structs.replace(comparison.compare(other, after), changed=[])))


def claim_only(data, run):
    """A logistic regression on the claim's embedding, fitted on all of train."""
    from sentence_transformers import SentenceTransformer
    from sklearn.linear_model import LogisticRegression

    train, embed = read_claims(data / "averitec" / "train.json"), SentenceTransformer(BASELINE_EMBEDDER).encode
    labels = {gold.id: gold.label for gold in train.gold_under(run.scheme)}
    model = LogisticRegression(max_iter=1000).fit(
        embed([claim.text for claim in train.claims]), [labels[claim.id] for claim in train.claims]
    )
    for case, row in zip(run.cases, model.predict_proba(embed([x.claim.text for x in run.cases])), strict=True):
        shares = dict(zip(model.classes_.tolist(), row.tolist(), strict=True))
        label = max(shares, key=shares.get)
        verdict = Verdict(label=label, score=run.scheme.expected(shares), probabilities=shares, rationale="")
        result = msgspec.structs.replace(case.result, verdict=verdict, evidence=())
        yield dataclasses.replace(case, result=result, given=run.scheme.find(label))


def shuffle(claims, out):
    text = claims.read_text()
    records = json.loads(text) if text.lstrip().startswith("[") else list(map(json.loads, text.splitlines()))
    random.Random(0).shuffle(records)
    out.write_text(json.dumps(records))


if __name__ == "__main__":
    command = {"compare": compare, "shuffle": shuffle}[sys.argv[1]]
    command(*(Path(argument).absolute() for argument in sys.argv[2:]))
