"""Rows as a pandas data frame."""

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING

from factwright_core.errors import InputError

if TYPE_CHECKING:
    from pandas import DataFrame


def frame(columns: Sequence[str], rows: Iterable[Sequence[object]]) -> "DataFrame":
    try:
        import pandas
    except ImportError:
        raise InputError("This needs pandas: run `pip install 'factwright[pandas]'`.") from None
    return pandas.DataFrame(list(rows), columns=list(columns))
