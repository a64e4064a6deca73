"""The same actors and the same bytes as on Ray, in one process."""

import contextlib
import functools
import pkgutil
from unittest import mock

from factwright.config import load_settings
from factwright.engine import Batch, Engine
from factwright.inputs import load_setup
from factwright.progress import Watcher
from factwright_cluster.runtime import actor_pools, ray_actors
from factwright_core.domain.claims import Claim
from factwright_providers.encoders.text import Encoders

_shared_encoders = functools.cache(Encoders)


class Handle:
    def __init__(self, pool, setup, handles):
        self.actor = pkgutil.resolve_name(pool.actor)(setup, actor_pools.Actors(handles), *pool.arguments)
        if hasattr(self.actor, "_encoders"):  # real encoders, loaded once for all tests
            self.actor._encoders = _shared_encoders(setup.settings.encoders)

    async def send(self, data):
        return await self.actor.receive(data)


@contextlib.asynccontextmanager
async def start_in_process(setup, pools):
    actors = actor_pools.assemble(setup, pools, Handle)
    try:
        yield actors
    finally:
        for pool in pools:
            for handle in actors.handles[pool.role]:
                await handle.actor.close()


def without_ray():
    """While this is entered, commands and the API start their actors in this process."""
    return mock.patch.object(ray_actors, "start_actors", start_in_process)


async def run_claims(claims, out, **given):
    """Checks claims, or bare texts, as `factwright run` would, and returns the results in order."""
    settings = load_settings(given)
    engine = Engine(load_setup(settings))
    claims = [x if isinstance(x, Claim) else Claim(id=str(n), text=x) for n, x in enumerate(claims)]
    try:
        with without_ray():
            return await engine.run(Batch.of(claims, settings), out, None, Watcher())
    finally:
        await engine.close()
