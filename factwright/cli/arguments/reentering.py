"""Making a run from a run."""

from factwright.cli.arguments.shared import Commands


def declare(commands: Commands) -> None:
    pass
