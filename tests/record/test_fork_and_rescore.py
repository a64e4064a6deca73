import re
import shutil
import zlib

import pytest

import factwright
from factwright_record.reader import RunReader
from tests.support.helpers import BRIDGE, CORPUS, codes, node, spans, write_blueprint
from tests.support.in_process import run_claims
from tests.support.model_server import HABITS, MODEL, error, with_logprobs
from tests.support.runs import FELL, LEDGER, OPENED, contents, without_usage, write_claims


def live(run):
    """The calls that this run made itself."""
    return [x for x in spans(run) if x["key"] and "factwright.inherited" not in x["attributes"]]


def iterations(calls):
    return {int(n) for x in calls for n in re.findall(r"iteration-(\d+)", x["attributes"].get("factwright.step", ""))}


def states(run):
    with RunReader(run) as record:
        return record.states("0")


@pytest.mark.parametrize(("at", "redone"), [(0, {1, 2, 3}), (2, {3}), (9, set())])
def test_a_fork_keeps_the_first_iterations_and_calls_live_only_after(cli, server, parent, tmp_path, at, redone):
    before, fork = contents(parent), tmp_path / "fork"
    flags = ["--at", at, "--claim", "0", "--guidance", "none", "--model", "acme/other", *server.flags[2:]]
    assert "model" in cli("fork", parent, "--out", fork, *flags).err
    assert states(fork)[: at + 1] == states(parent)[: at + 1]
    assert len(states(fork)) == 4
    assert iterations(live(fork)) == redone
    assert iterations([x for x in spans(fork) if x["key"] and x not in live(fork)]) >= {1, 2, 3} - redone
    assert (len(server.asked("opening")), len(server.asked("review"))) == (0, len(redone - {3}))
    assert {call.body["model"] for call in server.calls} == {"acme/other"}
    assert factwright.results(fork)[0].usage.model_calls == len(server.calls)
    assert contents(parent) == before

    shutil.rmtree(parent)
    moved = shutil.move(fork, tmp_path / "moved")
    assert cli("replay", moved, "--out", tmp_path / "again", "--json").json["identical"] == 1


def test_a_fork_walks_on_in_an_edited_blueprint(cli, server, parent, tmp_path):
    pool = write_blueprint(tmp_path / "pool", node("a", "b"), node("b", "new"), node("new", actions=None))
    cli("fork", parent, "--at", 1, "--limit", 1, "--out", tmp_path / "fork", "--guidance", pool, *server.flags)
    assert states(tmp_path / "fork")[-1].visited == ("a", "b", "new")


def test_several_judges_rescore_at_once_without_a_search_and_resume(cli, server, parent, tmp_path):
    before, out = contents(parent), tmp_path / "judged"
    answers = {"acme/harsh": with_logprobs("The record says otherwise [E1].", {"B": 1}), "acme/down": error(400, "No.")}
    server.habits["judge"] = lambda call: answers.get(call.body["model"]) or HABITS["judge"](call)
    command = ["rescore", parent, "--out", out, "--judge", "acme/harsh", "--judge", "acme/down", "--judge", "local"]
    scores = cli(*command, *server.flags[2:], "--json", code=1).json
    assert [(x["accuracy"], x["failed"]) for x in scores.values()] == [(0.5, 0), (0, 2), (1, 0)]

    del answers["acme/down"]
    cli(*command, *server.flags[2:])
    assert sorted(call.body["model"] for call in server.calls) == ["acme/down"] * 4 + ["acme/harsh"] * 2
    effects = {x["attributes"]["factwright.effect"] for run in out.iterdir() for x in live(run)}
    assert effects == {"Complete", "Embed", "Rerank", "Entail"}
    for old, new in zip(factwright.results(parent), factwright.results(out / "acme-harsh--all"), strict=True):
        assert (new.evidence, new.sources, new.checks) == (old.evidence, old.sources, old.checks)
        assert (new.reasoner, new.judge, new.verdict.label) == (MODEL, "acme/harsh", "Refuted")
    assert contents(parent) == before


def test_each_arm_shows_the_judge_what_it_says(cli, server, parent, tmp_path):
    arms = ["all", "gold-matches", "on-topic", "random", "plus-held", "plus-missed", "plus-gold", "gold-only", "none"]
    flags = [flag for arm in arms for flag in ("--evidence", arm)]
    server.habits["judge"] = lambda call: with_logprobs("The claim is true [E1].", {"A": 1})
    shown = cli("rescore", parent, "--out", tmp_path, "--claim", "0", *flags, *server.flags[2:]).out
    results = {arm: factwright.results(tmp_path / f"acme-checker-9b--{arm}")[0] for arm in arms}
    seen = {arm: [item.quote for item in result.evidence] for arm, result in results.items()}
    own = [item.quote for item in factwright.results(parent)[0].evidence]
    assert OPENED in own
    assert sorted(map(sorted, seen.values())) == sorted(sorted(call.fenced("evidence")) for call in server.calls)
    assert (seen["all"], seen["none"], seen["gold-matches"]) == (own, [], [OPENED])
    assert (seen["plus-held"], seen["plus-missed"]) == ([OPENED, *own], [LEDGER, *own])
    assert (seen["gold-only"], seen["plus-gold"]) == ([OPENED, LEDGER], [OPENED, LEDGER, *own])
    assert len(seen["random"]) == 1
    assert set(seen["random"]) < set(own) >= set(seen["on-topic"]) >= {OPENED}
    assert [arm for arm in arms if "upper_bound" not in codes(results[arm])] == ["all", "on-topic", "none"]
    assert shown.count("UPPER BOUND") == 6
    assert not any("gold" in call.prompt.lower() for call in server.calls)
    assert all(check.open for check in results["none"].checks)
    assert sum("So it seems." in call.prompt or "Found: It is." in call.prompt for call in server.calls) == 1

    gold_only = tmp_path / "acme-checker-9b--gold-only"
    assert "UPPER BOUND" in cli("compare", parent, gold_only).out
    assert "UPPER BOUND" in cli("rescore", gold_only, "--out", tmp_path / "heir", "--limit", 1).out
    assert "gold data" in cli("calibrate", gold_only, "--out", tmp_path / "c.json", code=2).err
    cli("replay", gold_only, "--out", tmp_path / "again")
    assert without_usage(factwright.results(tmp_path / "again")) == without_usage([results["gold-only"]])


def test_another_scheme_takes_the_gold_labels_along(cli, parent, tmp_path):
    flags = ["--judge", "local", "--labels", "veritas3", "--evidence", "gold-only", "--claim", "1", "--json"]
    scores = cli("rescore", parent, "--out", tmp_path / "three", *flags).json
    assert scores["confusion"]["Compromised"]["Compromised"] == 1
    assert factwright.results(tmp_path / "three")[0].evidence[0].quote == FELL


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["rescore", "--evidence", "gold"], "there is no arm 'gold'"),
        (["rescore", "--claim", "7"], "has no claim '7'"),
        (["rescore", "--judge", "nobody"], "no provider is known"),
        (["fork", "--at", "-1"], "--at cannot be -1"),
        (["fork", "--at", "1"], "pool does not exist"),
        (["replay", "--out", "parent/."], "is the parent"),
    ],
)
def test_bad_input_is_refused(cli, parent, monkeypatch, arguments, message):
    monkeypatch.chdir(parent.parent)
    before = contents(parent)
    assert message in cli(arguments[0], parent, "--out", "new", *arguments[1:], code=2).err
    assert contents(parent) == before


def test_a_folder_is_resumed_only_as_what_it_is(cli, parent, tmp_path):
    flags = ["--out", tmp_path / "new", "--judge", "local", "--evidence", "none"]
    cli("rescore", parent, *flags)
    assert "lineage" in cli("rescore", parent, *flags[:4], code=2).err
    claims = write_claims(tmp_path / "claims.json")
    assert "lineage" in cli("run", claims, "--corpus", CORPUS, *flags[:2], code=2).err
    (parent / "gold.jsonl").unlink()
    assert "needs gold findings" in cli("rescore", parent, *flags[:4], "--evidence", "random", code=2).err


async def test_the_record_holds_no_secret_and_no_other_machines_address(server, tmp_path):
    table = {"api_base": server.url.replace("//", "//me:s3cret@") + "/v1", "extra_body": {"key": "s3cret"}}
    models = {MODEL: table, "acme/far": {"api_base": "http://far.example/v1"}}
    await run_claims([BRIDGE], tmp_path, corpus=CORPUS, model=MODEL, models=models, search={"passages": 1})
    with RunReader(tmp_path) as record:
        stored = [zlib.decompress(data) for (data,) in record._db.execute("SELECT data FROM blobs")]
    everything = b"".join([*stored, (tmp_path / "trace.sqlite").read_bytes()])
    assert MODEL.encode() in everything
    assert b"s3cret" not in everything
    assert b"far.example" not in everything


def test_the_flags_of_a_run_can_be_given_again(cli, server, parent, tmp_path):
    flags = ["--corpus", CORPUS, "--leaks", "off", "--labels", "averitec", "--model", "acme/new", *server.flags[2:]]
    assert "only judges: corpus, leaks" in cli("rescore", parent, "--out", tmp_path / "new", "--limit", 1, *flags).err
    (result,) = factwright.results(tmp_path / "new")
    assert (result.reasoner, result.judge) == (MODEL, "acme/new")
