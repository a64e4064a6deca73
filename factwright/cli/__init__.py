"""The command line. Results go to stdout, progress to stderr.

Exit 0: done, whatever the verdict. 1: some claims failed or are left. 2: bad input or settings. 130: interrupted.
"""

import contextlib
import importlib
import io
import logging
import os
import signal
import sys
from collections.abc import Sequence

from factwright.cli.arguments import parser
from factwright_core.errors import FactwrightError, InputError


def main(argv: Sequence[str] | None = None) -> int:
    arguments = parser().parse_args(argv)
    area = importlib.import_module(f"factwright.cli.commands.{arguments.area}")

    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):  # JSON is UTF-8 whatever the terminal is
            stream.reconfigure(encoding="utf-8" if arguments.json else None, errors="backslashreplace")
    log, handler = logging.getLogger("factwright"), logging.StreamHandler()
    log.setLevel(logging.INFO)
    log.addHandler(handler)
    handlers = {x: signal.signal(x, signal.default_int_handler) for x in (signal.SIGINT, signal.SIGTERM)}
    try:
        with contextlib.redirect_stdout(sys.stderr):  # Ray and litellm print their troubles to stdout
            report = getattr(area, arguments.command.replace("-", "_"))(arguments)
        print(report.as_json() if arguments.json else report.for_people, flush=True)
    except FactwrightError as error:
        print(f"factwright: {error}", file=sys.stderr)
        return 2 if isinstance(error, InputError) else 1
    except KeyboardInterrupt:
        resume = " Repeat the command to resume." if getattr(arguments, "out", None) else ""
        print(f"\nfactwright: stopped.{resume}", file=sys.stderr)
        return 130
    except BrokenPipeError:  # the reader, such as `head`, has seen enough
        with contextlib.suppress(OSError):
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 0
    finally:
        log.removeHandler(handler)
        for number, before in handlers.items():
            signal.signal(number, before)
    return int(report.exit_code)
