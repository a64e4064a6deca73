"""What a release has stored must open in every later one. Never regenerate or edit the files in tests/stored."""

import contextlib
import json
import shutil
import sqlite3

import msgspec
import pytest

import factwright
from factwright_core.domain import pipeline
from factwright_core.domain.articles import Article
from factwright_core.domain.guidance import load_guidance
from factwright_induction.pool.pool_files import read_manifest
from factwright_providers.index import corpus_index
from tests.serving.endpoint.running import serving
from tests.support.helpers import JOBS, ROOT, spans
from tests.support.in_process import run_claims
from tests.support.runs import SURVEY, contents, without_usage
from tests.support.samples import STORED, unpacked

RUNS = {
    "run-format-1": [],
    "run-with-a-model": ["--set", "search.pages=2"],
    "release-0.3/local-run": [],
    "release-0.3/fast-run": ["--preset", "fast"],
    "release-0.3/run-with-a-model": ["--set", "search.pages=2"],
    "release-0.3/unfinished-run": ["--set", "search.pages=2"],
}
"""Each with the flags that made it. Those that set `search.pages` had a model, and two of them lack a verdict."""
RUN = ["run", STORED / "claims.json", "--corpus", STORED / "corpus.jsonl", "--json"]


@pytest.fixture
def old(tmp_path):
    """Made by release 0.1 with the local reasoner."""
    return shutil.copytree(STORED / "run-format-1", tmp_path / "old")


def test_a_run_of_format_1_opens_whole(old):
    before = contents(old)
    for result, line in zip(factwright.results(old), (old / "results.jsonl").read_text().splitlines(), strict=True):
        now, then = json.loads(result.to_json()), json.loads(line)
        assert now.pop("verdict").items() >= then.pop("verdict").items()
        for name in ("checks", "evidence"):
            assert all(new.items() >= old.items() for new, old in zip(now.pop(name), then.pop(name), strict=True))
        assert now.items() >= then.items()
    scores = factwright.score(old)
    assert (scores.claims, scores.accuracy, scores.recall_at_10, scores.funnel.shown) == (2, 1, 0.75, 2)
    assert contents(old) == before


@pytest.mark.parametrize("name", RUNS)
def test_a_run_of_an_earlier_pipeline_serves_every_command(cli, server, tmp_path, name):
    run, model = unpacked(name, tmp_path / "run"), server.flags if "search.pages=2" in RUNS[name] else []
    lines = [json.loads(line) for line in (run / "results.jsonl").read_text().splitlines()]
    results = factwright.results(run)
    assert [(x.id, [y.quote for y in x.evidence]) for x in results] == [
        (x["id"], [y["quote"] for y in x["evidence"]]) for x in lines
    ]
    done = [x for x in results if x.verdict]
    assert cli("score", run, "--json").json["pipelines"] == {"1": len(done)}
    assert len(cli("export", run, "--format", "claimreview", "--json").json) == len(done)

    replayed = cli("replay", run, "--out", tmp_path / "replay", "--json").json
    assert (replayed["restored"], replayed["identical"]) == (len(results), len(results))
    assert without_usage(factwright.results(tmp_path / "replay")) == without_usage(results)
    assert not server.calls

    first = ["--limit", 1, *model[2:], "--json"]
    assert cli("rescore", tmp_path / "replay", "--out", tmp_path / "rescore", *first).json["accuracy"] == 1
    fork = cli("fork", run, "--at", 0, "--corpus", STORED / "corpus.jsonl", "--out", tmp_path / "fork", *first).json
    assert (fork["accuracy"], fork["pipelines"]) == (1, {f"1+{pipeline.VERSION}": 1})

    server.calls.clear()
    resumed = cli(*RUN, *RUNS[name], *model, "--out", run).json
    assert (resumed["done"], resumed["mixed"]) == (2, len(done) < 2)
    assert factwright.results(run)[: len(done)] == done
    assert {call.claim for call in server.calls} == ({JOBS} if model and len(done) < 2 else set())


def test_a_run_of_the_first_release_needs_its_corpus_named_to_fork(cli, old, tmp_path):
    assert "Give it again with --corpus" in cli("fork", old, "--at", 0, "--out", tmp_path / "fork", code=2).err


def test_a_setting_that_a_run_does_not_state_may_have_any_value_once(cli, old):
    assert "search.pages" in cli(*RUN, "--out", old, "--set", "search.pages=2", code=2).err
    assert cli(*RUN, "--out", old, "--set", "search.rounds=2").json["done"] == 2
    assert "search.rounds" in cli(*RUN, "--out", old, code=2).err


@pytest.mark.parametrize("command", ["score", "replay", "rescore", "calibrate"])
def test_a_newer_format_is_refused(cli, old, tmp_path, command):
    db = sqlite3.connect(old / "trace.sqlite")
    db.execute("PRAGMA user_version = 99")
    db.close()
    out = [] if command == "score" else ["--out", tmp_path / "new"]
    assert "has format 99, and this Factwright reads up to 1. Upgrade" in cli(command, old, *out, code=2).err


def test_a_calibration_and_findings_of_format_1_open(cli, old):
    shutil.copy(STORED / "findings-format-1.jsonl", old / "findings.jsonl")
    scores = cli("score", old, "--calibration", STORED / "calibration-format-1.json", "--json").json
    assert (scores["accuracy"], scores["finding_recall"], scores["findings_matched_by"]) == (0, 1, "local")
    assert not scores["calibration_outdated"]  # the run is as old as the calibration
    (old / "findings.jsonl").write_text('{"format": 2}')
    assert "Upgrade" in cli("score", old, code=2).err


def test_a_pool_of_format_1_opens(cli):
    pool = STORED / "pool-format-1"
    assert len(load_guidance(str(pool)).blueprints) == len(list(pool.glob("*.yaml"))) - 1
    assert "learned/checks.yaml" in read_manifest(pool).files
    predicted = cli("sources", STORED / "claims.json", "--guidance", pool, "--set", "routing.method=checks", "--json")
    assert "statistics.verland.example" in predicted.json[1]["domains"]


def test_articles_of_format_1_open():
    articles = msgspec.json.Decoder(Article).decode_lines((STORED / "articles-format-1.jsonl").read_bytes())
    assert [(x.rating, bool(x.references)) for x in articles] == [("true", True), ("false", True)]


def test_the_pool_of_0_3_guides_a_check_and_is_learned_again_without_a_change(cli, tmp_path):
    pool = unpacked("release-0.3/pool", tmp_path / "pool")
    names = {blueprint.name for blueprint in load_guidance(str(pool)).blueprints}
    result = cli("check", JOBS, "--corpus", STORED / "corpus.jsonl", "--guidance", pool, "--json").json
    assert (result["verdict"]["label"], result["blueprint"] in names) == ("false", True)
    assert (
        cli("learn", ROOT / "examples" / "articles.jsonl", "--out", pool, "--json").json["blueprints"].keys() >= names
    )


def test_the_articles_of_0_3_are_not_written_again(cli, tmp_path):
    run, out = (unpacked(f"release-0.3/{name}", tmp_path / name) for name in ("local-run", "articles"))
    before, written = spans(out), (out / "prediction.json").read_bytes()
    assert cli("write", run, "--out", out, "--json").json["written"] == 2
    assert (spans(out), (out / "prediction.json").read_bytes()) == (before, written)


def test_an_article_of_0_3_from_given_sources_is_written_again_only_if_they_change(cli, example, tmp_path):
    out = unpacked("release-0.3/task-articles", tmp_path / "out")
    written = (out / "prediction.json").read_bytes()
    cli("write", example, "--out", out, "--limit", 1)
    assert (out / "prediction.json").read_bytes() == written
    for file in example.glob("*/1_*.json"):
        file.write_text(file.read_text(encoding="utf-8").replace("4.1", "4.2"), encoding="utf-8")
    cli("write", example, "--out", out, "--limit", 1)
    assert b"4.2 percent" in (out / "prediction.json").read_bytes()


async def test_the_index_of_0_3_needs_no_passage_embedded_again(tmp_path, monkeypatch):
    (folder,) = unpacked("release-0.3/index", tmp_path / "cache" / "indexes").iterdir()
    monkeypatch.setattr(corpus_index, "collection_name", lambda settings: folder.name)  # it depends on the path
    monkeypatch.setattr(corpus_index.CorpusIndex, "add", lambda *_: pytest.fail("a passage was embedded again"))
    (result,) = await run_claims([JOBS], tmp_path / "run", corpus=STORED / "corpus.jsonl", cache_dir=tmp_path / "cache")
    assert (result.verdict.label, result.evidence[0].url) == ("false", SURVEY)


def test_the_endpoint_of_0_3_keeps_its_checks_and_finishes_its_job(tmp_path):
    with contextlib.closing(
        sqlite3.connect(unpacked("release-0.3/endpoint", tmp_path / "data") / "endpoint.sqlite")
    ) as db:
        (job,) = db.execute("SELECT id FROM jobs").fetchone()
        (check,) = db.execute("SELECT id FROM checks WHERE status = 'done'").fetchone()
    with serving(tmp_path, serve={"retention_days": 1e6}) as api:
        again = api.check(JOBS, {"Idempotency-Key": "first"}, effort="fast").json()
        assert (again["id"], again["verdict"]["label"]) == (check, "false")
        assert "4.1 percent" in api.get(f"/v1/checks/{check}/article").text
        assert [x["status"] for x in api.finished({"id": job})["checks"]] == ["done", "done"]


def test_the_load_figures_of_0_3_give_an_estimate(cli, server):
    figures = STORED / "release-0.3" / "load-figures.json"
    assert cli(*RUN, *server.flags, "--dry-run", "--figures", figures).json["claims"] == 2
