from hypothesis import given, settings
from hypothesis import strategies as st

from factwright_core.domain.blueprints import (
    FINALIZE,
    Action,
    Blueprint,
    Condition,
    EntryConditions,
    Graph,
    Node,
    Policy,
    RequiredCheck,
    Transition,
)
from factwright_core.domain.claims import Claim
from factwright_core.domain.guidance import STARTER_POOL, load_blueprint
from factwright_induction.pool.pool_files import as_yaml
from factwright_induction.synthesis.repair import repair, slug

_IDS = st.sampled_from(["a", "b", "c", "d", "A", "a_2", "finalize", "end", "no", "", "Step 1", "查", "1e3"])


def _some(item, most, least=0):
    return st.lists(item, min_size=least, max_size=most).map(tuple)


_CONDITIONS = _some(
    st.builds(Condition, feature=st.sampled_from(["has_image", "has_number", "has_date"]), value=st.booleans()), 3
)
_NODES = st.builds(
    Node,
    id=_IDS,
    type=st.sampled_from(["actions", "synthesis"]),
    activates_checks=_some(st.sampled_from("xyz"), 2),
    actions=_some(st.builds(Action, action=st.sampled_from(["web_search", "media"])), 2),
    transition=_some(st.builds(Transition, to=_IDS), 3),
)
_BLUEPRINTS = st.builds(
    Blueprint,
    name=st.just("drafted"),
    description=st.sampled_from(["", "Some claims."]),
    entry_conditions=st.builds(EntryConditions, all=_CONDITIONS, any=_CONDITIONS),
    policy_constraints=st.builds(Policy, max_iterations=st.integers(-1, 3), allowed_actions=_some(st.just("media"), 1)),
    required_checks=_some(st.builds(RequiredCheck, id=st.sampled_from("xy"), description=st.just("It holds.")), 3),
    verification_graph=st.builds(Graph, start_node=_IDS, nodes=_some(_NODES, 6, least=1)),
)
_CLAIMS = _some(
    st.builds(
        Claim, id=st.just("0"), text=st.sampled_from(["It rained.", "Up 9% in 2020."]), media=_some(st.just("a.jpg"), 1)
    ),
    4,
)


def walks(graph, path):
    """Every walk that repeats no node, and whether it can end there."""
    node = graph.node(path[-1])
    targets = {way.to for way in node.transition}
    yield path, not targets or FINALIZE in targets
    for name in targets - {FINALIZE, *path}:
        yield from walks(graph, (*path, name))


@settings(max_examples=120)
@given(_BLUEPRINTS, _CLAIMS)
def test_whatever_is_repaired_loads_can_finish_and_admits_its_claims(tmp_path_factory, draft, own):
    mended, _ = repair(draft, own)
    file = tmp_path_factory.getbasetemp() / "mended.yaml"
    file.write_bytes(as_yaml(mended))
    assert load_blueprint(file) == mended
    graph = mended.verification_graph
    assert len(graph.nodes) == len(draft.verification_graph.nodes)
    assert graph.node(graph.start_node).type == "actions"
    assert all(any(ends for _, ends in walks(graph, (node.id,))) for node in graph.nodes)
    deepest = max(len(path) for path, _ in walks(graph, (graph.start_node,)))
    assert mended.policy_constraints.max_iterations == max(deepest, draft.policy_constraints.max_iterations)
    assert all(map(mended.admits, own))
    assert repair(mended, own) == (mended, [])


def test_a_sound_blueprint_is_left_alone():
    sound = load_blueprint(STARTER_POOL / "quotation.yaml")
    assert repair(sound, [Claim(id="0", text="She said so.")]) == (sound, [])


def test_only_the_condition_at_fault_is_dropped():
    conditions = EntryConditions(all=(Condition(feature="has_number"), Condition(feature="has_video")))
    draft = Blueprint(
        name="x",
        description="X.",
        entry_conditions=conditions,
        verification_graph=Graph(start_node="a", nodes=(Node(id="a", type="actions"),)),
    )
    mended, changes = repair(draft, [Claim(id="0", text="Up 9%.")])
    assert mended.entry_conditions.all == conditions.all[:1]
    assert changes == ["Dropped the entry condition on has_video: only 0 of its 1 claims got in."]


def test_a_models_name_cannot_leave_the_folder_or_take_anothers():
    assert slug("../../Old Photo!", ["old_photo"], "x") == "old_photo_2"
    assert slug("照片", [], "fallback") == "fallback"
