"""What each quote counts for, once its voice, its page and its date are taken into account."""

import datetime
from collections.abc import Sequence
from dataclasses import dataclass, replace

from factwright_actors.common import source_quality
from factwright_actors.common.entailment import DECISIVE
from factwright_actors.weighing import amounts, figures, reviews, statements, voices
from factwright_core import text
from factwright_core.domain.claims import Claim
from factwright_core.domain.results import Evidence, Reading, Stance

_ELSEWHERE_ON_PAGE = 0.6
"""What a denial counts for when only other lines of its page tie it to the claim."""
_ON_TOPIC = 0.5
"""A contradiction counts in full from this bearing on."""
_LATER = datetime.timedelta(days=1)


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
    def against(self) -> float:
        return max(self.refute, self.denial)

    @property
    def strength(self) -> float:
        return max(self.support, self.against, self.mixed)

    @property
    def stance(self) -> Stance:
        if self.strength < DECISIVE:
            return "context"
        return "supports" if self.support == self.strength else "refutes"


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
        shown, ruling = max(ruled, key=lambda x: (states_rating(x[0].item), not reviews.repeats_rated_claim(x[0].item)))
        vote = Vote(shown.item, ruling, support=ruling.support, refute=ruling.refute, mixed=ruling.mixed)
        return [vote if x is shown else Vote(x.item) for x in quotes]
    about = max((x.reading.bearing for x in quotes if x.reading), default=0)
    denials = [_denial(claim, statement, x, about) for x in quotes]
    votes = []
    for quote, denial in zip(quotes, denials, strict=True):
        item, reading = quote.item, quote.reading or Reading()
        on_topic = 1 if item.is_copy else min(1, reading.bearing / _ON_TOPIC)
        second_hand = _second_hand(item, statement)
        support = reading.support * (1 - max(second_hand, *denials))
        refute = reading.refute * on_topic * (not item.quote.endswith("?"))
        votes.append(Vote(item, quote.reading, support, reading.support - support, refute, denial))
    # A page seldom contradicts itself, so its weaker side is a misreading.
    support, refute = max(x.support for x in votes), max(x.refute for x in votes)
    if support > refute:
        return [replace(x, refute=x.refute * (1 - support)) for x in votes]
    return [replace(x, support=x.support * (1 - refute)) for x in votes]


def states_rating(item: Evidence) -> bool:
    return any(text.has_phrase(item.quote, review.rating) for review in item.reviews)


def _second_hand(item: Evidence, statement: str) -> float:
    if reviews.repeats_rated_claim(item):
        return 1
    voice = voices.of(item.quote, statement)
    return max(voice.reports, 0.5 * source_quality.is_fact_check(item.url or "", item.title))


def _denial(claim: Claim, statement: str, quote: Vote, page_bearing: float) -> float:
    """A denial counts as far as it is of this statement: not of one with other figures, nor of its opposite."""
    item, language = quote.item, claim.language or "en"
    if not (denies := voices.of(item.in_context, statement).denies):
        return 0
    if statements.is_negative(statement) and quote.reading and quote.reading.support >= DECISIVE:
        return 0
    if figures.compare(statement, language, figures.Passage(item.quote, language)).relation == "differs":
        return 0
    own = quote.reading.bearing if quote.reading else item.bearing or 0
    return denies * max(min(own, page_bearing or own), _ELSEWHERE_ON_PAGE * page_bearing)


def _latest(claim: Claim, statement: str, votes: Sequence[Vote]) -> list[Vote]:
    """Offices change hands and figures are revised, so there the later record wins. What holds now, though, is not
    changed by anything after the day of the claim."""
    has_figures = bool(amounts.find(statement, claim.language or "en"))
    if not (has_figures or statements.is_present(statement)):
        return list(votes)
    until = claim.date if claim.date and statements.is_present(statement) else datetime.date.max
    records = [
        (x, day) for x in votes if (day := x.item.published) and day <= until and max(x.support, x.refute) >= DECISIVE
    ]

    def is_outdated(vote: Vote, day: datetime.date) -> bool:
        later = [x for x, its in records if its - day >= _LATER]
        standing = source_quality.standing(vote.item.url or "")
        is_ruling = bool(vote.denial >= DECISIVE or (vote.reading and vote.reading.review))
        return (
            not is_ruling
            and bool(later)
            and all(x.stance != vote.stance for x in later)
            and any(source_quality.standing(x.item.url or "") >= standing for x in later)
        )

    outdated = {vote.item for vote, day in records if is_outdated(vote, day)}
    return [Vote(x.item, x.reading, outdated=True) if x.item in outdated else x for x in votes]
