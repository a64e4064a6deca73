"""The settings of the endpoint."""

from typing import Annotated

from msgspec import Meta

from factwright_core.sections import Count, Positive, Section


class ServeSettings(Section, frozen=True, kw_only=True):
    data: str | None = None
    keys_file: str | None = None
    cache_seconds: Annotated[float, Meta(ge=0)] = 3600
    retention_days: Positive = 30
    max_body_bytes: Count = 50_000_000
    requests_per_minute: Positive = 600
    waiting: Annotated[int, Meta(ge=0)] = 8
    """Requests that may wait for their turn to be checked."""
    queued: Count = 2000
    """Claims that one key's jobs may have unfinished."""
