"""INPUT on the command line: words, a link, a file, or `-` for what is piped in."""

import os
import sys
from pathlib import Path

from factwright_core.text import file_text
from factwright_formats import desk_inputs
from factwright_formats.desk_inputs import Inputs

HELP = "text, a URL, or a document, picture or recording; - reads text from stdin"


def is_file(argument: str) -> bool:
    """Or was meant to be one."""
    return os.path.exists(argument) or desk_inputs.names_a_file(argument)  # noqa: PTH110 (Path raises on a long text)


def inputs(argument: str) -> Inputs:
    if argument == "-":
        return Inputs([desk_inputs.typed(file_text.decode(sys.stdin.buffer.read(), Path("stdin"))[0])])
    return desk_inputs.in_file(Path(argument)) if is_file(argument) else Inputs([desk_inputs.typed(argument)])
