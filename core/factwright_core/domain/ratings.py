"""What the ratings that fact-checkers give mean in plain words."""

from typing import Literal

import msgspec

from factwright_core.text.cells import normalise

Meaning = Literal["true", "mostly true", "half true", "partly true", "misleading", "mostly false", "false", "unproven"]

_SPELLINGS: dict[Meaning, str] = {
    "true": "true|correct|accurate|correct attribution|geppetto checkmark|legit|verified|supported|verdadero"
    "|cierto|verdadeiro|vrai|wahr|richtig|vero|prawda|правда|صحيح|सच|सही|benar|doğru",
    "mostly true": "mostly true|mostly correct|mostly accurate|largely true|one pinocchio|größtenteils richtig",
    "half true": "half true|half right",
    "partly true": "partly true|partially true|partly false|partially false|mixture|mixed|teilweise falsch|صحيح جزئيا",
    "misleading": "misleading|miscaptioned|out of context|missing context|exaggerated|cherry picks|two pinocchios"
    "|engañoso|enganoso|exagerado|distorcido|trompeur|irreführend|fehlender kontext|مضلل|भ्रामक",
    "mostly false": "mostly false|barely true|mostly incorrect|largely false|three pinocchios|größtenteils falsch",
    "false": "false|incorrect|fake|pants on fire|pants fire|four pinocchios|not true|fake news|hoax|scam|misattributed"
    "|wrong|refuted|inaccurate|fabricated|altered|satire|labeled satire|falso|bulo|faux|falsch|frei erfunden|fałsz"
    "|фейк|ложь|خطأ|زائف|كاذب|غير صحيح|गलत|झूठ|फर्जी|salah|hoaks|yanlış",
    "unproven": "unproven|unverified|unsupported|no evidence|research in progress|unbelegt",
}
_MEANINGS = {normalise(name): meaning for meaning, names in _SPELLINGS.items() for name in names.split("|")}
_BY_FIFTHS: tuple[Meaning, ...] = ("false", "mostly false", "half true", "mostly true", "true")


class Review(msgspec.Struct, frozen=True):
    """A fact-checker's ruling, from schema.org's ClaimReview."""

    claim: str
    rating: str
    meaning: Meaning | None = None


def meaning(name: str) -> Meaning | None:
    """Some fact-checkers go on to explain, as in `Incorrect. The figure is for 2019.`"""
    return _MEANINGS.get(normalise(name)) or _MEANINGS.get(normalise(name.partition(".")[0]))


def on_scale(value: float, worst: float, best: float) -> Meaning | None:
    return _BY_FIFTHS[round(4 * (value - worst) / (best - worst))] if worst <= value <= best != worst else None
