"""The planner walks a blueprint's graph, one node an iteration, and returns a dossier."""

from msgspec.structs import replace

from factwright_actors.common import ledger
from factwright_actors.common.prompting import Model
from factwright_actors.matcher import evidence
from factwright_actors.matcher.agent import look_up
from factwright_actors.planner import router
from factwright_actors.planner.absent import NoPlanner
from factwright_actors.planner.llm import LlmPlanner
from factwright_actors.planner.local import LocalPlanner
from factwright_actors.planner.reasoner import Opening, PlannerReasoner, Position
from factwright_core.domain.blueprints import Action, Blueprint
from factwright_core.domain.dossiers import Dossier, Findings, State
from factwright_core.domain.results import Check
from factwright_core.errors import ClaimBudgetError
from factwright_core.messages.agents import Examine, Investigate, Research
from factwright_core.runtime.context import Context
from factwright_core.settings.presets import LOCAL
from factwright_core.settings.setup import Setup
from factwright_core.text import languages

_ANY_SEARCH = (Action(action="web_search"),)


async def investigate(ctx: Context, setup: Setup, task: Investigate) -> Dossier:
    reasoner = reasoner_for(setup)
    # From here on a file is known by what it is, and not by what it was called.
    claim = replace(
        task.claim,
        language=task.claim.language or languages.detect(task.claim.text),
        media=tuple(x.name + (".mp4" if x.is_video else ".jpg") for x in task.media),
        media_names=(),
    )
    empty = Dossier(claim=claim, media=task.media, blueprint="")
    state = task.state or _first_state(setup, empty, Opening(blueprint=setup.guidance.fallback))
    try:
        if task.state is None:
            if setup.settings.archive:
                async with ctx.step("archive") as step:
                    found = await look_up(step, setup, claim, task.media)
                    empty = evidence.added(empty, found, setup.settings.search.evidence)
                    state = _first_state(setup, empty, Opening(blueprint=setup.guidance.fallback))
            async with ctx.step("opening") as step:
                opening = await reasoner.open(step, empty, await router.shortlist(step, setup, claim))
                state = _first_state(setup, empty, opening)
            await ctx.note("iteration-0", state)
        blueprint = state.blueprint
        assert blueprint is not None
        budget = min(blueprint.policy_constraints.max_iterations, setup.settings.max_iterations)
        while len(state.visited) < budget and state.node and (node := blueprint.verification_graph.node(state.node)):
            name = f"iteration-{len(state.visited) + 1}"
            position = Position(blueprint, node, (*state.visited, node.id), budget)
            async with ctx.step(name, attributes={"factwright.node": node.id}) as step:
                state = await _act(step, setup, reasoner, position, state)
                state = await _move(step, reasoner, position, state)
            await ctx.note(name, state)
    except ClaimBudgetError as error:
        return ledger.add(state.dossier, Findings.cut_short(error), setup.settings.search.evidence)
    return state.dossier


def reasoner_for(setup: Setup) -> PlannerReasoner:
    settings = setup.settings
    if not settings.planner:
        return NoPlanner()
    if settings.model_for("planner") == LOCAL:
        return LocalPlanner(settings)
    return LlmPlanner(Model.of(setup, "planner"), setup.guidance.strategy)


def _first_state(setup: Setup, empty: Dossier, opening: Opening) -> State:
    blueprint, graph = opening.blueprint, opening.blueprint.verification_graph
    later = {name for node in graph.nodes for name in node.activates_checks}
    checks = [*opening.checks, *([ledger.ORIGIN] if empty.media else [])]
    checks += [check for check in _required(setup, blueprint) if check.id not in later]
    dossier = ledger.activate(
        replace(empty, blueprint=blueprint.name, reading=opening.reading, notices=opening.notices), checks
    )
    start = graph.node(graph.start_node)
    tasks = (Action(action="web_search", intent=opening.advice), *start.actions) if start and opening.advice else None
    return State(dossier=dossier, node=graph.start_node, blueprint=blueprint, tasks=tasks)


def _required(setup: Setup, blueprint: Blueprint) -> list[Check]:
    """A blueprint's checks are prose. Without a language model to test them, they stay out of the ledger."""
    if setup.settings.model_for("planner") == setup.settings.model_for("search") == LOCAL:
        return []
    return [Check(id=check.id, description=check.description) for check in blueprint.required_checks]


async def _act(ctx: Context, setup: Setup, reasoner: PlannerReasoner, at: Position, state: State) -> State:
    """Carries out the node's tasks, as far as the blueprint allows them."""
    policy, limit, reviewed = at.blueprint.policy_constraints, setup.settings.search.evidence, state.reviewed
    opened = (x for x in _required(setup, at.blueprint) if x.id in at.node.activates_checks)
    dossier = ledger.activate(state.dossier, opened)
    if at.node.type == "synthesis":
        return replace(state, dossier=dossier, visited=at.visited)
    tasks = state.tasks or at.node.actions or _ANY_SEARCH
    # A blueprint's own media actions ask for the examination. Only the planner's are questions.
    questions = tuple(x.intent for x in tasks if x.action == "media" and x not in at.node.actions)
    # Media is examined first, whatever the tasks are: what it shows decides what to search for.
    if dossier.media and "media" in policy.allowed_actions and (questions or dossier.unexamined):
        dossier = ledger.add(dossier, await ctx.call(Examine(dossier=dossier, questions=questions)), limit)
    searches = tuple(x for x in tasks if x.action == "web_search" and x.action in policy.allowed_actions)
    for _ in range(setup.settings.search.rounds if searches and reasoner.worth_searching(dossier) else 0):
        counter = policy.require_counterevidence_search and not dossier.queries
        findings = await ctx.call(Research(dossier=dossier, actions=searches, counterevidence=counter))
        dossier = ledger.add(dossier, findings, limit)
        if findings.report:  # it has gone on for as long as it had leads, and has answered the checks itself
            reviewed = _extent(dossier)
        if findings.report or dossier.partial:
            break
    return replace(state, dossier=dossier, visited=at.visited, reviewed=reviewed, tasks=None)


async def _move(ctx: Context, reasoner: PlannerReasoner, at: Position, state: State) -> State:
    """Updates the ledger, and takes one of the node's transitions or stops."""
    dossier = state.dossier
    if dossier.partial:
        at = Position(at.blueprint, at.node, at.visited, budget=0)
    review = await reasoner.review(ctx, dossier, at, bool(dossier.evidence) and state.reviewed != _extent(dossier))
    if review is None:
        return replace(state, node=next(iter(at.ways), None))
    way = review.next if review.next is None or review.next in at.ways else next(iter(at.ways), None)
    dossier = review.applied(dossier)
    return replace(state, dossier=dossier, node=way, reviewed=_extent(dossier), tasks=review.tasks)


def _extent(dossier: Dossier) -> tuple[int, int]:
    return dossier.numbered, len(dossier.checks)
