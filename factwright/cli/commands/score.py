"""`factwright score`: score a run against its gold data, and show where it went wrong."""

from argparse import ArgumentParser, Namespace

import factwright
from factwright.cli.options import add_measures
from factwright.cli.report import Report
from factwright_bench.scoring import summary


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("run", metavar="RUN")
    parser.add_argument("--calibration", metavar="FILE", help="score it as it would be under this calibration")
    add_measures(parser)


def main(arguments: Namespace) -> Report:
    scores = factwright.score(arguments.run, measures=arguments.measure, calibration=arguments.calibration)
    return Report(scores, summary.explain(scores), int(bool(scores.measure_errors)))
