"""A field that rows may leave empty, read by its name."""

import datetime
from collections.abc import Sequence

from factwright_core.text.dates import read_dates
from factwright_formats.claims import values
from factwright_formats.claims.rows import Row


def optional(row: Row, name: str) -> str | None:
    return values.optional_text(row.values.get(name), row.place, name)


def column_dates(rows: Sequence[Row], name: str) -> dict[int, datetime.date]:
    """The dates of one column, by the position of their row."""
    column = {n: (text, row.place) for n, row in enumerate(rows) if (text := optional(row, name))}
    return dict(zip(column, read_dates(list(column.values())), strict=True))
