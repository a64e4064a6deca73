"""The web actor, with each of the user's providers answered by the simulated engine, at that provider's own rate."""

import dataclasses
import functools
from collections.abc import Sequence

from msgspec.structs import replace

from factwright_cluster.runtime.actor_pools import Pool
from factwright_cluster.services.web import WebActor
from factwright_core.messages.gate import Pacer
from factwright_core.messages.retrieval import Results, SearchWeb
from factwright_core.settings import Settings
from factwright_providers.web.client import Web
from factwright_providers.web.search.providers import Providers
from factwright_providers.web.service import Service


def simulated(pools: Sequence[Pool]) -> list[Pool]:
    actor = f"{__name__}.{SimulatedWebActor.__name__}"
    return [dataclasses.replace(pool, actor=actor) if pool.role == "web" else pool for pool in pools]


class _SimulatedWeb(Web):
    """The engine speaks as SearXNG does whoever it stands for, so no provider needs a key."""

    def __init__(self, settings: Settings) -> None:
        super().__init__(settings)
        self._stand_ins: dict[str, Providers] = {}
        for name in settings.web_providers:
            engine = Service("searxng", settings.http, self._transport)
            engine.base, engine.pace = f"{engine.base}/{name}", Service(name, settings.http, self._transport).pace
            self._stand_ins[name] = Providers({"searxng": engine})

    async def search(self, request: SearchWeb, pacer: Pacer) -> Results:
        return await self._stand_ins[request.provider].search(replace(request, provider="searxng"), pacer)


class SimulatedWebActor(WebActor):
    @functools.cached_property
    def _web(self) -> Web:
        return _SimulatedWeb(self.settings)
