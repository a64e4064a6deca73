"""The writer's own words, in the languages that it has them in."""

import datetime
import functools
import typing
from pathlib import Path

import msgspec

from factwright_actors.writer import sentences
from factwright_core.domain.articles import Rating
from factwright_core.domain.ratings import Meaning
from factwright_core.text import yaml_file

_NO_HOUSE_NAMES = ("unknown", "barely true")
"""Our own default label, and what PolitiFact's data calls its "Mostly False"."""


class Phrases(msgspec.Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    language: str = ""
    headline: str
    theirs: str
    long_claim: str
    by: str
    anonymous: str
    when: str
    says: str
    carries: str
    row: str
    lacks: str
    reviewed: str
    confirmed: str
    contradicted: str
    unsettled: str
    partly_open: str
    not_found: str
    unverified: str
    verdict: str
    doubted: str
    unsure: str
    no_evidence: str
    unconfirmed: str
    references: str
    meanings: tuple[str, ...]
    adds: str = ""
    marks: str = "“”"
    stop: str = "."

    def quoted(self, words: str) -> str:
        words = sentences.unstopped(words)
        if sentences.QUOTATION.fullmatch(words):
            words = words[1:-1]
        inner = sentences.QUOTATION.sub(lambda found: f"‘{found[0][1:-1]}’", words)
        return f"{self.marks[0]}{inner}{self.marks[1]}"

    def sentence(self, words: str) -> str:
        words = sentences.capitalised(sentences.unstopped(words))
        return (
            words if words.endswith(".") or words.rstrip(self.marks).endswith(("?", "？", "؟")) else words + self.stop
        )

    def day(self, date: datetime.date) -> str:
        from babel.dates import format_date

        return format_date(date, "long", self.language)

    def on(self, date: datetime.date | None) -> str:
        return self.when.format(date=self.day(date)) if date else ""

    def meaning(self, rating: Rating) -> str:
        if rating.meaning is None:
            return rating.name
        return self.meanings[typing.get_args(Meaning).index(rating.meaning)]

    def rating(self, rating: Rating) -> str:
        """In plain words, followed by a house name such as "Pants on Fire"."""
        if rating.meaning is None:
            return self.quoted(rating.name)
        if rating.name.casefold() in (rating.meaning, *_NO_HOUSE_NAMES):
            return self.meaning(rating)
        return f"{self.meaning(rating)} ({self.quoted(rating.name)})"


def in_language(language: str) -> Phrases:
    """English, for a language that has none."""
    known = _all()
    language = language if language in known else "en"
    return msgspec.structs.replace(known[language], language=language)


@functools.cache
def _all() -> dict[str, Phrases]:
    return yaml_file.load(Path(__file__).with_suffix(".yaml")).convert(dict[str, Phrases])
