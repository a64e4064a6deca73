"""Names for the pronouns and surnames in English clauses. A wrong one makes a false claim, so in doubt they stay."""

from collections.abc import Mapping
from dataclasses import dataclass, field

import regex
import wordfreq

from factwright_actors.weighing import statements
from factwright_core.domain import features

_LEAD = r"(?:(?:In|On|Since|By|Last|This) [\w ]{0,12}?(?:\d{4}|year|month|week|day),? )?"
"""A time that comes before the subject."""
_PRONOUN = regex.compile(rf"^({_LEAD})(I|we|he|she|they|it)(?:['’](ve|m|re))? (\w+)", regex.I)
_TIME = regex.compile(rf"^{_LEAD}", regex.I)
_PHRASE = regex.compile(
    r"(?i)(?!(?:i|we|you|he|she|it|they|there|that|what|who|if|when"
    r"|no|not|none|nobody|nothing|few|most|many|some|any|every\w*|neither)\b|this$)[\w.'’-]+(?: [\w.'’-]+){0,5}"
)
_PERSON = regex.compile(r"(?!The |A |An )\p{Lu}[\w.'’-]+(?: (?:(?:de|van|von|al) )?\p{Lu}[\w'’-]+){1,3}")
_TAKES_AN_OBJECT = regex.compile(
    r"(?:(?:has|have|had) )?(?!(?:is|are|was|were|has|have|will|cost)\b)\w+ (?:the|an?|all|its|their|\d|\p{Lu})"
)
_TWO_NAMES = regex.compile(r"(?<!\p{Lu}\w* )(?:(?<=\p{Ll},? )()|\b)(\p{Lu}\p{Ll}+) (\p{Lu}\p{Ll}+)\b(?! \p{Lu}|-)")
"""The empty group tells that the two do not open a sentence."""
_ONE_NAME = regex.compile(r"(?<!\p{Lu}[\w.]* |\b[Tt]he |-)\b(\p{Lu}\p{Ll}+)\b(?! \p{Lu}|-)")
_FIRST_NAME, _OPENING_NAME, _SURNAME = 5.5, 3.9, 4.5
"""On the Zipf scale. Commoner words are seldom names."""
_SOMEBODY = regex.compile(r"(?<!\b(?:in|at|on) )\b\p{Lu}|\b(?:his|her|him)\b")
_IMPERSONAL = ("rained", "snowed", "seemed", "appeared", "emerged", "happened", "turned", "took", "became", "got")
_OWN = regex.compile(r"(?:this|our|my) ", regex.I)
_THIRD_PERSON = {
    "ve": "has",
    "m": "is",
    "re": "is",
    "have": "has",
    "am": "is",
    "are": "is",
    "were": "was",
    "do": "does",
}
_REMEMBERED = 4
"""Clauses."""
_FUNCTION_WORD = 6.0


@dataclass(frozen=True)
class _Subject:
    words: str
    acts: bool
    """It does something to something, as a council does and a tax does not."""
    alone: bool = True
    """Its clause has nobody else whom a later "he" could mean."""

    @property
    def is_person(self) -> bool:
        return bool(_PERSON.fullmatch(self.words))

    @property
    def is_plural(self) -> bool:
        return bool(regex.search(r"\b\p{Ll}+[^su]s$", regex.split(r" (?:of|in|on|at) ", self.words)[0]))


@dataclass
class References:
    """Takes one speaker's clauses in order."""

    speaker: str | None
    _recent: list[_Subject | None] = field(default_factory=list)

    def resolved(self, clause: str) -> str:
        if (opening := _PRONOUN.match(clause)) and (meant := self._meant(opening[2].lower(), opening[4])):
            clause = _replaced(opening, meant) or clause
        self._recent = [_subject(clause), *self._recent[: _REMEMBERED - 1]]
        return clause

    def _meant(self, pronoun: str, verb: str) -> _Subject | None:
        recent = list(dict.fromkeys(filter(None, self._recent)))
        match pronoun:
            case "i":
                return _Subject(self.speaker, acts=True) if self.speaker else None
            case "we":
                fitting = [x for x in recent if _OWN.match(x.words) and x.acts]
            case "he" | "she":
                fitting = [x for x in recent if x.is_person] if all(x and x.alone for x in self._recent) else []
            case "they":
                fitting = [x for x in recent if not x.is_person and (x.acts or x.is_plural)]
            case _:  # "it is said that" has no referent
                last = self._recent[0] if self._recent else None
                is_thing = last and not (last.is_person or last.is_plural or last.acts)
                fitting = (
                    [last]
                    if last and is_thing and statements.main_verb(f"It {verb}") and verb not in _IMPERSONAL
                    else []
                )
        return fitting[0] if len({x.words.lower() for x in fitting}) == 1 else None


def full_names(whole: str) -> dict[str, str]:
    """By surname, for each that the text gives one first name."""
    found: dict[str, set[str]] = {}
    for match in _TWO_NAMES.finditer(whole):
        within, first, last = match.groups()
        if _is_name(first, _OPENING_NAME if within is None else _FIRST_NAME) and _is_name(last, _SURNAME):
            found.setdefault(last, set()).add(first)
    lower = set(regex.findall(r"\b\p{Ll}+\b", whole))
    return {
        last: f"{first} {last}"
        for last, (first, *others) in found.items()
        if not others and lower.isdisjoint((first.lower(), last.lower()))
    }


def with_full_names(clause: str, known: Mapping[str, str]) -> str:
    """Where a surname stands by itself, and the clause has not named the person in full."""
    for surname in dict.fromkeys(_ONE_NAME.findall(clause)):
        if surname in known and known[surname] not in clause:
            clause = regex.sub(rf"\b{surname}\b", known[surname], clause, count=1)
    return clause


def _is_name(word: str, commonest: float) -> bool:
    return wordfreq.zipf_frequency(word, "en", "small") < commonest


def _subject(clause: str) -> _Subject | None:
    clause = _TIME.sub("", clause)
    words = statements.subject_of(clause)
    if not _PHRASE.fullmatch(words):
        return None
    rest = clause[len(words) :].lstrip()
    return _Subject(
        words, acts=bool(_TAKES_AN_OBJECT.match(rest)), alone=not _SOMEBODY.search(features.DATE.sub("", rest))
    )


def _replaced(opening: regex.Match[str], meant: _Subject) -> str | None:
    """None if the verb would need an ending that is not known, as in "I believe"."""
    lead, pronoun, short, verb = opening.groups()
    if pronoun.lower() in ("i", "we", "they") and not meant.is_plural:
        if not (short or verb in _THIRD_PERSON or statements.subject_of(f"It {verb}")):
            return None
        verb = f"{_THIRD_PERSON[short.lower()]} {verb}" if short else _THIRD_PERSON.get(verb, verb)
    elif short:
        verb = f"{'have' if short.lower() == 've' else 'are'} {verb}"
    first = meant.words.split()[0]
    is_common = wordfreq.zipf_frequency(first, "en", "small") >= _FUNCTION_WORD
    name = meant.words[0].lower() + meant.words[1:] if lead and is_common else meant.words
    whole = f"{lead}{name} {verb}{opening.string[opening.end() :]}"
    return whole[:1].upper() + whole[1:]
