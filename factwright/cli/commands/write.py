"""`factwright write`: write fact-checking articles, with citations."""

import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Sequence
from pathlib import Path

import factwright
from factwright.cli import display
from factwright.cli.options import MODEL_FLAGS, add_settings, keywords
from factwright.cli.report import Report
from factwright.progress import spend
from factwright_formats.articles import predictions, publishing

_LISTED = 8


EVIDENCE_HELP = "the folder of the sources' files (default: evidence_docs or articles, beside CLAIMS)"


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("source", metavar="CLAIMS|RUN", help="a WatClaimCheck or CheckThat! file, or a run's folder")
    parser.add_argument("--out", metavar="DIR", help="the articles' folder (default, for a run: RUN/articles)")
    parser.add_argument("--evidence", metavar="FOLDER", type=Path, help=EVIDENCE_HELP)
    parser.add_argument("--limit", metavar="N", type=int, help="only the first N claims")
    add_settings(parser, MODEL_FLAGS)


def main(arguments: Namespace) -> Report:
    summary = factwright.write(
        arguments.source,
        arguments.out,
        evidence=arguments.evidence,
        limit=arguments.limit,
        progress=True,
        **keywords(arguments),
    )
    out, unjudged = Path(summary.out), summary.unjudged
    if unjudged:
        print(f"Claims without a verdict, and so without an article: {unjudged:,}. Repeat the run.", file=sys.stderr)
    if summary.failed:
        print("Repeat the command to retry the claims that failed.", file=sys.stderr)
    lines = [f"Articles: {summary.written:,} written, {len(summary.failed):,} failed{spend(summary.usage)}."]
    lines += [f"  {code}: {_some(ids)}" for code, ids in summary.notices.items()]
    if summary.written:
        lines.append(f"Read them in {out / publishing.PAGES}. For CheckThat!, submit {out / predictions.ARCHIVE}.")
    return Report(summary, display.printable("\n".join(lines)), int(bool(summary.failed or unjudged)))


def _some(ids: Sequence[str]) -> str:
    return ", ".join(ids[:_LISTED]) + (f" and {len(ids) - _LISTED:,} more" if len(ids) > _LISTED else "")
