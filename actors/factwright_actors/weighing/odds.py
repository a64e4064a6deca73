"""From votes to odds. Each independent source adds weight to its side, against a fixed weight for "cannot tell".

The settings here were chosen on half of each set in docs/benchmarks.md. They are no calibration.
"""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from factwright_actors.common import source_quality
from factwright_actors.common.source_quality import Standing
from factwright_actors.weighing.votes import Vote
from factwright_core import text
from factwright_core.text import urls

_SUPPORT, _REFUTE, _DENIAL = 3.0, 3.0, 4.0
"""What one ordinary source weighs when it is quite clear, where "cannot tell" weighs 1."""
_STANDING = {Standing.POST: 0.3, Standing.ORDINARY: 1, Standing.RECORD: 2}
_RULING = 6
_SHARPNESS = 2
_ECHO = 0.6
"""What each further ordinary source in support counts for, against the one before. News sites copy one another."""
_DISPUTE = 1.0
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

    def weights(share: Callable[[Vote], float]) -> list[tuple[float, bool]]:
        best = (max(own, key=lambda x: share(x) ** _SHARPNESS * _worth(x)) for own in sources)
        return sorted(((share(x) ** _SHARPNESS * _worth(x), _worth(x) > 1) for x in best), reverse=True)

    backing = weights(lambda x: x.support)
    true = math.fsum(x for x, is_record in backing if is_record)
    true += math.fsum(x * _ECHO**n for n, x in enumerate(x for x, is_record in backing if not is_record))
    true *= _SUPPORT
    false = _REFUTE * math.fsum(x for x, _ in weights(lambda x: x.refute))
    false += _DENIAL * math.fsum(x for x, _ in weights(lambda x: x.denial))
    mixed = _REFUTE * math.fsum(x for x, _ in weights(lambda x: x.mixed))
    both, total = _DISPUTE * min(true, false) ** 2 / max(true, false, 1e-9), true + false + mixed + 1
    return Odds((true - both / 2) / total, (false - both / 2) / total, mixed / total, both / total, 1 / total)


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
    for vote in (x for x in votes if x.strength or x.hearsay):
        related = [own for own in sources if any(_same_source(vote, x) for x in own)]
        sources = [*(own for own in sources if own not in related), [*(x for own in related for x in own), vote]]
    return sources


def _same_source(one: Vote, other: Vote) -> bool:
    if _site(one) == _site(other):
        return True
    shorter, longer = sorted((one.item.quote, other.item.quote), key=len)
    return one.stance == other.stance and text.share_in(shorter, longer) >= _SAME_WORDS


def _site(vote: Vote) -> str:
    return urls.host(url := vote.item.url or vote.item.id) or url


def _worth(vote: Vote) -> float:
    if vote.reading and vote.reading.review:
        return _RULING
    if vote.item.media:  # where a picture came from is a matter of record
        return _STANDING[Standing.RECORD]
    return _STANDING[source_quality.standing(vote.item.url or "")]
