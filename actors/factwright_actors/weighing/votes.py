"""What each quote counts for, once its voice, its page and its date are taken into account."""

import datetime
from collections.abc import Sequence
from dataclasses import dataclass

from factwright_actors.common import names, source_quality
from factwright_actors.common.entailment import DECISIVE
from factwright_actors.common.source_quality import Standing
from factwright_actors.weighing import amounts, figures, reviews, stance, statements, voices
from factwright_core import text
from factwright_core.domain.claims import Claim
from factwright_core.domain.ratings import Review
from factwright_core.domain.results import Evidence, Reading, Stance

_SAME_STORY = 0.5
"""The share of a statement's words from which a quote is taken to be about it."""
_ELSEWHERE_ON_PAGE = 0.8
"""What a denial counts for when only other lines of its page tie it to the claim."""
_OFF_TOPIC = 0.05
_CLEAR_DENIAL = 0.45
_ON_TOPIC = 0.5
"""A contradiction counts in full from this bearing on."""
_CHANGE = 0.4
"""Enough for a later source to put an earlier one in doubt."""


@dataclass(frozen=True)
class Vote:
    """Each figure is in [0, 1]."""

    item: Evidence
    reading: Reading | None = None
    support: float = 0
    hearsay: float = 0
    """It passes the statement on without vouching for it."""
    refute: float = 0
    denial: float = 0
    """It calls the story untrue."""
    mixed: float = 0
    outdated: bool = False

    @property
    def bearing(self) -> float:
        return self.reading.bearing if self.reading and not self.outdated else 0

    @property
    def ruling(self) -> Review | None:
        return self.reading.review if self.reading else None

    @property
    def standing(self) -> Standing:
        """A ruling is a record, and so is where a picture came from. A fact-checker's prose is one only when it
        objects, since it quotes the claim either way. A source that a person has chosen stands one step higher."""
        item = self.item
        objects = self.against > self.support and source_quality.is_fact_check(item.url or "", item.title)
        if self.ruling or item.media or objects:
            return Standing.RECORD
        return Standing(min(source_quality.standing(item.url or "") + bool(item.supplied), Standing.RECORD))

    @property
    def denies(self) -> bool:
        return self.denial >= _CLEAR_DENIAL

    @property
    def against(self) -> float:
        return max(self.refute, self.denial)

    @property
    def strength(self) -> float:
        return max(self.support, self.against, self.mixed)

    @property
    def stance(self) -> Stance:
        if self.strength < DECISIVE and not self.denies:
            return "context"
        return "supports" if self.support == self.strength >= DECISIVE else "refutes"


def cast(claim: Claim, statement: str, number: int, evidence: Sequence[Evidence]) -> list[Vote]:
    """One for each piece of evidence, on the claim's statement of that number."""
    pages: dict[str | None, list[Vote]] = {}
    for item in evidence:
        reading = next((x for x in item.readings if x.statement == number), None)
        pages.setdefault(item.url, []).append(Vote(item, reading))
    counted = {x.item: x for url, own in pages.items() for x in (_of_page(claim, statement, own) if url else own)}
    return _latest(claim, statement, [counted[item] for item in evidence])


def _of_page(claim: Claim, statement: str, quotes: Sequence[Vote]) -> list[Vote]:
    if ruled := [(x, x.reading) for x in quotes if x.reading and x.reading.review]:
        # One quote stands for the ruling: the one that states it, and last of all the one that repeats the claim.
        shown, ruling = max(
            ruled, key=lambda x: (_states_rating(x[0].item), not reviews.repeats_rated_claim(x[0].item))
        )
        vote = Vote(shown.item, ruling, support=ruling.support, refute=ruling.refute, mixed=ruling.mixed)
        return [vote if x is shown else Vote(x.item) for x in quotes]
    ties = [_tie(statement, x) for x in quotes]
    page = _ELSEWHERE_ON_PAGE * max(ties)
    ties = [max(tie, page * voices.points_elsewhere(x.item.quote)) for x, tie in zip(quotes, ties, strict=True)]
    # What a fact-check of another claim calls untrue is that other claim.
    denials = [_denial(claim, statement, x) * tie * (not x.item.reviews) for x, tie in zip(quotes, ties, strict=True)]
    withdrawn = max((x for x in denials if x >= _CLEAR_DENIAL), default=0)
    votes = []
    for quote, denial in zip(quotes, denials, strict=True):
        item, reading = quote.item, quote.reading or Reading()
        second_hand = 1 if reviews.repeats_rated_claim(item) else voices.of(item.quote, claim.text).reports
        support = reading.support * (1 - max(second_hand, withdrawn))
        on_topic = 1 if item.is_copy else min(1, reading.bearing / _ON_TOPIC)
        refute = reading.refute * (1 - second_hand / 2) * on_topic * (not item.quote.endswith("?"))
        votes.append(Vote(item, quote.reading, support, reading.support - support, refute, denial))
    return votes


def _states_rating(item: Evidence) -> bool:
    return any(text.has_phrase(item.quote, review.rating) for review in item.reviews)


def _tie(statement: str, quote: Vote) -> float:
    """How surely the quote is about this statement, and not only about its subject."""
    item, reading = quote.item, quote.reading
    bearing = reading.bearing if reading else item.bearing or 0
    shared = reading.overlap if reading else stance.overlap(statement, item.in_context)
    return bearing if shared is None else bearing * min(1, shared / _SAME_STORY)


def _denial(claim: Claim, statement: str, quote: Vote) -> float:
    """Whether it calls a story untrue, unless that is plainly another story: the opposite, one with other figures, or
    something else about the same people."""
    item, language = quote.item, claim.language or "en"
    if not (denies := voices.of(item.in_context, claim.text).denies):
        return 0
    is_opposite = statements.is_negative(statement) and quote.reading and quote.reading.support >= DECISIVE
    named = " ".join(names.find(statement))
    is_other = named and stance.overlap(named, item.quote) == 1 and (item.bearing or 0) < _OFF_TOPIC
    if is_opposite or is_other:
        return 0
    return denies * (figures.compare(statement, language, figures.Passage(item.quote, language)).relation != "differs")


def _latest(claim: Claim, statement: str, votes: Sequence[Vote]) -> list[Vote]:
    """Offices change hands and figures are revised, so there the later record wins. What holds now, though, is not
    changed by anything after the day of the claim."""
    is_present = statements.is_present(statement)
    if not (is_present or amounts.find(statement, claim.language or "en")):
        return list(votes)
    until = claim.date if claim.date and is_present else datetime.date.max
    dated = [(x, day) for x in votes if (day := x.item.published) and day <= until]

    def is_outdated(vote: Vote, day: datetime.date) -> bool:
        """The firmest later source says the opposite, and stands as high. A debunk never grows old."""
        later = [x for x, its in dated if its > day and max(x.support, x.refute) >= _CHANGE]
        if vote.strength < _CHANGE or vote.denies or vote.ruling or not later:
            return False
        firmest = max(later, key=lambda x: x.strength)
        opposite = (firmest.support > firmest.refute) != (vote.support > vote.refute)
        return opposite and firmest.standing >= vote.standing

    outdated = {vote.item for vote, day in dated if is_outdated(vote, day)}
    return [Vote(x.item, x.reading, outdated=True) if x.item in outdated else x for x in votes]
