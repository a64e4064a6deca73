"""Who is given a failure that may pass, without a try of their own. The record gives such a failure to nobody."""

import time
from typing import Generic, TypeVar

from factwright_core.messages.wire import Header

T = TypeVar("T")
K = TypeVar("K")

_KEPT = 10_000


class RecentFailures(Generic[T]):
    """Of the effects that claims share, by their keys."""

    def __init__(self) -> None:
        self._seen: dict[tuple[str, ...], T] = {}
        self._latest: dict[str, tuple[float, T]] = {}

    def add(self, key: str, failure: T) -> None:
        _put(self._latest, key, (time.monotonic(), failure))

    def since(self, moment: float, key: str) -> T | None:
        """For whoever has waited since `moment`. Claims that each tried a dead page in turn would queue for minutes."""
        ended, failure = self._latest.get(key, (moment, None))
        return failure if ended > moment else None

    def show(self, header: Header, key: str, failure: T) -> None:
        _put(self._seen, _place(header, key), failure)

    def seen(self, header: Header, key: str) -> T | None:
        """What this step was told before. A replay has one answer for each step, so it must get no other."""
        return self._seen.get(_place(header, key))


def _place(header: Header, key: str) -> tuple[str, ...]:
    """Each attempt at a claim is a trace of its own."""
    trace = header.traceparent.split("-")[1:2]
    return header.run, header.claim, *trace, *header.path, key


def _put(table: dict[K, T], key: K, value: T) -> None:
    table.pop(key, None)
    table[key] = value
    if len(table) > _KEPT:
        del table[next(iter(table))]
