"""The commands and their flags. Imports nothing heavy, because `--help` waits for it."""

import argparse
from typing import Any

SETTING = "setting:"
"""Starts the `dest` of each flag that is a setting; the setting's dotted name follows."""


class _Version(argparse.Action):
    def __call__(self, parser: argparse.ArgumentParser, *_: Any, **__: Any) -> None:
        from importlib.metadata import version

        print(f"factwright {version('factwright')}")
        parser.exit()


def parser() -> argparse.ArgumentParser:
    root = argparse.ArgumentParser(
        prog="factwright",
        description="Check claims against evidence, and keep the record.",
        allow_abbrev=False,
    )
    root.add_argument("--version", action=_Version, nargs=0, help="show the version and exit")
    commands = root.add_subparsers(dest="command", required=True, metavar="COMMAND")

    def command(name: str, summary: str) -> argparse.ArgumentParser:
        new = commands.add_parser(name, help=summary, description=f"{summary.capitalize()}.", allow_abbrev=False)
        new.add_argument("--json", action="store_true", help="print one JSON document and nothing else")
        return new

    check = command("check", "check one claim")
    check.add_argument("text", metavar="TEXT", help="the claim")
    check.add_argument(
        "--media", metavar="FILE", action="append", default=[], help="a picture or video, or its URL; repeatable"
    )
    check.add_argument("--date", help="when it was made, such as 2026-03-31")
    check.add_argument("--claimant", metavar="NAME", help="who made it")
    check.add_argument("--out", metavar="RUN", help="keep the record in this folder")
    _add_settings(check)

    run = command("run", "check a file of claims; repeat the command to resume")
    run.add_argument("claims", metavar="CLAIMS", help="JSON Lines, JSON, CSV, TSV, xlsx, or one claim a line")
    run.add_argument("--out", metavar="RUN", required=True, help="the run's folder")
    run.add_argument("--limit", metavar="N", type=int, help="only the first N claims")
    run.add_argument("--show", action="store_true", help="print every verdict, and not only the totals")
    _add_settings(run)

    command("inspect", "show how a claims file is read").add_argument("file", metavar="FILE")
    command("score", "score a run against its labels").add_argument("run", metavar="RUN")
    _add_settings(command("doctor", "show what is configured, what is missing, and the cure"))
    return root


def _add_settings(command: argparse.ArgumentParser) -> None:
    group = command.add_argument_group(
        "settings", "Flags win over FACTWRIGHT_* variables, and those over factwright.toml."
    )

    def flag(name: str, value: str | None, summary: str, setting: str = "", **options: Any) -> None:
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
    flag("web", None, "search the web as well as the corpus")
    flag(
        "provider",
        "NAME",
        "serper, tavily, searxng, wikipedia, factcheck or ddgs; repeatable",
        "providers",
        action="append",
    )
    flag("model", "NAME", "the language model (default: local, which needs none)")
    flag("api-base", "URL", "an OpenAI-compatible server, such as vLLM")
    flag("judge", "NAME", "another model for the verdict, or local")
    flag("guidance", "POOL", "a folder of blueprints, a Strategy.md, or none")
    flag("labels", "SCHEME", "default, veritas7, veritas3, averitec, or a file")
    flag("leaks", "POLICY", "off, own-review (default), claim-date or veritas")
    flag("fact-checkers", "FILE", "the sites that the veritas policy blocks", "search.fact_checkers")
    flag("concurrency", "N", "claims at once")
    flag("timeout", "SECONDS", "for each claim (default: 900)")
    flag("ray-address", "ADDRESS", "join this Ray cluster instead of starting one")
    flag("qdrant-url", "URL", "use this Qdrant server instead of the embedded one")
    group.add_argument("--config", metavar="FILE", help="read this in place of ./factwright.toml")
    group.add_argument(
        "--set",
        metavar="NAME=VALUE",
        action="append",
        default=[],
        help="any setting, such as run_budget.cost=5",
    )
