"""What a check produces. These are stored and returned to users: only ever add fields, with defaults."""

import datetime
import re
from collections.abc import Iterable
from typing import Literal

import msgspec

from factwright_core import text
from factwright_core.domain import result_card
from factwright_core.domain.archive import Match, Relation
from factwright_core.domain.ratings import Review

Status = Literal["unchecked", "supported", "refuted", "unclear"]
Outcome = Literal["blocked", "skipped", "failed", "read", "used"]
Topic = Literal["origin", "altered", "file", "text", "speech", "place", "detector", "description", "answer"]
Stance = Literal["supports", "refutes", "context"]
Basis = Literal["logprobs", "samples", "entailment", "function"]
Likeness = Literal["same", "different", "not compared"]

QUOTE = "[the quote]"
"""Marks the quote's place in its context."""
GAP = "[…]"
"""Marks where lines of a page are left out."""
EVIDENCE_ID = re.compile(r"\bE\d+\b")
CITATION = re.compile(r" ?[\[(]\s*(E\d+(?:\s*(?:[,;]|and)\s*E\d+)*)\s*[\])]")
"""How a rationale cites evidence, as in `[E1, E2]`."""


_SURENESS = ((0.9, "very likely"), (0.7, "likely"), (0.5, "more likely than not"), (0, "possible"))


class Entailment(msgspec.Struct, frozen=True):
    """How likely a text is to bear a statement out, and to contradict it."""

    support: float
    refute: float


class Reading(msgspec.Struct, frozen=True, kw_only=True, omit_defaults=True):
    """What the local reasoner made of a quote, for one of the claim's statements."""

    statement: int = 0
    support: float = 0
    refute: float = 0
    mixed: float = 0
    bearing: float = 0
    overlap: float | None = None
    """The share of the statement's words that it has, if the two are in one language."""
    instead: str = ""
    """The figure or the name that it has in place of the statement's."""
    review: Review | None = None
    """The page's ruling on the statement, which then counts in place of the quote's words."""


class Supplied(msgspec.Struct, frozen=True):
    """Marks a source that a person gave."""

    by: str
    name: str
    """Its address, its title or its file's name. It is for people, and no model sees it."""


class Evidence(msgspec.Struct, frozen=True, kw_only=True):
    """A quote from a page, or what a tool has found."""

    id: str
    kind: Literal["page", "snippet", "media_match", "observation", "calculation", "absence", "earlier_check"]
    url: str | None
    quote: str
    """With a `url`, it is verbatim: code has taken it from what was fetched. An `earlier_check` has the archive's
    claim and its rating."""
    context: str | None = None
    """The heading, table header and neighbouring lines, without which the quote could mislead."""
    headers: str = ""
    """For a row of a long table, which does not name them itself: its caption and its columns."""
    lacks: str | None = None
    """For an `absence`: words that code has looked for in the quoted record, in vain."""
    published: datetime.date | None = None
    match: Literal["exact", "partial", "unconfirmed"] | None = None
    title: str = ""
    archived: datetime.date | None = None
    """The day of the archived copy that the quote is from, if it is from one."""
    relevance: float = 0.0
    """In [0, 1]: how close it is to the claim, and how good its source."""
    bearing: float | None = None
    """The reranker's probability that it bears on the claim."""
    stance: Stance | None = None
    takeaway: str | None = None
    """What a language model made of the quote, in its own words."""
    entailment: Entailment | None = None
    """The firmest of its `readings`."""
    readings: tuple[Reading, ...] = ()
    reviews: tuple[Review, ...] = ()
    """The rulings that its page states in ClaimReview markup."""
    media: str | None = None
    """Which of the claim's files it is about, such as `video 1`."""
    seconds: float | None = None
    """Where in that video."""
    topic: Topic | None = None
    """What an observation is about. On a match, `origin` marks the earliest."""
    lead: str = ""
    """Words from an observation that are worth searching for."""
    picture: Likeness | None = None
    """For a claim with media: how the page's own picture compares with it."""
    still: str | None = None
    """The digest of the page's picture in the record."""
    relation: Relation | None = None
    """For an `earlier_check`: how the claim that it rated stands to this one."""
    supplied: Supplied | None = None

    @property
    def in_context(self) -> str:
        return text.in_context(self.url, self.title, self.quote, self.headers)

    @property
    def is_copy(self) -> bool:
        """Whether it is from a page that is confirmed to carry the claim's media."""
        return self.match in ("exact", "partial")


class Check(msgspec.Struct, frozen=True, kw_only=True):
    """One line of the ledger."""

    id: str
    description: str = ""
    status: Status = "unchecked"
    evidence: tuple[str, ...] = ()
    """The ids of the evidence that settled it."""
    answer: str = ""
    """What was found, in a few words."""

    @property
    def open(self) -> bool:
        return self.status in ("unchecked", "unclear")


class Source(msgspec.Struct, frozen=True):
    url: str
    outcome: Outcome
    reason: str = ""
    original: str | msgspec.UnsetType = msgspec.UNSET
    """For a short link to archive.today or Perma.cc: the address that was captured, if the archive told it.
    Other sources lack the key."""


def mark_used(sources: Iterable[Source], evidence: Iterable[Evidence]) -> tuple[Source, ...]:
    cited = {item.url for item in evidence}
    return tuple(msgspec.structs.replace(x, outcome="used") if x.url in cited else x for x in sources)


class Verdict(msgspec.Struct, frozen=True, kw_only=True):
    label: str
    score: float
    """From -1 (false) to 1 (true): the labels' values, weighted by their probabilities."""
    probabilities: dict[str, float]
    rationale: str
    basis: Basis = "entailment"
    """Where the probabilities come from."""
    uncalibrated: dict[str, float] | None = None
    """The judge's own probabilities, where a calibration has replaced them."""

    @property
    def sureness(self) -> str:
        """For people. Only a calibrated probability has earned a percentage."""
        share = self.probabilities.get(self.label, 1)
        if self.uncalibrated:
            return f"{min(share, 0.99):.0%}"
        return next(words for least, words in _SURENESS if share >= least)


class Usage(msgspec.Struct, frozen=True, kw_only=True):
    model_calls: int = 0
    input_tokens: int = 0
    output_tokens: int = 0
    cost: float | None = None
    """US dollars; None when no call had a known price."""
    seconds: float = 0.0

    def __add__(self, other: "Usage") -> "Usage":
        priced = [cost for cost in (self.cost, other.cost) if cost is not None]
        return Usage(
            model_calls=self.model_calls + other.model_calls,
            input_tokens=self.input_tokens + other.input_tokens,
            output_tokens=self.output_tokens + other.output_tokens,
            cost=sum(priced) if priced else None,
            seconds=round(self.seconds + other.seconds, 3),
        )


class Notice(msgspec.Struct, frozen=True):
    """Something that a reader should know before trusting the verdict."""

    code: str
    message: str


class Revision(msgspec.Struct, frozen=True, kw_only=True):
    """What a person changed to make this result out of another."""

    parent: str
    """The other's id."""
    parent_run: str | None = None
    """The name of the other's run folder. At the endpoint, the id says all."""
    author: str
    time: datetime.datetime
    struck: tuple[Evidence, ...] = ()
    added: tuple[str, ...] = ()
    """The names of the sources."""
    asked: str | None = None
    note: str | None = None


class EditorsRating(msgspec.Struct, frozen=True, kw_only=True):
    label: str
    note: str | None = None
    author: str
    time: datetime.datetime


class Result(msgspec.Struct, frozen=True, kw_only=True):
    """One claim's verdict, with its evidence. If the check failed, it has an `error` and no verdict."""

    id: str
    claim: str
    status: Literal["done", "partial", "failed"]
    error: str | None = None
    blueprint: str | None = None
    reasoner: str
    """`local`, or the name of the language model that planned."""
    judge: str = "local"
    matches: tuple[Match, ...] = ()
    """Earlier fact-checks in the archive, best first."""
    verdict: Verdict | None = None
    """Always the machine's."""
    rating: EditorsRating | None = None
    """A person's, which is published in place of the verdict."""
    revision: Revision | None = None
    reading: str | None = None
    """How a language model understood the claim, and what it found ambiguous."""
    checks: tuple[Check, ...] = ()
    evidence: tuple[Evidence, ...] = ()
    """What the judge saw, best first."""
    sources: tuple[Source, ...] = ()
    """Every URL considered, and what became of it."""
    notices: tuple[Notice, ...] = ()
    usage: Usage = Usage()

    def to_json(self) -> str:
        """The result as one line of `results.jsonl`."""
        return msgspec.json.encode(self).decode()

    def _repr_html_(self) -> str:
        return result_card.card(self)
