"""What lands on the desk, and the claims that are found in it. Stored: only ever add fields, with defaults."""

import datetime
from typing import Literal

import msgspec

from factwright_core.domain.claims import Claim, Origin
from factwright_core.domain.media import Attachment
from factwright_core.domain.results import Notice, Usage

Kind = Literal["fact", "opinion", "prediction", "joke"]
Form = Literal["typed", "title", "page", "lettering", "speech"]


class Input(msgspec.Struct, frozen=True, kw_only=True):
    """Words, links and files that came together, such as a question and the screenshot that it is about."""

    id: str = "0"
    text: str = ""
    sources: tuple[str, ...] = ()
    """URLs, and paths that are absolute or within the record's folder."""
    title: str = ""
    date: datetime.date | None = None
    claimant: str | None = None


class Part(msgspec.Struct, frozen=True, kw_only=True):
    name: str
    """Such as `text`, `page` or `picture 1`."""
    form: Form
    text: str
    times: tuple[float, ...] = ()
    """For each line, the second at which it is said or shown."""


class Material(msgspec.Struct, frozen=True, kw_only=True):
    """An input once it has been fetched, read and heard."""

    parts: tuple[Part, ...]
    media: tuple[Attachment, ...] = ()
    date: datetime.date | None = None
    claimant: str | None = None


class Place(msgspec.Struct, frozen=True):
    part: str
    line: int
    """Counted from 1."""
    start: int
    """The number of characters before it in its part."""
    seconds: float | None = None

    def __str__(self) -> str:
        if self.seconds is None:
            return f"line {self.line}" if self.part == "text" else f"{self.part}, line {self.line}"
        return f"at {int(self.seconds) // 60}:{int(self.seconds) % 60:02}"


class FoundClaim(msgspec.Struct, frozen=True, kw_only=True):
    claim: str
    """In words that stand alone."""
    quote: str
    """The input's own words. Empty where only a model could read them in a picture."""
    worth: float
    """How much it deserves a check, from 0 to 1."""
    checkable: bool
    kind: Kind = "fact"
    reason: str | None = None
    """Why it cannot be checked."""
    speaker: str | None = None
    place: Place | None = None
    repeats: tuple[Place, ...] = ()
    """Where the input says it again."""
    media: tuple[str, ...] = ()
    """The pictures and videos that it is about, and is checked with."""


class Extraction(msgspec.Struct, frozen=True, kw_only=True):
    id: str | int
    claims: tuple[FoundClaim, ...] = ()
    """Best first."""
    title: str = ""
    date: datetime.date | None = None
    origin: Origin | None = None
    notices: tuple[Notice, ...] = ()
    error: str | None = None
    """Why the input could not be read."""
    usage: Usage = Usage()

    def worthiest(self, most: int) -> list[int]:
        """The numbers of the claims to check."""
        return [n for n, found in enumerate(self.claims) if found.checkable][:most]

    def to_check(self, number: int) -> Claim:
        found = self.claims[number]
        return Claim(
            id=str(number),
            text=found.claim,
            date=self.date,
            claimant=found.speaker,
            media=found.media,
            origin=self.origin,
        )
