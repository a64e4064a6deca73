"""Earlier ratings of a claim, as evidence for its judge."""

from msgspec.structs import replace

from factwright_actors.common import ledger
from factwright_actors.matcher.agent import Lookup
from factwright_actors.weighing import reviews, stance, statements
from factwright_core.domain.archive import Match
from factwright_core.domain.claims import Claim
from factwright_core.domain.dossiers import Dossier, Findings
from factwright_core.domain.ratings import Review
from factwright_core.domain.results import Evidence, Source

_MOST = 2
_COVERED = 0.6
"""The share of a statement's words that the earlier claim has."""
_WORTH_A_LOOK = 0.82
"""The score from which a related claim is shown with a check."""


def added(dossier: Dossier, found: Lookup, limit: int) -> Dossier:
    """A related claim's rating says nothing of this one: a reader is shown it, and the judge is not."""
    shown = tuple(x for x in found.matches if x.relation != "related" or x.score >= _WORTH_A_LOOK)
    rated = [x for x in shown if x.rating and x.relation != "related"][:_MOST]
    unread = (Source(x.url, "skipped", "rated in the archive") for x in rated)  # so the search agent may read it
    findings = Findings(evidence=tuple(_evidence(dossier.claim, x) for x in rated), sources=(*found.blocked, *unread))
    return ledger.add(replace(dossier, matches=shown), findings, limit)


def _evidence(claim: Claim, match: Match) -> Evidence:
    review = Review(match.claim, match.rating or "", match.meaning)
    reading = reviews.as_reading(review, opposite=match.relation == "opposite")
    sided = max(reading.support, reading.refute, reading.mixed)
    return Evidence(
        id="",
        kind="earlier_check",
        url=match.url,
        quote=f"The claim “{match.claim}” was rated: {match.rating}",
        title=match.title,
        published=match.published,
        relevance=1,
        bearing=1,
        stance="context" if not sided else "supports" if reading.support == sided else "refutes",
        readings=tuple(replace(reading, statement=n) for n in _rated(claim, match)),
        reviews=(review,),
        picture="same" if match.same_picture else None,
        relation=match.relation,
    )


def _rated(claim: Claim, match: Match) -> list[int]:
    """The numbers of the statements that the rating is of. A post may say more than was checked."""
    shares = [stance.overlap(x.hypothesis, match.claim) for x in statements.of(claim)]
    return [n for n, share in enumerate(shares) if share >= min(_COVERED, max(shares))]
