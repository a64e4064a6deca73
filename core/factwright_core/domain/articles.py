"""What the writer is given, and the article that it gives back. Articles are stored: only ever add fields."""

import datetime
from typing import Literal

import msgspec

from factwright_core.domain.ratings import Meaning
from factwright_core.domain.results import Check, EditorsRating, Evidence, Notice, Source

FORMAT = 1


class Rating(msgspec.Struct, frozen=True):
    name: str
    """As whoever rated the claim spells it."""
    meaning: Meaning | None = None
    """In plain words, where that is known."""


class Document(msgspec.Struct, frozen=True, kw_only=True):
    """One source. If it came with the claim, `text` is its whole page, menus and all."""

    url: str
    text: str = ""
    title: str = ""
    published: datetime.date | None = None
    snippet: bool = False
    """Only a search engine's extract of it was seen."""
    problem: str = ""
    """Why there is no text."""


class Investigation(msgspec.Struct, frozen=True, kw_only=True):
    """The case for a verdict, as a run left it."""

    reading: str | None = None
    checks: tuple[Check, ...] = ()
    rationale: str = ""
    evidence: tuple[Evidence, ...] = ()
    """What the judge saw, best first."""
    relevant: tuple[str, ...] = ()
    """The ids of the evidence that is known to bear on the claim, the deciding evidence first."""
    searches: tuple[str, ...] = ()
    not_found: tuple[str, ...] = ()
    editors_rating: EditorsRating | None = None
    machine_rating: str | None = None


class Sentence(msgspec.Struct, frozen=True, kw_only=True):
    text: str
    references: tuple[int, ...] = ()
    """The numbers of what it cites, from 1."""
    basis: Literal["quoted", "verified", "own"] = "own"
    """Found word for word in its source; a model's, and passed by the verifier; or neither."""
    attributed: str | None = None
    """`text` with its source named, where an article of release 0.3 has that apart."""


class Cited(msgspec.Struct, frozen=True):
    """A sentence of a CheckThat! submission."""

    text: str
    """Without its citations."""
    urls: tuple[str, ...] = ()


class Reference(msgspec.Struct, frozen=True, kw_only=True):
    url: str
    name: str
    title: str = ""
    published: datetime.date | None = None
    snippet: bool = False
    supplied_by: str | None = None


class Article(msgspec.Struct, frozen=True, kw_only=True):
    format: int = FORMAT
    id: str
    language: str
    writer: str
    """`local`, or the language model's name."""
    rating: str | None
    rated_by: str | None = None
    """The person whose rating it is, if it is not the machine's."""
    machine_rating: str | None = None
    """Beside a person's."""
    headline: str
    paragraphs: tuple[tuple[Sentence, ...], ...]
    references: tuple[Reference, ...] = ()
    """In the order of their first citation."""
    unused: tuple[Source, ...] = ()
    """The documents that are not cited, each with the reason."""
    notices: tuple[Notice, ...] = ()
    repaired: int = 0
    dropped: int = 0
    """How many of a model's sentences failed the verifier and were mended, or were left out."""
    submission: tuple[tuple[Cited, ...], ...] = ()
    """Its paragraphs under CheckThat!'s rules, which want every given source cited. If empty, they are as above."""

    @property
    def cited_paragraphs(self) -> tuple[tuple[Cited, ...], ...]:
        return tuple(
            tuple(Cited(x.text, tuple(self.references[number - 1].url for number in x.references)) for x in paragraph)
            for paragraph in self.paragraphs
        )
