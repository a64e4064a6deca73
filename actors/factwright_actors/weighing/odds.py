"""From votes to odds. Each independent source adds weight to its side, and the odds go as the weights' squares.

The settings here were chosen on half of each set in docs/benchmarks.md. They are no calibration.
"""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from factwright_actors.common.source_quality import Standing
from factwright_actors.weighing.votes import Vote
from factwright_core import text
from factwright_core.domain.results import Stance
from factwright_core.text import urls

_SUPPORT, _REFUTE, _DENIAL = 5, 4.5, 20
"""What an ordinary source weighs when it is quite clear, where "cannot tell" weighs 1."""
_STANDING = {Standing.POST: 0.3, Standing.ORDINARY: 1, Standing.RECORD: 3}
_SHARPNESS = 3
"""The power of a reading that counts, so that hesitant ones do not add up to a verdict."""
_ECHO = 0.3
"""What each further ordinary source counts for, against the one before. Sites copy one another, and NLI its errors."""
_SILENCE = 0.5
"""For "cannot tell", of each source that is about the statement and takes no side."""
_DISPUTE = 12
"""For "disputed", of the weaker of support and contradiction."""
_ALONE, _EVER = 0.85, 0.99
"""The most for support without a record or a ruling, and for one source's contradiction; and the most for anything."""
_LEAN = 0.3
"""The part of "cannot tell" that follows the faint readings, so that unsettled claims are still ranked. Any more,
and that alone could decide a claim, or make it sure."""
_SAME_WORDS = 0.7


@dataclass(frozen=True)
class Odds:
    """They add up to 1."""

    true: float = 0
    false: float = 0
    mixed: float = 0
    """Part of it is right and part is wrong."""
    disputed: float = 0
    """The sources disagree."""
    unknown: float = 0


def of_statement(votes: Sequence[Vote]) -> Odds:
    sources = independent(votes)
    true = _SUPPORT * _total(sources, lambda x: x.support**_SHARPNESS)
    mixed = _REFUTE * _total(sources, lambda x: x.mixed**_SHARPNESS)
    contradicted = _REFUTE * _total(sources, lambda x: x.refute**_SHARPNESS)
    denied = _DENIAL * _total(sources, lambda x: x.denial, echo=1)
    sided = taking_sides(sources)
    # A dispute is between sources. One that leans to support disputes nothing, whatever else is read into it.
    objecting = [own for own in sources if max(x.refute for x in own) > max(x.support for x in own)]
    disputed = _DISPUTE * min(true, _REFUTE * _total(objecting, lambda x: x.refute**_SHARPNESS))
    silent = math.fsum(max(x.bearing for x in own) * (1 - max(x.strength for x in own)) for own in sources)
    undecided = 1 + _SILENCE * silent + disputed

    def held(weight: float, side: Stance) -> float:
        """No side wins without a quote to show for it."""
        return weight if any(x.stance == side for x in sided) else min(weight, undecided / 2)

    sides = held(true, "supports"), held(contradicted + denied, "refutes"), held(mixed, "refutes")
    weights = [x**2 for x in (*sides, undecided)]
    true, false, mixed, rest = (x / sum(weights) for x in weights)
    true *= _EVER if any(x.stance == "supports" and x.standing == Standing.RECORD for x in votes) else _ALONE
    opposing = [own for own in sources if any(x.stance == "refutes" and x in sided for x in own)]
    false *= _EVER if len(opposing) > 1 or any(x.ruling for x in votes) else _ALONE
    mixed, disputed = mixed * _EVER, rest * disputed / undecided
    return _leaning(Odds(true, false, mixed, disputed, max(0, 1 - true - false - mixed - disputed)), votes)


def _total(sources: Sequence[Sequence[Vote]], share: Callable[[Vote], float], echo: float = _ECHO) -> float:
    """A source counts once, by its firmest quote."""
    firmest = (max((share(x) * _STANDING[x.standing], x.standing) for x in own) for own in sources)
    ranked = sorted(firmest, reverse=True)
    ordinary = (x for x, standing in ranked if standing != Standing.RECORD)
    records = (x for x, standing in ranked if standing == Standing.RECORD)
    return math.fsum([*records, *(x * echo**n for n, x in enumerate(ordinary))])


def _leaning(odds: Odds, votes: Sequence[Vote]) -> Odds:
    backing = math.fsum(x.support + x.hearsay for x in votes)
    against = math.fsum(x.refute + x.denial for x in votes)
    step = _LEAN * odds.unknown / (1 + backing + against)
    unknown = odds.unknown - step * (backing + against)
    return Odds(odds.true + step * backing, odds.false + step * against, odds.mixed, odds.disputed, unknown)


def of_claim(parts: Sequence[Odds]) -> Odds:
    """It is true if every statement is, and mixed if one is true and another false."""
    if len(parts) <= 1:
        return parts[0] if parts else Odds(unknown=1)
    true = math.prod(x.true for x in parts)
    none_wrong = math.prod(1 - x.false - x.mixed for x in parts)
    none_right = math.prod(1 - x.true - x.mixed for x in parts)
    false = none_right - math.prod(x.unknown + x.disputed for x in parts)
    return Odds(true, false, max(0, 1 - none_wrong - false), 0, none_wrong - true)


def independent(votes: Sequence[Vote]) -> list[list[Vote]]:
    """By source. One site is one source, and so are sites that have a quote in much the same words."""
    sources: list[list[Vote]] = []
    for vote in (x for x in votes if x.strength or x.bearing):
        related = [own for own in sources if any(_same_source(vote, x) for x in own)]
        sources = [*(own for own in sources if own not in related), [*(x for own in related for x in own), vote]]
    return sources


def taking_sides(sources: Sequence[Sequence[Vote]]) -> list[Vote]:
    """Strongest first. A source takes one side, so any quote of it on the other is a misreading."""
    clear = (sorted((x for x in own if x.stance != "context"), key=_last_word) for own in sources)
    return sorted((x for own in clear for x in own if x.stance == own[0].stance), key=lambda x: -x.strength)


def _last_word(vote: Vote) -> tuple[bool, float]:
    """A source that calls a story untrue has withdrawn whatever else it said."""
    return not (vote.denies or vote.ruling), -vote.strength


def _same_source(one: Vote, other: Vote) -> bool:
    if _site(one) == _site(other):
        return True
    shorter, longer = sorted((one.item.quote, other.item.quote), key=len)
    return one.stance == other.stance and text.share_in(shorter, longer) >= _SAME_WORDS


def _site(vote: Vote) -> str:
    return urls.host(url := vote.item.url or vote.item.id) or url
