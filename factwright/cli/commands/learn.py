"""`factwright learn`: learn blueprints, a strategy and source priors."""

import sys
from argparse import ArgumentParser, Namespace
from pathlib import Path

import msgspec

from factwright import inputs
from factwright.cli.options import MODEL_FLAGS, add_settings, settings_of
from factwright.cli.report import Report
from factwright.engine import Engine
from factwright_core.domain.guidance import load_guidance
from factwright_core.settings.sections import Budget
from factwright_core.settings.setup import Setup
from factwright_induction import pipeline
from factwright_induction.articles.files import read_articles
from factwright_induction.pool import pool_files, report
from factwright_record.run_folder import open_record


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("articles", metavar="ARTICLES", nargs="+", help="files of published fact-checks, or folders")
    parser.add_argument("--out", metavar="POOL", required=True, help="the pool's folder, to be used with --guidance")
    add_settings(parser, MODEL_FLAGS)


def main(arguments: Namespace) -> Report:
    # A claim's budget would cap the whole strategy, and the models of other roles are never called.
    given = inputs.with_servers(settings_of(arguments))
    settings = msgspec.structs.replace(given, claim_budget=Budget(), judge=None, search_model=None)
    out, archive = Path(arguments.out), read_articles([Path(name) for name in arguments.articles])
    pipeline.require_enough(archive)
    pool_files.read_manifest(out)
    engine = Engine(Setup(settings=settings, guidance=load_guidance("none")), pipeline.pools(settings))

    async def work() -> pipeline.Outcome:
        return await pipeline.learn(await engine.actors(), settings, archive, folder)

    with open_record(folder := out.absolute()):
        outcome = engine.complete(work())
        summary = report.summarise(outcome, settings)
        warnings = pool_files.write(out, outcome, summary)
    retry = ["Repeat the command to retry the articles that failed."] if outcome.failed else []
    for line in (*summary.notes, *warnings, *retry):
        print(line, file=sys.stderr)
    lines = [
        report.headline(summary),
        *(f"  {size:>7,}  {name}" for name, size in summary.blueprints.items()),
        *([report.about_probe(summary.probe)] if summary.probe else []),
        f"Fingerprinted {outcome.new:,} new article(s). "
        f"Read {out / pool_files.REPORT}, and check with --guidance {out}.",
    ]
    value = {**msgspec.structs.asdict(summary), "fingerprinted": outcome.new, "spend": outcome.spend}
    return Report(value, "\n".join(lines), int(bool(outcome.failed)))
