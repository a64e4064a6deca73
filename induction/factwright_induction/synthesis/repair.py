"""Mends by code what a synthesiser gets wrong. Whatever goes in, what comes out loads and can finish."""

import re
from collections.abc import Collection, Sequence

from msgspec.structs import replace

from factwright_core.domain.blueprints import FINALIZE, Blueprint, EntryConditions, Graph, Node, Transition
from factwright_core.domain.claims import Claim

_ADMITTED = 0.9
"""The share of its own claims that a blueprint must be open to."""
_ENDS = (FINALIZE, "finalise", "end", "done", "finish", "stop")


def repair(blueprint: Blueprint, own: Sequence[Claim]) -> tuple[Blueprint, list[str]]:
    """`own` are the claims that it was learned from. Also gives what was changed."""
    changes: list[str] = []
    checks = {check.id: check for check in reversed(blueprint.required_checks)}
    if len(checks) < len(blueprint.required_checks):
        changes.append("Removed repeated checks.")
    graph = _renamed(blueprint.verification_graph, changes)
    graph = _with_work(graph, checks.keys(), changes)
    graph = _with_exits(_connected(graph, changes), changes)
    blueprint = replace(
        blueprint,
        description=blueprint.description.strip() or blueprint.name,
        required_checks=tuple(checks[name] for name in dict.fromkeys(x.id for x in blueprint.required_checks)),
        verification_graph=graph,
    )
    return _admitting(_with_enough_budget(blueprint, changes), own, changes), changes


def slug(name: str, taken: Collection[str], default: str) -> str:
    """`name` as a file name or an id that is not yet taken."""
    stem = _plain(name) or default
    return next(x for x in (stem, *(f"{stem}_{n}" for n in range(2, len(taken) + 3))) if x not in taken)


def _plain(name: str) -> str:
    return re.sub(r"[^a-z0-9]+", "_", name.lower())[:40].strip("_")


def _renamed(graph: Graph, changes: list[str]) -> Graph:
    """Every node has an id of its own, and every transition leads somewhere."""
    ids: list[str] = []
    for node in graph.nodes:
        ids.append(slug(node.id, {*ids, FINALIZE}, "step"))
        if ids[-1] != _plain(node.id):
            changes.append(f"Renamed the node {node.id!r} to {ids[-1]!r}.")
    known = dict.fromkeys(_ENDS, FINALIZE) | {
        _plain(x.id): y for x, y in zip(graph.nodes[::-1], ids[::-1], strict=True)
    }
    nodes = []
    for node, name in zip(graph.nodes, ids, strict=True):
        ways = [replace(way, to=known[_plain(way.to)]) for way in node.transition if _plain(way.to) in known]
        if lost := [way.to for way in node.transition if _plain(way.to) not in known]:
            changes.append(f"Removed the transition from {name!r} to {lost[0]!r}, which does not exist.")
        nodes.append(replace(node, id=name, transition=tuple({way.to: way for way in ways}.values())))
    if (start := known.get(_plain(graph.start_node))) not in ids:
        changes.append(f"Started at {ids[0]!r}, since there is no node {graph.start_node!r}.")
    return Graph(start_node=start if start and start in ids else ids[0], nodes=tuple(nodes))


def _with_work(graph: Graph, checks: Collection[str], changes: list[str]) -> Graph:
    """A walk starts with work, since there is nothing to weigh yet, and activates only checks that exist."""
    nodes = []
    for node in graph.nodes:
        if node.type == "synthesis" and (node.actions or node.id == graph.start_node):
            changes.append(f"Made {node.id!r} an action node.")
            node = replace(node, type="actions")
        if unknown := [name for name in node.activates_checks if name not in checks]:
            changes.append(f"Removed the unknown check {unknown[0]!r} from {node.id!r}.")
        nodes.append(replace(node, activates_checks=tuple(x for x in node.activates_checks if x in checks)))
    return replace(graph, nodes=tuple(nodes))


def _linked(graph: Graph, source: Node, target: str, condition: str) -> Graph:
    ways = [*source.transition, Transition(condition=condition, to=target)]
    if len(ways) == 1 and target != FINALIZE:  # it was an end, and must still be able to be one
        ways.append(Transition(condition="every check is settled", to=FINALIZE))
    return replace(graph, nodes=tuple(replace(x, transition=tuple(ways)) if x is source else x for x in graph.nodes))


def _connected(graph: Graph, changes: list[str]) -> Graph:
    """Work that nothing leads to is kept, after the last node that can be reached."""
    while True:
        reached = graph.reachable(graph.start_node)
        if (stray := next((node for node in graph.nodes if node not in reached), None)) is None:
            return graph
        changes.append(f"Linked {stray.id!r}, which nothing led to, from {reached[-1].id!r}.")
        graph = _linked(graph, reached[-1], stray.id, "a check is still open")


def _with_exits(graph: Graph, changes: list[str]) -> Graph:
    for name in [node.id for node in reversed(graph.nodes)]:
        ahead = graph.reachable(name)
        if not any(not node.transition or FINALIZE in (way.to for way in node.transition) for node in ahead):
            changes.append(f"Gave {name!r} a way out of its loop.")
            graph = _linked(graph, ahead[0], FINALIZE, "every check is settled, or no more can be found")
    return graph


def depth(graph: Graph, path: tuple[str, ...] = ()) -> int:
    """The nodes on the longest walk that repeats none."""
    path = path or (graph.start_node,)
    node = graph.node(path[-1])
    onward = {way.to for way in node.transition if graph.node(way.to)} - set(path) if node else set()
    return max((depth(graph, (*path, name)) for name in onward), default=len(path))


def _with_enough_budget(blueprint: Blueprint, changes: list[str]) -> Blueprint:
    """Both kinds of action are allowed, or a claim's picture would go unexamined."""
    policy, needed = blueprint.policy_constraints, depth(blueprint.verification_graph)
    if policy.max_iterations < needed:
        changes.append(f"Raised max_iterations from {policy.max_iterations} to {needed}, to reach the deepest branch.")
    if len(set(policy.allowed_actions)) < 2:
        changes.append("Allowed both web_search and media.")
    policy = replace(policy, max_iterations=max(needed, policy.max_iterations), allowed_actions=("web_search", "media"))
    return replace(blueprint, policy_constraints=policy)


def _admitting(blueprint: Blueprint, own: Sequence[Claim], changes: list[str]) -> Blueprint:
    """Drops conditions, the most exclusive first, until enough of its own claims get in."""

    def admitted(rules: EntryConditions) -> int:
        return sum(map(replace(blueprint, entry_conditions=rules).admits, own))

    rules = blueprint.entry_conditions
    while (before := admitted(rules)) < _ADMITTED * len(own):
        options = [(x.feature, replace(rules, all=tuple(y for y in rules.all if y != x))) for x in rules.all]
        options += [(" or ".join(x.feature for x in rules.any), replace(rules, any=()))] if rules.any else []
        dropped, rules = max(options, key=lambda option: admitted(option[1]))
        changes.append(f"Dropped the entry condition on {dropped}: only {before} of its {len(own)} claims got in.")
    return replace(blueprint, entry_conditions=rules)
