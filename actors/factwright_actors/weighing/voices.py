"""Whether a passage states something, only passes it on, or calls a story untrue.

A fitted model weighs kinds of cue, so that "fake passports" is told from "the story is fake". Classifiers over
embeddings and over all words did worse on real news than these cues, which are fullest in English.
"""

import functools
import re
from dataclasses import dataclass

from factwright_actors.weighing import regression
from factwright_core import text

MODEL = "voices"

_NOT = r"(?:not|never|\w+n['’]t)"
_CUES = {
    "debunks": r"hoax\w*|debunk\w*|satir\w+|parody|spoof|untrue|baseless|unfounded|groundless|bogus|fabricat\w+"
    r"|doctored|morphed|photoshopped|phone?y|misattributed|miscaptioned|urban legend|fake news|falsely|alive and well"
    rf"|(?:{_NOT}|none of \w+ (?:is|was)) (?:actually |really |quite |even )?(?:true|real|accurate|genuine|authentic)"
    rf"|no (?:truth|such|basis)|{_NOT} (?:actually |really )?(?:happen(?:ed)?|said|existed)|made[- ]up(?! of)"
    r"|bulo|infox|boato|hoaks|фейк\w*|फर्जी|भ्रामक|مضلل\w*|زائف\w*|مفبرك\w*",
    "doubts": r"fake[sd]?|fals(?:[eoa]s?|ch\w*)|faux|fausses?|misleading(?:ly)?|myths?|conspiracy|[md]isinformation"
    r"|wrongly|incorrect(?:ly)?|inaccurate|erroneous(?:ly)?|mistakenly|misconception|prank|stunt|staged|retracted"
    r"|correction|duped|fooled|out of context|passed off|unsubstantiated|enga[ñn]os[oa]|irreführend\w*",
    "denies": r"den(?:y|ies|ied|ying|ial)|refut\w+|dismiss(?:es|ed)|disputed|desm[ie]\w+|d[ée]menti?\w*"
    r"|no (?:\w+ )?(?:evidence|proof|record|indication)",
    "hedges": r"reportedly|alleg(?:e[ds]?|edly|ing)|purport\w+|supposedly|rumou?r\w*|claim(?:s|ed|ing)?|unconfirmed"
    r"|unverified|speculat\w+|apparently|(?:said|believed|thought) to|sources? (?:say|said|told)|circulat\w+|viral"
    r"|may have|according to (?:a |an |the )?(?:\w+ )?(?:posts?|blogs?|leak\w*)|posts? (?:on \w+ )?says?"
    r"|supuestamente|presuntamente|angeblich|prétendument|supostamente|якобы|कथित",
    "confirms": r"confirm(?:s|ed)|genuine|authenticated|(?:is|was|are) (?:real|true|correct|accurate)"
    rf"|(?:{_NOT}|no) (?:an? )?(?:hoax|fake(?: news)?|joke|satire|myth)",
}
_ANY_CUE = re.compile(
    r"(?<!\w)(?:"
    + "|".join(f"(?P<{kind}>{_CUES[kind]})" for kind in sorted(_CUES))
    + r")(?!\w)|(?P<unspaced>谣言|辟谣|デマ)"
)
"""Where two kinds start at one word, the first in the alphabet takes it: "not fake news" confirms."""
_STORY = re.compile(
    r"\b(?:stor(?:y|ies)|claim\w*|rumou?rs?|reports?|posts?|article|video|photo\w*|image|picture|quote|message|meme"
    r"|allegations?|viral|website|site|tweet|tale|headline|news|rating)\b"
)


@dataclass(frozen=True)
class Voice:
    """Probabilities. What is left is that it states or confirms."""

    reports: float
    denies: float


def of(passage: str, claim: str = "") -> Voice:
    """A word that the claim has too is its subject, and no cue."""
    if not (found := signals(passage, claim)):
        return Voice(0, 0)
    shares = regression.shares(regression.fitted()[MODEL], found)
    against = any(kind in found for kind in ("debunks", "doubts", "denies"))
    return Voice(shares["reports"] + shares["denies"] * (not against), shares["denies"] * against)


def signals(passage: str, claim: str = "") -> dict[str, float]:
    own, counts = text.vocabulary(claim), dict.fromkeys(_CUES, 0)
    for kind, words in _cues(passage):
        counts[kind] += not text.vocabulary(words) <= own
    found = {kind: min(count, 2) ** 0.5 for kind, count in counts.items() if count}
    if _STORY.search(passage.lower()):
        found |= {f"{kind} a story": found[kind] for kind in ("debunks", "doubts", "denies") if kind in found}
    return found | ({"asks": 1} if passage.rstrip().endswith("?") else {})


@functools.lru_cache(maxsize=4096)
def _cues(passage: str) -> list[tuple[str, str]]:
    found = _ANY_CUE.finditer(passage.lower())
    return [("debunks" if x.lastgroup == "unspaced" else x.lastgroup or "", x[0]) for x in found]
