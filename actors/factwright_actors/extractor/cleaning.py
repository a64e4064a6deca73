"""A sentence without its shouting, tags and patter. Most of these rules know only English."""

import regex
import wordfreq

from factwright_core.text import posts

LONG = 40
"""Words."""

_CLOSING_TAGS = regex.compile(r"(?r)(?:\s?[#@][\p{L}_]\w*)++\W*$")
_OPENINGS = regex.compile(
    r"^(?:[-*–—•▪‣●>\s]+|\d{1,2}[.)] |(?:RT )?(?:@\w+:? ){2,}|RT @\w+: "
    r"|(?i:breaking(?: news)?|update|urgent|just in|fact|watch|exclusive) ?[:!|–—-]+ ?"
    r"|\p{Lu}{3,}[\p{L} ,.]{0,30}(?:\(\w+\) )?[–—-]+ "
    r"|(?i:and|but|so|meanwhile|also|plus),? (?!far\b|many\b|much\b)"
    r"|(?i:well|now|look|friends|folks|frankly|you know|by the way|in fact|of course|remember), "
    r"|(?i:did you know|i heard|i['’]ve heard|i read) (?:that )?)+"
)
"""A bullet, a dateline, or words that only tie a sentence to the one before."""
_TAIL = regex.compile(r",? (?:and|but) ((?:[\p{L}'’]+ ?){1,3})[.!]*$")
_ASIDE = regex.compile(r" \([^()]*\)| [–—] [^–—]+ [–—](?= )|, (?:who|which) [^,]+,(?= )")
_ADDITION = regex.compile(r", (?:and|which|who|where|as|after|while|including|according to|with|\w+ing) |; | [–—] ")
_TAKES_BACK = regex.compile(r"\b(?:if|unless|except|but|though|although)\b", regex.I)
_QUOTATION_MARK = regex.compile(r'["“”]')
_CAPITALS = regex.compile(r"\b\p{Lu}{2,}(?:['’]\p{Lu}+)?\b")
_EXCLAMATIONS = regex.compile(r"!+(?=\W*$)")
_ORDINARY, _EMPTY, _LONGEST_ACRONYM = 4.0, 5.5, 4
"""The first two are on the Zipf scale."""


def cleaned(sentence: str, language: str, whole: str) -> str:
    """`whole` is the text that it is from, which may spell a shouted word in the usual way."""
    words = posts.EMOJI.sub(" ", posts.LINK.sub(" ", sentence))
    words = posts.plain(_OPENINGS.sub("", _CLOSING_TAGS.sub("", words.strip())))
    words = _EXCLAMATIONS.sub("" if "?" in words[-4:] else ".", words)
    if language == "en":
        words = words if words.isupper() else _CAPITALS.sub(lambda word: _unshouted(word[0], whole), words)
        if (tail := _TAIL.search(words)) and " " in tail[1] and all(map(_is_empty, tail[1].split())):
            words = words[: tail.start()] + "."  # "and that's it"
    return words[:1].upper() + words[1:]


def shortened(sentence: str) -> str:
    """A sentence that is too long to check, without its asides and then without its last added clauses. Only what
    leaves the rest true is cut, so it may stay long."""
    if len(sentence.split()) <= LONG:
        return sentence
    sentence = _ASIDE.sub("", sentence)
    if len(sentence.split()) <= LONG or _TAKES_BACK.search(sentence):
        return sentence
    heads = (sentence[: joint.start()] for joint in _ADDITION.finditer(sentence))
    fitting = [x for x in heads if LONG // 3 <= len(x.split()) <= LONG and len(_QUOTATION_MARK.findall(x)) % 2 == 0]
    return f"{fitting[-1]}." if fitting else sentence


def _unshouted(word: str, whole: str) -> str:
    """A short one may be an acronym, such as US or WHO, and a rare one a name."""
    if len(word) <= _LONGEST_ACRONYM:
        return word
    if word.title() in whole and word.lower() not in whole:
        return word.title()
    return word.lower() if wordfreq.zipf_frequency(word, "en", "small") >= _ORDINARY else word


def _is_empty(word: str) -> bool:
    return wordfreq.zipf_frequency(regex.sub(r"['’]?s$", "", word), "en", "small") >= _EMPTY
