"""`factwright fork`: keep each claim's first iterations, and go on live."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from factwright.api import derived
from factwright.cli.derived_runs import add_parent_arguments, parent_options, scored
from factwright.cli.options import add_settings, given
from factwright.cli.report import Report


def add_arguments(parser: ArgumentParser) -> None:
    add_parent_arguments(parser)
    parser.add_argument("--at", metavar="N", type=int, required=True, help="how many iterations to keep")
    add_settings(parser)


def main(arguments: Namespace) -> Report:
    derived.fork_into(arguments.run, arguments.out, arguments.at, given(arguments), **parent_options(arguments))
    return scored([Path(arguments.out)])
