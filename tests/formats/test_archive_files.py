import datetime
import json

import pytest

from factwright_core.errors import InputError
from factwright_formats.fact_checks.archive_files import read_archive
from tests.support.desk import BINS, DESK, PARKING

URL, DAY = "https://desk.example/checks/bins", "2026-02-03"
REVIEW = {
    "@type": "ClaimReview",
    "url": URL,
    "datePublished": f"{DAY}T09:00:00Z",
    "claimReviewed": BINS,
    "reviewRating": {"@type": "Rating", "alternateName": "False"},
}
OURS = {"url": URL, "claim": BINS, "rating": "False", "published": DAY, "text": "We asked."}
PAGE = (DESK / "archive-bins.html").read_text()
SHAPES = {
    "ours.jsonl": OURS,
    "no-text.jsonl": {key: x for key, x in OURS.items() if key != "text"},
    "feed.json": {
        "desk": {"articles": [{"link": URL, "title": BINS, "rating": "False", "published": DAY, "text": "."}]}
    },
    "whole-page.jsonl": {"url": URL, "html": PAGE},
    "nested.jsonl": {
        "url": URL,
        "statement": BINS,
        "verdict": [{"name": "False"}],
        "date": DAY,
        "author": {"name": "Bo"},
    },
    "review.json": REVIEW,
    "graph.json": [
        {"@graph": [{"@type": "WebSite", "name": "The Desk"}, REVIEW]},
        {"@type": "NewsArticle", "headline": "News"},
    ],
    "data-feed.json": {"@type": "DataFeed", "dataFeedElement": [{"item": [REVIEW]}]},
    "tools.json": {
        "claims": [{"text": BINS, "claimReview": [{"url": URL, "reviewDate": DAY, "textualRating": "False"}]}]
    },
    "watclaimcheck.json": [
        {
            "metadata": {"claim": BINS, "review_date": DAY},
            "label": {"rating": 0, "original_rating": "False", "review_url": URL},
        }
    ],
    "sheet.csv": f"\ufeffLink;Claim;Verdict;Date\r\n{URL};{BINS};False;{DAY}\r\n",
    "export.tsv": f"URL\tdatePublished\tclaimReviewed\talternateName\n{URL}\t{DAY}\t{BINS}\tFalse\n",
    "page.html": PAGE,
}


@pytest.mark.parametrize("name", SHAPES)
def test_every_shape_gives_the_same_fact_check(tmp_path, name):
    content = SHAPES[name]
    (file := tmp_path / name).write_text(content if isinstance(content, str) else json.dumps(content, indent=None))
    (check,), notes = read_archive([str(file)])
    assert (check.url, check.claim, check.rating.title(), check.meaning) == (URL, BINS, "False", "false")
    assert (check.published, len(notes)) == (datetime.date(2026, 2, 3), name == "sheet.csv")  # on its semicolons


def test_a_folder_may_hold_other_things_but_a_named_file_must_be_sound(tmp_path):
    for name in ("archive-bins.html", "archive-parking.html", "story.html", "screenshot.png"):
        (tmp_path / name).write_bytes((DESK / name).read_bytes())
    (tmp_path / "broken.json").write_text('{"claim": ')
    checks, (note,) = read_archive([str(tmp_path)])
    assert [x.claim for x in checks] == [BINS, PARKING] and "left out of the archive: 2" in note
    for name, said in {
        "broken.json": "not valid JSON",
        "story.html": "no entry has a claim",
        "none": "does not exist",
    }.items():
        with pytest.raises(InputError, match=said):
            read_archive([str(tmp_path / name)])


def test_published_archives_are_read(shared_data):
    for name, least in {
        "claimreview": 2500,
        "articles/other_languages.json": 200,
        "articles/claimskg.jsonl": 290,
    }.items():
        assert len(read_archive([str(shared_data / name)])[0]) > least, name
