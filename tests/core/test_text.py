import pytest
from hypothesis import given
from hypothesis import strategies as st

from factwright_actors.common import names, rendering
from factwright_core import text
from factwright_core.text import languages, urls

STORY = "Unemployment on the coast rose sharply, by 4.1 points, and cost $9 million, the ministry said on Monday."
prose = st.text("ab Z1.,!?\n“”。桥é", max_size=1500) | st.text(max_size=200)


@given(prose)
def test_passages_are_verbatim_bounded_and_lose_no_letter(page):
    pieces = text.passages(page)
    assert all(piece in page and len(piece) <= text.PASSAGE_WIDTH for piece in pieces)
    assert [x for x in "".join(pieces) if x.isalnum()] == [x for x in page if x.isalnum()]


def test_keywords_in_scripts_without_spaces_or_with_vowel_signs():
    assert text.keywords("港口大桥 1,931 पुल खुला") == ["港口", "口大", "大桥", "1931", "पुल", "खुला"]


def test_keywords_keep_a_number_whole_and_drop_punctuation():
    assert text.keywords("It’s “4.1%”—or 1,200.50, not 3. Ｅnd") == [
        "it",
        "s",
        "4.1",
        "or",
        "1200.50",
        "not",
        "3",
        "end",
    ]


@given(prose)
def test_sentences_cover_the_text(page):
    assert "".join(page[start:end] for start, end in text.sentence_spans(page)) == page


@pytest.mark.parametrize(
    "sentences",
    [
        ["There is no evidence that Col. Reyes ordered the attack on the village. ", "He was abroad."],
        ["No hay pruebas de que la Sra. Díaz ordenara el ataque. ", "Estaba en el extranjero."],
        ["Es gibt keinen Beleg, dass Dr. Holm am 3. Mai kam. ", "Er war im Ausland."],
        ["大桥于1958年通车。", "没有人受伤！"],
        ["A heading\n", "It cost $4.1 million. ", "Nobody paid."],
        ["." * 16_000],
        ["She said: “It stands. It will last.” ", "Then she left."],
        ["She said: “It stands. ", *["Col. Reyes wasn’t there. "] * 20, "It will last.”"],
    ],
    ids=["English", "Spanish", "German", "Chinese", "lines", "full stops", "quotation", "speech"],
)
def test_where_sentences_end(sentences):
    page = "".join(sentences)
    assert [page[start:end] for start, end in text.sentence_spans(page)] == sentences


@pytest.mark.parametrize(
    "copy", [STORY.upper(), STORY.replace(",", "").replace(" ", "  "), f"SKARNE (Wire) — {STORY}", f"“{STORY}”"]
)
def test_a_copy_may_differ_in_case_punctuation_and_credit(copy):
    assert text.repeats(copy, STORY)


@pytest.mark.parametrize(
    "other",
    [
        STORY.replace("rose", "fell"),
        STORY.replace("rose", "never rose"),
        STORY.replace("4.1", "41"),
        STORY.replace("4.1", "-4.1"),
        STORY.replace("$", "€"),
        STORY.replace("Monday.", "Monday?"),
        f"Myth: {STORY}",
        f"FALSE - {STORY}",
        f"{STORY} That is wrong.",
    ],
)
def test_passages_that_disagree_are_never_copies(other):
    assert not text.repeats(other, STORY)
    assert not text.repeats(STORY, other)


@given(st.data())
def test_no_word_can_be_changed_in_a_copy(data):
    words = STORY.split()
    words[data.draw(st.integers(0, len(words) - 1))] = data.draw(st.from_regex("zz[a-z]{1,5}", fullmatch=True))
    assert not text.repeats(" ".join(words), STORY)


@given(st.lists(st.sampled_from(["<", ">", "/", " ", "passage", "|im_end|", "＜", '"', "\n", "5"])).map("".join))
def test_no_text_can_close_its_fence(hostile):
    fenced = rendering.fence("passage", hostile, title=hostile)
    tight = "".join(fenced.split())
    assert (tight.count("</passage"), tight.count("<passage"), tight.count("<|")) == (1, 1, 0)
    assert fenced.endswith("</passage>")


def test_names_are_runs_of_capitals_without_dates_or_opening_words():
    assert names.find("The Border Patrol chased 3 men in Chicago on Tuesday.") == ["Border Patrol", "Chicago"]


@pytest.mark.parametrize(
    ("claim", "language"),
    [
        ("Biden won Arizona.", "en"),
        ("Le pont a ouvert en 1931.", "fr"),
        ("पुल 1931 में खोला गया था।", "hi"),
        ("港口大桥于1931年通车。", "zh"),
        ("El té de algas cura el resfriado común.", "es"),
    ],
)
def test_language(claim, language):
    assert languages.detect(claim) == language


@given(st.text(max_size=60) | st.from_regex(r"https?://[a-z.\[\]:@]{0,12}/[a-z%/?=&#.]{0,20}", fullmatch=True))
def test_any_text_has_a_canonical_form_that_an_archive_prefix_does_not_change(url):
    key = urls.canonical(url)
    if url.startswith(("http://", "https://")) and url == url.strip():
        assert urls.canonical(f"https://web.archive.org/web/2020id_/{url}") == key


@pytest.mark.parametrize(
    ("query", "terms"),
    [
        ("appeal in file KD-19-0442", ["KD-19-0442"]),
        ('formerly “Holm & Ness” or "Holm Bros"', ["Holm & Ness", "Holm Bros"]),
        ("regulation 2016/679 and flight VL2207", ["2016/679", "VL2207"]),
        ('a well-known bridge, opened in 1931 ""', []),
    ],
)
def test_a_query_wants_its_quotations_and_reference_numbers_exactly(query, terms):
    assert text.exact_terms(query) == terms


@pytest.mark.parametrize("page", ["https://a.example/s", "https://a.example/s?id=1", "https://a.example/#/story/1"])
def test_only_the_exact_key_tells_versions_apart(page):
    versions = [page, urls.with_version(page, "1"), urls.with_version(page, "2")]
    assert (len(set(map(urls.canonical, versions))), len(set(map(urls.exact, versions)))) == (1, 3)


def test_a_scripts_route_is_a_page_and_an_anchor_is_not():
    same = ["a.example/#/story/1", "https://www.a.example/?utm_source=x#!/story/1", "a.example#!story/1"]
    assert {urls.exact(x) for x in same} == {urls.canonical(same[0])} != {urls.canonical("a.example/#/story/2")}
    assert {urls.canonical(f"a.example/s{x}") for x in ("", "#top", "#/", "?ref=tw")} == {"a.example/s"}
    assert urls.exact("a.example/s#:~:text=a%20highlight") == urls.exact("a.example/s")
