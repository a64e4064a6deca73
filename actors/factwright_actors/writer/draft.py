"""An article on its way: the brief, a model's lines, a verifier's review of them, and the finished copy."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Literal, Protocol

import msgspec

from factwright_actors.writer.sources import Source
from factwright_core.domain.articles import Investigation, Sentence
from factwright_core.domain.claims import Claim
from factwright_core.domain.results import Notice

CLAIM = 0
"""The number of the source that is the claim itself."""

Kind = Literal["report", "calculation", "inference", "absence"]
Part = Literal["headline", "finding", "claim", "evidence", "unknown", "reason"]
"""In the order in which they are printed."""
Role = Literal["caveat", "needed", "spare"]
Standing = Literal["borne out", "open", "thin", "contradicted", "not testable"]
"""How the rating stands to the evidence. Readers are told of a model's "thin", but not of NLI's frequent "open"."""


@dataclass(frozen=True)
class Brief:
    """All that an article is written from."""

    claim: Claim
    rating: str | None
    sources: dict[int, Source]
    """By number, the most useful first."""
    investigation: Investigation | None = None


class Line(msgspec.Struct, frozen=True, kw_only=True):
    number: int
    kind: Kind
    text: str
    sources: tuple[int, ...] = ()
    rests_on: tuple[int, ...] = ()
    """Lines of lower numbers, so that no argument runs in a circle."""
    sums: tuple[str, ...] = ()
    part: Part = "evidence"
    paragraph: int = 0
    replaces: str = ""
    """A caveat that it was written to mend, and whose doubt it must keep."""


def premises(line: Line, lines: Sequence[Line]) -> list[Line]:
    """All that it rests on, directly or not."""
    wanted = set(line.rests_on)
    for one in sorted(lines, key=lambda x: -x.number):
        wanted |= set(one.rests_on) if one.number in wanted else set()
    return [one for one in lines if one.number in wanted]


@dataclass(frozen=True)
class Review:
    faults: dict[int, str]
    """By the number of the line."""
    roles: dict[int, Role]
    standing: Standing = "not testable"
    reason: str = ""
    """For the standing."""
    idle: dict[int, list[int]] = field(default_factory=dict)
    """For a line, the sources that it cites for nothing."""


class Verifier(Protocol):
    async def review(self, brief: Brief, lines: Sequence[Line]) -> Review: ...


@dataclass(frozen=True)
class Copy:
    """An article without its rating, from either reasoner."""

    headline: str
    paragraphs: list[list[Sentence]]
    sources: dict[int, Source]
    """By the numbers that the sentences cite."""
    standing: Standing
    reason: str = ""
    notices: Sequence[Notice] = ()
    repaired: int = 0
    dropped: int = 0
