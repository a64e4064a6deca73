"""Where the requests for a model go, and with which key."""

import os
from collections.abc import Iterable
from dataclasses import dataclass, field
from fnmatch import fnmatch
from typing import Any

import httpx
from msgspec.structs import replace

from factwright_core.errors import InputError
from factwright_core.settings import Settings
from factwright_core.settings.sections import ModelSettings
from factwright_providers.llm.library import listing, litellm

PATIENCE = 5
"""Seconds for a server to say what it serves."""

_COMPATIBLE, _OLLAMA = "hosted_vllm", "ollama_chat"
_SELF_HOSTED = (_COMPATIBLE, _OLLAMA, "litellm_proxy", "lm_studio", "llamafile", "openai_like", "custom_openai")
_FREE: dict[str, Any] = {"input_cost_per_token": 0, "output_cost_per_token": 0}
_TELEMETRY_NAMES = {
    "azure": "azure.ai.openai",
    "bedrock": "aws.bedrock",
    "gemini": "gcp.gemini",
    "mistral": "mistral_ai",
    "vertex_ai": "gcp.vertex_ai",
    "xai": "x_ai",
    _OLLAMA: "ollama",
}


@dataclass(frozen=True)
class Route:
    provider: str
    """As litellm names it."""
    name: str
    """As the server names the model."""
    api_base: str | None
    api_key: str | None = field(repr=False)
    table: ModelSettings = field(repr=False)

    @property
    def model(self) -> str:
        return f"{self.provider}/{self.name}"

    @property
    def whom(self) -> str:
        """Models that share it are throttled together."""
        return self.api_base or self.provider

    @property
    def to_ollama(self) -> bool:
        return self.provider == _OLLAMA

    @property
    def self_hosted(self) -> bool:
        """`openai/NAME` is also how people name a model on any server that speaks OpenAI's protocol."""
        return self.provider in _SELF_HOSTED or (self.provider == "openai" and bool(self.api_base) and not self.listed)

    @property
    def listed(self) -> dict[str, Any]:
        """The prices and abilities of a hosted model."""
        return {_COMPATIBLE: {}, _OLLAMA: _FREE}.get(self.provider, listing(self.model))

    @property
    def telemetry_name(self) -> str:
        """OpenTelemetry's `gen_ai.provider.name`."""
        return _TELEMETRY_NAMES.get(self.provider, self.provider)

    @property
    def headers(self) -> dict[str, str]:
        key = self.api_key or os.getenv(f"{self.provider.upper()}_API_KEY")
        return {"Authorization": f"Bearer {key}"} if key else {}

    def is_called(self, entry: str) -> bool:
        """By an entry of a server's list of models. A proxy's may have a wildcard, and Ollama's has a tag."""
        return any(fnmatch(name, entry) for name in (self.name, self.model, f"{self.name}:latest"))

    def cost(self, sent: int, received: int) -> float | None:
        table, listed = self.table, self.listed
        if table.input_price is not None or table.output_price is not None:
            return (sent * (table.input_price or 0) + received * (table.output_price or 0)) / 1e6
        if "input_cost_per_token" not in listed:
            return None
        return float(sent * listed["input_cost_per_token"] + received * listed.get("output_cost_per_token", 0))


def route(settings: Settings, model: str) -> Route:
    table, base = settings.table_for(model), settings.server_for(model)
    provider, slash, name = model.partition("/")
    if not slash or provider not in litellm().provider_list:
        # `hosted_vllm` speaks to any OpenAI-compatible server, and sends it no other provider's key.
        provider, name = (_COMPATIBLE, model) if base else _by_name_alone(model)
    if provider in ("ollama", _OLLAMA):  # `ollama/` would flatten the conversation into one text
        base = base or os.getenv("OLLAMA_API_BASE") or "http://localhost:11434"
        provider, base = _OLLAMA, base.rstrip("/").removesuffix("/v1")
    if provider in (_COMPATIBLE, _OLLAMA):  # or litellm would look for its price in vain, many times a call
        litellm().model_cost.setdefault(f"{provider}/{name}", {"litellm_provider": provider, "mode": "chat", **_FREE})
    return Route(provider, name, base, os.environ.get(table.api_key_env) if table.api_key_env else None, table)


def _by_name_alone(model: str) -> tuple[str, str]:
    try:
        name, provider, *_ = litellm().get_llm_provider(model)
    except litellm().BadRequestError:
        raise InputError(
            f"model: no provider is known for {model!r}. Write PROVIDER/NAME, such as "
            "gemini/gemini-3.8-flash, or give your server's address with --api-base."
        ) from None
    return provider, name


def addressed(settings: Settings, models: Iterable[str]) -> Settings:
    """Settings under which hosted models do not go to the `api_base` that is meant for the user's own.

    If no own model is in use or has a table, the address can only be a proxy's. So it is for any model that it lists.
    """
    sharing = {model for model in (*models, *settings.models) if not settings.table_for(model).api_base}
    if not settings.api_base or len(sharing) < 2 or not any("/" in model for model in sharing):
        return settings
    routes = {model: route(settings, model) for model in sorted(sharing)}
    own = [way for way in routes.values() if way.self_hosted]
    if len(own) in (0, len(routes)):
        return settings
    listed = _names_at(own[0])

    def goes_there(way: Route) -> bool:
        return way.self_hosted or any(map(way.is_called, listed)) or (way.provider == "openai" and not listed)

    there = [model for model, way in routes.items() if goes_there(way)]
    tables = {model: replace(settings.table_for(model), api_base=settings.api_base) for model in there}
    return replace(settings, api_base=None, models=settings.models | tables)


def is_listed(settings: Settings, model: str) -> bool:
    """Whether its server says that it serves it."""
    way = route(settings, model)
    return any(map(way.is_called, _names_at(way)))


def _names_at(way: Route) -> set[str]:
    try:
        return set(served_by(way))
    except InputError:
        return set()


def served_by(way: Route) -> dict[str, dict[str, Any]]:
    """What the route's server says of each of its models, by name."""
    url = f"{(way.api_base or '').rstrip('/')}{'/v1' * way.to_ollama}/models"
    try:
        cards = httpx.get(url, headers=way.headers, timeout=PATIENCE).raise_for_status().json()["data"]
        return {card["id"]: card for card in cards or ()}
    except (httpx.HTTPError, ValueError, LookupError, TypeError) as error:
        problem = str(error).splitlines()[:1] or [type(error).__name__]
        raise InputError(f"{url}: {problem[0]}. Start the server, and check that --api-base ends in /v1.") from None
