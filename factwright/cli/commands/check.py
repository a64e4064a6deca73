"""`factwright check`: check one claim, or the claims in an input."""

import sys
from argparse import ArgumentParser, Namespace
from pathlib import Path

import msgspec
from msgspec.structs import replace

from factwright import articles, extraction
from factwright.api import single_claim, with_details
from factwright.cli import desk_display, display, given
from factwright.cli.options import add_settings, settings_of
from factwright.cli.report import Report
from factwright.engine import Batch, Engine
from factwright.inputs import load_setup
from factwright_actors.weighing import statements
from factwright_cluster.runtime import actor_pools
from factwright_core import text
from factwright_core.domain.claims import Claim
from factwright_core.domain.extraction import Input
from factwright_core.errors import InputError
from factwright_core.settings import Settings
from factwright_core.settings.setup import Setup
from factwright_core.text import posts
from factwright_formats import desk_inputs


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("text", metavar="TEXT", nargs="?", help="the claim")
    parser.add_argument("--from", metavar="INPUT", dest="input", help=f"check the claims in this: {given.HELP}")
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
    out = Path(arguments.out) if arguments.out else None
    if arguments.input is not None:
        return _from_input(arguments, settings, out)
    if arguments.text is None:
        raise InputError("Give the claim to check, or --from with a post, a link or a file.")
    setup = load_setup(settings)
    batch = Batch.of([single_claim(arguments.text, arguments.media, arguments.date, arguments.claimant)], settings)
    if what := _not_one_claim(batch.claims[0]):
        print(
            f"This {what}, and is checked as one claim. To find and check each claim in it, use --from.",
            file=sys.stderr,
        )
    if arguments.article:
        return _with_article(setup, batch, out)
    engine = Engine(setup)
    result = engine.complete(engine.check(batch, out))
    return Report(result, display.result(result, batch.spec.scheme), int(result.status == "failed"))


def _not_one_claim(claim: Claim) -> str | None:
    if not text.keywords(posts.LINK.sub("", claim.text)) and posts.links(claim.text):
        return "is a link"
    if claim.media and not statements.asserts_something(claim.text):
        return "only asks about its picture or video"
    if desk_inputs.names_a_file(claim.text):
        return "looks like a file's name"
    if posts.links(claim.text) and not statements.asserts_something(posts.plain(claim.text)):
        return "only asks about a link"
    sentences = [claim.text[start:end] for start, end in text.sentence_spans(claim.text, "en")]
    several = sum(len(text.keywords(x)) > 2 for x in sentences) > 1 or len(statements.of(claim)) > 1
    return "seems to hold several claims" if several else None


def _from_input(arguments: Namespace, settings: Settings, out: Path | None) -> Report:
    """TEXT may be given too, as the words that came with the input."""
    first, *more = given.inputs(arguments.input).inputs
    if more:
        raise InputError(f"{arguments.input} lists several inputs. Give one, or use `factwright extract`.")
    if arguments.article:
        raise InputError("--article is for one claim. Keep the run with --out RUN, and then `factwright write RUN`.")
    if arguments.text:
        first = _with_words(first, desk_inputs.typed(arguments.text).text)
    wanted = with_details(first, arguments.media, arguments.date, arguments.claimant)
    scheme, engine = Batch.of([], settings).spec.scheme, Engine(load_setup(settings))
    report = engine.complete(extraction.check_from(engine, wanted, out))
    failed = any(x.result and x.result.status == "failed" for x in report.claims)
    return Report(report, desk_display.report(report, scheme), int(failed))


def _with_words(given: Input, words: str) -> Input:
    """A link is still followed, however many the words are."""
    if len(given.text.split()) == 1 and (links := posts.links(given.text)):
        return replace(given, text=words, sources=tuple(links))
    return replace(given, text=f"{words}\n{given.text}".strip())


def _with_article(setup: Setup, batch: Batch, out: Path | None) -> Report:
    engine = Engine(setup, [*actor_pools.checking(setup.settings), *actor_pools.agents(setup.settings, "writer")])
    result, written = engine.complete(articles.check_and_write(engine, batch, out))
    article = written.article if written else None
    if written and written.error:
        print(f"The article failed: {written.error}", file=sys.stderr)
    shown = [display.result(result, batch.spec.scheme), *([display.article(article)] if article else [])]
    value = {**msgspec.structs.asdict(result), "article": article}
    return Report(value, f"\n\n{'-' * 60}\n\n".join(shown), int(article is None))
