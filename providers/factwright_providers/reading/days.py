"""Dates as people and services write them."""

import datetime
import functools
import importlib
import re
import threading

_YEAR_FIRST = re.compile(r"(?<![\d/.-])(\d{4})\s?[-/.年년]\s?(\d{1,2})\s?[-/.月월]\s?(\d{1,2})(?!\d)")
_COMPACT = re.compile(r"^(\d{4})(\d\d)(\d\d)(?:T?\d{4,6}Z?)?$")
_YEAR_LAST = re.compile(r"(?<![\d/.-])(\d{1,2})([-/.]) ?(\d{1,2})\2 ?(\d{4})(?!\d)")
_MONTH = r"[^\s\d,.|/:()-]{3,12}"
_NAMED_MONTH = re.compile(
    r"(?<![\d:])(?P<day>\d{1,2})(?:st|nd|rd|th|er|º|\.)?[ -](?:de |of )?"
    rf"(?P<month>{_MONTH})\.?,?[ -](?:del? )?"
    r"(?P<year>\d{4})(?!\d)"
)
_MONTH_FIRST = re.compile(rf"(?P<month>{_MONTH})\.? (?P<day>\d{{1,2}})(?:st|nd|rd|th)?,? (?P<year>\d{{4}})(?!\d)")
_MONTH_KEYS = "january february march april may june july august september october november december"
_LANGUAGES = 60
_DATEPARSER = threading.Lock()
_EARLIEST = datetime.date(1900, 1, 1)


def parse_day(text: str) -> datetime.date | None:
    """The day that `text` names in full, in any language.

    None for a month or a year alone, and for `03/04/2020`, which is March or April depending on the writer.
    """
    text = " ".join(text[:200].split())
    if match := _YEAR_FIRST.search(text) or _COMPACT.match(text):
        return _day(*map(int, match.groups()))
    if match := _YEAR_LAST.search(text):
        first, second, year = int(match[1]), int(match[3]), int(match[4])
        if match[2] == "." or first > 12 or first == second:
            return _day(year, second, first)
        return _day(year, first, second) if second > 12 else None
    for pattern in (_NAMED_MONTH, _MONTH_FIRST):
        if (match := pattern.search(text)) and (month := _months().get(match["month"].lower())):
            return _day(int(match["year"]), month, int(match["day"]))
    return None


def parse_recent_day(text: str, language: str) -> datetime.date | None:
    """The day of "3 hours ago" or "vor 2 Tagen". None for "2 months ago", which names no day."""
    if not text:
        return None
    from dateparser.data.languages_info import language_order
    from dateparser.date import DateDataParser

    languages = [language, "en"] if language in language_order else ["en"]
    with _DATEPARSER:  # Its parsers share their settings.
        found = DateDataParser(languages, settings={"PARSERS": ["relative-time"]}).get_date_data(text[:60])
    if found.date_obj is None or found.period != "day":
        return None
    return _day(found.date_obj.year, found.date_obj.month, found.date_obj.day)


def _day(year: int, month: int, day: int) -> datetime.date | None:
    try:
        found = datetime.date(year, month, day)
    except ValueError:
        return None
    # The bounds also shut out the years of other calendars, and placeholders such as 0001-01-01.
    plausible = _EARLIEST <= found <= datetime.date.today() + datetime.timedelta(days=1)
    return found if plausible and found != datetime.date(1970, 1, 1) else None


@functools.cache
def _months() -> dict[str, int]:
    """Month names of the commonest languages, without those on which two languages differ."""
    from dateparser.data.languages_info import language_order

    meanings: dict[str, set[int]] = {}
    for language in language_order[:_LANGUAGES]:
        words = importlib.import_module(f"dateparser.data.date_translation_data.{language}").info
        for number, key in enumerate(_MONTH_KEYS.split(), 1):
            for word in words[key]:
                meanings.setdefault(word.rstrip("."), set()).add(number)
    return {word: min(numbers) for word, numbers in meanings.items() if len(numbers) == 1}
