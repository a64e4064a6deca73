"""Figures, sums and quotations, as code checks them. No model is loaded here."""

import datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st

from factwright_actors.writer import exact_checks, sources
from factwright_actors.writer.draft import CLAIM, Brief, Line
from factwright_core.domain.articles import Document
from factwright_core.domain.claims import Claim
from tests.support import article_sentences

PAGE = (
    "It is not true that the rate fell to 4.1 percent. Three ships left at 21.40 on the twentieth of August 2022, and "
    "came back on 3 May 2023. The work cost $449,000 for 35 days, or 1 200 crowns a metre. "
    "Landings rose from 84 to 152. Grants, in thousands: 1,480."
)


def fault(words, *sums, page=PAGE, language="en", kind=None):
    claim = Claim(id="0", text="The toll is 77 crowns.", language=language)
    dated = Document(url="u", published=datetime.date(2025, 3, 1))
    pages = {1: sources.Source(dated, "a", page), 2: sources.Source(Document(url="v"), "b", "It is 58.")}
    line = Line(number=1, kind=kind or ("calculation" if sums else "report"), text=words, sources=(1,), sums=sums)
    return exact_checks.fault(line, Brief(claim, "false", {CLAIM: sources.of_claim(claim), **pages}), [line])


@pytest.mark.parametrize(
    "said",
    [
        ["3 ships left at 9.40pm on 20 August 2022."],
        ["It cost nearly $450,000, or 1,200 crowns a metre, and not 77."],
        ["The grant was 1.48 million."],
        ["Landings were 152,000 tonnes in 2024."],
        ["It cost about $0.45 million."],
        ["It says that the rate “fell to 4.1 percent”, and that ‘three ships … came back’."],
        ["The port's ships aren't the owners' ships."],
        ["That is a rise of 81%.", "(152 - 84) / 84"],
        ["That is more than 80 percent.", "(152 - 84) / 84 * 100"],
        ["They were away for 256 days.", "2023-05-03 - 2022-08-20"],
        ["That is 68 more, or 1.9 a day.", "152 - 84", "68 / 35"],
    ],
)
def test_other_spellings_roundings_and_results_pass(said):
    assert fault(*said) is None


@pytest.mark.parametrize(
    ("said", "named"),
    [
        (["It fell to 4.2 percent."], "figure 4.2"),
        (["It fell to 41 percent."], "figure 41"),
        (["The grant was 1.84 million."], "figure 1.84"),
        (["It took 3.5 days."], "figure 3.5"),
        (["They left in 2021."], "figure 2021"),
        (["It cost about $950,000."], "figure 950,000"),
        (["It is 58, as another source says."], "figure 58"),
        (["That is a rise of 45%.", "(152 - 84) / 84 * 100"], "its sums give 80.9524"),
        (["That is 58 more.", "142 - 84"], "its sum uses 142"),
        (["That is a lot.", "84 / (35 - 35)"], "has no result"),
        (["It “fell sharply”."], "“fell sharply”"),
        (["It 'fell sharply' then."], "“fell sharply”"),
        (["The toll is 77 crowns."], "states the claim as a fact"),
    ],
)
def test_what_no_source_and_no_sum_gives_is_named(said, named):
    assert named in fault(*said)


def test_a_decimal_comma_is_the_same_figure_and_a_calculation_must_show_its_sum():
    assert fault("Bajó al 4,1 por ciento; costó 449.000 dólares.", language="es") is None
    assert "gives no sum" in fault("That is twice as many.", kind="calculation")


@given(st.integers(200, 10**6), st.integers(200, 10**6))
def test_a_difference_passes_with_its_sum(a, b):
    assert fault(f"The gap is {abs(a - b):,}.", f"{a} - {b}", page=f"It went from {a:,} to {b:,}.") is None


@given(st.text(), st.text("0123456789+-*/^(). e,", max_size=12))
def test_any_sentence_can_be_checked_and_a_sources_own_words_pass(words, expression):
    fault(words, expression)
    assert "figure" not in (fault(words, page=words) or "")


def test_no_faithful_sentence_of_the_test_set_is_stopped_by_code():
    cases = list(article_sentences.cases())
    stopped = [x.number in wrong for brief, lines, wrong in cases for x in lines if exact_checks.fault(x, brief, lines)]
    assert len(stopped) >= 4 and all(stopped)
    assert [(len(lines), len(wrong)) for _, lines, wrong in cases] == [(16, 8)] * 6
