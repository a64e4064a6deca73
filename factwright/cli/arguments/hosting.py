"""Serving language models."""

from factwright.cli.arguments.shared import Commands


def declare(commands: Commands) -> None:
    pass
