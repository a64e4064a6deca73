"""`factwright check`: check one claim, or the claims in an input."""

import sys
from argparse import ArgumentParser, Namespace
from pathlib import Path

import msgspec

from factwright.api import backends
from factwright.api.arguments import single_claim, with_details
from factwright.cli import desk_display, display, options
from factwright.cli.report import Report
from factwright_core.domain.claims import Claim
from factwright_core.errors import InputError


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("text", metavar="TEXT", nargs="?", help="the claim")
    parser.add_argument("--from", metavar="INPUT", dest="input", help=f"check the claims in this: {options.INPUT_HELP}")
    parser.add_argument(
        "--media", metavar="FILE", action="append", default=[], help="a picture or video, or its URL; repeatable"
    )
    parser.add_argument("--date", help="when it was made, such as 2026-03-31")
    parser.add_argument("--claimant", metavar="NAME", help="who made it")
    parser.add_argument("--out", metavar="RUN", help="keep the record in this folder")
    parser.add_argument("--article", action="store_true", help="also write an article, with citations")
    options.add_server(parser)
    options.add_settings(parser)


def main(arguments: Namespace) -> Report:
    checking = backends.choose(options.given(arguments), arguments.config, arguments.server)
    out = Path(arguments.out) if arguments.out else None
    if arguments.input is not None:
        return _from_input(arguments, checking, out)
    if arguments.text is None:
        raise InputError("Give the claim to check, or --from with a post, a link or a file.")
    claim = single_claim(arguments.text, arguments.media, arguments.date, arguments.claimant)
    if not arguments.server:
        _warn_unless_one(claim)
    if not arguments.article:
        result = backends.complete(checking, checking.check(claim, out))
        return Report(result, display.result(result, checking.scheme), int(result.status == "failed"))
    result, article = backends.complete(checking, checking.check_and_write(claim, out))
    shown = [display.result(result, checking.scheme), *([display.article(article)] if article else [])]
    value = {**msgspec.structs.asdict(result), "article": article}
    return Report(value, f"\n\n{'-' * 60}\n\n".join(shown), int(article is None))


def _warn_unless_one(claim: Claim) -> None:
    from factwright.cli import one_claim  # it loads more than an endpoint takes to answer

    if what := one_claim.doubt(claim):
        cure = "To find and check each claim in it, use --from."
        print(f"This {what}, and is checked as one claim. {cure}", file=sys.stderr)


def _from_input(arguments: Namespace, checking: backends.Backend, out: Path | None) -> Report:
    """TEXT may be given too, as the words that came with the input."""
    from factwright.cli import given

    if arguments.article:
        raise InputError("--article is for one claim. Keep the run with --out RUN, and then `factwright write RUN`.")
    wanted = given.one_input(arguments.input, arguments.text)
    wanted = with_details(wanted, arguments.media, arguments.date, arguments.claimant)
    report = backends.complete(checking, checking.check_from(wanted, out))
    failed = any(x.result and x.result.status == "failed" for x in report.claims)
    return Report(report, desk_display.report(report, checking.scheme), int(failed))
