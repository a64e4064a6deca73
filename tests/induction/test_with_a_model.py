"""`learn` through litellm, against a scripted model that makes the mistakes that real ones do."""

import json
import re
import typing

import pytest

from factwright_actors.search.reasoner import Move
from factwright_core.domain.guidance import load_guidance
from factwright_induction.fingerprints.methods import check_for
from tests.induction.conftest import examples
from tests.support.helpers import write_corpus
from tests.support.model_server import MODEL, error, overflow

_METHODS = {"transcript": "quote_verification", "statistics office": "data_analysis"}


def _fingerprint(call):
    (article,) = call.fenced("article")
    actions = [action for cue, action in _METHODS.items() if cue in article]
    steps = [{"how": f"Looked up {call.claim}"[:120], "action": action, "decisive": True} for action in actions]
    return {"claim_type": "other", "medium": "none", "steps": steps, "evidence": []}


def _synthesise(call, split=False):
    action = re.search(r"- (\w+): used in", call.prompt)[1]
    return {
        "name": "Generic",
        "description": f"Needs {action}.",
        "requires": ["has_video"],
        "checks": [{"action": action, "description": f"Own {action}.", "intent": "Find it.", "query_guidance": ""}],
        "nodes": [
            {"id": "Look", "actions": [action], "next": [{"when": "always", "to": "look"}, {"when": "", "to": "x"}]},
            {"id": "weigh", "actions": [], "next": []},
        ],
        "max_iterations": 1,
        "split": split,
    }


def _contrast(call):
    names = re.findall(r'<blueprint name="(\w+)"', call.prompt)
    return {"procedures": [{"name": name, "description": f"Only for {name} claims."} for name in names]}


@pytest.fixture
def learn(cli, server, tmp_path):
    server.habits |= {
        "fingerprint": _fingerprint,
        "synthesise": _synthesise,
        "merge": lambda call: {"groups": []},
        "contrast": _contrast,
        "fold": lambda call: {"lessons": [{"claim_type": "other", "lesson": f"Lesson {len(server.asked('fold'))}."}]},
        "consolidate": lambda call: {"lessons": [" ".join(re.findall(r"Lesson \d\.", call.prompt))]},
    }
    rows = [row for row in examples() if row["rating"] in ("false", "misattributed")][:13]

    def run(*more, code=0, count=13):
        file = write_corpus(tmp_path / "a.jsonl", *rows[:count])
        flags = [*server.flags, "--set", "llm.attempts=1", "--set", "learn.max_share=1", "--json"]
        return cli("learn", file, "--out", tmp_path / "pool", *flags, *more, code=code)

    return run


def test_a_models_drafts_are_repaired_and_nothing_is_paid_for_twice(learn, server, tmp_path):
    assert learn(count=12).json["verdict_only"] == 1
    pool = tmp_path / "pool"
    first, second = load_guidance(str(pool)).blueprints
    assert (first.name, first.description, second.name) == ("generic_2", "Only for generic_2 claims.", "generic_3")
    assert MODEL in first.origin
    assert (first.entry_conditions.all, first.policy_constraints.max_iterations) == ((), 2)
    assert [way.to for way in first.verification_graph.nodes[0].transition] == ["look", "weigh"]
    assert "Dropped the entry condition on has_video" in (pool / "Report.md").read_text()
    assert "Own data_analysis." in (pool / "learned" / "checks.yaml").read_text()
    assert (pool / "Strategy.md").read_text().endswith("\n- Lesson 1. Lesson 2.\n")
    assert "Lesson 1." in server.asked("fold")[1].prompt
    rows = map(json.loads, (pool / "learned" / "articles.jsonl").read_text().splitlines())
    steps = [(row["statement"], step) for row in rows for step in row["fingerprint"]["steps"]]
    assert all(step["how"] == f"Looked up {claim}"[:120].strip() for claim, step in steps)
    assert any("Verland" in step["how"] for _, step in steps) and not any("Verland" in x["gist"] for _, x in steps)
    assert all(
        "Looked up " in case and "Looked up\n" not in case for case in server.asked("synthesise")[0].fenced("case")
    )
    paid = len(server.calls)
    assert learn(count=12).json["spend"]["calls"] == len(server.calls) == paid
    assert learn().json["fingerprinted"] == 1
    assert len(server.asked("fingerprint")) == 13


def test_clusters_of_one_method_are_merged_and_none_is_split_below_the_least_size(learn, server):
    server.habits["synthesise"] = lambda call: _synthesise(call, split=True)
    server.habits["fingerprint"] = lambda call: {
        "claim_type": "other",
        "medium": "none",
        "steps": [
            {
                "how": "read the data" if "statistics office" in call.prompt else "",
                "action": "news_search",
                "decisive": False,
            }
        ],
        "evidence": [],
    }
    server.habits["merge"] = lambda call: {"groups": [[1, 2]]}
    done = learn("--set", "learn.min_cluster=6").json
    assert (done["clusters"], done["blueprints"]) == (2, {"generic_2": 13})
    refusals = [note for note in done["notes"] if note.startswith("Not split as the reasoner asked")]
    assert ["learn.min_cluster is 6" in note for note in refusals] == [True, True, False]


def test_a_merge_of_different_methods_is_refused(learn, server):
    server.habits["merge"] = lambda call: {"groups": [[1, 2]]}
    done = learn()
    assert len(done.json["blueprints"]) == 2
    assert "Not merged, since their actions differ" in done.err


def test_a_failed_article_is_reported_and_tried_again(learn, server, tmp_path):
    server.first("fingerprint", error(400, "Refused."))
    assert learn(code=1).json["failed"] == 1
    assert "## Not read" in (tmp_path / "pool" / "Report.md").read_text()
    again = learn().json
    assert (again["failed"], again["fingerprinted"]) == (0, 1)


def test_a_server_that_refuses_everything_stops_the_command(learn, server, tmp_path):
    server.habits["fingerprint"] = lambda call: error(400, "Refused.")
    assert "most articles could not be read" in learn(code=1).err
    assert not list((tmp_path / "pool").glob("*.yaml"))


def test_a_prompt_that_does_not_fit_is_shortened(learn, server):
    server.habits["synthesise"] = lambda call: overflow() if len(call.fenced("case")) > 3 else _synthesise(call)
    assert len(learn().json["blueprints"]) == 2


def test_copied_placeholders_and_topical_names_are_replaced(learn, server, tmp_path):
    def lazy(call):
        reply = _synthesise(call) | {"name": "Verland"}
        return reply | {"checks": [reply["checks"][0] | {"description": "..."}]}

    server.habits |= {"synthesise": lazy, "consolidate": lambda call: {"lessons": ["<one instruction>"]}}
    assert "data_analysis" in learn().json["blueprints"]
    assert "The primary data give this figure" in (tmp_path / "pool" / "data_analysis.yaml").read_text()
    assert (tmp_path / "pool" / "Strategy.md").read_text().endswith("- Lesson 1.\n- Lesson 2.\n")


def test_numbers_and_actions_that_no_schema_rules_out_are_checked_on_arrival(learn, server, tmp_path):
    def stray(call):
        reply = _synthesise(call)
        reply["nodes"][0]["actions"].append("geolocation")
        return reply

    server.habits |= {"synthesise": stray, "merge": lambda call: {"groups": [[0, 2], [1, 99]]}}
    assert len(learn().json["blueprints"]) == 2
    assert not any("geolocation" in file.read_text() for file in (tmp_path / "pool").glob("generic_*.yaml"))
    assert "Left out geolocation, which none of its articles used." in (tmp_path / "pool" / "Report.md").read_text()


def test_what_the_vocabulary_does_not_fit_is_reported(learn, server, tmp_path):
    def with_a_trial(call):
        reply = _fingerprint(call)
        return reply | {"steps": [*reply["steps"], {"how": "Baked the cake.", "action": "other", "decisive": False}]}

    server.habits["fingerprint"] = with_a_trial
    learn()
    misfits = (tmp_path / "pool" / "Report.md").read_text().partition("## What did not fit")[2]
    assert "no listed type: 13 of 13" in misfits and misfits.count("- Baked the cake.") == 13


def test_guidance_is_written_for_the_tools_that_the_search_agent_has(learn, server):
    learn()
    for call in (server.asked("synthesise")[0], server.asked("fold")[0]):
        assert all(f"\n- {tool}: " in call.system for tool in typing.get_type_hints(Move))
    assert "calculate" in check_for("data_analysis").actions[0].query_guidance
    assert [x.action for x in check_for("reverse_image_search").actions] == ["media", "web_search"]


def test_learning_goes_on_without_a_case_that_is_refused(learn, server):
    def moderated(name):
        def habit(call):
            flagged.extend([] if flagged else call.fenced("case")[:1])
            return error(403, "Your input was flagged") if flagged[0] in call.fenced("case") else usual[name](call)

        return habit

    flagged, usual = [], dict(server.habits)
    server.habits |= {name: moderated(name) for name in ("synthesise", "fold")}
    assert len(learn().json["blueprints"]) == 2
