"""A dossier, and what the agents make of it: the planner's state, findings and a ruling."""

import msgspec

from factwright_core.domain.archive import Match
from factwright_core.domain.blueprints import Action, Blueprint
from factwright_core.domain.claims import Claim
from factwright_core.domain.media import Attachment
from factwright_core.domain.pages import Hit
from factwright_core.domain.results import Check, Evidence, Notice, Source, Supplied, Verdict
from factwright_core.domain.revisions import Revising
from factwright_core.errors import ClaimBudgetError
from factwright_core.text import urls


class Report(msgspec.Struct, frozen=True):
    """A language model's account of one task. It is not evidence."""

    answer: str
    not_found: tuple[str, ...] = ()


class SuppliedPage(msgspec.Struct, frozen=True, kw_only=True):
    url: str
    """A `urn:`, if it is not from the web."""
    digest: str
    """Of the `Fetched` in the record."""
    supplied: Supplied


class Dossier(msgspec.Struct, frozen=True, kw_only=True):
    """All that is known about a claim so far. Stored: only ever add fields, with defaults."""

    claim: Claim
    media: tuple[Attachment, ...] = ()
    blueprint: str
    matches: tuple[Match, ...] = ()
    reading: str | None = None
    checks: tuple[Check, ...] = ()
    evidence: tuple[Evidence, ...] = ()
    """Best first."""
    numbered: int = 0
    """How many pieces of evidence have been given an id, those since dropped included."""
    sources: tuple[Source, ...] = ()
    pages: tuple[Hit, ...] = ()
    """Those that the search agent has been shown, in the order of their numbers."""
    queries: tuple[str, ...] = ()
    reports: tuple[Report, ...] = ()
    notices: tuple[Notice, ...] = ()
    partial: bool = False
    """The investigation was cut short by the claim's budget."""
    supplied: tuple[SuppliedPage, ...] = ()
    struck: tuple[Evidence, ...] = ()
    """What a person has ruled out, and so may not be cited again."""

    def supplied_at(self, url: str) -> SuppliedPage | None:
        return next((page for page in reversed(self.supplied) if urls.exact(page.url) == urls.exact(url)), None)

    @property
    def open_checks(self) -> list[Check]:
        return [check for check in self.checks if check.open]

    @property
    def unexamined(self) -> bool:
        return bool(self.media) and not any(item.media and item.kind != "page" for item in self.evidence)


class State(msgspec.Struct, frozen=True, kw_only=True):
    """Where an investigation stands between iterations. Stored: only ever add fields, with defaults."""

    dossier: Dossier
    node: str | None
    """The next node; None when the walk is over."""
    visited: tuple[str, ...] = ()
    reviewed: tuple[int, int] = (0, 0)
    """How much evidence had been numbered, and how many checks there were, when the ledger was last updated."""
    blueprint: Blueprint | None = None
    """The one being walked. Release 0.1 left it out."""
    tasks: tuple[Action, ...] | None = None
    """What the planner has delegated for the next node. None stands for that node's own actions."""


class StartingPoint(msgspec.Struct, frozen=True, kw_only=True):
    """What a claim takes over from another run, and so need not work out. Stored: only ever add fields."""

    media: tuple[Attachment, ...] | None = None
    state: State | None = None
    dossier: Dossier | None = None
    error: str | None = None
    """Why the other run has nothing to give."""
    revising: Revising | None = None
    """What a person wants changed in the `dossier` or in its verdict."""


class Findings(msgspec.Struct, frozen=True, kw_only=True):
    """What one task adds to a dossier. Evidence gets its ids as it is added, by counting on from `numbered`."""

    evidence: tuple[Evidence, ...] = ()
    checks: tuple[Check, ...] = ()
    sources: tuple[Source, ...] = ()
    pages: tuple[Hit, ...] = ()
    queries: tuple[str, ...] = ()
    report: Report | None = None
    notices: tuple[Notice, ...] = ()
    partial: bool = False

    @classmethod
    def cut_short(cls, error: ClaimBudgetError) -> "Findings":
        return cls(notices=(Notice("budget_spent", f"The investigation was cut short: {error}."),), partial=True)


class Ruling(msgspec.Struct, frozen=True, kw_only=True):
    verdict: Verdict
    evidence: tuple[Evidence, ...]
    """What the judge saw."""
    notices: tuple[Notice, ...] = ()
    dossier: Dossier | None = None
    """As it stands after the judge's own question, if it had one."""
