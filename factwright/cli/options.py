"""The flags that stand for settings, which many commands take."""

import argparse
from argparse import Namespace
from collections.abc import Container
from typing import TYPE_CHECKING, Any

from factwright_core.errors import InputError

if TYPE_CHECKING:  # `check --server` reads no settings, and has no time to import them
    from factwright_core.settings import Settings

SETTING = "setting:"
"""Starts the `dest` of each flag that is a setting; the setting's dotted name follows."""

INPUT_HELP = "text, a URL, or a document, picture or recording; - reads text from stdin"

MODEL_FLAGS = ("model", "api-base", "concurrency", "timeout", "ray-address", "otlp-endpoint")
"""For a command that asks models and searches nothing."""


def add_settings(
    command: argparse.ArgumentParser, only: Container[str] | None = None, but: Container[str] = ()
) -> None:
    group = command.add_argument_group(
        "settings", "Flags win over FACTWRIGHT_* variables, and those over factwright.toml."
    )

    def flag(name: str, value: str | None, summary: str, setting: str = "", **options: Any) -> None:
        if name in but or (only is not None and name not in only):
            return
        named = {"metavar": value} if value else {"action": "store_const", "const": True}
        group.add_argument(
            f"--{name}", dest=SETTING + (setting or name.replace("-", "_")), help=summary, **named, **options
        )

    flag(
        "corpus",
        "PATH",
        "search this JSON Lines file or folder, and not the web; repeatable",
        action="append",
    )
    flag("knowledge-store", "FOLDER", "search each claim's own file of an AVeriTeC knowledge store, and not the web")
    flag("archive", "PATH", "the desk's earlier fact-checks, to look the claim up in; repeatable", action="append")
    flag("web", None, "search the web as well as the corpus")
    flag(
        "provider",
        "NAME",
        "serper, tavily, searxng, wikipedia, factcheck, ddgs or python:MODULE:FUNCTION; repeatable",
        "providers",
        action="append",
    )
    flag("model", "NAME", "the language model (default: local, which needs none)")
    flag("api-base", "URL", "an OpenAI-compatible server, such as vLLM")
    flag("judge", "NAME", "another model for the verdict, local, or python:MODULE:FUNCTION")
    flag("guidance", "POOL", "a folder of blueprints, a Strategy.md, or none")
    flag("labels", "SCHEME", "default, veritas7, veritas3, averitec, or a file")
    flag("calibration", "FILE", "map the judge's output to probabilities with this file from `calibrate`")
    flag("preset", "NAME", "fast, thorough, plain (no planner or guidance), or paper for the thesis's settings")
    flag("leaks", "POLICY", "off, own-review (default), claim-date or veritas")
    flag("fact-checkers", "FILE", "the sites that the veritas policy blocks", "search.fact_checkers")
    flag("concurrency", "N", "claims at once")
    flag("timeout", "SECONDS", "for each claim (default: 900)")
    flag("ray-address", "ADDRESS", "join this Ray cluster instead of starting one")
    flag("qdrant-url", "URL", "use this Qdrant server instead of the embedded one")
    flag("otlp-endpoint", "URL", "also send spans to this OTLP/HTTP collector")
    group.add_argument("--config", metavar="FILE", help="read this in place of ./factwright.toml")
    group.add_argument(
        "--set",
        metavar="NAME=VALUE",
        action="append",
        default=[],
        help="any setting, such as run_budget.cost=5",
    )


def add_server(command: argparse.ArgumentParser) -> None:
    summary = "have this running endpoint do the work; its key, if any, is in FACTWRIGHT_API_KEY"
    command.add_argument("--server", metavar="URL", help=summary)


def add_measures(command: argparse.ArgumentParser) -> None:
    summary = "a measure of your own, as python:MODULE:FUNCTION; repeatable"
    command.add_argument("--measure", metavar="NAME", action="append", default=[], help=summary)


def keywords(arguments: Namespace) -> dict[str, Any]:
    """The settings, as a function of the API takes them. One that is unknown might be taken for its argument."""
    from factwright import config

    config.require_known(given(arguments))
    return {**given(arguments), "config": arguments.config}


def settings_of(arguments: Namespace) -> "Settings":
    from factwright import config

    return config.load_settings(given(arguments), arguments.config)


def given(arguments: Namespace) -> dict[str, object]:
    pairs: dict[str, object] = {}
    for pair in arguments.set:
        name, equals, value = pair.partition("=")
        if not equals:
            raise InputError(f"--set {pair}: write NAME=VALUE, such as search.pages=8.")
        pairs[name.strip()] = value
    flags = {name.removeprefix(SETTING): x for name, x in vars(arguments).items() if name.startswith(SETTING)}
    return pairs | {name: value for name, value in flags.items() if value is not None}
