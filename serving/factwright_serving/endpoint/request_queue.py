"""The checks that this replica holds. Each goes on for as long as a request or a job wants it, on any replica."""

import asyncio
import contextlib
import functools
import logging
import time
from collections.abc import Iterable
from typing import NamedTuple

from factwright_core.domain.results import Result
from factwright_core.runtime.tasks import cancel, detached
from factwright_serving.endpoint.admission import Place, Slots
from factwright_serving.endpoint.claim_runner import ClaimRunner
from factwright_serving.endpoint.held_check import HeldCheck
from factwright_serving.endpoint.metrics import Metrics
from factwright_serving.endpoint.state import checks, replicas
from factwright_serving.endpoint.state.checks import Entry
from factwright_serving.endpoint.state.errors import UnavailableError
from factwright_serving.endpoint.state.opening import State
from factwright_serving.http.problems import Busy

_AFTER_A_BUG = 5

log = logging.getLogger("factwright")


class Lanes(NamedTuple):
    """`fast` checks have slots of their own, so that they never wait for a model's reply."""

    usual: Slots
    fast: Slots

    def of(self, fast: object) -> Slots:
        return self.fast if fast else self.usual


class _Running(NamedTuple):
    check: HeldCheck
    task: asyncio.Task[None]


class RequestQueue:
    def __init__(self, runner: ClaimRunner, state: State, lanes: Lanes, metrics: Metrics) -> None:
        self.runner, self._state, self._lanes, self._metrics = runner, state, lanes, metrics
        self.models_answer = False
        """Until they do, only fast jobs are taken: every other would fail."""
        self._running: dict[str, _Running] = {}
        self._feeders: dict[tuple[str, bool], asyncio.Task[None]] = {}
        self._strays: set[str] = set()
        self._draining = False

    def start(self, entry: Entry, received: float, place: Place | None = None) -> None:
        """Runs a check that this replica has taken. Its deadline counts from `received`."""
        slots = self._lanes.of(entry.fast)
        if entry.id in self._running:
            if place:
                slots.leave(place, used=False)
            return
        check, place = HeldCheck(self._state, entry), place or slots.join(entry.owner)
        task = detached(self._run(check, place, entry.deadline and received + entry.deadline))
        task.add_done_callback(functools.partial(self._on_done, check, place))
        self._running[entry.id] = _Running(check, task)

    def answer(self, check: str) -> asyncio.Future[Result] | None:
        """Of a check that runs here. It is cancelled if the check does not end here."""
        return self._running[check].check.answer if check in self._running else None

    def stop(self, unwanted: Iterable[str]) -> None:
        for running in filter(None, map(self._running.get, unwanted)):
            if not running.task.cancelling():
                running.task.cancel()

    def feed(self, queues: Iterable[tuple[str, bool]]) -> None:
        """Takes the checks of each of these owners' queues, for as long as it has any."""
        for queue in queues:
            if queue not in self._feeders and not self._draining and (queue[1] or self.models_answer):
                self._feeders[queue] = asyncio.create_task(self._feed(*queue))

    async def catch_up(self) -> None:
        """With the database: stops what was cancelled or taken over elsewhere, and looks for work."""
        database, before = self._state.database, dict(self._running)
        held = {x.id: x for x in await database.run(replicas.held_by, self._state.replica, list(before))}
        self.stop(x for x, running in before.items() if x not in held and self._running.get(x) is running)
        # A check is ours and yet not running for a moment after it is taken, or for good if a commit's reply was lost.
        strays = {x for x, entry in held.items() if not entry.ended and x not in self._running}
        for check in strays & self._strays:
            await database.change(held[check].owner, checks.put_back, held[check])
        self._strays = strays
        self.feed(await database.run(checks.queues))

    async def drain(self, seconds: float) -> None:
        """Takes no more work, gives what is running that long to end, and puts back the rest."""
        self._draining = True
        await cancel(self._feeders.values())
        if tasks := [running.task for running in self._running.values()]:
            await asyncio.wait(tasks, timeout=seconds)
        while self._running:
            self.stop(self._running)
            await asyncio.wait([running.task for running in self._running.values()])

    async def _feed(self, owner: str, fast: bool) -> None:
        """A check is taken once there is a slot for it, so that a replica with a free one gets it."""
        slots = self._lanes.of(fast)
        try:
            while True:
                with contextlib.ExitStack() as unless_used:
                    unless_used.callback(slots.leave, place := slots.join(owner, for_a_job=True), used=False)
                    await slots.acquire(place)
                    entry = await self._state.database.change(owner, checks.take_next, owner, fast, self._state.replica)
                    if entry is None:
                        return
                    unless_used.pop_all()
                self.start(entry, time.time(), place)
        except UnavailableError:
            pass  # the next heartbeat looks again
        finally:
            del self._feeders[owner, fast]

    async def _run(self, check: HeldCheck, place: Place, due: float | None) -> None:
        slots = self._lanes.of(check.entry.fast)
        crashed = False
        try:
            # Half of a deadline may go on waiting. With less than that left, the client is better served by a refusal.
            await slots.acquire(place, due and (due - time.time()) / 2)
            await check.run(self.runner, due, self._metrics)
            if check.entry.extracts:  # its claims are now queued
                self.feed((check.entry.owner, fast) for fast in (False, True))
        except Exception as error:
            if not check.answer.done():
                check.answer.set_exception(error)
                check.answer.exception()  # no request need be waiting
            if crashed := not isinstance(error, Busy):
                log.exception("Check %s cannot be run.", check.entry.id)
                await asyncio.sleep(_AFTER_A_BUG)
        finally:
            slots.leave(place)
            await _to_the_end(asyncio.create_task(check.let_go(hand_over=self._draining, crashed=crashed)))

    def _on_done(self, check: HeldCheck, place: Place, task: asyncio.Task[None]) -> None:
        self._lanes.of(check.entry.fast).leave(place)  # it may have been cancelled before it began
        del self._running[check.entry.id]
        check.answer.cancel()


async def _to_the_end(task: asyncio.Task[None]) -> None:
    try:
        await asyncio.shield(task)
    finally:
        await task
