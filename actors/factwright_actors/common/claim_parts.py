"""The parts of a claim, as rules find them. The local reasoner gives each a check whatever the blueprint asks, because
a claim about a real event can still name the wrong people or pass off an old event as new."""

from dataclasses import dataclass

import regex

from factwright_core.domain import features
from factwright_core.domain.claims import Claim
from factwright_core.domain.results import Check

PREFIX = "claim_"

_NAME = regex.compile(r"\b\p{Lu}[\w&-]+(?: (?:(?:of|de|van|von|al) )?\p{Lu}[\w&-]+)*")
_BEFORE_PLACE = regex.compile(r"\b(?:in|at|near|across|from|en|em|im|à|w|в|у|di) (?:the )?$", regex.IGNORECASE)
_OPENER = regex.compile(
    r"^(?:The|An?|In|On|At|If|It|We|You|He|She|They|This|That|These|There|When|Why|What|How|After|Due|Since|Our|All|No"
    r"|And|But|So|Now|Well|Even|More|Most|Some|Only|Almost|Images?|Photos?|Photographs?|Pictures?|Videos?)\b ?"
)
_ABOUT = {
    "who": "Whether it names the right people and organisations",
    "what": "Whether what it says happened, or is so",
    "where": "Whether the place is right",
    "when": "Whether the time is right, and nothing old is passed off as current",
    "how_much": "Whether the figures are right",
}


@dataclass(frozen=True)
class Part:
    name: str
    terms: tuple[str, ...] = ()
    """The claim's words for it, as far as rules can find them."""

    def check(self) -> Check:
        """Capitals do not tell a name from the first word of a sentence, so the people are not listed."""
        listed = f": {', '.join(self.terms)}" if self.terms and self.name != "who" else ""
        return Check(id=PREFIX + self.name, description=f"{_ABOUT[self.name]}{listed}.")


def names(text: str) -> list[str]:
    """Runs of capitalised words, in order."""
    return [name for name, _ in _names(text)]


def _names(text: str) -> list[tuple[str, bool]]:
    found: dict[str, bool] = {}
    for match in _NAME.finditer(text):
        name = _OPENER.sub("", features.DATE.sub("", match[0])).strip()
        if name:
            found.setdefault(name, bool(_BEFORE_PLACE.search(text, 0, match.start())))
    return list(found.items())


def find(claim: Claim) -> list[Part]:
    named, amounts = _names(claim.text), tuple(dict.fromkeys(features.quantities(claim.text)))
    parts = [
        Part("who", tuple(name for name, is_place in named if not is_place)),
        Part("what"),
        Part("where", tuple(name for name, is_place in named if is_place)),
        Part("when", tuple(dict.fromkeys(features.DATE.findall(claim.text)))),
    ]
    parts = [part for part in parts if part.terms or part.name in ("what", "when")]
    # The rules know number words in English only.
    return [*parts, Part("how_much", amounts)] if amounts or claim.language != "en" else parts
