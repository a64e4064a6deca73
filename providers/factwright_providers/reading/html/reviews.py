"""The rulings that a fact-check states in ClaimReview markup."""

from lxml.html import HtmlElement

from factwright_core.domain import ratings
from factwright_core.domain.ratings import Meaning, Review
from factwright_providers.reading.html import schema


def read(tree: HtmlElement) -> tuple[Review, ...]:
    found = (of_item(item) for item in schema.items_with(tree, "claimReviewed"))
    return tuple(dict.fromkeys(review for review in found if review and review.claim and review.rating))


def of_item(item: dict[str, object]) -> Review | None:
    given = item.get("reviewRating")
    if not isinstance(rating := given[0] if isinstance(given, list) and given else given, dict):
        return None
    name = schema.text(rating.get("alternateName") or rating.get("name"))
    meaning = ratings.meaning(name) or _by_number(rating)
    return Review(schema.text(item["claimReviewed"]), name or meaning or "", meaning)


def _by_number(rating: dict[str, object]) -> Meaning | None:
    """Only on a scale whose two ends are stated: many sites number their ratings in no order."""
    try:
        return ratings.on_scale(
            *(float(schema.text(rating.get(x))) for x in ("ratingValue", "worstRating", "bestRating"))
        )
    except ValueError:
        return None
