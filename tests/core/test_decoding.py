import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from factwright_core.errors import InputError
from factwright_core.text import yaml_file
from factwright_core.text.decoding import OF_PAGES, decode

LINE = "The café on the harbour opened in 1931.\n"


@given(st.text(st.characters(codec="utf-8", min_codepoint=9, exclude_characters="\ufeff")))
@example("BMW recalled the cars.")
@example("# coding: cp1251\nCafé +AGE-")
def test_valid_utf_8_is_read_as_such_whatever_is_stated(text):
    assert decode(text.encode()) == decode(text.encode(), "cp1251") == (text, "UTF-8", False)


@pytest.mark.parametrize("text", [LINE, "Nothing here is beyond ASCII.\n"])
@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"])
@pytest.mark.parametrize("stated", [None, "utf-8", "cp1252"])
def test_unicode_is_no_guess(text, encoding, stated):
    assert decode(text.encode(encoding), stated) == (text, encoding.removesuffix("-sig").upper(), False)


@pytest.mark.parametrize(
    ("stated", "encoding", "text"),
    [
        ("ISO-8859-1", "cp1252", "“Café”"),
        ("us-ascii", "cp1252", "Un café noir"),
        ("iso-8859-15", "iso8859-15", "5 €"),
        ("windows-874", "cp874", "สะพาน"),
        ("Shift_JIS", "cp932", "①髙い橋"),
        ("gb2312", "gbk", "镕"),
    ],
)
def test_a_stated_encoding_is_read_as_browsers_do(stated, encoding, text):
    found = decode(text.encode(encoding), stated)
    assert (found.text, found.guessed) == (text, False)


@pytest.mark.parametrize("stated", [None, "", "nonsense", "zip"])
def test_without_a_usable_statement_the_encoding_is_a_guess(stated):
    assert decode(LINE.encode("cp1252"), stated) == (LINE, "cp1252", True)


def test_a_page_that_declares_latin_1_means_windows():
    page = '<meta charset="iso-8859-1"><p>“Ñ”'
    assert decode(page.encode("cp1252"), among=OF_PAGES).text == page


def test_an_accent_far_into_a_file_is_seen():
    text = "The pier closed.\n" * 20_000 + LINE
    found = decode(text.encode("cp1252"))
    assert found.guessed and len(found.text) == len(text)


@pytest.mark.parametrize("data", [bytes(range(1, 128)), bytes(range(256)), b"\x89PNG\r\n\x1a\n"])
def test_binary_data_is_refused(data):
    with pytest.raises(UnicodeError, match="not text"):
        decode(data, "utf-8", errors="replace")


def test_a_file_of_settings_is_never_guessed_at(tmp_path):
    path = tmp_path / "factwright.toml"
    path.write_text(LINE, encoding="utf-16")
    assert yaml_file.read_text(path) == LINE
    path.write_text(LINE, encoding="cp1252")
    with pytest.raises(InputError, match="Save the file as UTF-8"):
        yaml_file.read_text(path)
