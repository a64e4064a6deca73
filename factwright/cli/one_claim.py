"""Tells when what was typed as a claim is something else."""

from factwright_actors.weighing import statements
from factwright_core import text
from factwright_core.domain.claims import Claim
from factwright_core.text import posts
from factwright_formats import desk_inputs


def doubt(claim: Claim) -> str | None:
    if not text.keywords(posts.LINK.sub("", claim.text)) and posts.links(claim.text):
        return "is a link"
    if claim.media and not statements.asserts_something(claim.text):
        return "only asks about its picture or video"
    if desk_inputs.names_a_file(claim.text):
        return "looks like a file's name"
    if posts.links(claim.text) and not statements.asserts_something(posts.plain(claim.text)):
        return "only asks about a link"
    sentences = [claim.text[start:end] for start, end in text.sentence_spans(claim.text, "en")]
    several = sum(len(text.keywords(x)) > 2 for x in sentences) > 1 or len(statements.of(claim)) > 1
    return "seems to hold several claims" if several else None
