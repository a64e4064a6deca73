"""The closed vocabulary in which a fact-check is described: kinds of claim, and the actions in data/methods.yaml."""

import functools
from pathlib import Path
from typing import TypeVar

import msgspec

from factwright_core.domain.blueprints import Action, RequiredCheck
from factwright_core.domain.learned import LibraryCheck
from factwright_core.text import yaml_file

T = TypeVar("T")

DATA = Path(__file__).parents[1] / "data"

OTHER = "other"
"""A claim or a step that the vocabulary does not fit. The pool's report lists them."""

CLAIM_TYPES = {
    "media_authenticity": "whether a picture or video is genuine",
    "context_manipulation": "what a picture or video shows",
    "document_authenticity": "whether a post, letter or notice is genuine",
    "quote_attribution": "what someone said or wrote",
    "statistic": "a figure or trend",
    "comparison": "which is more, first or unmatched",
    "causal_claim": "what caused something, or who deserves credit or blame",
    "scientific_claim": "how things work in medicine, nature or technology",
    "law_or_policy": "what a law, rule or plan does",
    "track_record": "someone's votes, positions or conduct over time",
    "identity_claim": "who or what someone is",
    "event_claim": "something that happened or was decided",
    "prediction": "what will happen",
    "offer_or_warning": "an offer or a warning that readers are asked to act on",
    OTHER: "anything else",
}
"""Each completes "Claims about ..."."""

TOOLS = {
    "search": "finds pages by words or an exact phrase, and can keep to one site, a language or a span of dates",
    "read": "shows more of a page that has been found: a section, a whole table with its notes, or what follows a line",
    "open": "follows a link from a retelling to the document that it relies on",
    "calculate": "works out sums, rates and the days between dates",
    "cite": "keeps lines as evidence, and can prove that a complete list has no entry for a name",
    "report": "answers the checks, and says what was looked for in vain",
}
"""The search agent's tools, for whoever writes guidance for it."""


class Method(msgspec.Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    label: str
    family: str
    weight: float
    evidence: str
    check: RequiredCheck
    intent: str
    guidance: str

    @property
    def media_only(self) -> bool:
        return self.family == "media"


def read_data(name: str, kind: type[T]) -> T:
    return yaml_file.load(DATA / f"{name}.yaml").convert(kind)


@functools.cache
def methods() -> dict[str, Method]:
    return read_data("methods", dict[str, Method])


def evidence_kinds() -> list[str]:
    return list(dict.fromkeys(method.evidence for method in methods().values()))


def check_for(action: str, description: str = "", intent: str = "", guidance: str = "") -> LibraryCheck:
    """The check that `action` settles, in the words given or else in the stock ones."""
    method = methods()[action]
    search = Action(action="web_search", intent=intent or method.intent, query_guidance=guidance or method.guidance)
    return LibraryCheck(
        id=method.check.id,
        description=description or method.check.description,
        needed_when=action,
        media_only=method.media_only,
        actions=(Action(action="media", intent=search.intent), search) if method.media_only else (search,),
    )


def spaced(name: str) -> str:
    return name.replace("_", " ")
