"""The embedded index: the same answers as a server's, its older format, and more than one user."""

import contextlib
import datetime
import shutil
import subprocess
import sys

import numpy as np
import pytest
from qdrant_client import QdrantClient, models

from factwright.config import load_settings
from factwright_core.domain.pages import Page
from factwright_core.messages.retrieval import SearchCorpus
from factwright_core.text import urls
from factwright_providers.index import corpus_index
from factwright_providers.index.qdrant.client import Collection
from factwright_providers.index.qdrant.embedded import Shard
from tests.support.helpers import BRIDGE, ROOT
from tests.support.in_process import run_claims

STORED = ROOT / "tests" / "stored"
WORDS = ["bridge", "ferry", "toll", "harbour", "council", "tea", "rate", "winter", "school", "mayor"]


def pages(count):
    random = np.random.default_rng(0)
    return [
        Page(
            url=f"https://a.example/{n}",
            text=" ".join(random.choice(WORDS, random.integers(2, 9))),
            published=datetime.date(2000 + n % 20, 1, 1) if n % 5 else None,
        )
        for n in range(count)
    ]


def filled(points, corpus):
    passages = corpus_index.CorpusIndex(points, corpus)
    if missing := passages.prune():
        passages.add(missing, np.random.default_rng(1).normal(0, 0.05, (len(missing), 8)).astype(np.float32))
    return passages


@pytest.mark.parametrize("until", [None, datetime.date(2004, 1, 1)])
def test_it_ranks_as_the_client_does(tmp_path, until):
    corpus, vector = pages(40), np.full(8, 0.3, np.float32)
    with contextlib.closing(Shard(tmp_path)) as shard:
        ours, theirs = filled(shard, corpus), filled(Collection(QdrantClient(":memory:"), "c"), corpus)
        hits = ours.search(wanted := SearchCorpus(query="ferry toll", limit=40, until=until), vector)
        assert hits == theirs.search(wanted, vector)
        one_site = SearchCorpus(query="ferry toll", domains=(urls.host(corpus[3].url),), limit=40, literal=True)
        assert corpus[3].url in [hit.url for hit in ours.search(one_site, vector)]
        assert ours.search(one_site, vector) == theirs.search(one_site, vector)
        assert ours.embedded(corpus[3]) == theirs.embedded(corpus[3])
        assert ours.embedded(corpus[3]).texts == (corpus[3].text,)
    assert {hit.url for hit in hits} == {x.url for x in corpus if not (until and x.published and x.published > until)}


def test_a_second_process_starts_from_what_the_first_has_embedded(tmp_path):
    code = (
        "import pathlib, sys; from factwright_providers.index.qdrant.embedded import Shard\n"
        "shard = Shard(pathlib.Path(sys.argv[1])); ids = sorted(shard.ids()); shard.delete(ids); print(len(ids))"
    )
    with contextlib.closing(Shard(tmp_path)) as first:
        filled(first, pages(7))
        assert subprocess.check_output([sys.executable, "-c", code, tmp_path], text=True) == "7\n"
        assert len([*first.ids()]) == 7


def test_what_was_added_outlives_a_killed_process(tmp_path):
    code = (
        "import os, pathlib, sys; from factwright_providers.index.qdrant import Point, Sparse, embedded\n"
        "shard = embedded.Shard(pathlib.Path(sys.argv[1]))\n"
        "for n in '12': shard.add([Point(n * 32, [float(n)], Sparse([1], [1]), 'u', 1)])\n"
        "os._exit(0)"
    )
    subprocess.run([sys.executable, "-c", code, tmp_path], check=True)
    with contextlib.closing(Shard(tmp_path)) as shard:
        assert sorted(shard.nearest([1.0], 5, 1).values()) == [1, 2]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("segment.json", b"{"),
        ("vector_storage-meaning/vectors/chunk_0.mmap", b""),
        ("vector_storage-meaning/vectors/status.dat", b""),
        ("payload_storage/page_0.dat", b"junk" * 1000),
    ],
    ids=lambda value: str(value)[-20:],
)
def test_a_damaged_index_is_built_again_and_a_sound_one_is_not(tmp_path, name, content):
    with contextlib.closing(Shard(tmp_path)) as shard:
        filled(shard, pages(3))
        whole = set(shard.ids())
    with contextlib.closing(Shard(tmp_path)) as shard:
        assert set(shard.ids()) == whole
    next(tmp_path.rglob(name)).write_bytes(content)
    with contextlib.closing(Shard(tmp_path)) as shard:
        assert not [*shard.ids()]
        filled(shard, pages(3))
        assert set(shard.ids()) == whole


@pytest.fixture
def released(tmp_path, monkeypatch):
    """Settings whose cache holds an index made by release 0.2. Its name depends on where the corpus lay."""
    (folder,) = shutil.copytree(STORED / "index-format-1", tmp_path / "cache" / "indexes").iterdir()
    monkeypatch.setattr(corpus_index, "collection_name", lambda settings: folder.name)
    return {"corpus": STORED / "corpus.jsonl", "cache_dir": tmp_path / "cache"}, folder


async def test_an_index_of_format_1_opens_whole_even_while_it_is_in_use(released, tmp_path, monkeypatch):
    given, folder = released
    monkeypatch.setattr(corpus_index.CorpusIndex, "add", lambda *_: pytest.fail("a passage was embedded again"))
    with contextlib.closing(Collection(QdrantClient(path=str(folder / "0")), folder.name)) as old:
        (result,) = await run_claims([BRIDGE], tmp_path / "run", preset="fast", **given)
        before = {point.id: point.meaning for point in old.points()}
    assert (result.verdict.label, result.evidence[0].url) == ("true", "https://harbour.verland.example/bridge/history")
    with contextlib.closing(Shard(folder)) as shard:
        assert shard.meanings([*shard.ids()]) == before


def test_the_media_of_format_1_stay(released):
    given, folder = released
    with contextlib.closing(QdrantClient(path=str(folder / "0"))) as client:
        client.create_collection("media", models.VectorParams(size=1, distance=models.Distance.DOT))
    settings = load_settings(given)
    with contextlib.closing(corpus_index.connect(settings)) as points:
        with contextlib.closing(corpus_index.connect_for_media(settings)) as client:
            assert [x.name for x in client.get_collections().collections] == ["media"]
        assert any(points.ids())
