"""The actor that owns Qdrant and the corpus."""

import asyncio
import functools
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from typing import TypeVar

from factwright_cluster.actor import Actor, Outcome
from factwright_core import urls, vectors
from factwright_core.context import Context, Peers
from factwright_core.inference import EmbedForIndex
from factwright_core.pages import Fetched, Page, ReadCorpus, Results, SearchCorpus
from factwright_core.setup import Prepare, Setup
from factwright_core.wire import Header
from factwright_providers import corpus, index

T = TypeVar("T")

_BATCH = 512


@dataclass(frozen=True)
class _Library:
    pages: dict[str, Page]
    index: index.CorpusIndex
    warnings: tuple[str, ...]


class Indexing(Actor):
    def __init__(self, setup: Setup, peers: Peers) -> None:
        super().__init__(setup, peers)
        self._thread = ThreadPoolExecutor(1)
        self._opening: asyncio.Task[_Library] | None = None

    async def on_prepare(self, ctx: Context, message: Prepare) -> tuple[str, ...]:
        return (await self._library(ctx)).warnings

    async def on_search(self, ctx: Context, message: SearchCorpus) -> Results:
        async def live() -> Outcome[Results]:
            search = (await self._library(ctx)).index.search
            (vector,) = vectors.unpack(await ctx.call(EmbedForIndex(texts=(message.query,), query=True)))
            hits = await self._compute(lambda: search(message.query, vector, message.limit, message.until))
            return Outcome(Results(outcome="ok" if hits else "empty", hits=tuple(hits)))

        return await self.perform(ctx, message, live)

    async def on_read(self, ctx: Context, message: ReadCorpus) -> Fetched:
        async def live() -> Outcome[Fetched]:
            page = (await self._library(ctx)).pages.get(urls.canonical(message.url))
            return Outcome(Fetched(page=page, problem="" if page else "not in the corpus"))

        return await self.perform(ctx, message, live)

    async def close(self) -> None:
        if self._opening and self._opening.done() and not self._opening.exception():
            self._opening.result().index.close()

    async def _library(self, ctx: Context) -> _Library:
        """Opened by the first message, which after a restart is not `Prepare`."""
        self._opening = self._opening or asyncio.create_task(self._open(Context(ctx.peers, Header())))
        return await asyncio.shield(self._opening)

    async def _open(self, ctx: Context) -> _Library:
        settings = self.settings
        pages, warnings = await self._compute(lambda: corpus.read_corpus(settings.corpus, settings.cache))
        passages = await self._compute(
            lambda: index.CorpusIndex(index.connect(settings), index.collection_name(settings), [*pages.values()])
        )
        missing = await self._compute(passages.prune)
        for start in range(0, len(missing), _BATCH):
            batch = missing[start : start + _BATCH]
            rows = await ctx.call(EmbedForIndex(texts=tuple(passage.indexed for passage in batch)))
            await self._compute(functools.partial(passages.add, batch, vectors.unpack(rows)))
        return _Library(pages, passages, tuple(warnings))

    async def _compute(self, work: Callable[[], T]) -> T:
        return await asyncio.get_running_loop().run_in_executor(self._thread, work)
