"""`factwright extract`: find the claims in an input."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from msgspec.structs import replace

from factwright import extraction
from factwright.api.arguments import with_details
from factwright.cli import desk_display, given
from factwright.cli.options import INPUT_HELP, MODEL_FLAGS, add_settings, settings_of
from factwright.cli.report import Report


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("input", metavar="INPUT", help=f'{INPUT_HELP}. JSON Lines of {{"id", "text"}} is a batch')
    parser.add_argument("--media", metavar="FILE", action="append", default=[], help="what came with it; repeatable")
    parser.add_argument("--date", help='when it was said, which settles "last year"')
    parser.add_argument("--claimant", metavar="NAME", help='who said it, which settles "I"')
    parser.add_argument("--out", metavar="FOLDER", help="keep the record there, so that a repeat resumes")
    add_settings(parser, MODEL_FLAGS)


def main(arguments: Namespace) -> Report:
    engine, found = extraction.engine(settings_of(arguments)), given.inputs(arguments.input)
    wanted = [with_details(x, arguments.media, arguments.date, arguments.claimant) for x in found.inputs]
    out = Path(arguments.out) if arguments.out else None
    if found.is_list:
        extractions = engine.complete(extraction.extract(engine, wanted, out))
    else:
        extractions = [engine.complete(extraction.extract_one(engine, wanted[0], out))]
    rows = [replace(x, id=int(x.id) if found.integer_ids else x.id) for x in extractions]
    shown = (f"{x.id}\n" * found.is_list + desk_display.extraction(x) for x in rows)
    return Report(rows, "\n\n".join(shown), int(any(x.error for x in rows)))
