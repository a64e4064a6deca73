"""What a client asks for, read from JSON or from a form."""

import asyncio
import base64
import contextlib
import datetime
import functools
import mimetypes
import re
import unicodedata
from collections.abc import Iterator
from typing import Annotated, Any, NamedTuple

import msgspec
from msgspec import Meta
from starlette.exceptions import HTTPException
from starlette.requests import Request

from factwright_core.domain.claims import MAX_CLAIM_CHARACTERS, Origin
from factwright_core.errors import UNDECODABLE
from factwright_core.messages import wire
from factwright_core.messages.wire import Effort
from factwright_core.text import urls

JSON, FORM = "application/json", "multipart/form-data"

_MOST_MEDIA, _MOST_CLAIMS, _MOST_CHOSEN, _LONGEST_DEADLINE = 8, 1000, 50, 86_400
_SUFFIX = re.compile(r"\.[a-z0-9]{1,8}\Z")
_NOT_BLANK = r"[^\s\x1c-\x1f\x85\ufeff]"
"""Python and JSON Schema differ on whether those others are space."""
_DECODER = msgspec.json.Decoder(float_hook=lambda written: int(x) if (x := float(written)).is_integer() else x)
"""To JSON Schema, 2.0 is an integer."""
_NO_FILES = "Give an http(s) URL or a base64 data: URL, or upload the file in a multipart form."

Address = Annotated[str, Meta(pattern=r"^(https?://[!-~]{1,4000}|data:[a-z0-9/.+-]*;base64,[A-Za-z0-9+/]*={0,2})$")]


class CheckRequest(msgspec.Struct, kw_only=True, forbid_unknown_fields=True):
    """One claim to check."""

    claim: Annotated[str, Meta(max_length=MAX_CLAIM_CHARACTERS, pattern=_NOT_BLANK)]
    date: Annotated[datetime.date | None, Meta(description="When it was made.")] = None
    claimant: Annotated[str, Meta(max_length=300)] | None = None
    media: Annotated[tuple[Address, ...], Meta(max_length=_MOST_MEDIA, description="Pictures and videos.")] = ()
    effort: Effort = "standard"
    deadline: Annotated[float, Meta(gt=0, le=_LONGEST_DEADLINE, description="In seconds.")] | None = None


class BatchRequest(msgspec.Struct, forbid_unknown_fields=True):
    """Several claims, as one job."""

    claims: Annotated[tuple[CheckRequest, ...], Meta(min_length=1, max_length=_MOST_CLAIMS)]


class InputRequest(msgspec.Struct, kw_only=True, forbid_unknown_fields=True, rename={"words": "from"}):
    """A post, a link or a file, whose claims are to be found and checked."""

    words: Annotated[str, Meta(description="Text or a URL. It may be empty if there is a file.")]
    media: Annotated[
        tuple[Address, ...], Meta(max_length=_MOST_MEDIA, description="Documents, pictures and recordings.")
    ] = ()
    date: Annotated[datetime.date | None, Meta(description="When it was said.")] = None
    claimant: Annotated[str, Meta(max_length=300)] | None = None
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

    @functools.cached_property
    def fingerprint(self) -> str:
        """Equal only for the very same question: no more is forgiven than spacing and Unicode composition."""
        text = " ".join(unicodedata.normalize("NFC", self.claim).split())
        media = [url or wire.digest(data) for url, data in self.media]
        more = [x for x in (self.origin, self.extracting) if x]
        return wire.digest(wire.encode((text, self.date, self.claimant, media, self.effort, *more)))

    @property
    def sources(self) -> list[str]:
        """For each of the media, its URL or the name of its file in the check's folder."""
        suffixes = self.extracting.suffixes if self.extracting else [""] * len(self.media)
        return [url or f"upload-{n}{suffixes[n - 1]}" for n, (url, _) in enumerate(self.media, 1)]


Kind = type[CheckRequest] | type[InputRequest]


class _Upload(NamedTuple):
    name: str
    data: bytes


async def read(request: Request, kind: Kind = CheckRequest, *, batch: bool = False) -> list[AcceptedRequest]:
    if _media_type(request) == FORM:
        return [await asyncio.to_thread(_from_form, *await _form(request), kind)]
    if _media_type(request) == JSON:
        return await asyncio.to_thread(_from_json, await request.body(), kind, batch)
    raise HTTPException(415, f"Send {JSON} or {FORM}, and say which in the Content-Type header.")


async def read_choices(request: Request) -> tuple[Choice, ...]:
    if _media_type(request) != JSON:
        raise HTTPException(415, f"Send {JSON}, and say so in the Content-Type header.")
    with _explained():
        return msgspec.convert(_DECODER.decode(await request.body()), ChoiceRequest).claims


def _media_type(request: Request) -> str:
    return request.headers.get("content-type", "").partition(";")[0].strip().lower()


async def _form(request: Request) -> tuple[dict[str, Any], list[_Upload]]:
    fields: dict[str, Any] = {"media": []}
    files = []
    async with request.form(
        max_files=_MOST_MEDIA, max_fields=_MOST_MEDIA + len(InputRequest.__struct_fields__)
    ) as form:
        for name, value in form.multi_items():
            if name != "media" and (name in fields or not (isinstance(value, str) or name == "from")):
                raise HTTPException(422, f"{name}: give it once, as text. Only `media` takes files, or may repeat.")
            if not isinstance(value, str):
                files.append(_Upload(value.filename or "", await value.read()))
                fields |= {name: ""} if name == "from" else {}
            elif name == "media":
                fields[name].append(value)
            else:
                fields[name] = value
    return fields, files


def _from_form(fields: dict[str, Any], files: list[_Upload], kind: Kind) -> AcceptedRequest:
    if len(files) + len(fields["media"]) > _MOST_MEDIA:
        raise HTTPException(422, f"media: a claim may have {_MOST_MEDIA} pictures and videos.")
    for name, number in (("deadline", float), ("check", int)):
        with contextlib.suppress(KeyError, ValueError):
            fields[name] = number(fields[name])
    with _explained():
        return _accept(_typed(fields, kind), files)


def _from_json(body: bytes, kind: Kind, batch: bool) -> list[AcceptedRequest]:
    with _explained():
        given = _DECODER.decode(body)
        if batch and isinstance(given, dict) and "claims" in given:
            return [_accept(one, []) for one in msgspec.convert(given, BatchRequest).claims]
        return [_accept(_typed(given, kind), [])]


def _typed(given: object, kind: Kind) -> CheckRequest | InputRequest:
    if kind is CheckRequest and isinstance(given, dict) and "from" in given:
        raise HTTPException(422, "from: send a post, a link or a file to /v1/inputs.")
    asked: CheckRequest | InputRequest = msgspec.convert(given, kind)
    return asked


def _accept(asked: CheckRequest | InputRequest, files: list[_Upload]) -> AcceptedRequest:
    linked = [(x, b"") if urls.is_web(x) else ("", base64.b64decode(x.partition(",")[2] + "==")) for x in asked.media]
    accepted = AcceptedRequest(
        claim=asked.words if isinstance(asked, InputRequest) else asked.claim.strip(),
        date=asked.date,
        claimant=asked.claimant or None,
        media=(*(("", file.data) for file in files), *linked),
        effort=asked.effort,
        deadline=asked.deadline,
    )
    if isinstance(asked, InputRequest):
        if not (asked.words.strip() or accepted.media):
            raise HTTPException(400, "from: it is empty. Give text, a link or a file.")
        names = [
            *(file.name for file in files),
            *(mimetypes.guess_extension(x[5:].partition(";")[0]) for x in asked.media),
        ]
        suffixes = tuple("".join(_SUFFIX.findall((name or "").lower())) for name in names)
        extracting = Extracting(most=asked.check, suffixes=suffixes, deadline=asked.deadline)
        accepted = msgspec.structs.replace(accepted, deadline=None, extracting=extracting)
    assert accepted.fingerprint  # hashes the files here, and not on the event loop
    return accepted


@contextlib.contextmanager
def _explained() -> Iterator[None]:
    try:
        yield
    except msgspec.ValidationError as error:
        problem, _, place = str(error).partition(" - at ")
        if "matching regex" in problem:
            problem = _NO_FILES if "media" in place else "It is empty. Give the statement to check."
        else:
            problem += ". /openapi.json describes the fields."
        raise HTTPException(422, f"{place.strip('`$.')}: {problem}" if place else problem) from None
    except UNDECODABLE as error:
        raise HTTPException(400, f"The body cannot be read: {error}.") from None
