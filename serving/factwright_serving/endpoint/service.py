"""One replica of the endpoint, apart from HTTP: it starts, answers from the cache or checks, keeps jobs, and stops."""

import asyncio
import contextlib
import logging
import re
import time
from collections import defaultdict
from collections.abc import AsyncIterator, Sequence
from typing import NamedTuple

from starlette.exceptions import HTTPException

from factwright_core.domain.results import Result
from factwright_core.runtime.tasks import cancel
from factwright_serving.endpoint import claim_runner
from factwright_serving.endpoint.admission import Slots
from factwright_serving.endpoint.claim_runner import EndpointConfig, in_thread
from factwright_serving.endpoint.metrics import Metrics
from factwright_serving.endpoint.replies import Job
from factwright_serving.endpoint.request_queue import Lanes, RequestQueue
from factwright_serving.endpoint.requests import AcceptedRequest, Choice
from factwright_serving.endpoint.state import checks, jobs, ownership, rates, replicas, tables
from factwright_serving.endpoint.state.checks import Entry
from factwright_serving.endpoint.state.errors import UnavailableError
from factwright_serving.endpoint.state.input_jobs import InputJobs
from factwright_serving.endpoint.state.intake import Accepted, Caller, Intake, Origin
from factwright_serving.endpoint.state.opening import State, open_state
from factwright_serving.endpoint.upkeep import Upkeep
from factwright_serving.http.problems import Busy

ID = re.compile(r"[0-9a-f]{24}")

_WARMING = 10
"""Seconds after which to try again."""
_POLL_SECONDS = 0.1
_LATE = 10
"""Seconds past its deadline at which a request gives up on a check that has had to start again."""
_STOPPING = "The server is stopping."

log = logging.getLogger("factwright")


class Answer(NamedTuple):
    result: Result
    origin: Origin
    age: float = 0


class Service:
    state: State
    """Open while `running`."""

    def __init__(self, config: EndpointConfig) -> None:
        self.config, self._settings = config, config.setup.settings.serve
        self.lanes = Lanes(*(Slots(config.setup.settings.claims_at_once, self._settings.waiting) for _ in range(2)))
        self.metrics = Metrics(self.lanes, lambda: self.unready is None)
        self.warnings: list[str] = []
        self.failure: Exception | None = None
        """Why it will never be ready."""
        self.drained = False
        self._starting: str | None = "The models are loading."
        self._started = asyncio.Event()
        self._queue: RequestQueue | None = None
        self._draining: asyncio.Task[None] | None = None
        self._arrivals: defaultdict[str, asyncio.Lock] = defaultdict(asyncio.Lock)
        self._counting: defaultdict[str, asyncio.Lock] = defaultdict(asyncio.Lock)
        self._leaving: set[asyncio.Task[None]] = set()

    @contextlib.asynccontextmanager
    async def running(self) -> AsyncIterator[None]:
        """A lone server accepts jobs, and serves stored checks, while its actors are starting. One of several waits
        for them, since Serve sends requests to a replica as soon as this has been entered."""
        async with in_thread(open_state(self._settings)) as self.state:
            self.warnings += await asyncio.to_thread(ownership.hand_over, self.state.database, self._settings)
            self._intake = Intake(self.config.setup.settings, self.config.digest, self.state.replica)
            self._upkeep = Upkeep(self.state, self.config.setup.settings, self._catch_up)
            tasks = [asyncio.create_task(self._serve()), *self._upkeep.start()]
            try:
                if self.state.folders.shared:
                    await self._started.wait()
                yield
            finally:
                await self.drain()
                await cancel([*tasks, *self._leaving])
                with contextlib.suppress(UnavailableError):
                    await asyncio.to_thread(replicas.retire, self.state.database, self.state.replica, crashed=False)

    @property
    def unready(self) -> str | None:
        return _STOPPING if self._draining else self._starting or self._upkeep.outage

    async def drain(self, *, at_once: bool = False) -> None:
        """Starts no more checks, and returns when those under way have ended or been put back."""

        async def drain() -> None:
            if self._queue:
                await self._queue.drain(self._settings.drain_seconds)
            self.drained = True

        self._draining = self._draining or asyncio.create_task(drain())
        if at_once and self._queue:
            await self._queue.drain(0)
        await asyncio.shield(self._draining)

    def refusal(self, owner: str, *, fast: bool = False) -> Busy | None:
        """Why this replica would not start on one more request."""
        if self._queue is None or self._draining:
            return Busy(503, f"{self.unready} Try again, or submit a job.", 1 if self._draining else _WARMING)
        return self.lanes.of(fast).refusal(owner)

    @property
    def runner(self) -> claim_runner.ClaimRunner:
        """For one who has met no `refusal`."""
        assert self._queue
        return self._queue.runner

    async def count_request(self, owner: str) -> None:
        """Against its owner's rate. If that cannot be written, as on a full disk, what is stored may still be read."""
        async with self._counting[owner]:
            if self.state.folders.shared and self._upkeep.outage:  # or each request would wait for its own timeout
                raise Busy(503, self._upkeep.outage, 5)
            with contextlib.suppress(UnavailableError):
                await self.state.database.run(rates.count_request, owner, self._settings.requests_per_minute)

    async def check(self, caller: Caller, request: AcceptedRequest, received: float) -> Answer:
        database, owner, waiter = self.state.database, caller.owner, tables.new_id()
        with contextlib.ExitStack() as unless_answered:
            async with self._arrivals[owner]:  # so that the room that one request was promised is not taken by the next
                refusal = self.refusal(owner, fast=request.is_fast)
                unless_answered.callback(self._leave, owner, waiter)
                entry, origin = await database.change(owner, self._intake.request, caller, request, waiter, refusal)
                if self._queue and not self._draining and not entry.ended and entry.replica == self.state.replica:
                    self._queue.start(entry, received)
            self.metrics.lookups.labels(origin).inc()
            try:
                async with asyncio.timeout(request.deadline and received + request.deadline + _LATE - time.time()):
                    result = await (database.run(checks.result, entry.id) if entry.ended else self._wait_for(entry))
            except TimeoutError:
                raise Busy(503, "The check was interrupted, and has missed its deadline. Try again.", 1) from None
            unless_answered.pop_all()
        return Answer(result, origin, max(0, time.time() - entry.ended) if entry.ended else 0)

    async def submit(self, caller: Caller, requests: Sequence[AcceptedRequest]) -> Job:
        """Returns once the job is in the database."""
        return await self._queued(
            caller, *await self.state.database.change(caller.owner, self._intake.job, caller, requests)
        )

    async def submit_input(self, caller: Caller, given: AcceptedRequest) -> Job:
        if len(given.claim) > (most := self.config.setup.settings.extract.max_characters):
            raise HTTPException(413, f"The text has {len(given.claim):,} characters, and the limit is {most:,}.")
        begin = InputJobs(self._intake).begin
        return await self._queued(caller, *await self.state.database.change(caller.owner, begin, caller, given))

    async def choose(self, caller: Caller, parent: str, choices: Sequence[Choice]) -> Job:
        """A job that checks some of the claims which the job `parent` has found."""
        await self.job(caller.owner, parent, results=False)
        choose = InputJobs(self._intake).choose
        return await self._queued(
            caller, *await self.state.database.change(caller.owner, choose, caller, parent, choices)
        )

    async def _queued(self, caller: Caller, job: str, accepted: Sequence[Accepted]) -> Job:
        for _, origin in accepted:
            self.metrics.lookups.labels(origin).inc()
        if self._queue:
            self._queue.feed({(entry.owner, bool(entry.fast)) for entry, _ in accepted if not entry.ended})
        return await self.job(caller.owner, job)

    async def job(self, owner: str, job: str, *, results: bool = True) -> Job:
        database = self.state.database
        if not ID.fullmatch(job) or (found := await database.run(jobs.read, owner, job)) is None:
            raise HTTPException(404, "There is no such job for this key. It may have expired.")
        return await database.run(jobs.with_results, found) if results and found.ended else found

    async def cancel(self, owner: str, job: str) -> Job:
        await self.job(owner, job, results=False)
        self._stop(await self.state.database.change(owner, checks.cancel_job, job))
        return await self.job(owner, job)

    async def entry(self, owner: str, check: str) -> Entry:
        found = await self.state.database.run(checks.entry, owner, check) if ID.fullmatch(check) else None
        if found is None or found.extracts:
            raise HTTPException(404, "There is no such check for this key. It may have been cancelled, or expired.")
        return found

    async def ended(self, owner: str, check: str) -> Entry:
        if not (entry := await self.entry(owner, check)).ended:
            raise HTTPException(409, f"This check is still {entry.status}. Follow its job, or ask again later.")
        return entry

    async def _wait_for(self, entry: Entry) -> Result:
        """Wherever it runs, and whoever takes it over."""
        while True:
            if answer := self._queue and self._queue.answer(entry.id):
                await asyncio.wait([answer])
                if not answer.cancelled():
                    return answer.result()
            with contextlib.suppress(UnavailableError):
                if (now := await self.state.database.run(checks.entry, entry.owner, entry.id)) is None:
                    raise Busy(503, "The server lost touch with its database, and the check with it. Try again.", 1)
                if now.ended:
                    return await self.state.database.run(checks.result, entry.id)
            if self.drained or self.failure:
                raise Busy(503, f"{self.unready} Try again, or submit a job.", 1)
            await asyncio.sleep(_POLL_SECONDS)

    def _leave(self, owner: str, waiter: str) -> None:
        """In a task of its own, since the request's is being cancelled. If it fails, the check goes on to its end."""

        async def leave() -> None:
            with contextlib.suppress(UnavailableError):
                self._stop(await self.state.database.change(owner, checks.remove_waiter, waiter))

        self._leaving.add(task := asyncio.create_task(leave()))
        task.add_done_callback(self._leaving.discard)

    def _stop(self, dropped: Sequence[str]) -> None:
        if self._queue:
            self._queue.stop(dropped)

    async def _catch_up(self) -> None:
        if self._queue:
            await self._queue.catch_up()

    async def _serve(self) -> None:
        try:
            async with claim_runner.start_runner(self.config) as (runner, warnings):
                self.warnings += warnings
                self._started.set()
                if not self._draining:
                    self._queue = RequestQueue(runner, self.state, self.lanes, self.metrics)
                    self._starting = "A model server does not answer yet."
                    await claim_runner.wait_for_model_servers(self.config.setup.settings)
                    self._starting, self._queue.models_answer = None, True
                await asyncio.Future()  # the actors stay until this is cancelled
        except Exception as error:
            log.exception("The endpoint cannot check claims.")
            self._queue, self.failure, self._starting = None, error, "The actors have failed. The log has the reason."
            self._started.set()
