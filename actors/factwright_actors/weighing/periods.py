"""The years that a text speaks of."""

from dataclasses import dataclass

import regex

from factwright_core.domain.features import MONTHS

_YEAR = r"(?<![\d\p{Sc}]|\d[.,])(?:1[5-9]|20)\d\d(?![.,]?\d|%)"
_PERIOD = regex.compile(
    rf"(?P<first>{_YEAR})(?:(?: (?:to|until|through|bis|à|a|hasta) |(?<=[Bb]etween \d+) and | ?(?:--|[–-]) ?)"
    rf"(?P<last>{_YEAR})|[–/-](?P<last>\d\d)(?![\d/-])|(?P<decade>s\b))?"
)
_MONTH = rf"(?:{MONTHS}|(?:{'|'.join(x[:3] for x in MONTHS.split('|'))}|Sept)\.?)"
_DAY = regex.compile(rf"\b\d{{1,2}}\.? {_MONTH}(?!\w)|\b{_MONTH} \d{{1,2}}\b(?![.,]\d)|\b\d{{4}}-\d\d-\d\d\b")


@dataclass(frozen=True)
class Period:
    start: int
    end: int
    years: range


def find(text: str) -> list[Period]:
    return [Period(match.start(), match.end(), _years(match)) for match in _PERIOD.finditer(text)]


def years(text: str) -> set[int]:
    return {year for period in find(text) for year in period.years}


def blanked(text: str) -> str:
    """The text with spaces in place of its dates, whose numbers are no amounts."""
    for pattern in (_DAY, _PERIOD):
        text = pattern.sub(lambda match: " " * len(match[0]), text)
    return text


def _years(match: regex.Match[str]) -> range:
    first = int(match["first"])
    last = int(match["last"] or 0) or first + 9 * bool(match["decade"])
    return range(first, max(first, last if last > 99 else first // 100 * 100 + last) + 1)
