"""On real Ray: whatever is killed, the same command gives the same results and pays for nothing twice."""

import collections
import json
import os
import queue
import signal
import threading

import msgspec
import pytest

import factwright as api
from tests.support.helpers import CORPUS
from tests.support.in_process import run_claims
from tests.support.model_server import HABITS
from tests.support.processes import Running, factwright

ROLES = ["journal", "gate", "index", "models", "search", "planner", "judge", "encoders"]
CLAIMS = [f"The Skarne harbour bridge opened in {1930 + n}." for n in range(len(ROLES) + 3)]


def substance(results):
    return [msgspec.structs.replace(x, usage=msgspec.structs.replace(x.usage, seconds=0)) for x in results]


@pytest.fixture
async def undisturbed(server, tmp_path):
    results = await run_claims(CLAIMS, tmp_path / "undisturbed", corpus=CORPUS, **server.settings)
    server.calls.clear()
    return results


def test_two_actors_and_then_the_driver(server, tmp_path):
    """The quick one. Each claim after the first is held in a model call while something is killed."""
    (tmp_path / "claims.txt").write_text("\n".join(CLAIMS[:3]))
    command = ["run", tmp_path / "claims.txt", "--corpus", CORPUS, "--out", tmp_path / "run", *server.flags]
    command += ["--concurrency", "1", "--set", "search.passages=2", "--json"]
    waiting, held = queue.Queue(), {}

    def holding(call):
        if call.claim not in (CLAIMS[0], *held):
            held[call.claim] = repr(call.body)
            waiting.put(release := threading.Event())
            release.wait(300)
        return HABITS[call.name](call)

    server.habits["research"] = holding
    with Running(*command) as run:
        release = waiting.get(timeout=300)
        for role in ("models", "planner"):  # the new planner asks again for all that the old models actor answered
            run.actor(role).kill()
        release.set()
        release = waiting.get(timeout=300)
        run.look()
        run.driver.kill()
        run.end()
        release.set()
    finished = api.results(tmp_path / "run")
    assert [result.status for result in finished] == ["done", "done"]

    resumed = factwright(*command)
    assert (resumed.returncode, json.loads(resumed.stdout)["done"]) == (0, 3), resumed.stderr
    assert api.results(tmp_path / "run")[:2] == finished
    sent = collections.Counter(repr(call.body) for call in server.calls)
    assert {body for body, times in sent.items() if times > 1} == set(held.values())


@pytest.mark.slow
def test_the_driver_and_every_actor(server, undisturbed, tmp_path):
    (tmp_path / "claims.txt").write_text("\n".join(CLAIMS))
    command = ["run", tmp_path / "claims.txt", "--corpus", CORPUS, "--out", tmp_path / "run", *server.flags]
    command += ["--concurrency", "1", "--set", "run_budget.calls=1000", "--json"]

    # Each claim but the first is held once in the middle of a model call, and something is killed meanwhile.
    waiting, held = queue.Queue(), {}

    def holding(call):
        role = dict(zip(CLAIMS[3:], ROLES, strict=True)).get(call.claim)
        if call.name == ("judge" if role == "judge" else "research") and call.claim not in (CLAIMS[0], *held):
            held[call.claim] = repr(call.body)
            waiting.put(release := threading.Event())
            release.wait(300)
        return HABITS[call.name](call)

    server.habits |= {"research": holding, "judge": holding}

    with Running(*command) as run:
        release = waiting.get(timeout=300)
        listening = [x.laddr.ip for process in run.look() for x in process.net_connections() if x.status == "LISTEN"]
        assert set(listening) <= {"127.0.0.1", "::ffff:127.0.0.1", "::1"}
        second = factwright(*command)
        assert (second.returncode, "in use by another run" in second.stderr) == (2, True)
        run.driver.kill()
        run.end()
        release.set()
    assert len(api.results(tmp_path / "run")) == 1

    with Running(*command) as run:
        release = waiting.get(timeout=300)
        run.look()
        os.killpg(run.driver.pid, signal.SIGINT)  # as Ctrl-C does
        code, stderr = run.end()
        release.set()
        assert (code, "Repeat the command" in stderr, "Traceback" in stderr) == (130, True, False)

    with Running(*command) as run:
        for role in ROLES:
            release = waiting.get(timeout=300)
            run.actor(role).kill()
            run.look()
            release.set()
        code, stderr = run.end()
        assert code == 0, stderr
        assert json.loads(run.stdout)["done"] == len(CLAIMS)

    assert substance(api.results(tmp_path / "run")) == substance(undisturbed)
    sent = collections.Counter(repr(call.body) for call in server.calls)
    assert {body for body, times in sent.items() if times > 1} <= set(held.values())
