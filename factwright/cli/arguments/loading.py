"""Measuring the pipeline under load."""

from factwright.cli.arguments.shared import Commands


def declare(commands: Commands) -> None:
    pass
