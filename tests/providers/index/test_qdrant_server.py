"""The corpus and its pictures on a server that is as strict as Qdrant Cloud, and sometimes down."""

import contextlib
import datetime
import time

import numpy as np
import pytest

from factwright.config import load_settings
from factwright.inputs import load_setup
from factwright_cluster.runtime import actor_pools
from factwright_core.domain.pages import Page
from factwright_core.errors import FactwrightError, SearchError
from factwright_core.messages.retrieval import SearchCorpus
from factwright_core.settings.sections import MediaSettings
from factwright_providers.index import corpus_index
from factwright_providers.index.qdrant import client, retries
from factwright_providers.media.index import PictureIndex
from tests.providers.media.pictures import as_media, saved, scene
from tests.support.helpers import CORPUS
from tests.support.in_process import start_in_process
from tests.support.qdrant_server import QdrantServer
from tests.support.servers import DROP, HANG, Response, as_json

pytestmark = pytest.mark.filterwarnings("ignore:Api key is used with an insecure connection")

OLD = Page(url="https://a.example/old", text="The bridge opened.", published=datetime.date(2001, 1, 1))
NEW = Page(url="https://b.example/new", text="The bridge closed.", published=datetime.date(2021, 1, 1))
DOWN = Response("no healthy upstream", 503)


@pytest.fixture
def qdrant(monkeypatch):
    monkeypatch.setenv("QDRANT_API_KEY", "secret")
    monkeypatch.setattr(retries, "_BACKOFF", 0.001)
    with QdrantServer("secret") as server:
        yield server


@pytest.fixture
def open_corpus(qdrant):
    """Fills the index as a run does, and gives a function from a search's fields to the pages found."""
    with contextlib.ExitStack() as stack:

        def open_corpus():
            points = corpus_index.connect(load_settings({"qdrant_url": qdrant.url}))
            index = corpus_index.CorpusIndex(stack.enter_context(contextlib.closing(points)), [OLD, NEW])
            if missing := index.prune():
                index.add(missing, np.ones((len(missing), 4), np.float32))
            return lambda **fields: {x.url for x in index.search(SearchCorpus(query="bridge", **fields), np.ones(4))}

        yield open_corpus


def writes(qdrant):
    return [request.path.rpartition("/")[2] for request in qdrant.requests if request.method == "PUT"]


@pytest.mark.parametrize("made_without_indexes", [False, True])
def test_passages_are_filtered_by_day_and_by_site(qdrant, open_corpus, made_without_indexes):
    search = open_corpus()
    if made_without_indexes:
        qdrant.indexes.clear()
        search = open_corpus()
    assert search(until=datetime.date(2010, 1, 1)) == {OLD.url}
    assert search(domains=("b.example",)) == {NEW.url}
    assert writes(qdrant).count("points") == 1
    written = writes(qdrant)
    open_corpus()
    assert writes(qdrant) == written


@pytest.mark.parametrize("made_without_indexes", [False, True])
def test_pictures_are_grouped_by_their_file(qdrant, tmp_path, tiny_clip, made_without_indexes):
    (tmp_path / "a.jpg").write_bytes(saved(scene(1)))
    with contextlib.closing(client.at_server(qdrant.url)) as connection:
        index = PictureIndex(connection, "pictures", MediaSettings(encoder=tiny_clip))
        index.sync(entries := [(OLD.url, str(tmp_path / "a.jpg"))])
        if made_without_indexes:
            qdrant.indexes.clear()
            assert index.sync(entries).unchanged == 1
        assert [near.url for near in index.neighbours(as_media(scene(1)))] == [OLD.url]


def test_a_key_that_only_reads_still_searches_a_server_that_needs_no_index(qdrant, open_corpus):
    open_corpus()
    qdrant.indexes.clear()
    qdrant.strict, qdrant.read_only = False, True
    assert open_corpus()(until=datetime.date(2010, 1, 1)) == {OLD.url}


@pytest.mark.parametrize(
    "fault",
    [DOWN, DROP, as_json({"status": {"error": "Rate limiting exceeded"}}, 429, {"Retry-After": "0"}), HANG],
    ids=["503", "drop", "429", "timeout"],
)
def test_a_passing_fault_is_retried(qdrant, open_corpus, monkeypatch, fault):
    monkeypatch.setattr(client, "_TIMEOUT", 2)
    search = open_corpus()
    qdrant.script = [fault]
    assert search() == {OLD.url, NEW.url}


def test_a_reply_may_take_longer_than_the_clients_own_five_seconds(qdrant, open_corpus):
    search, answer, before = open_corpus(), qdrant.answer, len(qdrant.requests)
    qdrant.answer = lambda request: (len(qdrant.requests) == before + 1 and time.sleep(5.5)) or answer(request)
    assert search() == {OLD.url, NEW.url}
    assert len({request.body for request in qdrant.requests[before:]}) == len(qdrant.requests) - before


def test_a_collection_that_was_made_though_the_reply_was_lost_is_used(qdrant, open_corpus):
    answer = qdrant.answer
    qdrant.answer = lambda request: (reply := answer(request)) and (DROP if len(writes(qdrant)) == 1 else reply)
    assert open_corpus()(domains=("a.example",)) == {OLD.url}


def test_a_long_outage_is_named_with_its_cure(qdrant, open_corpus):
    search = open_corpus()
    qdrant.script = [DOWN] * 100
    with pytest.raises(SearchError, match=r"Qdrant.*HTTP 503.*Repeat"):
        search()


async def test_an_index_that_could_not_be_opened_is_opened_by_the_next_message(qdrant):
    setup = load_setup(load_settings({"qdrant_url": qdrant.url, "corpus": CORPUS}))
    index = actor_pools.retrieval(setup.settings)[0]
    async with start_in_process(setup, [*actor_pools.services(setup.settings), index]) as actors:
        qdrant.script = [DOWN] * 100
        with pytest.raises(FactwrightError, match="Qdrant"):
            await actor_pools.prepare(actors, [index])
        qdrant.script = []
        assert await actor_pools.prepare(actors, [index]) == []
