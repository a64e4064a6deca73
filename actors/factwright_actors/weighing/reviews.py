"""What a fact-checker's ClaimReview rating says of a statement. The claim that such a page quotes is no support."""

from collections.abc import Awaitable, Callable, Sequence

from msgspec.structs import replace

from factwright_actors.common.entailment import DECISIVE
from factwright_actors.weighing import figures, stance, statements
from factwright_core import text
from factwright_core.domain.ratings import Meaning, Review
from factwright_core.domain.results import Evidence, Reading
from factwright_core.text import languages

Stances = Callable[[Sequence[tuple[str, figures.Passage, float]]], Awaitable[list[Reading]]]

_SHARES: dict[Meaning, tuple[float, float, float]] = {
    "true": (1, 0, 0),
    "mostly true": (0.75, 0, 0.25),
    "half true": (0, 0, 1),
    "partly true": (0, 0, 1),
    "misleading": (0, 0.25, 0.75),
    "mostly false": (0, 0.75, 0.25),
    "false": (0, 1, 0),
    "unproven": (0, 0, 0),
}
"""How much of a rating is for the claim, against it, and mixed."""
_SAME_SUBJECT, _SAME_WORDS = 0.5, 0.8
_REPEATS = 0.5


async def rulings(
    statement: str, language: str, evidence: Sequence[Evidence], stances: Stances
) -> dict[Evidence, Reading]:
    """For the quotes of each page that has ruled on this statement. A page that checks another is read as prose."""
    nearest = {x: max(x.reviews, key=lambda one: stance.overlap(statement, one.claim)) for x in evidence if x.reviews}
    found = {x: await _ruling(statement, language, x, stances) for x in dict.fromkeys(nearest.values())}
    return {item: ruling for item, review in nearest.items() if (ruling := found[review])}


def as_reading(review: Review, *, opposite: bool) -> Reading:
    """Of a rating that is known to be of this claim, or of its opposite."""
    support, refute, mixed = _SHARES[review.meaning or "unproven"]
    support, refute = (refute, support) if opposite else (support, refute)
    return Reading(support=support, refute=refute, mixed=mixed, bearing=1, review=review)


def repeats_rated_claim(item: Evidence) -> bool:
    return any(x.meaning != "true" and text.share_in(x.claim, item.quote) >= _REPEATS for x in item.reviews)


async def _ruling(statement: str, language: str, review: Review, stances: Stances) -> Reading | None:
    """What follows from a true claim is true, and a statement from which a false claim follows is false."""
    if review.meaning is None:
        return None
    follows, implies = await stances(
        [
            (statement, figures.Passage(review.claim, languages.detect(review.claim)), 1),
            (review.claim, figures.Passage(statement, language), 1),
        ]
    )
    support, refute, mixed = _SHARES[review.meaning]
    same = 1 if text.repeats(statement, review.claim) else follows.support if support else implies.support
    if same < DECISIVE:
        # That one claim is false makes no other true, unless the other only denies it.
        negates = statements.is_negative(statement) != statements.is_negative(review.claim)
        shared = min(x.overlap or 0 for x in (follows, implies))
        if not (shared >= _SAME_SUBJECT if review.meaning == "true" else negates and shared >= _SAME_WORDS):
            return None
        same, support, refute = follows.refute, refute, support
    ruled = replace(
        follows, support=same * support, refute=same * refute, mixed=same * mixed, instead="", review=review
    )
    return ruled if same >= DECISIVE else None
