"""A desk's earlier fact-checks, and how one stands to a new claim. Stored: only ever add fields, with defaults."""

import datetime
from typing import Literal

import msgspec

from factwright_core.domain.ratings import Meaning

Relation = Literal["same", "opposite", "related"]


class FactCheck(msgspec.Struct, frozen=True, kw_only=True, omit_defaults=True):
    url: str
    claim: str
    is_headline: bool = False
    """Its title stands in for the claim. That may as well be the answer to it, so the rating says nothing of it."""
    title: str = ""
    summary: str = ""
    """How its article begins."""
    rating: str = ""
    meaning: Meaning | None = None
    published: datetime.date | None = None
    media: tuple[str, ...] = ()
    """The paths of the claim's pictures and videos. Agents learn only how many there are."""


class Match(msgspec.Struct, frozen=True, kw_only=True):
    url: str
    claim: str
    """The one that was checked then."""
    rating: str | None
    score: float
    """In [0, 1]: how surely it is about the new claim."""
    relation: Relation
    title: str = ""
    published: datetime.date | None = None
    same_picture: bool = False
    meaning: Meaning | None = None
    """The rating in plain words, if it is a known one."""
