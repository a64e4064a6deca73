"""Reading runs in a browser."""

from factwright.cli.arguments.shared import Commands


def declare(commands: Commands) -> None:
    pass
