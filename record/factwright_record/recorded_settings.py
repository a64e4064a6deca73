"""What a run keeps of its settings, so that it can be entered again without the files and flags that made it."""

from typing import Any
from urllib.parse import urlsplit

import msgspec
from msgspec.structs import replace

from factwright_core.domain.guidance import Guidance
from factwright_core.settings import Settings
from factwright_core.settings.sections import ModelSettings
from factwright_core.settings.setup import Setup
from factwright_core.text.urls import is_loopback
from factwright_record.reader import RunReader

_WHOLE = (
    *("corpus", "knowledge_store", "web", "providers", "model", "search_model", "judge", "guidance", "leaks"),
    *("planner", "llm", "max_iterations", "search", "ranking", "routing", "claim_budget", "archive"),
)
_ENCODERS = ("embedder", "reranker", "nli_english", "nli_other")
_MEDIA = ("providers", "key_frames", "encoder", "candidates", "geolocator", "transcriber", "heard_seconds")
UNKNOWN_CORPUS = "the parent's corpus"
"""Stands for a corpus whose path was not recorded."""


def inherited_settings(settings: Settings) -> dict[str, Any]:
    """The settings that shape a check."""
    plain = msgspec.to_builtins(settings)
    return {
        **{name: plain[name] for name in _WHOLE},
        "encoders": {name: plain["encoders"][name] for name in (*_ENCODERS, "nli_size")},
        "media": {name: plain["media"][name] for name in _MEDIA},
    }


def for_the_record(setup: Setup) -> Setup:
    """Keys, detectors and other machines' addresses are left out: a record is passed around, and must neither give
    a secret away nor decide where its reader's keys are sent. The names of own parts stay, but are never imported
    on the record's word."""
    settings = setup.settings
    tables = {}
    for name in settings.language_models:
        url, params = settings.server_for(name), settings.table_for(name).plain_params
        if (near := url if _on_this_machine(url or "") else None) or params:
            tables[name] = {"api_base": near, "params": params}
    return replace(setup, settings=msgspec.convert({**inherited_settings(settings), "models": tables}, Settings))


def with_tables_of(recorded: Settings, settings: Settings) -> Settings:
    """Each model keeps its recorded address and parameters, unless others are given."""
    tables = {
        name: replace(
            given := settings.table_for(name),
            api_base=given.api_base or (None if settings.api_base else table.api_base),
            params=table.params | given.params,
        )
        for name, table in recorded.models.items()
    }
    return replace(settings, models=settings.models | {name: x for name, x in tables.items() if x != ModelSettings()})


def latest_setup(parent: RunReader) -> Setup:
    """What the run was last started with."""
    return parent.meta("setup", Setup) or _reconstructed(parent)


def _on_this_machine(url: str) -> bool:
    try:
        parts = urlsplit(url)
        near = is_loopback(parts.hostname or "")
    except ValueError:
        return False
    return near and "@" not in parts.netloc and not parts.query


def _reconstructed(parent: RunReader) -> Setup:
    """Release 0.1 kept only a run's identity. That holds everything but paths, providers and priors."""
    identity, guidance = parent.meta("identity", dict[str, Any]) or {}, parent.meta("guidance", Guidance)
    assert guidance is not None
    used = parent.sources()
    settings = {
        **{name: identity[name] for name in ("model", "max_iterations", "web", "leaks")},
        **{name: identity[name] for name in ("search_model", "judge") if identity[name] != identity["model"]},
        "corpus": [UNKNOWN_CORPUS] if not identity["web"] or ("SearchCorpus", "corpus") in used else [],
        "providers": [source for effect, source in used if effect == "SearchWeb"] or Settings().providers,
        "llm": {name: identity[name] for name in ("judge_samples", "images")},
        "encoders": dict(zip(_ENCODERS, identity["encoders"], strict=True)),
        "search": {**identity["search"], "fact_checkers": None, "priors": None},
        "media": {
            **identity["media"],
            "providers": [source for effect, source in used if effect == "SearchStill"],
        },
    }
    return Setup(
        settings=msgspec.convert(settings, Settings),
        guidance=guidance,
        fact_checkers=parent.meta("fact_checkers", tuple[str, ...]) or (),
        corpus_digest=identity["corpus"],
    )
