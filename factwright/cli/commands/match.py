"""`factwright match`: find earlier fact-checks of claims in the desk's archive."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from msgspec.structs import replace

from factwright import matching
from factwright.api.arguments import single_claim
from factwright.cli import desk_display, given
from factwright.cli.options import MODEL_FLAGS, add_settings, settings_of
from factwright.cli.report import Report
from factwright_core.errors import InputError
from factwright_formats.claims import read_claims


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("claims", metavar="CLAIMS", help="a file of claims, or one claim")
    parser.add_argument("--media", metavar="FILE", action="append", default=[], help="the one claim's picture or video")
    parser.add_argument("--date", help="when the one claim was made")
    add_settings(parser, (*MODEL_FLAGS, "archive", "leaks", "fact-checkers", "qdrant-url"))


def main(arguments: Namespace) -> Report:
    settings = settings_of(arguments)
    if not given.is_file(arguments.claims):
        claims, integer_ids = [single_claim(arguments.claims, arguments.media, arguments.date, None)], False
    elif arguments.media or arguments.date:
        raise InputError("--media and --date are for one claim. In a file, give each claim its own.")
    else:
        file = read_claims(Path(arguments.claims), settings.cache)
        claims, integer_ids = list(file.claims), file.integer_ids
    engine = matching.engine(settings)
    found = engine.complete(matching.match(engine, claims))
    shown = (desk_display.matched(claim.text, x.matches, x.error) for claim, x in zip(claims, found, strict=True))
    rows = [replace(x, id=int(x.id) if integer_ids else x.id) for x in found]
    return Report(rows, "\n\n".join(shown), int(any(x.error for x in found)))
