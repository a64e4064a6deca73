"""Bytes to text. What is not plain UTF-8 is left to chardet."""

import codecs
import contextlib
import re
from collections.abc import Sequence
from typing import NamedTuple

_UNICODE = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "utf-32-le", "utf-32-be")
# Among all the encodings that chardet knows, a short text is often given an exotic one.
_COMMON = (*(f"cp{n}" for n in (*range(1250, 1258), 874, 932, 949)), "big5", "euc-jp", "gb18030", "koi8-r")
OF_FILES = (*_COMMON, "iso8859-2", "mac-roman")
OF_PAGES = (*_COMMON, *(f"iso8859-{n}" for n in (1, 2, 5, 7, 9, 15)))
# Pages say the first and mean the second, as browsers know.
_MEANT = {
    "ascii": "cp1252",
    "iso8859-1": "cp1252",
    "iso8859-9": "cp1254",
    "tis-620": "cp874",
    "shift_jis_2004": "cp932",
    "euc_kr": "cp949",
}
_NOT_IN_TEXT = re.compile(rb"[\x00-\x08]")
"""Valid in UTF-8, but the stuff of binary files and of UTF-16."""


class Decoded(NamedTuple):
    text: str
    encoding: str
    guessed: bool = False


def decode(data: bytes, stated: str | None = None, among: Sequence[str] = OF_FILES, errors: str = "strict") -> Decoded:
    """Raises `UnicodeError` for binary data, and `UnicodeDecodeError` as `errors` says.

    `stated` is the encoding that an HTTP header or a file format names. It takes the place of a guess `among` the older
    encodings, but Unicode outranks it, and an unknown name is ignored.
    """
    # chardet takes text that starts with "BMW" for a bitmap, and is slow to load.
    if not _NOT_IN_TEXT.search(data, 0, 1024):
        with contextlib.suppress(UnicodeDecodeError):
            return Decoded(data.decode("utf-8-sig"), "UTF-8")

    import chardet
    from chardet.registry import lookup_encoding

    stated = "utf-8" if data.startswith(codecs.BOM_UTF8) else stated and lookup_encoding(stated)
    found = chardet.detect(
        data,
        max_bytes=len(data),
        compat_names=False,
        include_encodings=(*_UNICODE, *([stated] if stated else among)),
        no_match_encoding=stated or "cp1252",
    )["encoding"]
    if found is None:
        raise UnicodeError("the data is not text")
    text = data.decode(encoding := _MEANT.get(found, found), errors)
    if found in _UNICODE:
        return Decoded(text, found.removesuffix("-sig").upper())
    return Decoded(text, "UTF-8") if data.isascii() else Decoded(text, encoding, guessed=not stated)


def complaint(error: UnicodeError) -> str:
    """What is wrong with a file that cannot be decoded, and the cure."""
    if isinstance(error, UnicodeDecodeError) and error.reason in ("truncated data", "unexpected end of data"):
        return "the file ends within a character, so it was cut short. Copy or download it again."
    return "this is not UTF-8 text, or is damaged. Save the file as UTF-8."
