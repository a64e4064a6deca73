"""A change to a prompt, a loop or a rule needs `make pipeline`, and nothing else."""

import pytest

import factwright
from factwright_core.domain import pipeline
from tests.support.helpers import CORPUS, ROOT, spans
from tests.support.runs import without_usage, write_claims
from tests.support.samples import PIPELINES, unpacked

SAMPLES = ("local", "fast", "model", "paper")
EARLIER = sorted({file.name.partition(".")[0] for file in PIPELINES.iterdir()} - {str(pipeline.VERSION)})


@pytest.fixture
def samples(tmp_path):
    return unpacked(f"pipelines/{pipeline.VERSION}", tmp_path / "samples")


@pytest.mark.parametrize("name", SAMPLES)
def test_the_sample_of_this_version_replays_exactly_or_else_run_make_pipeline(cli, samples, tmp_path, name):
    report = cli("replay", samples / name, "--out", tmp_path / "again", "--json").json
    assert report == {"claims": report["claims"], "identical": report["claims"], "different": [], "failed": {}}


def test_the_samples_send_every_prompt_of_a_check(samples):
    sent = {span["attributes"].get("gen_ai.prompt.name") for name in SAMPLES for span in spans(samples / name)}
    others = {"writer", "extractor"}
    prompts = {file.stem for file in (ROOT / "actors").rglob("prompts/*.md") if not others & set(file.parts)}
    assert prompts == sent - {None}


def test_every_versions_samples_are_restored_by_the_next(cli, tmp_path, monkeypatch):
    versions = [*EARLIER, pipeline.VERSION]
    monkeypatch.setattr(pipeline, "VERSION", pipeline.VERSION + 1)
    for run in (run for x in versions for run in list(unpacked(f"pipelines/{x}", tmp_path / str(x)).iterdir())):
        report = cli("replay", run, "--out", out := run.with_suffix(".again"), "--json").json
        assert report["restored"] == report["claims"] == factwright.score(run).done
        assert without_usage(factwright.results(out)) == without_usage(factwright.results(run))


@pytest.fixture
def mixed(cli, server, tmp_path, monkeypatch):
    """A run whose first claim was checked under version 7, and its second under 8."""
    command = ["run", write_claims(tmp_path / "claims.json"), "--corpus", CORPUS, *server.flags]
    monkeypatch.setattr(pipeline, "VERSION", 7)
    assert "MIXED" not in cli(*command, "--out", tmp_path / "run", "--limit", 1).out
    monkeypatch.setattr(pipeline, "VERSION", 8)
    assert "MIXED" in cli(*command, "--out", tmp_path / "run").out
    assert len(server.asked("judge")) == 2
    return tmp_path / "run"


def test_a_mixed_run_says_so_and_so_do_the_runs_made_from_it(cli, mixed, tmp_path):
    def versions(*command):
        scores = cli(*command, "--json").json
        assert scores["mixed"] == (len(scores["pipelines"]) > 1)
        return scores["pipelines"]

    assert versions("score", mixed) == {"7": 1, "8": 1}
    assert "1 by pipeline 7, 1 by pipeline 8" in cli("score", mixed).out
    assert versions("rescore", mixed, "--out", tmp_path / "rescored") == {"7+8": 1, "8": 1}
    assert versions("fork", mixed, "--at", 0, "--limit", 1, "--out", tmp_path / "fork") == {"7+8": 1}
    compared = cli("compare", mixed, tmp_path / "fork").out
    assert (compared.count("MIXED"), "version differs: 7 and 8 before, 7+8 after" in compared) == (1, True)

    said = cli("replay", mixed, "--out", tmp_path / "again").out
    assert "2 of 2 claims are identical" in said
    assert "Restored 1 recorded result(s), for which no agent code was re-run: pipeline 7" in said
    assert versions("score", tmp_path / "again") == {"7": 1, "8": 1}
    assert "rescore" in cli("replay", mixed, "--out", tmp_path / "other", "--labels", "veritas3", code=2).err
