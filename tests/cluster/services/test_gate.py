import asyncio
import itertools
import time

import pytest

from factwright import results
from factwright.config import load_settings
from factwright.inputs import load_setup
from factwright_cluster.runtime import actor_pools
from factwright_core.errors import InputError, RunBudgetError, WithdrawnError
from factwright_core.messages.gate import Wait, Withdraw
from factwright_core.messages.wire import Header
from factwright_core.runtime.context import Context
from factwright_core.runtime.tasks import cancel
from tests.support.helpers import BRIDGE, CORPUS, codes, spans
from tests.support.in_process import run_claims, start_in_process
from tests.support.model_server import MODEL, move, search
from tests.support.servers import article

CLAIMS = [f"The Skarne harbour bridge opened in {year}." for year in range(1931, 1935)]
PRICES = {MODEL: {"input_price": 1000, "output_price": 0}}


@pytest.mark.parametrize(("budget", "most_calls"), [({"calls": 11}, 11), ({"tokens": 3500}, 31), ({"cost": 1.5}, 15)])
async def test_a_spent_run_budget_ends_the_run_resumably(server, tmp_path, budget, most_calls):
    settings = {"corpus": CORPUS, "workers": 2, "models": PRICES, **server.settings}
    with pytest.raises(RunBudgetError, match=f"run_budget.{next(iter(budget))}"):
        await run_claims(CLAIMS, tmp_path / "run", run_budget=budget, **settings)
    assert 0 < len(server.calls) <= most_calls
    assert all(result.status == "done" for result in results(tmp_path / "run"))

    finished = await run_claims(CLAIMS, tmp_path / "run", **settings)
    assert [result.status for result in finished] == ["done"] * 4
    assert len({repr(call.body) for call in server.calls}) == len(server.calls)
    assert sum(result.usage.cost for result in finished) == pytest.approx(0.1 * len(server.calls))


@pytest.mark.parametrize("calls", [1, 2, 3, 5])
async def test_a_spent_claim_budget_leaves_room_for_a_partial_verdict(server, tmp_path, calls):
    server.habits["research"] = lambda call: move(call, search=[search(f"bridge {len(call.said)}")])
    (result,) = await run_claims(
        [BRIDGE], tmp_path / "run", corpus=CORPUS, claim_budget={"calls": calls}, **server.settings
    )
    assert (result.status, len(server.calls), server.calls[-1].name) == ("partial", calls, "judge")
    assert "budget_spent" in codes(result)
    assert bool(result.evidence) == (calls >= 2)


async def test_searches_and_fetches_have_budgets(web):
    for n in range(5):
        web.publish(f"/{n}", article("Bridge", f"Span {n} of the Skarne harbour bridge was finished in 193{n}."))
    result = await web.check(BRIDGE, workers=2, claim_budget={"searches": 1, "fetches": 2})
    assert len({request.query["q"] for request in web.engine.requests}) == 1
    assert len([path for path in web.site.paths if path != "/robots.txt"]) == 2
    assert (result.status, sum(x.outcome in ("read", "used") for x in result.sources)) == ("partial", 2)


async def test_a_cost_budget_needs_a_price(server, tmp_path):
    with pytest.raises(InputError, match="input_price"):
        await run_claims([BRIDGE], tmp_path / "run", corpus=CORPUS, run_budget={"cost": 1}, **server.settings)


async def test_a_hosts_rate_holds_across_actors(web):
    arrivals = []
    for n in range(5):
        web.publish(f"/{n}", lambda request: arrivals.append(time.monotonic()) or article("Bridge", BRIDGE))
    started = time.monotonic()
    await web.check(BRIDGE, workers=3, **{"http.host_interval": 0.3})
    assert all(when - started >= 0.3 * n for when, n in zip(arrivals, itertools.count(1)))
    assert len(arrivals) == 5


async def test_a_step_withdraws_only_its_own_optional_waits_and_they_leave_the_queue():
    async with start_in_process(load_setup(load_settings({})), [actor_pools.GATE]) as actors:
        own, other = (Context(actors, Header(claim=name)) for name in "ab")
        optional, needed = (Wait(key="slow", interval=1000, optional=x) for x in (True, False))
        await own.call(optional)
        queue = [(own, optional), (own, optional), (other, optional), (own, needed), (own, optional)]
        waits = [asyncio.ensure_future(ctx.call(wait)) for ctx, wait in queue]
        await asyncio.sleep(0)
        await own.call(Withdraw(beyond=1500))
        for wait in waits[1], waits[4]:
            with pytest.raises(WithdrawnError):
                await wait
        lane = actors.handles["gate"][0].actor._lanes["slow"]
        assert ([wait.done() for wait in waits], len(lane.waiting)) == ([False, True, False, False, True], 3)
        await cancel(waits)
        assert not lane.waiting


async def test_a_models_rate_holds_across_actors(server, tmp_path):
    table = {MODEL: {"requests_per_minute": 200}}
    await run_claims(CLAIMS[:2], tmp_path / "run", corpus=CORPUS, workers=2, models=table, **server.settings)
    chats = [span for span in spans(tmp_path / "run") if span["name"].startswith("chat")]
    assert max(x["end_ns"] for x in chats) - min(x["start_ns"] for x in chats) >= 0.3e9 * (len(chats) - 1)
