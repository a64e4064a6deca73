"""What the endpoint answers with, besides results. Only ever add fields."""

import datetime
from typing import Any, Literal

import msgspec

from factwright_core.domain.archive import Match
from factwright_core.domain.articles import Article
from factwright_core.domain.input_reports import InputReport
from factwright_core.domain.results import Check, Evidence, Result
from factwright_core.messages.journal import Span

CheckStatus = Literal["queued", "running", "done", "partial", "failed", "cancelled"]


class JobItem(msgspec.Struct, frozen=True):
    """One claim of a job. `id` is that of its check. Once the job has ended, it has its `result`, but not in events."""

    id: str
    claim: str
    status: CheckStatus
    result: Result | None = None


class Job(msgspec.Struct, frozen=True):
    id: str
    status: Literal["queued", "running", "done", "cancelled"]
    created: datetime.datetime
    checks: tuple[JobItem, ...]
    """For an input, none until its claims have been found."""
    report: InputReport | None = None
    """For an input, once the job has ended, but not in events."""

    @property
    def ended(self) -> bool:
        return self.status in ("done", "cancelled")


class Progress(msgspec.Struct, frozen=True, kw_only=True):
    """Where a check stands after an iteration of its planner."""

    id: str
    iteration: int
    blueprint: str
    checks: tuple[Check, ...]
    evidence: tuple[Evidence, ...]


class TracedSpan(Span, frozen=True, kw_only=True, omit_defaults=True):
    """An OpenTelemetry span. Times are nanoseconds since the epoch."""

    request: Any = None
    response: Any = None


class Trace(msgspec.Struct, frozen=True):
    id: str
    spans: tuple[TracedSpan, ...]


class WrittenArticle(msgspec.Struct, frozen=True):
    id: str
    markdown: str
    article: Article


class Matches(msgspec.Struct, frozen=True):
    matches: tuple[Match, ...]


class Health(msgspec.Struct, frozen=True):
    status: Literal["alive", "ready"]
