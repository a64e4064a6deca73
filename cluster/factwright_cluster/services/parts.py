"""The actor that calls the user's own search providers and judges."""

from factwright_cluster.runtime.actor import Actor, Outcome
from factwright_core.errors import PartError
from factwright_core.messages.journal import Spend
from factwright_core.messages.parts import Judgement, JudgeOwn, SearchOwn
from factwright_core.messages.retrieval import Results
from factwright_core.runtime.context import Context, Peers
from factwright_core.runtime.parts import Part, Runner
from factwright_core.runtime.tasks import together
from factwright_core.settings.setup import Prepare, Setup
from factwright_providers import own_parts

_SEARCH = Spend(searches=1)


class PartsActor(Actor):
    def __init__(self, setup: Setup, peers: Peers, *parts: Part) -> None:
        super().__init__(setup, peers)
        self._runners = {part.name: Runner(part.name, part.load) for part in parts}

    async def on_prepare(self, ctx: Context, message: Prepare) -> tuple[str, ...]:
        await together(runner.prepare() for runner in self._runners.values())
        return ()

    async def on_search(self, ctx: Context, message: SearchOwn) -> Results:
        async def live() -> Outcome[Results]:
            try:
                return Outcome(await own_parts.search(self._runners[message.provider], message), _SEARCH)
            except PartError as error:
                return Outcome(Results(outcome="failed", detail=str(error)), _SEARCH, str(error))

        return await self.perform(ctx, message, live, _SEARCH)

    async def on_judge(self, ctx: Context, message: JudgeOwn) -> Judgement:
        async def live() -> Outcome[Judgement]:
            try:
                return Outcome(await own_parts.judge(self._runners[message.judge], message.case))
            except PartError as error:
                return Outcome(Judgement(problem=str(error)), problem=str(error))

        return await self.perform(ctx, message, live)
