import json
import os
import shutil
from pathlib import Path
from types import SimpleNamespace

import pytest
from hypothesis import settings

from factwright_core.runtime.telemetry import disable_telemetry
from tests.support.helpers import BRIDGE, CORPUS, node, write_blueprint
from tests.support.model_server import ModelServer

pytest_plugins = ["tests.support.articles"]

disable_telemetry()
os.environ.setdefault("GOMP_SPINCOUNT", "10000")  # as in the actors: the encoders share the cores with servers
os.environ.setdefault("RAY_worker_niceness", "0")  # or actors starve beside another test worker
settings.register_profile("seeded", derandomize=True, max_examples=60, deadline=None, database=None)
settings.load_profile("seeded")


def pytest_collection_modifyitems(items):
    """The README's commands take as long as most other tests together, so a worker starts on them at once."""
    items.sort(key=lambda item: item.path.name != "test_readme.py")


@pytest.fixture(scope="session", autouse=True)
def own_settings(tmp_path_factory):
    """Keeps the developer's settings and indexes out of the tests."""
    folder = tmp_path_factory.mktemp("settings")
    (folder / "factwright.toml").touch()
    with pytest.MonkeyPatch.context() as patch:
        for name in [name for name in os.environ if name.startswith("FACTWRIGHT_")]:
            patch.delenv(name)
        patch.setenv("FACTWRIGHT_CONFIG", str(folder / "factwright.toml"))
        patch.setenv("FACTWRIGHT_CACHE_DIR", str(folder / "cache"))
        yield


@pytest.fixture
def server():
    """A language model on loopback."""
    with ModelServer() as running:
        yield running


@pytest.fixture
def cli(capsys):
    """Runs a command with its actors in this process. Checks its exit code; gives `out`, `err` and, parsed, `json`."""
    from factwright.cli import main
    from tests.support.in_process import without_ray

    def run(*arguments, code=0):
        with without_ray():
            found = main([str(argument) for argument in arguments])
        out, err = capsys.readouterr()
        assert found == code, err
        return SimpleNamespace(out=out, err=err, json=json.loads(out) if out and "--json" in arguments else None)

    return run


@pytest.fixture(scope="session")
def recorded(tmp_path_factory):
    """Two claims, checked by a language model in three iterations. The server and the blueprint are then removed."""
    from factwright.cli import main
    from tests.support.in_process import without_ray
    from tests.support.runs import write_claims

    folder = tmp_path_factory.mktemp("recorded")
    pool = write_blueprint(folder / "pool", node("a", "b"), node("b", "c"), node("c"))
    flags = ["--corpus", CORPUS, "--guidance", pool, "--set", "search.passages=4", "--out", folder / "run"]
    with ModelServer() as server, without_ray():
        assert main([*map(str, ["run", write_claims(folder / "claims.json"), *flags]), *server.flags]) == 0
    shutil.rmtree(pool)
    return folder / "run"


@pytest.fixture
def parent(recorded, tmp_path, capsys):
    capsys.readouterr()
    return shutil.copytree(recorded, tmp_path / "parent")


@pytest.fixture
def shared_data():
    """The folder of real public data beside the checkout. Skips the test where it is absent."""
    folder = Path(__file__).parents[2] / "shared" / "data"
    if not folder.is_dir():
        pytest.skip("no ../shared/data")
    return folder


@pytest.fixture
def web(tmp_path):
    """A search engine that returns whatever was published, its site, and an archive: all on loopback."""
    from tests.support.small_web import SmallWeb

    with SmallWeb(tmp_path) as running:
        yield running


@pytest.fixture(scope="session")
def tiny_clip(tmp_path_factory):
    """A folder with an untrained model of StreetCLIP's architecture: for plumbing, not for quality."""
    import torch
    import transformers

    folder = tmp_path_factory.mktemp("clip")
    letters = "abcdefghijklmnopqrstuvwxyz"
    words = [*letters, *(f"{letter}</w>" for letter in letters), "<|startoftext|>", "<|endoftext|>"]
    shape = {"hidden_size": 32, "intermediate_size": 32, "num_hidden_layers": 1, "num_attention_heads": 2}
    config = transformers.CLIPConfig(
        text_config=shape | {"vocab_size": 54, "bos_token_id": 52, "eos_token_id": 53, "pad_token_id": 53},
        vision_config=shape | {"image_size": 224, "patch_size": 32},
        projection_dim=16,
    )
    torch.manual_seed(0)
    transformers.CLIPModel(config).save_pretrained(folder)
    transformers.CLIPImageProcessorPil().save_pretrained(folder)
    transformers.CLIPTokenizer(vocab={word: i for i, word in enumerate(words)}, merges=[]).save_pretrained(folder)
    return str(folder)


@pytest.fixture
def run(server, tmp_path):
    """Checks claims against the example corpus with the model of `server`, always in the same folder."""
    from tests.support.in_process import run_claims

    async def checked(*claims, **settings):
        given = {"corpus": CORPUS, "guidance": "none", "max_iterations": 1, "llm.judge_samples": 1}
        return await run_claims(claims or [BRIDGE], tmp_path / "run", **{**given, **server.settings, **settings})

    return checked
