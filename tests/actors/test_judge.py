import itertools
import json

import pytest

from factwright_actors.judge.local import spread
from factwright_actors.weighing.odds import Odds
from factwright_core.domain.labels import load_scheme
from tests.support.helpers import BRIDGE, CORPUS, JOBS, codes
from tests.support.in_process import run_claims
from tests.support.model_server import HABITS, cite, error, move, opening, overflow, reporting, search, with_logprobs
from tests.support.runs import FELL, OPENED


@pytest.fixture
def judge(server, tmp_path):
    async def rule(*claims, **settings):
        given = {"corpus": CORPUS, "guidance": "none", "max_iterations": 1, **server.settings, **settings}
        return await run_claims(claims or [BRIDGE], tmp_path / "run", **given)

    return rule


async def test_logprobs_give_the_distribution_in_one_call(server, judge):
    server.first("judge", with_logprobs("It opened then [E1].", {"A": 0.6, "B": 0.15, "C": 0.05, "Z": 0.2}))
    (result,) = await judge()
    verdict = result.verdict
    assert verdict.probabilities == pytest.approx({"true": 0.75, "misleading": 0.1875, "false": 0.0625, "unknown": 0})
    assert (verdict.label, verdict.basis, codes(result)) == ("true", "logprobs", set())
    assert verdict.score == pytest.approx(0.75 - 0.33 * 0.1875 - 0.0625)
    assert len(server.asked("judge")) == 1


@pytest.mark.parametrize("refuses", [False, True])
async def test_samples_stand_in_for_logprobs(server, judge, refuses):
    replies = itertools.chain([("The claim is right [E1].", "A")], itertools.repeat(("The claim is false [E1].", "C")))

    def habit(call):
        if refuses and call.body.get("logprobs"):
            return error(400, "logprobs are not supported")
        return dict(zip(("rationale", "label"), next(replies), strict=True)) | {"question": ""}

    server.habits["judge"] = habit
    (result,) = await judge(llm={"judge_samples": 4})
    verdict = result.verdict
    assert (verdict.label, verdict.basis, verdict.score) == ("false", "samples", -0.5)
    assert verdict.rationale == "The claim is false [E1]."
    assert [call.body["temperature"] for call in server.asked("judge")][-4:] == [0, 1, 1, 1]


async def test_certainty_without_evidence_is_flagged(server, judge):
    server.turns(lambda call: reporting(call, []))
    (result,) = await judge()
    assert (result.evidence, codes(result)) == ((), {"unsupported_by_evidence"})
    assert "[E1]" not in result.verdict.rationale


async def test_a_rationale_that_says_false_under_a_label_that_says_true_is_flagged(server, judge):
    server.first("judge", with_logprobs("The record gives another year [E1], so the claim is false.", {"A": 1}))
    (result,) = await judge()
    assert codes(result) == {"rationale_disagrees"}


async def test_a_misleading_claims_rationale_may_grant_its_figures(server, judge):
    server.first("judge", with_logprobs("The figure is accurate and true [E1], but the impression misleads.", {"B": 1}))
    assert codes((await judge())[0]) == set()


async def test_citations_of_evidence_that_does_not_exist_are_removed(server, judge):
    server.first("judge", with_logprobs("It opened in 1931 [E1, E99] as planned (E98).", {"A": 1}))
    (result,) = await judge()
    assert result.verdict.rationale == "It opened in 1931 [E1] as planned."


async def test_a_dossier_that_overflows_loses_its_least_useful_evidence_and_no_other_does(server, judge):
    def habit(call):
        return overflow() if call.claim == BRIDGE and len(call.fenced("evidence")) > 2 else HABITS["judge"](call)

    server.habits["judge"] = habit
    trimmed, whole = await judge(BRIDGE, JOBS)
    offered = [call.fenced("evidence") for call in server.asked("judge") if call.claim == BRIDGE]
    assert [item.quote for item in trimmed.evidence] == offered[-1]
    assert (len(offered[-1]), offered[-1][0]) == (2, offered[0][0])
    assert (trimmed.status, codes(trimmed), codes(whole)) == ("done", {"evidence_trimmed"}, set())
    assert {x.url for x in trimmed.sources if x.outcome == "used"} == {x.url for x in trimmed.evidence}


async def test_the_judge_is_told_the_reading_the_ledger_and_what_was_sought_in_vain(server, judge):
    server.first("opening", opening(reading="It was first used in 1931.", ambiguous="Opened, or finished?"))
    server.turns(lambda call: reporting(call, [cite(*call.place(OPENED))], not_found=["the toll ledger"]))
    (result,) = await judge()
    (call,) = server.asked("judge")
    assert call.fenced("reading") == [result.reading] == ["It was first used in 1931. Ambiguous: Opened, or finished?"]
    assert call.fenced("checks") == ["q1 (supported): Is it so? Found: It is. [E1]"]
    assert "Looked for in vain: the toll ledger" in call.fenced("report")[0]
    assert BRIDGE in call.fenced("searches")[0]


@pytest.fixture
def asking(server):
    """A judge that always has a question, and a search agent that answers it from another page."""
    server.habits["judge"] = lambda call: with_logprobs(
        "See [E1].", {"A" if FELL in call.prompt else "D": 1}, question="What about unemployment?"
    )
    server.turns(
        lambda call: reporting(call, [cite(*call.place(OPENED))]),
        lambda call: move(call, search=[search("unemployment rate Verland")]),
        lambda call: reporting(call, [cite(*call.place(FELL))]),
    )


async def test_the_judge_sends_one_question_back_and_the_answer_is_kept(server, judge, asking, cli, tmp_path):
    (result,) = await judge()
    assert "What about unemployment?" in server.asked("research")[1].prompt
    assert (result.verdict.label, len(server.asked("judge"))) == ("true", 2)
    assert [(item.id, FELL in item.quote) for item in result.evidence] == [("E1", False), ("E2", True)]
    assert cli("replay", tmp_path / "run", "--out", tmp_path / "replay", "--json").json["identical"] == 1

    server.calls.clear()
    cli("rescore", tmp_path / "run", "--out", tmp_path / "again", *server.flags[2:])
    assert [(call.name, FELL in call.prompt) for call in server.calls] == [("judge", True)]


@pytest.mark.parametrize("settings", [{"preset": "plain"}, {"claim_budget": {"calls": 3}}])
async def test_without_leave_or_budget_for_a_question_the_first_verdict_stands(server, judge, asking, settings):
    (result,) = await judge(**settings)
    assert (result.verdict.label, len(server.asked("judge")), len(server.asked("research"))) == ("unknown", 1, 1)


async def test_a_users_own_scheme(server, judge, tmp_path):
    (tmp_path / "s.yaml").write_text("labels:\n  - {name: yes, value: 1}\n  - {name: no, value: -0.5}\n")
    server.first("judge", with_logprobs("It opened then [E1].", {"A": 0.8, "B": 0.2}))
    (result,) = await judge(labels=tmp_path / "s.yaml")
    assert (result.verdict.probabilities, result.verdict.score) == ({"yes": 0.8, "no": 0.2}, 0.7)


async def test_labels_of_one_value_do_not_split_their_side(server, judge, tmp_path):
    labels = {"Right": 1, "Invented": -1, "Doctored": -1, "Satire": 0, "Unproven": 0}
    (file := tmp_path / "labels.json").write_text(
        json.dumps({"labels": [{"name": x, "value": y} for x, y in labels.items()]})
    )
    server.first("judge", with_logprobs("It is made up [E1].", {"C": 0.35, "A": 0.4, "B": 0.25}))
    (result,) = await judge(labels=file)
    assert (result.verdict.label, result.verdict.score) == ("Doctored", pytest.approx(-0.2))
    assert "rationale_disagrees" not in codes(result)

    shares = spread(load_scheme(str(file)), Odds(true=0.3, false=0.45, unknown=0.25))
    assert shares == {"Right": 0.3, "Invented": 0.45, "Doctored": 0, "Satire": 0, "Unproven": 0.25}
