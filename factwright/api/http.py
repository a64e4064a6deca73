"""One HTTP request that can be awaited and cancelled. Importing aiohttp or httpx would take longer than an endpoint
needs for a fast check."""

import asyncio
import contextlib
import functools
import http.client
import socket
from collections.abc import AsyncIterator, Callable, Mapping
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from typing import TypeVar
from urllib.parse import urlsplit

T = TypeVar("T")

_CONNECTING = 10
"""Seconds. An answer may take any time, since the server ends a check at its own `timeout`."""


class UnreachableError(OSError):
    pass


@dataclass(frozen=True)
class Reply:
    head: http.client.HTTPResponse
    thread: ThreadPoolExecutor

    async def read(self) -> bytes:
        return await _on(self.thread, self.head.read)

    async def line(self) -> bytes:
        return await _on(self.thread, self.head.readline)


@contextlib.asynccontextmanager
async def request(method: str, url: str, headers: Mapping[str, str], body: bytes | None) -> AsyncIterator[Reply]:
    """Leaving the block hangs up, which is how an endpoint learns to stop a check."""
    with contextlib.ExitStack() as held:
        held.callback((thread := ThreadPoolExecutor(1)).shutdown, wait=False)
        try:
            parts = urlsplit(url)
            kind = http.client.HTTPSConnection if parts.scheme == "https" else http.client.HTTPConnection
            connection = kind(parts.netloc, timeout=_CONNECTING)
            held.callback(thread.submit, connection.close)
            await _on(thread, connection.connect)
        except (OSError, ValueError, http.client.InvalidURL) as error:
            raise UnreachableError(getattr(error, "strerror", None) or str(error)) from None
        connection.sock.settimeout(None)
        held.callback(_hang_up, connection.sock)
        with contextlib.suppress(ConnectionError):  # a server may refuse a body before it has all of it
            await _on(thread, functools.partial(connection.request, method, parts.path, body, headers))
        yield Reply(await _on(thread, connection.getresponse), thread)


async def _on(thread: ThreadPoolExecutor, work: Callable[[], T]) -> T:
    return await asyncio.wrap_future(thread.submit(work))


def _hang_up(line: socket.socket) -> None:
    """It also wakes the thread that waits on it."""
    with contextlib.suppress(OSError):
        line.shutdown(socket.SHUT_RDWR)
