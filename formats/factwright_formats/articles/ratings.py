"""The rating that an article is written to, from a fact-checker's words or from a label."""

from factwright_core.domain import ratings
from factwright_core.domain.articles import Rating
from factwright_core.domain.labels import SCHEMES, Label
from factwright_core.domain.ratings import Meaning
from factwright_core.text.cells import normalise
from factwright_formats.claims.gold_labels import label_in

_CLASSES: dict[str, Meaning] = {"0": "false", "1": "partly true", "2": "true"}
_HOUSE_NAMES = {"pantsfire": "Pants on Fire", "pantsonfire": "Pants on Fire"}


def of_reviewer(worded: str | None, numbered: str | None) -> Rating | None:
    """The reviewer's own word comes first: WatClaimCheck's class 1 holds all from "mostly true" to "pants-fire"."""
    worded, numbered = (None, worded) if worded in _CLASSES else (worded, numbered)
    if not worded:
        meaning = _CLASSES.get(numbered or "")
        return Rating(meaning, meaning) if meaning else of_reviewer(numbered, None) if numbered else None
    name = worded if " " in worded else worded.replace("-", " ").replace("_", " ")
    name = _HOUSE_NAMES.get(normalise(name), name.rstrip(".!") or name)
    if meaning := ratings.meaning(name):
        return Rating(name, meaning)
    if label := label_in(SCHEMES["default"], name):
        return Rating(name, of_label(label).meaning)
    return Rating(name, None if numbered == "1" else _CLASSES.get(numbered or ""))


def of_label(label: Label) -> Rating:
    """Between true and false, a scheme's values may grade truth or only certainty, so such labels stay unexplained."""
    if label.mixed:
        return Rating(label.name, "misleading")
    if abs(label.value) <= 0.5:
        return Rating(label.name, "unproven" if label.value == 0 else None)
    return Rating(label.name, ratings.meaning(label.name) or ("true" if label.value > 0 else "false"))
