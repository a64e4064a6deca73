"""How many claims are worked on at once."""

import math
import time
from collections.abc import Callable

_MOST = 1024
_HEADROOM = 2
_SHARE_OF_TIMEOUT = 1 / 3


class Window:
    """A fixed number."""

    def __init__(self, size: int) -> None:
        self.size = size

    def passed(self, seconds: float) -> None:
        """A claim has been checked, in this time."""


class GrowingWindow(Window):
    """Twice what keeps the slowest server busy, whichever that is.

    By Little's law, that many is the rate at which claims end times the time that one takes when nothing queues.
    So the window doubles while more claims bring more results, and shrinks when a server slows down.
    """

    def __init__(self, least: int, timeout: float, clock: Callable[[], float] = time.monotonic, first: int = 0) -> None:
        super().__init__(max(least, first))
        self._least, self._longest, self._clock = least, timeout * _SHARE_OF_TIMEOUT, clock
        self._unqueued = math.inf
        self._since, self._count, self._seconds = clock(), 0, 0.0

    def passed(self, seconds: float) -> None:
        self._count += 1
        self._seconds += seconds
        if self._count < self.size or (elapsed := self._clock() - self._since) <= 0:
            return
        mean = self._seconds / self._count
        # At the least size it is measured afresh: a resumed run's first claims are mostly read from the record.
        self._unqueued = mean if self.size == self._least else min(mean, self._unqueued)
        wanted = self._count / elapsed * min(_HEADROOM * self._unqueued, self._longest)
        self.size = max(self._least, min(round(wanted), _HEADROOM * self.size, _MOST))
        self._since, self._count, self._seconds = self._clock(), 0, 0.0
