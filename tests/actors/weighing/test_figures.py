import pytest
from hypothesis import given
from hypothesis import strategies as st

from factwright_actors.weighing import amounts, figures, periods
from factwright_actors.weighing.figures import Passage


def values(words, language="en"):
    return [x.value for x in amounts.find(words, language)]


def compare(statement, passage, year=None):
    return figures.compare(statement, "en", Passage(passage, "en", year))


@pytest.mark.parametrize(
    ("words", "language", "expected"),
    [
        ("It cost $449,000, or half a million.", "en", [449e3, 5e5]),
        ("£4.2m, 6.5bn and 3 lakh", "en", [4.2e6, 6.5e9, 3e5]),
        ("Twenty-three of two dozen", "en", [23, 24]),
        ("two thirds of voters", "en", [pytest.approx(200 / 3)]),
        ("It fell to −4 °C.", "en", [-4]),
        ("1.234 Menschen und 2,5 Milliarden Euro", "de", [1234, 2.5e9]),
        ("1 234 personnes", "fr", [1234]),
        ("قُتل ثلاثون شخصاً", "ar", [30]),
        ("३०० रुपये", "hi", [300]),
        ("Cargo (million tonnes): 15.5", "en", [15.5e6]),
        ("On 3 May 2021 at 10:30 an F-16 won 45-17 [2], in version 1.2.3.", "en", []),
    ],
)
def test_amounts_are_read_as_people_write_them(words, language, expected):
    assert values(words, language) == expected


@given(st.integers(2100, 10**12))
def test_a_number_is_the_same_however_it_is_grouped(number):
    english = f"{number:,}"
    spellings = [(str(number), "en"), (english, "en"), (english.replace(",", "."), "de")]
    assert [values(f"{x} x", language) for x, language in spellings] == [[number]] * 3


WORDS = "1 0 2024 1,5 . , - $ % half a of million km nearly over m ( ): | २ ² ½ 9999999999999999999999"
TEXT = st.lists(st.sampled_from([*WORDS.split(), " ", " ", " "]), max_size=12).map("".join) | st.text(max_size=30)


@given(TEXT, st.sampled_from(["en", "de", "hi", "zz"]))
def test_every_amount_fits_itself(words, language):
    for amount in amounts.find(words, language):
        assert words[amount.start : amount.end].strip()
        assert amount.fits(amount)


@given(TEXT, TEXT)
def test_only_a_statement_with_an_amount_is_compared(statement, passage):
    assert (compare(statement, passage).relation == "none") == (not values(statement))


@pytest.mark.parametrize(
    ("claimed", "recorded", "relation"),
    [
        ("nearly half a million dollars", "$449,000", "agrees"),
        ("about $949,000", "$449,000", "differs"),
        ("$6.5 million", "$6.5 billion", "differs"),
        ("5,150 kilometres", "3,200 miles", "agrees"),
        ("3,200 kilometres", "3,200 miles", "differs"),
        ("two hours", "120 minutes", "agrees"),
        ("4.1 percent", "4.8%", "differs"),
        ("more than 500", "612", "within"),
        ("more than 500", "480", "differs"),
        ("612", "more than 500", "vague"),
        ("12 percent", "12 miles", "missing"),
        ("171 minutes in 2025", "171 minutes in 2024", "other year"),
        ("171 minutes in 2025", "171 minutes in 2024, and 142 minutes in 2025", "differs"),
        ("171 minutes", "142 minutes, down from 171 minutes", "differs"),
    ],
)
def test_figures_are_compared_by_code(claimed, recorded, relation):
    assert compare(f"It was {claimed}.", f"The total is {recorded}.").relation == relation


def test_nli_is_given_the_passages_own_figure():
    agreed = compare("It cost nearly half a million dollars.", "The bill was $449,000.")
    assert (agreed.statement, agreed.rival) == ("It cost $449,000.", None)
    wrong = compare("It cost $949,000.", "The bill was $449,000.")
    assert (wrong.statement, wrong.rival, wrong.instead) == ("It cost $949,000.", "It cost $449,000.", "$449,000")


def test_a_figure_that_counts_something_else_has_a_rival():
    found = compare("Thirty people were killed.", "Three people were killed and 30 were injured.")
    assert (found.rival, found.rival_is_nearer) == ("Three people were killed.", True)


def test_an_old_page_has_no_figure_for_a_later_year():
    assert compare("It was 9 percent in 2025.", "It is 4 percent.", year=2019).relation == "other year"


@pytest.mark.parametrize("span", ["from 2004 to 2017", "between 2004 and 2017", "in 2004–17"])
def test_a_year_inside_a_range(span):
    found = compare("It orbited Saturn in 2010.", f"It orbited Saturn {span}.")
    assert (found.years, "(including 2010)" in found.premise) == ("agree", True)
    assert periods.years(span) == set(range(2004, 2018))
