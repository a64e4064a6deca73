"""`factwright compare`: show paired differences between runs, and the verdicts that changed."""

from argparse import ArgumentParser, Namespace

import factwright
from factwright.cli.options import add_measures
from factwright.cli.report import Report
from factwright_bench.scoring import comparison


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("run", metavar="RUN", help="the baseline")
    parser.add_argument("others", metavar="RUN2", nargs="+")
    add_measures(parser)


def main(arguments: Namespace) -> Report:
    made = [factwright.compare(arguments.run, other, measures=arguments.measure) for other in arguments.others]
    failed = any(x.before.measure_errors or x.after.measure_errors for x in made)
    return Report(made, f"\n\n{'-' * 60}\n\n".join(map(comparison.describe, made)), int(failed))
