"""The actor that holds the text encoders."""

import functools
from collections.abc import Sequence
from typing import Any

import numpy as np

from factwright_cluster.runtime.actor import Actor
from factwright_cluster.services.batching import Batcher
from factwright_core.domain.results import Entailment
from factwright_core.messages import vectors
from factwright_core.messages.encoders import Embed, EmbedForIndex, Entail, Rerank, Vectors
from factwright_core.runtime.context import Context, Peers
from factwright_core.settings.setup import Prepare, Setup
from factwright_providers.encoders.text import Encoders

_REMEMBERED = 8192
"""Texts."""


class EncoderActor(Actor):
    def __init__(self, setup: Setup, peers: Peers) -> None:
        super().__init__(setup, peers)
        self._encoders = Encoders(self.settings.encoders)
        self._batcher = Batcher(self.compute, lambda: self._encoders.shares_batches)
        self._recent: dict[tuple[str, ...], Vectors] = {}
        """Blueprints' examples recur in checks that share no record. Queries are not kept."""

    async def on_prepare(self, ctx: Context, message: Prepare) -> tuple[str, ...]:
        await self.compute(self._encoders.load)
        return ()

    async def on_embed(self, ctx: Context, message: Embed) -> Vectors:
        embed = self._embed if message.query or message.model else self._embed_or_recall
        return await self.record(ctx, message, lambda: embed(ctx, message))

    async def on_embed_for_index(self, ctx: Context, message: EmbedForIndex) -> Vectors:
        return await self._embed(ctx, message)

    async def on_rerank(self, ctx: Context, message: Rerank) -> tuple[float, ...]:
        async def live() -> tuple[float, ...]:
            pairs = [(message.query, text) for text in message.texts]
            return tuple(await self._batcher.submit(Rerank, pairs, self._encoders.rerank_pairs, _urgent(ctx)))

        return await self.record(ctx, message, live)

    async def on_entail(self, ctx: Context, message: Entail) -> tuple[Entailment, ...]:
        async def live() -> tuple[Entailment, ...]:
            pairs = [(text, message.statement) for text in message.texts]
            name = self.setup_at(ctx.header.effort).settings.encoders.nli(message.english)
            work = functools.partial(self._encoders.entail_pairs, name=name)
            return tuple(await self._batcher.submit((Entail, name), pairs, work, _urgent(ctx)))

        return await self.record(ctx, message, live)

    async def _embed(self, ctx: Context, message: Embed | EmbedForIndex) -> Vectors:
        def embed(texts: Sequence[str]) -> list[Any]:
            return list(self._encoders.embed(texts, message.query, message.model))

        rows = await self._batcher.submit((Embed, message.query, message.model), message.texts, embed, _urgent(ctx))
        return vectors.pack(np.array(rows))

    async def _embed_or_recall(self, ctx: Context, message: Embed) -> Vectors:
        found = self._recent.pop(message.texts, None) or await self._embed(ctx, message)
        self._recent[message.texts] = found
        while sum(map(len, self._recent)) > _REMEMBERED:
            del self._recent[next(iter(self._recent))]
        return found


def _urgent(ctx: Context) -> bool:
    return ctx.header.effort == "fast"
