import datetime
import json

import pytest

from factwright_bench.datasets import read_claims
from factwright_core.labels import SCHEMES


def labels(file, scheme):
    return [gold.label for gold in file.gold_under(SCHEMES[scheme])]


def test_averitec(samples):
    file = read_claims(samples / "averitec.json")
    assert (file.format, file.scheme) == ("averitec", "averitec")
    assert [(x["id"], x["date"], x["claimant"]) for x in file.records()] == [
        (0, "2024-02-01", "Lindmoor Gazette"),
        (1, "2023-11-08", None),
    ]
    assert file.claims[1].review_urls == ("https://checks.example/tram-record",)
    # Without the archive's prefix, "Metadata", or another spelling of the claim's own review.
    assert [gold.evidence for gold in file.gold] == [
        ("https://lindmoor.example/history",),
        ("https://transit.example/annual-report",),
    ]


def test_watclaimcheck(samples):
    file = read_claims(samples / "watclaimcheck.json")
    assert (file.format, labels(file, file.scheme)) == ("watclaimcheck", ["misleading", "false"])
    assert (file.claims[1].id, file.claims[1].date) == ("6", None)
    assert file.claims[1].review_date == datetime.date(2024, 4, 22)
    assert file.gold[1].evidence == ("https://lindmoor.example/lighthouse",)


def test_watclaimcheck_test_split_has_text_ids_and_no_labels(read):
    file = read(json.dumps([{"metadata": {"id": "12_x", "claim": "One.", "premise_articles": {}}}]))
    assert (file.format, file.records()[0]["id"], file.gold) == ("watclaimcheck", "12_x", ())


def test_veritas_release(samples):
    file = read_claims(samples / "veritas")
    assert (file.format, file.scheme) == ("veritas", "veritas7")
    assert file.claims[0].media == (str(samples.resolve() / "veritas" / "images" / "9.png"),)
    assert [gold.score for gold in file.gold] == [-0.92, 0.4]
    assert labels(file, "veritas3") == ["Compromised", "Unknown"]


def test_veritas_website_export(read, tmp_path):
    (tmp_path / "videos").mkdir()
    (tmp_path / "videos" / "9.mp4").touch()
    reviews = [{"url": f"https://{n}.example/x", "published": f"2026-02-0{n}"} for n in (7, 5)]
    rated = {
        "claim_id": 7,
        "text": "<video:9> The harbour froze.",
        "media": [{"type": "video", "id": 9, "file_name": "9.mp4"}],
        "reviews": reviews,
        "verdict": {"integrity": {"score": -1.0}},
    }
    file = read(json.dumps([rated, {"claim_id": 8, "text": "It thawed.", "verdict": None}]))
    claim = file.claims[0]
    assert (claim.text, claim.media) == ("The harbour froze.", (str(tmp_path / "videos" / "9.mp4"),))
    assert (len(claim.review_urls), claim.review_date) == (2, datetime.date(2026, 2, 5))
    assert labels(file, "veritas7") == ["Compromised (certain)"]


@pytest.mark.parametrize(
    ("score", "seven", "three"),
    [
        (0.84, "Intact (certain)", "Intact"),
        (5 / 6, "Intact (rather certain)", "Intact"),
        (0.5, "Intact (rather uncertain)", "Unknown"),
        (1 / 6, "Unknown", "Unknown"),
        (0, "Unknown", "Unknown"),
        (-1 / 6, "Unknown", "Unknown"),
        (-0.5, "Compromised (rather uncertain)", "Unknown"),
        (-5 / 6, "Compromised (rather certain)", "Compromised"),
        (-1, "Compromised (certain)", "Compromised"),
    ],
)
def test_veritas_bins_on_the_bare_scores_of_the_thesis(read, score, seven, three):
    file = read(json.dumps([{"id": 1, "text": "One.", "integrity": score, "article_content": "..."}]))
    assert (labels(file, "veritas7"), labels(file, "veritas3")) == ([seven], [three])


@pytest.mark.parametrize(
    ("record", "words"),
    [
        ({"text": "One.", "integrity": 3}, "not between -1 and 1"),
        ({"claim": "One.", "fact_checking_article": None, "questions": [7]}, "questions[0]"),
        ({"metadata": {"claim": "One."}, "label": {"rating": 5}}, "not 0, 1 or 2"),
    ],
)
def test_a_malformed_record_is_named(refusal, record, words):
    assert words in refusal(json.dumps([record]))


def test_our_own_columns_are_not_lost_beside_a_data_sets_keys(read):
    record = {"claim": "One.", "reporting_source": "Radio", "date": "2024-03-15", "Claimant": "The council"}
    (claim,) = read(json.dumps([{**record, "fact_checking_article": "https://a.example/x"}])).claims
    assert (claim.date, claim.claimant) == (datetime.date(2024, 3, 15), "The council")
    assert claim.review_urls == ("https://a.example/x",)


@pytest.mark.parametrize(("name", "count"), [("averitec/dev.json", 300), ("averitec/train.json", 1152), ("task3", 116)])
def test_real_files(shared_data, name, count):
    file = read_claims(shared_data / name)
    assert len(file.claims) == len(labels(file, file.scheme)) == count
    assert all(claim.date and claim.review_urls for claim in file.claims)
