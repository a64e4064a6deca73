"""How the local reasoner weighs evidence when a claim comes with a picture or video."""

from factwright_actors.common import claim_parts, entailment, ledger
from factwright_core import text
from factwright_core.domain import features
from factwright_core.domain.claims import Claim
from factwright_core.domain.dossiers import Dossier
from factwright_core.domain.results import Entailment, Evidence

_OTHER_OCCASION, _ALTERED = 0.8, 0.9
_BESIDE_THE_ORIGIN = 0.3
"""What other pages' contradictions count for once the origin's own caption is known."""


def stance_scores(dossier: Dossier) -> dict[str, Entailment]:
    """Only the earliest page that carries the media can speak for the claim. Any page can speak against it."""
    claim = dossier.claim
    if not dossier.media:
        return entailment.stance_scores(claim, dossier.evidence)
    copies = [item for item in dossier.evidence if item.is_copy]
    origins = [item for item in copies if item.topic == "origin"] or copies
    others = [item for item in dossier.evidence if item.media is None]
    said = entailment.stance_scores(claim, others)
    found = dict.fromkeys((item.id for item in dossier.evidence), Entailment(0, 0))
    for item in others:  # NLI takes any other scene for a contradiction of "this picture shows"
        found[item.id] = Entailment(
            0, said[item.id].refute * (item.bearing or 0) * (_BESIDE_THE_ORIGIN if origins else 1)
        )
    found |= {item.id: Entailment(0, _ALTERED) for item in dossier.evidence if item.topic == "altered"}
    for item in origins:
        own = entailment.stance_scores(claim, [item])[item.id]
        # A copy that is no older than the claim may be the claim's own post.
        older = not (claim.date and item.published and item.published >= claim.date)
        elsewhere = _OTHER_OCCASION * (1 - own.support) * _other_occasion(claim, item)
        found[item.id] = Entailment(own.support * (older and not ledger.untraced(dossier)), max(own.refute, elsewhere))
    return found


def _other_occasion(claim: Claim, origin: Evidence) -> bool:
    """Whether the claim and the caption each name someone, somewhere or some time that the other does not."""

    def adds(one: str, other: str) -> bool:
        named = [name for name in claim_parts.names(one) if " " in name or not one.startswith(name)]
        return any(not text.vocabulary(x) & text.vocabulary(other) for x in (*named, *features.DATE.findall(one)))

    caption = f"{origin.quote} {origin.published or ''}"
    return adds(claim.text, f"{caption} {origin.title}") and adds(caption, claim.text)
