"""`factwright learn`: learn blueprints, a strategy and source priors."""

import sys
from argparse import ArgumentParser, Namespace
from pathlib import Path

import factwright
from factwright.cli.options import MODEL_FLAGS, add_settings, keywords
from factwright.cli.report import Report
from factwright_induction.pool import pool_files, report


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("articles", metavar="ARTICLES", nargs="+", help="files of published fact-checks, or folders")
    parser.add_argument("--out", metavar="POOL", required=True, help="the pool's folder, to be used with --guidance")
    add_settings(parser, MODEL_FLAGS)


def main(arguments: Namespace) -> Report:
    summary, out = factwright.learn(arguments.articles, arguments.out, **keywords(arguments)), Path(arguments.out)
    if summary.failed:
        print("Repeat the command to retry the articles that failed.", file=sys.stderr)
    lines = [
        report.headline(summary),
        *(f"  {size:>7,}  {name}" for name, size in summary.blueprints.items()),
        *([report.about_probe(summary.probe)] if summary.probe else []),
        f"Fingerprinted {summary.fingerprinted:,} new article(s). "
        f"Read {out / pool_files.REPORT}, and check with --guidance {out}.",
    ]
    return Report(summary, "\n".join(lines), int(bool(summary.failed)))
