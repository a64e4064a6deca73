"""The actor that owns the index of the desk's earlier fact-checks."""

import asyncio
import contextlib
import functools
from pathlib import Path
from typing import TYPE_CHECKING

from msgspec.structs import replace

from factwright_cluster.runtime.actor import Actor
from factwright_core.domain.archive import FactCheck
from factwright_core.messages import vectors, wire
from factwright_core.messages.archive import Nearby, SearchArchive, SearchArchiveMedia
from factwright_core.messages.encoders import EmbedForIndex
from factwright_core.messages.wire import Header
from factwright_core.runtime.context import Context, Peers
from factwright_core.settings.sections import GRANITE
from factwright_core.settings.setup import Prepare, Setup
from factwright_providers.index import archive_index, archive_snapshot, qdrant

if TYPE_CHECKING:
    from factwright_providers.media.index import PictureIndex

_BATCH = 256


class ArchiveActor(Actor):
    """Before each search, it takes in whatever the snapshot has gained."""

    def __init__(self, setup: Setup, peers: Peers) -> None:
        super().__init__(setup, peers)
        self._held, self._updating = contextlib.ExitStack(), asyncio.Lock()
        self._indexed: float | None = None
        self._pictures_indexed: float | None = None
        """These two are times of the snapshot."""

    async def on_prepare(self, ctx: Context, message: Prepare) -> tuple[str, ...]:
        await self._catch_up(ctx)
        return await self.compute(self._sync_pictures) if message.media else ()

    async def on_search(self, ctx: Context, message: SearchArchive) -> tuple[Nearby, ...]:
        async def live() -> tuple[Nearby, ...]:
            await self._catch_up(ctx)
            embed = EmbedForIndex(texts=(message.query,), query=True, model=GRANITE)
            (vector,) = vectors.unpack(await ctx.call(embed))
            found = await self.compute(lambda: self._index.search(message, vector))
            return tuple(replace(x, check=_without_paths(x.check)) for x in found)

        return await self.record(ctx, message, live)

    async def on_search_media(self, ctx: Context, message: SearchArchiveMedia) -> tuple[FactCheck, ...]:
        def find(data: bytes) -> tuple[FactCheck, ...]:
            from factwright_providers.media.decoding import decode

            self._sync_pictures()
            copies = self._pictures.find(decode(data, "media", self.settings.media))
            return tuple(_without_paths(self._index.checks[key]) for key in dict.fromkeys(x.url for x in copies))

        async def live() -> tuple[FactCheck, ...]:
            await self._catch_up(ctx)
            if not any(check.media for check in self._index.checks.values()):
                return ()
            return await self.compute(functools.partial(find, await ctx.load(message.digest)))

        return await self.record(ctx, message, live)

    async def close(self) -> None:
        await self.compute(self._held.close)

    async def _catch_up(self, ctx: Context) -> None:
        async with self._updating:
            if (changed := archive_snapshot.changed(self.settings)) == self._indexed:
                return
            missing = await self.compute(lambda: self._index.update(archive_snapshot.read(self.settings)))
            for batch in (missing[start : start + _BATCH] for start in range(0, len(missing), _BATCH)):
                embed = EmbedForIndex(texts=tuple(map(archive_index.indexed, batch)), model=GRANITE)
                rows = vectors.unpack(await Context(ctx.peers, Header()).call(embed))
                await self.compute(functools.partial(self._index.add, batch, rows))
            self._indexed = changed

    def _sync_pictures(self) -> tuple[str, ...]:
        """Returns what had to be left out."""
        entries = [(key, path) for key, check in self._index.checks.items() for path in check.media]
        if not entries or self._pictures_indexed == self._indexed:
            return ()
        problems, self._pictures_indexed = self._pictures.sync(entries).problems, self._indexed
        return problems

    @functools.cached_property
    def _index(self) -> archive_index.ArchiveIndex:
        points = qdrant.connect(self.settings.qdrant_url, self._folder)
        return archive_index.ArchiveIndex(self._held.enter_context(contextlib.closing(points)))

    @functools.cached_property
    def _pictures(self) -> "PictureIndex":
        from factwright_providers.media.index import PictureIndex

        client = qdrant.connect_client(self.settings.qdrant_url, self._folder)
        self._held.callback(client.close)
        return PictureIndex(client, f"{self._folder.name}-media", self.settings.media)

    @property
    def _folder(self) -> Path:
        return archive_snapshot.folder(self.settings)


def _without_paths(check: FactCheck) -> FactCheck:
    return replace(check, media=tuple(wire.digest(path.encode()) for path in check.media))
