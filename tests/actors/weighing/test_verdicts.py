"""The local reasoner from claim to verdict, with the real encoders."""

import datetime
import json

import pytest

from factwright_core.domain.claims import Claim
from tests.support.helpers import BRIDGE, CORPUS, outcomes, write_corpus
from tests.support.in_process import run_claims

RESIGNED = "The mayor of Skarne has resigned."
FINES = "Skarne council will fine residents 500 crowns for putting their bins out early."
CAMPAIGN = {
    "title": "Verland defends its anti-smoking campaign",
    "text": "Ministers stood by the posters on Monday.\nThe campaign cost $449,000.\nIt runs until the spring.",
}
WAITS = {
    "title": "Skarne General Hospital: annual report",
    "text": "The average emergency wait was 171 minutes in 2024.\nIn 2025 the average emergency wait was 142 minutes.",
}
CANAL = {"title": "The Holm canal", "text": "The Holm canal is 32 miles long."}


@pytest.fixture
def check(tmp_path):
    async def run(claims, *pages, **settings):
        own = [x if isinstance(x, dict) else {"text": x} for x in pages]
        corpus = write_corpus(
            tmp_path / "c.jsonl", *({"url": f"https://s{n}.example/", **x} for n, x in enumerate(own))
        )
        return await run_claims(claims, tmp_path / "run", **{"corpus": corpus, **settings})

    return run


def labels(results):
    return [x.verdict.label for x in results]


async def test_figures_are_read_with_their_pages_subject(check):
    expected = {
        "Verland spent nearly half a million dollars on its anti-smoking campaign.": "true",
        "Verland's anti-smoking campaign cost $449 million.": "false",
        "Is it true that the Holm canal is about 51 kilometres long?": "true",
        "The Holm canal is 32 kilometres long.": "false",
        "The average emergency wait at Skarne General Hospital was 171 minutes in 2024.": "true",
        "The average emergency wait at Skarne General Hospital was 171 minutes in 2025.": "false",
        "The average emergency wait at Skarne General Hospital was 200 minutes in 2019.": "unknown",
    }
    results = await check(list(expected), CAMPAIGN, WAITS, CANAL)
    assert labels(results) == list(expected.values())
    assert "The source has $449,000." in results[1].verdict.rationale


@pytest.mark.parametrize(
    ("claim", "page", "label"),
    [
        ("स्कार्ने पुल 1931 में खुला था।", "The Skarne bridge opened in 1931.", "true"),
        ("图书馆已经永久关闭。", "市议会表示，图书馆没有关闭，每周照常开放六天。", "false"),
        ("The night ferry is electric.", "Die Nachtfähre fährt elektrisch.", "true"),
        ("A teenager won the chess championship.", "The winter was the mildest since 1902.", "unknown"),
    ],
)
async def test_in_any_language(check, claim, page, label):
    (result,) = await check([claim], page)
    assert (result.reasoner, result.verdict.label) == ("local", label)


async def test_nothing_is_shown_when_nothing_bears_on_the_claim(check):
    (result,) = await check(["Skarne council bought 12 electric buses in 2025."], CAMPAIGN, WAITS, CANAL)
    assert (result.verdict.label, result.evidence) == ("unknown", ())
    assert [(x.description, x.status, x.evidence) for x in result.checks] == [(result.claim, "unclear", ())]


async def test_pages_that_pass_a_rumour_on_do_not_confirm_it(check):
    (result,) = await check(
        [RESIGNED],
        "The mayor of Skarne has reportedly resigned.",
        "Skarne's mayor allegedly quit on Friday, according to unconfirmed posts.",
        "Rumours are circulating that Skarne's mayor stepped down.",
    )
    assert (result.verdict.label, "no source that was found vouches" in result.verdict.rationale) == ("unknown", True)


async def test_a_rumour_that_is_repeated_does_not_outweigh_the_page_that_calls_it_a_hoax(check):
    pages = f"Breaking: {RESIGNED}", "Skarne's mayor has quit his post.", f"“{RESIGNED}” That post is a hoax."
    (result,) = await check([RESIGNED], *pages)
    assert (result.verdict.label, "contradicted by s2.example" in result.verdict.rationale) == ("false", True)


@pytest.mark.parametrize(
    ("rest", "label"),
    [
        (" over a trade in fake diplomas.", "true"),
        (". She denied any wrongdoing.", "true"),
        (".\nShe dismissed two aides last week.\nCorrection: an earlier version misspelled her name.", "true"),
        (".\nIn an unrelated case, a bomb hoax closed the town hall.", "true"),
        (".\nUpdate: this story is fake.", "false"),
    ],
)
async def test_a_denial_counts_only_if_it_is_of_this_story(check, rest, label):
    (result,) = await check([RESIGNED], f"The mayor of Skarne resigned on Monday{rest}")
    assert result.verdict.label == label


async def test_the_later_record_of_an_office_holder_wins(check):
    old = {"text": "Peter Harlow is the mayor of Skarne.", "published": "2021-06-01"}
    new = {"text": "The mayor of Skarne is Ada Okafor, who took office today.", "published": "2025-05-10"}
    claims = [
        Claim(id=str(n), text=f"{name} is the mayor of Skarne.", date=datetime.date(year, 1, 1))
        for n, (name, year) in enumerate([("Peter Harlow", 2026), ("Ada Okafor", 2026), ("Peter Harlow", 2022)])
    ]
    assert labels(await check(claims, old, new)) == ["false", "true", "unknown"]  # 2025 does not replace 2022


async def test_each_part_of_a_claim_has_its_own_check(check):
    claim = "The Holm canal is 32 miles long, and Verland's anti-smoking campaign cost $2 million."
    (result,) = await check([claim], CAMPAIGN, CANAL)
    quotes = {x.id: x.quote for x in result.evidence}
    assert [(x.status, [quotes[name] for name in x.evidence]) for x in result.checks] == [
        ("supported", [CANAL["text"]]),
        ("refuted", ["The campaign cost $449,000."]),
    ]
    assert result.verdict.label == "misleading"


async def test_an_open_question_gets_no_side(check):
    (result,) = await check(["How long is the Holm canal?"], CANAL)
    assert (result.verdict.label, "Give the statement" in result.verdict.rationale) == ("unknown", True)


def archive(folder, rating, more=""):
    markup = {"@type": "ClaimReview", "claimReviewed": FINES, "reviewRating": {"alternateName": rating}}
    folder.mkdir()
    (folder / "bins.html").write_text(
        f'<link rel="canonical" href="https://checks.example/bins"><title>Bins</title>'
        f'<script type="application/ld+json">{json.dumps(markup)}</script>'
        f"<article><p>{FINES}</p><p>We asked the town hall, and read the minutes of its last meeting."
        f"{more}</p></article>"
    )
    return folder


@pytest.mark.parametrize(("rating", "label"), [("Pants on Fire", "false"), ("True", "true"), ("Mixture", "misleading")])
async def test_a_fact_check_counts_by_its_rating_and_only_for_its_own_claim(check, tmp_path, rating, label):
    other = "Skarne council will pay residents for sorting their glass."
    ruled, unruled = await check([FINES, other], corpus=archive(tmp_path / "archive", rating))
    assert (labels([ruled, unruled]), rating in ruled.verdict.rationale) == ([label, "unknown"], True)


async def test_what_a_fact_check_calls_a_hoax_is_its_own_claim(check, tmp_path):
    folder = archive(tmp_path / "archive", "False", " The story about Skarne council is a hoax from a parody account.")
    (result,) = await check(["Skarne council held a meeting at the town hall."], corpus=folder)
    assert "refutes" not in [item.stance for item in result.evidence]


async def test_a_rating_that_the_leak_policy_bars_is_not_used(check, tmp_path):
    claim = Claim(id="0", text=FINES, review_urls=("https://checks.example/bins",))
    (result,) = await check([claim], corpus=archive(tmp_path / "archive", "False"))
    assert (result.verdict.label, outcomes(result)) == ("unknown", {"https://checks.example/bins": "blocked"})


async def test_a_true_claim_is_shown_only_with_what_is_about_it(check):
    bridge, ferry = await check([BRIDGE, "A night ferry runs between Skarne and the island of Holm."], corpus=CORPUS)
    for result, subject in ((bridge, "bridge"), (ferry, "fähre")):
        assert (result.verdict.label, "contradicted" in result.verdict.rationale) == ("true", False)
        assert [x.quote for x in result.evidence if subject not in x.in_context.lower()] == []
