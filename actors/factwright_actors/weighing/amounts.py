"""The amounts in a text, such as "nearly half a million dollars", as ranges of numbers with a unit."""

import functools
import math
from collections.abc import Iterable
from dataclasses import dataclass, replace

import regex

from factwright_actors.weighing import number_words, periods
from factwright_actors.weighing.number_words import Unit

_ROUNDING, _CONVERSION = 0.05, 0.015
"""The most by which a round figure, and a converted one, may miss."""
_QUALIFIERS = {
    "more than|over|above|at least|upwards of|in excess of|exceeds|exceeded|exceeding|greater than|higher than"
    "|no fewer than|no less than": (1, math.inf),
    "less than|fewer than|under|below|at most|up to|lower than|no more than": (0, 1),
    "nearly|almost|close to|just under": (0.85, 1.01),
    "just over": (1, 1.15),
    "about|around|roughly|some|approximately|an estimated": (0.9, 1.1),
}
_BOUNDS = {word: bounds for words, bounds in _QUALIFIERS.items() for word in words.split("|")}
_FRACTIONS = {"half": 1 / 2, "third": 1 / 3, "quarter": 1 / 4, "fifth": 1 / 5, "tenth": 1 / 10}
_LETTER_SCALES = {"k": 1e3, "m": 1e6, "b": 1e9}
_EDGE = r"[\p{L}\p{M}\d--\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}]"
"""What a number or a unit cannot touch, in scripts that have spaces."""
_NO_AMOUNT = regex.compile(r"\[\d+\]|https?://\S+|\d+(?:[:/–-]\d+)+|(?<=\p{Lu}\p{L}*-)\d+")
"""Footnote marks, links, times, scores, ranges, and names such as F-16."""
_HEADER = regex.compile(r"(?r)\((?:in )?(?P<sign>\p{Sc}?) ?(?P<words>[^()\d]{0,30})\): $")
_PLURAL_SCALE = regex.compile(r"(?<=and|illion)s(?: of)?")


@dataclass(frozen=True)
class Amount:
    start: int
    end: int
    value: float
    low: float
    high: float
    """Between these lie the true values of which it would be a fair account."""
    unit: Unit
    unit_text: str

    @property
    def is_bound(self) -> bool:
        return self.high == math.inf or self.low == 0 < self.value

    def fits(self, found: "Amount") -> bool | None:
        """Whether `found` bears this amount out. None if it is too vague to tell."""
        kind = min(self.unit.keys() & found.unit.keys(), default=None)
        factor = found.unit[kind] / self.unit[kind] if kind else 1
        slack = 1 + (_CONVERSION if factor != 1 else 0)
        value, low, high = found.value * factor, found.low * factor, found.high * factor
        if high * slack < self.low or low > self.high * slack:
            return False
        if (high == math.inf and self.high < math.inf) or (low == 0 < self.low):
            return True if value == self.value else None
        return True if self.low <= value * slack and value <= self.high * slack else None


@functools.lru_cache(maxsize=1024)
def find(text: str, language: str) -> tuple[Amount, ...]:
    words = number_words.of(language)
    plain = _NO_AMOUNT.sub(lambda match: " " * len(match[0]), periods.blanked(text))
    found = (_amount(match, words) for match in _pattern(language).finditer(plain))
    return tuple(_under_header(amount, text, language) for amount in found if amount)


def _under_header(amount: Amount, text: str, language: str) -> Amount:
    """In "Cargo (million tonnes): 15.5", the scale and the unit stand in the header."""
    if amount.unit or not (header := _HEADER.match(text, 0, amount.start)):
        return amount
    words = _PLURAL_SCALE.sub("", header["words"])
    if not (ones := find(f"{header['sign']}1{' ' * (len(words) > 2)}{words}", language)):
        return amount
    scale, unit = ones[0].value, ones[0].unit
    return replace(amount, value=amount.value * scale, low=amount.low * scale, high=amount.high * scale, unit=unit)


@functools.cache
def _pattern(language: str) -> regex.Pattern[str]:
    words = number_words.of(language)
    scale, fraction = _any_of(words.scales), _any_of(_FRACTIONS)
    return regex.compile(
        rf"(?<!{_EDGE})(?:(?P<qualifier>{_any_of(_BOUNDS)}) )?(?:(?P<currency>{_any_of(words.currencies)}) ?)?"
        r"(?:(?P<minus>(?<!\S)[-−])?(?P<digits>\d{1,3}(?:[ \u00a0\u202f]\d{3})+(?!\d)|\d+(?:[.,٫٬]\d+)*)"
        rf"|(?:(?P<parts>a|one|two|three|four)[ -])?(?P<fraction>{fraction})s?"
        rf"(?:(?: of)? an?(?= {scale})|(?= of\b| the\b))"
        rf"|(?P<spelled>{_any_of(words.spelled)})|(?:a|one)(?= {scale}))"
        rf"(?:(?P<letter>[kmb])(?!{_EDGE})|(?:\s?(?P<scale>{scale})(?!{_EDGE}))*)"
        rf"(?:[\s-]?(?P<unit>{_any_of(words.units)}))?(?!(?<={_EDGE}){_EDGE})",
        regex.IGNORECASE | regex.V1,
    )


def _any_of(words: Iterable[str]) -> str:
    return f"(?:{'|'.join(map(regex.escape, sorted(filter(None, words), key=lambda x: (-len(x), x)))) or '(?!)'})"


def _amount(match: regex.Match[str], words: number_words.NumberWords) -> Amount | None:
    said = {name: (x or "").lower() for name, x in match.groupdict().items()}
    unit_text = match["unit"] or match["currency"] or ""
    unit = words.units.get(said["currency"] or said["unit"], {})
    scale = math.prod(words.scales.get(x.lower(), 1) for x in match.captures("scale"))
    if said["letter"] == "m" and not unit:  # "5m" is metres or millions
        return None
    scale *= _LETTER_SCALES.get(said["letter"], 1)
    if said["digits"]:
        if (parsed := _number(said["digits"], words.decimal_mark)) is None:
            return None
        value, margin = parsed[0] * scale, parsed[1] * scale / 2
    elif said["fraction"]:
        value = (
            _FRACTIONS.get(said["fraction"], 1) * words.spelled.get(said["parts"], 1) * (scale if scale > 1 else 100)
        )
        margin, unit = math.inf, unit if scale > 1 else {number_words.PERCENT: 1}
    else:
        value, margin = words.spelled.get(said["spelled"], 1) * scale, scale / 2
    margin = min(margin, value * (_ROUNDING if unit.keys() != {number_words.PERCENT} else 2 * _ROUNDING))
    below, above = _BOUNDS.get(said["qualifier"], (1, 1))
    low, high = (value - margin, value + margin) if below == above else (value * below, (value or 1) * above)
    if said["minus"]:
        value, low, high = -value, -high, -low
    return Amount(match.start(), match.end(), value, low, high, unit, unit_text) if math.isfinite(value) else None


def _number(digits: str, decimal_mark: str) -> tuple[float, float] | None:
    """Its value, and what its last significant digit is worth. Only "1.234" and "1,234" depend on the language."""
    *groups, last = regex.split(r"\D", digits)
    marks = regex.findall(r"\D", digits)
    if marks and (len(last) != 3 or len(set(marks)) > 1 or marks in ([decimal_mark], ["٫"]) or int(groups[0]) == 0):
        if marks.count(marks[-1]) > 1:  # a version or a section number
            return None
        return float(f"{''.join(groups)}.{last}"), 10.0 ** -len(last)
    whole = "".join([*groups, last])
    return float(whole), 10.0 ** min(next((n for n, x in enumerate(whole[::-1]) if int(x)), 0), 15)
