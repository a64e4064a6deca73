"""The runs that `factwright view` shows, by name."""

import contextlib
import threading
import time
from collections.abc import Sequence
from pathlib import Path

from factwright_record.reader import UNREADABLE
from factwright_record.run_search import runs_in

_FRESH = 2
"""Seconds for which a look at the folders is good."""


class ViewedRuns:
    """Runs that are added to a folder appear. A run keeps its name, so that links to it hold."""

    def __init__(self, given: Sequence[Path]) -> None:
        self._given, self._lock = given, threading.Lock()
        self._names: dict[Path, str] = {}
        self._take([run for path in given for run in runs_in(path)])

    def now(self) -> dict[str, Path]:
        with self._lock:
            if time.monotonic() > self._looked + _FRESH:
                found = []
                for path in self._given:
                    with contextlib.suppress(*UNREADABLE):  # it has been removed
                        found += runs_in(path)
                self._take(found)
            return self._runs

    def _take(self, folders: Sequence[Path]) -> None:
        """Each is named by as little of the end of its path as tells it from the others."""
        found = {folder.resolve(): folder for folder in folders}
        known = found.keys() | self._names
        for path in (x for x in found if x not in self._names):
            ends = (path.parts[-n:] for n in range(1, len(path.parts) + 1))
            self._names[path] = "/".join(next(x for x in ends if sum(y.parts[-len(x) :] == x for y in known) == 1))
        self._runs, self._looked = {self._names[path]: folder for path, folder in found.items()}, time.monotonic()
