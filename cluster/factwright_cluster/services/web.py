"""The actor that searches and fetches the web, and reads documents."""

import functools

from factwright_cluster.runtime.actor import Actor, Outcome
from factwright_cluster.services.gate import GatePacer
from factwright_core.messages.journal import Spend
from factwright_core.messages.retrieval import Fetched, FetchPage, ReadFile, Results, SearchWeb
from factwright_core.runtime.context import Context
from factwright_providers.reading import UnreadableError, worker
from factwright_providers.web.client import Web

_SEARCH, _FETCH = Spend(searches=1), Spend(fetches=1)


class WebActor(Actor):
    @functools.cached_property
    def _web(self) -> Web:
        return Web(self.settings)

    async def on_search(self, ctx: Context, message: SearchWeb) -> Results:
        async def live() -> Outcome[Results]:
            results = await self._web.search(message, GatePacer(ctx, optional=True))
            problem = None if results.answered else f"{results.outcome}: {results.detail}"
            return Outcome(results, None if results.skipped else _SEARCH, problem)

        return await self.perform(ctx, message, live, _SEARCH)

    async def on_fetch(self, ctx: Context, message: FetchPage) -> Fetched:
        async def live() -> Outcome[Fetched]:
            fetched = await self._web.fetch(message, GatePacer(ctx))
            return Outcome(fetched, _FETCH, fetched.problem if fetched.passing else None)

        return await self.perform(ctx, message, live, _FETCH)

    async def on_read(self, ctx: Context, message: ReadFile) -> Fetched:
        async def live() -> Fetched:
            try:
                return Fetched(page=await worker.read(await ctx.load(message.digest), f"file{message.suffix}", ""))
            except UnreadableError as error:
                return Fetched(problem=str(error))

        return await self.record(ctx, message, live)

    async def close(self) -> None:
        if "_web" in vars(self):
            await self._web.close()
