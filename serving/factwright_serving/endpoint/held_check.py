"""One check, from when a replica has a slot for it until its result is stored or it is put back."""

import asyncio
import contextlib
import sqlite3
import time
from collections.abc import Awaitable, Callable
from pathlib import Path
from typing import TypeVar

from factwright_core.domain.extraction import Extraction
from factwright_core.domain.results import Result
from factwright_core.errors import InputError
from factwright_core.runtime.tasks import cancel
from factwright_record.quick_reader import QuickReader
from factwright_serving.endpoint import check_task
from factwright_serving.endpoint.claim_runner import ClaimRunner
from factwright_serving.endpoint.deadlines import CheckOutcome
from factwright_serving.endpoint.metrics import Metrics
from factwright_serving.endpoint.requests import AcceptedRequest
from factwright_serving.endpoint.state import checks
from factwright_serving.endpoint.state.checks import Entry
from factwright_serving.endpoint.state.errors import PAUSE, UnavailableError
from factwright_serving.endpoint.state.input_jobs import InputJobs
from factwright_serving.endpoint.state.intake import Intake
from factwright_serving.endpoint.state.opening import State

T = TypeVar("T")

_MOST_CRASHES = 5
_POLL_SECONDS, _STORING = 0.5, 5


class HeldCheck:
    """Waits out an outage of the database or the storage, so that no work is thrown away."""

    def __init__(self, state: State, entry: Entry) -> None:
        self.entry, self._database, self._folders = entry, state.database, state.folders
        self.answer: asyncio.Future[Result] = asyncio.get_running_loop().create_future()
        """For the requests that wait on this replica."""
        self._folder = self._folders.workplace(entry.id)
        self._versions = [entry.saved]
        self._begun = self._ended = False

    async def run(self, runner: ClaimRunner, due: float | None, metrics: Metrics) -> None:
        entry, setup = self.entry, runner.config.digest
        await _patiently(lambda: self._folders.run(self._folders.prepare, entry, afresh=entry.setup != setup))
        request = await _patiently(lambda: self._database.change(entry.owner, checks.begin, entry, setup))
        if request is None:
            return
        self._begun = True
        if request.extracting:
            await self._extract(runner, request, metrics)
        else:
            await self._check(runner, request, due, metrics)

    async def _extract(self, runner: ClaimRunner, request: AcceptedRequest, metrics: Metrics) -> None:
        entry, config = self.entry, runner.config
        if why := self._given_up:
            found = Extraction(id=entry.id, error=why)
        else:
            found = await check_task.extract(runner, self._folder, request)
        end = InputJobs(Intake(config.setup.settings, config.digest, entry.replica or "")).end_extraction
        saved = await _patiently(self._upload)
        self._ended = await _patiently(lambda: self._database.change(entry.owner, end, entry, found, saved))
        metrics.used(found.usage)

    async def _check(self, runner: ClaimRunner, request: AcceptedRequest, due: float | None, metrics: Metrics) -> None:
        entry, (result, record) = self.entry, await self._outcome(runner, request, due)

        def answer() -> None:
            if not self.answer.done():
                self.answer.set_result(result)

        # The verdict is given once it is stored, or else when that fails or is slow.
        asyncio.get_running_loop().call_later(
            min(_STORING, max(_POLL_SECONDS, due - time.time())) if due else _STORING, answer
        )
        saved, within = await _patiently(self._upload, answer), str(record.relative_to(self._folder))
        self._ended = await _patiently(
            lambda: self._database.change(entry.owner, checks.end, entry, result, within, saved), answer
        )
        if self._ended:
            metrics.ended(request.effort, result)
            answer()

    async def let_go(self, *, hand_over: bool, crashed: bool) -> None:
        """With `hand_over`, whoever takes an unfinished check goes on from its last call."""
        if hand_over and self._begun and not self._ended:
            await self._save()
        await asyncio.to_thread(self._folders.leave, self.entry.id)
        with contextlib.suppress(UnavailableError):  # a later heartbeat puts it back
            if not self._ended:
                await self._database.change(self.entry.owner, checks.put_back, self.entry, crashed)
            if self._folders.shared:
                await self._remove_old_versions()

    @property
    def _given_up(self) -> str | None:
        crashes = self.entry.crashes
        why = f"The server went down {crashes} times while checking this claim, and has given it up."
        return why if crashes >= _MOST_CRASHES else None

    async def _outcome(self, runner: ClaimRunner, request: AcceptedRequest, due: float | None) -> CheckOutcome:
        if why := self._given_up:
            return CheckOutcome(
                check_task.failed(runner.config.setup.settings, self.entry.id, request, why), self._folder
            )
        parent = await _patiently(lambda: self._parent_of(request))
        saving = [asyncio.create_task(self._keep_saving())] if self._folders.shared else []
        try:
            return await check_task.run(runner, self._folder, request, due, parent)
        finally:
            await cancel(saving)

    async def _parent_of(self, request: AcceptedRequest) -> Path | None:
        if request.revising is None:
            return None
        parent = await self._database.run(checks.entry, self.entry.owner, request.revising.parent.id)
        return parent and await self._folders.run(self._folders.record, parent)

    async def _keep_saving(self) -> None:
        """After each iteration, so that other replicas can show its progress, and go on from there."""
        saved = 0
        while True:
            await asyncio.sleep(_POLL_SECONDS)
            if (stage := await asyncio.to_thread(self._stage)) > saved and await self._save():
                saved = stage

    def _stage(self) -> int:
        try:
            with QuickReader(self._folder) as record:
                return record.stage(self.entry.id)
        except (InputError, sqlite3.DatabaseError):  # it is still being made
            return 0

    async def _save(self) -> bool:
        try:
            await self._database.change(self.entry.owner, checks.save, self.entry, await self._upload())
        except UnavailableError:
            return False
        return True

    async def _upload(self) -> str | None:
        self._versions.append(await self._folders.run(self._folders.save, self.entry.id, self._folder))
        return self._versions[-1]

    async def _remove_old_versions(self) -> None:
        now = await self._database.run(checks.entry, self.entry.owner, self.entry.id)
        for version in filter(None, self._versions):
            if now is None or version != now.saved:
                await self._folders.run(self._folders.remove_version, self.entry.id, version)


async def _patiently(work: Callable[[], Awaitable[T]], meanwhile: Callable[[], object] = lambda: None) -> T:
    while True:
        try:
            return await work()
        except UnavailableError:
            meanwhile()
            await asyncio.sleep(PAUSE)
