"""`factwright rescore`: judge the recorded evidence again, without searching."""

from argparse import ArgumentParser, Namespace

from factwright.api import derived
from factwright.cli.derived_runs import add_parent_arguments, parent_options, scored
from factwright.cli.options import add_settings, given
from factwright.cli.report import Report

_ARMS = "all (default), gold-matches, on-topic, random, plus-held, plus-missed, plus-gold, gold-only or none"


def add_arguments(parser: ArgumentParser) -> None:
    add_parent_arguments(parser)
    parser.add_argument(
        "--judge", metavar="MODEL", action="append", default=[], help="or local, or python:MODULE:FUNCTION; repeatable"
    )
    parser.add_argument("--evidence", metavar="ARM", action="append", default=[], help=f"{_ARMS}; repeatable")
    add_settings(parser, but=("judge",))


def main(arguments: Namespace) -> Report:
    run, out, arms = arguments.run, arguments.out, arguments.evidence or ["all"]
    return scored(derived.rescore_each(run, out, arguments.judge, arms, given(arguments), **parent_options(arguments)))
