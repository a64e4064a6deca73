import gc
import json
import math

import msgspec
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn import metrics as reference

from factwright_bench.scoring import comparison, metrics
from factwright_bench.scoring.run_scores import score
from factwright_bench.scoring.summary import describe, explain
from factwright_core.domain.claims import Claim
from factwright_core.domain.labels import SCHEMES
from factwright_core.domain.results import Result, Source, Usage
from factwright_core.errors import InputError
from factwright_core.text.urls import canonical
from factwright_formats.claims import read_claims
from factwright_formats.gold_file import Finding, Gold
from factwright_record.store import Store
from tests.support.records import write_record
from tests.support.runs import FELL, LEDGER, result, run_of

VALUES = {label.name: label.value for label in SCHEMES["default"].labels}
NAMES = list(VALUES)
SCORES = st.sampled_from([-1, -0.4, 0, 0.4, 1])
CASES = st.tuples(
    st.sampled_from(NAMES), st.sampled_from(NAMES), SCORES, st.sampled_from(["done", "partial", "failed", "pending"])
)


@given(st.lists(CASES, min_size=1, max_size=20))
def test_measures_agree_with_scikit_learn(cases):
    gold = [Gold(id=str(n), label=case[0]) for n, case in enumerate(cases)]
    scores = score(run_of([result(str(n), *case[1:]) for n, case in enumerate(cases) if case[3] != "pending"], gold))

    truth = [case[0] for case in cases]
    said, strengths = zip(*(x[1:3] if x[3] in ("done", "partial") else ("none", 0) for x in cases), strict=True)
    targets, values = [VALUES[x] for x in truth], [VALUES.get(x, 0) for x in said]
    expected = {
        "accuracy": reference.accuracy_score(truth, said),
        "macro_f1": reference.f1_score(truth, said, labels=NAMES, average="macro", zero_division=0),
        "mse": reference.mean_squared_error(targets, strengths),
        "mae": reference.mean_absolute_error(targets, strengths),
        "label_mse": reference.mean_squared_error(targets, values),
        "label_mae": reference.mean_absolute_error(targets, values),
        "flips": np.mean(np.sign(targets) * np.sign(values) == -1),
    }
    assert {name: getattr(scores, name) for name in expected} == pytest.approx(expected)
    assert scores.majority.accuracy == pytest.approx(max(map(truth.count, NAMES)) / len(cases))
    assert scores.counts["mse"].failed == said.count("none")
    confusion = reference.confusion_matrix(truth, said, labels=NAMES)
    assert [list(row.values()) for row in scores.confusion.values()] == confusion.tolist()
    sided = [(x == "true", strength) for x, strength in zip(truth, strengths, strict=True) if x != "unknown"]
    if len({positive for positive, _ in sided}) == 2:
        assert scores.auc == pytest.approx(reference.roc_auc_score(*zip(*sided, strict=True)))
    else:
        assert scores.auc is None


@given(st.lists(st.tuples(st.booleans(), SCORES, st.integers(1, 4)), max_size=12))
def test_a_resample_counts_each_claim_as_often_as_it_was_drawn(drawn):
    positive, scores, times = zip((True, 0, 1), (False, 0, 2), *drawn, strict=True)
    weights = np.array([times], float)
    found = metrics.auc(list(zip(positive, scores, strict=True))).under(weights)
    assert found == pytest.approx([reference.roc_auc_score(positive, scores, sample_weight=times)])
    truth, said = list(map(str, positive)), [str(x > 0) for x in scores]
    found = metrics.macro_f1(list(zip(truth, said, strict=True)), ["True", "False"]).under(weights)
    assert found == pytest.approx([reference.f1_score(truth, said, average="macro", sample_weight=times)])


def test_an_interval_is_close_to_the_textbook_one_and_the_same_each_time():
    run = run_of(
        [result(str(n), "true" if n < 280 else "false") for n in range(400)],
        [Gold(id=str(n), label="true") for n in range(400)],
    )
    error = 1.96 * math.sqrt(0.7 * 0.3 / 400)
    assert score(run).intervals["accuracy"] == pytest.approx((0.7 - error, 0.7 + error), abs=0.006)
    assert score(run).intervals == score(run).intervals


@pytest.mark.parametrize("side", ["Intact", "Compromised"])
@pytest.mark.parametrize(
    ("size", "label", "seven", "three"),
    [
        (1, "certain", 1, 1),
        (5 / 6 + 1e-9, "certain", 1, 1),
        (5 / 6, "certain", 0, 1),
        (5 / 6, "rather certain", 1, 1),
        (0.51, "rather certain", 1, 1),
        (1 / 2, "rather certain", 0, 0),
        (1 / 2, "rather uncertain", 1, 1),
        (1 / 2, None, 0, 1),
        (1 / 6 + 1e-9, "rather uncertain", 1, 1),
        (1 / 6, "rather uncertain", 0, 1),
        (1 / 6, None, 1, 1),
    ],
)
def test_a_score_on_the_edge_of_a_bin_falls_towards_unknown(side, size, label, seven, three):
    gold = Gold(id="0", score=size if side == "Intact" else -size)
    scores = score(run_of([result("0", f"{side} ({label})" if label else "Unknown")], [gold], "veritas7"))
    assert (scores.accuracy_7, scores.accuracy_3) == (seven, three)


def test_the_label_and_the_score_are_measured_apart():
    gold = [Gold(id="0", label="Compromised (certain)", score=-0.9)]
    scores = score(run_of([result("0", "Compromised (certain)", -0.5)], gold, "veritas7"))
    assert (scores.mse, scores.label_mse, scores.accuracy_7) == pytest.approx((0.16, 0.01, 1))


def test_calibration_error_worked_by_hand():
    # (0.6, 0.7] holds 0.7 right and 0.65 wrong: a gap of 0.175. (0.7, 0.8]: 0.29. (0.9, 1]: 1.
    said = [("true", 0.7), ("false", 0.65), ("true", 0.71), ("false", 1)]
    results = [result(str(n), label, confidence=x) for n, (label, x) in enumerate(said)]
    scores = score(run_of(results, [Gold(id=str(n), label="true") for n in range(5)]))
    assert scores.calibration_error == pytest.approx((2 * 0.175 + 0.29 + 1) / 4)
    assert scores.counts["calibration_error"].failed == 1


def test_claims_without_a_verdict_are_counted_and_shown():
    gold = [Gold(id=key, label="true") for key in ("done", "partial", "failed", "waiting")]
    scores = score(run_of([result(status, status=status) for status in ("done", "partial", "failed")], gold))
    assert (scores.claims, scores.labelled, scores.accuracy, scores.mse) == (4, 4, 0.5, 0.5)
    assert "4: 1 done, 1 partial, 1 failed, 1 pending" in describe(scores)
    assert next(x for x in describe(scores).splitlines() if x.startswith("MSE")).split()[-2:] == ["4", "2"]


def test_breakdowns():
    claims = [
        Claim(id="0", text="a", language="de", media=("a.jpg", "b.mp4")),
        Claim(id="1", text="b", language="de", media=("a.jpg",)),
        Claim(id="2", text="c"),
    ]
    results = [result("0", blueprint="old"), result("1", "false", blueprint="old"), result("2", status="failed")]
    scores = score(run_of(results, [Gold(id=x.id, label="true") for x in claims], claims=claims))
    found = {kind: {key: (x.accuracy, x.failed) for key, x in by.items()} for kind, by in scores.breakdowns.items()}
    assert found == {
        "blueprint": {"old": (0.5, 0), "none": (0, 1)},
        "language": {"de": (0.5, 0), "unknown": (0, 1)},
        "modality": {"video": (1, 0), "picture": (0, 0), "text": (0, 1)},
    }


def test_recall_of_pages_and_of_domains():
    pages = [f"https://example.org/{n}" for n in range(11)]
    found = result("0", urls=[pages[0], "http://www.example.org/0/", None, *pages[1:]])
    wanted = ("http://example.org/9?utm_source=x", pages[10], "https://example.org/x", "https://far.example/")
    gold = [Gold(id="0", evidence=wanted), Gold(id="1", evidence=(pages[0],)), Gold(id="2", label="true")]
    scores = score(run_of([found, result("2")], gold))
    assert (scores.with_gold_sources, scores.recall_at_10) == (2, 0.125)
    assert (scores.source_recall, scores.domain_recall) == (0.25, 0.25)
    scores = score(run_of([found, result("2")], gold, reachable={canonical(pages[9])}))
    assert (scores.with_gold_sources, scores.recall_at_10) == (1, 1)


def test_a_gold_source_is_credited_under_any_fragment_ref_or_version():
    pages = [f"https://example.org/{n}" for n in range(3)]
    found = result("0", urls=[f"{pages[0]}#x", f"{pages[1]}?ref=tw", f"{pages[2]}#:~:version=2025-01-01"])
    assert score(run_of([found], [Gold(id="0", evidence=tuple(pages))])).recall_at_10 == 1


def test_the_funnel_and_the_stage_at_fault():
    page = "https://gold.example/page"
    results = [result(x, "false", sources=(Source(page, x),)) for x in ("skipped", "blocked", "failed", "read")]
    results += [
        result("unseen", "false"),
        result("shown", "false", urls=[page], quotes=[FELL]),
        result("misread", "false", urls=[page], quotes=[LEDGER]),
        result("cut", "false", status="partial"),
        result("broken", status="failed"),
        result("right"),
    ]
    gold = [Gold(id=x.id, label="true", evidence=(page,), findings=(Finding(text=FELL),)) for x in results]
    scores = score(run_of([*results, result("bare", "false")], [*gold, Gold(id="bare", label="true")]))
    assert msgspec.structs.astuple(scores.funnel) == (10, 6, 1, 1, 1, 1, 2)
    assert [fault.stage for fault in scores.faults] == [
        *("selection", "leak policy", "fetching", "reading", "sourcing", "judge", "reading", "budget", "failure"),
        "unknown",
    ]
    assert "Read but dropped" in explain(scores)


def test_error_by_recall_quartile_keeps_equal_recalls_together():
    pages = [f"https://example.org/{n}" for n in range(4)]

    def quartiles(found):
        results = [result(str(n), strength=count / 4, urls=pages[:count]) for n, count in enumerate(found)]
        scores = score(run_of(results, [Gold(id=x.id, label="true", evidence=tuple(pages)) for x in results]))
        return [(x.recall, x.claims, x.mse) for x in scores.recall_quartiles]

    assert quartiles([4, 0, 2, 1]) == [((0, 0), 1, 1), ((0.25, 0.25), 1, 9 / 16), ((0.5, 0.5), 1, 0.25), ((1, 1), 1, 0)]
    assert quartiles([0, 0, 0, 4]) == [((0, 0), 3, 1), ((1, 1), 1, 0)]


def test_without_gold_there_are_counts_and_usage():
    usage = Usage(model_calls=2, cost=0.25)
    scores = score(run_of([result("0", usage=usage), result("1", status="failed", usage=usage)], []))
    printed = json.loads(msgspec.json.encode(scores))
    assert [printed[key] for key in ("accuracy", "macro_f1", "auc", "majority", "recall_at_10")] == [None] * 5
    assert "4 model calls" in explain(scores)
    assert "$0.50" in explain(scores)


def test_gold_in_another_scheme_is_refused():
    with pytest.raises(InputError, match="--labels"):
        run_of([result("0")], [Gold(id="0", label="Refuted")])


def test_a_comparison_is_paired():
    gold = [Gold(id=str(n), label="true") for n in range(200)]
    before = run_of([result(str(n), "true" if n < 100 else "false") for n in range(200)], gold)
    after = run_of([result(str(n), "true" if 0 < n < 111 else "false") for n in range(201)], gold)
    compared = comparison.compare(before, after)
    gain = compared.differences["accuracy"]
    assert (gain.before, gain.after, compared.claims, compared.after.unshared) == (0.5, 0.55, 200, 1)
    # Each run's own interval is 0.14 wide, and would hide this gain.
    error = 1.96 * math.sqrt((12 / 200 - 0.05**2) / 200)
    assert gain.interval == pytest.approx((0.05 - error, 0.05 + error), abs=0.006)
    assert [x.effect for x in compared.changed] == ["broken", *["fixed"] * 11]
    assert "12 verdicts changed: 11 fixed, 1 broken" in comparison.describe(compared)
    with pytest.raises(InputError, match="no claim with the same id and text"):
        comparison.compare(before, run_of([result("other")], []))
    with pytest.raises(InputError, match="--labels"):
        comparison.compare(before, run_of([], [], "averitec"))


def test_the_published_baseline_and_denominator(shared_data):
    file = read_claims(shared_data / "averitec" / "dev.json")
    lines = (shared_data / "averitec" / "dev_pages.jsonl").read_bytes().splitlines()
    reachable = {canonical(json.loads(line)["url"]) for line in lines}
    scores = score(run_of([], file.gold, "averitec", file.claims, reachable))
    assert (scores.majority.accuracy, scores.majority.macro_f1) == pytest.approx((0.560, 0.179), abs=5e-4)
    assert scores.with_gold_sources == 276


def test_intervals_do_not_depend_on_how_many_resamples_are_held_at_once(monkeypatch):
    run = run_of(
        [result(str(n), NAMES[n % 3]) for n in range(50)], [Gold(id=str(n), label=NAMES[n % 4]) for n in range(50)]
    )
    whole = score(run).intervals
    monkeypatch.setattr(metrics, "_WEIGHTS_AT_ONCE", 350)
    assert score(run).intervals == {name: pytest.approx(interval) for name, interval in whole.items()}


@pytest.mark.parametrize("command", ["score RUN", "compare RUN RUN", "export RUN --format veritas --out OUT"])
def test_a_command_holds_one_result_at_a_time(cli, tmp_path, monkeypatch, command):
    claims = [Claim(id=str(n), text="A claim.") for n in range(30)]
    write_record(tmp_path / "RUN", claims, [result(claim.id, blueprint="counted") for claim in claims])
    held, read = [], Store.result

    def counting(store, claim):
        if claim == "29":
            held.append(sum(isinstance(x, Result) and x.blueprint == "counted" for x in gc.get_objects()))
        found = read(store, claim)
        return msgspec.structs.replace(found, notices=[])  # with a list in it, the collector knows of it

    monkeypatch.setattr(Store, "result", counting)
    monkeypatch.chdir(tmp_path)
    cli(*command.split())
    assert 1 <= max(held) <= 3
