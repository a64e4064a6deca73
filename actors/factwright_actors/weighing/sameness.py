"""Whether two claims are the same, each other's opposite, or neither.

NLI finds a contradiction in any changed detail, and misses some changed figures. So code rules on figures, years
and names, and a fitted model weighs NLI's two directions against the words that differ.
"""

import datetime
import math
from pathlib import Path

import regex
import wordfreq

from factwright_actors.common import entailment
from factwright_actors.weighing import amounts, periods, regression, stance, statements, voices
from factwright_core import text
from factwright_core.domain.archive import Relation
from factwright_core.domain.results import Entailment
from factwright_core.runtime.context import Context
from factwright_core.runtime.tasks import together
from factwright_core.text import languages

WEIGHTS = Path(__file__).with_name("sameness.json")
SURE = 0.6
"""A rating that is carried over wrongly costs more than one that is missed."""

_NAME = regex.compile(r"(?<!^|[.!?:] )\b\p{Lu}\p{Ll}\w+|^\p{Lu}\p{Ll}\w+(?='s|’s| \p{Lu})|\b\p{Lu}{2,4}\b")
_STEM, _NAME_STEM = 4, 6
_RARE = 3
"""On the Zipf scale. A name as rare as this is much the same in every language."""


async def of(ctx: Context, new: str, old: str, checked: datetime.date | None = None) -> Relation:
    """`checked` is when the old one was."""
    new, old = statements.as_told(new), statements.as_told(old)
    if differ_in_figures(new, old, checked) or differ_in_names(new, old):
        return "related"
    if text.repeats(new, old):
        return "same"
    (implies,), (follows,) = await together(
        entailment.entail(ctx, one, languages.detect(one) == "en", [other]) for one, other in ((old, new), (new, old))
    )
    return decided(regression.shares(regression.fitted(WEIGHTS)["sameness"], signals(new, old, implies, follows)))


def decided(shares: dict[str, float]) -> Relation:
    return "same" if shares["same"] >= SURE else "opposite" if shares["opposite"] >= SURE else "related"


def differ_in_figures(new: str, old: str, checked: datetime.date | None = None) -> bool:
    """Whether each has an amount or a year that the other lacks. Leaving one out changes nothing, but a check cannot
    have been about a much later year."""
    ours, theirs = (amounts.find(x, languages.detect(x)) for x in (new, old))

    def unmatched(some: tuple[amounts.Amount, ...], others: tuple[amounts.Amount, ...]) -> bool:
        return any(not any(_agree(one, other) for other in others) for one in some)

    now, then = periods.years(new), periods.years(old)
    is_later = bool(checked and now and not then and min(now) > checked.year + 1)
    return (unmatched(ours, theirs) and unmatched(theirs, ours)) or bool(now - then and then - now) or is_later


def _agree(one: amounts.Amount, other: amounts.Amount) -> bool:
    """A bound is not the same claim as a figure far within it."""
    if one.unit and other.unit and not one.unit.keys() & other.unit.keys():
        return False
    return one.value == other.value if one.is_bound or other.is_bound else bool(one.fits(other) or other.fits(one))


def signals(new: str, old: str, implies: Entailment, follows: Entailment) -> dict[str, float]:
    """`implies` is what the new claim says to the old one, and `follows` the other way round."""
    negates = statements.is_negative(new) != statements.is_negative(old)
    contradicts = min(implies.refute, follows.refute)
    found = {
        "implies": implies.support,
        "follows": follows.support,
        "contradicts": contradicts,
        "contradicts one way": max(implies.refute, follows.refute),
        "negates": negates,
        "calls it untrue": abs(voices.of(new, old).denies - voices.of(old, new).denies),
        "rare name swapped": _has_other_name(old, new, _RARE) and _has_other_name(new, old, _RARE),
    }
    if languages.detect(new) != languages.detect(old):
        return found | {"other language": 1}
    lacking = 1 - stance.overlap(old, new)
    verb = statements.main_verb(old)
    return found | {
        "words lacking": lacking,
        "words added": 1 - stance.overlap(new, old),
        "name lacking": _has_other_name(old, new),
        "name added": _has_other_name(new, old),
        "negates something else": negates * lacking,
        "verb changed": contradicts * bool(verb and verb[:_STEM] not in _stems(new)) * (not negates),
    }


def differ_in_names(new: str, old: str) -> bool:
    """Whether each names a person or a place that the other does not. German gives every noun a capital, and between
    languages a name may be translated."""
    language = languages.detect(new)
    return language == languages.detect(old) != "de" and _has_other_name(old, new) and _has_other_name(new, old)


def _has_other_name(one: str, other: str, commonest: float = math.inf) -> bool:
    subject = statements.subject_of(one)  # a capital at the start shows nothing, but a bare singular does
    named = [*_NAME.findall(one), *([subject] if subject.isalpha() and not subject.endswith("s") else [])]
    rare = " ".join(x for x in named if wordfreq.zipf_frequency(x, "en", "small") < commonest)
    return bool(_stems(rare, _NAME_STEM) - _stems(other, _NAME_STEM))


def _stems(words: str, letters: int = _STEM) -> set[str]:
    return {word[:letters] for word in text.keywords(words)}
