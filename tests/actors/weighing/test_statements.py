import pytest
from hypothesis import given
from hypothesis import strategies as st

from factwright_actors.weighing import statements, voices
from factwright_core.domain.claims import Claim


def said(words, language="en"):
    return [x.hypothesis for x in statements.of(Claim(id="0", text=words, language=language))]


@pytest.mark.parametrize(
    ("question", "language", "statement"),
    [
        ("Is it true that the bridge opened in 1931?", "en", "The bridge opened in 1931."),
        ("Has the council closed the library?", "en", "The council has closed the library."),
        ("Is Ada Lund the mayor of Skarne?", "en", "Ada Lund is the mayor of Skarne."),
        ("The bridge opened in 1931, didn't it?", "en", "The bridge opened in 1931."),
        ("The bridge opened in 1931. Is that true?", "en", "The bridge opened in 1931."),
        ("¿Es cierto que el puente abrió en 1931?", "es", "El puente abrió en 1931."),
    ],
)
def test_a_question_becomes_the_statement_that_a_yes_affirms(question, language, statement):
    assert said(question, language) == [statement]


def test_an_open_question_claims_nothing():
    assert said("When did the bridge open?") == []


@pytest.mark.parametrize(
    ("claim", "parts"),
    [
        (
            "The council built 240 homes and closed three libraries.",
            ["The council built 240 homes.", "The council closed three libraries."],
        ),
        (
            "The bridge opened in 1931, but it was rebuilt in 1970.",
            ["The bridge opened in 1931.", "The bridge was rebuilt in 1970."],
        ),
    ],
)
def test_a_compound_claim_has_parts(claim, parts):
    assert said(claim) == parts


@pytest.mark.parametrize(
    "claim",
    [
        "The ferry runs between Skarne and the island of Holm.",
        "The mayor said that taxes rose sharply and the library was closed.",
        "The treasurer was tried in June and jailed for two years.",
        "She wrote: “We built the homes. We closed the library.”",
    ],
)
def test_what_only_looks_compound_stays_whole(claim):
    assert said(claim) == [claim]


@given(st.lists(st.integers(1, 999), min_size=1, max_size=12, unique=True))
def test_no_sentence_is_dropped(counts):
    sentences = [f"The council planted {n} oak trees." for n in counts]
    found = said(" ".join(sentences))
    assert (len(found), " ".join(found)) == (min(len(counts), statements.MOST), " ".join(sentences))


@pytest.mark.parametrize(
    ("passage", "voice"),
    [
        ("The mayor resigned on Monday.", "states"),
        ("The mayor has reportedly resigned.", "reports"),
        ("The story of the mayor's resignation is a hoax.", "denies"),
        ("It is not true that the mayor resigned.", "denies"),
        ("The mayor resigned after fake passports were found.", "states"),
        ("This is not a hoax: the mayor has resigned.", "states"),
    ],
)
def test_voices(passage, voice):
    found = voices.of(passage, "The mayor has resigned.")
    shares = {"states": 1 - found.reports - found.denies, "reports": found.reports, "denies": found.denies}
    assert max(shares, key=shares.get) == voice


def test_the_claims_own_subject_is_no_denial():
    assert voices.of("A pupil was arrested over the bomb hoax.", "A pupil made a bomb hoax.").denies == 0
