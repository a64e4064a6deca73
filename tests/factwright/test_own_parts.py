"""A user's functions as search provider, judge and measure."""

import datetime
import functools
import json
import sys
from pathlib import Path

import pytest

import factwright
from factwright import Hit, InputError
from factwright_record.quick_reader import QuickReader
from factwright_serving.viewer import calls, details
from tests.support.helpers import BRIDGE, CORPUS, JOBS, ROOT, codes, node, outcomes, spans, write_blueprint
from tests.support.model_server import cite, move, quoting, read, reporting
from tests.support.own_parts import JUDGE, RETRIEVER, write_module
from tests.support.runs import HISTORY, LEDGER, OPENED
from tests.support.samples import unpacked

SEARCH, MY_JUDGE = "python:mine:search", "python:mine:judge"
TRAP = "open('imported', 'w').close()\n"


def effects(run):
    return {span["attributes"].get("factwright.effect") for span in spans(Path(run))}


def test_a_retriever_and_a_judge_by_name_replay_without_their_module(project, cli):
    module = write_module(project, "mine", RETRIEVER, JUDGE)
    Path("claims.txt").write_text(f"{BRIDGE}\n{JOBS}\n")
    cli("run", "claims.txt", "--provider", SEARCH, "--judge", MY_JUDGE, "--out", "run")
    bridge, jobs = factwright.results("run")
    assert (bridge.verdict.label, bridge.verdict.basis, bridge.judge) == ("true", "function", MY_JUDGE)
    assert bridge.verdict.probabilities == {"true": 0.9, "misleading": 0, "false": 0.1, "unknown": 0}
    assert [(x.url, x.quote, x.kind, x.published.year) for x in bridge.evidence] == [(HISTORY, OPENED, "page", 2021)]
    assert (jobs.verdict.label, jobs.evidence) == ("unknown", ())
    assert effects("run") >= {"SearchOwn", "JudgeOwn"} and not effects("run") & {"FetchPage", "SearchWeb"}

    again = cli("run", "claims.txt", "--provider", SEARCH, "--judge", MY_JUDGE, "--out", "run")
    assert f"is finished, so nothing calls {SEARCH}, {MY_JUDGE}" in again.err
    other = cli("run", "claims.txt", "--provider", "python:mine:judge", "--out", "run", code=2)
    assert "other settings (judge, own_providers)" in other.err
    module.unlink()
    del sys.modules["mine"]
    assert "2 of 2 claims are identical" in cli("replay", "run", "--out", "again").out


def test_a_function_is_not_taken_for_a_language_model(project, cli):
    write_module(project, "mine", RETRIEVER, JUDGE)
    flags = ["--provider", SEARCH, "--judge", MY_JUDGE, "--json"]
    assert "model" not in [finding["name"] for finding in cli("doctor", *flags).json]
    estimate = ["run", ROOT / "examples" / "claims.csv", "--dry-run"]
    assert cli(*estimate, *flags).json == cli(*estimate, *flags, "--judge", "local").json


def test_a_strangers_run_has_nothing_imported(project, cli):
    run = unpacked("run-with-own-parts", project / "run")
    write_module(project, "mine", TRAP, RETRIEVER, JUDGE)
    (result,) = factwright.results(run)
    assert (result.verdict.label, result.judge, result.evidence[0].quote) == ("true", MY_JUDGE, OPENED)
    for command in (["score"], ["compare", run], ["replay", "--out", "a"], ["export", "--format", "csv"], ["write"]):
        cli(command[0], run, *command[1:])
    cli("view", run, "--export", "site")
    cli("revise", run, "--rating", "false", "--out", "b")
    cli("rescore", run, "--judge", "local", "--out", "c")
    for command in (["rescore"], ["fork", "--at", 0], ["revise", "--strike", "E1"], ["revise", "--ask", "When?"]):
        assert "cannot have code imported" in cli(command[0], run, *command[1:], "--out", "d", code=2).err
    assert "give it again with --provider" in cli("fork", run, "--at", 0, "--judge", "local", "--out", "d", code=2).err
    assert not Path("imported").exists()

    cli("fork", run, "--at", 0, "--judge", MY_JUDGE, "--provider", SEARCH, "--out", "d")
    assert Path("imported").exists() and factwright.results("d")[0].verdict.label == "true"


def test_a_hits_text_is_shown_in_the_app_and_kept_out_of_an_export_without_pages(project):
    with QuickReader(unpacked("run-with-own-parts", project / "run")) as record:
        assert [part.text for part in details.stored_page(record, "0", HISTORY).parts] == [OPENED]
        whole = calls.call(record, "0", calls.effects(record, "0", "SearchOwn")[0].span_id)
    assert OPENED in repr(whole) and OPENED not in repr(calls.without_pages(whole, ()))


def test_leak_policies_apply_to_its_hits_and_the_judge_sees_no_gold(project):
    review = "https://desk.example/checks/skarne-harbour-bridge"

    def search(query):
        days = {HISTORY: "2021-05-03", review: "2021-05-03", "https://late.example/": datetime.datetime(2027, 1, 1)}
        return [Hit(url=url, text=f"{OPENED} So says {url}.", published=day) for url, day in days.items()]

    claim = {"claim": BRIDGE, "date": "2026-05-01", "review_url": review, "label": "misleading"}
    settings = {"providers": [search], "judge": lambda case: ("true", repr(case)), "leaks": "claim-date"}
    (result,) = factwright.run([claim], "run", **settings)
    assert outcomes(result) == {HISTORY: "used", review: "blocked"}
    assert "desk.example" not in result.verdict.rationale and "2026, 5, 1" in result.verdict.rationale


def test_a_hit_without_text_is_fetched_and_passages_of_one_page_are_joined(project, web):
    url = web.site.at("/history")
    web.site.pages["/history"] = f"<html><body><article><p>{OPENED}</p></article></body></html>"

    async def search(query):
        yield Hit(url=url)
        yield Hit(url="ledger:7", text=LEDGER)
        yield Hit(url="ledger:7", text="Tolls on the Skarne harbour bridge began when it opened.")

    result = factwright.check(BRIDGE, providers=search, judge=lambda case: "true", http=web.settings["http"])
    quotes = {item.quote: item.url for item in result.evidence}
    assert (quotes[OPENED], quotes[LEDGER], len(quotes)) == (url, "ledger:7", 3)


def test_a_model_reads_a_hits_text_again_in_a_later_task_and_in_a_fork(project, server):
    write_module(project, "mine", RETRIEVER)

    def research(call):
        if call.lines:
            return reporting(call, [cite(*call.place(OPENED))], "unclear")  # so that the planner goes on
        return move(call, read=[read(1)]) if call.fenced("evidence") else quoting(call)

    server.habits["research"] = research
    pool = write_blueprint(project / "pool", node("a", "b"), node("b"))
    factwright.run([BRIDGE], "run", providers=[SEARCH], guidance=pool, **server.settings)
    server.calls.clear()
    (result,) = factwright.fork("run", "fork", at=1, providers=[SEARCH])
    assert [OPENED in str(call.lines) for call in server.asked("research")] == [False, True]
    assert result.status == "done" and factwright.replay("fork", "again").identical == 1


def test_a_part_that_raises_fails_its_own_call_and_is_asked_again_once_mended(project, cli):
    broken = """
    def search(query):
        return {}["index"]

    def judge(case):
        return "true" if "bridge" in case.claim else 1 / 0
    """
    write_module(project, "mine", broken)
    alone = cli("check", BRIDGE, "--provider", SEARCH, code=1).out
    assert 'mine.py", line 3, in search\n' in alone and "KeyError: 'index'" in alone and "factwright_" not in alone

    settings = {"providers": [SEARCH], "judge": MY_JUDGE, "corpus": CORPUS}
    bridge, jobs = factwright.run([BRIDGE, JOBS], "run", **settings)
    assert bridge.evidence and {"search_incomplete", "part_failed"} <= codes(bridge)
    assert jobs.status == "failed" and jobs.error.startswith(f"{MY_JUDGE} failed:\nTraceback")
    assert jobs.error.endswith("ZeroDivisionError: division by zero")
    assert "Traceback" not in factwright.write("run").markdown()["0"]

    write_module(project, "mine", RETRIEVER, JUDGE)
    kept, mended = factwright.run([BRIDGE, JOBS], "run", **settings)
    assert (kept, mended.status) == (bridge, "done")


def leaving(case):
    sys.exit(3)


@pytest.mark.parametrize(
    ("judge", "message"),
    [
        (lambda case: "Suported", "Did you mean 'Supported'?"),
        (lambda case: None, "returned None. Return a label"),
        (lambda case: {"Refuted": float("nan")}, "the probability nan"),
        (lambda case: {"Refuted": "high"}, "the probability 'high'"),
        (lambda case: {}, "no label a probability above 0"),
        (lambda case: next(iter([])), "StopIteration"),
        (lambda: "Refuted", "takes 0 positional arguments but 1 was given"),
        (leaving, "SystemExit: 3"),
    ],
)
def test_a_judges_wrong_answer_fails_its_claim(project, recorded, judge, message):
    (result,) = factwright.rescore(recorded, "out", judge=judge, limit=1)
    assert message in result.error


@pytest.mark.parametrize(
    ("answer", "message"),
    [
        (None, "Return a list of factwright.Hit"),
        ([{"url": HISTORY}], "as a hit. Give factwright.Hit("),
        ([Hit(url="row 7")], "or a name and `text`"),
        ([Hit(url=HISTORY, text=b"bytes")], "$.text"),
        ([Hit(url=HISTORY, text="x", published="May")], "$.published"),
    ],
)
def test_a_retrievers_wrong_answer_names_the_cure(project, answer, message):
    assert message in factwright.check(BRIDGE, providers=[lambda query: answer], guidance="none").error


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"judge": "python:mine"}, "Write it as python:MODULE:FUNCTION"),
        ({"judge": "python:mine:judge"}, r'(?s)cannot import mine.*mine.py", line 1.*No module named .absent'),
        ({"providers": ["python:json:search"]}, "providers: json has no callable 'search'"),
        ({"providers": ["mine:search"]}, "'ddgs', or python:MODULE:FUNCTION"),
        ({"model": MY_JUDGE}, "not a language model"),
        ({"judge": functools.partial(max, (x for x in "a"))}, "cannot be sent"),
    ],
)
def test_a_wrong_part_is_refused_before_any_work(project, settings, message):
    write_module(project, "mine", "import absent")
    with pytest.raises(InputError, match=message):
        factwright.Checker(**settings)


def test_a_detector_is_given_in_the_same_way(project):
    async def detector(data, mime):
        return 0.8, f"a {mime}"

    media = {"detectors": [detector], "geolocator": ""}
    with factwright.Checker(providers=[lambda query: []], judge=lambda case: "unknown", media=media) as checker:
        result = checker.check("The harbour is frozen.", media=ROOT / "examples" / "pictures" / "post.jpg")
    assert any("scores it 0.80" in x.quote and "a image/jpeg" in x.quote for x in result.evidence)


def test_measures_are_scored_and_compared_with_intervals(project, recorded, cli):
    def half(case):
        return "Refuted" if "bridge" not in case.claim else 1 / 0

    factwright.rescore(recorded, "half", judge=half)
    source = """
    async def accuracy(result, gold):
        return result.verdict.label == gold.label

    def on_refuted(result, gold):
        return 0.25 if gold.label == "Refuted" else None

    def picky(result, gold):
        return {"Refuted": 1}[gold.label]
    """
    write_module(project, "mine", source)
    scores = factwright.score("half", measures=["python:mine:accuracy", lambda result, gold: 1])
    assert scores.measures == {"python:mine:accuracy": scores.accuracy, "<lambda>": 0.5}  # a failed claim counts 0
    assert scores.intervals["python:mine:accuracy"] == scores.intervals["accuracy"]

    said = cli("score", recorded, "--measure", "python:mine:on_refuted", "--measure", "python:mine:picky", code=1).out
    assert "picky leaves out 1 claim(s)" in said and "KeyError: 'Supported'" in said
    assert next(x for x in said.splitlines() if x.startswith("on_refuted")).split()[1] == "0.250"
    (compared,) = cli("compare", recorded, "half", "--measure", "python:mine:on_refuted", "--json").json
    assert (compared["differences"]["on_refuted"]["claims"], compared["settings"]) == (1, ["judge"])


def test_an_experiment_has_a_function_for_a_judge(project, cli):
    write_module(project, "mine", RETRIEVER, JUDGE)
    Path("claims.json").write_text(json.dumps([{"claim": BRIDGE, "label": "true"}]))
    axes = {"planners": {"p": "local"}, "guidance": {"g": "none"}, "judges": {"mine": MY_JUDGE}}
    Path("grid.yaml").write_text(json.dumps({"claims": "claims.json", "settings": {"providers": [SEARCH]}, **axes}))
    cli("experiment", "grid.yaml", "--out", "out")
    assert factwright.results("out/runs/p/g/mine--all")[0].verdict.rationale == "The year is right [E1]."
