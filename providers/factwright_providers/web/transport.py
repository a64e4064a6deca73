"""One HTTP exchange over pooled connections, bounded in time and size. It follows no redirect."""

import asyncio
import dataclasses
import datetime
import email.utils
import time
from collections.abc import Mapping

import aiohttp
from multidict import CIMultiDict
from yarl import URL

from factwright_core.settings.sections import HttpSettings
from factwright_providers.web.dns import Resolver
from factwright_providers.web.errors import DisconnectedError, OutageError, TooLargeError, UnavailableError
from factwright_providers.web.service_config import user_agent

_REDIRECTS = (301, 302, 303, 307, 308)
_CONNECTIONS = 256
_LONGEST_HEADER = 65536
_ERROR_BYTES = 65536


@dataclasses.dataclass(frozen=True)
class Reply:
    url: URL
    status: int
    body: bytes
    headers: Mapping[str, str] = dataclasses.field(default_factory=dict)
    seconds: float = 0

    @property
    def content_type(self) -> str:
        return self.headers.get("Content-Type", "").encode("ascii", errors="ignore").decode()

    @property
    def location(self) -> str | None:
        """The absolute address that this reply redirects to."""
        if self.status not in _REDIRECTS or "Location" not in self.headers:
            return None
        try:
            return str(self.url.join(URL(self.headers["Location"])))
        except (ValueError, IndexError):
            return None

    def date_header(self, header: str) -> datetime.datetime | None:
        """The time in an HTTP date header, in UTC."""
        try:
            found = email.utils.parsedate_to_datetime(self.headers.get(header, ""))
            return found.astimezone(datetime.UTC) if found.tzinfo else found.replace(tzinfo=datetime.UTC)
        except (ValueError, OverflowError):
            return None


class Transport:
    def __init__(self, http: HttpSettings, resolver: Resolver) -> None:
        self._http = http
        self._resolver = resolver
        self._session: aiohttp.ClientSession | None = None

    async def send(
        self,
        url: URL,
        *,
        headers: Mapping[str, str] | None = None,
        json: object = None,
        jar: aiohttp.CookieJar | None = None,
        seconds: float | None = None,
        cut_at: int | None = None,
    ) -> Reply:
        """A GET, or a POST of `json`. With `cut_at`, a longer body is shortened instead of refused."""
        started = time.monotonic()
        try:
            async with (
                asyncio.timeout(self._http.timeout if seconds is None else seconds),
                self._open().request(
                    "GET" if json is None else "POST",
                    url,
                    headers=headers,
                    json=json,
                    cookies=None if jar is None else jar.filter_cookies(url),
                    allow_redirects=False,
                ) as response,
            ):
                body = await self._read(response, cut_at if response.status < 300 else _ERROR_BYTES)
        # aiohttp's own messages quote the URL, which may hold a key.
        except TimeoutError:
            raise OutageError(f"timed out after {self._http.timeout:g} s") from None
        except aiohttp.ClientConnectorDNSError:  # which is also what a machine without a network sees
            raise OutageError(f"{url.raw_host} was not found") from None
        except aiohttp.ClientSSLError as error:
            kind = UnavailableError if isinstance(error, aiohttp.ClientConnectorCertificateError) else OutageError
            raise kind(f"no secure connection to {url.raw_host}") from None
        except aiohttp.ClientConnectorError:
            raise OutageError(f"could not connect to {url.raw_host}") from None
        except (aiohttp.ClientError, OSError, UnicodeError) as error:
            raise DisconnectedError(f"broken reply from {url.raw_host} ({type(error).__name__})") from None
        if jar is not None:
            jar.update_cookies(response.cookies, url)
        return Reply(url, response.status, body, CIMultiDict(response.headers), time.monotonic() - started)

    async def close(self) -> None:
        if self._session:
            await self._session.close()
            self._session = None

    def _open(self) -> aiohttp.ClientSession:
        # Made on first use, inside the running loop. Proxy variables are ignored: a proxy would resolve
        # names itself, past the guard.
        self._session = self._session or aiohttp.ClientSession(
            connector=aiohttp.TCPConnector(resolver=self._resolver, limit=_CONNECTIONS),
            headers={"User-Agent": user_agent(self._http), "Accept-Encoding": "gzip, deflate"},
            cookie_jar=aiohttp.DummyCookieJar(),
            timeout=aiohttp.ClientTimeout(),
            max_line_size=_LONGEST_HEADER,
            max_field_size=_LONGEST_HEADER,
        )
        return self._session

    async def _read(self, response: aiohttp.ClientResponse, cut_at: int | None) -> bytes:
        """aiohttp decompresses only as fast as we read, so counting here also bounds decompression."""
        too_large = TooLargeError(f"larger than {self._http.max_bytes:,} bytes (`http.max_bytes`)")
        if cut_at is None and (response.content_length or 0) > self._http.max_bytes:
            raise too_large
        body = bytearray()
        async for chunk in response.content.iter_chunked(65536):
            body += chunk
            if cut_at is not None and len(body) >= cut_at:
                return bytes(body[:cut_at])
            if cut_at is None and len(body) > self._http.max_bytes:
                raise too_large
        return bytes(body)
