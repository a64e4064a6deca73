import shutil
import sqlite3

import pytest

import factwright
from factwright_actors.common import prompt_files
from factwright_actors.common.prompt_files import DIVIDER
from factwright_actors.judge import agent
from factwright_cluster.services import replay
from factwright_core.domain.claims import Claim
from factwright_core.messages.wire import Effect
from tests.support.helpers import BRIDGE, CORPUS, JOBS, ROOT, codes, outcomes
from tests.support.in_process import run_claims
from tests.support.model_server import HABITS, completion, error
from tests.support.runs import OPENED, contents, without_usage
from tests.support.servers import HANG, Response, article


@pytest.fixture
def replays(cli, tmp_path):
    def identically(run):
        assert cli("replay", run, "--out", tmp_path / "again", "--json").json["different"] == []
        assert without_usage(factwright.results(tmp_path / "again")) == without_usage(factwright.results(run))

    return identically


@pytest.mark.parametrize("concurrency", [1, 8])
def test_a_model_run_replays_without_its_server_and_leaves_its_parent_alone(cli, parent, tmp_path, concurrency):
    before = contents(parent)
    report = cli("replay", parent, "--out", tmp_path / "again", "--concurrency", concurrency, "--json").json
    assert report == {"claims": 2, "identical": 2, "different": [], "failed": {}}
    assert without_usage(factwright.results(tmp_path / "again")) == without_usage(factwright.results(parent))
    assert contents(parent) == before
    shutil.rmtree(parent)
    assert cli("replay", tmp_path / "again", "--out", tmp_path / "thrice", "--json").json["identical"] == 2
    assert factwright.score(tmp_path / "thrice").finding_recall == 0.75


def test_an_edited_prompt_fails_at_its_step_and_shows_the_difference(cli, parent, tmp_path, monkeypatch):
    read = prompt_files.read

    def edited(file):
        return read(file).replace(DIVIDER, f"\nBe brief.{DIVIDER}") if file.stem == "research" else read(file)

    with monkeypatch.context() as patch:
        patch.setattr(prompt_files, "read", edited)
        problem = cli("replay", parent, "--out", tmp_path / "again", "--json", code=1).json["failed"]["0"]
    assert "at check/planner/iteration-1/search/turn-1: chat acme/checker-9b (the research prompt)" in problem
    assert "\n+content: Be brief." in problem
    assert cli("replay", parent, "--out", tmp_path / "again", "--json").json["identical"] == 2


def test_a_call_that_was_never_made_is_named(cli, parent, tmp_path):
    failed = cli("replay", parent, "--out", tmp_path / "again", "--judge", "local", "--json", code=1).json["failed"]
    assert "at check/judge: embeddings was not called" in failed["0"]


def test_code_that_reads_the_same_answers_differently_is_reported(cli, parent, tmp_path, monkeypatch):
    monkeypatch.setattr(agent, "_with_real_citations", lambda rationale, known: rationale.upper())
    assert cli("replay", parent, "--out", tmp_path / "again", "--json", code=1).json["different"] == ["0", "1"]


async def test_a_picture_replays_without_its_file_or_the_corpus(replays, tmp_path):
    examples = shutil.copytree(ROOT / "examples", tmp_path / "examples")
    claim = Claim(id="0", text="Skarne harbour frozen in 2026.", media=(str(examples / "pictures" / "post.jpg"),))
    page = next(line for line in CORPUS.read_text().splitlines() if "harbour-1996" in line)
    (examples / "corpus.jsonl").write_text(page)
    (result,) = await run_claims([claim], tmp_path / "run", corpus=examples / "corpus.jsonl")
    assert any(item.is_copy for item in result.evidence)
    shutil.rmtree(examples)
    replays(tmp_path / "run")


async def test_a_slow_page_and_a_lost_search_are_so_again(replays, web, tmp_path):
    web.publish("/slow", HANG)
    web.publish("/quick", article("Bridge", OPENED))
    web.engine.script = [Response(status=403)]
    settings = {**web.settings, "search": {"patience": 0.2}, "http.timeout": 300, "max_iterations": 1}
    (result,) = await run_claims([BRIDGE], tmp_path / "run", **settings)
    assert (outcomes(result)[web.site.at("/slow")], "search_incomplete" in codes(result)) == ("failed", True)
    asked = len(web.engine.requests) + len(web.site.requests)
    replays(tmp_path / "run")
    assert len(web.engine.requests) + len(web.site.requests) == asked


async def test_a_resume_that_finds_other_pages_decides_anew_which_are_too_slow(web, server, tmp_path):
    web.publish("/a", article("Bridge", OPENED))
    settings = {**web.settings, **server.settings, "max_iterations": 1}
    server.first("judge", error(400, "No."))
    web.engine.script = [Response(status=403)]
    (failed,) = await run_claims([BRIDGE], tmp_path / "run", **settings)
    for name in "bc":
        web.publish(f"/{name}", article("Bridge", f"{OPENED} It is called {name}."))
    (result,) = await run_claims([BRIDGE], tmp_path / "run", **settings)
    assert (len(failed.sources), list(outcomes(result).values())) == (1, ["used"] * 3)


async def test_a_page_that_one_claim_could_not_afford_stays_unread_though_another_read_it(replays, web, tmp_path):
    for name in "ab":
        web.publish(f"/{name}", article("Bridge", f"{OPENED} It is called {name}."))
    settings = {**web.settings, "max_iterations": 1, "concurrency": 1, "claim_budget": {"fetches": 1}}
    results = await run_claims([BRIDGE, "The Skarne bridge took four years to build."], tmp_path / "run", **settings)
    assert [result.status for result in results] == ["partial", "done"]
    replays(tmp_path / "run")


async def test_retried_replies_and_resumed_claims_replay_and_a_failed_one_says_so(cli, server, tmp_path):
    settings = {"corpus": CORPUS, "max_iterations": 1, "search": {"passages": 2}, **server.settings}
    server.first("research", completion("not JSON"))
    server.habits["judge"] = lambda call: error(400, "No.")
    await run_claims([BRIDGE, JOBS], tmp_path / "run", **settings)
    server.habits["judge"] = lambda call: HABITS["judge"](call) if call.claim == BRIDGE else error(400, "No.")
    await run_claims([BRIDGE, JOBS], tmp_path / "run", **settings)
    report = cli("replay", tmp_path / "run", "--out", tmp_path / "again", "--json", code=1).json
    assert (report["identical"], list(report["failed"])) == (1, ["1"])
    assert "failed in the parent run" in report["failed"]["1"]


def test_a_run_that_was_killed_keeps_its_log(cli, parent, tmp_path):
    with sqlite3.connect(parent / "trace.sqlite") as writer:
        writer.execute("INSERT INTO meta VALUES ('late', '1')")
    killed = shutil.copytree(parent, tmp_path / "killed", ignore=shutil.ignore_patterns("*-shm"))
    writer.close()
    before = contents(killed)
    cli("replay", killed, "--out", tmp_path / "again", "--limit", 1)
    assert killed / "trace.sqlite-wal" in before
    assert contents(killed).items() >= before.items()


def test_every_kind_of_effect_can_be_replayed():
    kinds = [x for kind in Effect.__subclasses__() for x in (kind, *kind.__subclasses__())]
    assert {kind.__name__ for kind in kinds} == replay.EFFECTS.keys()


def test_a_replay_under_other_guidance_leaves_the_record_where_that_first_matters(cli, parent, tmp_path):
    failed = cli("replay", parent, "--out", tmp_path / "again", "--guidance", "none", "--json", code=1).json["failed"]
    assert "at check/judge: chat acme/checker-9b (the judge prompt)" in failed["0"]
