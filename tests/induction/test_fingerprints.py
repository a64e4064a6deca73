import pytest
from hypothesis import given
from hypothesis import strategies as st

from factwright_core.text import vocabulary
from factwright_induction.articles.bodies import read_body
from factwright_induction.articles.files import Article
from factwright_induction.fingerprints import cues
from factwright_induction.fingerprints.fingerprint import Fingerprint, Step, without_topic
from factwright_induction.fingerprints.methods import methods, read_data
from factwright_induction.fingerprints.rules import tag

OPENING = "The post has been shared many times this week. Readers asked whether it is true. "


def fingerprint(claim, text, **more):
    article = Article(claim=claim, text=text, **more)
    return tag(article, read_body(article))


@pytest.mark.parametrize(
    ("claim", "text", "claim_type", "decisive"),
    [
        (
            "A photo shows the harbour on fire.",
            OPENING + "A spokesman knew nothing. In fact the flames were digitally added to a doctored copy.",
            "media_authenticity",
            "visual_analysis",
        ),
        (
            "Rain has been taxed since 28 December 2016.",
            OPENING + "However, the text of the bill has no such tax, and neither has any statute.",
            "event_claim",
            "official_records",
        ),
        (
            "Skarne has the longest waits of any port.",
            OPENING + "In fact it ranks ninth, and by comparison with the national average it does well.",
            "comparison",
            "figure_comparison",
        ),
        (
            "The mayor has resigned over the ferry.",
            OPENING + "But we found no such notice, and there is no mention of it on the council's site.",
            "event_claim",
            "absence_search",
        ),
        (
            "Una foto muestra el puerto helado.",
            "La imagen circula en las redes esta semana. Muchos lectores nos han preguntado por ella. "
            "Sin embargo, una búsqueda inversa muestra que fue tomada en otro país hace muchos años.",
            "context_manipulation",
            "reverse_image_search",
        ),
        (
            "Die Mieten sind um 40 Prozent gestiegen.",
            "Die Zahl wird seit einer Woche im Netz geteilt. Viele Leser haben uns danach gefragt. "
            "Tatsächlich zeigen die Daten des Statistischen Amtes einen viel geringeren Anstieg.",
            "statistic",
            "data_analysis",
        ),
        (
            "影片顯示飛龍在天。",
            "最近網路上流傳一段畫面，很多讀者都來詢問。它已經被分享了很多次。事實上這是後製合成的特效動畫，並非真實情況。",
            "media_authenticity",
            "visual_analysis",
        ),
    ],
)
def test_rules_find_what_settled_a_claim(claim, text, claim_type, decisive):
    found = fingerprint(claim, text)
    assert (found.claim_type, found.decisive) == (claim_type, [decisive])


def test_a_link_alone_can_show_an_action():
    text = OPENING + "It is an old one, as anybody can see by following this trail to its end."
    assert fingerprint("A photo shows a whale.", text).steps == ()
    linked = fingerprint("A photo shows a whale.", text, links=("https://tineye.com/search/1",))
    assert linked.decisive == ["reverse_image_search"]


def test_the_same_method_on_another_subject_gives_the_same_text():
    method = "We read the transcript, and a spokesperson confirmed that the speaker never said it."
    first = fingerprint("The queen said that herring is vile.", OPENING + method, title="Herring")
    # This claim holds phrases that would show other actions, if they were read as part of the article.
    claim = "A professor said that the census is satire."
    second = fingerprint(claim, f"{OPENING}{claim} {method}", links=("https://elsewhere.example",))
    assert first.describe() == second.describe()
    assert "transcript" in first.describe()


def test_a_host_of_pictures_is_no_source():
    pictures = "https://cdn.example/a.JPG?w=9", "https://imgur.com/abc", "https://pbs.twimg.com/media/x?format=jpg"
    links = (*pictures, "https://port.example/a.png", "https://port.example/news", "https://www.flickr.com/a.jpg")
    assert [x.domain for x in fingerprint("A claim.", OPENING, links=links).sources] == ["port.example", "flickr.com"]


def test_only_what_is_embedded_loses_its_topic():
    step = Step(action="source_contact", decisive=True, how="Asked NASA about it.", gist="Asked about it")
    assert Fingerprint(claim_type="other", steps=(step,)).describe().endswith("Type: other. Asked about it")


def test_a_models_words_lose_their_topic():
    article = Article(claim="NASA hid a comet over Skarne.", title="No hidden asteroid")
    said = "NASA was asked about the comet and asteroid in 2019 by Inga at nasa.gov press office."
    assert without_topic(said, article) == "was asked about the and in by at press office"


@given(st.text(min_size=1), st.text())
def test_no_long_word_of_a_claim_survives(claim, more):
    kept = vocabulary(without_topic(f"{more} {claim}", Article(claim=claim)))
    assert not {word for word in vocabulary(claim) if len(word) > 3} & kept


def test_an_abridged_article_keeps_its_method_in_order():
    filler = "People were very upset about all of it. " * 30
    text = f"{filler}We contacted the council. {filler}In fact the transcript differs. {filler}"
    short = cues.abridged(text, "en", 150)
    assert len(short) <= 150
    assert 0 <= short.index("We contacted") < short.index("the transcript")
    assert cues.abridged("x" * 900, "en", 300) == "x" * 300


def test_every_phrase_belongs_to_an_action_and_none_matches_everything():
    assert read_data("cues", dict[str, dict[str, str]])["en"].keys() >= methods().keys()
    for language, phrases in read_data("cues", dict[str, dict[str, str]]).items():
        for name in phrases:
            assert name in {*methods(), "image", "video", "conclusion"}
            assert not cues.mentions("… zzz …", language, name)
