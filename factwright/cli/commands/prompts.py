"""`factwright prompts`: write the prompts out, to be edited."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from factwright import own_prompts
from factwright.cli.report import Report


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--out", metavar="FOLDER", dest="folder", required=True, help="no file in it is replaced")


def main(arguments: Namespace) -> Report:
    folder = Path(arguments.folder)
    written, kept = own_prompts.write(folder)
    lines = [f"Wrote {len(written)} prompt(s) to {folder}."]
    lines += [f"Left as they were: {', '.join(kept)}."] if kept else []
    lines.append(f"Edit some, delete the rest, and use them with --set prompts={folder}.")
    return Report({"out": str(folder), "written": written, "kept": kept}, "\n".join(lines))
