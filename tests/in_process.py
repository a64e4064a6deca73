"""The same actors and the same bytes as on Ray, in one process."""

import functools
import importlib

from factwright.config import load_settings
from factwright.inputs import load_setup
from factwright_cluster import driver, team
from factwright_cluster.folder import open_run
from factwright_core.claims import Claim
from factwright_core.labels import load_scheme
from factwright_providers.encoders import Encoders

_shared_encoders = functools.cache(Encoders)


class Member:
    def __init__(self, pool, setup, members):
        module, _, name = pool.actor.partition(".")
        self.actor = getattr(importlib.import_module(f"factwright_cluster.{module}"), name)(setup, team.Team(members))
        if pool.role == "encoders":  # real encoders, loaded once for all tests
            self.actor._encoders = _shared_encoders(setup.settings.encoders)

    async def send(self, data):
        return await self.actor.receive(data)


async def run_claims(claims, out, **given):
    """Checks claims, or bare texts, as `factwright run` would, and returns the results in order."""
    from factwright import results

    settings = load_settings(given)
    setup = load_setup(settings)
    claims = [x if isinstance(x, Claim) else Claim(id=str(n), text=x) for n, x in enumerate(claims)]
    actors = team.assemble(setup, Member)
    try:
        with open_run(out, setup, load_scheme(settings.labels or "default"), claims) as folder:
            await team.prepare(actors, settings, any(claim.media for claim in claims))
            await driver.drive(actors, settings, folder, lambda result: None)
    finally:
        for members in actors.members.values():
            for member in members:
                await member.actor.close()
    return results(out)
