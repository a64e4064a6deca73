"""Whether a passage supports a statement, contradicts it or does neither: a fitted model over NLI and what it misses.

NLI alone finds contradiction in any passage about something similar, and takes a figure for right if it looks alike.
"""

import math
from dataclasses import dataclass

import wordfreq

from factwright_actors.common import names
from factwright_actors.weighing import regression
from factwright_actors.weighing.figures import Comparison
from factwright_core import text
from factwright_core.domain.results import Entailment
from factwright_core.settings.sections import EncoderSettings

_FLOOR = 1e-3
_STEM = 5
_HALF = 0.5
"""Of a name: a surname will do."""
_COMMON, _RARE = 6.0, 3.0
"""On the Zipf scale. A word counts for nothing at the first, as "with" does, and in full at the second."""


@dataclass(frozen=True)
class Pair:
    """A statement and a passage, with what the encoders made of them."""

    statement: str
    comparison: Comparison
    same_language: bool
    bearing: float
    entailment: Entailment
    rival: Entailment | None


def of(pair: Pair, encoders: EncoderSettings, english: bool) -> Entailment:
    """An NLI model that has no weights of its own gets those of the default."""
    fitted = regression.fitted()
    weights = fitted.get(encoders.nli(english)) or fitted[EncoderSettings().nli(english)]
    found = regression.shares(weights, signals(pair))
    support, refute, compared = found["supports"], found["refutes"], pair.comparison
    if compared.relation == "other year":  # no contradiction, however like one it looks
        return Entailment(support, 0)
    if pair.rival and compared.relation == "differs":  # both figures cannot be right, though NLI may entail both
        moved = support * pair.rival.support
        return Entailment(round(support - moved, 4), round(refute + moved, 4))
    return Entailment(support, refute)


def signals(pair: Pair) -> dict[str, float]:
    compared, read = pair.comparison, pair.entailment
    neutral = max(0, 1 - read.support - read.refute)
    found = {
        "entails": _log_ratio(read.support, neutral),
        "contradicts": _log_ratio(read.refute, neutral),
        "bearing": _log_ratio(pair.bearing, 1 - pair.bearing),
        f"figure {compared.relation}": 1,
        f"years {compared.years}": 1,
    }
    if pair.rival and compared.relation == "differs":
        found["rival entailed"] = pair.rival.support
    elif pair.rival:
        found["rival likelier"] = max(
            pair.rival.support - read.support, compared.rival_is_nearer * pair.rival.support / 2
        )
    if pair.same_language:
        shared = overlap(pair.statement, compared.premise)
        if compared.relation == "differs" and compared.same_unit:
            found["differs in the same terms"] = shared * pair.bearing * read.refute
        named = names.find(pair.statement)
        found["words lacking"] = 1 - shared
        found["names lacking"] = sum(overlap(x, compared.premise) < _HALF for x in named) / max(1, len(named))
    return found


def _log_ratio(share: float, other: float) -> float:
    return math.log((share + _FLOOR) / (other + _FLOOR)) / 4


def overlap(statement: str, passage: str) -> float:
    """The share of the statement's words that the passage has, with rare words counting most. Figures are left out."""
    held = {word[:_STEM] for word in text.vocabulary(passage)}
    worth = {word: rarity(word) for word in text.keywords(statement) if not word[0].isdigit()}
    total = math.fsum(worth.values())
    return math.fsum(x for word, x in worth.items() if word[:_STEM] in held) / total if total else 1


def rarity(word: str) -> float:
    return min(1, max(0, (_COMMON - wordfreq.zipf_frequency(word, "en", "small")) / (_COMMON - _RARE)))
