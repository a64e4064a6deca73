"""The little grammar needed to quote a source and report a claim. Other languages are quoted as they stand."""

from collections.abc import Iterable

import regex

from factwright_actors.writer.sentences import QUOTATION, capitalised

FUNCTION_WORDS = frozenset(
    """a about above according across after again against all almost also although among an and another any are around
    as at be because been before being between both but by can could despite did do does during each either even every
    everyone few for from had has have he her here hers him his how however i if in into is it its just last later less
    many may me might more most much must my nearly neither no nor not now of off on once one only onto or other our out
    over own prior s several she should since so some such t than that the their them then there these they this those
    though through to too under unless until up upon very was we were what when where whether which while who whom whose
    why will with within without would yet you your""".split()  # noqa: SIM905
)
_CONNECTIVE = regex.compile(
    r"^(?:(?:But|And|Yet)\b,?|(?:However|Also|So|Still|Instead|Meanwhile|Moreover|Furthermore|Additionally|Therefore"
    r"|Thus|Indeed|In (?:fact|addition|contrast)|For (?:example|instance)),)\s+"
)
_POINTS_BACK = regex.compile(
    r"^(?:He|She|They|His|Her|Their|Its|Th(?:is|at)(?! (?:year|week|month))|These|Those|Such|The (?:latter|former)"
    r"|It(?!(?:['’]s| is| was) \w+ (?:that|to)\b)|Of (?:these|those|them))\b"
    r"|^“[^”]*” (?:s?he|they) \w+\b"
)
_PERSONAL = regex.compile(r"\b(?:(?<!\p{Lu}\w+ )I|[Ww]e|[Oo]urs?|us|[Mm]y|me|[Yy]ou|[Yy]our)\b")
_VERB = regex.compile(
    r"\b(?:is|are|was|were|ha[sd]|have|d(?:o|oes|id)|will|would|can|cannot|could|may|might|must|shall|should|\w+n['’]t"
    r"|sa(?:id|ys|w)|made|won|lost|took|gave|went|came|got|rose|fell|grew|found|paid|spent|told|wrote|beg[au]n|became"
    r"|held|ran|left|led|met|sent|cut|costs?|shows?|includes?|means|\p{Ll}{2,}ed|\p{Ll}{3,}s (?:that|the|an?))\b"
)
_REPORTING = regex.compile(r"\b(?:[Aa]ccording to|claim(?:s|ed)|says|said|tweeted|told|wrote|stated)\b")
_SHORT_ANSWER = regex.compile(r"^(?:Yes\b[.,:!]?|No[.,:!])\s+(?=\S)")
_BARE_NO = regex.compile(r"^No\s+(?=(?:an?|the|it|th(?:is|at|ere|ey|ese)|s?he|all|in|on|as|but|not?|only)\b)", regex.I)


def has_verb(words: str) -> bool:
    return bool(_VERB.search(words))


def is_personal(sentence: str) -> bool:
    """Whether it speaks as "we" or to "you", and so cannot stand in our voice."""
    return bool(_PERSONAL.search(QUOTATION.sub("", sentence)))


def cites_someone(sentence: str) -> bool:
    return bool(_REPORTING.search(sentence))


def leans_back(sentence: str) -> bool:
    """Whether it needs the sentence before it."""
    return bool(_CONNECTIVE.match(sentence) or _POINTS_BACK.match(sentence))


def without_yes_or_no(answer: str) -> str:
    """Unless the rest says nothing by itself. A "no" that could belong to the next word, as in "No members voted",
    stays too."""
    rest = _BARE_NO.sub("", _SHORT_ANSWER.sub("", answer))
    return rest if has_verb(rest) and not leans_back(capitalised(rest)) else answer


def needs_its_question(answer: str) -> bool:
    return bool(regex.match(r"(?:Yes|No)\b", answer)) or not has_verb(answer)


def addresses_the_reader(sentence: str) -> bool:
    return bool(regex.search(r"\b[Yy]our?\b", QUOTATION.sub("", sentence)))


def as_clause(sentence: str, context: Iterable[str]) -> str | None:
    """As it is written in the middle of another. None if nothing shows whether its first word is a name."""
    opening = regex.match(r"(\p{Lu}\p{Ll}*)(?:['’]s)?,?(?=[\s-](\S))", sentence)
    if opening is None:
        return sentence if regex.match(r"[\w$€£]", sentence) else None
    word, lowered = opening[1], sentence[0].lower() + sentence[1:]
    if word.lower() in FUNCTION_WORDS and word not in ("I", "May", "Will"):
        return lowered
    if opening[2].isupper():
        return sentence
    around = "\n".join(context)
    if regex.search(rf"(?<= ){word.lower()}\b(?![./@])", around):
        return lowered
    return sentence if regex.search(rf"[\p{{L}},] {word}\b", around) else None
