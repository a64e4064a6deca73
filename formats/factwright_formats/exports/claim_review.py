"""Verdicts as schema.org ClaimReview, in JSON-LD."""

from collections.abc import Iterator
from typing import Any

from factwright_core.domain.labels import Label
from factwright_core.domain.results import Evidence, Verdict
from factwright_core.text import urls
from factwright_formats import relevant_evidence
from factwright_formats.exports.entries import Entry, Run

_AUTHOR = {"@type": "Organization", "name": "Factwright (automated fact-check)"}
_AT_ODDS = ("calibrated", "rationale_disagrees")
"""The notices that say that the rationale does not argue for the label."""
_WORST, _BEST = 1, 5


def reviews(run: Run) -> Iterator[dict[str, Any]]:
    return (_review(entry, entry.verdict, entry.label) for entry in run.entries() if entry.verdict and entry.label)


def _review(entry: Entry, verdict: Verdict, label: Label) -> dict[str, Any]:
    """A review with a person's rating is theirs, and is based on the machine's."""
    claim, result = entry.claim, entry.result
    assert result
    relevant = relevant_evidence.of(result, entry.editors_label or label)
    reasons = " ".join([verdict.rationale, *(x.message for x in result.notices if x.code in _AT_ODDS)])
    opinion: dict[str, object] = {"author": _AUTHOR, "reviewRating": _rating(label), "reviewBody": reasons}
    if result.rating and entry.editors_label:
        person, note = _thing("Person", name=result.rating.author), result.rating.note
        opinion = {
            "author": person,
            "reviewRating": _rating(entry.editors_label, author=person, ratingExplanation=note),
            "reviewBody": note or (reasons if entry.editors_label == label else None),
            "isBasedOn": _thing("Review", **opinion),
        }
    return {
        "@context": "https://schema.org",
        **_thing(
            "ClaimReview",
            identifier=entry.id,
            claimReviewed=claim.text,
            datePublished=entry.day and entry.day.isoformat(),
            **opinion,
            itemReviewed=_thing(
                "Claim",
                text=claim.text,
                author=claim.claimant and _thing("Person", name=claim.claimant),
                datePublished=claim.date and claim.date.isoformat(),
                inLanguage=claim.language,
            ),
            citation=[_citation(item) for item in entry.evidence if item in relevant or item.url is None],
        ),
    }


def _rating(label: Label, **more: object) -> dict[str, Any]:
    """A claim that could not be settled is not half true, so it gets no place on the scale."""
    if label.value == 0 and not label.mixed:
        return _thing("Rating", alternateName=label.name, **more)
    value = round(_WORST + (_BEST - _WORST) * (label.value + 1) / 2)
    return _thing("Rating", alternateName=label.name, ratingValue=value, worstRating=_WORST, bestRating=_BEST, **more)


def _citation(item: Evidence) -> dict[str, Any]:
    """The path of a local document is of no use to a reader, and is not theirs to see."""
    return _thing(
        "CreativeWork",
        identifier=item.id,
        url=item.url if urls.is_web(item.url) else None,
        name=item.title,
        text=item.quote,
        description=item.supplied and f"Supplied by {item.supplied.by}",
        datePublished=item.published and item.published.isoformat(),
    )


def _thing(kind: str, /, **properties: object) -> dict[str, Any]:
    return {"@type": kind, **{name: value for name, value in properties.items() if value not in (None, "", [])}}
