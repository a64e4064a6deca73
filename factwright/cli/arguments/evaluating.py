"""Measuring runs."""

from factwright.cli.arguments.shared import Commands


def declare(commands: Commands) -> None:
    commands.add("score", "score a run against its labels").add_argument("run", metavar="RUN")
