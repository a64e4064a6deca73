"""What evidence counts for when a claim comes with a picture or video."""

from collections.abc import Sequence

from factwright_actors.common import ledger, names
from factwright_actors.common.entailment import DECISIVE
from factwright_actors.weighing.votes import Vote
from factwright_core import text
from factwright_core.domain import features
from factwright_core.domain.claims import Claim
from factwright_core.domain.dossiers import Dossier
from factwright_core.domain.results import Evidence

_OTHER_OCCASION, _ALTERED = 0.8, 0.9
_BESIDE_THE_ORIGIN = 0.3
"""What other pages' contradictions count for once the origin's own caption is known."""


def recount(dossier: Dossier, votes: Sequence[Vote]) -> list[Vote]:
    """Only the earliest page that carries the media can speak for the claim. Any page can speak against it."""
    claim, copies = dossier.claim, [item for item in dossier.evidence if item.is_copy]
    origins = [item for item in copies if item.topic == "origin"] or copies
    altered = any(item.topic == "altered" for item in dossier.evidence)
    described = max((x.support for x in votes if x.item in origins), default=0)

    def recounted(vote: Vote) -> Vote:
        item = vote.item
        if item.topic == "altered":
            return Vote(item, mixed=_ALTERED) if described >= DECISIVE else Vote(item, refute=_ALTERED)
        if item.relation and item.picture == "same":  # the desk has rated this claim about this picture
            return vote
        if item in origins:
            # A copy that is no older than the claim may be the claim's own post.
            older = not (claim.date and item.published and item.published >= claim.date)
            elsewhere = _OTHER_OCCASION * (1 - vote.support) * _other_occasion(claim, item)
            support = vote.support * (older and not altered and not ledger.untraced(dossier))
            return Vote(item, vote.reading, support=support, refute=max(vote.against, elsewhere))
        if item.media:
            return Vote(item)
        # NLI takes any other scene for a contradiction of "this picture shows".
        share = (item.bearing or 0) * (_BESIDE_THE_ORIGIN if origins else 1)
        return Vote(
            item, vote.reading, refute=vote.refute * share, denial=vote.denial * share, mixed=vote.mixed * share
        )

    return list(map(recounted, votes))


def _other_occasion(claim: Claim, origin: Evidence) -> bool:
    """Whether the claim and the caption each name someone, somewhere or some time that the other does not."""

    def adds(one: str, other: str) -> bool:
        named = [name for name in names.find(one) if " " in name or not one.startswith(name)]
        return any(not text.vocabulary(x) & text.vocabulary(other) for x in (*named, *features.DATE.findall(one)))

    caption = f"{origin.quote} {origin.published or ''}"
    return adds(claim.text, f"{caption} {origin.title}") and adds(caption, claim.text)
