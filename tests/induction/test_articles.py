import datetime
import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from factwright_core.errors import InputError
from factwright_induction.articles.bodies import read_body
from factwright_induction.articles.files import Article, read_articles
from tests.support.helpers import write_corpus

ONE = {"url": "https://check.example/1", "claim": "The harbour froze.", "text": "We asked the harbour master."}


def read(tmp_path, document, name="articles.json"):
    (tmp_path / name).write_text(json.dumps(document))
    return read_articles([tmp_path / name])


def test_duplicates_count_once_but_one_page_may_check_two_claims(tmp_path):
    respelled = {**ONE, "url": "http://www.check.example/1/?utm_source=x", "text": "Updated."}
    syndicated = {**ONE, "url": "https://partner.example/9"}
    second = {**ONE, "claim": "The ferry sank.", "text": "We asked the captain."}
    archive = read_articles([write_corpus(tmp_path / "a.jsonl", ONE, ONE, respelled, syndicated, second)])
    assert sorted(article.claim for article in archive.articles) == ["The ferry sank.", "The harbour froze."]
    assert archive.notes == ["Duplicates, left out: 3."]


def test_what_is_missing_is_counted(tmp_path):
    rows = [
        {"url": "https://c.example/1", "claim": None, "title": "Did it freeze?", "text": "A.", "published": "soon"},
        {"url": "https://c.example/2", "text": "B.", "published": "2024-03-05T10:00:00Z"},
        {"url": "https://c.example/3", "claim": "No text.", "text": " "},
    ]
    archive = read(tmp_path, rows)
    assert [(x.statement, x.published) for x in archive.articles] == [
        ("Did it freeze?", None),
        ("", datetime.date(2024, 3, 5)),
    ]
    assert [note.endswith(": 1.") for note in archive.notes] == [True] * 4


def test_a_feed_that_nests_its_items(tmp_path):
    item = {"link": "https://lupa.example/1", "title": "É falso", "text": "Em nota, a assessoria negou."}
    (article,) = read(
        tmp_path, {"factcheckers": {"Lupa": {"rss": "x", "articles": [item]}, "B": {"articles": []}}}
    ).articles
    assert (article.url, article.statement) == ("https://lupa.example/1", "É falso")


def test_watclaimcheck_with_its_folder_of_reviews(tmp_path):
    (tmp_path / "articles").mkdir()
    (tmp_path / "articles" / "5.json").write_text('["We read the act.", "It says no such thing."]')
    metadata = {
        "id": 5,
        "claim": "Rain is taxed.",
        "review_date": "2020-04-02",
        "premise_articles": {"https://law.example/a": "5_1.json"},
    }
    label = {"rating": 0, "review_url": "https://check.example/5", "review_article": "5.json"}
    absent = {"metadata": {"claim": "Other."}, "label": {"review_article": "6.json"}}
    archive = read(tmp_path, [{"metadata": metadata, "label": label}, absent])
    (article,) = archive.articles
    assert (article.url, article.links) == ("https://check.example/5", ("https://law.example/a",))
    assert article.text == "We read the act.\nIt says no such thing."
    assert any("6.json" in note for note in archive.notes)


def test_veritas_needs_no_media_files_and_learns_from_the_original_claim(tmp_path):
    claim = {
        "id": 7,
        "text": "<video:9> The harbour did not freeze.",
        "original_claim": "The harbour froze.",
        "date": "2026-02-03T09:00:00",
        "review_url": "https://check.example/7",
        "media": [{"type": "video", "id": 9, "file_path": "videos/9.mp4"}],
        "integrity": 1,
        "article_content": "The clip was filmed in 1996.",
    }
    (article,) = read(tmp_path, {"claims": [claim]}).articles
    assert (article.claim, article.medium, article.url) == ("The harbour froze.", "video", "https://check.example/7")
    assert article.text == "The clip was filmed in 1996."


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"", "the file is empty"),
        (b"url,claim\na,b\n", "not JSON or JSON Lines"),
        (b'{"claim": "Only a claim."}\n', "no entry has an article's text"),
        (b'{"text": "A."}\n{"text": "B.", \n', "line 3.*not valid JSON"),
        (b'{"text": "A."}\n{"text": ["B."]}\n', "line 2: the text is a list"),
        (b'{"text": "A.", "links": 7}\n', 'line 1: "links" is not a list'),
        (None, "No such file"),
    ],
)
def test_a_bad_file_is_named_with_its_place(tmp_path, content, message):
    if content is not None:
        (tmp_path / "a.jsonl").write_bytes(content)
    with pytest.raises(InputError, match=rf"a\.jsonl.*{message}"):
        read_articles([tmp_path / "a.jsonl"])


_KEYS = st.sampled_from(
    ["url", "claim", "text", "html", "links", "published", "articles", "metadata", "label", "media", "article_content"]
)
_VALUES = st.recursive(
    st.none() | st.integers(-1, 3) | st.text(max_size=8) | st.just("<a href='//x.example'>2020-01-01</a>"),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(_KEYS, inner, max_size=3),
    max_leaves=6,
)


@settings(max_examples=30)
@given(st.lists(st.dictionaries(_KEYS, _VALUES, max_size=4), max_size=3))
def test_any_json_gives_articles_or_an_input_error(tmp_path_factory, rows):
    try:
        archive = read(tmp_path_factory.getbasetemp(), rows)
    except InputError as error:
        assert "articles.json" in str(error)
    else:
        assert archive.articles
        assert all("." in source.domain for article in archive.articles for source in read_body(article).sources)


def sources(**fields):
    return {x.domain: x.kind for x in read_body(Article(url="https://www.check.example/1", **fields)).sources}


def test_sources_leave_out_the_publisher_and_archives_and_have_kinds():
    links = [
        "/about",
        "https://media.check.example/a.html",
        "https://archive.is/Ab12",
        "https://t.co/x",
        "https://web.archive.org/web/2020/https://www.ons.gov.uk/jobs",
        "https://www.justice.gov/a",
        "https://cdn.example/rumour.jpg",
        "https://www.google.com/search?tbs=sbi:abc",
        "mailto:desk@check.example",
    ]
    assert sources(html="".join(f'<p><a href="{link}">this</a></p>' for link in links)) == {
        "ons.gov.uk": "statistics",
        "justice.gov": "official_record",
        "google.com": "image_search",
    }


def test_the_menus_of_a_whole_page_are_not_sources():
    story = (
        "<p>The harbour master told us that the water stayed open for the whole of the winter, as it mostly does.</p>"
    )
    cited = (
        '<p>The <a href="https://weather.example/ice">ice log</a> that the office keeps says the same of each day.</p>'
    )
    page = (
        f'<html><body><nav><a href="https://shop.example">Shop</a></nav><article>{story}{cited}</article></body></html>'
    )
    assert list(sources(html=page)) == ["weather.example"]


def test_names_stand_in_for_links_only_where_there_are_none():
    text = "The Census Bureau counts fewer."
    assert sources(text=text) == {"census.gov": "statistics"}
    assert list(sources(text=text, links=("https://a.example",))) == ["a.example"]


def test_one_date_settles_the_order_of_day_and_month(tmp_path):
    rows = [{"text": "A.", "published": "06/01/2025"}, {"text": "B.", "published": "18/01/2025"}]
    assert [x.published.isoformat() for x in read(tmp_path, rows).articles] == ["2025-01-06", "2025-01-18"]
