"""What a client may ask for, and a request that has been accepted."""

import datetime
import functools
import unicodedata
from typing import Annotated

import msgspec
from msgspec import Meta

from factwright_core.domain import revisions
from factwright_core.domain.claims import MAX_CLAIM_CHARACTERS, Origin, with_file_names
from factwright_core.domain.revisions import Revising
from factwright_core.messages import wire
from factwright_core.messages.wire import Effort

JSON, FORM = "application/json", "multipart/form-data"
MOST_MEDIA, LONGEST_CLAIMANT = 8, 300

_MOST_CLAIMS, _MOST_CHOSEN, _LONGEST_DEADLINE = 1000, 50, 86_400
_NOT_BLANK = r"[^\s\x1c-\x1f\x85\ufeff]"
"""Python and JSON Schema differ on whether those others are space."""

Address = Annotated[str, Meta(pattern=r"^(https?://[!-~]{1,4000}|data:[a-z0-9/.+-]*;base64,[A-Za-z0-9+/]*={0,2})$")]
Link = Annotated[str, Meta(pattern=r"^[Hh][Tt][Tt][Pp][Ss]?://[^\x00-\x1f]{1,4000}$")]


class CheckRequest(msgspec.Struct, kw_only=True, forbid_unknown_fields=True):
    """One claim to check."""

    claim: Annotated[str, Meta(max_length=MAX_CLAIM_CHARACTERS, pattern=_NOT_BLANK)]
    date: Annotated[datetime.date | None, Meta(description="When it was made.")] = None
    claimant: Annotated[str, Meta(max_length=LONGEST_CLAIMANT)] | None = None
    media: Annotated[tuple[Address, ...], Meta(max_length=MOST_MEDIA, description="Pictures and videos.")] = ()
    effort: Effort = "standard"
    deadline: Annotated[float, Meta(gt=0, le=_LONGEST_DEADLINE, description="In seconds.")] | None = None


class BatchRequest(msgspec.Struct, forbid_unknown_fields=True):
    """Several claims, as one job."""

    claims: Annotated[tuple[CheckRequest, ...], Meta(min_length=1, max_length=_MOST_CLAIMS)]


class InputRequest(msgspec.Struct, kw_only=True, forbid_unknown_fields=True, rename={"words": "from"}):
    """A post, a link or a file, whose claims are to be found and checked."""

    words: Annotated[str, Meta(description="Text or a URL. It may be empty if there is a file.")]
    media: Annotated[
        tuple[Address, ...], Meta(max_length=MOST_MEDIA, description="Documents, pictures and recordings.")
    ] = ()
    date: Annotated[datetime.date | None, Meta(description="When it was said.")] = None
    claimant: Annotated[str, Meta(max_length=LONGEST_CLAIMANT)] | None = None
    check: Annotated[int, Meta(ge=0, le=_MOST_CHOSEN, description="How many claims. 0 only finds them.")] | None = None
    effort: Effort = "standard"
    deadline: Annotated[float, Meta(gt=0, le=_LONGEST_DEADLINE, description="In seconds, for each.")] | None = None


class Choice(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    number: Annotated[int, Meta(ge=0, lt=2**31, description="Its place among the report's claims, counted from 0.")]
    claim: Annotated[str, Meta(max_length=MAX_CLAIM_CHARACTERS, pattern=_NOT_BLANK)] | None = None
    """In other words than the extractor's."""


class ChoiceRequest(msgspec.Struct, forbid_unknown_fields=True):
    """The claims to check, of those that a job has found."""

    claims: Annotated[tuple[Choice, ...], Meta(min_length=1, max_length=_MOST_CHOSEN)]


class PastedSource(msgspec.Struct, forbid_unknown_fields=True):
    text: Annotated[str, Meta(pattern=_NOT_BLANK)]
    title: Annotated[str, Meta(max_length=revisions.LONGEST_NAME)] | None = None


class RevisionRequest(msgspec.Struct, kw_only=True, forbid_unknown_fields=True):
    """A person's changes to a result. Give at least one."""

    strike: Annotated[tuple[str, ...], Meta(description="Ids of evidence to judge without.")] = ()
    add: Annotated[tuple[Link | PastedSource, ...], Meta(max_length=revisions.MOST_SOURCES)] = ()
    ask: Annotated[str, Meta(max_length=revisions.LONGEST_QUESTION, description="A follow-up question.")] | None = None
    rating: Annotated[str, Meta(description="A label, to be published in place of the verdict.")] | None = None
    note: Annotated[str, Meta(max_length=revisions.LONGEST_NOTE)] | None = None


class Extracting(msgspec.Struct, frozen=True, kw_only=True):
    """What makes a request one to find claims. Stored: only ever add fields, with defaults."""

    most: int | None = None
    """How many to check. None leaves it to the settings."""
    suffixes: tuple[str, ...] = ()
    """Of the media's names. They tell plain text from CSV."""
    deadline: float | None = None
    """For each check."""
    afresh: bool = False


class AcceptedRequest(msgspec.Struct, frozen=True, kw_only=True, dict=True):
    """A request that has been accepted. Stored: only ever add fields, with defaults."""

    claim: str
    date: datetime.date | None = None
    claimant: str | None = None
    media: tuple[tuple[str, bytes], ...] = ()
    """For each, a URL or else the file."""
    effort: Effort = "standard"
    deadline: float | None = None
    origin: Origin | None = None
    extracting: Extracting | None = None
    """With it, `claim` is an input's text."""
    names: tuple[str, ...] = ()
    """What people call each of the media. Only an upload has a name."""
    revising: Revising | None = None

    @functools.cached_property
    def fingerprint(self) -> str:
        """Equal only for the very same question: no more is forgiven than spacing and Unicode composition."""
        text = " ".join(unicodedata.normalize("NFC", self.claim).split())
        media = [url or wire.digest(data) for url, data in self.media]
        revised = self.revising and (self.revising.parent.id, self.revising.changes)
        more = [x for x in (self.origin, self.extracting, revised) if x]
        return wire.digest(wire.encode((text, self.date, self.claimant, media, self.effort, *more)))

    @property
    def sources(self) -> list[str]:
        """For each of the media, its URL or the name of its file in the check's folder."""
        suffixes = self.extracting.suffixes if self.extracting else [""] * len(self.media)
        return [url or f"upload-{n}{suffixes[n - 1]}" for n, (url, _) in enumerate(self.media, 1)]

    @property
    def is_fast(self) -> bool:
        """Whether it waits for no language model."""
        return self.effort == "fast" or bool(self.revising and not self.revising.changes.need_judging)

    def with_file_names(self, text: str) -> str:
        return with_file_names(text, self.sources, self.names)


Kind = type[CheckRequest] | type[InputRequest]
