"""Retries for qdrant-client, which has none. Every request that we make of Qdrant can safely be repeated.

They are middleware because a client with a transport of its own would ignore `HTTPS_PROXY`.
"""

from collections.abc import Callable
from dataclasses import dataclass

import httpx
from httpx_retries import Retry, RetryTransport
from qdrant_client.http.exceptions import ResponseHandlingException

from factwright_core.errors import SearchError

Send = Callable[[httpx.Request], httpx.Response]

_OUTAGES = (408, 429, 500, 502, 503, 504)
_BACKOFF = 0.5


@dataclass(frozen=True)
class _Sender(httpx.BaseTransport):
    send: Send

    def handle_request(self, request: httpx.Request) -> httpx.Response:
        return self.send(request)


def with_retries(request: httpx.Request, send: Send) -> httpx.Response:
    retry = Retry(
        total=4,
        allowed_methods=("GET", "POST", "PUT", "DELETE"),
        status_forcelist=_OUTAGES,
        retry_on_exceptions=(ResponseHandlingException,),
        backoff_factor=_BACKOFF,
        max_backoff_wait=30,
    )
    try:
        response = RetryTransport(_Sender(send), retry).handle_request(request)
    except ResponseHandlingException as error:
        problem = str(error.source) or type(error.source).__name__
    else:
        if response.status_code not in _OUTAGES:
            return response
        problem = f"HTTP {response.status_code}"
    raise SearchError(f"the Qdrant server is not answering ({problem}). Repeat the command when it is back.")
