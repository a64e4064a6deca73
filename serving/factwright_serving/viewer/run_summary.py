"""What can be said of a run without reading its results."""

import dataclasses
import itertools
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import msgspec

from factwright_bench.scoring import run_scores
from factwright_bench.scoring.cases import Run
from factwright_bench.scoring.measures import TITLES
from factwright_bench.scoring.run_scores import Scores
from factwright_core.domain.guidance import Guidance
from factwright_core.domain.labels import Scheme
from factwright_record.quick_reader import QuickReader
from factwright_record.reader import UNREADABLE
from factwright_record.run_folder import Lineage
from factwright_serving.viewer.errors import explained

_LISTED = 25


class RunSummary(msgspec.Struct, frozen=True, kw_only=True):
    claims: int
    ended: int
    started: float | None
    """In seconds since the epoch."""
    scheme: Scheme
    model: str
    judge: str
    leaks: str
    web: bool
    guidance: str
    lineage: Lineage | None
    upper_bound: str | None


class Scored(msgspec.Struct, frozen=True):
    scores: Scores
    changing: bool = False
    titles: dict[str, str] = msgspec.field(default_factory=lambda: TITLES)


class Entry(msgspec.Struct, frozen=True, kw_only=True):
    name: str
    heading: RunSummary | None = None
    problem: str | None = None


class Listing(msgspec.Struct, frozen=True):
    entries: list[Entry]
    more: bool = False
    size: int = _LISTED


def summarise(record: QuickReader) -> RunSummary:
    scheme, identity = record.scheme(), record.meta("identity", dict[str, Any]) or {}
    progress, started = record.progress(), record.started()
    return RunSummary(
        claims=progress.claims,
        ended=progress.ended,
        started=started and started / 1e9,
        scheme=scheme,
        **{name: identity[name] for name in ("model", "judge", "leaks", "web")},
        guidance=_in_words(record.meta("guidance", Guidance)),
        lineage=record.meta("lineage", Lineage),
        upper_bound=record.meta("upper_bound", str),
    )


def scores_so_far(run: Run) -> Scores:
    """Of the claims that have ended. Counting the rest as wrong would say nothing of a run that has just begun."""
    return run_scores.score(dataclasses.replace(run, cases=[case for case in run.cases if case.result]))


def listing(runs: Mapping[str, Path], offset: int, to_a_stranger: bool) -> Listing:
    """Opens no more records than it lists. One that cannot be read does not hide the others."""

    def entry(name: str) -> Entry:
        try:
            with QuickReader(runs[name]) as record:
                return Entry(name=name, heading=summarise(record))
        except (*UNREADABLE, KeyError) as error:
            return Entry(name=name, problem=explained(error, to_a_stranger))

    names = list(itertools.islice(runs, offset, offset + _LISTED + 1))
    return Listing(list(map(entry, names[:_LISTED])), more=len(names) > _LISTED)


def _in_words(guidance: Guidance | None) -> str:
    if guidance and guidance.blueprints:
        return f"{len(guidance.blueprints) + 1} blueprints"
    return guidance.fallback.name if guidance else "unknown"
