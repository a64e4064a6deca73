"""What a learning reasoner is asked, and what it may answer. The stages check and repair every answer."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol

from factwright_core.domain.blueprints import Blueprint
from factwright_core.domain.learned import LibraryCheck
from factwright_core.runtime.context import Context
from factwright_induction.articles.bodies import Body
from factwright_induction.articles.files import Article
from factwright_induction.fingerprints.fingerprint import Case, Fingerprint, Profile


@dataclass(frozen=True)
class Draft:
    blueprint: Blueprint
    """Perhaps broken."""
    checks: Sequence[LibraryCheck]
    split: bool = False
    """The cases hold more than one procedure."""
    changes: Sequence[str] = ()
    """Where it differs from what the reasoner said."""


@dataclass(frozen=True)
class Lesson:
    """One line of a strategy."""

    claim_type: str
    text: str
    support: int = 1
    """How many articles or batches have taught it."""


class LearningReasoner(Protocol):
    async def fingerprint(self, ctx: Context, article: Article, body: Body) -> Fingerprint: ...

    async def synthesise(self, ctx: Context, profile: Profile, representatives: Sequence[Case]) -> Draft: ...

    async def alike(self, ctx: Context, drafts: Sequence[Draft], profiles: Sequence[Profile]) -> list[list[int]]:
        """The groups of drafts that differ only by topic, by position."""

    async def contrast(self, ctx: Context, blueprints: Sequence[Blueprint]) -> list[str]:
        """A description for each, by which a router can tell them apart."""

    async def fold(self, ctx: Context, lessons: Sequence[Lesson], batch: Sequence[Case]) -> list[Lesson]:
        """What the batch teaches, given what is known."""

    async def consolidate(self, ctx: Context, lessons: Sequence[Lesson]) -> list[Lesson]:
        """The lessons about one type of claim, without repetition."""
