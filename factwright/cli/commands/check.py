"""`factwright check`: check one claim."""

import sys
from argparse import ArgumentParser, Namespace
from pathlib import Path

import msgspec

from factwright import articles
from factwright.api import single_claim
from factwright.cli import display
from factwright.cli.options import add_settings, settings_of
from factwright.cli.report import Report
from factwright.engine import Batch, Engine
from factwright.inputs import load_setup
from factwright_cluster.runtime import actor_pools
from factwright_core.settings.setup import Setup


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("text", metavar="TEXT", help="the claim")
    parser.add_argument(
        "--media", metavar="FILE", action="append", default=[], help="a picture or video, or its URL; repeatable"
    )
    parser.add_argument("--date", help="when it was made, such as 2026-03-31")
    parser.add_argument("--claimant", metavar="NAME", help="who made it")
    parser.add_argument("--out", metavar="RUN", help="keep the record in this folder")
    parser.add_argument("--article", action="store_true", help="also write an article, with citations")
    add_settings(parser)


def main(arguments: Namespace) -> Report:
    settings = settings_of(arguments)
    setup = load_setup(settings)
    batch = Batch.of([single_claim(arguments.text, arguments.media, arguments.date, arguments.claimant)], settings)
    out = Path(arguments.out) if arguments.out else None
    if arguments.article:
        return _with_article(setup, batch, out)
    engine = Engine(setup)
    result = engine.complete(engine.check(batch, out))
    return Report(result, display.result(result, batch.spec.scheme), int(result.status == "failed"))


def _with_article(setup: Setup, batch: Batch, out: Path | None) -> Report:
    engine = Engine(setup, [*actor_pools.checking(setup.settings), *actor_pools.agents(setup.settings, "writer")])
    result, written = engine.complete(articles.check_and_write(engine, batch, out))
    article = written.article if written else None
    if written and written.error:
        print(f"The article failed: {written.error}", file=sys.stderr)
    shown = [display.result(result, batch.spec.scheme), *([display.article(article)] if article else [])]
    value = {**msgspec.structs.asdict(result), "article": article}
    return Report(value, f"\n\n{'-' * 60}\n\n".join(shown), int(article is None))
