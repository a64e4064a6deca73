"""The one writer of each run's record."""

import asyncio
import functools
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

from factwright_cluster.actor import Actor
from factwright_cluster.store import Store
from factwright_core.context import Context, Peers
from factwright_core.errors import FactwrightError
from factwright_core.records import AskTotals, CloseRun, Commit, Finish, GetBlob, Note, PutBlob, Recall, Totals
from factwright_core.results import Result
from factwright_core.setup import Setup

if TYPE_CHECKING:
    from factwright_cluster.forwarding import Forwarder

T = TypeVar("T")
Job = tuple[Callable[[Store], Any], asyncio.Future[Any]]


class Journal(Actor):
    """Whatever arrives during one disk write goes into the next, and is answered when that is durable."""

    obeys_deadlines = False

    def __init__(self, setup: Setup, peers: Peers) -> None:
        super().__init__(setup, peers)
        self._stores: dict[str, Store] = {}
        self._waiting: dict[str, list[Job]] = {}
        self._writer: asyncio.Task[None] | None = None
        self._forwarders: dict[str, Forwarder] = {}

    async def on_recall(self, ctx: Context, message: Recall) -> bytes | None:
        return await self._do(ctx, lambda store: store.recall(message.key))

    async def on_commit(self, ctx: Context, message: Commit) -> bytes | None:
        done = self._submit(ctx, lambda store: store.commit(ctx.header.claim, message))
        if self.settings.otlp_endpoint:  # a callback, because the commit goes through even if its sender gives up
            forward = self._forwarder(self.settings.otlp_endpoint, ctx.header.run).add
            done.add_done_callback(lambda _: done.exception() or forward(ctx.header.claim, message.span))
        return await asyncio.shield(done)

    async def on_note(self, ctx: Context, message: Note) -> None:
        await self._do(ctx, lambda store: store.put_note(ctx.header.claim, message.name, message.body))

    async def on_put(self, ctx: Context, message: PutBlob) -> str:
        return await self._do(ctx, lambda store: store.put_blob(message.data))

    async def on_get(self, ctx: Context, message: GetBlob) -> bytes:
        return await self._do(ctx, lambda store: store.blob(message.digest))

    async def on_finish(self, ctx: Context, message: Finish) -> Result:
        return await self._do(ctx, lambda store: store.finish(message.result))

    async def on_totals(self, ctx: Context, message: AskTotals) -> Totals:
        return await self._do(ctx, lambda store: Totals(store.spend(ctx.header.claim), store.spend()))

    async def on_close(self, ctx: Context, message: CloseRun) -> str | None:
        await self._do(ctx, lambda store: None)
        await self.compute(lambda: self._close(ctx.header.run))
        forwarder = self._forwarders.pop(ctx.header.run, None)
        return await forwarder.close() if forwarder else None

    async def close(self) -> None:
        while self._forwarders:
            await self._forwarders.popitem()[1].close()

    def _forwarder(self, endpoint: str, run: str) -> "Forwarder":
        from factwright_cluster.forwarding import Forwarder

        if run not in self._forwarders:
            self._forwarders[run] = Forwarder(endpoint, run)
        return self._forwarders[run]

    async def _do(self, ctx: Context, job: Callable[[Store], T]) -> T:
        return await asyncio.shield(self._submit(ctx, job))

    def _submit(self, ctx: Context, job: Callable[[Store], T]) -> asyncio.Future[T]:
        done: asyncio.Future[T] = asyncio.get_running_loop().create_future()
        self._waiting.setdefault(ctx.header.run, []).append((job, done))
        if self._writer is None or self._writer.done():
            self._writer = asyncio.create_task(self._write())
        return done

    async def _write(self) -> None:
        while self._waiting:
            run = next(iter(self._waiting))
            jobs = self._waiting.pop(run)
            group = functools.partial(self._transact, run, [job for job, _ in jobs])
            try:
                replies = await self.compute(group)
            except Exception as error:
                for _, done in jobs:
                    done.set_exception(FactwrightError(f"{run}: the record cannot be written: {error}."))
            else:
                for (_, done), reply in zip(jobs, replies, strict=True):
                    done.set_result(reply)

    def _transact(self, run: str, jobs: list[Callable[[Store], Any]]) -> list[Any]:
        if run not in self._stores:
            self._stores[run] = Store(Path(run))
        store = self._stores[run]
        with store.transaction():
            return [job(store) for job in jobs]

    def _close(self, run: str) -> None:
        if store := self._stores.pop(run, None):
            store.close()
