"""How models misbehave, through litellm."""

import json
import sqlite3
import time
import zlib

import pytest

from factwright_core.errors import InputError
from tests.support.helpers import BRIDGE, JOBS, spans
from tests.support.model_server import HABITS, MODEL, completion, error, overflow
from tests.support.servers import DROP, Response

VERDICT = json.dumps({"rationale": "It opened then [E1].", "question": "", "label": "A"})


@pytest.mark.parametrize(
    "reply",
    [
        completion(f"Here you are:\n```json\n{VERDICT}\n```"),
        completion(None, reasoning=f"Let me think {{a}}. {VERDICT}"),
        completion("", reasoning_content=VERDICT),
        completion(f'<think>{{"rationale": "", "question": "", "label": "C"}}</think>{VERDICT}'),
    ],
)
async def test_json_in_an_odd_place_is_used(server, run, reply):
    server.first("judge", reply)
    (result,) = await run()
    assert (result.verdict.label, len(server.asked("judge"))) == ("true", 1)


@pytest.mark.parametrize(
    ("reply", "problem"),
    [
        (completion(None), "the reply is empty"),
        (completion('{"label":' + " " * 900, finish="length"), "tokens (llm.judge_tokens)"),
        (completion("{'rationale': str(1 + 1), 'label': 'A'}"), "not a JSON object"),
        (completion('{"rationale": "", "question": "", "label": "true"}'), "wrong at $.label"),
    ],
)
async def test_an_unusable_reply_is_retried_a_few_times_paid_for_and_never_reused(server, run, reply, problem):
    server.first("judge", *[reply] * 4)
    (failed,) = await run(**{"llm.attempts": 3})
    assert (failed.status, failed.verdict, len(server.asked("judge"))) == ("failed", None, 3)
    assert problem in failed.error
    assert problem in server.asked("judge")[1].prompt
    (done,) = await run()
    assert (done.status, len(server.asked("judge")), len(server.asked("research"))) == ("done", 5, 1)
    assert (done.usage.model_calls, done.usage.input_tokens) == (len(server.calls), 100 * len(server.calls))


@pytest.mark.parametrize("trouble", [error(503, "Loading"), DROP, Response("<html>Gateway</html>")])
async def test_an_outage_is_retried(server, run, trouble):
    server.first("opening", trouble)
    assert (await run())[0].status == "done"


async def test_one_429_pauses_the_provider_for_everyone(server, run, tmp_path):
    arrivals = []

    def opening(call):
        if call.claim == BRIDGE and not arrivals:
            arrivals.append(time.monotonic())
            return error(429, "Slow down", {"Retry-After": "2"})
        time.sleep(0.7)  # the other claim's call was already under way
        return HABITS["opening"](call)

    server.habits["opening"] = opening
    server.habits["research"] = lambda call: arrivals.append(time.monotonic()) or HABITS["research"](call)
    assert [result.status for result in await run(BRIDGE, JOBS)] == ["done", "done"]
    assert min(arrivals[1:]) - arrivals[0] >= 2


async def test_results_that_overflow_are_cut_down(server, run):
    server.habits["research"] = lambda call: overflow() if len(call.fenced("page")) > 1 else HABITS["research"](call)
    (result,) = await run()
    assert (result.status, len({item.url for item in result.evidence})) == ("done", 1)
    assert "left out here for lack of room" in server.asked("research")[-1].prompt


async def test_an_outage_is_waited_out_once_the_server_has_answered(server, run, monkeypatch):
    monkeypatch.setattr("factwright_cluster.services.models._PROBE_INTERVAL", 0.01)
    server.first("judge", *[error(503, "Loading")] * 20)
    assert (await run(**{"llm.attempts": 1}))[0].status == "done"

    server.habits["judge"] = lambda call: error(503, "Loading")
    assert "Loading" in (await run(BRIDGE, JOBS, **{"llm.attempts": 1, "llm.timeout": 2}))[1].error

    server.calls.clear()
    server.habits = dict.fromkeys(HABITS, server.habits["judge"])
    assert "Loading" in (await run(BRIDGE, JOBS, **{"llm.attempts": 1}))[1].error
    assert len(server.calls) == 1


@pytest.mark.parametrize("prompt", ["opening", "research", "judge"])
async def test_a_context_too_small_for_anything_names_the_cure(server, run, prompt):
    server.habits[prompt] = lambda call: overflow()
    assert "longer context" in (await run())[0].error


async def test_a_wrong_name_stops_the_run_and_can_be_corrected(run):
    with pytest.raises(InputError, match=r"does not exist.*Check the model's name"):
        await run(model="typo")
    assert (await run())[0].status == "done"


async def test_a_key_is_sent_and_never_recorded(server, run, tmp_path, monkeypatch):
    monkeypatch.setenv("MY_PASS", key := "sk-very-secret-123")
    server.first("judge", error(401, f"Incorrect key {key}"))
    with pytest.raises(InputError, match="Check the key") as raised:
        await run(models={MODEL: {"api_key_env": "MY_PASS"}})
    assert server.requests[0].headers["Authorization"] == f"Bearer {key}"
    blobs = sqlite3.connect(tmp_path / "run" / "trace.sqlite").execute("SELECT data FROM blobs")
    stored = [zlib.decompress(blob) for (blob,) in blobs] + [x.read_bytes() for x in (tmp_path / "run").iterdir()]
    assert key.encode() not in b"".join(stored) + str(raised.value).encode()
    assert any("[hidden]" in (span["error"] or "") for span in spans(tmp_path / "run"))


async def test_another_providers_key_does_not_go_to_a_users_server(server, run, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "sk-for-openai-only")
    await run()
    assert not any("sk-for" in request.headers.get("Authorization", "") for request in server.requests)
