"""Have we checked this before?"""

import json

import pytest

import factwright
from factwright_providers.encoders.text import Encoders
from tests.providers.media.pictures import half_size, saved, scene
from tests.support.desk import BINS, DESK, PAGES, PARKING
from tests.support.helpers import write_corpus
from tests.support.in_process import without_ray
from tests.support.model_server import overflow
from tests.support.qdrant_server import QdrantServer

CUTS = "Mayor Odile Brannock closed 12 schools in Harrowmere in 2023."
ARCHIVE = ("--archive", DESK / "archive-bins.html", "--archive", DESK / "archive-parking.html")


def entry(name, claim, rating="False", **more):
    return {"url": f"https://desk.example/{name}", "claim": claim, "rating": rating, "published": "2026-02-03", **more}


def test_same_opposite_and_related(cli, tmp_path):
    wanted = {
        CUTS: "same",
        "Is it true that Mayor Odile Brannock shut twelve schools in Harrowmere in 2023?": "same",
        "La alcaldesa Odile Brannock cerró 12 escuelas en Harrowmere en 2023.": "same",
        f"Wow. Just wow. {CUTS} Share this! — Bo Holm (@bo) March 1, 2026": "same",
        "Mayor Odile Brannock did not close 12 schools in Harrowmere in 2023.": "opposite",
        "The story that Mayor Odile Brannock closed 12 schools in Harrowmere in 2023 is a hoax.": "opposite",
        "Mayor Odile Brannock closed 21 schools in Harrowmere in 2023.": "related",
        "Mayor Odile Brannock closed 12 schools in Harrowmere in 2024.": "related",
        "Mayor Odile Brannock closed 12 schools in Kesby in 2023.": "related",
        "Mayor Odile Brannock closed 12 pools in Harrowmere in 2023.": "related",
        "Titan has a diameter of 3,200 kilometres.": None,
    }
    archive = write_corpus(tmp_path / "archive.jsonl", entry("cuts", CUTS), entry("bins", BINS))
    claims = write_corpus(tmp_path / "claims.jsonl", *({"id": n, "claim": x} for n, x in enumerate(wanted)))
    rows = cli("match", claims, "--archive", archive, "--json").json
    assert [row["id"] for row in rows] == list(range(len(wanted)))
    assert {
        x: row["matches"][0]["relation"] if row["matches"] else None for x, row in zip(wanted, rows, strict=True)
    } == wanted
    assert {(row["matches"][0]["claim"], row["matches"][0]["rating"]) for row in rows[:-1]} == {(CUTS, "False")}


@pytest.mark.parametrize(
    ("claim", "label", "shown"),
    [
        (BINS, "FALSE", "This claim was rated False on 2026-02-03"),
        (PARKING, "TRUE", "This claim was rated True on 2026-02-20"),
        ("Dunmarrow is not ending free Sunday parking.", "FALSE", "The opposite claim was rated True"),
        (f"{PARKING} Council tax in Dunmarrow rose by 25 percent in 2025.", "MISLEADING", "This claim was rated True"),
        (BINS.replace("500", "80"), "UNKNOWN", "A related claim was rated False"),
    ],
)
def test_a_check_shows_the_match_first_and_the_local_judge_takes_its_rating(cli, claim, label, shown):
    out = cli("check", claim, "--corpus", PAGES, *ARCHIVE, "--preset", "fast").out
    assert out.index(f"Archive  {shown}") < out.index(f"Verdict  {label}")


def test_a_model_relates_the_claims_its_judge_is_given_the_rating_and_it_replays(cli, server, tmp_path):
    server.habits["relate"] = lambda call: {
        "comparisons": [{"number": n, "difference": "", "relation": "unrelated" if n > 1 else "same"} for n in (1, 2)]
    }
    flags = ["Early bins will cost people in Dunmarrow £500.", *ARCHIVE, *server.flags, "--json"]
    (match,) = cli("check", *flags, "--corpus", PAGES, "--out", tmp_path / "run").json["matches"]
    assert (match["claim"], match["relation"], match["published"]) == (BINS, "same", "2026-02-03")
    prompt = server.asked("judge")[0].prompt
    assert 'our_earlier_fact_check_of="this same claim"' in prompt and "was rated: False" in prompt
    assert "1 of 1 claims are identical" in cli("replay", tmp_path / "run", "--out", tmp_path / "again").out
    server.habits["relate"] = lambda call: overflow()
    assert {x["relation"] for x in cli("match", *flags).json[0]["matches"]} == {"related"}


@pytest.mark.parametrize(
    ("fields", "policy", "kept"),
    [
        ({"review_url": "http://www.desk.example/checks/bins/"}, "own-review", False),
        ({"review_url": "https://desk.example/checks/bins"}, "off", True),
        ({"date": "2026-02-01"}, "claim-date", False),
        ({"date": "2026-02-01"}, "own-review", True),
    ],
)
def test_leak_policies_apply(cli, tmp_path, fields, policy, kept):
    claims = write_corpus(tmp_path / "claims.jsonl", {"claim": BINS, **fields})
    flags = [claims, *ARCHIVE, "--leaks", policy]
    assert (BINS in [x["claim"] for x in cli("match", *flags, "--json").json[0]["matches"]]) == kept
    cli("run", *flags, "--corpus", PAGES, "--preset", "fast", "--out", tmp_path / "run")
    (result,) = factwright.results(tmp_path / "run")
    assert ("putting bins out" in json.dumps(json.loads(result.to_json())["evidence"]), bool(result.matches)) == (
        kept,
        kept,
    )


@pytest.mark.parametrize("on_a_server", [False, True])
def test_a_growing_archive_embeds_only_what_is_new(tmp_path, monkeypatch, on_a_server):
    embedded, embed = [], Encoders.embed
    monkeypatch.setattr(
        Encoders,
        "embed",
        lambda self, texts, query=False, name=None: (
            embedded.extend([] if query else texts) or embed(self, texts, query, name)
        ),
    )
    archive = write_corpus(tmp_path / "archive.jsonl", entry("bins", BINS), entry("parking", PARKING))
    monkeypatch.setenv("QDRANT_API_KEY", "a-key")
    with QdrantServer("a-key") as qdrant, without_ray():
        settings = {"archive": archive, "corpus": PAGES, "qdrant_url": qdrant.url if on_a_server else None}
        with factwright.Checker(**settings) as checker:
            assert checker.match(CUTS) == []
            embedded.clear()
            write_corpus(archive, entry("bins", BINS, "True"), entry("cuts", CUTS))
            assert [checker.match(x)[0].rating for x in (CUTS, BINS)] == ["False", "True"]
            assert PARKING not in [x.claim for x in checker.match(PARKING)]
        with factwright.Checker(**settings) as checker:
            assert checker.match(CUTS)[0].relation == "same"
    assert embedded == [CUTS]


def test_by_picture(cli, tmp_path):
    for name, picture in {"then": scene(1), "copy": half_size(scene(1)), "other": scene(2)}.items():
        (tmp_path / f"{name}.jpg").write_bytes(saved(picture))
    flood = "This picture shows the flood in Skarne."
    archive = write_corpus(
        tmp_path / "archive.jsonl", entry("flood", flood, "True", media=["then.jpg"]), entry("bins", BINS)
    )
    asked = [("Is this real?", "copy"), (flood, "copy"), ("Rioters burn a bank in Kesby.", "copy"), (flood, "other")]
    claims = write_corpus(tmp_path / "claims.jsonl", *({"claim": x, "media": [f"{name}.jpg"]} for x, name in asked))
    best = [row["matches"][0] for row in cli("match", claims, "--archive", archive, "--json").json]
    assert [(x["claim"], x["relation"], x["same_picture"]) for x in best] == [
        (flood, "same", True),
        (flood, "same", True),
        (flood, "related", True),
        (flood, "related", False),
    ]
    flags = ["--media", tmp_path / "copy.jpg", "--corpus", PAGES, "--archive", archive, "--set", "media.geolocator="]
    assert cli("check", flood, *flags, "--preset", "fast", "--json").json["verdict"]["label"] == "true"


def test_no_rating_is_carried_over_from_a_headline_or_another_person_and_the_newest_comes_first(cli, tmp_path):
    rows = [
        {"title": "No, the mayor of Kesby did not resign", "rating": "False"},
        {"claim": "Holm banned gas stoves in 2023.", "rating": "True"},
        {"claim": PARKING, "rating": True, "published": "2026-01-02"},
        {"claim": PARKING, "rating": False, "published": "2019-01-02"},
    ]
    asked = ["The mayor of Kesby resigned.", "Lund did not ban gas stoves in 2023.", PARKING]
    claims, archive = write_corpus(tmp_path / "c.jsonl", *asked), write_corpus(tmp_path / "a.jsonl", *rows)
    headline, other, twice = (x["matches"] for x in cli("match", claims, "--archive", archive, "--json").json)
    assert (headline[0]["relation"], other[0]["relation"]) == ("related", "related")
    assert [x["rating"] for x in twice if x["relation"] == "same"] == ["true", "false"]


def test_a_post_that_repeats_a_claim_to_deny_it_does_not_make_it(cli, tmp_path):
    archive = write_corpus(tmp_path / "archive.jsonl", entry("cuts", CUTS))
    (match,) = cli("match", f"{CUTS} That story is a hoax.", "--archive", archive, "--json").json[0]["matches"]
    assert match["relation"] != "same"


def test_match_needs_an_archive(cli):
    assert "--archive" in cli("match", BINS, code=2).err
