"""The actor that calls language models. All their retries happen here."""

import asyncio
import functools
import math
import random
import time
from typing import Any

from msgspec.structs import replace

from factwright_cluster.runtime.actor import Actor, Outcome
from factwright_cluster.services.gate import GatePacer
from factwright_core.errors import ClaimBudgetError, InputError, ModelError, RunBudgetError
from factwright_core.messages.models import Complete, Completion, Verify
from factwright_core.messages.wire import Effect
from factwright_core.runtime.context import Context, Peers
from factwright_core.settings.setup import Prepare, Setup
from factwright_providers.llm import advice
from factwright_providers.llm.client import Attempt, LanguageModel
from factwright_providers.llm.faults import Fault

_MAX_THROTTLES = 10
_MAX_BACKOFF = 30
_PROBE_INTERVAL = 4
_RETRY_TEMPERATURE = 0.7
"""The same prompt at temperature 0 would bring the same bad reply."""


class ModelActor(Actor):
    def __init__(self, setup: Setup, peers: Peers) -> None:
        super().__init__(setup, peers)
        self._model = functools.cache(functools.partial(LanguageModel, self.settings))
        self._down_since: dict[str, float | None] = {}
        """For each model that has ever answered."""

    async def on_prepare(self, ctx: Context, message: Prepare) -> tuple[str, ...]:
        return tuple(x for model in self.settings.language_models for x in advice.verify(self.settings, model))

    async def on_verify(self, ctx: Context, message: Verify) -> None:
        advice.verify(self.settings, message.model)

    def span_attributes(self, ctx: Context, effect: Effect[Any]) -> dict[str, str]:
        assert isinstance(effect, Complete)
        return {"gen_ai.provider.name": self._model(effect.model).route.telemetry_name}

    async def on_complete(self, ctx: Context, message: Complete) -> Completion:
        model, attempts, began = self._model(message.model), self.settings.llm.attempts, time.monotonic()
        request, cap, failures, throttles = message, model.first_cap(message), 0, 0
        too_large = math.inf  # the smallest cap that the context or the budget could not hold
        while True:
            last_chance = message.optional and failures + 1 >= attempts
            smaller = model.caps.smaller(message, cap)
            try:
                attempt, completion = await self._attempt(ctx, message, request, cap, last_chance)
            except ClaimBudgetError:
                if smaller == cap:
                    raise
                cap, too_large = smaller, cap
                continue
            if (fault := attempt.fault) and fault.kind == "overflow" and smaller < cap:
                cap, too_large = smaller, cap
                continue
            if fault is None or attempt.completion is not None or completion.unusable:
                self._down_since[message.model] = None
                return completion
            if self._may_pass(message.model, fault, began):
                await asyncio.sleep(
                    min(fault.retry_after or 0, _MAX_BACKOFF) + _PROBE_INTERVAL * random.uniform(0.25, 1)
                )
                continue
            if cure := advice.cure(message.model, model.route, fault):
                stop = RunBudgetError if fault.kind == "no credit" else InputError
                raise stop(f"model {message.model}: {fault.message.rstrip('.')}. {cure}")
            throttles += fault.kind == "throttled"
            failures += fault.kind != "throttled"
            if fault.kind == "invalid" or failures >= attempts or throttles >= _MAX_THROTTLES:
                raise ModelError(f"{message.model} gave no usable {message.name} reply: {fault.message}")
            if attempt.reply is not None:
                request = _with_correction(message, fault.message)
            elif fault.kind == "throttled":
                await GatePacer(ctx).pause(model.route.whom, fault.retry_after or _backoff(throttles))
            else:
                await asyncio.sleep(_backoff(failures) * random.uniform(0.25, 0.5))
            if fault.kind == "cut off":
                cap = int(min(model.caps.larger(message, cap, attempt.thought), (cap + too_large) / 2))

    def _may_pass(self, model: str, fault: Fault, asked: float) -> bool:
        """An outage is waited out for `llm.timeout`, or a restart of the server would fail every claim that is left.
        A server that has never answered is more likely a wrong address."""
        if fault.kind != "busy" and (fault.kind != "outage" or model not in self._down_since):
            return False
        since = self._down_since[model] = self._down_since.get(model) or time.monotonic()
        return time.monotonic() - min(since, asked) < self.settings.llm.timeout

    async def _attempt(
        self, ctx: Context, effect: Complete, request: Complete, cap: int, last_chance: bool
    ) -> tuple[Attempt, Completion]:
        """A prompt that was too long or was refused is recorded as a failure, so a resumed run sends it again."""
        model, attempt = self._model(request.model), Attempt()

        async def live() -> Outcome[Completion]:
            nonlocal attempt
            await _wait_for_turn(ctx, model, request)
            images = [await ctx.load(digest) for digest in request.turns[-1].images]
            attempt = await model.complete(request, images, cap)
            problem = attempt.fault.message if attempt.fault else None
            if problem and last_chance and attempt.reply is not None:  # the asker goes on, so a replay must too
                return Outcome(Completion(unusable=problem), attempt.spend)
            return Outcome(attempt.completion or Completion(text=attempt.reply or ""), attempt.spend, problem)

        completion = await self.perform(
            ctx, effect, live, model.estimate(request, cap), verdict=effect.asker == "judge"
        )
        return attempt, completion


async def _wait_for_turn(ctx: Context, model: LanguageModel, request: Complete) -> None:
    table, pacer = model.route.table, GatePacer(ctx)
    tokens = model.estimate(request, model.caps.usual(request)).tokens
    rates = ((1, table.requests_per_minute), (tokens, table.tokens_per_minute))
    if interval := max((60 * amount / rate for amount, rate in rates if rate), default=0):
        await pacer.wait(f"model {request.model}", interval)
    await pacer.wait(model.route.whom, 0)


def _backoff(count: int) -> float:
    return float(min(_MAX_BACKOFF, 2 ** (count - 1)))


def _with_correction(request: Complete, problem: str) -> Complete:
    *earlier, last = request.turns
    correction = (
        f"Your last reply could not be used: {problem}. Reply with one JSON object only, and keep its texts short."
    )
    turns = (*earlier, replace(last, content=f"{last.content}\n\n{correction}"))
    return replace(request, turns=turns, temperature=max(request.temperature, _RETRY_TEMPERATURE))
