"""The items of a JSON or JSON Lines text, read so that each keeps its line number."""

import json
import re
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

from factwright_core.errors import UNDECODABLE, InputError

_OPENING = re.compile(r"""\s*(\{\s*["'}]|\[\s*([{\]]|"(\\.|[^"\\\n])*"\s*[,\]]))""")
_GAP = re.compile(r"[\s,:]*")


def looks_like_json(text: str) -> bool:
    return bool(_OPENING.match(text))


class JsonItems:
    def __init__(
        self, text: str, path: Path, wrapper: Callable[[dict[str, Any]], str | None], lines_before: int = 0
    ) -> None:
        """`wrapper` gives the key under which an object holds the list of items, or None if it is an item itself."""
        self.text, self.path, self._wrapper = text, path, wrapper
        self.documents = 0
        self._decoder = json.JSONDecoder(object_pairs_hook=_unique, parse_constant=_constant)
        self._before, self._counted, self._line = lines_before, 0, lines_before + 1

    def __iter__(self) -> Iterator[tuple[str, Any]]:
        """Each item after its place, to start an error with."""
        return ((self._place(start), value) for start, value in self._items())

    def _items(self) -> Iterator[tuple[int, Any]]:
        for start, document in self._values(0, closer=""):
            self.documents += 1
            if isinstance(document, list):
                yield from self._values(start + 1, "]")
            elif isinstance(document, dict) and (key := self._wrapper(document)):
                members = self._values(start + 1, "}")
                lists = (at for (_, name), (at, _) in zip(members, members, strict=True) if name == key)
                yield from self._values(next(lists) + 1, "]")
            else:
                yield start, document

    def _place(self, start: int) -> str:
        shared_line = self._counted and self.text.find("\n", self._counted, start) < 0
        self._line += self.text.count("\n", self._counted, start)
        self._counted = start
        return f"{self.path}, line {self._line}" + (f", character {start + 1}" if shared_line else "")

    def _values(self, at: int, closer: str) -> Iterator[tuple[int, Any]]:
        """Each value from `at` up to `closer`, with its offset. In an object, keys and values alternate."""
        while True:
            gap = _GAP.match(self.text, at)
            start = gap.end() if gap else at
            if self.text[start : start + 1] == closer:
                return
            try:
                value, at = self._decoder.raw_decode(self.text, start)
            except json.JSONDecodeError as error:
                raise InputError(
                    f"{self.path}, line {self._before + error.lineno}, column {error.colno}: "
                    f"not valid JSON. {_cure(error)}"
                ) from None
            except UNDECODABLE as error:
                line = self._before + self.text.count("\n", 0, start) + 1
                raise InputError(f"{self.path}, from line {line}: {error}. Correct the JSON.") from None
            yield start, value


def _unique(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    members = dict(pairs)
    for key, value in pairs if len(members) < len(pairs) else ():
        if members[key] != value:
            raise ValueError(f"the key {key!r} is given twice in one object")
    return members


def _constant(name: str) -> float | None:
    """pandas writes NaN for a missing value."""
    return None if name == "NaN" else float(name)


def _cure(error: json.JSONDecodeError) -> str:
    before, after = error.doc[: error.pos].rstrip(), error.doc[error.pos :]
    if after.startswith(("//", "/*", "#")):
        return "Remove the comment."
    if "trailing comma" in error.msg or (before.endswith(",") and after.startswith(("]", "}"))):
        return "Remove the comma before the closing bracket."
    if after.startswith(("'", "“", "”")):
        return 'Use straight double quotes (").'
    if not after.strip() or error.msg.startswith("Unterminated"):
        return "A closing quote or bracket is missing. Was the file cut short?"
    return f"{error.msg}: correct it there or just before. For plain text, name the file .txt."
