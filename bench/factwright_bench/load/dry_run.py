"""What a job would take, from the figures of a run under load."""

import datetime
import math
from collections.abc import Iterator
from operator import attrgetter
from pathlib import Path
from typing import Any

import msgspec
from msgspec.structs import astuple, replace

from factwright_bench.load.figures import FORMAT, Figures, Share
from factwright_core.errors import UNDECODABLE, InputError, refuse_newer
from factwright_core.settings import Settings, is_language_model
from factwright_core.settings.presets import LOCAL
from factwright_core.settings.sections import ModelSettings
from factwright_core.text import yaml_file
from factwright_providers.llm.routes import route
from factwright_providers.web import service_config

_SHIPPED = Path(__file__).with_name("estimates")
"""What `factwright bench load --json` gave under each preset. docs/benchmarks.md has the commands."""
_SHAPING = (
    "max_iterations",
    "guidance",
    "search.turns",
    "search.whole",
    "search.read",
    "search.evidence",
    "llm.thinking",
)
"""Settings that change what a claim takes, in ways that cannot be worked out from the figures."""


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
    not_reflected: tuple[str, ...] = ()
    """Settings that were otherwise when the figures were taken."""

    def describe(self) -> str:
        cost = "unknown: give input_price and output_price" if self.cost is None else f"${self.cost:,.2f}"
        time = "unknown without a language model: try --limit 10"
        if self.seconds is not None:
            time = f"{datetime.timedelta(seconds=self.seconds)}, limited by {self.limited_by}"
        basis = f"a workload with simulated {', '.join(self.simulated)}" if self.simulated else "a real run"
        if self.not_reflected:
            basis += f", which does not reflect your {', '.join(self.not_reflected)}"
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


def estimate(settings: Settings, claims: int, measured: Figures | None = None) -> Estimate:
    """From what the user has `measured`, or else from the shipped figures that are nearest to these settings."""
    if measured is None:
        figures, otherwise = _shipped(settings)
    else:
        figures = measured.paper if settings.preset == "paper" and measured.paper else measured
        otherwise = ("preset",) * (figures.preset != settings.preset)
    queries = figures.searches_per_claim if figures.queries_per_claim is None else figures.queries_per_claim
    if settings.model_for("search") == LOCAL and (measured is None or "search" in figures.roles):
        queries = settings.search.queries * settings.search.rounds
    asked = [(settings.model_for(role), share) for role, share in figures.roles.items()]
    asked = [(model, share) for model, share in asked if is_language_model(model)]
    costs: list[float | None] = []
    limit, seconds = None, None
    if asked:
        costs = [route(settings, model).cost(claims * x.input_tokens, claims * x.output_tokens) for model, x in asked]
        limit, seconds = max(_durations(figures, settings, asked, claims, queries), key=lambda pair: pair[1])
    return Estimate(
        claims=claims,
        model_calls=round(claims * sum(share.calls for _, share in asked)),
        input_tokens=claims * sum(share.input_tokens for _, share in asked),
        output_tokens=claims * sum(share.output_tokens for _, share in asked),
        searches=round(claims * queries) * len(settings.providers) * settings.uses_web,
        cost=None if None in costs else round(sum(filter(None, costs)), 4),
        seconds=None if seconds is None else round(seconds),
        limited_by=limit,
        simulated=figures.simulated,
        not_reflected=otherwise,
    )


def _shipped(settings: Settings) -> tuple[Figures, tuple[str, ...]]:
    """Also the settings that they do not reflect."""
    preset = "plain" if not settings.planner else None if settings.preset in ("fast", "plain") else settings.preset
    figures = read_figures(_SHIPPED / f"{preset or 'default'}.json")
    theirs = Settings().under(preset) if preset else Settings()
    pages, verdicts = settings.search.shown / theirs.search.shown, _verdict_calls(settings) / _verdict_calls(theirs)
    roles = dict(figures.roles)
    roles["search"] = replace(roles["search"], input_tokens=round(roles["search"].input_tokens * pages))
    calls, sent, written = (x * verdicts for x in astuple(roles["judge"]))
    roles["judge"] = Share(calls=calls, input_tokens=round(sent), output_tokens=round(written))
    otherwise = (name for name in _SHAPING if attrgetter(name)(settings) != attrgetter(name)(theirs))
    return replace(figures, roles=roles), tuple(otherwise) if settings.language_models else ()


def _verdict_calls(settings: Settings) -> int:
    return settings.llm.judge_samples if settings.llm.judge_basis == "samples" else 1


def _durations(
    figures: Figures, settings: Settings, asked: list[tuple[str, Share]], claims: int, queries: float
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
    for provider in settings.web_providers if settings.uses_web else ():
        requests = queries * math.ceil(settings.search.results / service_config.hits_a_request(provider))
        yield f"{provider}'s rate", claims * requests * service_config.interval(provider, settings.http)
