"""What a job would take, from the figures of a run under load."""

import datetime
import math
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import msgspec

from factwright_bench.load.figures import FORMAT, Figures, Share
from factwright_core.errors import UNDECODABLE, InputError, refuse_newer
from factwright_core.settings import Settings
from factwright_core.settings.presets import LOCAL
from factwright_core.settings.sections import ModelSettings
from factwright_core.text import yaml_file
from factwright_providers.llm.routes import route
from factwright_providers.web import service_config

SHIPPED = Path(__file__).with_name("figures.json")
"""What `factwright bench load --json` gave for 300 claims, and under the paper preset for 24."""


class Estimate(msgspec.Struct, frozen=True, kw_only=True):
    claims: int
    model_calls: int
    input_tokens: int
    output_tokens: int
    searches: int
    cost: float | None
    """Of model calls, in US dollars. None if a model's price is not known."""
    seconds: int | None
    limited_by: str | None
    """Both None for the local reasoner, whose time is its encoders'."""
    simulated: tuple[str, ...]
    """What was not real when the figures were taken."""

    def describe(self) -> str:
        cost = "unknown: give input_price and output_price" if self.cost is None else f"${self.cost:,.2f}"
        time = "unknown without a language model: try --limit 10"
        if self.seconds is not None:
            time = f"{datetime.timedelta(seconds=self.seconds)}, limited by {self.limited_by}"
        basis = f"a workload with simulated {', '.join(self.simulated)}" if self.simulated else "a real run"
        return (
            f"{self.claims:,} claims to check. Nothing was called or written.\n\n"
            f"Model calls  {self.model_calls:,}\n"
            f"Tokens       {self.input_tokens:,} in, {self.output_tokens:,} out\n"
            f"Searches     {self.searches:,}\nCost         {cost}\nTime         {time}\n\n"
            f"Scaled from {basis}. For your own model and claims, see --figures in docs/scale.md."
        )


def read_figures(path: Path) -> Figures:
    try:
        stated = msgspec.json.decode(yaml_file.read_text(path), type=dict[str, Any])
        refuse_newer(path, stated.get("format"), FORMAT)
        return msgspec.convert(stated, Figures)
    except UNDECODABLE as error:
        raise InputError(f"{path}: {error}. Give a file that `factwright bench load --json` printed.") from None


def estimate(figures: Figures, settings: Settings, claims: int) -> Estimate:
    if settings.preset == "paper" and figures.paper:
        figures = figures.paper
    asked = [(settings.model_for(role), share) for role, share in figures.roles.items()]
    asked = [(model, share) for model, share in asked if model != LOCAL]
    costs: list[float | None] = []
    limit, seconds = None, None
    if asked:
        costs = [route(settings, model).cost(claims * x.input_tokens, claims * x.output_tokens) for model, x in asked]
        limit, seconds = max(_durations(figures, settings, asked, claims), key=lambda pair: pair[1])
    return Estimate(
        claims=claims,
        model_calls=round(claims * sum(share.calls for _, share in asked)),
        input_tokens=claims * sum(share.input_tokens for _, share in asked),
        output_tokens=claims * sum(share.output_tokens for _, share in asked),
        searches=round(claims * figures.searches_per_claim) * len(settings.providers) * settings.uses_web,
        cost=None if None in costs else round(sum(filter(None, costs)), 4),
        seconds=None if seconds is None else round(seconds),
        limited_by=limit,
        simulated=figures.simulated,
    )


def _durations(
    figures: Figures, settings: Settings, asked: list[tuple[str, Share]], claims: int
) -> Iterator[tuple[str, float]]:
    """The seconds that each limit alone would make the job take."""
    if "model" in figures.simulated or settings.concurrency:
        at_once = settings.claims_at_once
        yield f"checking {at_once} claims at once", math.ceil(claims / at_once) * figures.seconds_per_claim
    if "model" not in figures.simulated:
        yield "the rate that was measured", claims / figures.claims_per_second
    for model in dict(asked):
        table, shares = settings.models.get(model, ModelSettings()), [x for name, x in asked if name == model]
        if rate := table.requests_per_minute:
            yield f"{model}'s requests_per_minute", 60 * claims * sum(x.calls for x in shares) / rate
        if rate := table.tokens_per_minute:
            tokens = sum(x.input_tokens + x.output_tokens for x in shares)
            yield f"{model}'s tokens_per_minute", 60 * claims * tokens / rate
    for provider in settings.providers if settings.uses_web else ():
        yield (
            f"{provider}'s rate",
            claims * figures.searches_per_claim * service_config.interval(provider, settings.http),
        )
