"""Every model that the README, the docs and the examples name exists, and every sample configuration loads."""

import re
import shlex

import pytest

from factwright import config
from factwright.cli import parse
from factwright.cli.options import given
from factwright_bench.experiments.grid import load_grid
from factwright_core.settings import is_language_model
from factwright_providers.llm import advice
from factwright_providers.llm.library import litellm
from factwright_serving.models import models_file
from tests.end_to_end.test_readme import PAGES, blocks
from tests.support.helpers import ROOT

MODEL_FILES = sorted((ROOT / "examples" / "models").glob("*.yaml"))
YAML = sorted([*(ROOT / "examples").rglob("*.yaml"), *(ROOT / "k8s").rglob("*.yaml")])
TEXTS = {file: file.read_text(encoding="utf-8") for file in (*PAGES, *YAML)}
HOSTED = re.compile(r"(?<![\w/.])(?:openai|anthropic|gemini|openrouter)/(?!whisper)[a-z][\w./-]*\w")
NAMED = re.compile(
    r"""(?:--model|--judge|FACTWRIGHT_MODEL[:,](?: value:)?|^(?:search_)?model =|^judge =|^\[models\.)"""
    r' ?"?([\w./:-]+\w)',
    re.MULTILINE,
)


def found(pattern, texts=TEXTS):
    return {(name, file.name) for file, text in texts.items() for name in pattern.findall(text)}


def test_hosted_models_are_in_litellms_table_and_not_retired():
    messages = {file: file.read_text(encoding="utf-8") for file in ROOT.glob("providers/*/llm/*.py")}
    named = found(HOSTED, TEXTS | messages)
    assert {name.partition("/")[0] for name, _ in named} == {"openai", "anthropic", "gemini", "openrouter"}
    for name, page in named:
        provider, _, bare = name.partition("/")
        entry = litellm().model_cost.get(name) or litellm().model_cost.get(bare) or {}
        assert (entry.get("litellm_provider"), entry.get("mode")) == (provider, "chat"), f"{page}: {name}"
        assert "deprecation_date" not in entry, f"{page}: {name}"


def test_served_models_are_served_by_an_example():
    served = {model.name for file in MODEL_FILES for model in models_file.load(file).models}
    grid = load_grid(ROOT / "examples" / "paper.yaml")
    named = found(NAMED) | {(name, "paper.yaml") for name in (*grid.planners.values(), *grid.judges.values())}
    own = {
        (name, page) for name, page in named if is_language_model(name) and not (HOSTED.match(name) or name.isupper())
    }
    pulled = {f"ollama_chat/{name}" for name, _ in found(re.compile(r"ollama pull (\S+)"))}
    assert {page for _, page in own} >= {"README.md", "services.md", "settings.yaml", "paper.yaml"}
    assert {(name, page) for name, page in own if name not in served | pulled} == set()


def test_hybrid_qwen_models_have_max_num_seqs():
    counts = [
        (text.count("reasoning_parser: qwen3"), text.count("max_num_seqs:")) for x, text in TEXTS.items() if x in YAML
    ]
    assert all(parsers == limits for parsers, limits in counts) and sum(x for x, _ in counts) >= 4


@pytest.fixture
def usable(monkeypatch):
    """Settings pass every check that is made before a model is called."""
    for provider in ("OPENAI", "ANTHROPIC", "GEMINI", "OPENROUTER"):
        monkeypatch.setenv(f"{provider}_API_KEY", "never-sent")

    def check(settings):
        assert [x for model in settings.language_models for x in advice.verify(settings, model)] == []

    return check


def test_sample_files_load(usable, tmp_path):
    samples = [block for page in PAGES for block in blocks(page, "toml")]
    assert len(samples) >= 5
    for sample in samples:
        (tmp_path / "sample.toml").write_text(sample)
        usable(config.load_settings({}, tmp_path / "sample.toml"))
    (sample,) = blocks(ROOT / "docs" / "models.md", "yaml")
    (tmp_path / "models.yaml").write_text(sample)
    assert models_file.load(tmp_path / "models.yaml").models


def test_the_settings_of_sample_commands_load(usable):
    texts = [*("".join(blocks(page, "sh")) for page in PAGES), *(TEXTS[file] for file in YAML)]
    joined = re.sub(r"\\\n#?", " ", "\n".join(texts))
    commands = [
        parse(shlex.split(line, comments=True)) for line in re.findall(r"^#? *factwright (.*)", joined, re.MULTILINE)
    ]
    with_settings = [arguments for arguments in commands if hasattr(arguments, "set")]
    assert len(with_settings) > 20
    for arguments in with_settings:
        if "MODEL" not in (settings := config.load_settings(given(arguments))).language_models:
            usable(settings)
