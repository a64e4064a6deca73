"""A provider that is slow or throttled. Here "slow" is minutes, so a round that waits for it times its claim out."""

import pytest

import factwright
from factwright_core.domain.pages import Hit
from tests.support.helpers import BRIDGE, codes
from tests.support.in_process import run_claims
from tests.support.model_server import error
from tests.support.provider_servers import Wikipedia
from tests.support.runs import OPENED, without_usage
from tests.support.servers import HANG, Response, article

CLAIMS = [f"The Skarne harbour bridge opened in {year}." for year in range(1931, 1935)]
ONE_AN_HOUR = 1 / 60


class WikipediaWithArticles(Wikipedia):
    def answer(self, request):
        if request.path.endswith("/api.php"):
            return super().answer(request)
        return Response(article("Skarne", f"{OPENED} It is red.")) if "/wiki/" in request.path else Response(status=404)

    @property
    def searches(self):
        return [request for request in self.requests if request.path.endswith("/api.php")]


@pytest.fixture
def wikipedia():
    with WikipediaWithArticles([Hit(url="", title="Skarne")]) as server:
        yield server


@pytest.fixture
def check(web, wikipedia, tmp_path):
    web.publish("/a", article("Bridge", OPENED))

    async def check(claims, patience, rates=(), **more):
        http = web.settings["http"]
        http["endpoints"]["wikipedia"] = wikipedia.endpoint
        http["requests_per_minute"].update(rates)
        settings = {"providers": ["searxng", "wikipedia"], "http": {**http, "timeout": 3600}, "max_iterations": 1}
        settings |= {"search": {"patience": patience}, "timeout": 120, "concurrency": len(claims), **more}
        return await run_claims(claims, tmp_path / "run", **settings)

    return check


@pytest.fixture
def replays(cli, tmp_path):
    def identically(results):
        cli("replay", tmp_path / "run", "--out", tmp_path / "again")
        assert without_usage(factwright.results(tmp_path / "again")) == without_usage(results)

    return identically


def skipped(result):
    assert (result.status, result.error) == ("done", None)
    return [x.message for x in result.notices if x.code == "search_incomplete"]


async def test_no_round_waits_for_a_turn_that_is_far_off_and_the_rate_still_holds(check, wikipedia, replays):
    results = await check(CLAIMS, patience=600, rates={"wikipedia": ONE_AN_HOUR})
    assert [skipped(x) for x in results] == [["Some searches were skipped (wikipedia: too slow)."]] * 4
    assert all(result.evidence for result in results)
    assert len(wikipedia.searches) == 1
    replays(results)


@pytest.mark.parametrize("fault", [HANG, Response(status=429, headers={"Retry-After": "30"})], ids=["hangs", "429"])
async def test_no_round_waits_for_a_provider_that_hangs_or_throttles(check, wikipedia, replays, fault):
    wikipedia.script = [fault] * 100
    results = await check(CLAIMS[:2], patience=0.5)
    assert [skipped(x) for x in results] == [["Some searches were skipped (wikipedia: too slow)."]] * 2
    replays(results)


async def test_a_web_search_is_given_up_too_and_keeps_the_page_that_it_has(check, web, replays):
    web.hits += [Hit(url=web.site.at(f"/other/{n}")) for n in range(19)]
    (result,) = results = await check([BRIDGE], patience=2, rates={"searxng": ONE_AN_HOUR})
    assert skipped(result) == ["Some searches were skipped (searxng: too slow)."]
    assert web.site.at("/a") in {source.url for source in result.sources}
    assert len(web.engine.requests) == 1
    replays(results)


async def test_a_turn_that_is_near_is_waited_for(check, web, wikipedia):
    (result,) = await check([BRIDGE], patience=600, rates={"wikipedia": 300})
    assert not skipped(result)
    assert {x.query["srsearch"] for x in wikipedia.searches} == {x.query["q"] for x in web.engine.requests}


@pytest.mark.parametrize("other", ["none", "refused", "empty"])
async def test_the_only_provider_with_answers_is_waited_for(check, web, wikipedia, other):
    web.hits.clear()
    web.engine.script = [Response(status=403)] * 100 if other == "refused" else []
    wikipedia.script = [Response(status=429, headers={"Retry-After": "1"})] * 2
    providers = ["wikipedia"] if other == "none" else ["searxng", "wikipedia"]
    (result,) = await check([BRIDGE], patience=0.01, rates={"wikipedia": 300}, providers=providers)
    assert "/wiki/Skarne" in result.evidence[0].url
    assert other == "empty" or not any("skipped" in message for message in skipped(result))


async def test_a_resume_skips_the_same_searches_and_pays_for_no_call_again(check, server, wikipedia):
    wikipedia.script = [HANG] * 100
    server.first("judge", error(400, "No."))
    (failed,) = await check([BRIDGE], patience=0.5, **server.settings)
    wikipedia.script, before = [], len(server.calls)
    (done,) = await check([BRIDGE], patience=0.5, **server.settings)
    assert (failed.status, "search_incomplete" in codes(done)) == ("failed", True)
    assert [call.name for call in server.calls[before:]] == ["judge"]


async def test_a_resume_does_not_wait_for_a_provider_that_had_failed(check, server, wikipedia, replays):
    wikipedia.script = [Response(status=403)] * 100
    server.first("judge", error(400, "No."))
    await check([BRIDGE], patience=600, **server.settings)
    wikipedia.script = [Response(status=429, headers={"Retry-After": "30"})] * 100
    results = await check([BRIDGE], patience=600, rates={"wikipedia": ONE_AN_HOUR}, **server.settings)
    assert skipped(results[0]) == ["Some searches were skipped (wikipedia: too slow)."]
    replays(results)
