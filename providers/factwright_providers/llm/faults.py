"""What a failed request means.

A status alone does not say: an empty account is 400 at Anthropic, 429 at OpenAI and 402 or 403 at OpenRouter, and
litellm turns 529 into 500. So the service's own status and words are read from the causes of litellm's error.
"""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, Literal

import aiohttp
import httpx

from factwright_providers.llm.library import litellm

Kind = Literal[
    "refused",  # by moderation or by the model, or for a picture in it
    "overflow",  # the prompt and the cap on the reply do not fit the context
    "cut off",  # the reply reached its cap
    "unusable",  # the reply is not what was asked for
    "no credit",
    "throttled",
    "busy",  # the server is there, but is overloaded or broke off
    "outage",  # the server is away, or the address is wrong
    "timeout",
    "bad key",
    "forbidden",
    "not found",
    "invalid",
    "other",
]

_LONGEST_PAUSE = 900
"""Seconds. A longer one is a daily or monthly allowance."""

_BY_WORDS: tuple[tuple[Kind, tuple[int, ...], str], ...] = (
    # First, because moderation quotes the user's text, which may hold any of the other words.
    ("refused", (400, 403, 422, 451), r"moderation|flagged|content[ _](filter|policy|management)|safety system"),
    ("throttled", (400, 402), r"rate limit exceeded|in.flight"),
    (
        "no credit",
        (400, 403, 429),
        r"insufficient.(quota|balance|funds)|credit.balance|credits|usage limits|(key|budget|spend|hard).limit"
        r"|PerDay|exceeded your current quota(?!.*(PerMinute|retry in))",
    ),
    ("cut off", (400,), r"output limit was reached|max_tokens` must be greater"),
    (
        "overflow",
        (400, 413, 422, 429, 500),
        r"maximum (context|model) length|exceeds the (available )?context|request too large"
        r"|max_\w*tokens\S* (is too large|cannot be greater)",
    ),
    ("bad key", (400,), r"API.key.(invalid|not valid)"),
    ("busy", (500, 502, 503), r"overloaded|high demand"),
)
_BY_STATUS: dict[int, Kind] = {
    400: "invalid",
    401: "bad key",
    402: "no credit",
    403: "forbidden",
    404: "not found",
    413: "overflow",
    422: "invalid",
    429: "throttled",
    502: "outage",
    503: "outage",
    504: "outage",
    529: "busy",
}
_ABOUT_PICTURES = re.compile(r"\bimage(s|_url)?\b|multi-?modal|\bvision", re.IGNORECASE)
_TAKES_NO_PICTURES = re.compile(
    r"not a multi-?modal|text-only|support (image|vision)|image.input|image_url.*(only supported|expected)",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Fault:
    kind: Kind
    message: str
    status: int | None = None
    retry_after: float | None = None

    @property
    def about_pictures(self) -> bool:
        return self.kind in ("invalid", "not found", "other") and bool(_ABOUT_PICTURES.search(self.message))

    @property
    def most_pictures(self) -> int | None:
        """If it states a limit of the model's, and not the fault of one picture."""
        if stated := re.search(r"at most (\d+) image", self.message, re.IGNORECASE):
            return int(stated[1])
        return 0 if _TAKES_NO_PICTURES.search(self.message) else None


def read(error: Any) -> Fault:
    causes = list(_causes(error))
    response = next((x.response for x in causes if isinstance(x, httpx.HTTPStatusError)), None)
    status = error.status_code if response is None else response.status_code
    said = " ".join(f"{error} {'' if response is None else response.text}".split())
    header = "" if response is None else response.headers.get("retry-after", "")
    stated = re.fullmatch(r"(\d+(?:\.\d+)?)", header) or re.search(r"retryDelay\W+(\d+(?:\.\d+)?)s", said)
    pause = float(stated[1]) if stated else None
    kind = _kind(error, causes, status, said)
    message = re.sub(r"^(litellm\.\w+: |\w+Error: |\w+Exception - )+", "", " ".join(str(error).split()))
    return Fault("no credit" if kind == "throttled" and (pause or 0) > _LONGEST_PAUSE else kind, message, status, pause)


def _kind(error: Any, causes: list[BaseException], status: int, said: str) -> Kind:
    def caused_by(*kinds: type[BaseException]) -> bool:
        return any(isinstance(cause, kinds) for cause in causes)

    if isinstance(error, litellm().Timeout):
        return "outage" if status == httpx.codes.GATEWAY_TIMEOUT else "timeout"
    if caused_by(aiohttp.ClientPayloadError):
        return "busy"
    if not caused_by(httpx.HTTPStatusError) and caused_by(
        ConnectionError, aiohttp.ClientConnectionError, httpx.NetworkError, json.JSONDecodeError
    ):
        return "outage"
    for kind, statuses, words in _BY_WORDS:
        if status in statuses and re.search(words, said, re.IGNORECASE):
            return kind
    if isinstance(error, litellm().ContentPolicyViolationError):
        return "refused"
    return "overflow" if isinstance(error, litellm().ContextWindowExceededError) else _BY_STATUS.get(status, "other")


def _causes(error: BaseException | None) -> Iterator[BaseException]:
    while error:
        yield error
        error = error.__cause__ or error.__context__
