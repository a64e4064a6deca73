"""How long the embedded index takes to build, open and search 100,000 synthetic passages.

    python -m scripts.measure_index [PASSAGES]

Vectors are random. Words follow Zipf's law, so that, as in real queries, a few are in nearly every passage.
"""

import contextlib
import datetime
import sys
import tempfile
import time
from pathlib import Path

import numpy as np

from factwright_core.domain.pages import Page
from factwright_core.messages.retrieval import SearchCorpus
from factwright_providers.index.corpus_index import CorpusIndex
from factwright_providers.index.qdrant.embedded import Shard

WIDTH, VOCABULARY, PER_PAGE, DAYS, BATCH, QUERIES = 384, 50_000, 10, 3650, 512, 40
FIRST_DAY = datetime.date(2015, 1, 1)
RANDOM = np.random.default_rng(0)


def texts(count, words):
    odds = 1 / np.arange(1, VOCABULARY + 1)
    return [" ".join(f"w{n}" for n in row) for row in RANDOM.choice(VOCABULARY, (count, words), p=odds / odds.sum())]


def unit_vectors(count):
    rows = RANDOM.standard_normal((count, WIDTH), np.float32)
    return rows / np.linalg.norm(rows, axis=1, keepdims=True)


def day(share):
    return FIRST_DAY + datetime.timedelta(int(share * DAYS))


@contextlib.contextmanager
def opened(label, folder, pages):
    start = time.perf_counter()
    with contextlib.closing(Shard(Path(folder))) as shard:
        index = CorpusIndex(shard, pages)
        missing = index.prune()
        for first in range(0, len(missing), BATCH):
            index.add(batch := missing[first : first + BATCH], unit_vectors(len(batch)))
        print(f"{label} in {time.perf_counter() - start:.1f} s, adding {len(missing):,} passages", flush=True)
        yield index


def search(index):
    for share in (None, 0.99, 0.5, 0.05):
        until, times = share and day(share), []
        for query, vector in zip(texts(QUERIES, 18), unit_vectors(QUERIES), strict=True):
            start = time.perf_counter()
            hits = index.search(SearchCorpus(query=query, limit=20, until=until), vector)
            times.append(1000 * (time.perf_counter() - start))
            assert hits and not (until and max(hit.published for hit in hits) > until)
        passing = f"{share:.0%} pass the filter" if share else "no filter"
        print(f"  {passing}: median {np.median(times):.0f} ms, p95 {np.percentile(times, 95):.0f} ms", flush=True)


def main(count=100_000):
    lines = texts(int(count), 50)
    pages = [
        Page(url=f"https://a.example/{n}", text="\n".join(lines[n : n + PER_PAGE]), published=day(RANDOM.random()))
        for n in range(0, len(lines), PER_PAGE)
    ]
    with tempfile.TemporaryDirectory() as folder:
        for label in ("Built", "Opened again"):
            with opened(label, folder, pages) as index:
                search(index)


if __name__ == "__main__":
    main(*sys.argv[1:])
