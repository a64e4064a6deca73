"""What a claim asserts, as statements that can be tested one by one. Clauses are found only in English."""

from collections.abc import Iterator
from dataclasses import dataclass

import regex
import wordfreq

from factwright_actors.common import names
from factwright_actors.weighing import periods
from factwright_core import text
from factwright_core.domain.claims import Claim
from factwright_core.text import languages

MOST = 6
"""What a claim says after that many statements is tested as one more."""

_AUXILIARY = "is|are|was|were|has|have|had|will|would|can|could|must|should|does|do|did"
_IRREGULAR = (
    "became|began|beat|bought|broke|brought|built|came|chose|cost|costs|cut|drew|drove|fell|flew|found|froze|gave|got"
    "|grew|held|kept|led|left|lost|made|met|paid|ran|rose|sent|shut|sold|spent|stole|threw|took|went|won|wrote"
)
_VERB = regex.compile(
    rf"(?<!\b(?i:the|an?|to|of|its|their|his|her) )\b(?:{_AUXILIARY}|{_IRREGULAR}|[a-z]{{2,}}[^e\W]ed)\b"
)
_JOINT = regex.compile(r";\s+|,? (?:and|but|while|whereas) (?:(?:also|then) )?")
_EMBEDS = regex.compile(
    r"""["“”]|\b(?:that|who|which|if|unless|when|because|after|between|both|said|says?|claim(?:s|ed)|shows?|told"""
    r"|alleg(?:e[sd]?)|believe[sd]?|den(?:y|ies|ied)|thinks?)\b",
    regex.I,
)
"""After one of these, "and" may join what someone said or supposed, and not what the claim asserts."""
_PRONOUN = regex.compile(r"^(?:it|he|she|they)\b", regex.I)
_OPENS_CLAUSE = regex.compile(
    r"[\p{Lu}\d]|(?:the|an?|it|its|he|his|she|her|they|their|we|there|all|no|\w+ (?!not)\w+) "
)
_QUOTATION = regex.compile(r'["“„«]')
_NEGATION = regex.compile(
    r"\b(?:not|no|never|none|nobody|cannot|\w+n['’]t|nicht|kein\w*|não|nunca|pas|jamais|не|नहीं|لا|لم|ليس)\b|[没不]",
    regex.I,
)
_FEWEST_WORDS = 3
_COMMON = 5.3
"""On the Zipf scale, where "true" is 5.4."""
_UNSPACED = ("zh", "ja", "ko")
"""wordfreq needs other packages to split these."""

_QUESTION = regex.compile(r"^¿|[?？؟][\s?!]*$")
_IS_IT_TRUE = regex.compile(
    r"^(?:(?:is|was) it (?:really )?(?:true|correct|right|a fact|the case)|can you confirm|true or false"
    r"|es (?:cierto|verdad)|est-(?:il|ce) vrai|é verdade|è vero|stimmt es|ist es wahr|правда ли|क्या यह सच है"
    r"|هل صحيح|هل|क्या|est-ce)[,:]? (?:(?:that|que|che|dass|что|कि|أن) |qu['’])?"
    r"|(?:^|, )(?:is (?:that|this|it) (?:true|right|correct)|true or false|right|(?:is|was|did|does|has)n['’]t \w+)$"
    r"|吗$",
    regex.I,
)
_OPEN_QUESTION = regex.compile(r"^(?:who|whom|whose|what|when|where|which|why|how)\b", regex.I)
_INVERTED = regex.compile(rf"^({_AUXILIARY})(?:n['’]t)? (.+)", regex.I)
_SUBJECT = regex.compile(
    r"(?:there|it|he|she|they)\b"
    rf"|.+?(?<!\b(?:the|an?|of|in|on|at|to|for|from))"
    rf"(?= (?:an?|the|still|now|be|been|\w{{3,}}(?:ed|ing)|{_IRREGULAR})\b)"
    r"|(?:(?:the|an?) )?(?:\p{Lu}\S*(?: \p{Lu}\S*)*|\S+)(?: (?:of|in) (?:the )?\S+)?"
)
"""At the start of a question that has lost its first verb."""


@dataclass(frozen=True)
class Statement:
    words: str
    """The claim's own, to be shown."""
    hypothesis: str
    """The same as NLI should read it: no question, and with its subject."""


def of(claim: Claim) -> list[Statement]:
    """None, if the claim only asks an open question. A caption, or a claim that quotes someone, stays whole."""
    language = claim.language or "en"
    sentences = [claim.text[start:end].strip() for start, end in text.sentence_spans(claim.text, language)]
    if not claim.media and not any(map(asserted, sentences)):
        return []
    told = [x for x in sentences if len(text.keywords(asserted(x))) >= _FEWEST_WORDS]
    if claim.media or not told or _QUOTATION.search(claim.text):
        return [Statement(claim.text, " ".join(filter(None, map(asserted, sentences))) or claim.text)]
    found: list[Statement] = []
    for sentence in told:
        parts = list(clauses(asserted(sentence))) if language == "en" else [asserted(sentence)]
        for clause in parts:
            whole = _resolved(clause, found[-1].hypothesis) if found else clause
            found.append(Statement(sentence if len(parts) == 1 else as_sentence(whole), as_sentence(whole)))
    if len(found) > MOST:
        rest = found[MOST - 1 :]
        found[MOST - 1 :] = [Statement(" ".join(x.words for x in rest), " ".join(x.hypothesis for x in rest))]
    return found


def as_told(claim: str) -> str:
    """With a statement in place of a question."""
    return asserted(claim) or claim


def asks_if_true(sentence: str) -> bool:
    return bool(_QUESTION.search(sentence) and _IS_IT_TRUE.search(_QUESTION.sub("", sentence).strip()))


def asserts_something(words: str) -> bool:
    """ "Is what he says true?" does not: it has only the commonest words, and points elsewhere."""
    said = text.keywords(asserted(words))
    if not _QUESTION.search(words):
        return bool(said)
    language = languages.detect(words)
    if language not in wordfreq.available_languages("small") or language in _UNSPACED:
        return len(said) >= _FEWEST_WORDS
    telling = [x for x in said if x[0].isdigit() or wordfreq.zipf_frequency(x, language, "small") < _COMMON]
    return len(telling) > 1 - bool(names.find(asserted(words)[1:]))


def main_verb(statement: str) -> str:
    """The first that is not an auxiliary, if one is found."""
    return next((verb for verb in _VERB.findall(statement) if not _is_auxiliary(verb)), "")


def is_negative(statement: str) -> bool:
    return bool(_NEGATION.search(statement))


def is_present(statement: str) -> bool:
    """Whether it says how things stand now."""
    verb = _VERB.search(statement)
    return not periods.find(statement) and (
        verb is None or verb[0] in ("is", "are", "has", "have", "does", "do", "costs")
    )


def asserted(sentence: str) -> str:
    """The statement that a yes would affirm. Empty for a question that no yes or no can answer."""
    if not _QUESTION.search(sentence):
        return sentence
    asked = _QUESTION.sub("", sentence).strip()
    if (bare := _IS_IT_TRUE.sub("", asked)) != asked and not _INVERTED.match(bare):
        return bare
    if _OPEN_QUESTION.match(bare):
        return ""
    if not (inverted := _INVERTED.match(bare)):
        return bare
    verb, rest = inverted[1].lower(), inverted[2]
    if verb in ("do", "does", "did"):  # NLI does not mind a verb without its ending
        return rest
    return _SUBJECT.sub(lambda subject: f"{subject[0]} {verb}", rest, count=1)


def clauses(sentence: str) -> Iterator[str]:
    """Parts that each have a verb. One that starts with its verb gets the subject of the part before."""
    for joint in _JOINT.finditer(sentence):
        before, after = sentence[: joint.start()], sentence[joint.end() :]
        if _EMBEDS.search(before):
            break
        first, second = _VERB.search(before), _VERB.search(_JOINT.split(after)[0])
        if not (first and first.start() and second) or min(len(before.split()), len(after.split())) < _FEWEST_WORDS:
            continue
        lead = after[: second.start()]
        # In "was tried and jailed", the second verb leans on the first.
        leans = _is_auxiliary(first[0]) and not _is_auxiliary(second[0])
        if (_OPENS_CLAUSE.match(lead) and not _EMBEDS.search(lead)) if lead else (before[first.end() :] and not leans):
            yield before
            yield from clauses(after if lead else f"{subject_of(before)} {after}")
            return
    yield sentence


def _resolved(clause: str, before: str) -> str:
    """With a name for the pronoun that opens it. After "Ada Lund built the Ness Bridge", "it" is the bridge."""
    if not ((pronoun := _PRONOUN.match(clause)) and (subject := subject_of(before))):
        return clause
    named = names.find(before)
    is_object = pronoun[0].lower() == "it" and named[:1] == [subject] and " " in subject and len(named) > 1
    return (named[1] if is_object else subject) + clause[pronoun.end() :]


def _is_auxiliary(verb: str) -> bool:
    return verb in _AUXILIARY.split("|")


def subject_of(clause: str) -> str:
    return clause[: verb.start()].strip() if (verb := _VERB.search(clause)) else ""


def as_sentence(words: str) -> str:
    return words[:1].upper() + words[1:] + "." * words[-1:].isalnum()
