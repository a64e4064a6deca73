"""A run's progress on stderr: one line that is redrawn on a terminal, and a line now and then in a log."""

import contextlib
import datetime
import sys
import time
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from typing import Any, Generic, Protocol, Self, TypeVar

from factwright_core.domain.results import Usage

T = TypeVar("T")

_LOG_INTERVAL = 15
_CLEAR_LINE = "\r\x1b[K"


@dataclass(frozen=True)
class Watcher(Generic[T]):
    """Is told of results, or of articles."""

    started: Callable[[Iterable[T], int], object] = lambda finished, left: None
    ended: Callable[[T], object] = lambda one: None


class Ended(Protocol):
    """A claim's result, or its article."""

    @property
    def id(self) -> str: ...
    @property
    def error(self) -> str | None: ...
    @property
    def usage(self) -> Usage: ...


class Progress:
    def __init__(self) -> None:
        self._redraw = _CLEAR_LINE if sys.stderr.isatty() else ""
        self._before = self._ended = self._failed = self._left = 0
        self._usage = Usage()
        self._started = self._shown = 0.0

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        if self._redraw and self._started:
            print(file=sys.stderr)

    def start(self, finished: Iterable[Ended], left: int) -> None:
        self._before = self._ended = self._failed = 0  # an experiment starts once for each of its runs
        self._usage = Usage()
        for result in finished:
            self._before += 1
            self._usage += result.usage
        self._left, self._started = left, time.monotonic()
        self._show()

    def advance(self, result: Ended) -> None:
        self._ended += 1
        self._left -= 1
        self._usage += result.usage
        if result.error is not None:
            self._failed += 1
            print(f"{self._redraw}Claim {result.id} failed: {result.error}", file=sys.stderr)
        if self._redraw or not self._left or time.monotonic() - self._shown >= _LOG_INTERVAL:
            self._show()

    def _show(self) -> None:
        self._shown, done = time.monotonic(), self._before + self._ended
        line = f"{done}/{done + self._left} claims" + (f", {self._failed} failed" if self._failed else "")
        if self._ended and self._left:
            seconds = round((self._shown - self._started) / self._ended * self._left)
            line += f"; {datetime.timedelta(seconds=seconds)} left"
        line += spend(self._usage)
        print(self._redraw + line, end="" if self._redraw else "\n", file=sys.stderr, flush=True)


@contextlib.contextmanager
def watching(shown: bool = True) -> Iterator[Watcher[Any]]:
    with Progress() as progress:
        yield Watcher(progress.start, progress.advance) if shown else Watcher()


def spend(usage: Usage) -> str:
    if not usage.model_calls:
        return ""
    cost = "" if usage.cost is None else f", ${usage.cost:.2f}"
    return f"; {usage.model_calls:,} model calls, {usage.input_tokens + usage.output_tokens:,} tokens{cost}"
