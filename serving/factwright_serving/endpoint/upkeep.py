"""What a replica does now and then, whether or not anybody asks: it beats, takes over from the lost, forgets, and keeps
up with the archive."""

import asyncio
import contextlib
import logging
import math
import time
from collections.abc import Awaitable, Callable

from factwright_core.errors import InputError
from factwright_core.settings import Settings
from factwright_formats.fact_checks import archive_updates
from factwright_serving.endpoint.state import checks, replicas
from factwright_serving.endpoint.state.errors import UnavailableError
from factwright_serving.endpoint.state.opening import State

_BEAT, _REREADING, _TIDYING = 1, 3, 300
_DAY = 86_400
_REMOVED_AT_ONCE = 200

log = logging.getLogger("factwright")


class Upkeep:
    def __init__(self, state: State, settings: Settings, catch_up: Callable[[], Awaitable[None]]) -> None:
        self._state, self._settings, self._catch_up = state, settings, catch_up
        self._complaint = ""
        self._retention = settings.serve.retention_days * _DAY
        self._lookout = replicas.Lookout(max(2, math.ceil(settings.serve.takeover_seconds / _BEAT)))
        self._lost: list[str] = []
        self.outage: str | None = None

    def start(self) -> list[asyncio.Task[None]]:
        tidying = min(_TIDYING, max(1, self._retention / 10))
        duties = (
            (_BEAT, self._beat),
            (_BEAT, self._take_over),
            (tidying, self._tidy),
            (_REREADING, self._read_archive),
        )
        return [asyncio.create_task(_every(*duty)) for duty in duties]

    async def _beat(self) -> None:
        """Does nothing that might wait for a lock."""
        try:
            beats = await self._state.database.run(replicas.beat, self._state.replica)
        except UnavailableError as error:
            self.outage, self._lost = error.detail, []
        else:
            self.outage, self._lost = None, self._lookout.lost(beats)

    async def _take_over(self) -> None:
        lost, self._lost = self._lost, []
        for replica in lost:
            log.warning("Replica %s is lost. Its checks are queued again.", replica)
            await asyncio.to_thread(replicas.retire, self._state.database, replica, crashed=True)
        await self._catch_up()

    async def _read_archive(self) -> None:
        """A file may be half written, so what was last read stands."""
        try:
            await asyncio.to_thread(archive_updates.refresh, self._settings)
        except InputError as error:
            if str(error) != self._complaint:
                log.warning("The archive stays as it was. %s", error)
            self._complaint = str(error)

    async def _tidy(self) -> None:
        database, folders = self._state.database, self._state.folders
        await folders.run(folders.remove_unused_copies)
        for owner in await database.run(checks.owners):
            await database.change(owner, checks.expire, owner, time.time() - self._retention)
        while gone := await database.run(checks.to_remove, _REMOVED_AT_ONCE):
            for check in gone:
                await folders.run(folders.remove, check)
            await database.run(checks.removed, gone)


async def _every(seconds: float, work: Callable[[], Awaitable[None]]) -> None:
    while True:
        try:
            with contextlib.suppress(UnavailableError):
                await work()
        except Exception:
            log.exception("The server's upkeep failed, and will be tried again.")
        await asyncio.sleep(seconds)
