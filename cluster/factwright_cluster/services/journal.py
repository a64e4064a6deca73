"""The one writer of each run's record."""

import asyncio
import functools
import math
import sqlite3
import time
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple, get_args

from factwright_cluster.runtime.actor import Actor
from factwright_cluster.runtime.bundling import Answers
from factwright_core.errors import InputError
from factwright_core.messages import wire
from factwright_core.messages.journal import (
    Append,
    AskTotals,
    CloseRun,
    Commit,
    Finish,
    GetBlob,
    PutBlob,
    Recall,
    Totals,
)
from factwright_core.messages.wire import Envelope, Header
from factwright_core.runtime.context import Context, Peers
from factwright_core.runtime.tasks import cancel
from factwright_core.settings.setup import Setup
from factwright_record.store import Store, unwritable

if TYPE_CHECKING:
    from factwright_cluster.services.span_forwarder import Forwarder

Request = Recall | Commit | Append | PutBlob | GetBlob | Finish | AskTotals

_REQUESTS: dict[str, Any] = {kind.__name__: kind for kind in get_args(Request)}
_IDLE = 5
"""Seconds after which a record is closed. A cancelled claim's last spans may come after `CloseRun`."""


class _Job(NamedTuple):
    header: Header
    request: Request | None
    """None only waits for those before it."""
    answer: asyncio.Future[bytes]


class JournalActor(Actor):
    """Whatever arrives during one disk write goes into the next, and is answered when that is durable.

    Every claim passes through here some fifty times, so a request gets no task or context of its own.
    """

    obeys_deadlines = False

    def __init__(self, setup: Setup, peers: Peers) -> None:
        super().__init__(setup, peers)
        self._stores: dict[str, Store] = {}
        self._waiting: dict[str, list[_Job]] = {}
        self._writer: asyncio.Task[None] | None = None
        self._forwarders: dict[str, Forwarder] = {}
        self._used: dict[str, float] = {}
        self._tidier: asyncio.Task[None] | None = None

    async def receive(self, data: bytes) -> bytes:
        if (envelope := wire.decode(data, Envelope)).kind not in _REQUESTS:
            return await super().receive(data)
        return await asyncio.shield(self._accept(envelope))

    async def receive_all(self, bundle: Sequence[bytes]) -> Answers:
        """A request goes through even if its sender gives up."""
        answers = [self._accept(wire.decode(data, Envelope)) for data in bundle]
        return await asyncio.shield(asyncio.gather(*answers, return_exceptions=True))

    async def on_close(self, ctx: Context, message: CloseRun) -> str | None:
        wire.open_answer(message, await asyncio.shield(self._submit(ctx.header, None)))
        return await self._forget(ctx.header.run)

    async def close(self) -> None:
        await cancel([self._tidier] if self._tidier else [])
        for run in list(self._used):
            await self._forget(run)

    async def _tidy(self) -> None:
        while self._used:
            await asyncio.sleep(_IDLE)
            for run in list(self._used):
                # Spans that have not arrived are owed a warning at `CloseRun`, for as long as that may come.
                owed = run in self._forwarders and self._forwarders[run].unsent
                idle = time.monotonic() - self._used.get(run, math.inf)
                if idle >= (self.settings.timeout if owed else _IDLE):
                    await self._forget(run)

    async def _forget(self, run: str) -> str | None:
        self._used.pop(run, None)
        forwarder = self._forwarders.pop(run, None)
        await self.compute(lambda: self._close(run))
        return await forwarder.close() if forwarder else None

    def _accept(self, envelope: Envelope) -> asyncio.Future[bytes]:
        return self._submit(envelope.header, wire.decode(envelope.body, _REQUESTS[envelope.kind]))

    def _submit(self, header: Header, request: Request | None) -> asyncio.Future[bytes]:
        job = _Job(header, request, asyncio.get_running_loop().create_future())
        self._waiting.setdefault(header.run, []).append(job)
        if self._writer is None or self._writer.done():
            self._writer = asyncio.create_task(self._write())
        return job.answer

    async def _write(self) -> None:
        while self._waiting:
            run = next(iter(self._waiting))
            await self._write_together(run, self._waiting.pop(run))
            self._used[run] = time.monotonic()
            if self._tidier is None or self._tidier.done():
                self._tidier = asyncio.create_task(self._tidy())

    async def _write_together(self, run: str, jobs: list[_Job]) -> None:
        """If the transaction fails, each job is tried alone, so that only one that is at fault fails."""
        try:
            replies = await self.compute(functools.partial(self._transact, run, jobs))
        except Exception as error:
            if len(jobs) > 1:
                for job in jobs:
                    await self._write_together(run, [job])
            elif isinstance(error, OSError | sqlite3.DatabaseError | InputError):
                jobs[0].answer.set_result(wire.refusal(unwritable(Path(run), error)))
            else:
                jobs[0].answer.set_exception(error)
        else:
            for job, reply in zip(jobs, replies, strict=True):
                job.answer.set_result(reply)
                if self.settings.otlp_endpoint:
                    self._forward(self.settings.otlp_endpoint, job)

    def _forward(self, endpoint: str, job: _Job) -> None:
        from factwright_cluster.services.span_forwarder import Forwarder

        run, request = job.header.run, job.request
        for span in [request.span] if isinstance(request, Commit) else getattr(request, "spans", ()):
            if run not in self._forwarders:
                self._forwarders[run] = Forwarder(endpoint, run)
            self._forwarders[run].add(job.header.claim, span)

    def _transact(self, run: str, jobs: list[_Job]) -> list[bytes]:
        if run not in self._stores:
            self._stores[run] = Store(Path(run))
        store = self._stores[run]
        with store.transaction():
            return [wire.answer(job.request and _carry_out(store, job.header.claim, job.request)) for job in jobs]

    def _close(self, run: str) -> None:
        if store := self._stores.pop(run, None):
            store.close()


def _carry_out(store: Store, claim: str, request: Request) -> object:
    match request:
        case Commit():
            return store.commit(claim, request)
        case Append():
            for span in request.spans:
                store.commit(claim, Commit(span=span))
            for name, body in request.notes.items():
                store.put_note(claim, name, body)
            for file in request.files:
                store.put_blob(file)
        case Recall():
            return store.recall(request.key)
        case PutBlob():
            store.put_blob(request.blob)
        case GetBlob():
            return store.blob(request.digest)
        case Finish():
            return store.finish(request.result)
        case AskTotals():
            return Totals(store.spend(claim), store.spend())
    return None
