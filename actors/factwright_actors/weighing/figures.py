"""Compares the figures of a statement and a passage. Code does the arithmetic, and leaves the meaning to NLI.

NLI cannot tell that $449,000 is nearly half a million, and code cannot tell what a number counts. So the statement is
put to NLI with the passage's own figure in place of its own. If that figure fits and the new statement is entailed,
the passage supports the claim. If it does not fit, and is entailed all the same, the passage contradicts it.
"""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Literal, get_args

import regex

from factwright_actors.common import names
from factwright_actors.weighing import amounts, number_words, periods
from factwright_actors.weighing.amounts import Amount
from factwright_core import text

Relation = Literal["differs", "other year", "missing", "vague", "within", "agrees", "none"]
"""How a passage stands to a statement's amounts. Where those differ in this, the earliest here holds.
A figure is `within` a bound such as "more than 500", which is far less telling than that two figures agree."""

_SENTENCE_END = regex.compile(r"(?<=\w\w[.!?])\s(?=\p{Lu})|[।。\n]")
_CLAUSE_END = regex.compile(r"[,;|]\s|\s(?:and|but|while)\s|" + _SENTENCE_END.pattern)
_FORMER = regex.compile(
    r"\b(?:(?:up|down) from|(?:previous|earlier|initial|preliminary|original) \w+ of)(?: \w+){0,4} $"
)
"""What comes before a figure that the passage itself replaces."""
_HOLDS = r"^{0} is (?:still |now |currently )?the |^The .+ is {0}\.?$"
_ACROSS_CLAUSES = 30
"""Characters that are added to the distance from an amount to a year in a later clause."""
_STEM, _NEARBY = 5, 4


@dataclass(frozen=True)
class Passage:
    text: str
    language: str
    year: int | None = None
    """Of its publication."""


@dataclass(frozen=True)
class Comparison:
    relation: Relation
    premise: str
    statement: str
    """With the passage's wording for each amount that agrees."""
    rival: str | None
    """With the passage's likeliest figure that does not agree."""
    instead: str
    """That figure, in the passage's words."""
    rival_is_nearer: bool
    """That figure's label suits the statement better than that of one which agrees."""
    same_unit: bool
    """That figure and the statement's each have a unit, of one kind."""
    years: Literal["agree", "differ", "missing", "none"]


@dataclass(frozen=True)
class _Match:
    relation: Relation
    agreeing: Amount | None = None
    rival: Amount | None = None
    rival_is_nearer: bool = False


def compare(statement: str, language: str, passage: Passage) -> Comparison:
    matches = [(x, _match(x, statement, language, passage)) for x in amounts.find(statement, language)]
    matches.sort(key=lambda pair: (get_args(Relation).index(pair[1].relation), not pair[1].rival_is_nearer))
    agreeing = [(own, match.agreeing) for own, match in matches if match.agreeing]
    own, worst = matches[0] if matches else (None, _Match("none"))
    rivalled = [(own, worst.rival), *(x for x in agreeing if x[0] is not own)] if own and worst.rival else []
    rival = _restated(statement, passage.text, rivalled) if rivalled else None
    other = passage.text[worst.rival.start : worst.rival.end] if worst.rival else ""
    if not matches and (holder := _other_holder(statement, passage.text)):
        rival, other, worst = statement.replace(*holder), holder[1], _Match("none", rival_is_nearer=True)
    wanted, given = periods.years(statement), periods.years(passage.text)
    return Comparison(
        relation=worst.relation,
        premise=_with_year_spelled_out(passage.text, wanted),
        statement=_restated(statement, passage.text, agreeing),
        rival=rival,
        instead=other,
        rival_is_nearer=worst.rival_is_nearer,
        same_unit=bool(own and own.unit and worst.rival and worst.rival.unit),
        years="none" if not wanted else "missing" if not given else "agree" if wanted <= given else "differ",
    )


def _other_holder(statement: str, passage: str) -> tuple[str, str] | None:
    """The person in "NAME is the mayor", and the first other whom the passage names. "The" allows only one, so a name
    can be tested as a figure is."""
    held = (x for x in names.find(statement) if regex.search(_HOLDS.format(regex.escape(x)), statement))
    others = (x for x in names.find(passage) if " " in x and not text.vocabulary(x) & text.vocabulary(statement))
    return (own, other) if (own := next(held, "")) and (other := next(others, "")) else None


def _match(own: Amount, statement: str, language: str, passage: Passage) -> _Match:
    in_row = " | " in passage.text
    if not (alike := [x for x in amounts.find(passage.text, passage.language) if _comparable(own, x, in_row)]):
        return _Match("missing")
    wanted = _years_of(own, statement)
    if wanted and passage.year and not periods.find(passage.text) and min(wanted) > passage.year + 1:
        return _Match("other year")
    if not (alike := [x for x in alike if not wanted or wanted & (_years_of(x, passage.text) or wanted)]):
        return _Match("other year")
    if not wanted and not _FORMER.search(statement, 0, own.start):
        alike = [x for x in alike if not _FORMER.search(passage.text, 0, x.start)] or alike

    weights = dict.fromkeys(_stems(statement), 1) | dict.fromkeys(_label(own, statement), 2)

    def nearness(found: Amount) -> int:
        return _overlap(weights, _label(found, passage.text))

    def likelihood(found: Amount) -> tuple[bool, int, float]:
        apart = abs(math.log((abs(found.value) + 1) / (abs(own.value) + 1)))
        return bool(found.unit) == bool(own.unit), nearness(found), -apart

    best = {
        fit: max((x for x in alike if own.fits(x) is fit), key=likelihood, default=None) for fit in (True, False, None)
    }
    agreeing, rival = best[True], best[False]
    if agreeing is None:
        return _Match("vague") if best[None] else _Match("differs", rival=rival)
    nearer = rival is not None and likelihood(rival)[:2] > likelihood(agreeing)[:2]
    # Labels in two languages cannot be compared, so there NLI chooses between the two figures.
    rival = rival if nearer or language != passage.language else None
    return _Match("within" if own.is_bound else "agrees", agreeing, rival, nearer)


def _comparable(own: Amount, found: Amount, in_row: bool) -> bool:
    """A bare number may be of any unit, since that may stand in a header or be a word that is not known."""
    if own.unit and found.unit:
        return bool(own.unit.keys() & found.unit.keys())
    return in_row or number_words.PERCENT not in own.unit | found.unit


def _years_of(amount: Amount, whole: str) -> set[int]:
    """Those nearest to it in its sentence, or failing that any in the text."""
    start, end = _around(amount, whole, _SENTENCE_END)

    def distance(period: periods.Period) -> int:
        if period.end <= amount.start:
            return amount.start - period.end
        return period.start - amount.end + _ACROSS_CLAUSES * bool(_CLAUSE_END.search(whole, amount.end, period.start))

    if " | " in whole:  # a row: the year heads this cell, or has a cell of its own
        cell_start, _ = _around(amount, whole, _CLAUSE_END)
        if own := periods.years(whole[cell_start : amount.start]):
            return own
    near = [x for x in periods.find(whole) if start <= x.start < end]
    return set(min(near, key=distance).years) if near else periods.years(whole)


def _around(amount: Amount, whole: str, boundary: regex.Pattern[str]) -> tuple[int, int]:
    start = max((x.end() for x in boundary.finditer(whole) if x.end() <= amount.start), default=0)
    following = boundary.search(whole, amount.end)
    return start, following.start() if following else len(whole)


def _label(amount: Amount, whole: str) -> set[str]:
    """The words that may say what it counts."""
    start, end = _around(amount, whole, _CLAUSE_END)
    return {*_stems(whole[start : amount.start])[-_NEARBY:], *_stems(whole[amount.end : end])[:_NEARBY]}


def _stems(words: str) -> list[str]:
    return [word[:_STEM] for word in text.keywords(words.replace("_", " ")) if len(word) > 3 and word.isalpha()]


def _overlap(weights: Mapping[str, int], stems: set[str]) -> int:
    return sum(weights.get(stem, 0) for stem in stems)


def _restated(statement: str, passage: str, replacements: Sequence[tuple[Amount, Amount]]) -> str:
    for own, found in sorted(replacements, key=lambda pair: -pair[0].start):
        figure, said = passage[found.start : found.end], statement[own.start : own.end]
        if own.unit_text and not found.unit_text:
            figure = f"{figure} {own.unit_text}" if said.endswith(own.unit_text) else own.unit_text + figure
        elif not own.unit_text and figure.endswith(found.unit_text):  # the statement's next word may be another unit
            figure = figure.removesuffix(found.unit_text).rstrip(" -")
        statement = statement[: own.start] + figure + statement[own.end :]
    return statement


def _with_year_spelled_out(passage: str, wanted: set[int]) -> str:
    """NLI does not know that 2010 lies between 2004 and 2017."""
    for period in periods.find(passage) if len(wanted) == 1 else ():
        if (year := min(wanted)) in period.years[1:-1]:
            return f"{passage[: period.end]} (including {year}){passage[period.end :]}"
    return passage
