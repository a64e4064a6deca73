"""Reverse image search on the web. A provider's answers are leads, to be fetched and compared."""

import asyncio
import os
from urllib.parse import quote_plus

import aiohttp
import msgspec
from msgspec.structs import replace

from factwright_core.domain.media import Candidate, Candidates
from factwright_core.errors import InputError, WithdrawnError
from factwright_core.messages.gate import Pacer
from factwright_core.settings.sections import ImageProvider, MediaSettings
from factwright_providers.media.pictures import small_jpeg
from factwright_providers.media.services import Service, TinEye, Vision, failure

SERVICES: dict[ImageProvider, Service] = {"vision": Vision(), "tineye": TinEye()}

_ATTEMPTS = 3
_MAX_REPLY = 10_000_000
_PAUSE, _MAX_PAUSE = 5.0, 120.0


def api_key(provider: ImageProvider) -> str:
    variable = SERVICES[provider].key_variable
    key = os.environ.get(variable, "").strip()
    if not key or not key.isprintable():
        raise InputError(f"media.providers: {provider} needs a key. Set {variable}, or remove it here.")
    return key


class ReverseSearch:
    """One provider. Without its key in the environment, it cannot be made."""

    def __init__(
        self, provider: ImageProvider, settings: MediaSettings, session: aiohttp.ClientSession, pacer: Pacer
    ) -> None:
        self._provider, self._session, self._pacer = provider, session, pacer
        self._service = service = SERVICES[provider]
        self._key = api_key(provider)
        self._url = settings.endpoints.get(provider, service.base_url).rstrip("/") + service.path
        self._interval = 60 / settings.requests_per_minute.get(provider, service.requests_per_minute)
        self._timeout = aiohttp.ClientTimeout(settings.timeout)

    async def search(self, jpeg: bytes, limit: int = 20) -> Candidates:
        """Sends a small copy of a `Frame`'s picture. After a 429 it pauses the provider and tries again."""
        upload = await asyncio.to_thread(small_jpeg, jpeg)
        for _ in range(_ATTEMPTS):
            try:
                await self._pacer.wait(self._provider, self._interval)
            except WithdrawnError as error:
                return Candidates(outcome="throttled", detail=str(error), skipped=True)
            found, retry_after = await self._ask(upload, limit)
            if found.outcome != "throttled":
                break
            pause = min(float(retry_after), _MAX_PAUSE) if retry_after.isdecimal() else _PAUSE
            await self._pacer.pause(self._provider, pause)
        candidates = tuple(one for one in found.candidates if not self._shows_key(one))
        return replace(found, candidates=candidates[:limit], detail=self._hide_key(found.detail)[:300])

    async def _ask(self, upload: bytes, limit: int) -> tuple[Candidates, str]:
        request = self._service.request(upload, self._key, limit)
        try:
            # A redirect would carry the key to another host.
            async with self._session.post(
                self._url, timeout=self._timeout, allow_redirects=False, **request
            ) as response:
                body = bytearray()
                async for chunk in response.content.iter_any():
                    body += chunk
                    if len(body) > _MAX_REPLY:
                        return Candidates(outcome="failed", detail="the reply is too large"), ""
        except (aiohttp.ClientError, TimeoutError) as error:
            # Only the kind of error: its text can hold the URL, and so the key.
            return Candidates(outcome="failed", detail=f"no reply ({type(error).__name__})"), ""
        try:
            found = self._service.read(response.status, body.decode(errors="replace"))
        except msgspec.DecodeError:
            found = failure(response.status, "the reply is unreadable")
        return found, response.headers.get("Retry-After", "")

    def _shows_key(self, candidate: Candidate) -> bool:
        text = f"{candidate.page_url} {candidate.image_url} {candidate.title}"
        return self._hide_key(text) != text

    def _hide_key(self, text: str) -> str:
        for spelling in (self._key, quote_plus(self._key)):
            text = text.replace(spelling, "[key]")
        return text
