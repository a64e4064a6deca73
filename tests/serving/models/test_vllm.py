"""`serve-models` on real `ray.serve.llm` and vLLM, without a GPU. docs/models.md makes the environment."""

import concurrent.futures
import importlib.util
import json

import httpx
import jsonschema
import pytest

from factwright.config import load_settings
from factwright_cluster.runtime import ray_connection
from factwright_core.errors import InputError
from factwright_core.messages.models import Complete, Turn
from factwright_providers.llm.client import LanguageModel
from factwright_serving.models import hosting, models_file, vllm_config
from tests.serving.models.hosted import SMOL, check_a_claim, hosted, write_models_file
from tests.serving.models.test_models_file import EXAMPLES, ON_GPUS
from tests.support.model_server import PROMPTS

pytestmark = [
    pytest.mark.slow,
    pytest.mark.skipif(not importlib.util.find_spec("vllm"), reason="no vLLM: see Tests in docs/models.md"),
]

ON_THE_CPU = {
    "VLLM_TARGET_DEVICE": "cpu",
    "VLLM_HOST_IP": "127.0.0.1",
    "VLLM_CPU_KVCACHE_SPACE": "1",
    "VLLM_CPU_OMP_THREADS_BIND": "nobind",
    "GLOO_SOCKET_IFNAME": "lo",
    "OMP_NUM_THREADS": "2",
    "TORCHDYNAMO_DISABLE": "1",
}


@pytest.fixture(scope="module", autouse=True)
def on_the_cpu():
    with pytest.MonkeyPatch.context() as patch:
        for name, value in ON_THE_CPU.items():
            patch.setenv(name, value)
        yield


@pytest.fixture(scope="module")
def base(tmp_path_factory, own_settings):
    """With a second replica allowed, requests pass through the prefix router."""
    arguments = {"dtype": "float32", "enforce_eager": True, "default_chat_template_kwargs": {"enable_thinking": False}}
    model = SMOL | {"context": 4096, "gpus": 0, "replicas": {"max": 2}, "vllm": arguments}
    with hosted(write_models_file(tmp_path_factory.mktemp("models"), model)) as address:
        yield address


def test_ray_and_vllm_accept_the_examples_and_refuse_an_unknown_argument():
    from vllm.engine.arg_utils import AsyncEngineArgs
    from vllm.reasoning import ReasoningParserManager

    with ray_connection.connected(None):
        for wanted in map(models_file.load, ON_GPUS):
            vllm_config.application(wanted)
            for config in vllm_config.llm_configs(wanted):
                engine = config.get_engine_config()
                arguments = AsyncEngineArgs(**engine.engine_kwargs)
                assert [bundle["GPU"] for bundle in engine.placement_bundles] == [1] * arguments.tensor_parallel_size
                assert arguments.reasoning_parser in ReasoningParserManager.list_registered()
        with pytest.raises(InputError, match=r"model a: .*Unknown engine argument: enforce_eagre"):
            vllm_config.application(
                models_file.from_arguments({"models": [{"name": "a", "vllm": {"enforce_eagre": True}}]})
            )
        with (
            pytest.raises(InputError, match="start on 12 GPU"),
            hosting.hosted(models_file.load(EXAMPLES / "paper.yaml"), None, "127.0.0.1", 0),
        ):
            pass


def test_a_claim_is_checked(cli, base):
    assert check_a_claim(cli, base)["verdict"]["basis"] == "logprobs"


def test_every_schema_is_accepted(base, sent):
    def ask(call):
        """A short prompt in place of the real one, which takes this machine long to read."""
        body = call.body | {"model": "smol", "messages": [{"role": "user", "content": "Reply in JSON, briefly."}]}
        reply = httpx.post(f"{base}/chat/completions", json=body | {"max_tokens": 48}, timeout=1200)
        assert reply.is_success, (call.name, reply.text)
        (choice,) = reply.json()["choices"]
        assert choice["message"]["content"].startswith(f'{{"{next(iter(call.schema["properties"]))}":'), call.name
        if choice["finish_reason"] == "stop":
            jsonschema.validate(json.loads(choice["message"]["content"], strict=False), call.schema)
        return call.name

    with concurrent.futures.ThreadPoolExecutor(12) as pool:
        assert set(pool.map(ask, sent)) == PROMPTS.keys()


async def test_our_client_understands_vllms_refusals(base):
    settings = load_settings({"model": "smol", "api_base": base})
    models = LanguageModel(settings, "smol")

    def request(text="Hello"):
        schema = {"type": "object", "properties": {"a": {"type": "boolean"}}, "required": ["a"]}
        return Complete(model="smol", asker="judge", name="v", turns=(Turn("user", text),), schema=json.dumps(schema))

    assert (await models.complete(request("word " * 5000))).completion.overflow
    assert (await LanguageModel(settings, "large").complete(request())).fault.status == 404
    assert (await models.complete(request(), [b"a picture"])).completion.most_images == 0
