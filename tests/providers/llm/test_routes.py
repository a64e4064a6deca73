"""Each model's requests go to its own place."""

import json

import pytest

from tests.support.helpers import BRIDGE, CORPUS
from tests.support.model_server import MODEL
from tests.support.model_services import KEY, Anthropic, Gemini, LlamaCpp, OpenAi, OpenRouter, Vllm, on
from tests.support.servers import Response, as_json


@pytest.fixture
def own():
    with Vllm() as running:
        yield running


def names(server):
    return [call.name for call in server.calls]


@on(Anthropic, Gemini, OpenAi, OpenRouter)
def test_a_hosted_judge_does_not_go_to_the_users_server_nor_does_its_key(server, own, cli, tmp_path):
    flags = ["--corpus", CORPUS, "--set", "llm.judge_samples=1"]
    cli("check", BRIDGE, *own.flags, "--judge", server.model, *flags, "--out", tmp_path / "run")
    cli("rescore", tmp_path / "run", "--out", tmp_path / "again")
    assert (names(own), names(server)) == (["opening", "research"], ["judge", "judge"])
    assert not any(KEY in str(request.headers) for request in own.requests)


@on(Gemini)
async def test_a_hosted_planner_does_not_go_to_the_judges_server(server, own, run):
    await run(judge=MODEL, api_base=own.settings["api_base"])
    assert (names(own), names(server)) == (["judge"], ["opening", "research"])


@on(Anthropic)
async def test_a_proxy_for_hosted_models_gets_them_all(server, run):
    with Anthropic() as proxy:
        await run(judge="anthropic/claude-sonnet-5-5", api_base=proxy.url)
    assert (names(proxy), server.requests) == (["opening", "research", "judge"], [])


@on(OpenAi)
@pytest.mark.parametrize(
    ("model", "judge", "listed"),
    [
        ("openai/ours", None, []),
        ("openai/gpt-4o", None, []),
        ("ours", "openai/theirs", []),
        ("ours", "openai/gpt-4o", ["gpt-4o"]),
    ],
)
async def test_an_openai_name_still_goes_to_the_server_that_is_given(server, run, model, judge, listed):
    with LlamaCpp() as proxy:
        serve, cards = proxy.serve, as_json({"data": [{"id": name} for name in ("ours", *listed)]})
        proxy.serve = lambda request: cards if request.method == "GET" else serve(request)
        await run(model=model, judge=judge, api_base=proxy.settings["api_base"])
    assert (names(proxy), server.requests) == (["opening", "research", "judge"], [])


@on(Gemini)
def test_a_run_of_the_local_reasoner_is_rescored_by_a_served_judge_and_a_hosted_one(server, own, cli, tmp_path):
    cli("check", BRIDGE, "--corpus", CORPUS, "--preset", "fast", "--out", tmp_path / "run")
    rescore = ["rescore", tmp_path / "run", "--api-base", own.settings["api_base"], "--set", "llm.judge_samples=1"]
    cli(*rescore, "--judge", MODEL, "--out", tmp_path / "one")
    cli(*rescore, "--judge", MODEL, "--judge", server.model, "--judge", "local", "--out", tmp_path / "three")
    assert (names(own), names(server)) == (["judge", "judge"], ["judge"])
    assert "no model" in cli(*rescore, "--out", tmp_path / "none", code=2).err


@on(Anthropic)
def test_a_hosted_judge_rescores_at_its_provider_beside_the_parents_address_and_at_a_proxy_by_its_own(
    server, own, cli, tmp_path
):
    cli("check", BRIDGE, *own.flags, "--corpus", CORPUS, "--set", "llm.judge_samples=1", "--out", tmp_path / "run")
    rescore = ["rescore", tmp_path / "run", "--judge", server.model, "--api-base"]
    cli(*rescore, own.settings["api_base"], "--out", tmp_path / "hosted")
    with Anthropic() as proxy:
        serve = proxy.serve
        proxy.serve = lambda request: Response(status=404) if request.method == "GET" else serve(request)
        cli(*rescore, proxy.url, "--out", tmp_path / "proxied")
    assert (names(server), names(proxy)) == (["judge"], ["judge"])


@on(Gemini)
def test_a_hosted_model_in_place_of_the_configured_one_does_not_inherit_its_address(server, own, cli, monkeypatch):
    for name, value in own.settings.items():
        monkeypatch.setenv(f"FACTWRIGHT_{name.upper()}", value)
    cli("check", BRIDGE, "--corpus", CORPUS, "--model", server.model)
    assert (own.calls, names(server)[0]) == ([], "opening")


@on(Gemini)
def test_each_planner_and_judge_of_an_experiment_goes_to_its_own_place(server, own, cli, tmp_path):
    models = {"ours": MODEL, "theirs": server.model}
    settings = {"corpus": str(CORPUS), "api_base": own.settings["api_base"], "llm": {"judge_samples": 1}}
    settings["models"] = {MODEL: {"params": {"seed": 3}}}
    grid = {
        "claims": "claims.json",
        "settings": settings,
        "planners": models,
        "judges": models,
        "guidance": {"no": "none"},
    }
    (tmp_path / "claims.json").write_text(json.dumps([{"claim": BRIDGE, "label": "true"}]))
    (tmp_path / "grid.yaml").write_text(json.dumps(grid))
    cli("experiment", tmp_path / "grid.yaml", "--out", tmp_path / "out")
    assert sorted(names(own)) == sorted(names(server)) == [*["judge"] * 3, "opening", "research"]
    assert {call.body["seed"] for call in own.calls} == {3}
