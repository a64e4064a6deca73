"""Serving checks."""

from factwright.cli.arguments.shared import Commands


def declare(commands: Commands) -> None:
    pass
