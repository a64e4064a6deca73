"""What a language calls numbers, scales and units, taken from Unicode's CLDR. English words count in every language."""

import contextlib
import functools
from collections.abc import Iterator
from dataclasses import dataclass

import regex
from babel import localedata, numbers, units
from unicode_rbnf import FormatPurpose, RbnfEngine
from unicode_rbnf.engine import RbnfError

Unit = dict[str, float]
"""What a word may measure, each with its size in that kind's base unit. Pounds are a mass or money."""

PERCENT = "percent"

_SIZES = {
    "length": {"millimeter": 1e-3, "centimeter": 0.01, "meter": 1, "kilometer": 1e3, "inch": 0.0254, "foot": 0.3048,
               "yard": 0.9144, "mile": 1609.344},
    "mass": {"gram": 1e-3, "kilogram": 1, "tonne": 1e3, "ounce": 0.02835, "pound": 0.45359},
    "area": {"square-meter": 1, "hectare": 1e4, "square-kilometer": 1e6, "square-foot": 0.0929, "acre": 4046.86,
             "square-mile": 2589988},
    "volume": {"milliliter": 1e-3, "liter": 1, "cubic-meter": 1e3},
    "speed": {"kilometer-per-hour": 1, "mile-per-hour": 1.609344},
    "power": {"kilowatt": 1, "megawatt": 1e3, "gigawatt": 1e6},
    "duration": {"second": 1 / 60, "minute": 1, "hour": 60, "day": 1440, "week": 10080, "month": 43830,
                 "year": 525960, "decade": 5259600},
}  # fmt: skip
_CURRENCIES = {"USD": "$", "GBP": "£", "EUR": "€", "INR": "₹", "JPY": "¥", "NGN": "₦", "RUB": "₽"}
_MORE_UNITS: dict[str, Unit] = {
    "%": {PERCENT: 1}, "per cent": {PERCENT: 1}, "percentage point": {"points": 1}, "percentage points": {"points": 1},
    "rs": {"INR": 1}, "rs.": {"INR": 1}, "us$": {"USD": 1}, "km": {"length": 1e3}, "cm": {"length": 0.01},
    "ft": {"length": 0.3048}, "kg": {"mass": 1}, "lb": {"mass": 0.45359}, "lbs": {"mass": 0.45359},
    "mph": {"speed": 1.609344}, "km/h": {"speed": 1}, "tonne": {"mass": 1e3}, "tonnes": {"mass": 1e3},
    "mw": {"power": 1e3}, "°c": {"celsius": 1}, "°f": {"fahrenheit": 1},
}  # fmt: skip
_MORE_SCALES = {"dozen": 12, "hundred": 100, "lakh": 1e5, "lakhs": 1e5, "crore": 1e7, "crores": 1e7, "mn": 1e6,
                "bn": 1e9, "tn": 1e12}  # fmt: skip
_COUNTS = (1, 2, 3, 5, 11, 100)
"""Between them, they take every plural form."""
_NUMERAL = regex.compile(r"[\d\p{Cf}]+")


@dataclass(frozen=True)
class NumberWords:
    """The keys are in lower case."""

    spelled: dict[str, int]
    scales: dict[str, float]
    units: dict[str, Unit]
    currencies: dict[str, Unit]
    """Those units that may stand before their number."""
    decimal_mark: str


@functools.cache
def of(language: str) -> NumberWords:
    own = language if localedata.exists(language) else "en"
    named: dict[str, Unit] = {}
    for name, unit in (pair for locale in dict.fromkeys(("en", "en_GB", own)) for pair in _units(locale)):
        named[name] = named.get(name, {}) | unit
    named |= _MORE_UNITS | {sign: {code: 1.0} for code, sign in _CURRENCIES.items()}
    return NumberWords(
        spelled=dict(_spelled(language)),
        scales=_MORE_SCALES | dict(_scales("en")) | dict(_scales(own)),
        units=named,
        currencies={name: x for name, x in named.items() if len(name) <= 3 and x.keys() <= _CURRENCIES.keys()},
        decimal_mark=numbers.get_decimal_symbol(own),
    )


@functools.lru_cache(maxsize=1024)
def spellings(number: int, language: str) -> frozenset[str]:
    """As a count and as a place in an order, such as "twenty" and "twentieth"."""
    found: set[str] = set()
    if language in RbnfEngine.get_supported_languages():
        for purpose in (FormatPurpose.CARDINAL, FormatPurpose.ORDINAL):
            with contextlib.suppress(ValueError, RbnfError):  # some languages lack rules for some
                found.update(RbnfEngine.for_language(language).format_number(number, purpose).text_by_ruleset.values())
    return frozenset(found)


def _spelled(language: str) -> Iterator[tuple[str, int]]:
    """From two, since "one" is mostly an article or a pronoun."""
    if language in RbnfEngine.get_supported_languages():
        engine = RbnfEngine.for_language(language)
        for number in range(2, 100):
            yield from ((x.lower(), number) for x in engine.format_number(number).text_by_ruleset.values())


def _scales(locale: str) -> Iterator[tuple[str, float]]:
    for power in range(12, 2, -1):  # downwards, so that a word ends up with the least number that it is used for
        for count in (1, 2, 5):
            written = numbers.format_compact_decimal(count * 10**power, format_type="long", locale=locale)
            if (word := _without_number(written)) and any(map(str.isalpha, word)):
                yield word, 10.0**power


def _units(locale: str) -> Iterator[tuple[str, Unit]]:
    known: list[tuple[str, Unit]] = [("concentr-percent", {PERCENT: 1})]
    known += [(f"{kind}-{name}", {kind: size}) for kind, sizes in _SIZES.items() for name, size in sizes.items()]
    for count in _COUNTS:
        yield from ((_without_number(units.format_unit(count, name, locale=locale)), unit) for name, unit in known)
        for code in _CURRENCIES:  # "US dollars" are mostly just "dollars"
            name = numbers.get_currency_name(code, count, locale=locale).lower()
            yield from ((x, {code: 1.0}) for x in (name, *(name.split()[-1:] if locale[:2] == "en" else name.split())))


def _without_number(written: str) -> str:
    return " ".join(_NUMERAL.sub("", written).split()).lower()
