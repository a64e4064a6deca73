"""How requests share the encoders."""

import asyncio
import threading

import pytest

from factwright_cluster.services.batching import Batcher
from factwright_core.messages.encoders import Rerank
from factwright_core.runtime.tasks import together
from factwright_providers.encoders.text import Encoders
from tests.support.helpers import BRIDGE, CORPUS, JOBS
from tests.support.in_process import run_claims


class Passes:
    """Doubles numbers. The first pass lasts until `go` is set, so that later requests wait together."""

    def __init__(self, shares):
        self.seen, self.begun, self.go = [], threading.Event(), threading.Event()
        self._batcher = Batcher(asyncio.to_thread, lambda: shares)

    def work(self, items):
        self.seen.append(list(items))
        self.begun.set()
        self.go.wait()
        return [2 * item for item in items]

    async def queue(self, *requests):
        tasks = []
        for kind, items, *urgent in [("a", [0]), *requests]:
            tasks.append(asyncio.create_task(self._batcher.submit(kind, items, self.work, *urgent)))
            await asyncio.to_thread(self.begun.wait)
        return tasks


@pytest.mark.parametrize(("shares", "seen"), [(True, [[1, 2, 4], [3]]), (False, [[1, 2], [3], [4]])])
async def test_waiting_requests_of_one_kind_share_a_pass(shares, seen):
    passes = Passes(shares)
    tasks = await passes.queue(("a", [1, 2]), ("b", [3]), ("a", [4]))
    passes.go.set()
    assert await together(tasks) == [[0], [2, 4], [6], [8]]
    assert passes.seen[1:] == seen


@pytest.mark.parametrize("shares", [True, False])
async def test_a_cancelled_request_is_not_computed(shares):
    passes = Passes(shares)
    running, waiting, wanted = await passes.queue(("a", [1]), ("a", [2]))
    running.cancel()
    waiting.cancel()
    passes.go.set()
    assert (await wanted, passes.seen) == ([4], [[0], [2]])


async def test_a_bad_request_fails_alone():
    passes = Passes(True)
    tasks = await passes.queue(("a", [1]), ("a", [None]), ("a", [3]))
    passes.go.set()
    _, one, bad, three = await asyncio.gather(*tasks, return_exceptions=True)
    assert (one, type(bad), three) == ([2], TypeError, [6])


async def test_a_shared_pass_is_bounded():
    passes = Passes(True)
    tasks = await passes.queue(*[("a", [1] * 100)] * 3, ("a", [1] * 300))
    passes.go.set()
    await together(tasks)
    assert list(map(len, passes.seen)) == [1, 200, 100, 300]


async def test_urgent_requests_have_every_other_turn():
    passes = Passes(shares=False)
    tasks = await passes.queue(("a", [1]), ("a", [2]), ("a", [3]), ("a", [4], True), ("a", [5], True))
    passes.go.set()
    await together(tasks)
    assert passes.seen == [[0], [4], [1], [5], [2], [3]]


async def test_claims_that_share_passes_get_their_own_scores(tmp_path, monkeypatch):
    claims, asked, rerank = [BRIDGE, JOBS, BRIDGE.replace("1931", "1958")], [], Encoders.rerank_pairs
    given = {"corpus": CORPUS, "preset": "fast", "search.passages": 3}
    apart = await run_claims(claims, tmp_path / "apart", **given)

    def noting(self, pairs):
        asked.append({claim for claim, _ in pairs})
        return rerank(self, pairs)

    arrived, all_here, submit = [], asyncio.Event(), Batcher.submit

    async def arriving_together(self, kind, items, *more):
        if kind is Rerank:
            arrived.append(items)
            if len(arrived) == len(claims):
                all_here.set()
            async with asyncio.timeout(120):
                await all_here.wait()
        return await submit(self, kind, items, *more)

    monkeypatch.setattr(Batcher, "submit", arriving_together)
    monkeypatch.setattr(Encoders, "rerank_pairs", noting)
    monkeypatch.setattr(Encoders, "shares_batches", True)
    shared = await run_claims(claims, tmp_path / "shared", **given)
    assert asked[0] == set(claims)
    for one, other in zip(apart, shared, strict=True):
        assert one.verdict.label == other.verdict.label
        assert [x.bearing for x in one.evidence] == pytest.approx([x.bearing for x in other.evidence], abs=0.05)
