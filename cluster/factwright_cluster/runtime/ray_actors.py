"""Pools of actors on Ray."""

import asyncio
import contextlib
import functools
import os
import pkgutil
import secrets
import tempfile
import time
from collections.abc import AsyncIterator, Callable, Collection, Sequence
from typing import Any, cast

from factwright_cluster.runtime import local_ray
from factwright_cluster.runtime.actor_pools import Actors, Handle, Pool, assemble
from factwright_cluster.runtime.bundling import Answers, Bundler
from factwright_cluster.runtime.ray_connection import connected, cores, init_worker
from factwright_core.errors import FactwrightError, InputError
from factwright_core.messages import wire
from factwright_core.runtime.parts import Part
from factwright_core.runtime.tasks import cancel
from factwright_core.settings.setup import Prepare, Setup

_GPU_SHARE = 0.1
_RETRIES = 5
_RELOCATION = 180


class RayHandle:
    """Passed between processes as its name: Ray cannot promise to restart an actor that was given handles."""

    def __init__(self, name: str, bundled: Collection[str] = (), create: Callable[[], Any] | None = None) -> None:
        self.name, self._bundled, self._create = name, bundled, create
        self._actor: Any = None
        self._bundler = Bundler(functools.partial(self._call, "receive_all"))

    def __reduce__(self) -> tuple[type, tuple[str, Collection[str]]]:
        return RayHandle, (self.name, self._bundled)

    async def send(self, data: bytes) -> bytes:
        if self._bundled and wire.decode(data, wire.Envelope).kind in self._bundled:
            return await self._bundler.send(data)
        return cast(bytes, await self._call("receive", data))

    async def _call(self, method: str, argument: object) -> Any:
        """Ray's own retries can run out before it has noticed that a node is gone, and moved its actors."""
        import ray

        patience = time.monotonic() + _RELOCATION
        while True:
            call = getattr(self.start(), method).remote(argument)
            try:
                return await call
            except asyncio.CancelledError:
                ray.cancel(call, recursive=False)  # each actor cancels its own calls, but not its last commits
                raise
            except ray.exceptions.RayActorError as error:
                if not isinstance(error, ray.exceptions.ActorUnavailableError) or time.monotonic() > patience:
                    raise FactwrightError(f"an actor died and did not come back: {error}") from None
            await asyncio.sleep(1)

    def start(self) -> Any:
        """Ray's handle. In the process that owns the pools, the first use makes the actor."""
        import ray

        self._actor = self._actor or (self._create() if self._create else ray.get_actor(self.name))
        return self._actor

    def stop(self) -> None:
        import ray

        self._create = None
        if self._actor:
            ray.kill(self._actor)


class Host:
    """The body of every Ray actor."""

    def __init__(self, pool: Pool, setup: Setup, handles: dict[str, list[Handle]], threads: int | None) -> None:
        if threads:
            os.environ["OMP_NUM_THREADS"] = str(threads)
            os.environ.setdefault("GOMP_SPINCOUNT", "10000")  # spinning for long starves the other actors
        init_worker()
        import ray

        self._actor = pkgutil.resolve_name(pool.actor)(setup, Actors(handles), *pool.arguments)
        if ray.get_runtime_context().was_current_actor_reconstructed:
            self._actor.performed = None

    async def receive(self, data: bytes) -> bytes:
        reply: bytes = await self._actor.receive(data)
        return reply

    async def receive_all(self, bundle: Sequence[bytes]) -> Answers:
        answers: Answers = await self._actor.receive_all(bundle)
        return answers


@contextlib.asynccontextmanager
async def start_actors(setup: Setup, pools: Sequence[Pool]) -> AsyncIterator[Actors]:
    """Enter this on a thread that outlives the block: Ray's processes die with the thread that started them."""
    with connected(setup.settings.ray_address):
        import ray

        all_cores = max(cores(), int(ray.cluster_resources().get("CPU", 0)))
        actors = assemble(setup, pools, _spawn, all_cores)
        handles = [(pool, cast(RayHandle, handle)) for pool in pools for handle in actors.handles[pool.role]]
        try:
            await _start([(pool, x) for pool, x in handles if not (pool.for_media or pool.on_demand)], all_cores)
            yield actors
        finally:
            for _, handle in reversed(handles):  # callers first, or Ray reports their lost calls
                handle.stop()


async def _start(handles: Sequence[tuple[Pool, RayHandle]], all_cores: int) -> None:
    """The encoders take longest, so they begin to load at once, and the other actors leave them a core until they
    have. What fails here fails again in `prepare`, or in the first call."""
    prepare = wire.seal(wire.Header(), Prepare())
    slowest = [handle for pool, handle in handles if pool.role == "encoders" and pool.prepares]
    loading = [asyncio.ensure_future(handle.start().receive.remote(prepare)) for handle in slowest]
    calls, spare = list(loading), max(2, all_cores)
    try:
        for _, handle in handles:
            while not all(x.done() for x in loading) and len(busy := [x for x in calls if not x.done()]) >= spare:
                await asyncio.wait(busy, return_when=asyncio.FIRST_COMPLETED)
            if handle not in slowest:
                calls.append(asyncio.ensure_future(handle.start().__ray_ready__.remote()))
    finally:
        await cancel(calls)


def _spawn(pool: Pool, setup: Setup, handles: dict[str, list[Handle]]) -> Handle:
    import ray
    from ray.util.scheduling_strategies import NodeAffinitySchedulingStrategy

    node = ray.get_runtime_context().get_node_id()
    wants_gpu = pool.encodes and setup.settings.encoders.device in ("auto", "cuda")
    has_gpu = wants_gpu and ray.available_resources().get("GPU", 0) >= _GPU_SHARE
    if has_gpu and pool.beside_driver:
        has_gpu = any(x["NodeID"] == node and x["Resources"].get("GPU") for x in ray.nodes())
    # Ray gives each actor one compute thread, which would leave the encoders most of a machine idle.
    threads = int(os.environ.get("OMP_NUM_THREADS") or min(8, max(1, cores() // (pool.size or 1))))
    host: Any = ray.remote(type(pool.role, (Host,), {}))  # `ps` and Ray's dashboard show the class's name
    name = f"factwright-{pool.role}-{secrets.token_hex(6)}"
    actor = host.options(
        name=name,
        num_cpus=0,
        num_gpus=_GPU_SHARE if has_gpu else 0,
        max_restarts=-1,
        max_task_retries=_RETRIES,
        enable_task_events=False,  # the record has every call already
        max_concurrency=100_000,
        runtime_env=_environment([x for x in pool.arguments if isinstance(x, Part)]),
        scheduling_strategy=NodeAffinitySchedulingStrategy(node, soft=False) if pool.beside_driver else "SPREAD",
    )
    return RayHandle(
        name, pool.bundled, functools.partial(actor.remote, pool, setup, handles, threads if pool.encodes else None)
    )


def _environment(parts: Sequence[Part]) -> dict[str, Any] | None:
    """Takes the user's modules to a cluster's nodes. Ray itself uploads only those of a whole job, which may have
    begun before these were named."""
    if not (modules := sorted({path for part in parts for path in part.modules})) or local_ray.is_in_use():
        return None
    from ray._private.runtime_env.py_modules import upload_py_modules_if_needed
    from ray.exceptions import RuntimeEnvSetupError

    try:
        with tempfile.TemporaryDirectory() as scratch:
            return upload_py_modules_if_needed({"py_modules": modules}, True, scratch)
    except (RuntimeEnvSetupError, ValueError) as error:
        raise InputError(f"{error} Install the module on every node instead.") from None
