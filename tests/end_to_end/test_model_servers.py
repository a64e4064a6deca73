"""Ten real claims against real Ollama and llama.cpp servers. docs/services.md says how to install them.

A model this small reasons badly, so what it decides is not looked at.
"""

import contextlib
import json
import os
import shutil
import socket
import subprocess
from pathlib import Path

import httpx
import pytest
from huggingface_hub import snapshot_download

from tests.support.helpers import write_corpus
from tests.support.processes import eventually

pytestmark = [
    pytest.mark.slow,
    pytest.mark.skipif(not shutil.which("ollama"), reason="no ollama, which also converts the model for llama.cpp"),
]

SOURCE = "HuggingFaceTB/SmolLM2-135M-Instruct"
CONTEXT = 4096
"""Ollama's default on most machines."""
SMALL = {
    "max_iterations": 1,
    "search.turns": 2,
    "search.queries": 1,
    "search.shown": 2,
    "search.links": 0,
    "search.calculator": False,
    "llm.judge_samples": 1,
    "llm.judge_asks": False,
    "llm.planner_tokens": 300,
    "llm.search_tokens": 600,
    "llm.judge_tokens": 300,
    "llm.thinking": "off",
    "llm.timeout": 900,
    "timeout": 3600,
    "concurrency": 1,
}
PARAMS = ("temperature=0.7", "seed=1", "repeat_penalty=1.15")
"""Without them it repeats itself until the cap, for minutes."""


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


@contextlib.contextmanager
def serving(command, port, environment):
    def ready():
        assert server.poll() is None, "the server ended"
        with contextlib.suppress(httpx.TransportError):
            return httpx.get(f"http://127.0.0.1:{port}/v1/models").is_success

    with subprocess.Popen(list(map(str, command)), env=environment, stderr=subprocess.DEVNULL) as server:
        try:
            eventually(ready)
            yield f"http://127.0.0.1:{port}"
        finally:
            server.terminate()


@pytest.fixture(scope="module")
def ollama(tmp_path_factory):
    """Its address, and the model's GGUF file."""
    home, port = tmp_path_factory.mktemp("ollama"), free_port()
    shutil.copytree(snapshot_download(SOURCE, allow_patterns=["*.json", "merges.txt", "model.safetensors"]), home / "w")
    (home / "w" / "Modelfile").write_text(f"FROM .\nPARAMETER num_thread {os.cpu_count()}\n")
    own = {"HOME": home, "OLLAMA_HOST": f"127.0.0.1:{port}", "OLLAMA_NO_CLOUD": 1, "OLLAMA_CONTEXT_LENGTH": CONTEXT}
    environment = {"PATH": os.environ["PATH"]} | {name: str(value) for name, value in own.items()}
    with serving(["ollama", "serve"], port, environment) as address:
        create = ["ollama", "create", "smol", "--quantize", "q8_0"]
        subprocess.run(create, cwd=home / "w", env=environment, check=True, capture_output=True)
        about = httpx.post(f"{address}/api/show", json={"model": "smol"}).json()["modelfile"]
        yield address, Path(next(line[5:] for line in about.splitlines() if line.startswith("FROM ")))


@pytest.fixture
def ten_claims_complete(cli, shared_data, tmp_path):
    claims = json.loads((shared_data / "averitec" / "dev.json").read_text(encoding="utf-8"))[:10]
    (tmp_path / "claims.json").write_text(json.dumps(claims))
    lines = (shared_data / "averitec" / "dev_pages.jsonl").read_bytes().splitlines()
    cited = json.dumps([claim["questions"] for claim in claims])
    corpus = write_corpus(tmp_path / "pages.jsonl", *(x for x in map(json.loads, lines) if x["url"] in cited))

    def run(*model):
        settings = [word for name, value in SMALL.items() for word in ("--set", f"{name}={value}")]
        settings += [word for pair in PARAMS for word in ("--set", f"models.{model[1]}.params.{pair}")]
        (found,) = (x["detail"] for x in cli("doctor", *model, *settings, "--json").json if x["name"] == "model")
        assert all(x in found for x in ("enforced by schema", "pictures: no", "4,096 tokens")), found
        cli("run", tmp_path / "claims.json", "--corpus", corpus, *model, *settings, "--out", tmp_path / "run")
        results = [json.loads(line) for line in (tmp_path / "run" / "results.jsonl").read_bytes().splitlines()]
        assert [result["status"] for result in results] == ["done"] * 10
        assert all(result["usage"]["model_calls"] >= 3 for result in results)
        return {result["verdict"]["basis"] for result in results}

    return run


def test_ollama(ollama, ten_claims_complete):
    assert ten_claims_complete("--model", "ollama_chat/smol", "--api-base", ollama[0]) == {"samples"}


@pytest.mark.skipif(not shutil.which("llama-server"), reason="no llama.cpp")
def test_llama_cpp(ollama, ten_claims_complete):
    port = free_port()
    command = ["llama-server", "--model", ollama[1], "--ctx-size", CONTEXT, "--parallel", 1, "--offline"]
    command += ["--flash-attn", "off"]  # with it, conda-forge's build writes three times as slowly
    command += ["--threads", os.cpu_count(), "--host", "127.0.0.1", "--port", port]
    with serving(command, port, {"PATH": os.environ["PATH"]}) as address:
        assert "logprobs" in ten_claims_complete("--model", "smol", "--api-base", f"{address}/v1")
