import pytest
from hypothesis import given
from hypothesis import strategies as st

from factwright_actors.search.layout import GAP, Layout
from factwright_core.domain.results import QUOTE
from factwright_providers.reading import read_document

LINES = [
    "Results",
    "It rained all day.",
    "Town | Votes",
    "| Myr | 12 |",
    "|---|",
    "",
    "  Aas",
    "结果。",
    "It fell. " * 90,
]
pages = st.lists(st.sampled_from(LINES) | st.text(max_size=12), max_size=25).map("\n".join)


@given(pages, st.data())
def test_a_quote_and_every_line_of_its_context_are_the_pages_own_text(page, data):
    layout = Layout(page)
    if layout.lines:
        first, last = sorted(data.draw(st.sampled_from(list(layout.lines))) for _ in range(2))
        quote = layout.between(first, last)
        assert quote in page and quote.startswith(layout.lines[first]) and quote.endswith(layout.lines[last])
        around = (layout.context(first, last) or QUOTE).split("\n")
        assert around.count(QUOTE) == 1
        assert set(around) - {GAP, QUOTE} <= set(layout.lines.values())


@given(pages, st.integers(0, 2000))
def test_what_is_shown_around_a_line_has_the_line_and_stays_near_its_room(page, room):
    layout = Layout(page)
    for number in layout.lines:
        shown = layout.around(number, room)
        assert number in shown and shown <= layout.lines.keys()
        assert layout.size(shown) <= 5 * room + 12 * 500


@pytest.mark.parametrize("row", ["{} | {}", "| {} | {} |", "{}\t{}"])
def test_a_row_comes_with_its_caption_and_header_however_long_the_table(row):
    rows = [row.format("Town", "Votes"), *(row.format(f"Town {n}", n) for n in range(400))]
    layout = Layout("\n".join(["It was close.", "Votes by town", *rows]))
    assert {2, 3, 300} < layout.around(300, 100) < {2, 3, *range(290, 310)}
    assert layout.numbered({3, 4}).endswith("[… the table goes on to L403]")


def test_a_list_of_names_is_one_section_and_not_many_headings():
    layout = Layout("\n".join(["It was put to the vote.", "Ayes", "Aas", "Dahl", "Holm", "The motion was carried."]))
    assert (set(layout.headings), layout.section(4)) == ({2}, range(2, 7))


def test_a_line_below_a_table_never_brings_rows_without_their_header():
    rows = ["Town | Votes", *(f"Town {n} | {n}" for n in range(400))]
    assert {1, 2, 402, 403} < Layout("\n".join(["Votes by town", *rows, "Postal votes are left out."])).around(403, 99)


@pytest.mark.parametrize("before", ["", "(a) Rounded. "])
@pytest.mark.parametrize("mark", [" (b)", "[2]", "*"])
def test_a_footnote_comes_with_the_line_that_points_to_it(mark, before):
    note = f"{before}{mark.strip()} Counted another way."
    layout = Layout("\n".join(["Year | Boats", f"2020{mark} | 70", *["Other matters", "None arose."] * 9, note]))
    assert max(layout.lines) in layout.around(2, 50)
    assert layout.context(2, 2).endswith(f"{GAP}\n{note}")


def outlined(markdown):
    page = read_document(markdown.encode(), "file:///a.md")
    return Layout(page.text, page.outline)


def test_a_page_s_own_outline_gives_its_sections():
    long = "The count was made by hand. " * 40
    layout = outlined(f"# Report\n## 2022\n{long}\n### Who came?\nAas\n\nFew came.\n## 2023\nMany came.")
    year, question, few, next_year = map(layout.numbers.get, ["2022", "Who came?", "Few came.", "2023"])
    assert layout.extent(year) == range(year, next_year) and layout.extent(question) == range(question, next_year)
    assert layout.frame(few) == {year, question}


def test_two_tables_in_a_row_are_two():
    layout = outlined("|Town|2022|\n|-|-|\n|Ash|4|\n\n|Town|2023|\n|-|-|\n|Ash|5|")
    assert layout.tables == [range(1, 3), range(3, 5)]
