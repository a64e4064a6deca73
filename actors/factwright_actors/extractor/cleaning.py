"""A sentence without its shouting, tags and patter. Nothing is cut that could turn its meaning round. Most of these
rules know only English."""

import regex
import wordfreq

from factwright_actors.weighing import statements, voices
from factwright_core.domain import ratings
from factwright_core.text import posts

LONG = 40
"""Words."""

_CLOSING_TAGS = regex.compile(r"(?r)(?<=^|[^\w\s,])(?:\s*[#@][\p{L}_]\w*)+\W*$|(?<=[#@]\w+)(?:\s*[#@][\p{L}_]\w*)+\W*$")
"""A tag that follows a word may be a part of the sentence."""
_OPENINGS = regex.compile(
    r"^(?:[-*–—>]+\s|[•▪‣●\s]+|\d{1,2}\) |(?:RT )?(?:@\w+:? ){2,}|RT @\w+: "
    r"|(?i:breaking(?: news)?|update|urgent|just in|fact|watch|exclusive) ?(?:[:!|]+ ?|[–—-]+ )"
    r"|(?i:and|but|meanwhile|also),? "
    r"|(?i:so|plus|well|now|look|friends|folks|frankly|you know|by the way|in fact|of course|remember), "
    r"|(?i:did you know(?: that)?|i(?:['’]ve)? (?:heard|read) that) )+"
)
"""A bullet, or words that only tie a sentence to the one before."""
_DATELINE = regex.compile(r"(\p{Lu}{3,}(?: \p{Lu}{2,}){0,2})(?:, \p{Lu}[\p{L}.]+)? (?:\(\w+\) )?[–—-]+ (?=\p{Lu})")
_SIGH = regex.compile(r",? and that(?:['’]?s| is) (?:it|all|that|a fact)[.!]*$", regex.I)
_ASIDE = regex.compile(r" \([^()]*\)| [–—] [^–—]+ [–—](?= )|, (?:who|which) [^,]+,(?= )")
_ADDITION = regex.compile(r", (?:and|which|who|where|as|after|while|including|according to|with|\w+ing) |; | [–—] ")
_TAKES_BACK = regex.compile(r"\b(?:if|unless|except|but|though|although)\b", regex.I)
_QUOTATION_MARK = regex.compile(r'["“”]')
_CAPITALS = regex.compile(r"\b\p{Lu}{5,}\b")
"""A shorter word may be an acronym, such as US or WHO."""
_EXCLAMATIONS = regex.compile(r"!++(?=\W*$)")
_ORDINARY = 4.0
"""On the Zipf scale."""


def cleaned(sentence: str, language: str, whole: str) -> str:
    """`whole` is the text that it is from, which may spell a shouted word in the usual way."""
    words = posts.EMOJI.sub(" ", _CLOSING_TAGS.sub("", posts.LINK.sub(" ", sentence).strip())).strip()
    if (dateline := _DATELINE.match(words)) and not is_a_ruling(dateline[1]):
        words = words[dateline.end() :]
    words = posts.plain(_OPENINGS.sub("", words))
    words = _EXCLAMATIONS.sub("" if "?" in words[-4:] else ".", words)
    if language == "en":
        words = _SIGH.sub(".", words if words.isupper() else _CAPITALS.sub(lambda x: _unshouted(x[0], whole), words))
    return words[:1].upper() + words[1:]


def shortened(sentence: str) -> str:
    """A sentence that is too long to check, without its asides and then without its last added clauses. Only what
    leaves the rest true is cut, so it may stay long."""
    if len(sentence.split()) <= LONG:
        return sentence
    sentence = _ASIDE.sub(lambda aside: aside[0] * is_a_ruling(aside[0]), sentence)
    if len(sentence.split()) <= LONG:
        return sentence
    for joint in reversed(list(_ADDITION.finditer(sentence))):
        head, tail = sentence[: joint.start()], sentence[joint.start() :]
        is_whole = len(_QUOTATION_MARK.findall(head)) % 2 == 0 and not _TAKES_BACK.search(sentence)
        if LONG // 3 <= len(head.split()) <= LONG and is_whole and not is_a_ruling(tail):
            return f"{head}."
    return sentence


def is_a_ruling(words: str) -> bool:
    """Whether they may say that what they stand beside is so, or is not."""
    return voices.may_deny(words) or statements.is_negative(words) or bool(ratings.meaning(words))


def _unshouted(word: str, whole: str) -> str:
    """A rare one may be a name."""
    if word.title() in whole and word.lower() not in whole:
        return word.title()
    return word.lower() if wordfreq.zipf_frequency(word, "en", "small") >= _ORDINARY else word
