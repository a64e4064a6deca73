import json

import msgspec
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.metrics import accuracy_score, f1_score, roc_auc_score

from factwright_bench.datasets import read_claims
from factwright_bench.gold import Gold, read_gold, write_gold
from factwright_bench.scoring import describe, score
from factwright_core.errors import InputError
from factwright_core.labels import SCHEMES
from factwright_core.results import Evidence, Result, Usage, Verdict
from factwright_core.urls import canonical

SCHEME = SCHEMES["default"]
NAMES = [label.name for label in SCHEME.labels]


def result(key, label="true", strength=1.0, status="done", urls=(), **fields):
    verdict = Verdict(label=label, score=strength, probabilities={}, rationale="")
    return Result(
        id=key,
        claim="A claim.",
        status=status,
        reasoner="local",
        verdict=None if status == "failed" else verdict,
        evidence=tuple(Evidence(id=str(n), kind="page", url=url, quote="") for n, url in enumerate(urls)),
        **fields,
    )


CASES = st.tuples(
    st.sampled_from(NAMES),
    st.sampled_from(NAMES),
    st.sampled_from([-1, -0.4, 0, 0.4, 1]),
    st.sampled_from(["done", "partial", "failed", "pending"]),
)


@given(st.lists(CASES, min_size=1, max_size=20))
def test_measures_agree_with_scikit_learn(cases):
    gold = [Gold(id=str(n), label=case[0]) for n, case in enumerate(cases)]
    results = [result(str(n), *case[1:]) for n, case in enumerate(cases) if case[3] != "pending"]
    scores = score(results, gold, SCHEME, [str(n) for n, case in enumerate(cases) if case[3] == "pending"])

    truth = [case[0] for case in cases]
    answers = [case[1:3] if case[3] in ("done", "partial") else ("none", 0) for case in cases]
    said = [label for label, _ in answers]
    assert scores.accuracy == pytest.approx(accuracy_score(truth, said))
    assert scores.macro_f1 == pytest.approx(f1_score(truth, said, labels=NAMES, average="macro", zero_division=0))
    assert scores.majority.accuracy == pytest.approx(max(map(truth.count, NAMES)) / len(cases))
    sided = [(x == "true", answer[1]) for x, answer in zip(truth, answers, strict=True) if x != "unknown"]
    if len({positive for positive, _ in sided}) == 2:
        assert scores.auc == pytest.approx(roc_auc_score(*zip(*sided, strict=True)))
    else:
        assert scores.auc is None


def test_claims_without_a_verdict_are_counted_and_shown():
    gold = [Gold(id=key, label="true") for key in ("done", "partial", "failed", "waiting", "beyond the limit")]
    results = [result(status, status=status) for status in ("done", "partial", "failed")]
    scores = score(results, gold, SCHEME, pending=["waiting"])
    assert (scores.claims, scores.labelled, scores.accuracy) == (4, 4, 0.5)
    assert "4: 1 done, 1 partial, 1 failed, 1 pending" in describe(scores)
    assert "2 failed or pending: counted as wrong" in describe(scores)


def test_a_retried_claim_counts_once():
    scores = score([result("0", status="failed"), result("0")], [Gold(id="0", label="true")], SCHEME, ["0"])
    assert (scores.claims, scores.failed, scores.pending, scores.accuracy) == (1, 0, 0, 1)


def test_recall_takes_ten_distinct_pages():
    pages = [f"https://example.org/{n}" for n in range(11)]
    found = result("0", urls=[pages[0], "http://www.example.org/0/", None, *pages[1:]])
    gold = [
        Gold(id="0", evidence=("http://example.org/9?utm_source=x", pages[10])),
        Gold(id="1", evidence=(pages[0],)),
        Gold(id="2", label="true"),
    ]
    scores = score([found, result("2")], gold, SCHEME, ["1"])
    assert (scores.with_gold_sources, scores.recall_at_10) == (2, 0.25)
    scores = score([found, result("2")], gold, SCHEME, ["1"], reachable={canonical(pages[9])})
    assert (scores.with_gold_sources, scores.recall_at_10) == (1, 1)


def test_without_gold_there_are_counts_and_usage():
    usage = Usage(model_calls=2, cost=0.25)
    scores = score([result("0", usage=usage), result("1", status="failed", usage=usage)], [], SCHEME)
    printed = json.loads(msgspec.json.encode(scores))
    assert [printed[key] for key in ("accuracy", "macro_f1", "auc", "majority", "recall_at_10")] == [None] * 5
    assert "4 model calls" in describe(scores)
    assert "$0.50" in describe(scores)


def test_gold_in_another_scheme_is_refused():
    with pytest.raises(InputError, match="--labels"):
        score([result("0")], [Gold(id="0", label="Refuted")], SCHEME)


def test_the_published_baseline_and_denominator(shared_data):
    file = read_claims(shared_data / "averitec" / "dev.json")
    lines = (shared_data / "averitec" / "dev_pages.jsonl").read_bytes().splitlines()
    reachable = {canonical(json.loads(line)["url"]) for line in lines}
    scores = score([], file.gold, SCHEMES["averitec"], [x.id for x in file.claims], reachable=reachable)
    assert (scores.majority.accuracy, scores.majority.macro_f1) == pytest.approx((0.560, 0.179), abs=5e-4)
    assert scores.with_gold_sources == 276


def test_gold_is_read_back(tmp_path):
    gold = (Gold(id="7", label="true", score=0.9, evidence=("https://example.org/é",)), Gold(id="8"))
    path = tmp_path / "gold.jsonl"
    assert read_gold(path) == ()
    write_gold(path, gold, SCHEME)
    assert read_gold(path) == gold
    assert list(tmp_path.iterdir()) == [path]


@pytest.mark.parametrize(("line", "words"), [('{"format": 2, "id": []}', "Upgrade"), ('{"form', "not a line")])
def test_newer_or_damaged_gold_is_refused(tmp_path, line, words):
    (tmp_path / "gold.jsonl").write_text(f'{{"format": 1, "id": "7"}}\n{line}\n')
    with pytest.raises(InputError, match=f"gold.jsonl, line 2: .*{words}"):
        read_gold(tmp_path / "gold.jsonl")
