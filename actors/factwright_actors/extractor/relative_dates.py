"""Dates in place of "last year" and its like, in the languages that dateparser has those words for."""

import datetime
import functools

import regex

from factwright_actors.weighing import periods

_YEARS = {"1 year ago": -1, "0 year ago": 0, "in 1 year": 1}
_DAYS = {"1 day ago": -1, "in 1 day": 1}
"""Not "today", which as often means "nowadays"."""
_GOVERNED = regex.compile(r"(?r)\b(?:in|on|since|of|from|than|by|until|for|to|with|during|over|late|early) $", regex.I)
_ROLLING = regex.compile(r"(?r)(?:\b(?:the|his|her|its|their|our|my|day before|day after)|['’]s) $", regex.I)
"""As in "over the last year", which is no calendar year, and "his last year in office"."""


def resolved(sentence: str, language: str, day: datetime.date) -> str:
    """In English the date replaces the words. Elsewhere it follows them, which no grammar forbids."""
    pattern, meanings = _phrases(language)

    def dated(match: regex.Match[str]) -> str:
        meaning = meanings.get(match[0].lower())
        if meaning is None or (meaning == "in 1 year" and periods.years(sentence[: match.start()])):
            return match[0]  # in a story of 2008, "next year" is 2009
        is_year = meaning in _YEARS
        date = day.year + _YEARS[meaning] if is_year else day + datetime.timedelta(_DAYS[meaning])
        if language != "en":
            return f"{match[0]} ({date})"
        if _ROLLING.match(sentence, 0, match.start()):
            return match[0]
        is_bare = _GOVERNED.match(sentence, 0, match.start()) or sentence.startswith(("'s", "’s"), match.end())
        said = str(date) if is_bare else f"{'in' if is_year else 'on'} {date}"
        return said.capitalize() if match[0][0].isupper() else said

    return pattern.sub(dated, sentence) if datetime.MINYEAR < day.year < datetime.MAXYEAR else sentence


def has_any(sentence: str, language: str) -> bool:
    return bool(_phrases(language)[0].search(sentence))


@functools.cache
def _phrases(language: str) -> tuple[regex.Pattern[str], dict[str, str]]:
    from dateparser.languages.loader import default_loader

    try:
        known = default_loader.get_locale(language).info["relative-type"]
    except ValueError:
        known = {}
    listed = [(phrase.lower(), meaning) for meaning in (*_YEARS, *_DAYS) for phrase in known.get(meaning, ())]
    # One word can mean two things: Hindi's is both yesterday and tomorrow, and Spanish "mañana" also the morning.
    meanings = {x: meaning for x, meaning in listed if language == "en" or meaning in _YEARS}
    any_of = "|".join(map(regex.escape, sorted(meanings, key=len, reverse=True))) or "(?!)"
    edge = "" if language in ("zh", "ja", "th") else r"\b"
    return regex.compile(f"{edge}(?:{any_of}){edge}", regex.I), meanings
