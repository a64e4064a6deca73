"""The form in which a language model writes a blueprint. It is flatter than the YAML, so that small models can."""

import re

import msgspec
from msgspec.structs import replace

from factwright_actors.common.schemas import Schema, one_of, record, schema_of, several, words
from factwright_actors.planner import per_check
from factwright_core.domain.blueprints import Blueprint, Condition, EntryConditions, Graph, Node, Policy, Transition
from factwright_core.domain.learned import LibraryCheck
from factwright_induction.fingerprints.fingerprint import Profile
from factwright_induction.fingerprints.methods import check_for, methods
from factwright_induction.reasoners.interface import Draft

_CHECKS, _NODES = 4, 5
_FEATURES = ("is_multimodal", "has_image", "has_video", "has_number", "has_date", "is_quote_attribution")
_PLACEHOLDER = re.compile(r"<[^<>]*>?|\.\.\.")


class _Check(msgspec.Struct):
    action: str
    description: str
    intent: str
    query_guidance: str


class _Transition(msgspec.Struct):
    when: str
    to: str


class _Node(msgspec.Struct):
    id: str
    actions: list[str]
    next: list[_Transition]


class Reply(msgspec.Struct):
    name: str
    description: str
    requires: list[str]
    checks: list[_Check]
    nodes: list[_Node]
    max_iterations: int
    split: bool


def unless_placeholder(words: str) -> str:
    """Nothing, if a weak model has only copied a placeholder or a stray word from its instructions."""
    return " ".join(words.split()) if len(_PLACEHOLDER.sub(" ", words).split()) > 1 else ""


def schema() -> Schema:
    action = one_of(methods())
    check = record(action=action, description=schema_of(str), intent=schema_of(str), query_guidance=schema_of(str))
    node = record(
        id=words(60), actions=several(action, most=3), next=several(record(when=schema_of(str), to=words(60)), most=2)
    )
    return record(
        name=words(60),
        description=schema_of(str),
        requires=several(one_of(_FEATURES), most=2),
        checks=several(check, most=_CHECKS, least=1),
        nodes=several(node, most=_NODES, least=1),
        max_iterations={"type": "integer", "enum": list(range(1, 9))},
        split=schema_of(bool),
    )


def draft(reply: Reply, profile: Profile) -> Draft:
    """Only actions that the cluster's articles took are kept."""
    steps = [replace(node, actions=[x for x in node.actions if x in profile.used]) for node in reply.nodes[:_NODES]]
    if not any(node.actions for node in steps):
        steps[0] = replace(steps[0], actions=list(profile.used)[:1])
    checks: dict[str, LibraryCheck] = {}
    for said in [check for check in reply.checks if check.action in profile.used][:_CHECKS]:
        wording = map(unless_placeholder, (said.description, said.intent, said.query_guidance))
        checks.setdefault(said.action, check_for(said.action, *wording))
    for action in (action for node in steps for action in node.actions):
        checks.setdefault(action, check_for(action))
    nodes = [_node(node, checks, steps[0].actions) for node in steps]
    blueprint = Blueprint(
        name=reply.name,
        description=unless_placeholder(reply.description),
        entry_conditions=EntryConditions(all=tuple(Condition(feature=name) for name in dict.fromkeys(reply.requires))),
        policy_constraints=Policy(max_iterations=reply.max_iterations, require_counterevidence_search=True),
        required_checks=per_check.required(list(checks.values())),
        verification_graph=Graph(start_node=nodes[0].id, nodes=tuple(nodes)),
    )
    named = [*(check.action for check in reply.checks), *(action for node in reply.nodes for action in node.actions)]
    changes = [f"Left out {x}, which none of its articles used." for x in dict.fromkeys(named) if x not in profile.used]
    changes += [f"Kept only its first {_NODES} nodes."] * (len(reply.nodes) > _NODES)
    return Draft(blueprint, list(checks.values()), reply.split, changes)


def _node(said: _Node, checks: dict[str, LibraryCheck], at_start: list[str]) -> Node:
    """A check applies from the node that works on it."""
    names = dict.fromkeys(said.actions)
    return Node(
        id=said.id,
        type="actions" if names else "synthesis",
        activates_checks=tuple(checks[name].id for name in names if name not in at_start),
        actions=tuple(action for name in names for action in checks[name].actions),
        transition=tuple(Transition(condition=way.when.strip() or "continue", to=way.to) for way in said.next),
    )
