"""Claims in Python objects: dicts, strings and data frames."""

import datetime
import os
import sys
from collections.abc import Mapping
from typing import Any

from factwright_core.errors import InputError
from factwright_formats.claims.rows import Row, Table, fields_named

TEXTS = "texts"
"""The format of a table that was given as strings alone."""


def read_objects(claims: object) -> Table:
    if not (items := _records(claims)):
        raise InputError("claims: the list is empty. Give at least one claim.")
    rows = [_row(f"claim {number}", item) for number, item in enumerate(items)]
    return Table(TEXTS if all(isinstance(item, str) for item in items) else "dicts", rows, typed=True)


def _records(claims: Any) -> list[object]:
    if (pandas := sys.modules.get("pandas")) and isinstance(claims, pandas.DataFrame):
        if claims.columns.has_duplicates:
            raise InputError("claims: two columns have the same name. Remove or rename one.")
        index_adds = fields_named(claims.index.names) - fields_named(claims.columns)
        return list((claims.reset_index() if index_adds else claims).to_dict("records"))
    if not isinstance(claims, Mapping):
        return list(claims)
    if not all(isinstance(column, list | tuple) for column in claims.values()):
        return [claims]
    if len(set(map(len, claims.values()))) > 1:
        raise InputError("claims: the columns differ in length. Give one value for each claim, or a list of dicts.")
    return [dict(zip(claims, values, strict=True)) for values in zip(*claims.values(), strict=True)]


def _row(place: str, item: object) -> Row:
    if isinstance(item, str):
        return Row(place, {"claim": item})
    if isinstance(item, Mapping):
        return Row(place, {str(name): _plain(value) for name, value in item.items()})
    raise InputError(f'{place}: {item!r:.40} is not a claim. Give text, or a dict such as {{"claim": "..."}}.')


def _plain(value: Any) -> object:
    """As JSON would hold it. A time counts as its day, in its own zone."""
    if (pandas := sys.modules.get("pandas")) and (value is pandas.NA or value is pandas.NaT):
        return None
    value = value.tolist() if hasattr(value, "tolist") else value  # NumPy's numbers and arrays
    if isinstance(value, datetime.date):
        return value.isoformat()[:10]
    if isinstance(value, list | tuple):
        return list(map(_plain, value))
    if isinstance(value, Mapping):
        return {name: _plain(inner) for name, inner in value.items()}
    return os.fspath(value) if isinstance(value, os.PathLike) else None if value != value else value
