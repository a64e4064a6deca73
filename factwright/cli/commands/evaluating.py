"""Measuring runs."""

from argparse import Namespace

from factwright import runs
from factwright.cli.commands.shared import Report
from factwright_bench import scoring


def score(arguments: Namespace) -> Report:
    scores = runs.score(arguments.run)
    return Report(scores, scoring.describe(scores))
