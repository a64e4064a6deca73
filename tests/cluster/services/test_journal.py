import asyncio
import collections

import pytest

from factwright.config import load_settings
from factwright.inputs import load_setup
from factwright_cluster.runtime import actor, actor_pools
from factwright_cluster.services.journal import JournalActor
from factwright_core.messages import wire
from factwright_core.messages.encoders import Embed
from factwright_core.messages.wire import Header
from factwright_core.runtime.context import Context
from factwright_record.store import Store
from tests.support.helpers import BRIDGE, spans
from tests.support.in_process import start_in_process
from tests.support.servers import article


async def test_a_job_that_fails_spares_the_others_of_its_batch(tmp_path):
    Store(tmp_path, create=True).close()
    async with start_in_process(load_setup(load_settings({})), [actor_pools.JOURNAL]) as actors:
        ctx = Context(actors, Header(run=str(tmp_path), claim="0"))
        first, missing, last = await asyncio.gather(
            ctx.store(b"first"), ctx.load("no such blob"), ctx.store(b"last"), return_exceptions=True
        )
        assert isinstance(missing, Exception)
        assert [await ctx.load(first), await ctx.load(last)] == [b"first", b"last"]


@pytest.mark.parametrize(("new_run", "most_keys", "lookups"), [(True, 9, 1), (False, 9, 3), (True, 1, 1), (True, 0, 2)])
async def test_a_new_run_looks_up_only_the_effects_that_come_again(tmp_path, monkeypatch, new_run, most_keys, lookups):
    asked, receive = [], JournalActor.receive

    async def counting(self, data):
        asked.append(wire.decode(data, wire.Envelope).kind)
        return await receive(self, data)

    monkeypatch.setattr(JournalActor, "receive", counting)
    monkeypatch.setattr(actor, "_MOST_KEYS", most_keys)
    Store(tmp_path, create=True).close()
    setup = load_setup(load_settings({}))
    async with start_in_process(setup, actor_pools.services(setup.settings)) as actors:
        ctx = Context(actors, Header(run=str(tmp_path), claim="0", new_run=new_run))
        for words in ("one", "two", "one"):
            await ctx.call(Embed(texts=(words,), query=True))
    assert asked.count("Recall") == lookups
    assert ["factwright.reused" in span["attributes"] for span in spans(tmp_path)] == [False, False, True]


async def test_the_pages_of_a_round_are_embedded_in_one_call(web, tmp_path):
    for n in range(5):
        web.publish(
            f"/{n}", article("Bridge", "\n".join(f"Span {n}.{x} of the bridge was finished." for x in range(40)))
        )
    await web.check(BRIDGE, max_iterations=1, guidance="none")
    made = collections.Counter(span["attributes"].get("factwright.effect") for span in spans(tmp_path / "web-run-0"))
    assert (made["FetchPage"], made["Embed"]) == (5, 2)
