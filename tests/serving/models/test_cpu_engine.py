"""The CPU engine with untrained models, behind its routes and our own client."""

import asyncio
import json
import math
import socket
import threading
from pathlib import Path
from types import SimpleNamespace

import httpx
import jsonschema
import msgspec
import pytest
import uvicorn

from factwright.config import load_settings
from factwright_actors.common.schemas import one_of, record, words
from factwright_core.errors import InputError
from factwright_core.messages.models import Complete, Turn
from factwright_providers.llm.client import LanguageModel
from factwright_serving.models.cpu.chat_model import ChatModel
from factwright_serving.models.cpu.request import ChatRequest
from factwright_serving.models.cpu.routes import routes
from factwright_serving.models.models_file import Model

VERDICT = record(rationale=words(30) | {"minLength": 5}, label=one_of("ABC"))
ENDLESS = {"type": "string", "minLength": 9000}
HELLO = {"model": "tiny", "messages": [{"role": "user", "content": "Hello"}], "max_tokens": 4}


@pytest.fixture(scope="module")
def llama(untrained):
    return untrained()


@pytest.fixture
async def base(llama):
    app = routes({"tiny": load(llama, context=2000)})
    server = uvicorn.Server(uvicorn.Config(app, log_level="critical"))
    with socket.create_server(("127.0.0.1", 0)) as listener:
        serving = asyncio.create_task(server.serve([listener]))
        yield f"http://127.0.0.1:{listener.getsockname()[1]}/v1"
        server.should_exit = True
        await serving


def load(source, **keys):
    return ChatModel(Model(name="tiny", source=source, **keys))


async def ask(model, text, **more):
    body = HELLO | {"messages": [{"role": "user", "content": text}], "temperature": 0, "max_tokens": 12} | more
    reply = await model.complete(msgspec.convert(body, ChatRequest))
    (choice,) = reply["choices"]
    logprobs = choice["logprobs"] and choice["logprobs"]["content"]
    return SimpleNamespace(
        text=choice["message"]["content"], finish=choice["finish_reason"], logprobs=logprobs, **reply["usage"]
    )


def held_to(schema):
    return {"type": "json_schema", "json_schema": {"schema": schema}}


def watched(model):
    """How many tokens each whole pass of the model has read."""
    sizes = []
    model._model.register_forward_hook(
        lambda _, args, kwargs, output: sizes.append(kwargs["input_ids"].numel()), with_kwargs=True
    )
    return sizes


async def test_our_client_gets_json_letter_odds_usage_and_the_errors_that_it_knows(base):
    settings = load_settings({"model": "tiny", "api_base": base})
    models = LanguageModel(settings, "tiny")

    schema = record(label=one_of("ABC"))

    def judge(text, **more):
        turns = Turn("system", "Judge."), Turn("user", text)
        return Complete(
            model="tiny", asker="judge", name="v", turns=turns, schema=json.dumps(schema), choice="label", **more
        )

    attempt = await models.complete(judge("A claim."))
    verdict, odds = json.loads(attempt.completion.text), attempt.completion.choices
    jsonschema.validate(verdict, schema)
    assert odds.keys() == set("ABC") and max(odds, key=odds.get) == verdict["label"]
    assert sum(map(math.exp, odds.values())) == pytest.approx(1)
    assert attempt.spend.input_tokens == len("system: Judge.\nuser: A claim.\nassistant:")
    assert attempt.spend.output_tokens >= len('{"label": "A"}')

    assert (await models.complete(judge("A claim.", thinking="off"))).completion.text == attempt.completion.text
    assert (await models.complete(judge("A claim."), [b"a picture"])).completion.most_images == 0
    assert (await models.complete(judge("long " * 200))).completion.overflow
    unknown = (await LanguageModel(settings, "tiney").complete(judge("A claim."))).fault
    assert unknown.status == 404 and "Did you mean 'tiny'?" in unknown.message


async def test_the_routes_list_the_models_and_refuse_what_they_would_have_to_ignore(base):
    bad = {
        "unknown field `tools`": {"tools": []},
        "does not stream": {"stream": True},
        "$.max_tokens": {"max_tokens": 0},
        "$.messages": {"messages": []},
        "A user begins": {"messages": [{"role": "assistant", "content": "Hello"}]},
        "schema cannot be followed": {"response_format": held_to({"type": 1})},
        "`json_schema`": {"response_format": {"type": "json_schema"}},
    }
    async with httpx.AsyncClient(base_url=base, timeout=60) as client:
        assert [(x["id"], x["max_model_len"]) for x in (await client.get("/models")).json()["data"]] == [("tiny", 2000)]
        for message, change in bad.items():
            reply = await client.post("/chat/completions", json=HELLO | change)
            assert reply.status_code == 400 and message in reply.json()["error"]["message"]
        for body in (b"", b"[]", b'{"model": "\xff"}', b'{"model": ' + b"[" * 100_000):
            assert (await client.post("/chat/completions", content=body)).status_code == 400
        reply = (await client.post("/chat/completions", json=HELLO | {"stop": None, "temperature": 0})).json()
    assert (reply["choices"][0]["finish_reason"], reply["usage"]["completion_tokens"]) == ("length", 4)


@pytest.mark.parametrize(
    "shape",
    [{}, {"kind": "mistral", "sliding_window": 16}, {"kind": "lfm2", "layer_types": ["conv", "full_attention"]}],
    ids=["llama", "sliding window", "convolutions"],
)
async def test_each_of_several_requests_gets_what_transformers_writes_for_it_alone(untrained, shape):
    import transformers

    folder = untrained(**shape)
    model, texts = load(folder), ["Hi", "word " * 120, "Né à 東京", "Fourth"]
    replies = await asyncio.gather(*(ask(model, text, logprobs=True) for text in texts))

    tokenizer = transformers.AutoTokenizer.from_pretrained(folder)
    reference = transformers.AutoModelForCausalLM.from_pretrained(folder)
    for text, reply in zip(texts, replies, strict=True):
        prompt = tokenizer.apply_chat_template([{"role": "user", "content": text}], return_tensors="pt")
        alone = reference.generate(**prompt, max_new_tokens=12, output_logits=True, return_dict_in_generate=True)
        assert reply.text == tokenizer.decode(alone.sequences[0, reply.prompt_tokens :], skip_special_tokens=True)
        best = [float(logits[0].log_softmax(0).max()) for logits in alone.logits]
        assert [x["logprob"] for x in reply.logprobs] == pytest.approx(best[: len(reply.logprobs)], abs=1e-3)


async def test_a_cancelled_request_gives_up_its_place_and_its_neighbour_goes_on(llama):
    model = load(llama, context=16000)
    alone, sizes = await ask(model, "Hi", max_tokens=40), watched(model)
    endless = asyncio.create_task(ask(model, "Go on", max_tokens=9000, response_format=held_to(ENDLESS)))
    waiting = asyncio.create_task(ask(model, "word " * 100))
    neighbour = asyncio.create_task(ask(model, "Hi", max_tokens=40))
    while len(sizes) < 2:
        await asyncio.sleep(0.001)
    waiting.cancel()
    endless.cancel()
    assert await neighbour == alone
    assert len(sizes) < 1000 and max(sizes) < 500
    sizes.clear()
    await asyncio.gather(ask(model, "One"), ask(model, "Two"))
    assert len(sizes) == 24


async def test_a_cancelled_request_stops_in_the_middle_of_its_prompt(llama):
    model, reading, cancelled = load(llama), threading.Event(), threading.Event()

    def pause(*_):
        reading.set()
        cancelled.wait(60)

    model._model.model.layers[0].register_forward_hook(pause)
    sizes, long = watched(model), asyncio.create_task(ask(model, "word " * 100))
    await asyncio.to_thread(reading.wait, 60)
    long.cancel()
    await asyncio.wait([long])
    cancelled.set()
    reply = await ask(model, "Hi", max_tokens=1)
    assert sizes == [reply.prompt_tokens]


async def test_a_seed_repeats_a_draw_and_without_one_draws_differ(llama):
    models, seeds = [load(llama), load(llama)] * 2, (7, None, 7, None)
    draws = (ask(model, "Hi", temperature=2, seed=seed) for model, seed in zip(models, seeds, strict=True))
    replies = await asyncio.gather(*draws)
    assert replies[0] == replies[2] and replies[1] != replies[3]


async def test_log_probabilities_do_not_depend_on_the_temperature(llama):
    model, first = load(llama), {"max_tokens": 1, "logprobs": True, "top_logprobs": 5, "seed": 1}
    cold, hot = [(await ask(model, "Hi", temperature=x, **first)).logprobs[0]["top_logprobs"] for x in (0, 2)]
    assert cold == hot and len(cold) == 5


async def test_the_models_own_sampling_settings_are_not_used(untrained, llama):
    opinionated = untrained()
    settings = {"do_sample": True, "top_p": 0.1, "repetition_penalty": 5.0, "num_beams": 2, "eos_token_id": 256}
    Path(opinionated, "generation_config.json").write_text(json.dumps(settings))
    for draw in ({"temperature": 0}, {"temperature": 1, "seed": 3}):
        assert await ask(load(opinionated), "Hi", **draw) == await ask(load(llama), "Hi", **draw)


async def test_a_reply_that_completes_its_schema_on_the_last_token_is_finished(llama):
    model, exact = load(llama), held_to({"const": {"a": 1}})
    whole, cut = [await ask(model, "Hi", max_tokens=x, response_format=exact) for x in (8, 7)]
    assert (whole.text, whole.finish, cut.text, cut.finish) == ('{"a": 1}', "stop", '{"a": 1', "length")
    assert (await ask(model, "Hi", response_format={"type": "json_object"})).text.startswith("{")


def test_a_model_that_cannot_be_served_is_refused(untrained, llama, tmp_path):
    refused = {
        "has no chat template": {"source": untrained(template=None)},
        "reads at most 16384 tokens": {"source": llama, "context": 20000},
        "Cannot load": {"source": str(tmp_path)},
    }
    for message, keys in refused.items():
        with pytest.raises(InputError, match=message):
            load(**keys)
