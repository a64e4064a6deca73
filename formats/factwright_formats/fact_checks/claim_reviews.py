"""ClaimReview, as schema.org markup and as Google's Fact Check Tools give it, as records under our names."""

from collections.abc import Iterator

from factwright_formats.claims.rows import Record
from factwright_providers.reading import markup
from factwright_providers.reading.html import reviews, schema


def in_json(row: Record) -> Iterator[Record]:
    yield from map(_record, schema.within(row, "claimReviewed"))
    for claim in schema.within(row, "claimReview"):
        listed = claim["claimReview"]
        for review in (x for x in (listed if isinstance(listed, list) else [listed]) if isinstance(x, dict)):
            dated = {"claim": claim.get("text"), "published": review.get("reviewDate")}
            yield {
                **dated,
                "url": review.get("url"),
                "title": review.get("title"),
                "rating": review.get("textualRating"),
            }


def in_html(page: str) -> Iterator[Record]:
    """What the markup leaves out is taken from its page."""
    tree = markup.parse(page)
    own = {
        "url": next((x.get("href") for x in tree.iterfind(".//link[@rel='canonical']")), None),
        "title": tree.findtext(".//title"),
        "published": next(iter(schema.own_values(tree, "datePublished")), None),
    }
    for item in schema.items_with(tree, "claimReviewed"):
        yield own | {name: value for name, value in _record(item).items() if value}


def _record(item: dict[str, object]) -> Record:
    def first(*names: str) -> str:
        return next(filter(None, (schema.text(item.get(name)) for name in names)), "")

    review = reviews.of_item(item)
    return {
        "claim": first("claimReviewed"),
        "url": first("url", "@id"),
        "title": first("headline", "name"),
        "text": first("description", "reviewBody"),
        "published": first("datePublished"),
        "rating": review and review.rating,
        "meaning": review and review.meaning,
    }
