"""Reads every file that the settings name, so that bad input stops a run before any work."""

import re
import tempfile
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated, Literal

import msgspec

from factwright import own_prompts
from factwright_core.domain.guidance import load_guidance
from factwright_core.domain.learned import CHECKS, Learned, load_learned
from factwright_core.errors import InputError
from factwright_core.settings import Settings
from factwright_core.settings.setup import Setup, SourcePriors
from factwright_core.text import urls, yaml_file
from factwright_formats.fact_checks import archive_updates
from factwright_providers.index import corpus, knowledge_store
from factwright_providers.llm import routes
from factwright_providers.web.service_config import missing_setup


class _Priors(msgspec.Struct, kw_only=True, forbid_unknown_fields=True):
    format: Literal[1] = 1
    domains: dict[str, dict[str, Annotated[float, msgspec.Meta(ge=0, le=1)]]]


def load_setup(settings: Settings, own_files: tuple[str, ...] = ()) -> Setup:
    verify(settings := with_servers(settings))
    if missing := missing_setup(settings):
        raise InputError("\n".join(missing))
    if settings.uses_corpus or settings.archive:
        make_cache(settings)
    archive_updates.refresh(settings)
    setup = Setup(
        settings=settings,
        guidance=load_guidance(settings.guidance),
        fact_checkers=fact_checkers(settings.search.fact_checkers),
        priors=priors(settings.search.priors),
        knowledge=knowledge_store.digests(settings.knowledge_store),
        learned=learned(settings),
        prompts=own_prompts.load(settings),
    )
    return with_corpus(setup, own_files)


def bare_setup(settings: Settings) -> Setup:
    """For work that investigates nothing."""
    return Setup(settings=settings, guidance=load_guidance("none"), prompts=own_prompts.load(settings))


def with_corpus(setup: Setup, own_files: tuple[str, ...]) -> Setup:
    now, of_0_3 = corpus.fingerprint(setup.settings.corpus, own_files)
    return msgspec.structs.replace(setup, corpus_digest=now, corpus_digest_of_0_3=of_0_3, own_files=own_files)


def learned(settings: Settings) -> Learned | None:
    """What the pool has beside blueprints, which must be enough for the routing that is asked for."""
    found, method = load_learned(settings.guidance, settings.encoders.embedder), settings.routing.method
    pool = settings.guidance or "the starter pool"
    cure = "Give --guidance a folder that `factwright learn` made, or leave routing.method at auto."
    if method in ("probe", "hybrid") and not (found and found.predictors.probe.labels):
        raise InputError(f"routing.method is {method}, but {pool} has no probe. {cure}")
    if method == "checks" and not (found and found.library.checks):
        raise InputError(f"routing.method is checks, but {pool} has none in {CHECKS}. {cure}")
    return found


def with_servers(settings: Settings, models: Sequence[str] | None = None) -> Settings:
    """The settings, once it is known where each of their language models is, or each of `models`."""
    models = settings.language_models if models is None else models
    bases = [
        settings.api_base,
        settings.qdrant_url,
        settings.otlp_endpoint,
        *(table.api_base for table in settings.models.values()),
    ]
    if wrong := next((url for url in bases if url and not re.match(r"https?://[^/\s]", url)), None):
        raise InputError(f"{wrong!r} is not a server's address. Start it with http:// or https://.")
    if settings.api_base and not models and settings.preset != "fast":  # which sets the model aside
        raise InputError("api_base is set but no model is. Add --model NAME, with the name that the server uses.")
    return routes.addressed(settings, models)


def verify(settings: Settings) -> None:
    """What no single setting shows to be wrong."""
    if settings.uses_web and not settings.providers:
        raise InputError("There is nowhere to search. Give --corpus, or name a provider in `providers`.")
    if settings.media.providers and settings.uses_web:
        from factwright_providers.media.reverse_search import api_key

        for provider in settings.media.providers:
            api_key(provider)
    verify_leaks(settings)


def verify_leaks(settings: Settings) -> None:
    if settings.leaks == "veritas" and not settings.search.fact_checkers:
        raise InputError(
            "leaks: the veritas policy needs the list of fact-checking sites. Give its file with --fact-checkers."
        )


def make_cache(settings: Settings) -> None:
    try:
        settings.cache.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=settings.cache).close()
    except OSError as error:
        raise InputError(
            f"{settings.cache}: {error.strerror}. Set cache_dir to a folder that can be written."
        ) from None


def fact_checkers(name: str | None) -> tuple[str, ...]:
    """A JSON list, as VeriTaS publishes it, or one site a line."""
    if name is None:
        return ()
    text = yaml_file.read_text(Path(name))
    if text.lstrip().startswith(("[", "{")):
        sites = yaml_file.load(Path(name)).convert(list[str])
    else:
        sites = [line.partition("#")[0].strip() for line in text.splitlines()]
    for number, site in enumerate(sites, 1):
        if site and not re.fullmatch(r"[\w-]+(\.[\w-]+)+(:\d+)?", urls.host(site)):
            raise InputError(f"{name}, entry {number}: {site!r} is not a site. Write host or host/path.")
    if not any(sites):
        raise InputError(f"{name}: the list of fact-checking sites is empty. Write one host or host/path a line.")
    return tuple(filter(None, sites))


def priors(name: str | None) -> SourcePriors:
    tables = yaml_file.load(Path(name)).convert(_Priors).domains if name else {}
    return {blueprint: {urls.host(site): x for site, x in table.items()} for blueprint, table in tables.items()}
