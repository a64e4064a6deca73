"""An assessment in words, for the ledger and the rationale."""

from collections.abc import Sequence

from factwright_actors.common.entailment import DECISIVE
from factwright_actors.weighing import odds
from factwright_actors.weighing.assessment import Assessment
from factwright_actors.weighing.votes import Vote
from factwright_core.text import urls

_CITED = 3


def cited(found: Assessment) -> list[Vote]:
    """What the outcome rests on. Where nothing settles it, that is both sides."""
    sides = {"true": [found.backing], "false": [found.opposing], "mixed": [found.opposing]}
    both = [found.backing, found.opposing]
    return [vote for side in sides.get(found.outcome, both) for vote in _one_a_source(side)]


def detail(found: Assessment) -> str:
    """The rating or the figure that decided it, if one did."""
    for vote in cited(found) if found.outcome in ("true", "false", "mixed") else ():
        if review := vote.ruling:
            return f"A fact-check rated “{review.claim}” {review.rating.rstrip('.')}."
        if vote.reading and vote.reading.instead and vote.refute >= DECISIVE:
            return f"The source has {vote.reading.instead}."
    return ""


def account(found: Assessment, subject: str) -> str:
    """A few sentences that cite their evidence. `subject` is what they call the statement."""
    backing, opposing = _listed(found.backing), _listed(found.opposing)
    hearsay = _listed([x for x in found.background if x.hearsay >= DECISIVE])
    outdated = _listed([x for x in found.background if x.outdated])
    if found.outcome == "true":
        said = f"{subject} is supported by {backing}." + _unless_empty(" That outweighs {}.", opposing)
    elif found.outcome in ("false", "mixed"):
        verb = "contradicted" if found.outcome == "false" else "found partly wrong"
        said = f"{subject} is {verb} by {opposing}." + _unless_empty(" That outweighs {}.", backing)
    elif backing and opposing:
        said = f"{subject} is disputed: it is supported by {backing}, but contradicted by {opposing}."
    elif backing or opposing:
        verb = "supports" if backing else "contradicts"
        said = f"{subject} is not settled: too little {verb} it ({backing or opposing})."
    elif hearsay:
        said = f"{subject} is passed on by {hearsay}, but no source that was found vouches for it."
    else:
        said = f"{subject} is neither supported nor contradicted by anything that was found."
    return " ".join(filter(None, [said, detail(found)])) + _unless_empty(" A later record replaces {}.", outdated)


def _unless_empty(sentence: str, sources: str) -> str:
    return sentence.format(sources) if sources else ""


def _one_a_source(votes: Sequence[Vote]) -> list[Vote]:
    repeats = [x for own in odds.independent(votes) for x in sorted(own, key=votes.index)[1:]]
    return [x for x in votes if x not in repeats][:_CITED]


def _listed(votes: Sequence[Vote]) -> str:
    return ", ".join(map(_name, _one_a_source(votes)))


def _name(vote: Vote) -> str:
    item = vote.item
    if item.url is None:
        return f"a comparison with the original [{item.id}]"
    site = urls.host(item.url) or item.title or "a document"
    return f"the caption that {item.media} has on {site} [{item.id}]" if item.is_copy else f"{site} [{item.id}]"
