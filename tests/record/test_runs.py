import asyncio
import contextlib
import json
import sqlite3

import pytest

import factwright
from factwright_core.domain.claims import Claim
from factwright_core.domain.dossiers import Dossier, State
from factwright_core.errors import InputError
from factwright_core.messages import wire
from factwright_core.messages.journal import Blob, Commit, Spend
from factwright_core.runtime import tracing
from factwright_record.reader import RunReader
from factwright_record.store import Store
from tests.support.helpers import BRIDGE, CORPUS, JOBS, spans, write_corpus
from tests.support.in_process import run_claims
from tests.support.model_server import HABITS, MODEL, error
from tests.support.servers import HANG

FERRY = "A night ferry runs to Holm."


@pytest.fixture
def run(server, tmp_path):
    async def checked(claims=(BRIDGE, JOBS, FERRY), **settings):
        return await run_claims(claims, tmp_path / "run", **{"corpus": CORPUS, **server.settings, **settings})

    return checked


def lines(run):
    return [json.loads(line) for line in (run / "results.jsonl").read_text().splitlines()]


async def test_one_claim_hangs_and_one_fails_and_a_resume_retries_both(server, run, tmp_path):
    await run([BRIDGE])
    troubles = {JOBS: HANG, FERRY: error(400, "No.")}
    server.habits["opening"] = lambda call: troubles.get(call.claim) or HABITS["opening"](call)
    done, hung, failed = await run(timeout=6)
    assert (done.status, hung.status, failed.status) == ("done", "failed", "failed")
    assert "timed out" in hung.error
    assert [line["verdict"] is None for line in lines(tmp_path / "run")] == [False, True, True]
    troubles.clear()
    assert [result.status for result in await run()] == ["done"] * 3
    assert [line["id"] for line in lines(tmp_path / "run")] == ["0", "1", "2"]
    assert len(server.asked("judge")) == 3


async def test_stopped_then_failing_at_once_then_resumed(server, run, tmp_path):
    server.habits["judge"] = lambda call: HANG if call.claim == JOBS else HABITS["judge"](call)
    stopped = asyncio.create_task(run(concurrency=1))
    while len(server.asked("judge")) < 2:
        await asyncio.sleep(0.05)
    assert [line["claim"] for line in lines(tmp_path / "run")] == [BRIDGE]
    stopped.cancel()
    await asyncio.gather(stopped, return_exceptions=True)
    assert factwright.score(tmp_path / "run").pending == 2

    server.habits["judge"] = lambda call: error(401, "Expired.")
    with pytest.raises(InputError, match="Check the key"):
        await run(concurrency=1)
    assert [line["claim"] for line in lines(tmp_path / "run")] == [BRIDGE]

    server.habits["judge"] = HABITS["judge"]
    results = await run()
    answered = len(server.calls) - 2
    assert len({repr(call.body) for call in server.calls}) == answered
    assert sum(result.usage.model_calls for result in results) == answered


async def test_a_bug_in_one_claim_spares_the_others(run, monkeypatch, tmp_path):
    from factwright_actors.search import query_rules

    usual = query_rules.verbatim
    monkeypatch.setattr(query_rules, "verbatim", lambda claim: 1 / 0 if claim.text == JOBS else usual(claim))
    assert [x.error for x in await run()] == [None, "ZeroDivisionError: division by zero", None]


async def test_a_folder_holds_one_run(run, tmp_path):
    await run([BRIDGE])
    other = write_corpus(tmp_path / "c.jsonl", {"url": "https://a.example", "text": "Other."})
    for change, message in [
        ({"claims": [JOBS]}, "a run of other claims"),
        ({"claims": [Claim(id="x", text=BRIDGE)]}, "a run of other claims"),
        ({"leaks": "off", "search": {"pages": 2}}, r"other settings \(leaks, search.pages\)"),
        ({"labels": "veritas3"}, r"\(labels\)"),
        ({"corpus": other}, r"\(corpus\)"),
        ({"models": {MODEL: {"extra_body": {"top_k": 1}}}}, r"\(extra_body\)"),
    ]:
        with pytest.raises(InputError, match=message):
            await run(**{"claims": [BRIDGE], **change})
    moved = tmp_path / "moved.jsonl"
    moved.write_bytes(CORPUS.read_bytes())
    assert len(await run([BRIDGE, JOBS], corpus=moved, concurrency=3, timeout=77)) == 2


async def test_the_record_is_a_tree_of_genai_spans_whatever_the_environment_says(server, run, tmp_path, monkeypatch):
    monkeypatch.setenv("OTEL_SDK_DISABLED", "true")
    monkeypatch.setenv("OTEL_SPAN_ATTRIBUTE_COUNT_LIMIT", "1")
    monkeypatch.setenv("OTEL_TRACES_SAMPLER", "always_off")
    tracing._tracer.cache_clear()
    (result,) = await run([BRIDGE], **{"search.whole": 0})
    record = spans(tmp_path / "run")
    ids = {span["span_id"] for span in record}
    assert [span["name"] for span in record if span["parent_id"] not in ids] == ["invoke_workflow check"]
    assert len({span["trace_id"] for span in record}) == 1
    operations = {span["attributes"].get("gen_ai.operation.name") for span in record} - {None}
    assert operations == {
        "invoke_workflow",
        "invoke_agent",
        "chat",
        "retrieval",
        "embeddings",
        "execute_tool",
    }
    assert sum(x["attributes"].get("gen_ai.usage.input_tokens", 0) for x in record) == 100 * len(server.calls)
    store = Store(tmp_path / "run")
    assert store.note("0", "dossier", Dossier).evidence == result.evidence
    assert store.note("0", "iteration-1", State).dossier.checks == result.checks


def test_the_first_commit_wins_and_a_repeat_costs_nothing(tmp_path):
    store = Store(tmp_path, create=True)
    first, second = (
        Commit(span=tracing.finish(tracing.start("chat", "", {})), key="k", response=Blob.of(x), spend=Spend(calls=1))
        for x in (b"first", b"second")
    )
    assert [store.commit("0", commit) for commit in (first, first, second)] == [None, b"first", b"first"]
    assert (store.recall("k"), store.spend().calls) == (b"first", 2)


def test_the_states_of_a_longer_earlier_attempt_are_left_out(tmp_path):
    state = State(dossier=Dossier(claim=Claim(id="0", text=BRIDGE), blueprint="generic"), node=None)
    with contextlib.closing(Store(tmp_path, create=True)) as store:
        for iteration in (0, 1, 2, 0, 1):
            store.put_note("0", f"iteration-{iteration}", Blob.of(wire.encode(state)))
    with RunReader(tmp_path) as record:
        assert record.states("0") == [state, state]


def test_what_is_not_a_run_that_we_can_read_is_refused_and_left_alone(tmp_path):
    with pytest.raises(InputError, match="is not a run"):
        factwright.score(tmp_path)
    Store(tmp_path, create=True).close()
    sqlite3.connect(tmp_path / "trace.sqlite").execute("PRAGMA user_version = 99").connection.close()
    with pytest.raises(InputError, match=r"format 99.*Upgrade"):
        factwright.results(tmp_path)
    (tmp_path / "trace.sqlite").write_bytes(b"my notes" * 100)
    with pytest.raises(InputError, match="not a database"):
        Store(tmp_path, create=True)
    assert (tmp_path / "trace.sqlite").read_bytes() == b"my notes" * 100
