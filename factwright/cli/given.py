"""INPUT on the command line: words, a link, a file, or `-` for what is piped in."""

import os
import sys
from pathlib import Path

from msgspec.structs import replace

from factwright_core.domain.extraction import Input
from factwright_core.errors import InputError
from factwright_core.text import file_text, posts
from factwright_formats import desk_inputs
from factwright_formats.desk_inputs import Inputs


def is_file(argument: str) -> bool:
    """Or was meant to be one."""
    return os.path.exists(argument) or desk_inputs.names_a_file(argument)  # noqa: PTH110 (Path raises on a long text)


def inputs(argument: str) -> Inputs:
    if argument == "-":
        return Inputs([desk_inputs.typed(file_text.decode(sys.stdin.buffer.read(), Path("stdin"))[0])])
    return desk_inputs.in_file(Path(argument)) if is_file(argument) else Inputs([desk_inputs.typed(argument)])


def one_input(argument: str, words: str | None) -> Input:
    """With the `words` that came with it. A link is still followed, however many they are."""
    first, *more = inputs(argument).inputs
    if more:
        raise InputError(f"{argument} lists several inputs. Give one, or use `factwright extract`.")
    if not words:
        return first
    words = desk_inputs.typed(words).text
    if len(first.text.split()) == 1 and (links := posts.links(first.text)):
        return replace(first, text=words, sources=tuple(links))
    return replace(first, text=f"{words}\n{first.text}".strip())
