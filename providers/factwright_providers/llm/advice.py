"""What is wrong with a model's settings, and the cure."""

import difflib
import re

from factwright_core.errors import InputError
from factwright_core.settings import Settings
from factwright_providers.llm import routes
from factwright_providers.llm.faults import Fault
from factwright_providers.llm.library import litellm

_OURS = {
    "api_base": "Give it beside params.",
    "api_key": "Name its variable with api_key_env.",
    "max_tokens": "Set llm.judge_tokens and its like.",
    "max_completion_tokens": "Set llm.judge_tokens and its like.",
    "timeout": "Set llm.timeout.",
    "extra_body": "Give it beside params.",
    **dict.fromkeys(
        ("model", "messages", "response_format", "stream", "n", "max_retries", "drop_params"), "Remove it."
    ),
}


def verify(settings: Settings, model: str) -> list[str]:
    """Raises if the model cannot be called, as far as that can be known without calling it. Returns warnings."""
    way = routes.route(settings, model)
    if way.table.api_key_env and not way.api_key:
        raise InputError(f"model {model}: the variable {way.table.api_key_env} is not set. Put the key in it.")
    if not way.api_base and not way.api_key:
        missing = litellm().validate_environment(way.model)["missing_keys"]
        if missing and all(name.endswith("_API_KEY") for name in missing):
            raise InputError(f"model {model}: there is no key. Set {' or '.join(missing)}.")
    if (settings.claim_budget.cost or settings.run_budget.cost) and way.cost(1, 1) is None:
        raise InputError(
            f"model {model}: a cost budget is set, but the model's price is not known. "
            f'Give input_price and output_price under [models."{model}"].'
        )
    if name := next((name for name in way.table.params if name in _OURS), None):
        raise InputError(f"model {model}: params cannot hold {name}. {_OURS[name]}")
    return [f"{model} does not take {x} = {value!r}, so it is left out." for x, value in _unsupported(way).items()]


def _unsupported(way: routes.Route) -> dict[str, object]:
    found: dict[str, object] = {}
    effort = {name: x for name, x in way.table.params.items() if name == "reasoning_effort"}  # the rest depend on it
    for name, value in way.table.params.items():
        try:
            litellm().get_optional_params(way.name, custom_llm_provider=way.provider, **{**effort, name: value})
        except litellm().UnsupportedParamsError as error:
            found |= {name: value} if name in str(error) else {}
    return found


def cure(model: str, way: routes.Route, fault: Fault) -> str | None:
    """For a fault that every other request would meet as well."""
    match fault.kind:
        case "bad key":
            return "Check the key."
        case "forbidden":
            return "Check the key and its rights."
        case "no credit":
            return "Add credit, or wait until the account's limit is reset. Then repeat the command to go on."
        case "not found":
            return _about_the_name(way)
        case "invalid":
            given = (*way.table.params, *way.table.extra_body)
            named = (name for name in given if re.search(rf"\b{re.escape(name)}\b", fault.message))
            return next((f'Change or remove {name} under [models."{model}"].' for name in named), None)
    return None


def _about_the_name(way: routes.Route) -> str:
    if way.to_ollama:
        return f"Check the model's name, or run `ollama pull {way.name}`."
    if way.api_base:
        hosted = f" To reach {way.provider} itself, leave api_base unset." * (not way.self_hosted)
        return f"Check the model's name, and that --api-base ends in /v1.{hosted}"
    names = {name.removeprefix(f"{way.provider}/") for name in litellm().models_by_provider.get(way.provider, ())}
    close = difflib.get_close_matches(way.name, sorted(names - {way.name}))
    return "Check the model's name." + f" Similar ones: {', '.join(close)}." * bool(close)
