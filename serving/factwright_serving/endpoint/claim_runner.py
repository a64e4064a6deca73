"""The actors behind the endpoint: starting them, warming them, and giving them one claim."""

import asyncio
import contextlib
import functools
import importlib.metadata
import tempfile
from collections.abc import AsyncIterator, Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import TypeVar

import aiohttp
from msgspec.structs import replace

from factwright_cluster.runtime import actor_pools, driver, extraction_driver, match_driver, ray_actors
from factwright_core.domain import pipeline
from factwright_core.domain.archive import Match
from factwright_core.domain.claims import Claim
from factwright_core.domain.dossiers import Dossier, StartingPoint
from factwright_core.domain.extraction import Extraction, Input
from factwright_core.domain.results import Evidence, Result
from factwright_core.domain.revisions import Revising
from factwright_core.errors import FactwrightError
from factwright_core.messages import wire
from factwright_core.messages.wire import Effort, Header
from factwright_core.runtime.context import Context, Peers
from factwright_core.runtime.parts import Part
from factwright_core.settings import Settings
from factwright_core.settings.setup import Setup
from factwright_record import derivation
from factwright_record.reader import RunReader
from factwright_record.run_folder import Lineage, RunFolder, RunSpec, open_record, open_run

T = TypeVar("T")

_WARM_UP = Claim(id="0", text="The river rose by two metres in 2020.")
_PROBE_PAUSE, _PROBE_TIMEOUT = 1, 5


@dataclass(frozen=True)
class EndpointConfig:
    """What an endpoint checks claims under."""

    setup: Setup
    spec: RunSpec
    parts: Mapping[str, Part] = field(default_factory=dict)

    @functools.cached_property
    def digest(self) -> str:
        """Changes with whatever could change a verdict, and so empties the cache."""
        settings, version = self.setup.settings, importlib.metadata.version("factwright")
        more = settings.providers, settings.media.providers
        return wire.digest(wire.encode((self.setup.identity(), self.spec, more, version, pipeline.VERSION)))


@dataclass(frozen=True)
class Attempt:
    """One claim, in a run folder of its own."""

    run: Context
    setup: Setup
    folder: RunFolder
    claim: Claim

    async def result(self) -> Result:
        if not self.folder.unfinished:  # it ended just before a restart
            return self.folder.store.results()[0]
        start = self.folder.starting_point(self.claim)
        return await driver.check(self.run, self.setup.settings, self.claim, self.folder.spec, start)


@dataclass(frozen=True)
class ClaimRunner:
    actors: Peers
    config: EndpointConfig

    @contextlib.asynccontextmanager
    async def attempt(
        self, path: Path, claim: Claim, effort: Effort, judge: str | None = None
    ) -> AsyncIterator[Attempt]:
        setup = self.config.setup.at(effort)
        if judge:
            setup = replace(setup, settings=replace(setup.settings, judge=judge))
        async with (
            in_thread(open_run(path, setup, self.config.spec, [claim], [claim])) as folder,
            self._attempt_in(folder, claim, effort) as attempt,
        ):
            yield attempt

    async def revise(self, path: Path, parent: Path | None, revising: Revising, effort: Effort) -> Result:
        opening = _open_revision(path, parent, revising, self.config.setup.at(effort), self.config.spec)
        async with in_thread(opening) as (folder, claim), self._attempt_in(folder, claim, effort) as attempt:
            return await attempt.result()

    @contextlib.asynccontextmanager
    async def _attempt_in(self, folder: RunFolder, claim: Claim, effort: Effort) -> AsyncIterator[Attempt]:
        run = Context(self.actors, Header(run=str(folder.path), effort=effort, new_run=folder.store.is_new()))
        try:
            yield Attempt(run, folder.setup, folder, claim)
        finally:
            await driver.close_record(run)

    async def extract(self, path: Path, given: Input, effort: Effort) -> Extraction:
        async with self._recording(path, effort) as run:
            return await extraction_driver.extract(run, self.config.setup.at(effort).settings, given)

    async def match(self, path: Path, claim: Claim, effort: Effort) -> tuple[Match, ...]:
        async with self._recording(path, effort) as run:
            return await match_driver.match(run, self.config.setup.at(effort), claim)

    @contextlib.asynccontextmanager
    async def _recording(self, path: Path, effort: Effort) -> AsyncIterator[Context]:
        async with in_thread(open_record(path, small=True)) as store:
            run = Context(self.actors, Header(run=str(path), effort=effort, new_run=store.is_new()))
            try:
                yield run
            finally:
                await driver.close_record(run)

    async def warm_up(self) -> None:
        """Takes a claim through, so that no client pays for what loads on first use. Only a corpus is searched."""
        setup = self.config.setup
        quote = Evidence(id="E1", kind="page", url=None, quote=_WARM_UP.text)
        given = Dossier(claim=replace(_WARM_UP, language="en"), blueprint="", evidence=(quote,))
        start = StartingPoint(dossier=given if setup.settings.uses_web or setup.settings.own_providers else None)
        with tempfile.TemporaryDirectory(prefix="rehearsal-") as folder:
            async with self.attempt(Path(folder), _WARM_UP, "fast") as one:
                await driver.check(one.run, one.setup.settings, _WARM_UP, self.config.spec, start)


@contextlib.contextmanager
def _open_revision(
    path: Path, parent: Path | None, revising: Revising, setup: Setup, spec: RunSpec
) -> Iterator[tuple[RunFolder, Claim]]:
    """Under the server's settings, but in the parent's labels."""
    if parent is None:
        raise FactwrightError("The check that was to be revised has expired. Check the claim again.")
    with RunReader(parent) as record:
        claim, scheme = replace(record.claims()[0], id=path.name), record.scheme()
        lineage = Lineage(mode="revision", parent=record.fingerprint())
        spec = RunSpec(scheme=scheme, calibration=spec.calibration if scheme == spec.scheme else None, lineage=lineage)
        with open_run(path, setup, spec, [claim], [claim]) as folder:
            derivation.copy_from_parent(record, folder, functools.partial(derivation.for_revision, record, revising))
            yield folder, claim


@contextlib.asynccontextmanager
async def start_runner(config: EndpointConfig) -> AsyncIterator[tuple[ClaimRunner, list[str]]]:
    """Warm actors, and their warnings for the operator."""
    settings = config.setup.settings
    pools = [*actor_pools.checking(settings, config.parts), *actor_pools.agents(settings, "writer")]
    async with ray_actors.start_actors(config.setup, pools) as actors:
        warnings = await actor_pools.prepare(actors, pools, media=True)
        runner = ClaimRunner(actors, config)
        await runner.warm_up()
        yield runner, warnings


async def wait_for_model_servers(settings: Settings) -> None:
    """Waits for each server that is given by address. Hosted providers are taken to be up."""
    bases = set(map(settings.server_for, settings.language_models))
    async with aiohttp.ClientSession(timeout=aiohttp.ClientTimeout(_PROBE_TIMEOUT)) as session:
        for base in filter(None, bases):
            while not await _answers(session, f"{base.rstrip('/')}/models"):  # noqa: ASYNC110 (another machine)
                await asyncio.sleep(_PROBE_PAUSE)


async def _answers(session: aiohttp.ClientSession, url: str) -> bool:
    try:
        async with session.get(url, allow_redirects=False) as reply:
            return reply.status < 500
    except (aiohttp.ClientError, TimeoutError):
        return False


@contextlib.asynccontextmanager
async def in_thread(manager: contextlib.AbstractContextManager[T]) -> AsyncIterator[T]:
    """Enters and leaves it off the event loop. Once begun, neither is cut short by cancellation."""
    stack = contextlib.ExitStack()
    entering = asyncio.ensure_future(asyncio.to_thread(stack.enter_context, manager))

    async def leave() -> None:
        await asyncio.wait([entering])
        await asyncio.to_thread(stack.close)

    try:
        yield await asyncio.shield(entering)
    finally:
        await asyncio.shield(leave())
