"""Pools and admission follow what there is, and nothing piles up."""

import asyncio
import heapq
import itertools
import random

import psutil
import pytest

from factwright.config import load_settings
from factwright.inputs import load_setup
from factwright_cluster.runtime import actor_pools, driver
from factwright_cluster.runtime.admission import GrowingWindow, Window
from factwright_cluster.services import journal
from factwright_core.messages.gate import Pause, Wait
from factwright_core.messages.journal import CloseRun
from factwright_core.messages.wire import Header
from factwright_core.runtime.context import Context
from factwright_record.store import Store
from tests.support.in_process import start_in_process


@pytest.fixture
def setup():
    return load_setup(load_settings({"model": "acme/x", "api_base": "http://127.0.0.1:1/v1"}))


@pytest.mark.parametrize(("workers", "cores", "web", "search"), [(None, 2, 1, 1), (None, 64, 8, 4), (3, 64, 3, 3)])
def test_pools_grow_with_the_cluster_unless_their_size_is_given(setup, workers, cores, web, search):
    pools = actor_pools.checking(load_settings({"workers": workers}))
    handles = actor_pools.assemble(setup, pools, lambda *_: object(), cores).handles
    assert [len(handles[role]) for role in ("web", "search", "journal", "gate")] == [web, search, 1, 1]


def settle(slots, timeout=900, claims=6000, first=0):
    """A server on which each claim takes a slot for about 10 s, on a clock of its own. Gives the window's sizes."""
    now, free, ending, sizes = 0.0, [0.0] * slots(0), [], []
    chance = random.Random(0)
    window = GrowingWindow(16, timeout, lambda: now, first)
    for number in range(claims):
        free = heapq.nsmallest(slots(number), free)
        while len(ending) < window.size:
            end = max(now, heapq.heappop(free)) + chance.uniform(7, 13)
            heapq.heappush(free, end)
            heapq.heappush(ending, (end, now))
        now, began = heapq.heappop(ending)
        window.passed(now - began)
        sizes.append(window.size)
    return sizes


@pytest.mark.parametrize("slots", [24, 100])
def test_the_window_grows_until_the_server_is_full_and_no_further(slots):
    sizes = settle(lambda _: slots)
    assert all(slots <= size <= 3 * slots for size in sizes[1000:])


def test_the_window_shrinks_when_the_server_does():
    sizes = settle(lambda number: 100 if number < 3000 else 20)
    assert sizes[2999] >= 100 > 60 >= sizes[-1] >= 20


def test_a_window_that_starts_wide_narrows_for_a_slow_server():
    sizes = settle(lambda _: 1, timeout=300, claims=500, first=32)
    assert (sizes[0], sizes[-1]) == (32, 16)


def test_the_window_does_not_queue_claims_into_their_timeout():
    assert max(settle(lambda _: 1, timeout=300, claims=500)) == 16


async def test_no_more_is_taken_from_the_input_than_the_window_holds(setup, tmp_path):
    Store(tmp_path, create=True).close()
    window, taken, ended, ahead = Window(3), itertools.count(1), [], []

    def items():
        for number in itertools.islice(taken, 40):
            ahead.append(number - len(ended))
            yield number

    async def one(number):
        await asyncio.sleep(0.001 * (number % 3))
        window.size = 6 if number > 20 else window.size
        ended.append(number)

    async with start_in_process(setup, [actor_pools.JOURNAL]) as actors:
        await driver.work_through(Context(actors, Header(run=str(tmp_path))), items(), one, window)
    assert (sorted(ended), max(ahead[:20]), max(ahead)) == (list(range(1, 41)), 3, 6)


async def test_the_gate_forgets_hosts_but_not_a_pause(setup):
    async with start_in_process(setup, [actor_pools.GATE]) as actors:
        ctx = Context(actors, Header())
        await ctx.call(Pause(key="throttled", seconds=60))
        for host in range(2000):
            await ctx.call(Wait(key=f"host:{host}", interval=0))
        lanes = actors.handles["gate"][0].actor._lanes
    assert "throttled" in lanes
    assert len(lanes) <= 256


async def test_a_record_that_a_late_span_reopens_is_closed_again(setup, tmp_path, monkeypatch):
    def is_open():
        return any(file.path.startswith(str(tmp_path)) for file in psutil.Process().open_files())

    monkeypatch.setattr(journal, "_IDLE", 0.2)
    Store(tmp_path, create=True).close()
    async with start_in_process(setup, [actor_pools.JOURNAL]) as actors, asyncio.timeout(60):
        ctx = Context(actors, Header(run=str(tmp_path), claim="0"))
        await ctx.call(CloseRun())
        await ctx.note("late", 1)
        assert is_open()
        while is_open():
            await asyncio.sleep(0.05)
    assert Store(tmp_path).note("0", "late", int) == 1
