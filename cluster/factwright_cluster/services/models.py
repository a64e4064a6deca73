"""The actor that calls language models. All their retries happen here."""

import asyncio
import random
import time

from msgspec.structs import replace

from factwright_cluster.runtime.actor import Actor, Outcome
from factwright_cluster.services.gate import GatePacer
from factwright_core.errors import InputError, ModelError
from factwright_core.messages.models import Complete, Completion, Verify
from factwright_core.runtime.context import Context, Peers
from factwright_core.settings.setup import Prepare, Setup
from factwright_providers.llm.client import Attempt, LanguageModels

_SETTINGS_AT_FAULT = {
    401: "Check the key.",
    403: "Check the key and its rights.",
    404: "Check the model's name, and that --api-base ends in /v1.",
}
_THROTTLED = 429
_MAX_THROTTLES = 10
_MAX_BACKOFF = 30
_PROBE_INTERVAL = 4
_RETRY_TEMPERATURE = 0.7
"""The same prompt at temperature 0 would bring the same bad reply."""


class ModelActor(Actor):
    def __init__(self, setup: Setup, peers: Peers) -> None:
        super().__init__(setup, peers)
        self._models = LanguageModels(self.settings)
        self._down_since: dict[str, float | None] = {}
        """For each model that has ever answered."""

    async def on_prepare(self, ctx: Context, message: Prepare) -> tuple[str, ...]:
        for model in self.settings.language_models:
            self._models.verify(model)
        return ()

    async def on_verify(self, ctx: Context, message: Verify) -> None:
        self._models.verify(message.model)

    async def on_complete(self, ctx: Context, message: Complete) -> Completion:
        request, failures, throttles = message, 0, 0
        began = time.monotonic()
        while True:
            last_chance = message.optional and failures + 1 >= self.settings.llm.attempts
            attempt, completion = await self._attempt(ctx, message, request, last_chance)
            if attempt.completion is not None or completion.unusable:
                self._down_since[message.model] = None
                return completion
            if attempt.outage and self._may_come_back(message.model, began):
                await asyncio.sleep(_PROBE_INTERVAL * random.uniform(0.25, 1))
                continue
            if cure := _SETTINGS_AT_FAULT.get(attempt.status or 0):
                raise InputError(f"model {message.model}: {attempt.problem.rstrip('.')}. {cure}")
            throttles += attempt.status == _THROTTLED
            failures += attempt.status != _THROTTLED
            hopeless = attempt.status in (400, 422)
            if hopeless or failures >= self.settings.llm.attempts or throttles >= _MAX_THROTTLES:
                raise ModelError(f"{message.model} gave no usable {message.name} reply: {attempt.problem}")
            if attempt.reply is not None:
                request = _with_correction(message, attempt.problem)
            elif attempt.status != _THROTTLED:
                await asyncio.sleep(_backoff(failures) * random.uniform(0.25, 0.5))
            else:
                provider = self._models.provider(message.model)
                await GatePacer(ctx).pause(provider, attempt.retry_after or _backoff(throttles))

    def _may_come_back(self, model: str, asked: float) -> bool:
        """An outage is waited out for `llm.timeout`, or a restart of the server would fail every claim that is left.
        A server that has never answered is more likely a wrong address."""
        if model not in self._down_since:
            return False
        since = self._down_since[model] = self._down_since[model] or time.monotonic()
        return time.monotonic() - min(since, asked) < self.settings.llm.timeout

    async def _attempt(
        self, ctx: Context, effect: Complete, request: Complete, last_chance: bool
    ) -> tuple[Attempt, Completion]:
        estimate, attempt = self._models.estimate(request), Attempt()

        async def live() -> Outcome[Completion]:
            nonlocal attempt
            await self._wait_for_turn(ctx, request.model, estimate.tokens)
            images = [await ctx.load(digest) for digest in request.turns[-1].images]
            attempt = await self._models.complete(request, images)
            if last_chance and attempt.reply is not None:  # the asker goes on, so a replay must get the same answer
                return Outcome(Completion(unusable=attempt.problem), attempt.spend)
            reply = attempt.completion or Completion(text=attempt.reply or "")
            return Outcome(reply, attempt.spend, attempt.problem or None)

        completion = await self.perform(ctx, effect, live, estimate, verdict=effect.asker == "judge")
        return attempt, completion

    async def _wait_for_turn(self, ctx: Context, model: str, tokens: int) -> None:
        table, pacer = self.settings.table_for(model), GatePacer(ctx)
        rates = ((1, table.requests_per_minute), (tokens, table.tokens_per_minute))
        if interval := max((60 * amount / rate for amount, rate in rates if rate), default=0):
            await pacer.wait(f"model {model}", interval)
        await pacer.wait(self._models.provider(model), 0)


def _backoff(count: int) -> float:
    return float(min(_MAX_BACKOFF, 2 ** (count - 1)))


def _with_correction(request: Complete, problem: str) -> Complete:
    *earlier, last = request.turns
    correction = (
        f"Your last reply could not be used: {problem}. Reply with one JSON object only, and keep its texts short."
    )
    turns = (*earlier, replace(last, content=f"{last.content}\n\n{correction}"))
    return replace(request, turns=turns, temperature=max(request.temperature, _RETRY_TEMPERATURE))
