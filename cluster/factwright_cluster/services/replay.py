"""The actor that stands in for the whole world during a replay, and answers only from a parent's record."""

import difflib
from pathlib import Path
from typing import Any

import msgspec

from factwright_cluster.runtime.actor import Actor, Handler, Outcome
from factwright_core.errors import ClaimBudgetError, ReplayError
from factwright_core.messages import archive, encoders, media, models, parts, retrieval, wire
from factwright_core.messages.gate import Withdraw
from factwright_core.messages.wire import Effect
from factwright_core.runtime.context import Context, Peers
from factwright_core.settings.setup import Setup
from factwright_record.reader import Row, RunReader

EFFECTS: dict[str, type[Effect[Any]]] = {
    name: kind
    for module in (archive, encoders, media, models, parts, retrieval)
    for name, kind in vars(module).items()
    if isinstance(kind, type) and Effect in kind.__mro__[1:]
}
_DIFF_LINES, _DIFF_WIDTH = 40, 400
_PROVIDER = "gen_ai.provider.name"


class ReplayActor(Actor):
    def __init__(self, setup: Setup, peers: Peers, parent: str) -> None:
        super().__init__(setup, peers)
        self._parent = RunReader(Path(parent))
        self._handlers |= {name: (kind, self._answer) for name, kind in EFFECTS.items()}

    async def on_withdraw(self, ctx: Context, message: Withdraw) -> None:
        """Nothing waits for a turn here."""

    async def close(self) -> None:
        self._parent.close()

    def span_attributes(self, ctx: Context, effect: Effect[Any]) -> dict[str, str]:
        if not isinstance(effect, models.Complete):
            return {}
        tries = self._parent.attempts(ctx.header.claim, wire.effect_key(ctx.header, effect), "/".join(ctx.header.path))
        return {name: str(x) for row in tries for name, x in row.attributes.items() if name == _PROVIDER}

    async def _once(self, ctx: Context, effect: Effect[Any], handler: Handler) -> bytes:
        """A search that failed, or a call that the budget refused, must do so again, even if it went through for
        another claim or in another attempt."""
        key, step = wire.effect_key(ctx.header, effect), "/".join(ctx.header.path)
        tries = self._parent.attempts(ctx.header.claim, key, step)
        if not tries or any(row.error is None for row in tries):
            return await super()._once(ctx, effect, handler)
        last = tries[-1]

        async def failure() -> Outcome[Any]:
            if last.response is None:
                raise ClaimBudgetError(last.error)
            return Outcome(self._reply(effect, last.response), problem=last.error)

        await self.perform(ctx, effect, failure)
        return wire.answer((await failure()).reply)

    async def _answer(self, ctx: Context, effect: Effect[Any]) -> Any:
        row = self._parent.answered(wire.effect_key(ctx.header, effect))
        if row is None or row.response is None:
            raise ReplayError(self._departure(ctx, effect))
        reply = self._reply(effect, row.response)

        async def recorded() -> Any:
            return reply

        return await self.record(ctx, effect, recorded)

    def _reply(self, effect: Effect[Any], digest: str) -> Any:
        return wire.open_answer(effect, wire.raw_answer(self._parent.blob(digest)))

    def _departure(self, ctx: Context, effect: Effect[Any]) -> str:
        step, name = "/".join(ctx.header.path), effect.span()[0]
        if isinstance(effect, models.Complete):
            name += f" (the {effect.name} prompt)"
        there = [row for row in self._parent.rows(ctx.header.claim) if row.step == step and row.request]
        opening = f"The replay leaves the record at {step}: {name}"
        if not (alike := [row for row in there if row.attributes.get("factwright.effect") == effect.kind]):
            made = ", ".join(dict.fromkeys(row.name for row in there)) or "none"
            return f"{opening} was not called there. The recorded calls: {made}."
        asked = _lines(wire.encode(effect))
        diff = min((self._diff(row, asked) for row in alike), key=lambda lines: sum(map(len, lines)))
        shown = [line[:_DIFF_WIDTH] for line in diff[:_DIFF_LINES]] + ["..."] * (len(diff) > _DIFF_LINES)
        return "\n".join([f"{opening} is asked differently.", *shown])

    def _diff(self, row: Row, asked: list[str]) -> list[str]:
        recorded = _lines(self._parent.blob(row.request or ""))
        return list(difflib.unified_diff(recorded, asked, "recorded", "replayed", n=1, lineterm=""))


def _lines(request: bytes) -> list[str]:
    """A request as text that compares well: a line for each value, and for each sentence of a prompt."""

    def flat(value: object, name: str) -> list[str]:
        if isinstance(value, dict):
            return [line for key, inner in value.items() for line in flat(inner, key)]
        if isinstance(value, list):
            return [line for inner in value for line in flat(inner, name)]
        pieces = str(value).replace(". ", ".\n").replace('}, "', '},\n"').splitlines()
        return [f"{name}: {piece}" for piece in pieces if piece]

    return flat(msgspec.msgpack.decode(request), "")
