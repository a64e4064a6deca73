"""`factwright replay`: run the agents again, answering every call from the record."""

from argparse import ArgumentParser, Namespace

import factwright
from factwright.cli.derived_runs import add_parent_arguments, parent_options
from factwright.cli.options import add_settings, keywords
from factwright.cli.report import Report
from factwright_core.domain import pipeline

_IDS_SHOWN = 20


def add_arguments(parser: ArgumentParser) -> None:
    add_parent_arguments(parser)
    add_settings(parser)


def main(arguments: Namespace) -> Report:
    made = factwright.replay(arguments.run, arguments.out, **keywords(arguments) | parent_options(arguments))
    different = made.different
    said = f"{made.identical} of {made.claims} claims are identical to the record; "
    said += f"{len(different)} differ, {len(made.failed)} failed."
    if different:
        said += f"\nThese differ: {', '.join(different[:_IDS_SHOWN])}. `factwright compare` shows changed verdicts."
    if versions := " and ".join(map(str, made.pipelines)):
        said += (
            f"\nRestored {made.restored} recorded result(s), for which no agent code was re-run: pipeline {versions} "
            f"made them, and today's, {pipeline.VERSION}, does not make the same calls."
        )
    return Report(made, said, int(made.identical < made.claims))
