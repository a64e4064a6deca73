"""The actor that holds the text encoders."""

from collections.abc import Callable
from typing import TypeVar

from factwright_cluster.actor import Actor
from factwright_core import vectors
from factwright_core.context import Context, Peers
from factwright_core.inference import Embed, EmbedForIndex, Entail, Rerank, Vectors
from factwright_core.results import Entailment
from factwright_core.setup import Prepare, Setup
from factwright_core.wire import Effect
from factwright_providers.encoders import Encoders

R = TypeVar("R")


class Encoding(Actor):
    def __init__(self, setup: Setup, peers: Peers) -> None:
        super().__init__(setup, peers)
        self._encoders = Encoders(self.settings.encoders)

    async def on_prepare(self, ctx: Context, message: Prepare) -> tuple[str, ...]:
        await self.compute(self._encoders.load)
        return ()

    async def on_embed(self, ctx: Context, message: Embed) -> Vectors:
        return await self._record(ctx, message, lambda: self._embed(message))

    async def on_embed_for_index(self, ctx: Context, message: EmbedForIndex) -> Vectors:
        return await self.compute(lambda: self._embed(message))

    async def on_rerank(self, ctx: Context, message: Rerank) -> tuple[float, ...]:
        return await self._record(ctx, message, lambda: self._encoders.rerank(message.query, message.texts))

    async def on_entail(self, ctx: Context, message: Entail) -> tuple[Entailment, ...]:
        return await self._record(
            ctx, message, lambda: self._encoders.entail(message.statement, message.texts, message.english)
        )

    def _embed(self, message: Embed | EmbedForIndex) -> Vectors:
        return vectors.pack(self._encoders.embed(message.texts, message.query))

    async def _record(self, ctx: Context, effect: Effect[R], work: Callable[[], R]) -> R:
        return await self.record(ctx, effect, lambda: self.compute(work))
