"""Checks at a running endpoint. It must stay quick to import: no Ray, no torch, and no agent."""

import asyncio
import contextlib
import json
import logging
import os
import re
import time
from collections.abc import AsyncIterator, Iterator, Mapping, Sequence
from http.client import HTTPException, HTTPResponse
from pathlib import Path
from typing import Any, NamedTuple, NoReturn, TypeVar

import msgspec

from factwright.api import http
from factwright.api.backends import OnStep
from factwright_core.domain.archive import Match
from factwright_core.domain.articles import Article
from factwright_core.domain.claims import Claim
from factwright_core.domain.extraction import Extraction, Input
from factwright_core.domain.input_reports import InputReport
from factwright_core.domain.results import Result
from factwright_core.errors import FactwrightError, InputError
from factwright_core.text import urls
from factwright_serving.endpoint.replies import Job, Matches, Progress, WrittenArticle

T = TypeVar("T")

KEY = "FACTWRIGHT_API_KEY"

_EFFORTS = ("fast", "thorough")
_PATIENCE = 60
"""Seconds for which a server that is busy, or still starting, is asked again."""
_FAREWELL = 5

log = logging.getLogger("factwright")


class _Body(NamedTuple):
    data: bytes
    content_type: str


class Remote:
    scheme = None
    """It is the server's."""

    def __init__(self, server: str, key: str | None, settings: Mapping[str, object]) -> None:
        if not re.fullmatch(r"https?://[^/\s]+(/[!-~]*)?", server):
            raise InputError(f"server: {server!r} is not an endpoint's address. Start it with http:// or https://.")
        given = {name: value for name, value in settings.items() if value is not None}
        self._effort = given.pop("preset") if given.get("preset") in _EFFORTS else "standard"
        if given:
            raise InputError(
                f"A server checks under its own settings, so leave out {', '.join(given)}, or give that to "
                "`factwright serve`. Only the presets fast and thorough can be asked of it."
            )
        key = (os.environ.get(KEY, "") if key is None else key).strip()
        if not re.fullmatch(r"[!-~]*", key):
            raise InputError(f"The API key has spaces or non-ASCII characters. Copy it into {KEY} again.")
        if "@" in server.split("/")[2]:
            raise InputError(f"server: leave the user and the password out of the address. An API key goes in {KEY}.")
        self._name, self._headers = server.rstrip("/"), {"Authorization": f"Bearer {key}"} if key else {}

    async def check(self, claim: Claim, out: Path | None, on_step: OnStep | None = None) -> Result:
        _refuse(out)
        body = await self._body({"claim": claim.text}, claim, claim.media)
        if on_step is None:
            return await self._ask(Result, "POST", "/v1/checks", body)
        job, _ = await self._follow(await self._ask(Job, "POST", "/v1/jobs", body), on_step)
        return await self.result(job.checks[0].id)

    async def result(self, check: str) -> Result:
        if not (check.isascii() and check.isalnum()):
            raise InputError("There is no such check. Give the id of a result.")
        return await self._ask(Result, "GET", f"/v1/checks/{check}")

    async def check_and_write(self, claim: Claim, out: Path | None) -> tuple[Result, Article | None]:
        if (result := await self.check(claim, out)).verdict:
            try:
                return result, (await self._ask(WrittenArticle, "GET", f"/v1/checks/{result.id}/article")).article
            except FactwrightError as error:
                log.warning("The article failed: %s", error)
        return result, None

    async def check_from(self, given: Input, out: Path | None) -> InputReport:
        _refuse(out)
        job, _ = await self._submit(given)
        if (report := (await self._ask(Job, "GET", f"/v1/jobs/{job.id}")).report) is None:
            raise FactwrightError(f"{self._name} ended the job without a report.")
        return report

    async def extract(self, given: Input) -> Extraction:
        return (await self._submit(given, check=0))[1]

    async def match(self, claim: Claim) -> list[Match]:
        body = await self._body({"claim": claim.text}, claim, claim.media)
        return list((await self._ask(Matches, "POST", "/v1/matches", body)).matches)

    def for_runs(self) -> NoReturn:
        raise InputError("A run keeps its own record, so it needs a Checker without `server`. Or `check` each claim.")

    async def close(self) -> None:
        """Nothing is held between requests."""

    async def _body(self, fields: Mapping[str, object], about: Claim | Input, media: Sequence[str]) -> _Body:
        """JSON, or a form if there are files."""
        more = {"date": about.date and str(about.date), "claimant": about.claimant, "effort": self._effort}
        fields = {**fields, **{name: x for name, x in more.items() if x}}
        if not (paths := [Path(x) for x in media if not urls.is_web(x)]):
            return _Body(json.dumps({**fields, "media": media}).encode(), "application/json")
        from urllib3 import encode_multipart_formdata

        try:
            files = [("media", (path.name, await asyncio.to_thread(path.read_bytes))) for path in paths]
        except OSError as error:
            raise InputError(f"{error.filename}: {error.strerror}. Check the path.") from None
        texts = [*((name, str(x)) for name, x in fields.items()), *(("media", x) for x in media if urls.is_web(x))]
        return _Body(*encode_multipart_formdata([*texts, *files]))

    async def _submit(self, given: Input, **fields: int) -> tuple[Job, Extraction]:
        body = await self._body({"from": given.text, **fields}, given, given.sources)
        job, found = await self._follow(await self._ask(Job, "POST", "/v1/inputs", body), None)
        if found is None or found.error:
            raise InputError(found.error if found else f"{self._name} ended the job before it had read the input.")
        return job, found

    async def _follow(self, job: Job, on_step: OnStep | None) -> tuple[Job, Extraction | None]:
        """Until the job ends. A caller that gives up takes its job with it."""
        found = None
        try:
            while True:  # a replica that stops breaks its streams off
                async for name, data in self._events(job):
                    if name == "end":
                        return self._decoded(data, Job), found
                    if name == "extraction":
                        found = self._decoded(data, Extraction)
                    elif name == "progress" and on_step:
                        step = self._decoded(data, Progress)
                        on_step(step.checks, step.evidence)
                await asyncio.sleep(1)
        except asyncio.CancelledError:
            with contextlib.suppress(FactwrightError, TimeoutError):
                await asyncio.wait_for(self._ask(Job, "POST", f"/v1/jobs/{job.id}/cancel"), _FAREWELL)
            raise

    async def _events(self, job: Job) -> AsyncIterator[tuple[str, bytes]]:
        async with self._reply("GET", f"/v1/jobs/{job.id}/events") as reply:
            name = ""
            while (line := await reply.line()).endswith(b"\n"):
                field, _, value = line.partition(b": ")
                if field == b"event":
                    name = value.strip().decode()
                elif field == b"data":
                    yield name, value

    async def _ask(self, kind: type[T], method: str, path: str, body: _Body | None = None) -> T:
        async with self._reply(method, path, body) as reply:
            return self._decoded(await reply.read(), kind)

    @contextlib.asynccontextmanager
    async def _reply(self, method: str, path: str, body: _Body | None = None) -> AsyncIterator[http.Reply]:
        """A successful one."""
        give_up = time.monotonic() + _PATIENCE
        headers = self._headers | ({"Content-Type": body.content_type} if body else {})
        with self._reaching():
            while True:
                async with http.request(method, self._name + path, headers, body and body.data) as reply:
                    if reply.head.status < 300:
                        yield reply
                        return
                    error, wait = self._refusal(reply.head, await reply.read()), reply.head.getheader("retry-after", "")
                if not wait.isdecimal() or time.monotonic() + int(wait) > give_up:
                    raise error
                log.info("%s Waiting %s s.", error, wait)
                await asyncio.sleep(max(1, int(wait)))

    @contextlib.contextmanager
    def _reaching(self) -> Iterator[None]:
        try:
            yield
        except http.UnreachableError as error:
            cure = "Is `factwright serve` running there?"
            raise InputError(f"server: cannot reach {self._name} ({error}). {cure}") from None
        except (OSError, HTTPException) as error:
            raise FactwrightError(f"{self._name} broke off: {str(error) or type(error).__name__}") from None

    def _refusal(self, reply: HTTPResponse, body: bytes) -> FactwrightError:
        kind = InputError if reply.status < 500 and reply.status != 429 else FactwrightError
        if reply.status == 401:
            return kind(f"{self._name} wants a valid API key. Put it in {KEY}.")
        if reply.headers.get("content-type") == "application/problem+json":
            return kind(f"{self._name}: {self._decoded(body, dict[str, Any]).get('detail')}")
        cure = f"It points to {moved}." if (moved := reply.headers.get("location")) else "Check the address."
        return kind(f"{self._name} answered HTTP {reply.status}, and not as an endpoint does. {cure}")

    def _decoded(self, data: bytes, kind: type[T]) -> T:
        try:
            return msgspec.json.decode(data, type=kind)
        except ValueError as error:
            raise InputError(
                f"{self._name} does not answer as an endpoint does ({error}). Check the address."
            ) from None


def _refuse(out: Path | None) -> None:
    if out:
        raise InputError("A server keeps the record itself. Leave out --out (`out` in Python).")
