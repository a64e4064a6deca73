import datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st

from factwright_actors.extractor import cleaning, relative_dates, sentences
from factwright_actors.extractor.references import References, full_names, with_full_names
from factwright_core.domain.extraction import Material, Part
from factwright_core.text import posts, subtitles

LINE = "The council raised the tax by 20% in one single year for tenants"


def cut(text, form="typed", times=()):
    return sentences.of(Material(parts=(Part(name="text", form=form, text=text, times=times),)))


@pytest.mark.parametrize(
    ("transcript", "seconds"),
    [
        ("ADA LUND: Tax rose.\nBO HOLM: It fell.\nADA LUND: No.", [None] * 3),
        ("Ada Lund (mayor): Tax rose.\r\n\r\nBo Holm: It fell. [Applause]\r\n\r\nAda Lund: No.\r\n", [None] * 3),
        ("[00:05] Ada Lund: Tax rose.\n[01:10] Bo Holm: It fell.\n[1:00:00] Ada Lund: No.", [5, 70, 3600]),
        ("Ada Lund: (00:05)\nTax rose.\n\nBo Holm: (01:10)\nIt fell.\n\nAda Lund: (02:00)\nNo.", [5, 70, 120]),
        ("Ada Lund  0:05\nTax rose.\n\nBo Holm  1:10\nIt fell.\n\nAda Lund  2:00\nNo.", [5, 70, 120]),
        ("Ada Lund  0:05\r\nTax rose.\r\nBo Holm  1:10\r\nIt fell.\r\nAda Lund  2:00\r\nNo.", [5, 70, 120]),
    ],
)
def test_a_transcript_gives_each_sentence_its_speaker_and_time(transcript, seconds):
    said = cut(transcript)
    assert [(x.speaker, x.words) for x in said] == [
        ("Ada Lund", "Tax rose."),
        ("Bo Holm", "It fell."),
        ("Ada Lund", "No."),
    ]
    assert [x.place.seconds for x in said] == seconds


@pytest.mark.parametrize(
    ("text", "wanted"),
    [
        ("The tax rose\nby a quarter. It is\r\ntoo much.", ["The tax rose by a quarter.", "It is too much."]),
        ("Tax up 25%\nLibraries closed\n- Pool late", ["Tax up 25%", "Libraries closed", "- Pool late"]),
        ("Council tax: up 25%\nRents: up 9%", ["Council tax: up 25%", "Rents: up 9%"]),
        ("Tax rose 💸 and buses stopped 🚌 The pool leaks", ["Tax rose 💸 and buses stopped 🚌", "The pool leaks"]),
        ("Russia 🇷🇺 has met 🇺🇦 Ukraine and spent 💰 $5.", ["Russia 🇷🇺 has met 🇺🇦 Ukraine and spent 💰 $5."]),
        (
            "0:00\nthey said so\n0:03\nand it did not\n0:06\nfix the roads",
            ["they said so and it did not fix the roads"],
        ),
        ("Moderna Vaccine: 500 dead in Norway.", ["Moderna Vaccine: 500 dead in Norway."]),
        (
            "Myth: It kills.\nFact: It helps.\nMyth: It costs.",
            ["Myth: It kills.", "Fact: It helps.", "Myth: It costs."],
        ),
        ("[Bo Holm] [did not] sign it.", ["[Bo Holm] [did not] sign it."]),
        (f"{LINE}\nThe mayor got a rise", [LINE, "The mayor got a rise"]),
        (f"{LINE} around\nSkarne.", [f"{LINE} around Skarne."]),
        ("Cuts for us?? she got a rise meanwhile tax rose", ["Cuts for us??", "she got a rise", "meanwhile tax rose"]),
        ("10:30 is when the last bus leaves.", ["10:30 is when the last bus leaves."]),
    ],
)
def test_where_a_sentence_ends(text, wanted):
    assert [x.words for x in cut(text)] == wanted


def test_labels_in_an_article_are_not_speakers():
    lines = ["Pamela Dahlby: I was never asked", "Photo: Bo Holm", *["The council met again."] * 12, "Photo: Eva Dahl"]
    assert {x.speaker for x in cut("\n".join(lines))} == {None}


def test_a_speakers_sentence_runs_on_through_subtitles_that_each_name_her():
    assert [x.words for x in cut("Ada: Tax rose\nAda: by 5%.\nBo: No", "speech")] == ["Tax rose by 5%.", "No"]


def test_a_screenshot_names_its_author_and_its_lines_run_on():
    (said,) = cut("Skarne Truth @sk_truth · 2h\nTHE BRIDGE\nIS CLOSED", "lettering")
    assert (said.speaker, said.words, said.place.line) == ("Skarne Truth", "THE BRIDGE IS CLOSED", 2)


def test_speech_without_punctuation_is_cut_at_spaces():
    said = cut("and then the tax went up again " * 100, "speech")
    assert max(len(x.words) for x in said) <= 400 and " ".join(x.words for x in said).count("tax") == 100


PIECES = [
    "Tax rose",
    " 4.9%",
    ". ",
    "\n",
    "\r\n",
    "😡",
    " ",
    "Ada Lund: ",
    "[00:05] ",
    "税が上がった。",
    "«",
    '"',
    "İ",
    "@a",
]


@given(
    st.lists(st.sampled_from(PIECES) | st.text(max_size=3)).map("".join), st.sampled_from(["typed", "page", "speech"])
)
def test_places_are_true_and_sentences_do_not_overlap(text, form):
    reached = 0
    for said in cut(text, form):
        assert reached <= said.place.start < said.end <= len(text)
        assert text[said.place.start] == said.words[0] and text.count("\n", 0, said.place.start) + 1 == said.place.line
        reached = said.end


@pytest.mark.parametrize(
    "text",
    [
        "1\n00:00:01,000 --> 00:00:03,000\nAda: Tax rose\n\n2\n00:01:03,500 --> 00:01:05,000\n<i>by a quarter.</i>\n",
        "WEBVTT\n\nNOTE by a machine\n\n3f2a/12-1\n00:01.000 --> 00:03.000 align:start\n<v Ada>Tax rose\n\n"
        "01:03.500 --> 01:05.000\n<v Ada>Tax rose\nby<00:01:04.000><c> a</c> quarter.\n",
    ],
)
def test_subtitles_are_lines_with_times(text):
    assert subtitles.lines(text) == [("Ada: Tax rose", 1), ("by a quarter.", 63)]


@pytest.mark.parametrize(
    ("sentence", "clean"),
    [
        ("🚨 BREAKING: the bridge has CLOSED!!! #Skarne #fail", "The bridge has closed."),
        ("SKARNE (Wire) — And the WHO says so https://t.example/a", "The WHO says so"),
        ("Tax rose in #NorthSkarne by 5% and thats IT.", "Tax rose in North Skarne by 5%."),
        ("5,000 have died of #COVID19 #sad", "5,000 have died of COVID19"),
    ],
)
def test_cleaning(sentence, clean):
    assert cleaning.cleaned(sentence, "en", sentence) == clean


@pytest.mark.parametrize(
    "sentence",
    [
        "NOT TRUE — The mayor stole it.",
        "HOAX - Vaccines cause autism.",
        "WHO says masks fail - a claim that is false.",
        "They promised a pool and it did not.",
        "It rose in 2020 and in May.",
        "-5 degrees was the high.",
        ">50% of voters agree.",
        "So far, 12 have died.",
        "Plus size models are banned.",
        "I read 50 books.",
    ],
)
def test_cleaning_cuts_nothing_that_bears_on_the_meaning(sentence):
    assert cleaning.cleaned(sentence, "en", sentence) == sentence


def test_a_long_sentence_loses_only_what_leaves_the_rest_true():
    head = "The council of Skarne closed three of its five libraries at the end of a long winter of deep cuts"
    tail = " a decision that upset so many of us in all of the town and in each of the farms up on the coast."
    assert cleaning.shortened(f"{head}, making{tail}") == f"{head}."
    for joint in ("and all this only if we believe", "which is false, like"):
        assert cleaning.shortened(whole := f"{head}, {joint}{tail}") == whole


@pytest.mark.parametrize(
    ("clauses", "last"),
    [
        (["The council built 240 homes.", "Tax went up.", "They closed a pool."], "The council closed a pool."),
        (["In 2025 this council built 240 homes.", "We've planted trees."], "This council has planted trees."),
        (["Bo Holm sold the harbour.", "In 2020 he bought a yacht."], "In 2020 Bo Holm bought a yacht."),
        (["The new bridge opened in 1931.", "It cost a fortune."], "The new bridge cost a fortune."),
        (["I have cut taxes."], "Ada Lund has cut taxes."),
        (["I believe in cuts."], "I believe in cuts."),
        (["Bo Holm met the press.", "Eva Dahl left early.", "She resigned."], "She resigned."),
        (["Bo Holm attacked Eva Dahl.", "She raised taxes."], "She raised taxes."),
        (["No migrants were deported.", "They received money."], "They received money."),
        (["The bridge opened in 1931.", "It rained for days."], "It rained for days."),
        (["The bridge opened in 1931.", "It is said to sway."], "It is said to sway."),
    ],
)
def test_a_pronoun_gets_a_name_only_where_there_is_no_doubt(clauses, last):
    assert list(map(References("Ada Lund").resolved, clauses))[-1] == last


def test_a_surname_gets_its_first_name_unless_two_share_it():
    known = full_names("Marty Boyer met Eva Dahl and Jon Dahl. Yesterday Holm spoke. Critics Slam Lund")
    assert with_full_names("Boyer paid Dahl, Holm and Lund.", known) == "Marty Boyer paid Dahl, Holm and Lund."


@pytest.mark.parametrize(
    ("language", "sentence", "dated"),
    [
        ("en", "Last year tax rose.", "In 2025 tax rose."),
        ("en", "It is higher than last year's, since yesterday.", "It is higher than 2025's, since 2026-02-28."),
        ("en", "Tax rose over the last year.", "Tax rose over the last year."),
        (
            "en",
            "It fell in Holm's last year, the day before yesterday.",
            "It fell in Holm's last year, the day before yesterday.",
        ),
        ("en", "It failed in 2008, and was sold next year.", "It failed in 2008, and was sold next year."),
        ("es", "El paro subió el año pasado.", "El paro subió el año pasado (2025)."),
        ("la", "Anno proximo.", "Anno proximo."),
    ],
)
def test_relative_dates(language, sentence, dated):
    assert relative_dates.resolved(sentence, language, datetime.date(2026, 3, 1)) == dated


def test_a_link_loses_the_punctuation_around_it():
    typed = "See (https://a.example/x), https://a.example/Ness_(bridge) or a.org/y? 是吗https://b.org/z，请查"
    assert posts.links(typed) == [
        "https://a.example/x",
        "https://a.example/Ness_(bridge)",
        "https://a.org/y",
        "https://b.org/z",
    ]
