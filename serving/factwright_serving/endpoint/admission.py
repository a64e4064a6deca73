"""How many claims a replica works on at once, whose turn is next, and how many requests may wait."""

import asyncio
import time
from collections import Counter
from dataclasses import dataclass, field

from factwright_serving.http.fair_share import has_room
from factwright_serving.http.problems import Busy

_MEMORY = 0.9
"""The weight of the past in the running mean of how long a slot is held."""


@dataclass(eq=False)
class Place:
    owner: str
    for_a_job: bool
    began: float = 0
    granted: asyncio.Event = field(default_factory=asyncio.Event)


class Slots:
    """A free slot goes to the key that holds the fewest, and among equals to the one whose last turn is longest ago.
    Jobs leave one slot to requests, unless there is only one."""

    def __init__(self, at_once: int, waiting: int) -> None:
        self._at_once, self._room = at_once, waiting
        self._running: set[Place] = set()
        self._waiting: list[Place] = []
        self._last_turn: dict[str, float] = {}
        self._typical = 1.0

    @property
    def running(self) -> int:
        return len(self._running)

    @property
    def waiting(self) -> Counter[str]:
        """Requests, by owner."""
        return Counter(place.owner for place in self._waiting if not place.for_a_job)

    def refusal(self, owner: str) -> Busy | None:
        """For one more request, if it could neither begin nor wait."""
        room = self.running < self._at_once or has_room(self.waiting, owner, 1, self._room)
        return None if room else self._overload()

    def join(self, owner: str, *, for_a_job: bool = False) -> Place:
        """A place in the queue, which counts from now until `leave`."""
        self._waiting.append(place := Place(owner, for_a_job))
        self._grant()
        return place

    async def acquire(self, place: Place, max_wait: float | None = None) -> None:
        """Returns when this place has a slot."""
        try:
            async with asyncio.timeout(max_wait):
                await place.granted.wait()
        except TimeoutError:
            raise self._overload() from None

    def leave(self, place: Place, *, used: bool = True) -> None:
        if place in self._running:
            self._running.remove(place)
            if used:
                self._typical = _MEMORY * self._typical + (1 - _MEMORY) * (time.monotonic() - place.began)
        elif place in self._waiting:
            self._waiting.remove(place)
        self._grant()

    def _grant(self) -> None:
        while self.running < self._at_once and (place := self._next()):
            self._waiting.remove(place)
            self._running.add(place)
            place.began = self._last_turn[place.owner] = time.monotonic()
            place.granted.set()

    def _next(self) -> Place | None:
        held = Counter(place.owner for place in self._running)
        jobs_may = sum(place.for_a_job for place in self._running) < max(1, self._at_once - 1)
        eligible = (place for place in self._waiting if jobs_may or not place.for_a_job)
        return min(eligible, key=lambda x: (held[x.owner], self._last_turn.get(x.owner, 0)), default=None)

    def _overload(self) -> Busy:
        backlog = (self.running + self.waiting.total()) / self._at_once
        return Busy(503, "The server is at capacity. Try again, or submit a job.", self._typical * backlog)
