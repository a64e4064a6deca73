"""A failure that may pass is tried again by the next claim and by a resume, and is replayed as it was seen."""

import asyncio
import contextlib
import threading

import pytest

import factwright
from factwright.config import load_settings
from factwright.inputs import load_setup
from factwright_cluster.runtime import actor_pools
from factwright_core.messages.media import DownloadMedia
from factwright_core.messages.retrieval import FetchPage
from factwright_core.messages.wire import Header
from factwright_core.runtime.context import Context
from factwright_record.store import Store
from tests.support.helpers import BRIDGE, outcomes
from tests.support.in_process import run_claims, start_in_process
from tests.support.model_server import error
from tests.support.runs import OPENED, without_usage
from tests.support.servers import HANG, Response, article

CLAIMS = [BRIDGE, "The Skarne bridge took four years to build.", "The Skarne harbour bridge carries traffic."]
PAGE = article("Bridge", OPENED)
DOWN = Response(status=503, headers={"Retry-After": "0"})


def in_turn(*answers):
    """A page that gives these answers, and then the last one for ever."""
    left = list(answers)
    return lambda request: left.pop(0) if len(left) > 1 else left[0]


@pytest.fixture
def settings(web):
    return {**web.settings, "max_iterations": 1, "concurrency": 1}


@pytest.fixture
def one_by_one(cli, web, settings, tmp_path):
    """What became of the one page in each of three claims. Their replay must be the same, and ask nobody."""

    async def check(**more):
        results = await run_claims(CLAIMS, tmp_path / "run", **settings, **more)
        asked = len(web.site.requests) + len(web.archive.requests)
        cli("replay", tmp_path / "run", "--out", tmp_path / "again", "--concurrency", 3)
        assert without_usage(factwright.results(tmp_path / "again")) == without_usage(results)
        assert len(web.site.requests) + len(web.archive.requests) == asked
        return [outcomes(result)[web.site.at("/a")] != "failed" for result in results]

    return check


@pytest.mark.parametrize("faults", [[DOWN] * 2, [HANG]], ids=["503", "timeout"])
async def test_the_next_claim_gets_a_page_that_was_down_and_the_third_shares_it(web, one_by_one, faults):
    web.publish("/a", in_turn(*faults, PAGE))
    assert await one_by_one(**{"http.timeout": 3}) == [False, True, True]
    assert web.site.paths.count("/a") == len(faults) + 1


async def test_the_next_claim_asks_for_robots_again(web, one_by_one):
    web.publish("/a", PAGE)
    web.site.pages["/robots.txt"] = in_turn(DOWN, DOWN, Response(status=404))
    assert await one_by_one() == [False, True, True]


async def test_the_next_claim_asks_an_archive_that_was_down_again(web, one_by_one):
    web.archive.capture(web.publish("/a", Response(status=404)), "2020-01-02", PAGE)
    web.archive.script = [DOWN] * 2
    assert await one_by_one() == [False, True, True]


async def test_a_page_that_is_gone_is_asked_for_once(web, one_by_one):
    web.publish("/a", in_turn(Response(status=404), PAGE))
    assert await one_by_one() == [False] * 3
    assert (web.site.paths.count("/a"), len(web.archive.requests)) == (1, 1)


async def test_a_resume_fetches_what_was_down_and_nothing_else(web, server, settings, tmp_path):
    web.publish("/a", in_turn(DOWN, DOWN, PAGE))
    web.publish("/b", article("Bridge", f"{OPENED} It is red."))
    server.first("judge", error(400, "No."))
    (failed,) = await run_claims([BRIDGE], tmp_path / "run", **settings, **server.settings)
    (done,) = await run_claims([BRIDGE], tmp_path / "run", **settings, **server.settings)
    assert [outcomes(result)[web.site.at("/a")] for result in (failed, done)] == ["failed", "used"]
    assert web.site.paths.count("/b") == 1


@contextlib.asynccontextmanager
async def claims_of_a_run(web, folder):
    """Gives a function from a claim's id to its context."""
    Store(folder, create=True).close()
    setup = load_setup(load_settings(web.settings))
    pools = [actor_pools.JOURNAL, actor_pools.GATE, *actor_pools.retrieval(setup.settings)]
    async with start_in_process(setup, pools) as actors:
        yield lambda claim: Context(actors, Header(run=str(folder), claim=claim))


@pytest.mark.parametrize("effect", [FetchPage, DownloadMedia])
async def test_one_step_sees_one_answer_so_that_a_replay_can_give_it(web, tmp_path, effect):
    request = effect(url=web.publish("/a", in_turn(DOWN, DOWN, PAGE)))
    async with claims_of_a_run(web, tmp_path) as context:
        async with context("0").step("turn") as step, context("1").step("turn") as other:
            answers = [await ctx.call(request) for ctx in (step, step, other, step)]
        async with context("0").step("turn") as resumed:
            answers.append(await resumed.call(request))
    assert [bool(answer.problem) for answer in answers] == [True, True, False, True, False]


@pytest.mark.parametrize("effect", [FetchPage, DownloadMedia])
async def test_claims_that_wait_for_one_dead_page_do_not_try_it_in_turn(web, tmp_path, effect):
    all_asked = threading.Event()
    request = effect(url=web.publish("/a", lambda request: all_asked.wait(60) and DOWN))
    async with claims_of_a_run(web, tmp_path) as context:
        asking = asyncio.gather(*(context(str(n)).call(request) for n in range(6)))
        await asyncio.sleep(0.1)
        all_asked.set()
        assert all("503" in answer.problem for answer in await asking)
    assert web.site.paths.count("/a") == 2
