"""The actor that holds the tools for pictures, video and sound. Each tool loads when it is first needed."""

import functools
from collections.abc import Callable
from typing import TYPE_CHECKING, TypeVar

from msgspec.structs import replace

from factwright_cluster.runtime.actor import Actor, Outcome
from factwright_cluster.services.gate import GatePacer
from factwright_core.domain.media import Candidates, Comparison, Place, Still
from factwright_core.errors import InputError
from factwright_core.messages.journal import Spend
from factwright_core.messages.media import (
    CompareMedia,
    Downloaded,
    DownloadMedia,
    Inspection,
    InspectMedia,
    Lettering,
    LocateStill,
    Opened,
    OpenMedia,
    ReadLettering,
    SearchStill,
    Speech,
    Transcribe,
)
from factwright_core.runtime.context import Context, Peers
from factwright_core.runtime.parts import Part, Runner
from factwright_core.settings.setup import Setup

if TYPE_CHECKING:
    from factwright_providers.media.tools import MediaTools

R = TypeVar("R")

_SEARCH, _FETCH = Spend(searches=1), Spend(fetches=1)


class VisionActor(Actor):
    def __init__(self, setup: Setup, peers: Peers, *own: Part) -> None:
        super().__init__(setup, peers)
        self._detectors = [Runner(part.name, part.load) for part in own]

    @functools.cached_property
    def _tools(self) -> "MediaTools":
        from factwright_providers.media.tools import MediaTools

        return MediaTools(self.settings)

    async def on_download(self, ctx: Context, message: DownloadMedia) -> Downloaded:
        async def live() -> Outcome[Downloaded]:
            got = await self._tools.web.download(message.url, GatePacer(ctx))
            digest = None if got.problem else await ctx.store(got.data)
            reply = Downloaded(digest=digest, problem=got.problem, redirects=got.redirects)
            return Outcome(reply, _FETCH, got.problem or None)

        return await self.perform(ctx, message, live, _FETCH)

    async def on_search(self, ctx: Context, message: SearchStill) -> Candidates:
        async def live() -> Outcome[Candidates]:
            jpeg = await ctx.load(message.digest)
            found = await self._tools.search(message.provider, jpeg, GatePacer(ctx, optional=True))
            problem = None if found.answered else f"{found.outcome}: {found.detail}"
            return Outcome(found, None if found.skipped else _SEARCH, problem)

        return await self.perform(ctx, message, live, _SEARCH)

    async def on_open(self, ctx: Context, message: OpenMedia) -> Opened:
        async def live() -> Outcome[Opened]:
            try:
                frames = await self._use(ctx, self._tools.stills, message.digest)
            except InputError as error:  # not kept, so that a resume with a higher limit tries again
                return Outcome(Opened(problem=str(error)), problem=str(error))
            return Outcome(Opened(stills=tuple([Still(await ctx.store(x.jpeg), x.seconds) for x in frames])))

        return await self.perform(ctx, message, live)

    async def on_inspect(self, ctx: Context, message: InspectMedia) -> Inspection:
        from factwright_providers.media import detectors

        async def live() -> Inspection:
            tools = self._tools
            found, media = await self._use(ctx, lambda data: (tools.inspect(data), tools.decode(data)), message.digest)
            return replace(found, detections=await detectors.detect(self._detectors, media))

        return await self.record(ctx, message, live)

    async def on_read(self, ctx: Context, message: ReadLettering) -> tuple[Lettering, ...]:
        return await self.record(ctx, message, lambda: self._use(ctx, self._tools.lettering, message.digest))

    async def on_transcribe(self, ctx: Context, message: Transcribe) -> Speech:
        transcribe = functools.partial(
            self._tools.transcribe, name=message.model, start=message.start, seconds=message.seconds
        )

        async def live() -> Outcome[Speech]:
            try:
                return Outcome(await self._use(ctx, transcribe, message.digest))
            except InputError as error:
                return Outcome(Speech(problem=str(error)), problem=str(error))

        return await self.perform(ctx, message, live)

    async def on_compare(self, ctx: Context, message: CompareMedia) -> Comparison:
        files = message.digest, message.candidate
        return await self.record(ctx, message, lambda: self._use(ctx, self._tools.compare, *files))

    async def on_locate(self, ctx: Context, message: LocateStill) -> tuple[Place, ...]:
        return await self.record(ctx, message, lambda: self._use(ctx, self._tools.locate, message.digest))

    async def close(self) -> None:
        if "_tools" in vars(self):
            await self._tools.close()

    async def _use(self, ctx: Context, tool: Callable[..., R], *digests: str) -> R:
        files = [await ctx.load(digest) for digest in digests]
        return await self.compute(lambda: tool(*files))
