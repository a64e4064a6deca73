"""`factwright run`: check a file of claims."""

import sys
from argparse import ArgumentParser, Namespace
from pathlib import Path

from factwright import runs
from factwright.api import backends
from factwright.api.local import Local
from factwright.cli import display
from factwright.cli.options import add_settings, given, settings_of
from factwright.cli.report import Report
from factwright.progress import watching
from factwright_bench.load import dry_run
from factwright_bench.scoring import summary
from factwright_core.errors import InputError, require_limit
from factwright_formats.claims import read_claims
from factwright_record.reader import RunReader
from factwright_record.run_folder import finished_ids
from factwright_record.store import FILE


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("claims", metavar="CLAIMS", help="JSON Lines, JSON, CSV, TSV, xlsx, or one claim a line")
    parser.add_argument("--out", metavar="RUN", help="the run's folder; needed but for --dry-run")
    parser.add_argument("--limit", metavar="N", type=int, help="only the first N claims")
    parser.add_argument("--show", action="store_true", help="print every verdict, and not only the totals")
    parser.add_argument("--dry-run", action="store_true", help="only estimate the tokens, time and cost")
    parser.add_argument("--figures", metavar="FILE", help="estimate from this output of `bench load --json`")
    add_settings(parser)


def main(arguments: Namespace) -> Report:
    if arguments.dry_run or arguments.figures:
        return _dry_run(arguments)
    if not arguments.out:
        raise InputError("--out is missing. Give the folder that the run is to be kept in.")
    checking, out = Local(given(arguments), arguments.config), Path(arguments.out)
    batch = checking.batch(arguments.claims)
    with watching() as watcher:
        backends.complete(checking, checking.fill(batch, out, arguments.limit, watcher))
    scores = runs.score(out)
    shown = runs.results(out) if arguments.show else []
    verdicts = [f"{display.result(result, batch.spec.scheme)}\n\n{'-' * 60}" for result in shown]
    where = f"Results are in {out / 'results.jsonl'}."
    if scores.failed:
        print("Repeat the command to retry the claims that failed.", file=sys.stderr)
    return Report(scores, "\n\n".join([*verdicts, summary.describe(scores), where]), int(scores.failed > 0))


def _dry_run(arguments: Namespace) -> Report:
    settings = settings_of(arguments)
    require_limit(arguments.limit)
    figures = dry_run.read_figures(Path(arguments.figures)) if arguments.figures else None
    left = {claim.id for claim in read_claims(Path(arguments.claims), settings.cache).claims[: arguments.limit]}
    if arguments.out and (Path(arguments.out) / FILE).exists():
        with RunReader(Path(arguments.out)) as record:
            left -= finished_ids(record)
    estimate = dry_run.estimate(settings, len(left), figures)
    return Report(estimate, estimate.describe())
