"""What a model can do, found out by asking it one small question."""

import io
import json
from dataclasses import dataclass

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
    if attempt.fault or not attempt.completion:
        raise _explained(name, model, attempt)
    return Abilities(
        conceded=model.conceded,
        pictures=bool(images),
        logprobs=bool(attempt.completion.choices),
        thinks=attempt.thought,
        context=await _context_length(model),
        is_ollama=model.is_ollama,
    )


def _picture() -> bytes:
    file = io.BytesIO()
    Image.new("RGB", (64, 64), "lightblue").save(file, "JPEG")
    return file.getvalue()


def _explained(name: str, model: LanguageModel, attempt: Attempt) -> InputError:
    way, fault = model.route, attempt.fault
    assert fault is not None
    if way.self_hosted and way.api_base and fault.kind in ("not found", "outage"):
        served = routes.served_by(way)
        if served and not {way.name, f"{way.name}:latest"} & served.keys():
            return InputError(f"{way.api_base} serves {', '.join(served)}. Give one of those with --model.")
    cure = advice.cure(name, way, fault) or (
        attempt.completion and attempt.completion.overflow and attempt.completion.unusable
    )
    return InputError(f"{name}: {fault.message.rstrip('.')}. {cure or ''}".strip())


async def _context_length(model: LanguageModel) -> int | None:
    way = model.route
    if model.is_ollama:
        return await ollama.context_length(way)
    if not way.self_hosted:
        return way.listed.get("max_input_tokens")
    try:
        cards = routes.served_by(way)
    except InputError:
        return None
    # llama.cpp serves its one model under any name.
    card = cards.get(way.name) or (next(iter(cards.values())) if len(cards) == 1 else {})
    length: int | None = card.get("max_model_len") or (card.get("meta") or {}).get("n_ctx")
    return length
