"""What a run under load comes to."""

import collections
import math
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

import msgspec

from factwright_bench.load import workload
from factwright_bench.load.counts import Counts
from factwright_bench.load.meter import SIMULATOR, Meter
from factwright_core.messages.journal import Span, Spend
from factwright_core.settings import ModelRole
from factwright_record.reader import RunReader

FORMAT = 1
COMPARED = ("input_tokens_per_claim", "output_tokens_per_claim", "calls_per_claim", "depth", "slot_seconds_per_claim")

_ROLES: dict[object, ModelRole] = {"opening": "planner", "review": "planner", "judge": "judge"}
"""By prompt. The others are the search agent's."""


class Share(msgspec.Struct, frozen=True, kw_only=True):
    """What one role asks of its model, for each claim."""

    calls: float
    input_tokens: int
    output_tokens: int


class Figures(msgspec.Struct, frozen=True, kw_only=True):
    """Read again by dry runs: only ever add fields, with defaults. docs/scale.md defines each."""

    format: int = FORMAT
    simulated: tuple[str, ...]
    preset: str | None
    slots: int | None
    compression: float
    claims: int
    failed: int
    startup_seconds: float
    seconds: float
    claims_per_second: float
    efficiency: float | None
    input_tokens_per_claim: float
    output_tokens_per_claim: float
    calls_per_claim: float
    depth: float
    searches_per_claim: float
    pages_per_claim: float
    slot_seconds_per_claim: float | None
    seconds_per_claim: float
    roles: dict[ModelRole, Share]
    provider_rates: dict[str, float] = {}
    queries_per_claim: float | None = None
    prefix_cache_share: float | None = None
    cpu_seconds: float | None = None
    cpu_ms_per_claim: float | None = None
    cpu_share: float | None = None
    cpu_ms_by_process: dict[str, float] = {}
    peak_memory_mb: int | None = None
    paper: "Figures | None" = None
    paper_ratio: dict[str, float] = {}

    def beside(self, paper: "Figures") -> "Figures":
        pairs = {name: (getattr(paper, name), getattr(self, name)) for name in COMPARED}
        ratio = {name: round(theirs / ours, 2) for name, (theirs, ours) in pairs.items() if ours}
        return msgspec.structs.replace(self, paper=paper, paper_ratio=ratio)


@dataclass(frozen=True, kw_only=True)
class Trial:
    """How a run was made, and what was seen of it from outside."""

    simulated: tuple[str, ...]
    preset: str | None
    rates: dict[str, float]
    slots: int
    compression: float
    claims: int
    failed: int
    startup_seconds: float
    seconds: float
    counts: Counts


def figures(trial: Trial, record: RunReader) -> Figures:
    """Whatever a simulated server has counted is taken from it, and only the rest from the record."""
    counts, claims, simulated = trial.counts, trial.claims, "model" in trial.simulated
    spend: Counts | Spend = counts if simulated else record.spend()

    def mean(measure: Callable[[Sequence[Span]], float]) -> float:
        return sum(measure([span for _, span in record.spans(claim.id)]) for claim in record.claims()) / claims

    return Figures(
        simulated=trial.simulated,
        preset=trial.preset,
        slots=trial.slots if simulated else None,
        compression=trial.compression,
        claims=claims,
        failed=trial.failed,
        startup_seconds=round(trial.startup_seconds, 1),
        seconds=round(trial.seconds, 1),
        claims_per_second=round(claims / trial.seconds, 3),
        efficiency=round(counts.busy_seconds / (trial.slots * trial.seconds), 3) if simulated else None,
        input_tokens_per_claim=round(spend.input_tokens / claims),
        output_tokens_per_claim=round(spend.output_tokens / claims),
        calls_per_claim=round(spend.calls / claims, 2),
        depth=round(mean(depth), 2),
        searches_per_claim=round(record.spend().searches / claims, 2),
        provider_rates=trial.rates,
        queries_per_claim=round(mean(_queries), 2),
        pages_per_claim=round((counts.pages if "web" in trial.simulated else record.spend().fetches) / claims, 2),
        slot_seconds_per_claim=round(counts.busy_seconds * trial.compression / claims, 2) if simulated else None,
        seconds_per_claim=round(mean(lambda spans: seconds(spans, trial.compression, simulated)), 1),
        prefix_cache_share=round(counts.cached_tokens / counts.input_tokens, 3) if counts.input_tokens else None,
        roles=_shares((span for _, span in record.spans()), claims),
    )


def with_costs(plain: Figures, meter: Meter, cores: int) -> Figures:
    spent = meter.seconds()
    own = sum(seconds for role, seconds in spent.items() if role != SIMULATOR)
    dearest = sorted(spent, key=lambda role: -spent[role])
    return msgspec.structs.replace(
        plain,
        cpu_seconds=round(own, 1),
        cpu_ms_per_claim=round(1000 * own / plain.claims, 1),
        cpu_share=round(own * plain.claims_per_second / plain.claims / cores, 3),
        cpu_ms_by_process={role: round(1000 * spent[role] / plain.claims, 1) for role in dearest},
        peak_memory_mb=round(meter.peak_bytes / 1e6),
    )


def depth(spans: Iterable[Span]) -> int:
    """The longest chain of model calls in which each began after the one before it had ended."""
    chain, free_at = 0, -math.inf
    for end, start in sorted((x.end, x.start) for x in spans if _is_call(x)):
        if start >= free_at:
            chain, free_at = chain + 1, end
    return chain


def seconds(spans: Sequence[Span], compression: float, simulated: bool) -> float:
    """How long a claim takes in real time. With a `simulated` model, that is with a free slot for every call."""
    elapsed = sum(x.end - x.start for x in spans if x.parent_id is None)
    stages: list[float] = []
    busy_until = 0
    for call in sorted(filter(_is_call, spans) if simulated else (), key=lambda x: x.start):
        if call.start >= busy_until:
            stages.append(0)
        stages[-1] = max(stages[-1], workload.slot_seconds(*_tokens(call)))
        elapsed -= max(0, call.end - max(call.start, busy_until))
        busy_until = max(busy_until, call.end)
    return elapsed / 1e9 * compression + sum(stages)


def _queries(spans: Iterable[Span]) -> int:
    """Every provider is put the same ones, though a slow one is spared some."""
    searches = (x for x in spans if x.attributes.get("factwright.effect") == "SearchWeb")
    return max(collections.Counter(x.attributes["gen_ai.data_source.id"] for x in searches).values(), default=0)


def _shares(spans: Iterable[Span], claims: int) -> dict[ModelRole, Share]:
    sums: dict[ModelRole, collections.Counter[str]] = collections.defaultdict(collections.Counter)
    for span in filter(_is_call, spans):
        sent, written = _tokens(span)
        sums[_ROLES.get(span.attributes["gen_ai.prompt.name"], "search")].update(calls=1, input=sent, output=written)
    return {
        role: Share(
            calls=round(x["calls"] / claims, 2),
            input_tokens=round(x["input"] / claims),
            output_tokens=round(x["output"] / claims),
        )
        for role, x in sums.items()
    }


def _tokens(call: Span) -> tuple[int, int]:
    return int(call.attributes["gen_ai.usage.input_tokens"]), int(call.attributes["gen_ai.usage.output_tokens"])


def _is_call(span: Span) -> bool:
    """Whether a language model answered in it."""
    return "gen_ai.usage.input_tokens" in span.attributes
