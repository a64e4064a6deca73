"""Wires settings, claims, a run folder and the actors together. Lives on the background loop."""

import asyncio
import contextlib
import logging
import tempfile
from collections.abc import AsyncIterator, Coroutine, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar

from factwright import inputs, own_files, runs
from factwright.background import Job
from factwright.progress import Watcher
from factwright_cluster.runtime import actor_pools, driver, ray_actors
from factwright_core.domain.calibration import Calibration
from factwright_core.domain.claims import Claim
from factwright_core.domain.labels import Scheme, load_scheme
from factwright_core.domain.results import Result
from factwright_core.errors import require_limit
from factwright_core.settings import Settings
from factwright_core.settings.setup import Setup
from factwright_formats.claims import ClaimFile, read_claims
from factwright_formats.fact_checks import archive_updates
from factwright_formats.gold_file import Gold, write_gold
from factwright_record.run_folder import RunFolder, RunSpec, open_run

T = TypeVar("T")

log = logging.getLogger("factwright")


@dataclass(frozen=True)
class Batch:
    claims: Sequence[Claim]
    spec: RunSpec
    gold: Sequence[Gold] = ()
    source: Path | None = None
    """What the claims were read from."""

    @classmethod
    def of(cls, claims: Sequence[Claim], settings: Settings) -> "Batch":
        scheme = load_scheme(settings.labels or "default")
        return cls(claims, RunSpec(scheme=scheme, calibration=calibration_for(settings, scheme, claims)))

    @classmethod
    def read(cls, path: Path, settings: Settings) -> "Batch":
        return cls.of_file(read_claims(path, settings.cache), settings, path)

    @classmethod
    def of_file(cls, file: ClaimFile, settings: Settings, path: Path | None = None) -> "Batch":
        for note in file.notes:
            log.info("%s: %s", path or "claims", note)
        scheme = load_scheme(settings.labels or file.scheme or "default")
        calibration = calibration_for(settings, scheme, file.claims)
        spec = RunSpec(scheme=scheme, calibration=calibration, integer_ids=file.integer_ids)
        return cls(file.claims, spec, file.gold_under(scheme), path and path.absolute())


def calibration_for(settings: Settings, scheme: Scheme, claims: Sequence[Claim]) -> Calibration | None:
    if settings.calibration is None:
        return None
    return runs.calibration(Path(settings.calibration), scheme, settings.model_for("judge"), claims)


@contextlib.contextmanager
def folder_or_scratch(out: Path | None) -> Iterator[Path]:
    with contextlib.nullcontext(out) if out else tempfile.TemporaryDirectory(prefix="factwright-") as folder:
        yield Path(folder).absolute()


def warn_if_unasked(folder: RunFolder) -> None:
    """Only a function's name is part of a run's identity, so an edit to it would seem to have had no effect."""
    if not folder.unfinished and (names := ", ".join(folder.setup.settings.own_parts)):
        log.warning("%s is finished, so nothing calls %s. To try a change, choose another folder.", folder.path, names)


class Engine:
    """The actors start with the first claim that needs them, and stay until `close`."""

    def __init__(self, setup: Setup, pools: Sequence[actor_pools.Pool] | None = None) -> None:
        self.setup, self._pools = setup, pools or actor_pools.checking(setup.settings)
        self._held = contextlib.AsyncExitStack()
        self._starting = asyncio.Lock()
        self._actors: actor_pools.Actors | None = None
        self._prepared: set[bool] = set()
        """Whether for media too."""
        self._runs, self._run_ended = 0, asyncio.Condition()

    async def run(self, batch: Batch, out: Path, limit: int | None, watcher: Watcher[Result]) -> runs.Results:
        await self.fill(batch, out, limit, watcher)
        return runs.results(out)

    async def fill(self, batch: Batch, out: Path, limit: int | None, watcher: Watcher[Result]) -> None:
        """Checks the claims that `out` lacks, and keeps none of their results in memory."""
        require_limit(limit)
        async with self._without_own_files(batch, out):
            with open_run(out, self.setup, batch.spec, batch.claims, batch.claims[:limit]) as folder:
                if batch.gold:
                    write_gold(out / runs.GOLD, batch.gold, batch.spec.scheme)
                warn_if_unasked(folder)
                if folder.unfinished:
                    actors = await self.actors(any(claim.media for claim in folder.unfinished))
                    watcher.started(folder.finished(), len(folder.unfinished))
                    await driver.check_all(actors, self.setup.settings, folder, watcher.ended)

    async def check(self, batch: Batch, out: Path | None) -> Result:
        with folder_or_scratch(out) as folder:
            return (await self.run(batch, folder, None, Watcher()))[0]

    async def close(self) -> None:
        self._actors, self._prepared = None, set()
        await self._held.aclose()

    def complete(self, work: Coroutine[Any, Any, T]) -> T:
        """Waits for `work`, from another thread than the background loop's, and then closes."""
        try:
            return Job(work).wait()
        finally:
            Job(self.close()).wait()

    async def actors(self, media: bool = False) -> actor_pools.Actors:
        async with self._starting:
            if any(pool.role == "archive" for pool in self._pools):  # it may have grown since the last claim
                await asyncio.to_thread(archive_updates.refresh, self.setup.settings)
            if self._actors is None:
                loads = any(pool.encodes for pool in self._pools)
                log.info("Starting.%s", " Models are downloaded, and a corpus is indexed, only the first time." * loads)
                self._actors = await self._held.enter_async_context(ray_actors.start_actors(self.setup, self._pools))
            if not self._prepared & {True, media}:
                for warning in await actor_pools.prepare(self._actors, self._pools, media):
                    log.warning("%s", warning)
                self._prepared.add(media)
            return self._actors

    @contextlib.asynccontextmanager
    async def _without_own_files(self, batch: Batch, out: Path) -> AsyncIterator[None]:
        """Actors hold one corpus. A run that must leave other files out of it waits its turn, and gets new ones."""
        settings = self.setup.settings
        own = await asyncio.to_thread(own_files.of_run, settings, batch.claims, batch.source, out)
        async with self._run_ended:
            await self._run_ended.wait_for(lambda: own == self.setup.own_files or not self._runs)
            if own != self.setup.own_files:
                await self.close()
                self.setup = await asyncio.to_thread(inputs.with_corpus, self.setup, own)
            self._runs += 1
        try:
            yield
        finally:
            self._runs -= 1
            async with self._run_ended:
                self._run_ended.notify_all()
