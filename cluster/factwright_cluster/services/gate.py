"""The limits that hold across all actors: rates per provider and host, and budgets per claim and run."""

import asyncio
import contextlib
import time
from collections.abc import Iterable
from dataclasses import dataclass, field

from factwright_cluster.runtime.actor import Actor
from factwright_core.errors import ClaimBudgetError, RunBudgetError, WithdrawnError
from factwright_core.messages.gate import Lease, Pause, Release, Wait, Withdraw
from factwright_core.messages.journal import AskTotals, Spend
from factwright_core.messages.wire import Header
from factwright_core.runtime.context import Context, Peers
from factwright_core.settings.sections import Budget
from factwright_core.settings.setup import Setup

JUDGE_SHARE = 0.25
"""Of a claim's tokens and money; with one call, this is kept from the investigation so that a verdict follows."""

_EXPIRY_CHECK = 5
_FEW_LANES = 256


@dataclass(frozen=True, eq=False)
class _Waiter:
    header: Header
    wait: Wait
    limit: asyncio.Timeout


@dataclass
class _Lane:
    queue: asyncio.Lock
    opens: float = 0.0
    waiting: list[_Waiter] = field(default_factory=list)
    """In the order of their turns."""


@dataclass(frozen=True)
class GatePacer:
    """The gate, as providers see it."""

    ctx: Context
    optional: bool = False
    """Whether its waits can be withdrawn."""

    async def wait(self, key: str, interval: float) -> None:
        await self.ctx.call(Wait(key=key, interval=interval, optional=self.optional))

    async def pause(self, key: str, seconds: float) -> None:
        await self.ctx.call(Pause(key=key, seconds=seconds))


class GateActor(Actor):
    """Keeps nothing that a restart would miss: what has been spent is read from the journal."""

    obeys_deadlines = False

    def __init__(self, setup: Setup, peers: Peers) -> None:
        super().__init__(setup, peers)
        self._lanes: dict[str, _Lane] = {}
        self._sweep_at = _FEW_LANES
        self._leases: dict[tuple[str, str], tuple[Header, Spend]] = {}
        self._changed = asyncio.Condition()

    async def on_wait(self, ctx: Context, message: Wait) -> None:
        lane = self._lane(message.key)
        lane.waiting.append(waiter := _Waiter(ctx.header, message, asyncio.timeout(None)))
        try:
            async with waiter.limit, lane.queue:
                while (delay := lane.opens - time.monotonic()) > 0:  # noqa: ASYNC110 (a pause may come meanwhile)
                    await asyncio.sleep(delay)
                lane.opens = time.monotonic() + message.interval
        except TimeoutError:
            raise WithdrawnError("its turn did not come in time") from None
        finally:
            lane.waiting.remove(waiter)

    async def on_withdraw(self, ctx: Context, message: Withdraw) -> None:
        now = time.monotonic()
        for lane in self._lanes.values():
            turn = max(0, lane.opens - now)
            for waiter in (x for x in lane.waiting if x.limit.when() is None):
                if waiter.wait.optional and turn > message.beyond and _step(waiter.header) == _step(ctx.header):
                    waiter.limit.reschedule(0)
                else:
                    turn += waiter.wait.interval

    async def on_pause(self, ctx: Context, message: Pause) -> None:
        lane = self._lane(message.key)
        lane.opens = max(lane.opens, time.monotonic() + message.seconds)

    async def on_lease(self, ctx: Context, message: Lease) -> None:
        """Calls in flight usually use less than they set aside, so a lease that only they block waits."""
        async with self._changed:
            self._leases.pop((ctx.header.run, message.id), None)
            while not await self._fits(ctx, message):
                with contextlib.suppress(TimeoutError):
                    async with asyncio.timeout(_EXPIRY_CHECK):
                        await self._changed.wait()
            self._leases[ctx.header.run, message.id] = ctx.header, message.spend

    async def on_release(self, ctx: Context, message: Release) -> None:
        async with self._changed:
            self._leases.pop((ctx.header.run, message.id), None)
            self._changed.notify_all()

    def _lane(self, key: str) -> _Lane:
        """A run meets ever new hosts, so lanes that are open and empty are forgotten."""
        if len(self._lanes) >= self._sweep_at:
            now = time.monotonic()
            self._lanes = {name: x for name, x in self._lanes.items() if x.waiting or x.opens > now}
            self._sweep_at = max(_FEW_LANES, 2 * len(self._lanes))
        return self._lanes.setdefault(key, _Lane(asyncio.Lock()))

    async def _fits(self, ctx: Context, lease: Lease) -> bool:
        spent, now = await ctx.call(AskTotals()), time.time()
        run_limits = _limits(self.settings.run_budget)
        claim_limits = _limits(self.settings.claim_budget, investigating=not lease.verdict)
        if name := _exceeded(claim_limits, lease.spend, [spent.claim]):
            raise ClaimBudgetError(f"the claim's budget is spent (claim_budget.{name})")
        if name := _exceeded(run_limits, lease.spend, [spent.run]):
            raise RunBudgetError(
                f"The run's budget is spent (run_budget.{name} = {run_limits[name]:g}). "
                "Raise it and repeat the command to go on."
            )
        # A lease outlives its claim only if its holder died.
        self._leases = {key: held for key, held in self._leases.items() if (held[0].deadline or now) >= now}
        in_run = [held for held in self._leases.values() if held[0].run == ctx.header.run]
        in_claim = [spend for header, spend in in_run if header.claim == ctx.header.claim]
        return not (
            _exceeded(run_limits, lease.spend, [spent.run, *(spend for _, spend in in_run)])
            or _exceeded(claim_limits, lease.spend, [spent.claim, *in_claim])
        )


def _step(header: Header) -> tuple[str, ...]:
    return header.run, header.claim, *header.path


def _limits(budget: Budget, investigating: bool = False) -> dict[str, float]:
    limits = {name: value for name in Budget.__struct_fields__ if (value := getattr(budget, name))}
    if investigating:
        for name in limits.keys() & {"calls", "tokens", "cost"}:
            limits[name] -= 1 if name == "calls" else limits[name] * JUDGE_SHARE
    return limits


def _exceeded(limits: dict[str, float], wanted: Spend, used: Iterable[Spend]) -> str | None:
    """The first limit that `wanted` draws on and would pass."""
    spends = [wanted, *used]
    for name, limit in limits.items():
        if getattr(wanted, name) and sum(getattr(spend, name) or 0 for spend in spends) > limit:
            return name
    return None
