"""From a file's bytes to its text."""

import codecs
import re
from pathlib import Path

from factwright_core.errors import InputError

_MARKS = {
    codecs.BOM_UTF32_LE: "utf-32",
    codecs.BOM_UTF32_BE: "utf-32",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
    codecs.BOM_UTF8: "utf-8",
}
_FENCED = re.compile(r"(\s*)```\w* *(\n.*\n)```\s*", re.DOTALL)


def decode(data: bytes, path: Path) -> tuple[str, list[str]]:
    """The text, with plain line ends and its lines in place, and a note unless it was UTF-8."""
    encoding = next((name for mark, name in _MARKS.items() if data.startswith(mark)), None)
    try:
        text = data.decode(encoding or "utf-8")
    except UnicodeDecodeError:
        raise InputError(f"{path}: Save it as UTF-8.") from None
    text = re.sub(r"\r*\n|\r", "\n", text.replace("\ufeff", ""))
    if fenced := _FENCED.fullmatch(text):
        text = fenced[1] + fenced[2]
    return text, []
