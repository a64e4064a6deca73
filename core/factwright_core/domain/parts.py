"""Own parts: a user's functions that stand in for a search provider or a judge, and what they take and give."""

import datetime

import msgspec

from factwright_core.domain.results import Check, Evidence

PREFIX = "python:"
FAILED = "part_failed"
"""The code of a notice that holds a part's traceback."""


def is_own(name: str) -> bool:
    return name.startswith(PREFIX)


class Hit(msgspec.Struct, frozen=True, kw_only=True):
    """A page that your own search provider has found."""

    url: str
    """Its address. With `text`, any name that can be cited will do."""
    title: str = ""
    text: str | None = None
    """The page, or a passage of it. Without this, `url` is fetched."""
    published: datetime.date | None = None
    """Without it, the leak policies and the judge take the page to be undated."""


class Case(msgspec.Struct, frozen=True, kw_only=True):
    """What your own judge is given. It holds no gold data."""

    claim: str
    labels: dict[str, float]
    """Those to choose from, each with its value from -1 (false) to 1 (true)."""
    evidence: tuple[Evidence, ...] = ()
    """Best first."""
    checks: tuple[Check, ...] = ()
    date: datetime.date | None = None
    claimant: str | None = None
    language: str | None = None
