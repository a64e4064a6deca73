"""What a model can do, found out by asking it one small question."""

import io
import json
from dataclasses import dataclass
from typing import Any

from PIL import Image

from factwright_core.errors import InputError
from factwright_core.messages.models import Complete, Turn
from factwright_core.settings import ModelRole, Settings
from factwright_providers.llm import advice, ollama, routes
from factwright_providers.llm.client import Attempt, LanguageModel
from factwright_providers.llm.dialect import Concessions

# The question does not name the field, so only a server that enforces the schema gets it right at once.
_TURNS = Turn("system", "Reply with one JSON object."), Turn("user", "Is ice cold? Give A for yes, or B for no.")
_LETTER = {"type": "string", "enum": ["A", "B"]}
_SCHEMA = {"type": "object", "properties": {"chosen": _LETTER}, "required": ["chosen"], "additionalProperties": False}


@dataclass(frozen=True, kw_only=True)
class Abilities:
    conceded: Concessions
    pictures: bool
    logprobs: bool
    thinks: bool
    context: int | None
    is_ollama: bool


async def abilities(settings: Settings, role: ModelRole) -> Abilities:
    """The question is asked again only without its picture, or after a reply that cannot be used."""
    name = settings.model_for(role)
    model = LanguageModel(settings, name)
    request = Complete(
        model=name,
        asker=role,
        name="doctor",
        turns=_TURNS,
        schema=json.dumps(_SCHEMA),
        thinking=settings.thinking_for(role),
        choice="chosen",
    )
    images, cap = [_picture()][: settings.llm.images], model.first_cap(request)
    attempt = await model.complete(request, images, cap)
    for _ in range(settings.llm.attempts):
        if attempt.fault is None:
            break
        if attempt.fault.kind == "overflow":
            cap = model.caps.smaller(request, cap)
        elif attempt.completion and images:
            images = []
        elif attempt.fault.kind == "cut off":
            cap = model.caps.larger(request, cap, attempt.thought)
        elif attempt.reply is None:
            break
        attempt = await model.complete(request, images, cap)
    card = _card(model, attempt)
    if attempt.fault or not attempt.completion:
        raise _explained(name, model, attempt)
    return Abilities(
        conceded=model.conceded,
        pictures=bool(images),
        logprobs=bool(attempt.completion.choices),
        thinks=attempt.thought,
        context=await _context_length(model, card),
        is_ollama=model.is_ollama,
    )


def _picture() -> bytes:
    file = io.BytesIO()
    Image.new("RGB", (64, 64), "lightblue").save(file, "JPEG")
    return file.getvalue()


def _card(model: LanguageModel, attempt: Attempt) -> dict[str, Any]:
    """What the user's own server says of the model. Raises if it is not there, or serves only others."""
    way = model.route
    try:
        cards = routes.served_by(way) if way.self_hosted and way.api_base else {}
    except InputError:
        if attempt.fault and attempt.fault.kind == "outage":
            raise
        return {}
    for name, card in cards.items():  # llama.cpp serves its one model under any name
        if way.is_called(name) or card.get("owned_by") == "llamacpp":
            return card
    if cards:
        raise InputError(f"{way.api_base} serves {', '.join(cards)}. Give one of those with --model.")
    return {}


def _explained(name: str, model: LanguageModel, attempt: Attempt) -> InputError:
    fault, completion = attempt.fault, attempt.completion
    assert fault is not None
    cure = completion.unusable if completion and completion.overflow else advice.cure(name, model.route, fault)
    return InputError(f"{name}: {fault.message.rstrip('.')}. {cure or ''}".strip())


async def _context_length(model: LanguageModel, card: dict[str, Any]) -> int | None:
    if model.is_ollama:
        return await ollama.context_length(model.route)
    stated: int | None = card.get("max_model_len") or (card.get("meta") or {}).get("n_ctx")
    return stated or model.route.listed.get("max_input_tokens")
