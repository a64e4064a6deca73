"""What `factwright doctor` says of a language model, after calling it."""

import typing
from collections.abc import Sequence

from factwright.background import Job
from factwright_core.settings import ModelRole, Settings, is_language_model
from factwright_providers.llm import advice, probe
from factwright_providers.llm.probe import Abilities

_ENOUGH_CONTEXT = 16_384


def roles_by_model(settings: Settings) -> list[list[ModelRole]]:
    """Roles with the same model and the same thinking would make the same call."""
    groups: dict[object, list[ModelRole]] = {}
    for role in typing.get_args(ModelRole):
        if is_language_model(name := settings.model_for(role)):
            groups.setdefault((name, settings.thinking_for(role)), []).append(role)
    return list(groups.values())


def describe(settings: Settings, roles: Sequence[ModelRole]) -> str:
    name = settings.model_for(roles[0])
    warnings = advice.verify(settings, name)
    found = Job(probe.abilities(settings, roles[0])).wait()
    facts = {
        "structured output": _structure(found),
        "pictures": "yes" if found.pictures else "no" if settings.llm.images else "not tried",
        "log-probabilities": "yes" if found.logprobs else "no",
        "thinking": "yes" if found.thinks else "none seen",
        "context length": f"{found.context:,} tokens" if found.context else "not stated",
    }
    stated = "; ".join(f"{what}: {how}" for what, how in facts.items())
    return "\n".join(
        [
            f"{name} ({', '.join(roles)}) answered.",
            f"{stated[0].upper()}{stated[1:]}.",
            *warnings,
            *_advice(settings, roles, found),
        ]
    )


def _structure(found: Abilities) -> str:
    if found.conceded & {"plain text", "schema in the prompt"}:
        return "not enforced, so we validate it"
    return "JSON mode, and we validate it" if "JSON mode" in found.conceded else "enforced by schema"


def _advice(settings: Settings, roles: Sequence[ModelRole], found: Abilities) -> list[str]:
    thinking, longer = settings.thinking_for(roles[0]), "Serve it with a longer one"
    if found.is_ollama:
        longer = "Start Ollama with OLLAMA_CONTEXT_LENGTH=32768"
    applies = {
        "Set llm.images=0, unless another of your models can see.": settings.llm.images and not found.pictures,
        f"The judge will vote, with {settings.llm.judge_samples} calls a claim (llm.judge_samples).": (
            "judge" in roles and not found.logprobs and settings.llm.judge_samples > 1
        ),
        "Set llm.thinking=off or low for quicker replies, or raise --timeout.": found.thinks and thinking is None,
        "It cannot stop thinking, so replies get room for that.": found.thinks and thinking == "off",
        f"It takes no thinking setting, so {thinking} has no effect.": "its own thinking" in found.conceded,
        f"Search results will be cut to fit this context. {longer}.": (found.context or _ENOUGH_CONTEXT)
        < _ENOUGH_CONTEXT,
        "Name it ollama_chat/NAME: then Ollama says when a prompt is too long, and gets few at once.": (
            found.is_ollama and not settings.model_for(roles[0]).startswith(("ollama/", "ollama_chat/"))
        ),
    }
    return [line for line, holds in applies.items() if holds]
