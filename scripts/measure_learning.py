"""The figures on learning in docs/benchmarks.md. Each needs a pool that `factwright learn` has made.

python scripts/measure_learning.py topics POOL DATA/articles/snopes.jsonl
python scripts/measure_learning.py split DATA/articles/snopes.jsonl 2017-07 earlier.jsonl later.jsonl
factwright learn earlier.jsonl --out POOL
factwright sources later.jsonl --guidance POOL --json > predicted.json
python scripts/measure_learning.py domains earlier.jsonl later.jsonl predicted.json
"""

import collections
import json
import random
import re
import sys
from pathlib import Path

import numpy as np

from factwright_core.settings.sections import EncoderSettings, LearnSettings
from factwright_induction import clustering
from factwright_induction.articles.bodies import read_body
from factwright_induction.articles.files import read_articles
from factwright_providers.encoders.text import Encoders

SAMPLE, TOPICS = 800, 20
_NOT_A_SOURCE = re.compile(r"snopes|(^|\.)archive\.(is|org|today|fo|li)$|^t\.co$|(^|\.)imgur\.com$")
_PICTURE = re.compile(r"\.(jpe?g|png|gif|webp)$")
POPULAR = 20


def rows(path: str | Path) -> list[dict]:
    return [json.loads(line) for line in Path(path).read_bytes().splitlines()]


def topics(pool: str, file: str) -> None:
    """Adjusted mutual information: 0 for unrelated groupings, and 1 for the same."""
    from sklearn.cluster import KMeans
    from sklearn.metrics import adjusted_mutual_info_score as agreement

    articles = {article.id: article for article in read_articles([Path(file)]).articles}
    clustered = [row for row in rows(Path(pool) / "learned" / "articles.jsonl") if row["cluster"] and row["statement"]]
    sample = random.Random(0).sample(clustered, min(SAMPLE, len(clustered)))
    encoders = Encoders(EncoderSettings())
    claims = encoders.embed([row["statement"] for row in sample], query=True)
    texts = encoders.embed([read_body(articles[row["id"]]).text for row in sample])
    subjects = KMeans(TOPICS, n_init=10, random_state=0).fit_predict(claims)
    groupings = {
        "fingerprint clusters": [row["cluster"] for row in sample],
        "raw text, UMAP and HDBSCAN": clustering.find_clusters(texts, LearnSettings()).labels,
    }
    for name, labels in groupings.items():
        kept = [n for n, label in enumerate(labels) if label != clustering.NOISE]
        found = [labels[n] for n in kept]
        print(f"{name}: {len(kept)} articles in {len(set(found))} groups; {agreement(subjects[kept], found):.3f}")


def split(file: str, day: str, earlier: str, later: str) -> None:
    everything = rows(file)
    before = [row for row in everything if row["published"] < day]
    after = [{"claim": x["claim"], "linked": sorted(linked(x))} for x in everything if x["published"] >= day]
    for path, part in ((earlier, before), (later, after)):
        Path(path).write_text("".join(json.dumps(row) + "\n" for row in part))


def linked(article: dict) -> set[str]:
    """Read from the markup without our own code, so that the measure does not move with it."""
    links = re.findall(r'href="https?://(?:www\.)?([^/"?#]+)([^"?#]*)', article["html"].lower())
    return {host for host, path in links if not _NOT_A_SOURCE.search(host) and not _PICTURE.search(path)}


def domains(earlier: str, later: str, predicted: str) -> None:
    guesses = [row["domains"] for row in json.loads(Path(predicted).read_text())]
    counts = collections.Counter(host for row in rows(earlier) for host in sorted(linked(row)))
    popular = [host for host, _ in counts.most_common(POPULAR + 10)]
    rivals = {"learned": guesses, "most popular": [popular[:10]] * len(guesses)}
    for part, left_out in (("all domains", set()), (f"without the {POPULAR} most popular", set(popular[:POPULAR]))):
        truths = [set(row["linked"]) - left_out for row in rows(later)]
        for who, lists in (rivals | ({"next ten": [popular[POPULAR:]] * len(guesses)} if left_out else {})).items():
            shares = [len(x.intersection(y)) / len(x) for x, y in zip(truths, lists, strict=True) if x]
            print(f"{who}, {part}: {np.mean(shares):.3f} ± {np.std(shares) / len(shares) ** 0.5:.3f} of {len(shares)}")


if __name__ == "__main__":
    {job.__name__: job for job in (topics, split, domains)}[sys.argv[1]](*sys.argv[2:])
