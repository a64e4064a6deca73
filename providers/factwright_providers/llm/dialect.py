"""A request in the form that one server takes.

We first ask for all that we would like, and litellm drops what its table says a model lacks. If the server still
objects to a parameter, we make a concession and ask again.
"""

import base64
import json
import re
from collections.abc import Sequence
from typing import Any, Literal

from factwright_core.domain.labels import MAX_LABELS
from factwright_core.messages.models import Complete
from factwright_providers.llm import ollama, replies
from factwright_providers.llm.faults import Fault
from factwright_providers.llm.routes import Route

Concession = Literal[
    "fewer logprobs",
    "no logprobs",
    "max_completion_tokens",
    "its own temperature",
    "no template switch",
    "some thinking",
    "its own thinking",
    "JSON mode",
    "plain text",
    "schema in the prompt",
]
Concessions = frozenset[Concession]

_OBJECTIONS: tuple[tuple[Concession, str], ...] = (
    ("fewer logprobs", r"top_logprobs"),
    ("no logprobs", r"logprob"),
    ("max_completion_tokens", r"max_completion_tokens"),
    ("its own temperature", r"temperature"),
    ("no template switch", r"chat_template"),
    ("some thinking", r"reasoning|think"),
    ("its own thinking", r"reasoning|think"),
    ("JSON mode", r"response.format|schema|structured.output|grammar"),
    ("plain text", r"response.format|json.(object|mode)"),
)
_FEW_LOGPROBS = 5
_JSON_MODE = {"type": "json_object"}


def concession_for(fault: Fault, request: Complete, way: Route, conceded: Concessions) -> Concession | None:
    """The first that might answer the fault, and would change the request."""
    if fault.kind not in ("invalid", "forbidden"):
        return None
    sent = arguments(request, (), 1, way, conceded)
    named = (name for name, words in _OBJECTIONS if re.search(words, fault.message, re.IGNORECASE))
    return next((name for name in named if arguments(request, (), 1, way, conceded | {name}) != sent), None)


def effort(request: Complete, way: Route, conceded: Concessions) -> str | None:
    """litellm's `reasoning_effort`, or None to leave it to the model."""
    if "reasoning_effort" in way.table.params:
        return str(way.table.params["reasoning_effort"])
    if "its own thinking" in conceded or "thinking" in way.table.params:
        return None
    if request.thinking != "off":
        return request.thinking
    # For these, litellm would drop "none" and leave the model at its usual effort.
    always_thinks = way.listed.get("thinking_always_on") or way.listed.get("supports_none_reasoning_effort") is False
    return "low" if always_thinks or "some thinking" in conceded else "none"


def arguments(
    request: Complete, images: Sequence[bytes], cap: int, way: Route, conceded: Concessions
) -> dict[str, Any]:
    """For `litellm.acompletion`. The user's `params` and `extra_body` are never given up."""
    schema, level = replies.without_lengths(request.schema), effort(request, way, conceded)
    strict = {"type": "json_schema", "json_schema": {"name": request.name, "schema": schema, "strict": True}}
    spelt_out = conceded & {"JSON mode", "plain text", "schema in the prompt"}
    ours: dict[str, Any] = {
        "messages": _messages(request, images, schema if spelt_out else None),
        "response_format": None if "plain text" in conceded else _JSON_MODE if "JSON mode" in conceded else strict,
        "max_completion_tokens" if "max_completion_tokens" in conceded else "max_tokens": cap,
        "reasoning_effort": level,
        "extra_body": _extra_body(request, way, conceded) or None,
    }
    if request.choice and "no logprobs" not in conceded:
        ours |= {"logprobs": True, "top_logprobs": _FEW_LOGPROBS if "fewer logprobs" in conceded else MAX_LABELS}
    # Thinking at temperature 0 tends to go round in circles, and some providers forbid it.
    if "its own temperature" not in conceded and level in (None, "none"):
        ours["temperature"] = request.temperature
    return {name: value for name, value in (ours | _params(request, way)).items() if value is not None}


def _params(request: Complete, way: Route) -> dict[str, Any]:
    """Votes and retries must be able to differ, even under a fixed seed or a temperature of 0."""
    params: dict[str, Any] = dict(way.table.params)
    if params.get("temperature") == 0:
        params["temperature"] = request.temperature
    if isinstance(params.get("seed"), int):
        params["seed"] += request.sample
    return params


def _extra_body(request: Complete, way: Route, conceded: Concessions) -> dict[str, Any]:
    if way.to_ollama:
        return ollama.REFUSE_TO_CUT | way.table.extra_body
    level = effort(request, way, frozenset())
    if level is None or not way.self_hosted or "no template switch" in conceded:
        return dict(way.table.extra_body)
    # llama.cpp ignores `reasoning_effort`.
    given: Any = way.table.extra_body.get("chat_template_kwargs", {})
    return way.table.extra_body | {"chat_template_kwargs": {"enable_thinking": level != "none", **given}}


def _messages(request: Complete, images: Sequence[bytes], schema: object) -> list[dict[str, Any]]:
    """Images travel as data, so that the server fetches nothing."""
    messages: list[dict[str, Any]] = [{"role": turn.role, "content": turn.content} for turn in request.turns]
    if schema:
        messages[0]["content"] += f"\n\nYour reply is one JSON object that fits this schema:\n{json.dumps(schema)}"
    if images:
        addresses = [f"data:image/jpeg;base64,{base64.b64encode(image).decode()}" for image in images]
        parts = [{"type": "image_url", "image_url": {"url": address}} for address in addresses]
        messages[-1]["content"] = [*parts, {"type": "text", "text": messages[-1]["content"]}]
    return messages
