"""The commands and their flags. Imports nothing heavy, because `--help` waits for it.

Each module here declares the commands that its namesake in `factwright.cli.commands` carries out.
"""

import argparse
from typing import Any

from factwright.cli.arguments import (
    checking,
    evaluating,
    exporting,
    hosting,
    learning,
    loading,
    reentering,
    serving,
    viewing,
    writing,
)
from factwright.cli.arguments.shared import Commands


class _Version(argparse.Action):
    def __call__(self, parser: argparse.ArgumentParser, *_: Any, **__: Any) -> None:
        from importlib.metadata import version

        print(f"factwright {version('factwright')}")
        parser.exit()


def parser() -> argparse.ArgumentParser:
    root = argparse.ArgumentParser(
        prog="factwright",
        description="Check claims against evidence, and keep the record.",
        allow_abbrev=False,
    )
    root.add_argument("--version", action=_Version, nargs=0, help="show the version and exit")
    commands = root.add_subparsers(dest="command", required=True, metavar="COMMAND")
    for area in (checking, reentering, evaluating, exporting, learning, writing, viewing, serving, hosting, loading):
        area.declare(Commands(commands, area.__name__.rpartition(".")[2]))
    return root
