"""What a person gives `extract`: words, a link, a file, or a file that lists several inputs."""

import re
from dataclasses import dataclass
from pathlib import Path

from factwright_core.domain.extraction import Input
from factwright_core.errors import InputError
from factwright_core.text import urls
from factwright_core.text.cells import normalise
from factwright_formats.claims import values
from factwright_formats.claims.detection import read_table
from factwright_formats.claims.fields import column_dates, optional
from factwright_formats.claims.ids import read_ids
from factwright_formats.claims.rows import Row, match_columns
from factwright_formats.fact_checks.records import JSON_SUFFIXES

_TEXT = ("text", "post", "claim", "content", "body")
"""The names that an input's words go by, best first."""
_FILE_NAME = re.compile(
    r"[^\n]{1,250}\.(?:jsonl?|ndjson|txt|md|srt|vtt|html?|pdf|docx?|xlsx|pptx|[ct]sv"
    r"|jpe?g|png|webp|gif|heic|avif|mp[34]|m4a|mov|webm|mkv|wav|aiff|ogg|opus|flac|aac|amr)",
    re.IGNORECASE,
)
_SHAPE = 'Write one {"id": ..., "text": ...} a line.'


@dataclass(frozen=True)
class Inputs:
    inputs: list[Input]
    integer_ids: bool = False
    is_list: bool = False


def names_a_file(words: str) -> bool:
    """Whether it looks like a file's name, and not like something that was said."""
    return bool(_FILE_NAME.fullmatch(words.strip())) and not any(map(urls.is_web, words.split()))


def typed(words: str) -> Input:
    if not words.strip():
        raise InputError("The input is empty. Give text, a link or a file.")
    if re.search("[\ud800-\udfff]", words):
        raise InputError("The input holds bytes that are not text. Save it as UTF-8.")
    return Input(text=words)


def in_file(path: Path) -> Inputs:
    if path.is_dir():
        raise InputError(f"{path} is a folder. Give one file, or JSON Lines that lists several inputs.")
    if not path.exists():
        raise InputError(f"{path}: there is no such file. Check the path.")
    if path.suffix.lower() not in JSON_SUFFIXES:
        return Inputs([Input(sources=(str(path.absolute()),))])
    if not (table := read_table(path)).rows:
        raise InputError(f"{path}: the file holds no inputs. {_SHAPE}")
    rows = [Row(row.place, _fields(row)) for row in table.rows]
    ids, integer_ids = read_ids(rows, table.typed)
    dates = column_dates(rows, "date")
    inputs = [
        Input(
            id=ids[n],
            text=_words(row),
            sources=values.media(row.values.get("media"), row.place, path.absolute().parent),
            title=optional(row, "title") or "",
            date=dates.get(n),
            claimant=optional(row, "claimant"),
        )
        for n, row in enumerate(rows)
    ]
    return Inputs(inputs, integer_ids, is_list=True)


def _fields(row: Row) -> dict[str, object]:
    """A `url` stands in for missing words."""
    named = {normalise(name): value for name, value in row.values.items()}
    fields = row.fields(match_columns(row.values, row.place))
    keys = [key for key in (*_TEXT, "url") if key in named]
    if not (keys or fields.get("media")):
        found = ", ".join(map(repr, list(row.values)[:8])) or "nothing"
        raise InputError(f"{row.place}: there is no 'text' (found {found}). {_SHAPE}")
    return fields | {"text": next((named[key] for key in keys if named[key]), ""), "title": named.get("title")}


def _words(row: Row) -> str:
    """As they are, so that a quote can be found in them."""
    cleaned = values.text_of(given := row.values["text"], row.place, "text")  # for its refusals
    return given if isinstance(given, str) else cleaned
