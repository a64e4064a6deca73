from factwright_core.domain.labels import SCHEMES
from factwright_core.domain.results import Check, Evidence, Result, Verdict
from factwright_formats import relevant_evidence

SCHEME = SCHEMES["default"]


def item(n, **more):
    return Evidence(**{"id": f"E{n}", "kind": "page", "url": f"https://{n}.example", "quote": "A quote.", **more})


def relevant(*evidence, label="false", rationale="", judge="local", checks=()):
    verdict = Verdict(label=label, score=0, probabilities={}, rationale=rationale)
    given = {"verdict": verdict, "evidence": evidence, "judge": judge, "checks": checks}
    result = Result(id="0", claim="A claim.", status="done", reasoner=judge, **given)
    return [x.id for x in relevant_evidence.of(result, SCHEME.find(label))]


def test_a_stance_on_a_page_about_something_else_is_not_enough():
    found = item(1, bearing=0.95), item(2, bearing=0.3), item(3, bearing=0.01, stance="refutes")
    assert relevant(*found, item(4, bearing=0.7, stance="refutes")) == ["E1", "E4"]


def test_what_decided_comes_first_but_the_nearest_miss_of_an_unsettled_claim_is_left_out():
    found = item(1, bearing=0.95), item(2, bearing=0.01)
    assert relevant(*found, rationale="See [E2].") == ["E2", "E1"]
    assert relevant(*found, rationale="See [E2].", label="unknown") == ["E1"]


def test_a_models_dead_end_is_left_out():
    found = [item(n, takeaway="A note.", stance="context") for n in (1, 2, 3)]
    checks = (Check(id="a", status="refuted", evidence=("E2",)), Check(id="b", status="unclear", evidence=("E3",)))
    assert relevant(*found, rationale="[E1]", judge="a-model", checks=checks) == ["E1", "E2"]


def test_of_media_only_confirmed_copies_and_alterations_count():
    matches = [item(n, kind="media_match", match=x) for n, x in ((1, "exact"), (2, "unconfirmed"))]
    seen = [item(n, kind="observation", url=None, topic=x) for n, x in ((3, "altered"), (4, "file"))]
    assert relevant(*matches, *seen) == ["E1", "E3"]
