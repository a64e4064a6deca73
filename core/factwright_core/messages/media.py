"""Calls about pictures and videos. A file is stored once in the record, and passed around as its digest."""

import msgspec

from factwright_core.domain.media import Candidates, Comparison, Credentials, Detection, Metadata, Place, Still
from factwright_core.messages.retrieval import retrieval_span
from factwright_core.messages.wire import Effect
from factwright_core.settings.sections import ImageProvider


class Downloaded(msgspec.Struct, frozen=True, kw_only=True):
    digest: str | None = None
    problem: str = ""
    redirects: tuple[str, ...] = ()


class Opened(msgspec.Struct, frozen=True, kw_only=True):
    stills: tuple[Still, ...] = ()
    problem: str = ""


class Lettering(msgspec.Struct, frozen=True):
    text: str
    seconds: float | None = None


class Speech(msgspec.Struct, frozen=True, kw_only=True):
    """What is said in a stretch of a recording."""

    lines: tuple[Lettering, ...] = ()
    length: float = 0
    """Of the whole recording, in seconds, if its file says."""
    next: float | None = None
    """Where the following stretch begins, unless this was the last."""
    problem: str = ""


class Inspection(msgspec.Struct, frozen=True, kw_only=True):
    metadata: Metadata
    credentials: Credentials
    lettering: tuple[Lettering, ...]
    detections: tuple[Detection, ...]


class Sighting(msgspec.Struct, frozen=True):
    """A picture or video on a page, compared with the claim's."""

    url: str
    comparison: Comparison
    still: str | None = None
    """The digest of a JPEG of it, so that a reader of the record can see it."""


class DownloadMedia(Effect[Downloaded], frozen=True, kw_only=True):
    role = "vision"
    scope = "run"

    url: str


class OpenMedia(Effect[Opened], frozen=True, kw_only=True):
    role = "vision"
    scope = "run"

    digest: str


class InspectMedia(Effect[Inspection], frozen=True, kw_only=True):
    role = "vision"
    scope = "run"

    digest: str


class ReadLettering(Effect[tuple[Lettering, ...]], frozen=True, kw_only=True):
    """The text of a picture or of some key frames, line for line, with an empty line between blocks."""

    role = "vision"
    scope = "run"

    digest: str


class Transcribe(Effect[Speech], frozen=True, kw_only=True):
    role = "vision"
    scope = "run"

    digest: str
    model: str
    start: float = 0
    seconds: float


class CompareMedia(Effect[Comparison], frozen=True, kw_only=True):
    """A candidate that cannot be decoded is `unconfirmed`."""

    role = "vision"
    scope = "run"

    digest: str
    candidate: str


class LocateStill(Effect[tuple[Place, ...]], frozen=True, kw_only=True):
    role = "vision"
    scope = "run"

    digest: str


class SearchStill(Effect[Candidates], frozen=True, kw_only=True):
    role = "vision"
    scope = "run"

    provider: ImageProvider
    digest: str

    def span(self) -> tuple[str, dict[str, str]]:
        return retrieval_span(self.provider, f"picture {self.digest}")


class CompareCorpusMedia(Effect[tuple[Sighting, ...]], frozen=True, kw_only=True):
    """Each picture and video of one page, whether or not it is a copy."""

    role = "index"
    scope = "run"

    digest: str
    url: str


class SearchCorpusMedia(Effect[tuple[Sighting, ...]], frozen=True, kw_only=True):
    """The confirmed copies."""

    role = "index"
    scope = "run"

    digest: str

    def span(self) -> tuple[str, dict[str, str]]:
        return retrieval_span("corpus", f"media {self.digest}")
