"""What all actors share: bytes in, bytes out, and effects that are performed once."""

import asyncio
import contextlib
import functools
import pkgutil
import time
import typing
import weakref
from collections.abc import AsyncIterator, Awaitable, Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from typing import Any, ClassVar, Generic, TypeVar

from factwright_cluster.runtime.recent_failures import RecentFailures
from factwright_core.errors import ClaimBudgetError, DeadlineError, FactwrightError
from factwright_core.messages import wire
from factwright_core.messages.gate import Lease, Release
from factwright_core.messages.journal import Attributes, Blob, Commit, Recall, Spend
from factwright_core.messages.wire import Effect, Envelope
from factwright_core.runtime import tracing
from factwright_core.runtime.context import Context, Peers
from factwright_core.settings.setup import Prepare, Setup
from factwright_core.text import languages

R = TypeVar("R")
Handler = Callable[[Context, Any], Awaitable[Any]]

_MOST_KEYS = 200_000


@dataclass(frozen=True)
class Outcome(Generic[R]):
    reply: R
    spend: Spend | None = None
    problem: str | None = None
    """Set if the call failed in a way that may pass: it is recorded, but never taken from the record."""


class Actor:
    """Serves the messages that its `on_*` methods name in their annotations."""

    obeys_deadlines: ClassVar[bool] = True

    def __init__(self, setup: Setup, peers: Peers) -> None:
        self.setup, self.settings, self._peers = setup, setup.settings, peers
        self.setup_at = functools.cache(setup.at)
        """One set of actors serves every effort."""
        self._performing: weakref.WeakValueDictionary[str, asyncio.Lock] = weakref.WeakValueDictionary()
        self.performed: set[str] | None = set()
        """The key of every effect that has come here, or None if they are not all known, as after a restart."""
        self._failures: RecentFailures[Outcome[Any]] = RecentFailures()
        self._thread = ThreadPoolExecutor(1)
        self._handlers: dict[str, tuple[type, Handler]] = {}
        for handler in (getattr(self, name) for name in dir(type(self)) if name.startswith("on_")):
            kind = typing.get_type_hints(handler)["message"]
            self._handlers[kind.__name__] = kind, handler

    async def receive(self, data: bytes) -> bytes:
        envelope = wire.decode(data, Envelope)
        kind, handler = self._handlers[envelope.kind]
        message: object = wire.decode(envelope.body, kind)
        ctx = Context(self._peers, envelope.header)
        try:
            async with until(envelope.header.deadline if self.obeys_deadlines else None):
                if isinstance(message, Effect):
                    return await self._once(ctx, message, handler)
                return wire.answer(await handler(ctx, message))
        except FactwrightError as error:
            return wire.refusal(error)

    async def on_prepare(self, ctx: Context, message: Prepare) -> tuple[str, ...]:
        return ()

    def span_attributes(self, ctx: Context, effect: Effect[Any]) -> dict[str, str]:
        """Those that the effect itself cannot know."""
        return {}

    async def close(self) -> None:
        """Lets go of connections and files, for a host whose process goes on."""

    async def _once(self, ctx: Context, effect: Effect[Any], handler: Handler) -> bytes:
        key, arrived = wire.effect_key(ctx.header, effect), time.monotonic()
        async with self._performing.setdefault(key, asyncio.Lock()):
            if seen := self._failures.seen(ctx.header, key):
                return wire.answer(seen.reply)
            recorded = await ctx.call(Recall(key=key)) if self._may_be_recorded(ctx, key) else None
            if recorded is None:
                if failure := self._failures.since(arrived, key):
                    return wire.answer(await self._share(ctx, key, effect, failure))
                return wire.answer(await handler(ctx, effect))
        name, labels = effect.span()
        attributes = labels | self.span_attributes(ctx, effect)
        span = tracing.start(name, ctx.header.traceparent, {**attributes, "factwright.reused": key})
        await ctx.call(Commit(span=tracing.finish(span)))
        return wire.raw_answer(recorded)

    async def _share(self, ctx: Context, key: str, effect: Effect[R], failure: Outcome[R]) -> R:
        """Records another's failure for this step too, free of charge."""

        async def free() -> Outcome[R]:
            return Outcome(failure.reply, problem=failure.problem)

        self._failures.show(ctx.header, key, failure)
        return await self.perform(ctx, effect, free)

    def _may_be_recorded(self, ctx: Context, key: str) -> bool:
        """A key always goes to the same actor, so in a new run, one that has not come here is not in the record."""
        if self.performed is None:
            return True
        seen = key in self.performed
        self.performed.add(key)
        if len(self.performed) > _MOST_KEYS:
            self.performed = None
        return seen or not ctx.header.new_run

    async def compute(self, work: Callable[[], R]) -> R:
        """Blocking work, on the one thread that this actor's models and clients are used from."""
        return await asyncio.get_running_loop().run_in_executor(self._thread, work)

    async def record(self, ctx: Context, effect: Effect[R], live: Callable[[], Awaitable[R]]) -> R:
        """Performs an effect that costs nothing and cannot fail in passing."""

        async def outcome() -> Outcome[R]:
            return Outcome(await live())

        return await self.perform(ctx, effect, outcome)

    async def perform(
        self,
        ctx: Context,
        effect: Effect[R],
        live: Callable[[], Awaitable[Outcome[R]]],
        estimate: Spend | None = None,
        *,
        verdict: bool = False,
    ) -> R:
        """Makes one live attempt at an effect, within the budgets, and returns once it is in the record."""
        key, request = wire.effect_key(ctx.header, effect), Blob.of(wire.encode(effect))
        name, labels = effect.span()
        attributes = {
            **labels,
            **self.span_attributes(ctx, effect),
            "factwright.step": "/".join(ctx.header.path),
            "factwright.effect": effect.kind,
        }
        span = tracing.start(name, ctx.header.traceparent, attributes)
        try:
            async with self._lease(ctx, key, estimate, verdict):
                outcome = await live()
                span.set_attributes(_usage(outcome.spend))
                commit = Commit(
                    span=tracing.finish(span, outcome.problem),
                    key=key,
                    request=request,
                    response=Blob.of(wire.encode(outcome.reply)),
                    spend=outcome.spend,
                )
                earlier = await asyncio.shield(ctx.call(commit))
        except ClaimBudgetError as error:
            await ctx.call(Commit(span=tracing.finish(span, error), key=key, request=request))
            raise
        if effect.scope == "run" and outcome.problem and outcome.spend and earlier is None:
            self._failures.add(key, outcome)
            self._failures.show(ctx.header, key, outcome)
        return outcome.reply if earlier is None else wire.open_answer(effect, wire.raw_answer(earlier))

    @contextlib.asynccontextmanager
    async def _lease(self, ctx: Context, key: str, spend: Spend | None, verdict: bool) -> AsyncIterator[None]:
        if spend is None or not self.settings.budgeted:
            yield
            return
        try:
            await ctx.call(Lease(id=key, spend=spend, verdict=verdict))
            yield
        finally:
            await asyncio.shield(ctx.call(Release(id=key)))


class AgentActor(Actor):
    """Runs one agent. Each of its functions takes a context, a setup and the message that its last annotation names.

    It holds no state, so any actor of its pool takes any message.
    """

    def __init__(self, setup: Setup, peers: Peers, role: str, *functions: str) -> None:
        super().__init__(setup, peers)

        async def run(agent: Callable[..., Awaitable[object]], ctx: Context, message: object) -> object:
            async with ctx.agent(role) as ctx:
                return await agent(ctx, self.setup_at(ctx.header.effort), message)

        for agent in map(pkgutil.resolve_name, functions):
            *_, kind, _ = typing.get_type_hints(agent).values()
            self._handlers[kind.__name__] = kind, functools.partial(run, agent)
        if role in ("planner", "search", "extractor"):
            self._thread.submit(languages.detect, "")  # loads the identifier while the encoders load


@contextlib.asynccontextmanager
async def until(deadline: float | None) -> AsyncIterator[None]:
    """Cancels the block at `deadline`, in seconds since the epoch."""
    timeout = asyncio.timeout(None if deadline is None else deadline - time.time())
    try:
        async with timeout:
            yield
    except TimeoutError:
        if not timeout.expired():
            raise
        raise DeadlineError("the claim timed out. Run it again to go on, or raise --timeout.") from None


def _usage(spend: Spend | None) -> Attributes:
    if spend is None or not spend.calls:
        return {}
    return {
        "gen_ai.usage.input_tokens": spend.input_tokens,
        "gen_ai.usage.output_tokens": spend.output_tokens,
        **({} if spend.cost is None else {"factwright.cost": spend.cost}),
    }
