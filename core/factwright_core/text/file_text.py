"""A file's text, and what its owner should know about how it was read."""

import itertools
import re
from pathlib import Path

from factwright_core.errors import InputError
from factwright_core.text import decoding

_FENCED = re.compile(r"(\s*)```\w* *(\n.*\n)```\s*", re.DOTALL)
_ACCENTED = re.compile(r"[A-Za-z]{0,10}[^\0-\x7f][^\s,;\"]{0,10}")


def decode(data: bytes, path: Path) -> tuple[str, list[str]]:
    """The text, with plain line ends and every line in its place, and a note unless it was UTF-8."""
    try:
        text, encoding, guessed = decoding.decode(data)
    except UnicodeDecodeError as error:
        line = error.object[: error.start].decode(error.encoding, "replace").count("\n") + 1
        raise InputError(f"{path}, line {line}: {decoding.complaint(error)}") from None
    except UnicodeError:
        raise InputError(
            f"{path}: this is not a text file or an .xlsx workbook. If it is the right file, save it as UTF-8."
        ) from None
    notes = [] if encoding == "UTF-8" else [f"Read as {encoding}."]
    if guessed:
        words = [match[0] for match in itertools.islice(_ACCENTED.finditer(text), 1000)]
        word = max(words, key=lambda word: len(word.encode()) - len(word), default="")  # Likeliest to show a fault.
        notes = [f"Not UTF-8, so read as {encoding}, a guess. If {word!r} is wrong, save the file as UTF-8."]
    text = re.sub(r"\r\r\n|\r\n?", "\n", text.replace("\ufeff", "").rstrip("\x1a"))
    if fenced := _FENCED.fullmatch(text):  # Copied from a chat or a README.
        text = fenced[1] + fenced[2]
    return text, notes
