"""Servers that do not take all that we would like to send."""

import pytest

from factwright_core.domain.claims import Claim
from tests.providers.media.pictures import saved, scene
from tests.support.helpers import BRIDGE, JOBS, codes, spans
from tests.support.model_server import HABITS, Call, completion, error, move, search
from tests.support.model_services import SERVICES, Anthropic, Gemini, LlamaCpp, Ollama, OpenAi, OpenRouter, Vllm, on

SEEING = {"media.geolocator": "", "llm.images": 3}


def refuse(server, objection):
    """`objection` gives an error for a request's body, or None."""
    serve = server.serve
    server.serve = lambda request: objection(request.json) or serve(request)


@pytest.fixture
def pictures(tmp_path):
    def claim(name, *seeds):
        files = [tmp_path / f"{seed}.jpg" for seed in seeds]
        for seed, file in zip(seeds, files, strict=True):
            file.write_bytes(saved(scene(seed)))
        return Claim(id=name, text=f"{BRIDGE} See {name}.", media=tuple(map(str, files)))

    return claim


@pytest.mark.parametrize(
    ("refused", "message"),
    [
        (
            {"json_schema"},
            "Invalid parameter: 'response_format' of type 'json_schema' is not supported with this model.",
        ),
        ({"json_schema"}, "The specified schema produces a constraint that has too many states for serving."),
        ({"json_schema", "json_object"}, "This response_format type is unavailable now"),
    ],
)
async def test_without_schemas_the_prompt_holds_it_and_the_server_is_asked_only_once(server, run, refused, message):
    refuse(server, lambda body: body.get("response_format", {}).get("type") in refused and error(400, message))
    assert [x.status for x in await run(BRIDGE, JOBS, concurrency=1)] == ["done", "done"]
    assert len(server.requests) == len(server.calls) + len(refused)
    assert server.calls[-1].body.get("response_format") == (None if len(refused) == 2 else {"type": "json_object"})


async def test_a_server_that_ignores_the_schema_is_given_it_in_words(server, run):
    server.habits["opening"] = lambda x: (
        HABITS["opening"](x) if '"required"' in x.system else completion('{"reading": 1}')
    )
    assert (await run(BRIDGE, JOBS, concurrency=1))[1].reading == "As it stands."
    assert len(server.asked("opening")) == 3


@on(OpenAi)
@pytest.mark.parametrize(("thinking", "basis"), [(None, "samples"), ("off", "logprobs")])
async def test_a_reasoning_model_under_a_name_that_litellm_does_not_know(server, run, thinking, basis):
    """It wants `max_completion_tokens`, has a fixed temperature, and gives five log-probabilities or none."""
    given = {"model": "our-deployment", "api_base": server.url, "llm.thinking": thinking}
    results = await run(
        BRIDGE, JOBS, **given, models={"our-deployment": {"api_key_env": "OPENAI_API_KEY"}}, concurrency=1
    )
    assert [x.verdict.basis for x in results] == [basis] * 2
    assert len(server.requests) == len(server.calls) + 3


async def test_a_concession_that_did_not_help_is_not_kept(server, run):
    refuse(server, lambda body: BRIDGE in Call(body).claim and error(400, "Something about temperature or the schema"))
    assert [x.status for x in await run(BRIDGE, JOBS, concurrency=1)] == ["failed", "done"]
    assert all("temperature" in x.body and "json_schema" in x.body["response_format"] for x in server.calls)


@on(Vllm, Anthropic, Gemini)
async def test_one_rejected_picture_is_left_out_and_no_other(server, run, pictures):
    def choosy(call):
        bad.extend(call.images[1:2] if not bad else [])
        return error(400, "Could not process image") if bad[0] in call.images else usual(call)

    bad, usual = [], server.reply
    server.reply = choosy
    first, second = await run(pictures("a", 1, 2, 3), pictures("b", 4, 5, 6), concurrency=1, **SEEING)
    judged = {call.claim[-2]: call for call in server.asked("judge")}
    assert (len(judged["a"].images), len(judged["b"].images)) == (2, 3)
    assert "in order: picture 1; picture 3." in judged["a"].prompt
    assert ("pictures_unseen" in codes(first), "pictures_unseen" in codes(second)) == (True, False)
    assert len(server.asked("describe")) == 5 + 1  # and one that finds that the words are not at fault


@on(LlamaCpp, OpenRouter, Ollama)
async def test_a_model_that_cannot_see_is_not_quoted_on_a_picture_nor_told_that_it_has_one(server, run, pictures):
    (result,) = await run(pictures("a", 1), **SEEING)
    assert (result.status, "pictures_unseen" in codes(result)) == ("done", True)
    assert not any("vision model" in item.quote for item in result.evidence)
    assert "pictures above" not in server.asked("judge")[0].prompt


@on(Ollama)
@pytest.mark.parametrize("sees", [True, False])
async def test_ollama_is_asked_whether_a_model_sees_at_its_openai_address_too(server, run, pictures, sees):
    server.sees = sees
    (result,) = await run(pictures("a", 1), model="checker", api_base=f"{server.url}/v1", **SEEING)
    assert any("vision model" in item.quote for item in result.evidence) == sees


@on(Ollama)
@pytest.mark.parametrize("model", ["ollama_chat/checker", "ollama/checker", "checker"])
async def test_a_prompt_that_ollama_would_cut_is_trimmed_by_us(server, run, tmp_path, model):
    from tests.support.helpers import write_corpus

    pages = (
        {
            "url": f"https://news.test/{n}",
            "text": f"Skarne bridge, part {n}. " + " ".join(f"In {n}{x} it was so." for x in range(55)),
        }
        for n in range(20)
    )
    server.context = 3072
    server.turns(lambda call: move(call, search=[search("Skarne part")]))
    (result,) = await run(
        corpus=write_corpus(tmp_path / "long.jsonl", *pages),
        model=model,
        api_base=f"{server.url}/v1",
        **{"search.shown": 9},
    )
    assert (result.verdict.label, "research_unfinished" in codes(result)) == ("true", False)
    assert "OLLAMA_CONTEXT_LENGTH" in next(x.message for x in result.notices if x.code == "context_short")


@on(Vllm, LlamaCpp)
async def test_a_cap_that_the_server_lowers_to_fit_is_an_overflow(server, run):
    def wordy(call):
        if len(call.fenced("evidence")) > 4:
            server.context = call.tokens + 50
        return {"rationale": "It opened then [E1]. " * 20, "question": "", "label": "A"}

    server.habits["judge"] = wordy
    (result,) = await run()
    assert (result.status, "evidence_trimmed" in codes(result)) == ("done", True)
    assert {call.cap for call in server.asked("judge")} == {1024}


@on(LlamaCpp)
async def test_a_cap_is_not_raised_again_once_the_context_is_what_ends_the_reply(server, run):
    def wordy(call):
        if long := len(call.fenced("evidence")) > 4:
            server.context = call.tokens + 1200
        return {"rationale": "It opened then [E1]. " * (300 if long else 1), "question": "", "label": "A"}

    server.habits["judge"] = wordy
    assert (await run())[0].status == "done"
    assert max(call.cap for call in server.asked("judge")) == 2048


@on(Vllm, LlamaCpp, Ollama)
async def test_a_context_that_is_too_small_names_the_cure_and_the_cure_works(server, run):
    server.context = 600
    assert "longer context" in (await run())[0].error
    server.context = 32_768
    (result,) = await run()
    assert (result.status, result.notices) == ("done", ())


@on(*SERVICES)
async def test_spans_name_the_provider(server, run, tmp_path):
    await run()
    expected = {Gemini: "gcp.gemini", Vllm: "hosted_vllm", LlamaCpp: "hosted_vllm"}.get(
        type(server), type(server).__name__.lower()
    )
    named = {(x["name"].split()[0], x["attributes"].get("gen_ai.provider.name")) for x in spans(tmp_path / "run")}
    assert {pair for pair in named if pair[0] in ("chat", "invoke_agent")} == {
        ("chat", expected),
        ("invoke_agent", "factwright"),
    }
