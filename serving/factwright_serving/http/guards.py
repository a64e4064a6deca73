"""Middleware: what a request must pass before any route sees it."""

import asyncio
import time
from collections import Counter
from collections.abc import Callable
from urllib.parse import urlsplit

from starlette.datastructures import Headers
from starlette.exceptions import HTTPException
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from factwright_core.text.urls import is_loopback
from factwright_serving.http import problems
from factwright_serving.http.fair_share import has_room

_OPEN_REQUESTS = 512
_FULL_BODIES = 8
"""How many bodies of the largest size may be in memory at once."""
_SLOWEST_BODY = 4_000
"""Bytes a second."""
_HANG_UP = {"Connection": "close"}
PROBES = ("/healthz", "/readyz")


class LocalOnly:
    """For a server without keys. Any site that its user visits could otherwise post to it, or read it under a name
    of the site's own that resolves to loopback."""

    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        app = self._app
        if scope["type"] == "http" and not _is_local(Headers(scope=scope)):
            app = problems.response(403, "This server answers only at localhost, and only to its own pages.")
        await app(scope, receive, send)


def _is_local(headers: Headers) -> bool:
    host, origin = headers.get("host", "localhost"), headers.get("origin")
    try:
        return is_loopback(urlsplit(f"//{host}").hostname or "") and (origin is None or urlsplit(origin).netloc == host)
    except ValueError:
        return False


class RequestLimits:
    """Limits each body's size and time. The open requests, and the bodies that are held, are shared among keys."""

    def __init__(
        self,
        app: ASGIApp,
        body_bytes: int,
        body_seconds: float,
        owner: Callable[[Headers], str | None] = lambda _: None,
    ) -> None:
        self._app, self._bytes, self._seconds, self._owner = app, body_bytes, body_seconds, owner
        self._open: Counter[str | None] = Counter()
        self._held: Counter[str | None] = Counter()

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http" or scope["path"] in PROBES:
            return await self._app(scope, receive, send)
        owner = self._owner(headers := Headers(scope=scope))
        if not has_room(self._open, owner, 1, _OPEN_REQUESTS):
            refusal = problems.response(503, "Too many requests are open.", {"Retry-After": "1", **_HANG_UP})
            return await refusal(scope, receive, send)
        body, counted = _Body(self._bytes, self._seconds, headers, receive), 0

        async def limited() -> Message:
            nonlocal counted
            message = await body.receive()
            if size := body.size - counted:
                if not has_room(self._held, owner, size, _FULL_BODIES * self._bytes):
                    raise problems.Busy(503, "Too many uploads are under way.", 5)
                self._held[owner] += size
                counted += size
            return message

        self._open[owner] += 1
        try:
            await self._app(scope, limited if scope["method"] == "POST" else receive, send)
        finally:
            self._open[owner] -= 1
            self._held[owner] -= counted


class _Body:
    """Waiting uses up its time, and bytes earn that back, so a trickle is cut off as a silence is."""

    def __init__(self, most: int, patience: float, headers: Headers, receive: Receive) -> None:
        self._most, self._patience, self._receive = most, patience, receive
        self._stated = headers.get("content-length", "")
        self._seconds, self._whole = patience, False
        self.size = 0

    async def receive(self) -> Message:
        if self._whole:
            return await self._receive()
        self._verify(int(self._stated) if self._stated.isdecimal() else 0)
        began = time.monotonic()
        try:
            async with asyncio.timeout(self._seconds):
                message = await self._receive()
        except TimeoutError:
            why = f"The body stalled for {self._patience:g} seconds. Send it again, or a file's URL."
            raise HTTPException(408, why, _HANG_UP) from None
        size, self._whole = len(message.get("body", b"")), not message.get("more_body")
        earned = size / _SLOWEST_BODY - (time.monotonic() - began)
        self._seconds = min(self._patience, self._seconds + earned)
        self.size += size
        self._verify(self.size)
        return message

    def _verify(self, size: int) -> None:
        if size > self._most:
            raise HTTPException(413, f"A request may have {self._most:,} bytes. Send a smaller file, or its URL.")
