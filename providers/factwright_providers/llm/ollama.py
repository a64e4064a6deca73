"""What Ollama silently leaves out of a request: pictures that a model cannot see, and text beyond its context."""

from collections.abc import Sequence
from typing import Any

import httpx
import regex

from factwright_core.messages.models import Turn
from factwright_providers.llm.routes import PATIENCE, Route

FINGERPRINT = "fp_ollama"
"""Marks the replies at its OpenAI-compatible address."""
REFUSE_TO_CUT = {"truncate": False, "shift": False}
"""Only its own API heeds these."""
SMALLEST_CONTEXT = 512

_WORD = regex.compile(r"[^\s\p{L}\p{N}]?[\p{L}\p{M}]+|\p{N}+|[^\s\p{L}\p{N}]+")
"""Tokenizers split text about like this first, so it has at least as many tokens."""


def was_cut(turns: Sequence[Turn], tokens: int, way: Route, is_ollama: bool) -> bool:
    """From the number of tokens that the server read. Any one sign alone could be chance, or a proxy's rough count."""
    round_size = tokens >= 2048 and tokens % 1024 == 0
    if tokens < SMALLEST_CONTEXT or not (is_ollama or round_size):
        return False
    too_few = tokens < 0.9 * sum(len(_WORD.findall(turn.content)) for turn in turns)
    return too_few or (is_ollama and round_size and not way.to_ollama)


async def is_blind(way: Route) -> bool:
    capabilities = (await _ask(way, "POST", "show", model=way.name)).get("capabilities")
    return capabilities is not None and "vision" not in capabilities


async def context_length(way: Route) -> int | None:
    """Of a model that is loaded."""
    loaded = (await _ask(way, "GET", "ps")).get("models") or ()
    return next((x.get("context_length") for x in loaded if way.is_called(x.get("name", ""))), None)


async def _ask(way: Route, method: str, what: str, **body: str) -> dict[str, Any]:
    """Nothing, behind a proxy that does not pass its own API on."""
    url = f"{(way.api_base or '').rstrip('/').removesuffix('/v1')}/api/{what}"
    try:
        async with httpx.AsyncClient(headers=way.headers, timeout=PATIENCE) as client:
            return dict((await client.request(method, url, json=body or None)).raise_for_status().json())
    except (httpx.HTTPError, ValueError, TypeError):
        return {}
