"""Looks claims up in the desk's archive. Lives on the background loop."""

from collections.abc import Sequence

import msgspec
from msgspec.structs import replace

from factwright import inputs
from factwright.engine import Engine, folder_or_scratch
from factwright_cluster.runtime import actor_pools, driver, match_driver
from factwright_core.domain.archive import Match
from factwright_core.domain.claims import Claim
from factwright_core.errors import FactwrightError, InputError
from factwright_core.messages.wire import Header
from factwright_core.runtime.context import Context
from factwright_core.settings import Settings
from factwright_record.run_folder import open_record


class Matched(msgspec.Struct, frozen=True, omit_defaults=True):
    id: str | int
    matches: tuple[Match, ...]
    error: str | None = None


def engine(settings: Settings) -> Engine:
    """Only what matching needs, so that no corpus, search provider or judge has to be set up."""
    settings = inputs.with_servers(replace(settings, search_model=None, judge=None))
    inputs.verify_leaks(settings)
    inputs.make_cache(settings)
    sites = inputs.fact_checkers(settings.search.fact_checkers)
    pools = [*actor_pools.services(settings, lazy=True), *actor_pools.archive(settings), *actor_pools.readers(settings)]
    return Engine(replace(inputs.bare_setup(settings), fact_checkers=sites), pools)


async def match(engine: Engine, claims: Sequence[Claim]) -> list[Matched]:
    settings, found = engine.setup.settings, dict[str, Matched]()
    if not settings.archive:
        raise InputError("There is no archive to look in. Give --archive, with a file or folder of fact-checks.")
    actors = await engine.actors(any(claim.media for claim in claims))
    with folder_or_scratch(None) as folder, open_record(folder, small=True):
        run = Context(actors, Header(run=str(folder), new_run=True))

        async def one(claim: Claim) -> None:
            try:
                found[claim.id] = Matched(claim.id, await match_driver.match(run, engine.setup, claim))
            except Exception as error:
                found[claim.id] = Matched(claim.id, (), driver.failure(error))

        await driver.work_through(run, claims, one, settings.claims_at_once)
    return [found[claim.id] for claim in claims]


async def match_one(engine: Engine, claim: Claim) -> list[Match]:
    (found,) = await match(engine, [claim])
    if found.error:
        raise FactwrightError(found.error)
    return list(found.matches)
