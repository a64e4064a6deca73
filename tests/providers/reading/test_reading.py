import contextlib
import datetime
import json
import textwrap

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from factwright_core.domain.pages import Heading, Link, Outline, Page, Table
from factwright_core.domain.ratings import Review
from factwright_core.messages import wire
from factwright_providers.reading import UnreadableError, read_document
from factwright_providers.reading.wikitext import read_wikitext
from tests.support.documents import STORY
from tests.support.servers import article

URL = "https://news.test/city/bridge"
DAY = datetime.date(2024, 3, 5)
PARAGRAPHS = STORY.splitlines()


def read(text, url=URL, content_type=None):
    return read_document(text.encode() if isinstance(text, str) else text, url, content_type)


def story_with(markup, head="", text=STORY):
    return read(article("Bridge reopens", text, head=head).replace("</p>", f"</p>{markup}", 1))


def test_the_main_text_is_a_paragraph_a_line_without_menus():
    assert read(article("Bridge reopens", STORY)).text.splitlines() == ["Bridge reopens", *PARAGRAPHS]


def test_a_very_short_page_keeps_its_text_and_link_and_drops_its_menus():
    page = read(article("Bridge", "It is open.", links=[("/report", "the report")]))
    assert "It is open." in page.text.splitlines() and "Sport" not in page.text
    assert page.links == (Link("https://news.test/report", "the report"),)


def test_the_title_loses_the_site_s_name():
    markup = article("Bridge reopens", STORY).replace("</title>", " | The Post</title>")
    assert read(markup).title == "Bridge reopens"


@pytest.mark.parametrize("text", [STORY, "Figures."], ids=["in an article", "nearly alone"])
def test_a_table_is_a_row_a_line(text):
    rows = "<tr><th>Year</th><th>Cost</th><th>Note</th></tr><tr><td>2023</td><td></td><td><p>late</p></td></tr>"
    page = story_with(f"<table><caption>Repairs</caption>{rows}</table>", text=text)
    assert "\nRepairs\nYear | Cost | Note\nRepairs — Year: 2023 | Note: late" in page.text


def test_a_table_of_figures_with_linked_names_is_not_a_menu():
    rows = "".join(f"<tr><td><a href=/{n}>District number {n}</a></td><td>{n}%</td></tr>" for n in range(40))
    page = story_with(f"<table>{rows}</table>")
    assert "District number 7 | 7%" in page.text.splitlines() and len(page.links) == 40


def test_a_page_laid_out_as_a_table_keeps_its_paragraphs():
    body = "".join(f"<p>{line}</p>" for line in PARAGRAPHS)
    page = read(f"<html><body><table><tr><td><a href=/>Home</a></td><td>{body}</td></tr></table></body></html>")
    assert page.text.splitlines()[-4:] == PARAGRAPHS


@pytest.mark.parametrize(
    "markup",
    [
        "<figure><img src=a.jpg><figcaption><span>{}</span></figcaption></figure>",
        '<div class="wp-caption"><img src=a.jpg><p class="wp-caption-text">{}</p></div>',
        '<div><img src=a.jpg><div class="image-caption">{}</div></div>',
    ],
)
def test_captions_are_kept(markup):
    caption = "The deck in May 2019, before the repairs."
    assert story_with(markup.format(caption)).text.splitlines()[2] == caption


def test_an_article_keeps_its_opening_tables_and_sources_and_loses_its_furniture():
    facts = [
        f"Span {n} of the harbour bridge was inspected in the spring, and its cables were sound." for n in range(14)
    ]
    summary = "The inspectors found nothing wrong with the bridge, and it will stay open all year."
    page = read(
        f"<html><body><nav><a href='/home'>Home</a></nav><article><h1>Bridge is sound</h1><p>{summary}</p>"
        "<figure><img src='a.jpg'><figcaption>The deck in May.</figcaption></figure>"
        f"<div><p>{'</p><p>'.join(facts)}</p><div class='share-bar'><a href='/share'>Share</a> this story</div>"
        "<table><tr><td>Cables</td><td>40</td></tr><tr><td>Spans</td><td>14</td></tr></table>"
        "<p>It was <span class='author'>Ida Holm</span> who signed <a href='/report'>the report</a> on them all.</p>"
        "<ul><li><a href='/minutes'>Minutes</a></li></ul><script>track()</script></div>"
        "</article><footer>All rights reserved.</footer></body></html>"
    )
    assert page.text.splitlines() == [
        *("Bridge is sound", summary, "The deck in May.", *facts, "Cables | 40", "Spans | 14"),
        "It was Ida Holm who signed the report on them all.",
    ]
    assert [link.url for link in page.links] == ["https://news.test/report", "https://news.test/minutes"]


def test_a_story_inside_an_unclosed_sidebar_is_kept():
    page = read(f"<html><body><aside><a href=/>Home</a><div><p>{'<p>'.join(PARAGRAPHS)}</body></html>")
    assert page.text.splitlines()[-4:] == PARAGRAPHS


def test_control_characters_are_spaces():
    assert "One two three four." in story_with("<p>One&#2;two&#x1f;<b>three</b>\ffour.</p>").text


def test_a_date_stays_in_its_sentence():
    assert "It shut on 2 May for repairs." in story_with("<p>It shut on <time>2 May</time> for repairs.</p>").text


@pytest.mark.parametrize("depth", [90, 300, 5000])
@pytest.mark.parametrize("tag", ["div", "font"])
def test_deeply_nested_markup(depth, tag):
    deep = '<p>The inspector found <a href="/cracks">three cracks</a> in the north tower.</p>'
    page = story_with(f"<{tag}>" * depth + deep + f"</{tag}>" * depth)
    assert {"The inspector found three cracks in the north tower.", *PARAGRAPHS} <= set(page.text.splitlines())
    assert page.links == (Link("https://news.test/cracks", "three cracks"),)


def test_links_are_absolute_in_order_and_only_to_other_pages():
    hrefs = ["b#x", "#top", "mailto:a@a.test", "javascript:a()", "http://[", "//other.test/", "b", URL]
    markup = "".join(
        f'<p>Item {n} of the inquiry is <a href="{h}">link {n}</a> below.</p>' for n, h in enumerate(hrefs)
    )
    links = story_with(markup, head='<base href="/docs/">').links
    assert links == (Link("https://news.test/docs/b", "link 0"), Link("https://other.test/", "link 5"))


def test_a_list_of_sources_in_the_article_keeps_its_links():
    sources = '<ul><li><a href="/a">Roads department</a></li><li><a href="/b">Council minutes</a></li></ul>'
    related = '<ul class="related"><li><a href="/c">Ten bridges to see</a></li></ul>'
    text = f"{STORY}\n{STORY.upper()}"
    markup = article("Bridge", text).replace("</article>", f"<h2>Sources</h2>{sources}{related}</article>")
    assert [link.text for link in read(markup).links] == ["Roads department", "Council minutes"]


@pytest.mark.parametrize(
    "head",
    [
        json.dumps({"@graph": [{"@type": "ClaimReview", "claimReviewed": "It &quot;fell&quot;"}]}),
        '{"@type": "ClaimReview", "claimReviewed": "It\n\\"fell\\"",}',
    ],
    ids=["graph", "broken"],
)
def test_reviewed_claims_from_json_ld_and_microdata(head):
    page = story_with(
        '<span itemprop="claimReviewed">It sank</span>', f'<script type="application/ld+json">{head}</script>'
    )
    assert page.reviewed_claims == ('It "fell"', "It sank")


@pytest.mark.parametrize(
    ("rating", "expected"),
    [
        ({"alternateName": "Pants on Fire!"}, ("Pants on Fire!", "false")),
        ([{"name": "Incorrect. That was 2019."}], ("Incorrect. That was 2019.", "false")),
        ({"ratingValue": "4", "worstRating": 1, "bestRating": 5}, ("mostly true", "mostly true")),
        ({"alternateName": "Spin", "ratingValue": 1}, ("Spin", None)),
        ({"ratingValue": "nan", "worstRating": 1, "bestRating": 1}, None),
        ("False", None),
    ],
)
def test_a_fact_checks_rating_in_json_ld(rating, expected):
    markup = json.dumps({"@graph": [{"@type": "ClaimReview", "claimReviewed": "It fell", "reviewRating": rating}]})
    page = story_with("", f'<script type="application/ld+json">{markup}</script>')
    assert page.reviews == ((Review("It fell", *expected),) if expected else ())


def test_each_rating_in_microdata_goes_with_its_own_claim():
    review = (
        '<div itemscope><p itemprop="claimReviewed">{}</p>'
        '<p itemprop="reviewRating" itemscope><meta itemprop="alternateName" content="{}"></p></div>'
    )
    page = story_with(review.format("It fell", "Falso") + review.format("It sank", "True"), "")
    assert page.reviews == (Review("It fell", "Falso", "false"), Review("It sank", "True", "true"))


LEGACY = {
    "cp1252": "Le pont a rouvert lundi après onze mois de travaux. Ça a coûté très cher à l’État.",
    "latin-1": "Die Brücke über den Hafen ist seit Montag wieder für den Verkehr geöffnet, heißt es.",
    "cp1250": "Most został otwarty w poniedziałek po jedenastu miesiącach remontu. Władze są z tego dumne.",
    "iso8859_2": "Most přes přístav je od pondělí znovu otevřený a všichni se těší, že oprava skončila.",
    "cp1254": "Liman köprüsü on bir ay süren onarımın ardından pazartesi günü yeniden trafiğe açıldı.",
    "cp1251": "Мост открыли в понедельник после ремонта, который продолжался почти одиннадцать месяцев.",
    "koi8_r": "Мост открыли в понедельник после ремонта, который продолжался почти одиннадцать месяцев.",
    "cp1256": "أعيد افتتاح الجسر يوم الاثنين بعد أعمال إصلاح استمرت أحد عشر شهرا بحسب إدارة الطرق.",
    "shift_jis": "港の橋は十一か月にわたる修理を終えて、月曜日に再び開通しました。",
    "gbk": "港口大桥经过十一个月的维修，于星期一重新开放。市政府表示，工程的费用没有超过预算。",
    "euc_kr": "항구의 다리는 열한 달 동안의 보수 공사를 마치고 월요일에 다시 개통되었다.",
    "utf-16": "पुल सोमवार को फिर से खुल गया।",
}


@pytest.mark.parametrize("encoding", LEGACY)
@pytest.mark.parametrize("declared", [None, "utf-8", "nonsense", "zip", "right"])
def test_legacy_encodings(encoding, declared):
    meta = f'<meta charset="{encoding if declared == "right" else declared}">' if declared else ""
    markup = f"<html><head>{meta}</head><body><p>{LEGACY[encoding]}</p></body></html>"
    assert read(markup.encode(encoding)).text == LEGACY[encoding]


def test_utf_8_outranks_a_wrong_header():
    assert read("<p>Café</p>", content_type="text/html; charset=iso-8859-1").text == "Café"


def test_a_stray_byte_does_not_outrank_the_header():
    data = "<p>Déjà vu at the caf".encode() + b"\xe9.</p>"
    assert read(data, content_type='text/html; charset="UTF-8"').text == "Déjà vu at the caf\ufffd."


@pytest.mark.parametrize("url", ["file:///docs/a.md", "file:///docs/a"])
def test_markdown(url):
    text = "---\ndate: 2024-03-05\n---\n# Bridge\n\nIt is *open*\nagain, says [the city](b.md).\n\n"
    text += "|A|B|\n|-|-|\n|1|2|\n"
    lines = "Bridge\nIt is open again, says the city.\nA | B\nA: 1 | B: 2"
    links = (Link("file:///docs/b.md", "the city"),)
    outline = Outline((Heading(0, 1),), (Table(2, 4),))
    assert read(text, url) == Page(url=url, text=lines, title="Bridge", published=DAY, links=links, outline=outline)


def test_plain_text_is_unwrapped_but_not_taken_for_markup():
    text = "\n\n".join(textwrap.fill(line, 40) for line in PARAGRAPHS) + "\n\nIf a <b, see (https://a.test/x_(y))."
    page = read(text, "file:///docs/a.txt")
    assert page.text.splitlines() == [*PARAGRAPHS, "If a <b, see (https://a.test/x_(y))."]
    assert (page.links, page.published) == ((Link("https://a.test/x_(y)"),), None)


def test_plain_text_with_a_paragraph_a_line_stays_so():
    assert read(STORY, "file:///docs/a.txt").text == STORY


def test_content_outranks_the_type_and_the_suffix():
    assert read(article("Bridge", STORY), "https://a.test/a.pdf", "text/plain").title == "Bridge"


@pytest.mark.parametrize(
    ("data", "reason"),
    [
        (b"", "no text"),
        (b"<html><body><script>go()</script></body></html>", "wants a browser"),
        (b"PK\x03\x04" + bytes(range(256)), "damaged"),
        (b"\xd0\xcf\x11\xe0" + bytes(99), "old format"),
        (b"\x1f\x8b" + bytes(range(256)), "not text"),
    ],
    ids=["empty", "script", "zip", "doc", "gzip"],
)
def test_unreadable_documents(data, reason):
    with pytest.raises(UnreadableError, match=reason):
        read(data)


def test_wikitext():
    source = """{{Short description|A bridge}}{{Infobox bridge
| opened = {{Start date|1932|3|19}}
| length = {{convert|1149|m|ft}}
| toll =
}}
[[File:Deck.jpg|thumb|The [[Deck (bridge)|deck]] in 2019]]
The '''bridge''' costs {{formatnum:40}}&nbsp;a day.<ref>{{cite web|url=https://a.test/1|title=Tolls}}</ref>
<!-- unseen -->
== Traffic ==
{| class="wikitable"
|+ Counts
! Year !! Cars
|-
| rowspan="2" | 2023 || style="color:red" | 160,000
|-
| 10<sup>5</sup>
|}
* An item
[[Category:Bridges]]"""
    text, links = read_wikitext(source, URL)
    assert text.splitlines() == [
        *("opened | 1932-03-19", "length | 1149 m", "The deck in 2019", "The bridge costs 40 a day."),
        *("Traffic", "Counts", "Year | Cars", "Counts — Year: 2023 | Cars: 160,000"),
        *("Counts — Year: 2023 | Cars: 10⁵", "An item"),
    ]
    assert links == (Link("https://a.test/1", "Tolls"),)


PIECES = st.sampled_from(
    [
        *(
            "<html>",
            "</html>",
            "<body>",
            "<head>",
            "<p>",
            "</p>",
            "<div>" * 120,
            "</div>",
            "<table>",
            "<tr>",
            "<td>",
        ),
        *(
            "<a href=a>",
            "<a href='//['>",
            "</a>",
            "<figure>",
            "<figcaption>",
            "<i class=caption>",
            "<h1>",
            "<o:p>",
        ),
        *(
            "<time datetime=2024-03-05>",
            "&#1;",
            "&#xd800;",
            "&#xffff;",
            "<!--",
            "<?xml encoding='a'?>",
            "<svg>",
        ),
        *("<sup>", "<sub>", "<del>", "<ol start=2>", "<li>", "<a href=#n>1", "<p id=n>", "<th colspan=2 rowspan=0>"),
        *("<i hidden>", "<button>", "<form>", "<div role=table>", "<i role=row>", "<math alttext=x>", "<q>", "<aside>"),
        *("<meta name='&#2;' content=2024-03-05>", "<script type=application/ld+json>", "<b 1=a>", "<nav>"),
        *(
            "---\n",
            "a: [",
            "# ",
            "> " * 50,
            "[a](b)",
            "\n",
            "{{",
            "}}",
            "[[",
            "]]",
            "|",
            "{|",
            "|}",
            STORY,
            "word ",
        ),
    ]
)


@given(
    st.binary(max_size=200) | st.lists(PIECES, max_size=25).map("".join),
    st.sampled_from(["a.html", "a.md", "a.csv", "a"]),
)
@example("<p><time datetime=2024-03-05><time datetime=2024-03-05>word", "a.html")
@example("<html class=caption><body class=caption><p>word", "a")
def test_any_input_is_a_page_that_can_be_sent_or_is_unreadable(data, name):
    with contextlib.suppress(UnreadableError):
        page = read(data, f"https://a.test/{name}")
        assert wire.decode(wire.encode(page), Page) == page
        assert all(line and line == line.strip() for line in page.text.split("\n"))


@given(st.lists(PIECES, max_size=25).map("".join))
def test_any_wikitext_gives_tidy_lines(source):
    text, _ = read_wikitext(source, URL)
    assert "\n\n" not in text and text.encode().decode() == text.strip()
