"""Seeded samples of claims for a language model, and how runs on them compare.

    python -m scripts.measure_investigation sample DATA OUT
    python -m scripts.measure_investigation averitec DATA RUN...
    python -m scripts.measure_investigation verite DATA RUN...

`sample` writes 30 AVeriTeC dev claims, and 15 VERITE pairs with five of each kind and no story twice.
"""

import collections
import csv
import json
import random
import re
import sys
from pathlib import Path

from scipy.stats import binomtest

import factwright

SEED = 16
KINDS = ("true", "miscaptioned", "out-of-context")


def dev_claims(data):
    """By their place in the file."""
    claims = json.loads((data / "averitec" / "dev.json").read_text())
    return {n: claims[n] for n in sorted(random.Random(SEED).sample(range(len(claims)), 30))}


def pairs(data):
    stories, chance = collections.defaultdict(dict), random.Random(SEED)
    with (data / "verite" / "VERITE.csv").open() as table:
        for row in csv.DictReader(table):
            stories[re.search(r"\d+", row["image_path"])[0]][row["label"]] = row
    chosen = [story[kind] for story, kind in zip(chance.sample(list(stories.values()), 15), KINDS * 5, strict=True)]
    chance.shuffle(chosen)
    return chosen


def sample(data, out):
    Path(out).mkdir(exist_ok=True)
    Path(out, "averitec.json").write_text(json.dumps(list(dev_claims(data).values())))
    claims = ({"claim": x["caption"], "media": [str(data / "verite" / x["image_path"])]} for x in pairs(data))
    Path(out, "verite.jsonl").write_text("".join(json.dumps(claim) + "\n" for claim in claims))


def show(name, right):
    """With Wilson's 95% interval."""
    low, high = binomtest(sum(right), len(right)).proportion_ci(method="wilson")
    print(f"{name}: {sum(right)} of {len(right)} ({low:.2f} to {high:.2f})")


def labels(run):
    return [result.verdict and result.verdict.label for result in factwright.results(run)]


def averitec(data, *runs):
    claims = dev_claims(data)
    published = [json.loads(line) for line in (data / "averitec_peers" / "predictions.jsonl").read_text().splitlines()]
    systems = {run: labels(run) for run in runs}
    systems |= {name: [published[n].get(name) for n in claims] for name in published[0] if name != "id"}
    for name, given in systems.items():
        show(name, [x == claim["label"] for x, claim in zip(given, claims.values(), strict=True) if x or name in runs])


def verite(data, *runs):
    for run in runs:
        wanted = [("true",) if row["label"] == "true" else ("false", "misleading") for row in pairs(data)]
        show(run, [label in accepted for label, accepted in zip(labels(run), wanted, strict=True)])


if __name__ == "__main__":
    command, folder, *more = sys.argv[1:]
    {"sample": sample, "averitec": averitec, "verite": verite}[command](Path(folder).absolute(), *more)
