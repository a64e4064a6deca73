"""Puts the real pipeline under load, with simulated servers in the place of those that the user does not bring."""

import dataclasses
import functools
import tempfile
import time
from collections.abc import Awaitable, Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from msgspec.structs import replace

from factwright import config, derived_runs, own_parts
from factwright.background import Job
from factwright.engine import Batch, Engine
from factwright.inputs import load_setup
from factwright.parent_run import Parent
from factwright.progress import Watcher
from factwright_bench.load import encoders, figures, web_actor, workload
from factwright_bench.load.figures import Figures
from factwright_bench.load.meter import Meter
from factwright_bench.load.servers import Servers, simulate
from factwright_cluster.runtime import actor_pools, ray_connection
from factwright_core.domain.results import Result
from factwright_core.errors import InputError
from factwright_core.settings.presets import LOCAL
from factwright_providers.web import service_config
from factwright_record.reader import RunReader
from factwright_record.store import FILE

PARTS = ("model", "web", "encoders")


class _Stopwatch:
    """Runs from the first claim's admission to the last one's result."""

    def __init__(self, servers: Servers, watcher: Watcher[Result]) -> None:
        self._servers, self._watcher = servers, watcher
        self.made = self.began = self.ended = time.monotonic()
        self.claims = self.failed = self._left = 0

    def start(self, finished: Iterable[Result], left: int) -> None:
        self._watcher.started(finished, left)
        self.meter = Meter(self._servers.pid)
        self.claims = self._left = left
        self.began = time.monotonic()

    def advance(self, result: Result) -> None:
        self.ended = time.monotonic()
        self._watcher.ended(result)
        self._left -= 1
        self.failed += result.status == "failed"
        if not self._left:
            self.meter.stop()


@dataclass(frozen=True, kw_only=True)
class Bench:
    given: Mapping[str, object]
    file: str | None
    """The user's settings, as `load_settings` takes them."""
    real: Collection[str]
    """Which of `PARTS` those settings supply."""
    slots: int
    watcher: Watcher[Result]

    def measure(self, count: int, paper: int, claims: Path | None, out: Path | None) -> Figures:
        """Checks `count` claims, and the first `paper` of them again under the paper preset."""
        with tempfile.TemporaryDirectory(prefix="factwright-") as name, ray_connection.keep_running():
            scratch = Path(name)
            settings = config.load_settings(self.given, self.file)
            batch = Batch.read(claims, settings) if claims else Batch.of(workload.claims(count, scratch), settings)
            ours = self._check(batch, count, out or scratch / "run")
            if not paper or ours.preset == "paper":
                return ours
            thesis = dataclasses.replace(self, given={**self.given, "preset": "paper"})
            return ours.beside(thesis._check(batch, min(paper, count), scratch / "paper"))

    def rescore(self, run: Path, count: int, out: Path | None) -> Figures:
        with RunReader(run) as record, tempfile.TemporaryDirectory(prefix="factwright-") as scratch:
            folder = out or Path(scratch)

            async def work(servers: Servers, watcher: Watcher[Result]) -> None:
                with Parent(record, self._given(servers), self.file, limit=count) as parent:
                    judge = parent.settings(parent.setup).model_for("judge")
                    parts = parent.parts(own_parts.judges([judge]))
                    await derived_runs.rescore(parent, {folder: (judge, "all")}, watcher, parts, self._simulated_pools)

            return self._timed(work, folder)

    def _check(self, batch: Batch, count: int, out: Path) -> Figures:
        async def work(servers: Servers, watcher: Watcher[Result]) -> None:
            settings = config.load_settings(self._given(servers), self.file)
            if "web" not in self.real and settings.knowledge_store:
                raise InputError("knowledge_store is set. Add --real web to search it, or unset it.")
            # A simulated provider needs no key, so only the simulated engine's set-up is verified.
            setup = load_setup(settings if "web" in self.real else replace(settings, providers=("searxng",)))
            setup = replace(setup, settings=replace(setup.settings, providers=settings.providers))
            engine = Engine(
                setup, self._simulated_pools(actor_pools.checking(settings, own_parts.find(settings.own_parts)))
            )
            try:
                await engine.fill(batch, out, count, watcher)
            finally:
                await engine.close()

        return self._timed(work, out)

    def _timed(self, work: Callable[[Servers, Watcher[Result]], Awaitable[None]], out: Path) -> Figures:
        if (out / FILE).exists():
            raise InputError(f"{out} holds a run, and a resumed one would measure nothing. Choose another --out.")

        async def watched() -> None:
            await work(servers, Watcher(watch.start, watch.advance))

        with simulate(self.slots, self._compression) as servers:
            watch = _Stopwatch(servers, self.watcher)
            Job(watched()).wait()
            counts = servers.counts()
        settings = config.load_settings(self.given, self.file)
        trial = figures.Trial(
            simulated=tuple(part for part in PARTS if part not in self.real),
            preset=settings.preset,
            rates={
                x: 60 / service_config.interval(x, settings.http)
                for x in settings.web_providers
                if settings.uses_web or "web" not in self.real
            },
            slots=self.slots,
            compression=self._compression,
            claims=watch.claims,
            failed=watch.failed,
            startup_seconds=watch.began - watch.made,
            seconds=watch.ended - watch.began,
            counts=counts,
        )
        with RunReader(out) as record:
            plain = figures.figures(trial, record)
        # The actors of a cluster that was joined are not among this process's children.
        return plain if settings.ray_address else figures.with_costs(plain, watch.meter, ray_connection.cores())

    @functools.cached_property
    def _compression(self) -> float:
        """A real server cannot be hurried."""
        return 1 if self.real else workload.COMPRESSION

    def _given(self, servers: Servers) -> dict[str, object]:
        """The user's settings, but for the addresses of what is simulated."""
        own, given = config.load_settings(self.given, self.file), dict(self.given)
        if "web" not in self.real:
            given |= {**servers.web_settings(own), "corpus": [], "media.providers": []}
        if "model" not in self.real and own.preset != "fast":
            roles = {name: workload.MODEL for name in ("search_model", "judge") if getattr(own, name) != LOCAL}
            given |= {**servers.model_settings, **roles}
        return given

    def _simulated_pools(self, pools: Sequence[actor_pools.Pool]) -> list[actor_pools.Pool]:
        """Every actor is waited for, so that none is still starting when the clock runs."""
        pools = pools if "encoders" in self.real else encoders.simulated(pools, self._compression)
        pools = pools if "web" in self.real else web_actor.simulated(pools)
        return [dataclasses.replace(pool, prepares=True) for pool in pools]
