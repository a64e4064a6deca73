"""Reads a request's body, from JSON or from a form."""

import asyncio
import base64
import contextlib
import mimetypes
import re
import sys
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import msgspec
from starlette.exceptions import HTTPException
from starlette.requests import Request

from factwright_core.domain.revisions import Addition, Changes
from factwright_core.errors import UNDECODABLE, InputError
from factwright_core.text import urls
from factwright_serving.endpoint.requests import (
    FORM,
    JSON,
    MOST_MEDIA,
    AcceptedRequest,
    BatchRequest,
    CheckRequest,
    Choice,
    ChoiceRequest,
    Extracting,
    InputRequest,
    Kind,
    RevisionRequest,
)

_SUFFIX = re.compile(r"\.[a-z0-9]{1,8}\Z")
_DECODER = msgspec.json.Decoder(float_hook=lambda written: int(x) if (x := float(written)).is_integer() else x)
"""To JSON Schema, 2.0 is an integer."""
_WRONG_TYPE = f"Send {JSON} or {FORM}, and say which in the Content-Type header."
_NO_LINK = 'Give an http(s) URL or {"text": ..., "title": ...}, or upload the file in a multipart form.'
_MOST_FIELDS, _LONGEST_NAME = 500, 255
_NO_CLAIM = "It is empty. Give the statement to check."
_NO_FILES = "Give an http(s) URL or a base64 data: URL, or upload the file in a multipart form."


class _Upload(NamedTuple):
    name: str
    data: bytes


async def read(request: Request, kind: Kind = CheckRequest, *, batch: bool = False) -> list[AcceptedRequest]:
    if _media_type(request) == FORM:
        return [await asyncio.to_thread(_from_form, *await _form(request), kind)]
    if _media_type(request) == JSON:
        return await asyncio.to_thread(_from_json, await request.body(), kind, batch)
    raise HTTPException(415, _WRONG_TYPE)


async def read_choices(request: Request) -> tuple[Choice, ...]:
    if _media_type(request) != JSON:
        raise HTTPException(415, f"Send {JSON}, and say so in the Content-Type header.")
    with _explained():
        return msgspec.convert(_DECODER.decode(await request.body()), ChoiceRequest).claims


async def read_changes(request: Request) -> Changes:
    """In a form, `strike` and `add` may repeat, and `add` is a URL, a file, or pasted text as JSON."""
    if _media_type(request) not in (JSON, FORM):
        raise HTTPException(415, _WRONG_TYPE)
    with _explained():
        if _media_type(request) == FORM:
            given, files = await _form(request, repeating=("add", "strike"))
            given["add"] = [_DECODER.decode(x) if x.startswith("{") else x for x in given["add"]]
        else:
            given, files = _DECODER.decode(await request.body()), []
        asked = msgspec.convert(given, RevisionRequest)
        sources = [Addition(url=x) if isinstance(x, str) else Addition.pasted(x.text, x.title or "") for x in asked.add]
    return Changes(
        strike=asked.strike,
        add=(*sources, *(Addition(data=file.data, file_name=file.name) for file in files)),
        ask=asked.ask or "",
        rating=asked.rating or "",
        note=asked.note or "",
    )


def _media_type(request: Request) -> str:
    return request.headers.get("content-type", "").partition(";")[0].strip().lower()


async def _form(request: Request, repeating: Sequence[str] = ("media",)) -> tuple[dict[str, Any], list[_Upload]]:
    """The first of the fields that may repeat also takes files."""
    fields: dict[str, Any] = {name: [] for name in repeating}
    files = []
    # The body as a whole has a limit, and a pasted text may be most of it.
    async with request.form(max_files=MOST_MEDIA, max_fields=_MOST_FIELDS, max_part_size=sys.maxsize) as form:
        for name, value in form.multi_items():
            is_text = isinstance(value, str)
            if (name in fields and name not in repeating) or not (is_text or name in (repeating[0], "from")):
                raise HTTPException(422, f"{name}: give it once, as text. Only `{repeating[0]}` takes files.")
            if not isinstance(value, str):
                files.append(_Upload((value.filename or "")[:_LONGEST_NAME], await value.read()))
                fields |= {name: ""} if name == "from" else {}
            elif name in repeating:
                fields[name].append(value)
            else:
                fields[name] = value
    return fields, files


def _from_form(fields: dict[str, Any], files: list[_Upload], kind: Kind) -> AcceptedRequest:
    if len(files) + len(fields["media"]) > MOST_MEDIA:
        raise HTTPException(422, f"media: a claim may have {MOST_MEDIA} pictures and videos.")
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
        names=(*(file.name for file in files), *("" for _ in linked)),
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
            field = re.findall(r"\.(\w+)", place)[-1]
            problem = {"media": _NO_FILES, "add": _NO_LINK, "claim": _NO_CLAIM}.get(field, "It is empty.")
        else:
            problem += ". /openapi.json describes the fields."
        raise HTTPException(422, f"{place.strip('`$.')}: {problem}" if place else problem) from None
    except InputError as error:
        raise HTTPException(422, str(error)) from None
    except UNDECODABLE as error:
        raise HTTPException(400, f"The body cannot be read: {error}.") from None
