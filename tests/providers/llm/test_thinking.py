"""Models that think, and the parameters that users set."""

import pytest

from factwright_core.errors import InputError
from tests.support.helpers import BRIDGE, CORPUS, JOBS, spans
from tests.support.model_server import MODEL, completion, error
from tests.support.model_services import SERVICES, Anthropic, Ollama, OpenAi, OpenRouter, on


@on(*SERVICES)
async def test_a_model_that_thinks_by_default_is_cut_off_at_most_once(server, run, tmp_path):
    server.thinking = 3000
    results = await run(BRIDGE, JOBS, concurrency=1)
    assert [(x.status, x.verdict.label) for x in results] == [("done", "true")] * 2
    assert all(server.thought)
    assert len([span for span in spans(tmp_path / "run") if span["error"]]) <= 1


@on(*SERVICES)
async def test_each_role_thinks_as_it_is_told(server, run):
    server.thinking = 12_000
    (result,) = await run(**{"llm.thinking": "off", "llm.judge_thinking": "high"})
    assert result.status == "done"
    thought = [(call.name, x) for call, x in zip(server.calls, server.thought, strict=True)]
    assert thought == [("opening", False), ("research", False), ("judge", True)]
    assert server.calls[0].cap == 1024


@on(OpenRouter)
async def test_a_model_that_cannot_stop_thinking_thinks_little(server, run):
    server.thinking, server.must_think = 3000, True
    assert (await run(**{"llm.thinking": "off"}))[0].status == "done"
    assert [request.json["reasoning_effort"] for request in server.requests].count("none") == 1
    assert {call.body["reasoning_effort"] for call in server.calls} == {"low"}


@on(OpenAi)
async def test_off_is_not_dropped_for_a_model_that_is_known_to_think_always(server, run):
    await run(model="openai/gpt-6.2-sol", **{"llm.thinking": "off"})
    assert {request.json["reasoning_effort"] for request in server.requests} == {"low"}


@on(Ollama)
async def test_a_model_that_cannot_think_still_answers(server, run):
    assert (await run(**{"llm.thinking": "high"}))[0].status == "done"


async def test_a_long_answer_that_is_cut_off_is_asked_for_with_more(server, run):
    server.habits["judge"] = lambda call: {"rationale": "It opened then [E1]. " * 300, "question": "", "label": "A"}
    assert (await run())[0].status == "done"
    assert [call.cap for call in server.asked("judge")] == [1024, 2048]


async def test_thinking_that_never_ends_fails_the_claim_and_names_the_setting(server, run):
    server.habits["judge"] = lambda call: completion(None, "length", reasoning="Hmm.", tokens=(9, call.cap))
    server.written = lambda call, thinks: server.reply(call)
    assert "llm.thinking" in (await run())[0].error
    assert [call.cap for call in server.asked("judge")] == [1024, 9216, 18_432, 33_792]


@pytest.mark.parametrize("lowers_the_cap", [True, False])
async def test_room_for_thinking_gives_way_to_the_evidence_in_a_small_context(server, run, lowers_the_cap):
    server.thinking, server.context, server.lowers_the_cap = 500, 8192, lowers_the_cap
    (result,) = await run(**{"llm.thinking": "high"})
    assert (result.status, result.notices, len(server.calls)) == ("done", (), 3)


async def test_room_for_thinking_gives_way_to_a_budget(server, run):
    server.thinking = 300
    (result,) = await run(**{"llm.thinking": "high", "claim_budget.tokens": 12_000})
    assert result.status == "done"


async def test_parameters_go_through_litellm_and_belong_to_the_run(server, run):
    params = {"temperature": 0.6, "seed": 7, "top_k": 20, "reasoning_effort": "low"}
    await run(models={MODEL: {"params": params}})
    assert all(params.items() <= call.body.items() for call in server.calls)
    for change in ({"models": {MODEL: {"params": params | {"seed": 8}}}}, {"llm.judge_thinking": "off"}):
        with pytest.raises(InputError, match=r"other settings \((params|thinking.judge)\)"):
            await run(**{"models": {MODEL: {"params": params}}} | change)


@on(Anthropic)
async def test_litellm_maps_a_parameter_and_the_user_hears_of_one_that_it_drops(server, run, caplog):
    await run(models={server.model: {"params": {"reasoning_effort": "low", "seed": 7}}})
    assert {request.json["output_config"]["effort"] for request in server.requests} == {"low"}
    assert [x for x in caplog.messages if "left out" in x] == [
        f"{server.model} does not take seed = 7, so it is left out."
    ]


async def test_votes_differ_under_a_fixed_seed_and_temperature(server, run):
    server.habits["judge"] = lambda call: {"rationale": "It opened then [E1].", "question": "", "label": "A"}
    await run(models={MODEL: {"params": {"seed": 7, "temperature": 0}}}, **{"llm.judge_samples": 3})
    assert sorted((x.body["seed"], x.body["temperature"]) for x in server.asked("judge")) == [(7, 0), (8, 1), (9, 1)]


async def test_a_parameter_that_cannot_work_stops_the_run(server, run):
    with pytest.raises(InputError, match=r"cannot hold max_tokens. Set llm.judge_tokens"):
        await run(models={MODEL: {"params": {"max_tokens": 9}}})
    server.habits["opening"] = lambda call: error(400, "temperature must be in [0, 2]")
    with pytest.raises(InputError, match="Change or remove temperature"):
        await run(models={MODEL: {"params": {"temperature": 9}}})


def test_a_derived_run_keeps_plain_parameters_and_the_record_no_others(server, cli, tmp_path):
    given = [f"models.{MODEL}.params.{x}" for x in ("temperature=0.6", "cache_salt=a-secret")]
    flags = [*server.flags, "--corpus", CORPUS, "--set", given[0], "--set", given[1], "--set", "llm.thinking=low"]
    cli("check", BRIDGE, *flags, "--out", tmp_path / "run")
    cli("replay", tmp_path / "run", "--out", tmp_path / "replayed")
    cli("rescore", tmp_path / "run", "--out", tmp_path / "rescored")
    first, again = (call.body for call in server.asked("judge"))
    assert (first["temperature"], first.pop("cache_salt")) == (0.6, "a-secret")
    assert again | {"messages": []} == first | {"messages": []}
