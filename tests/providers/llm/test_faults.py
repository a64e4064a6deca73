"""Refusals, empty accounts and overload, in each service's own words."""

import asyncio
import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from factwright_core.errors import InputError, RunBudgetError
from tests.support.helpers import BRIDGE, CORPUS, JOBS, write_corpus
from tests.support.model_server import HABITS, completion, error
from tests.support.model_services import Anthropic, Gemini, Ollama, OpenAi, OpenRouter, Vllm, on
from tests.support.servers import DROP, HANG, Response

MODERATED = error(
    403,
    'qwen requires moderation. Your input was flagged for "violence". No credits were charged.',
    metadata={"reasons": ["violence"], "flagged_input": "temperature, image, insufficient credits"},
)
FILTERED = completion(None, "content_filter")
REFUSALS = [
    (OpenRouter, MODERATED),
    (Vllm, Response("<html>Access denied by the firewall</html>", 403)),
    (OpenAi, error(400, "Invalid prompt: your prompt was flagged as potentially violating our usage policy.")),
    (OpenAi, error(400, "The response was filtered due to the prompt.", code="content_filter")),
    (OpenAi, completion(None, refusal="I cannot help with that.")),
    (OpenAi, FILTERED),
    (Anthropic, FILTERED),
    (Anthropic, Anthropic.error(400, "Output blocked by content filtering policy")),
    (Gemini, FILTERED),
]
_QUOTA = "You exceeded your current quota, please check your plan and billing details."
VIOLENT = "Workers were beaten bloody when the Skarne harbour bridge opened in 1931."


def refuse(server, words, refusal):
    usual = server.reply
    server.reply = lambda call: refusal if words in call.prompt else usual(call)
    return usual


@pytest.fixture
def corpus(tmp_path):
    pages = [json.loads(line) for line in CORPUS.read_text(encoding="utf-8").splitlines()]
    violent = {"url": "https://rumours.test/riot", "text": VIOLENT}
    return write_corpus(tmp_path / "corpus.jsonl", violent, *[page for page in pages if "media" not in page])


@pytest.mark.parametrize(("server", "refusal"), REFUSALS, indirect=["server"])
async def test_a_refused_claim_says_so_and_the_run_goes_on_and_resumes(server, run, refusal):
    usual = refuse(server, f">\n{BRIDGE}\n</claim>", refusal)
    for _ in range(2):
        refused, other = await run(BRIDGE, JOBS, concurrency=1)
        assert (refused.status, other.status) == ("failed", "done")
        assert "or its provider refused the research prompt" in refused.error
    server.reply = usual
    assert (await run(BRIDGE, JOBS))[0].status == "done"


@pytest.mark.parametrize(("server", "refusal"), REFUSALS, indirect=["server"])
async def test_the_check_goes_on_without_a_refused_passage(server, run, corpus, refusal):
    refuse(server, "beaten bloody", refusal)
    (result,) = await run(corpus=corpus)
    assert (result.status, result.verdict.label, len({x.url for x in result.evidence}) > 1) == ("done", "true", True)
    (notice,) = result.notices
    assert (notice.code, "a passage of rumours.test/riot" in notice.message) == ("refused", True)


def test_a_judge_goes_on_without_a_refused_quote_and_the_run_replays(server, cli, corpus, tmp_path):
    flags = ["--corpus", corpus, "--judge", server.model, "--api-base", server.settings["api_base"], "--json"]
    refuse(server, "beaten bloody", MODERATED)
    result = cli("check", BRIDGE, *flags, "--out", tmp_path / "run").json
    assert {x["code"] for x in result["notices"]} & {"refused", "evidence_trimmed"} == {"refused"}
    assert result["evidence"] and VIOLENT not in [item["quote"] for item in result["evidence"]]
    cli("replay", tmp_path / "run", "--out", tmp_path / "again")
    again = json.loads((tmp_path / "again" / "results.jsonl").read_text())
    assert (again["verdict"], again["notices"]) == (result["verdict"], result["notices"])


async def test_a_judge_goes_on_without_refused_notes(server, run):
    server.habits["judge"] = lambda call: MODERATED if call.fenced("report") else HABITS["judge"](call)
    (result,) = await run()
    assert (result.status, "researchers' notes" in result.notices[0].message, bool(result.evidence)) == (
        "done",
        True,
        True,
    )


@given(st.lists(st.booleans(), min_size=1, max_size=24))
def test_exactly_the_refused_items_are_left_out_and_no_prompt_is_sent_twice(guilty):
    from factwright_actors.common.fitting import RefusedError, unrefused

    async def attempt(items):
        sent.append(tuple(items))
        if any(guilty[n] for n in items):
            raise RefusedError
        return list(items)

    sent = []
    found = asyncio.run(unrefused(range(len(guilty)), attempt))
    assert found.reply == list(found.kept) == [n for n, x in enumerate(guilty) if not x]
    assert list(found.refused) == [n for n, x in enumerate(guilty) if x]
    assert len(set(sent)) == len(sent) <= 2 + 2 * sum(guilty) * len(guilty).bit_length()


@pytest.mark.parametrize(
    ("server", "answer", "cure"),
    [
        (Vllm, error(403, "This key may not use the model"), "Check the key and its rights"),
        (Gemini, Gemini.error(400, "API key not valid. Please pass a valid API key."), "Check the key"),
        (Gemini, Gemini.error(404, "models/gemini-3-flash-preview is not found"), "Similar ones: gemini-"),
    ],
    indirect=["server"],
)
async def test_a_fault_of_the_settings_stops_the_run(server, run, answer, cure):
    refuse(server, "", answer)
    with pytest.raises(InputError, match=cure):
        await run()


@pytest.mark.parametrize(
    ("server", "answer"),
    [
        (OpenAi, error(429, _QUOTA, type="insufficient_quota")),
        (OpenAi, error(429, "The limit was reached.", code="project_spend_limit_exceeded")),
        (Anthropic, Anthropic.error(400, "Your credit balance is too low to access the Anthropic API.")),
        (Anthropic, Anthropic.error(429, "You have reached your API usage limits.", "rate_limit_error")),
        (Gemini, Gemini.error(429, "Your prepayment credits are depleted.")),
        (Gemini, Gemini.error(429, _QUOTA, {"quotaId": "GenerateRequestsPerDayPerProject"}, {"retryDelay": "1s"})),
        (OpenRouter, error(402, "This request requires more credits, or fewer max_tokens.")),
        (OpenRouter, error(403, "Key limit exceeded (total limit).")),
        (Vllm, error(402, "Pay up")),
        (Vllm, error(429, "Come back tomorrow", {"Retry-After": "50000"})),
    ],
    indirect=["server"],
)
async def test_an_empty_account_stops_the_run_which_then_resumes(server, run, answer):
    usual = refuse(server, JOBS, answer)
    claims = BRIDGE, JOBS, "Skarne has a harbour."
    with pytest.raises(RunBudgetError, match=r"Add credit.*repeat the command"):
        await run(*claims, concurrency=1, timeout=30)
    assert {call.claim for call in server.calls} == {BRIDGE}
    server.reply = usual
    assert [x.status for x in await run(*claims)] == ["done"] * 3
    assert len(server.asked("opening")) == 3


@pytest.mark.parametrize(
    ("server", "answer"),
    [
        (Gemini, Gemini.error(429, _QUOTA, {"quotaId": "GenerateRequestsPerMinutePerProject"}, {"retryDelay": "0.1s"})),
        (
            OpenRouter,
            error(402, "This would exceed your credits given your in-flight requests.", {"Retry-After": "0.1"}),
        ),
        (OpenRouter, error(400, "Grammar compilation rate limit exceeded.", {"Retry-After": "0.1"})),
    ],
    indirect=["server"],
)
async def test_a_limit_that_passes_is_no_empty_account(server, run, answer):
    server.first("opening", answer, answer)
    assert (await run(**{"llm.attempts": 1}))[0].reading == "As it stands."


BROKEN_OFF = Response(
    b'{"id":', headers={"Content-Length": "99", "Connection": "close"}, content_type="application/json"
)


@pytest.mark.parametrize(
    ("server", "answer", "prompt"),
    [
        (Anthropic, Anthropic.error(529, "Too much", "overloaded_error"), "opening"),
        (Gemini, Gemini.error(503, "This model is currently experiencing high demand."), "opening"),
        (Vllm, error(500, "AnthropicException - Overloaded"), "opening"),
        (OpenRouter, error(529, "Provider returned error"), "opening"),
        *((service, BROKEN_OFF, "opening") for service in (Vllm, OpenAi, Anthropic, Gemini)),
        (Gemini, DROP, "judge"),
    ],
    indirect=["server"],
)
async def test_overload_and_a_reply_that_breaks_off_are_waited_out(server, run, answer, prompt):
    server.first(prompt, *[answer] * 6)
    assert (await run(**{"llm.attempts": 2}))[0].status == "done"
    assert len(server.asked(prompt)) == 7


async def test_a_call_that_times_out_names_the_cure(server, run):
    server.script = [HANG]
    assert (
        "Raise llm.timeout, or lower --concurrency" in (await run(**{"llm.attempts": 1, "llm.timeout": 0.5}))[0].error
    )


@on(Ollama)
async def test_ollama_is_not_sent_more_claims_than_it_can_answer_in_time(server, run):
    await run(*(f"{BRIDGE} So {n} people say." for n in range(4)))
    assert [call.name for call in server.calls].index("judge") < [call.claim for call in server.calls].index(
        f"{BRIDGE} So 2 people say."
    )
