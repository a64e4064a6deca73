"""Whether a passage states something, only passes it on, or calls a story untrue.

A fitted model weighs kinds of cue, so that "fake passports" is told from "the story is fake". Classifiers over
embeddings and over all words did worse on real news than these cues, which are fullest in English.
"""

import collections
import functools
import itertools
import re
from dataclasses import dataclass

import wordfreq

from factwright_actors.weighing import regression
from factwright_core import text

MODEL = "voices"
AGAINST = ("debunks", "doubts", "denies")

_NOT = r"(?:not|never|\w+n['’]t)"
_CUES = {
    "debunks": r"hoax\w*|debunk\w*|satir\w+|parody|spoof|untrue|baseless|unfounded|groundless|bogus|fabricat\w+"
    r"|doctored|morphed|photoshopped|phone?y|misattributed|miscaptioned|urban legend|fake news|falsely|alive and well"
    rf"|(?:{_NOT}|none of \w+ (?:is|was)) (?:actually |really |quite |even )?(?:true|real|accurate|genuine|authentic)"
    rf"|no (?:truth|such|basis)|{_NOT} (?:actually |really )?(?:happen(?:ed)?|said|existed)|made[- ]up(?! of)"
    r"|bulo|infox|boato|hoaks|фейк\w*|फर्जी|भ्रामक|مضلل\w*|زائف\w*|مفبرك\w*",
    "doubts": r"fake[sd]?|fals(?:[eoa]s?|ch\w*)|faux|fausses?|misleading(?:ly)?|myths?|conspiracy|[md]isinformation"
    r"|wrongly|incorrect(?:ly)?|inaccurate|erroneous(?:ly)?|mistakenly|misconception|prank|stunt|staged|retracted"
    r"|duped|fooled|out of context|passed off|unsubstantiated|enga[ñn]os[oa]|irreführend\w*",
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
_OBJECT = re.compile(r"(?: (?:an?|any|the|his|her|its|their|two|three))?((?: [a-z]+){1,3})\b")
_COPULA = re.compile(r"(?:\b(?:is|are|was|were|be|been|es|est|ist|é)|['’]s) (?:\w+ly |all )?(?:an? )?$")
_CLAUSE_END = re.compile(r" ?[:.!|–-] ?")
_FUNCTION_WORD = 5.7
"""On the Zipf scale, where "because" is 6 and "news" 5.4."""


@dataclass(frozen=True)
class Voice:
    """Probabilities. What is left is that it states or confirms."""

    reports: float
    denies: float


@dataclass(frozen=True)
class _Cue:
    kind: str
    words: str
    target: frozenset[str]
    """The words of the thing that follows it, as in "fake passports", unless that is a story."""
    is_said_of_it: bool
    """It is a judgement on something that came before, as in "that is false" or "Rating: false"."""


def of(passage: str, claim: str = "") -> Voice:
    """A word that the claim has too is its subject, and no cue."""
    if not (found := signals(passage, claim)):
        return Voice(0, 0)
    shares = regression.shares(regression.fitted()[MODEL], found)
    against = any(signal.startswith(AGAINST) for signal in found)
    return Voice(shares["reports"] + shares["denies"] * (not against), shares["denies"] * against)


def may_deny(passage: str) -> bool:
    """Whether it has any cue against a story, however faint."""
    return any(signal.startswith(AGAINST) for signal in signals(passage))


def points_elsewhere(passage: str) -> bool:
    """Whether it speaks of a story that other lines may have told, as "Update: it was a hoax" does."""
    return bool(_STORY.search(passage.lower())) or any(x.is_said_of_it for x in _cues(passage))


def signals(passage: str, claim: str = "") -> dict[str, float]:
    own, counts = text.vocabulary(claim), collections.Counter[str]()
    tells_story = bool(_STORY.search(passage.lower()))
    for cue in (x for x in _cues(passage) if not text.vocabulary(x.words) <= own):
        aimless = cue.kind == "doubts" and not (tells_story or cue.is_said_of_it)
        is_other = not cue.target & own if cue.target else aimless
        counts[f"{cue.kind} something else" if is_other and cue.kind in AGAINST else cue.kind] += 1
    found = {kind: min(count, 2) ** 0.5 for kind, count in counts.items()}
    if tells_story:
        found |= {f"{kind} a story": found[kind] for kind in AGAINST if kind in found}
    return found | ({"asks": 1} if passage.rstrip().endswith("?") else {})


@functools.lru_cache(maxsize=4096)
def _cues(passage: str) -> list[_Cue]:
    found, lower = [], passage.lower()
    clauses = set(_CLAUSE_END.split(lower))
    for match in _ANY_CUE.finditer(lower):
        following = _OBJECT.match(lower, match.end())
        thing = " ".join(itertools.takewhile(_names_something, following[1].split())) if following else ""
        kind = "debunks" if match.lastgroup == "unspaced" else match.lastgroup or ""
        is_said = kind == "debunks" or match[0] in clauses or bool(_COPULA.search(lower[: match.start()]))
        target = text.vocabulary("" if _STORY.search(thing) else thing)
        found.append(_Cue(kind, match[0], target, kind in AGAINST and is_said and not target))
    return found


def _names_something(word: str) -> bool:
    return wordfreq.zipf_frequency(word, "en", "small") < _FUNCTION_WORD
