"""Pictures and videos: the files of a claim, and what the tools learn about them."""

import datetime
from pathlib import Path
from typing import Literal

import msgspec

from factwright_core.errors import InputError
from factwright_core.settings.sections import MediaSettings

Grade = Literal["exact", "partial", "unconfirmed"]
Side = Literal["top", "bottom", "left", "right"]


class Frame(msgspec.Struct, frozen=True):
    jpeg: bytes
    """Upright, of bounded size and without metadata."""
    seconds: float | None = None
    """When it shows in a video."""


class Media(msgspec.Struct, frozen=True, kw_only=True):
    """A file that has been decoded without fault."""

    data: bytes
    mime: str
    width: int
    height: int
    """As shown: after rotation."""
    seconds: float | None = None
    """The length of a video or animation; None for a picture."""
    frames: tuple[Frame, ...]
    """The picture itself, or the key frames in order."""


class Region(msgspec.Struct, frozen=True):
    """A box, in fractions of the picture's width and height."""

    left: float
    top: float
    right: float
    bottom: float

    @property
    def area(self) -> float:
        return (self.right - self.left) * (self.bottom - self.top)

    @property
    def place(self) -> str:
        """Which ninth of the picture holds the box's middle, such as `top left`."""
        row = ("top", "", "bottom")[min(2, int((self.top + self.bottom) * 1.5))]
        column = ("left", "", "right")[min(2, int((self.left + self.right) * 1.5))]
        return f"{row} {column}".strip() or "centre"


class Copy(msgspec.Struct, frozen=True, kw_only=True, omit_defaults=True):
    """How a picture or frame departs from its origin, beyond size and compression."""

    agreement: float
    """The share of their common detail that is the same."""
    mirrored: bool = False
    rotation: int = 0
    """Degrees clockwise, after any mirroring from left to right."""
    stretched: bool = False
    kept: float = 1.0
    """The share of the origin that the copy shows: below 1 when it is cropped."""
    borders: tuple[Side, ...] = ()
    """Where the copy goes on beyond the origin: a frame, a caption band, or more of the scene."""
    recoloured: bool = False
    regions: tuple[Region, ...] = ()
    """The parts of the copy whose content differs, largest first."""
    seconds: float | None = None
    origin_seconds: float | None = None

    @property
    def changes(self) -> tuple[str, ...]:
        """Phrases that each complete "Compared with the origin, the picture ..."."""
        phrases = (
            (self.mirrored, "is mirrored"),
            (self.rotation, f"is turned {self.rotation} degrees clockwise"),
            (self.stretched, "is stretched"),
            (self.kept < 1, f"is cropped to {self.kept:.0%} of the area"),
            (self.borders, f"has more at the {_listing(self.borders)}"),
            (self.recoloured, "has other colours or tones"),
            (self.regions, f"differs at the {_listing(tuple(region.place for region in self.regions))}"),
        )
        return tuple(phrase for applies, phrase in phrases if applies)


class Comparison(msgspec.Struct, frozen=True):
    grade: Grade
    """`exact`: only size and compression differ. `partial`: an edited copy, or a part."""
    copies: tuple[Copy, ...] = ()
    """One for a picture; one for each frame of a video that was found. None when unconfirmed."""


class Neighbour(msgspec.Struct, frozen=True, kw_only=True):
    """A file in the picture index that looks like the query. Only a comparison makes it a match."""

    url: str
    path: str
    similarity: float


class Match(msgspec.Struct, frozen=True, kw_only=True):
    url: str
    path: str
    comparison: Comparison


class Synced(msgspec.Struct, frozen=True, kw_only=True):
    embedded: int = 0
    unchanged: int = 0
    removed: int = 0
    problems: tuple[str, ...] = ()
    """One message for each entry that was left out."""


class Candidate(msgspec.Struct, frozen=True, kw_only=True, omit_defaults=True):
    """Where a provider says that a picture appears. At least one of the two URLs is given."""

    page_url: str | None = None
    image_url: str | None = None
    title: str = ""
    crawled: datetime.date | None = None
    """The picture was there by this day. It may be older."""


class Candidates(msgspec.Struct, frozen=True, kw_only=True):
    outcome: Literal["ok", "empty", "throttled", "refused", "failed"]
    """`refused` is a bad key or spent credit; `failed` an outage or an unreadable reply."""
    candidates: tuple[Candidate, ...] = ()
    detail: str = ""
    skipped: bool = False
    """It is `throttled` because it was withdrawn while it waited for its turn."""

    @property
    def answered(self) -> bool:
        return self.outcome in ("ok", "empty")


class Metadata(msgspec.Struct, frozen=True, kw_only=True, omit_defaults=True):
    """What a file says of itself. Anyone can write it, and most sites strip it: absence proves nothing."""

    taken: datetime.datetime | None = None
    """Without a zone where the file names none."""
    modified: datetime.datetime | None = None
    position: tuple[float, float] | None = None
    """Degrees north and east."""
    camera: str = ""
    software: str = ""
    ai_markers: tuple[str, ...] = ()
    """IPTC source types that declare generated content."""


class Credentials(msgspec.Struct, frozen=True, kw_only=True, omit_defaults=True):
    """C2PA Content Credentials. When they are invalid, nothing that they say is vouched for."""

    state: Literal["absent", "invalid", "valid", "trusted"]
    """`valid` is intact, from a signer whom no trust anchor vouches for."""
    signer: str = ""
    signed: datetime.datetime | None = None
    generator: str = ""
    actions: tuple[str, ...] = ()
    ai_markers: tuple[str, ...] = ()
    """IPTC source types that declare generated content, in the file or in an ingredient."""
    problems: tuple[str, ...] = ()


class TextLine(msgspec.Struct, frozen=True):
    text: str
    confidence: float
    region: Region


class Place(msgspec.Struct, frozen=True):
    """A lead for search, never proof."""

    country: str
    code: str
    """ISO 3166-1 alpha-2."""
    confidence: float
    """The encoder's share for this country among all. Not calibrated."""


class Detection(msgspec.Struct, frozen=True, kw_only=True):
    detector: str
    score: float | None = None
    """From 0 (untouched) to 1 (manipulated or generated). None when the detector failed."""
    detail: str = ""
    traceback: str | None = None
    """For the record, and not for the judge."""


def _listing(words: tuple[str, ...]) -> str:
    distinct = list(dict.fromkeys(words))
    return " and ".join(filter(None, [", ".join(distinct[:-1]), *distinct[-1:]]))


def read_file(path: Path, settings: MediaSettings) -> bytes:
    try:
        if (size := path.stat().st_size) > settings.max_bytes:
            raise InputError(
                f"{path}: the file has {size:,} bytes and the limit is {settings.max_bytes:,}. "
                "Give a smaller copy, or raise media.max_bytes."
            )
        return path.read_bytes()
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}. Check the path.") from None


class Still(msgspec.Struct, frozen=True):
    """A small JPEG of a picture or a key frame, without metadata."""

    digest: str
    seconds: float | None = None


class Attachment(msgspec.Struct, frozen=True, kw_only=True):
    """One of a claim's files, known to be sound. Stored: only ever add fields, with defaults."""

    name: str
    """Such as `picture 1`. Agents never learn the file's own name, which in a data set can give the answer away."""
    digest: str
    stills: tuple[Still, ...]

    @property
    def is_video(self) -> bool:
        return self.stills[0].seconds is not None
