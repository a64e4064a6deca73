"""What every format is read into: rows of raw values, and the field that each column stands for."""

import itertools
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, TypeVar

from factwright_core.errors import InputError
from factwright_core.text.cells import normalise

T = TypeVar("T")
Record = dict[str, Any]

MAX_CLAIMS = 200_000

_COLUMNS = {
    "claim": ("claim", "claim_text", "statement", "text", "claims", "caption", "claim_reviewed"),
    "id": ("id", "claim_id"),
    "date": ("claim_date", "date_of_claim", "date"),
    "claimant": ("claimant", "speaker"),
    "language": ("language", "lang"),
    "media": ("media", "image", "images", "image_path", "image_url", "video", "videos"),
    "label": ("label", "gold_label", "verdict", "rating"),
    "review_url": ("review_url", "review_urls", "review_link", "fact_check_url", "fact_checking_article"),
    "review_date": ("review_date",),
}
"""The names that each field goes by, best first."""
_LISTS = ("media", "review_url")
"""Fields that gather all their columns. Any other takes its best one."""


@dataclass(frozen=True)
class Row:
    place: str
    """The file and line, to start an error with."""
    values: dict[str, Any]

    def fields(self, columns: dict[str, list[str]]) -> dict[str, Any]:
        """The values by field, given `match_columns`."""
        cells = {key: [self.values[name] for name in names] for key, names in columns.items()}
        return {key: found if key in _LISTS else found[0] for key, found in cells.items()}


@dataclass(frozen=True)
class Table:
    format: str
    rows: list[Row]
    notes: list[str] = field(default_factory=list)
    typed: bool = False
    """Whether the format tells the number 7 from the text "7"."""
    scheme: str | None = None


_FIELDS = {normalise(name): (key, rank) for key, names in _COLUMNS.items() for rank, name in enumerate(names)}


def fields_named(names: Iterable[object]) -> set[str]:
    return {_FIELDS[word][0] for word in map(normalise, map(str, names)) if word in _FIELDS}


def match_columns(names: Iterable[str], place: str) -> dict[str, list[str]]:
    """For each field that `names` provide, the columns to read it from."""
    found: dict[tuple[str, int], str] = {}
    for name in names:
        if slot := _FIELDS.get(normalise(name)):
            if slot in found:
                raise InputError(f"{place}: {name!r} is given twice. Remove or rename one.")
            found[slot] = name
    columns: dict[str, list[str]] = {}
    for (key, _), name in sorted(found.items()):
        if key in _LISTS or key not in columns:
            columns.setdefault(key, []).append(name)
    return columns


def limited(rows: Iterable[T], path: Path) -> Iterator[T]:
    """`rows`, stopping with an error as soon as there are too many."""
    remaining = iter(rows)
    yield from itertools.islice(remaining, MAX_CLAIMS)
    for _ in remaining:
        raise InputError(f"{path}: the file has more than {MAX_CLAIMS:,} rows. Split it into several files.")
