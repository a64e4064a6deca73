"""The agents' prompts, as the files that they are kept in."""

import functools
from pathlib import Path

DIVIDER = "\n<!-- user -->\n"
"""Between the instructions and what varies."""


def of_agents() -> dict[str, Path]:
    return {file.stem: file for file in sorted(Path(__file__).parents[1].glob("*/prompts/*.md"))}


@functools.cache
def read(file: Path) -> str:
    return file.read_text(encoding="utf-8")
