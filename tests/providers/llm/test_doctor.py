"""`factwright doctor` calls each model, and says what it found."""

import pytest

from tests.support.model_server import completion
from tests.support.model_services import Anthropic, LlamaCpp, Ollama, on


@pytest.fixture
def doctor(server, cli):
    def findings(*flags, code=0):
        given = [word for name, x in server.settings.items() for word in (f"--{name.replace('_', '-')}", x)]
        return [x["detail"] for x in cli("doctor", *given, *flags, "--json", code=code).json if x["name"] == "model"]

    return findings


def test_one_small_call_for_each_way_in_which_a_model_is_used(server, doctor):
    tokens = [{"token": x, "logprob": 0.0, "bytes": None, "top_logprobs": []} for x in ('{"chosen": "', "A", '"}')]
    tokens[1]["top_logprobs"] = [{"token": "B", "logprob": -9.0, "bytes": None}]
    server.habits["doctor"] = lambda call: completion('{"chosen": "A"}', logprobs={"content": tokens})
    server.thinking, server.context = 500, 32_768
    others, judge = doctor("--set", "llm.judge_thinking=off")
    assert [(call.tokens < 50, len(call.images)) for call in server.calls] == [(True, 1)] * 2
    assert judge.splitlines() == [
        "acme/checker-9b (judge) answered.",
        "Structured output: enforced by schema; pictures: yes; log-probabilities: yes; thinking: none seen; "
        "context length: 32,768 tokens.",
    ]
    assert all(
        x in others for x in ("(planner, search, learner, writer, extractor)", "thinking: yes", "Set llm.thinking=off")
    )


@on(Ollama, LlamaCpp)
def test_a_small_blind_model_gets_the_settings_to_use(server, doctor):
    server.context = 4096
    (said,) = doctor()
    longer = "OLLAMA_CONTEXT_LENGTH" if isinstance(server, Ollama) else "Serve it with a longer one"
    assert all(x in said for x in ("pictures: no", "llm.images=0", "4,096 tokens", longer, "The judge will vote"))


@on(Anthropic)
def test_a_hosted_model_is_called_too(server, doctor):
    assert "context length: 1,000,000 tokens" in doctor()[0]
    server.habits["doctor"] = lambda call: server.error(400, "Your credit balance is too low.")
    assert "Add credit" in doctor(code=2)[0]


def test_a_server_that_ignores_schemas_is_found_out(server, doctor):
    server.habits["doctor"] = lambda call: {"chosen": "A"} if "chosen" in call.system else completion('{"answer": "A"}')
    assert "Structured output: not enforced" in doctor()[0]
