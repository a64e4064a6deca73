"""`factwright doctor`: each thing that a run needs, tried without starting one."""

import functools
import socket
from collections.abc import Callable, Mapping
from importlib.metadata import version
from pathlib import Path

import msgspec

from factwright import config, inputs, own_parts, own_prompts
from factwright.cli import model_health
from factwright_core.domain.guidance import load_guidance
from factwright_core.domain.labels import load_scheme
from factwright_core.errors import InputError
from factwright_core.settings import Settings
from factwright_core.settings.presets import LOCAL

_PATIENCE = 5


class Finding(msgspec.Struct, frozen=True):
    name: str
    ok: bool
    detail: str


def examine(given: Mapping[str, object], file: str | None) -> list[Finding]:
    try:
        settings = inputs.with_servers(config.load_settings(given, file))
    except InputError as error:
        return [Finding("settings", False, str(error))]
    probes: list[tuple[str, Callable[[Settings], str]]] = [
        ("settings", functools.partial(_settings, file=file)),
        ("reasoner", _reasoner),
        *(("model", functools.partial(model_health.describe, roles=x)) for x in model_health.roles_by_model(settings)),
        ("encoders", _encoders),
        ("corpus", _corpus),
        ("web", _web),
        ("guidance", _guidance),
        ("labels", _labels),
        ("index", _index),
        ("ray", _ray),
    ]
    findings: list[Finding] = []
    for name, probe in probes:
        try:
            findings.append(Finding(name, True, probe(settings)))
        except InputError as error:
            findings.append(Finding(name, False, str(error)))
    return findings


def _settings(settings: Settings, file: str | None) -> str:
    inputs.verify(settings)
    own_parts.find(settings.own_parts)
    own_prompts.load(settings)
    inputs.fact_checkers(settings.search.fact_checkers)
    inputs.priors(settings.search.priors)
    source = config.config_file(file) or f"no {config.FILE}"
    return f"Factwright {version('factwright')}; {source}; leaks: {settings.leaks}."


def _reasoner(settings: Settings) -> str:
    if not settings.language_models and settings.model_for("judge") == LOCAL:
        return "local. To use a language model, add --model NAME, and --api-base URL for your own server."
    return f"planner {settings.model}, search {settings.model_for('search')}, judge {settings.model_for('judge')}."


def _encoders(settings: Settings) -> str:
    from huggingface_hub import constants, try_to_load_from_cache

    def present(name: str) -> bool:
        try:
            return Path(name).is_dir() or isinstance(try_to_load_from_cache(name, "config.json"), str)
        except ValueError:
            raise InputError(f"{name!r} is neither a folder nor a model's name. Correct it under [encoders].") from None

    absent = [
        name for name in dict.fromkeys([*settings.encoders.names, settings.encoders.nli(True)]) if not present(name)
    ]
    if absent and constants.HF_HUB_OFFLINE:
        raise InputError(f"Not downloaded: {', '.join(absent)}. Unset HF_HUB_OFFLINE for one run.")
    return f"To be downloaded on first use: {', '.join(absent)}." if absent else "All downloaded."


def _corpus(settings: Settings) -> str:
    from factwright_providers.index import corpus, corpus_files

    corpus.fingerprint(settings.corpus)
    files = corpus_files.listing(settings.corpus).files
    return f"{len(files):,} file(s)." if settings.corpus else "None. Add one with --corpus."


def _web(settings: Settings) -> str:
    from factwright_providers.web.service_config import missing_setup

    if missing := missing_setup(settings):
        raise InputError(" ".join(missing))
    if settings.uses_web and "wikipedia" in settings.providers and not settings.http.contact:
        return f"{', '.join(settings.providers)}. Wikipedia allows 20 times the rate if you set http.contact."
    return f"{', '.join(settings.providers)}; none has been called." if settings.uses_web else "Off. --web turns it on."


def _guidance(settings: Settings) -> str:
    guidance = load_guidance(settings.guidance)
    names = ", ".join(blueprint.name for blueprint in (*guidance.blueprints, guidance.fallback))
    summary = f"{settings.guidance or 'The starter pool, which is not learned'}: {names}."
    if learned := inputs.learned(settings):
        probe, domains = learned.predictors.probe.labels, learned.predictors.domains.labels
        summary += f" Learned: {'a' if probe else 'no'} probe, {len(domains)} domains"
        summary += f" and {len(learned.library.checks)} checks."
    return summary


def _labels(settings: Settings) -> str:
    return ", ".join(label.name for label in load_scheme(settings.labels or "default").labels) + "."


def _index(settings: Settings) -> str:
    if settings.qdrant_url:
        from factwright_providers.index import corpus_index

        corpus_index.connect(settings).close()
        return f"Qdrant at {settings.qdrant_url}."
    inputs.make_cache(settings)
    return f"Embedded Qdrant, under {settings.cache}."


def _ray(settings: Settings) -> str:
    host, _, port = (settings.ray_address or "").rpartition(":")
    if port.isdigit():
        try:
            socket.create_connection((host, int(port)), _PATIENCE).close()
        except OSError as error:
            raise InputError(f"{settings.ray_address}: {error}. Give the head node as HOST:PORT.") from None
    where = f"at {settings.ray_address}" if settings.ray_address else "started for each command"
    return f"Ray {version('ray')}, {where}."
