import json
import re

import pytest

from tests.support.helpers import BRIDGE, CORPUS, JOBS, codes, node, walk, write_blueprint
from tests.support.in_process import run_claims
from tests.support.model_server import cite, completion, opening, reporting, review
from tests.support.runs import OPENED


@pytest.fixture
def check(server, tmp_path):
    async def one(claim=BRIDGE, **settings):
        (result,) = await run_claims([claim], tmp_path / "run", corpus=CORPUS, **server.settings, **settings)
        return result

    return one


async def test_a_claim_that_the_first_page_settles_takes_three_calls(server, check):
    result = await check()
    assert [call.name for call in server.calls] == ["opening", "research", "judge"]
    assert {(x.status, x.answer, bool(x.evidence)) for x in result.checks} == {("supported", "It is.", True)}


async def test_the_planner_is_asked_though_all_is_settled_if_a_node_ahead_has_checks_to_open(server, check, tmp_path):
    nodes = node("a", "finalize", "b"), node("b", activates_checks=["late"])
    server.first("review", review("b"))
    late = [{"id": "late", "description": "The owner has been asked."}]
    await check(guidance=write_blueprint(tmp_path / "pool", *nodes, required_checks=late))
    assert (len(server.asked("review")), walk(tmp_path / "run")) == (1, ["a", "b"])


async def test_no_review_is_asked_for_where_no_work_can_follow(server, check, tmp_path):
    nodes = (
        node("a", "think"),
        node("think", "b", "finalize", actions=None),
        node("b", "end"),
        node("end", actions=None),
    )
    server.habits |= {"review": lambda call: review("b"), "research": lambda call: reporting(call, [])}
    await check(guidance=write_blueprint(tmp_path / "pool", *nodes))
    assert walk(tmp_path / "run") == ["a", "think", "b", "end"]
    assert [call.steps for call in server.asked("review")] == [["b", "finalize"]]


@pytest.mark.parametrize(
    ("said", "walked"),
    [(review("c"), "ac"), (review("d", ("search", "Go on.")), "ab"), (review("d"), "a"), (review("finalize"), "a")],
)
async def test_the_planner_takes_a_declared_transition_or_stops(server, check, tmp_path, said, walked):
    pool = write_blueprint(tmp_path / "pool", node("a", "b", "c"), node("b", "d"), node("c"), node("d"))
    server.first("review", said, review("finalize"))
    await check(guidance=pool)
    assert server.asked("review")[0].steps == ["b", "c"]
    assert walk(tmp_path / "run") == list(walked)


async def test_the_plain_preset_is_the_search_agent_and_the_judge(server, check):
    result = await check(preset="plain")
    assert [call.name for call in server.calls] == ["research", "judge"]
    assert list(server.calls[0].schema["properties"]) == ["thought", "search", "read", "cite", "report"]
    assert (result.verdict.label, result.checks, result.blueprint) == ("true", (), "none")


async def test_a_planner_that_never_writes_a_usable_reply_leaves_the_search_to_be_judged(server, check, cli, tmp_path):
    server.habits |= dict.fromkeys(("opening", "review"), lambda call: completion("Well,", finish="length"))
    result = await check(llm={"attempts": 2})
    assert (result.status, result.verdict.label, result.reading) == ("done", "true", None)
    assert cli("replay", tmp_path / "run", "--out", tmp_path / "again", "--json").json["identical"] == 1


@pytest.mark.parametrize(("declared", "setting", "iterations"), [(3, 8, 3), (30, 2, 2)])
async def test_a_loop_ends_with_its_budget(check, tmp_path, declared, setting, iterations):
    pool = write_blueprint(tmp_path / "pool", node("a", "a"), policy_constraints={"max_iterations": declared})
    assert (await check(guidance=pool, max_iterations=setting)).status == "done"
    assert walk(tmp_path / "run") == ["a"] * iterations


@pytest.mark.parametrize("model", ["language", "local"])
async def test_an_action_that_is_not_allowed_is_not_taken(server, tmp_path, model):
    pool = write_blueprint(tmp_path / "pool", node("a"), policy_constraints={"allowed_actions": ["media"]})
    settings = server.settings if model == "language" else {}
    (result,) = await run_claims([BRIDGE], tmp_path / "run", corpus=CORPUS, guidance=pool, **settings)
    assert (result.status, result.sources, result.evidence) == ("done", (), ())


async def test_the_planners_advice_and_tasks_reach_the_search_agent(server, check, tmp_path):
    pool = write_blueprint(tmp_path / "pool", node("a", "b"), node("b"))
    server.first("opening", opening(advice="The harbour board would know."))
    server.first("review", review("b", ("search", "Find the board's minutes.")))
    await check(guidance=pool)
    first, second = (call.prompt for call in server.asked("research")[:2])
    assert ("harbour board would know" in first, "board's minutes" in first) == (True, False)
    assert ("harbour board would know" in second, "board's minutes" in second) == (False, True)


async def test_the_models_own_questions_join_the_blueprints_checks(server, check, tmp_path):
    narrow = [{"id": "real_chase", "description": "A chase took place."}]
    asked = ["Were they Border Patrol agents?", "Was it in Chicago?"]
    server.first("opening", opening(questions=[*asked, asked[0], " "]))
    pool = write_blueprint(tmp_path / "pool", node("a"), required_checks=narrow)
    result = await check("Border Patrol agents chased 3 men in Chicago.", guidance=pool)
    assert {x.id: x.description for x in result.checks} == {
        "q1": asked[0],
        "q2": asked[1],
        "real_chase": "A chase took place.",
    }


async def test_the_planner_keeps_the_ledger_for_a_search_agent_that_cannot(server, check, tmp_path):
    server.first("review", review("finalize", checks=[{"id": "q1", "evidence": ["E1", "E99"], "status": "refuted"}]))
    result = await check(search_model="local", guidance=write_blueprint(tmp_path / "pool", node("a")))
    assert [(x.status, x.evidence) for x in result.checks] == [("refuted", ("E1",))]


async def test_a_check_waits_for_the_node_that_activates_it(server, check, tmp_path):
    checks = [{"id": x, "description": f"About {x}."} for x in ("early", "late", "never")]
    nodes = node("a", "c", "b"), node("b", activates_checks=["late"]), node("c", activates_checks=["never"])
    result = await check(guidance=write_blueprint(tmp_path / "pool", *nodes, required_checks=checks))
    assert "About late" not in server.asked("review")[0].prompt
    assert [x.id for x in result.checks][-2:] == ["early", "late"]


async def test_no_check_closes_without_evidence(server, check, tmp_path):
    server.turns(lambda call: reporting(call, [], "refuted"))
    result = await check(guidance=write_blueprint(tmp_path / "pool", node("a")))
    assert {x.status for x in result.checks} == {"unclear"}


async def test_rules_filter_before_a_model_breaks_the_tie(server, tmp_path):
    pool = tmp_path / "pool"
    for name, rule in [
        ("figures", "has_number"),
        ("money", "has_number"),
        ("dated", "has_date"),
        ("photo", "has_image"),
    ]:
        hints = {"positive": {"examples": [f"An example of {name}."]}}
        write_blueprint(pool, node("a"), name=name, entry_conditions={"all": [rule]}, selector_hints=hints)
    server.habits["opening"] = lambda call: opening(procedure="money")
    claims = ["The ferry cost 12 million.", BRIDGE, "The harbour froze."]
    results = await run_claims(claims, tmp_path / "run", corpus=CORPUS, guidance=pool, **server.settings)
    assert [result.blueprint for result in results] == ["money", "dated", "generic"]
    (tie,) = [call for call in server.asked("opening") if "Procedures:" in call.prompt]
    assert re.findall(r"^(\w+): ", tie.prompt, re.MULTILINE) == ["figures", "money", "generic"]
    assert "An example of money." in tie.prompt


async def test_a_strategy_reaches_the_planner_and_not_the_judge(server, check, tmp_path):
    (tmp_path / "Strategy.md").write_text("Always ask the harbour master ($5 a call).")
    server.turns(lambda call: reporting(call, []))
    result = await check(guidance=tmp_path / "Strategy.md")
    assert result.blueprint == "strategy"
    assert {call.name for call in server.calls if "harbour master ($5" in call.system} == {"opening", "review"}


async def test_no_guidance(server, check):
    result = await check(guidance="none")
    assert (result.blueprint, result.status, codes(result)) == ("none", "done", set())
    assert result.evidence


async def test_prompts_begin_alike_for_every_claim_and_only_the_judge_sees_labels(server, tmp_path):
    server.habits["research"] = lambda call: reporting(call, [])
    await run_claims([BRIDGE, JOBS], tmp_path / "run", corpus=CORPUS, labels="veritas7", **server.settings)
    assert len({(call.name, call.system) for call in server.calls}) == len({call.name for call in server.calls})
    schemas = {(call.name, json.dumps(call.schema)) for call in server.calls}
    assert (len(schemas), any("maxLength" in schema for _, schema in schemas)) == (4, False)
    assert {call.name for call in server.calls if "Compromised" in json.dumps(call.body)} == {"judge"}


async def test_the_local_planner_leaves_a_models_answers_in_the_ledger(server, tmp_path):
    models = {"search_model": server.settings["model"], "api_base": server.settings["api_base"]}
    (result,) = await run_claims([BRIDGE], tmp_path / "run", corpus=CORPUS, **models)
    assert ({(x.status, x.answer) for x in result.checks}, len(server.calls)) == ({("supported", "It is.")}, 1)


async def test_each_role_can_have_its_own_model(server, check):
    server.turns(lambda call: reporting(call, [cite(*call.place(OPENED))]))
    result = await check(search_model="acme/small", judge="local")
    assert {call.name for call in server.calls if call.body["model"] == "acme/small"} == {"research"}
    assert (result.reasoner, result.judge, result.verdict.label) == (
        server.settings["model"],
        "local",
        "true",
    )
