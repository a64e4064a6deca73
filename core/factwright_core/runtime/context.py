"""An agent's only way to the world. Whatever passes through it is traced, and effects are recorded."""

import asyncio
import contextlib
from collections.abc import AsyncIterator, Awaitable, Callable
from dataclasses import dataclass
from typing import Protocol, TypeVar

from msgspec.structs import replace

from factwright_core.messages import wire
from factwright_core.messages.journal import Append, Attributes, Blob, Commit, GetBlob, PutBlob, Recall, Span
from factwright_core.messages.wire import Effect, Header, Message
from factwright_core.runtime import tracing

R = TypeVar("R")


class Peers(Protocol):
    async def send(self, role: str, data: bytes, key: str | None) -> bytes:
        """Delivers an envelope to an actor of the pool `role`: the same actor for the same `key`."""


@dataclass(frozen=True)
class Context:
    peers: Peers
    header: Header
    _ended: list[Span] | None = None
    """Inside a step: the spans that wait to go to the journal together, with a note or with the outermost step's."""

    async def call(self, message: Message[R]) -> R:
        key = wire.effect_key(self.header, message) if isinstance(message, Effect) else None
        answer = await self.peers.send(message.role, wire.seal(self.header, message), key)
        return wire.open_answer(message, answer)

    @contextlib.asynccontextmanager
    async def step(
        self, name: str, *, span: str | None = None, attributes: Attributes | None = None
    ) -> AsyncIterator["Context"]:
        """A span, and a new place for effects. `name` must be the same each time the claim is run."""
        path = (*self.header.path, name)
        labels = {"factwright.step": "/".join(path), **(attributes or {})}
        live = tracing.start(span or name, self.header.traceparent, labels)
        ended = [] if self._ended is None else self._ended
        inner = Context(self.peers, replace(self.header, path=path, traceparent=tracing.traceparent(live)), ended)
        failure: BaseException | None = None
        try:
            yield inner
        except BaseException as error:
            failure = error
            raise
        finally:
            ended.append(tracing.finish(live, failure))
            if self._ended is None:
                await inner._append({})

    def agent(self, name: str) -> contextlib.AbstractAsyncContextManager["Context"]:
        """The step that holds one agent's work on one request."""
        attributes: Attributes = {
            "gen_ai.operation.name": "invoke_agent",
            "gen_ai.agent.name": name,
            "gen_ai.provider.name": "factwright",
        }
        return self.step(name, span=f"invoke_agent {name}", attributes=attributes)

    def workflow(self, name: str) -> contextlib.AbstractAsyncContextManager["Context"]:
        """The step that holds all the work on one claim."""
        attributes: Attributes = {"gen_ai.operation.name": "invoke_workflow", "gen_ai.workflow.name": name}
        return self.step(name, span=f"invoke_workflow {name}", attributes=attributes)

    async def note(self, name: str, state: object) -> None:
        await self._append({name: Blob.of(wire.encode(state))})

    async def store(self, data: bytes) -> str:
        await self.call(PutBlob(blob=(blob := Blob.of(data))))
        return blob.digest

    async def load(self, digest: str) -> bytes:
        return await self.call(GetBlob(digest=digest))

    async def decide(self, name: str, about: object, kind: type[R], live: Callable[[], Awaitable[R]]) -> R:
        """A choice that depends on the clock: made once by `live`, and read from the record ever after.

        `about` is what the choice is made among. When that differs, it is another choice.
        """
        place = wire.encode((self.header.claim, *self.header.path, f"{name} {wire.digest(wire.encode(about))}"))
        key = wire.digest(place)
        made = await self.call(Recall(key=key))
        if made is None:
            span = tracing.start(f"decide {name}", self.header.traceparent, {})
            made = wire.encode(await live())
            commit = Commit(span=tracing.finish(span), key=key, request=Blob.of(place), response=Blob.of(made))
            made = await self.call(commit) or made
        return wire.decode(made, kind)

    async def _append(self, notes: dict[str, Blob]) -> None:
        spans = tuple(self._ended or ())
        if self._ended:
            self._ended.clear()
        await asyncio.shield(self.call(Append(spans=spans, notes=notes)))
