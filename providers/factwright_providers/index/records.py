"""The records of a file that lists pages: JSON Lines, JSON, or a table with `url` and `text` columns."""

import itertools
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from factwright_core.errors import InputError
from factwright_core.text import delimited, file_text
from factwright_core.text.cells import normalise
from factwright_core.text.decoding import complaint, decode
from factwright_core.text.json_items import JsonItems, looks_like_json
from factwright_providers.index import entries

TABLES = (".csv", ".tsv")
_WRAPPERS = ("pages", "documents", "articles", "data", "items", "records", "results")
"""Keys under which an object may hold the list of pages."""
_OPENING_BYTES = 65_536


def lists_pages(file: Path) -> bool:
    """Judged by its first record. What is broken before that may be a list of pages, and reading it will say why."""
    if _is_table(file):
        return _header(opening(file), file) is not None
    try:
        return any(isinstance(x, dict) and entries.is_page(x) for _, x in itertools.islice(read(file, []), 1))
    except InputError:
        return True


def read(file: Path, notes: list[str]) -> Iterator[tuple[str, Any]]:
    """Each record after its place. Only JSON Lines are read a little at a time. Adds to `notes`."""
    first = "" if _is_table(file) else next(filter(None, map(str.strip, _text_lines(file))), "")
    if first.startswith("{") and first.endswith("}"):
        for before, line in enumerate(_text_lines(file)):
            yield from _json(line.rstrip(), file, before)
        return
    text, remarks = file_text.decode(file.read_bytes(), file)
    notes += [f"{file}: {remark}" for remark in remarks]
    yield from _rows(text, file) if _is_table(file) else _json(text, file, 0)


def opening(file: Path) -> str:
    """The file's first lines, or nothing if it is not text."""
    try:
        with file.open("rb") as stream:
            text = decode(stream.read(_OPENING_BYTES), stated="utf-8", errors="replace").text
    except UnicodeError:
        return ""
    return "\n".join(text.splitlines())


def _is_table(file: Path) -> bool:
    return file.suffix.lower() in TABLES and not looks_like_json(opening(file))


def _header(text: str, file: Path) -> tuple[str, int] | None:
    """The delimiter that yields a row which names a page's fields, and that row's position."""
    candidates, text = delimited.delimiters(text)
    for delimiter in candidates:
        for position, line in enumerate(delimited.first_lines(text, file, delimiter)):
            if entries.is_page(line.cells):
                return delimiter, position
    return None


def _rows(text: str, file: Path) -> Iterator[tuple[str, dict[str, str]]]:
    if (found := _header(text, file)) is None:
        raise InputError(f"{file}: no columns are headed `url` and `text`. Add a header row.")
    delimiter, position = found
    header, *body = delimited.all_lines(delimited.delimiters(text)[1], file, delimiter)[position:]
    delimited.check_widths([header, *body], delimiter)
    names = [cell.strip() or f"column {n}" for n, cell in enumerate(header.cells, 1)]
    if twice := next((name for name in names if names.count(name) > 1), None):
        raise InputError(f"{header.place}: {twice!r} is given twice. Remove or rename one.")
    # Files that were joined repeat their header.
    return ((place, dict(zip(names, cells, strict=False))) for place, cells in body if cells != header.cells)


def _json(text: str, file: Path, lines_before: int) -> Iterator[tuple[str, Any]]:
    try:
        text.encode()
        yield from JsonItems(text, file, _wrapper, lines_before)
    except UnicodeEncodeError:
        raise InputError(f"{file}, line {lines_before + 1}: this is not UTF-8 text. Save the file as UTF-8.") from None
    except InputError as error:
        raise InputError(f"{error} {entries.SHAPE}") from None


def _wrapper(document: dict[str, Any]) -> str | None:
    lists = (key for key, value in document.items() if isinstance(value, list) and normalise(key) in _WRAPPERS)
    return next((key for key in lists if not entries.is_page(document)), None)


def _text_lines(file: Path) -> Iterator[str]:
    """The file may be too large for memory, so its opening decides which form of Unicode it is in."""
    try:
        with file.open("rb") as stream:
            encoding = decode(stream.read(4096), stated="utf-8", errors="replace").encoding
        with file.open(encoding=encoding, errors="surrogateescape") as text:
            yield from (line.removeprefix("\ufeff").removesuffix("\x1a") for line in text)
    except UnicodeError as error:
        raise InputError(f"{file}: {complaint(error)}") from None
