"""The command line. Results go to stdout, progress to stderr.

Exit 0: done, whatever the verdict. 1: some claims failed or are left. 2: bad input or settings. 130: interrupted.
"""

import argparse
import atexit
import contextlib
import gc
import importlib
import io
import logging
import os
import re
import signal
import sys
from collections.abc import Sequence
from typing import Any

from factwright.cli.commands import SUMMARIES
from factwright_core.errors import FactwrightError, InputError


def main(argv: Sequence[str] | None = None) -> int:
    arguments = parse(sys.argv[1:] if argv is None else argv)
    atexit.register(gc.freeze)  # or Python would spend a tenth of a short command collecting garbage as it ends

    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):  # JSON is UTF-8 whatever the terminal is
            stream.reconfigure(encoding="utf-8" if arguments.json else None, errors="backslashreplace")
    log, handler = logging.getLogger("factwright"), logging.StreamHandler()
    log.setLevel(logging.INFO)
    log.addHandler(handler)
    handlers = {x: signal.signal(x, signal.default_int_handler) for x in (signal.SIGINT, signal.SIGTERM)}
    try:
        with contextlib.redirect_stdout(sys.stderr):  # Ray and litellm print their troubles to stdout
            report = arguments.main(arguments)
        sys.stdout.writelines(report.as_json() if arguments.json else report.as_text())
        sys.stdout.flush()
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


def parse(argv: Sequence[str]) -> argparse.Namespace:
    root = argparse.ArgumentParser(
        prog="factwright", description="Check claims against evidence, and keep the record.", allow_abbrev=False
    )
    root.add_argument("--version", action=_Version, nargs=0, help="show the version and exit")
    groups = {"": root.add_subparsers(required=True, metavar="COMMAND")}
    for command, summary in SUMMARIES.items():
        group, _, name = command.rpartition(" ")
        if group not in groups:
            outer = groups[""].add_parser(group, help=f"{name}: {summary}", allow_abbrev=False)
            groups[group] = outer.add_subparsers(required=True, metavar="WHAT")
        description = f"{summary[0].upper()}{summary[1:]}."
        parser = groups[group].add_parser(name, help=summary, description=description, allow_abbrev=False)
        if (group or name) in argv[:1]:
            module = importlib.import_module(f"factwright.cli.commands.{re.sub('[ -]', '_', command)}")
            parser.add_argument("--json", action="store_true", help="print one JSON document and nothing else")
            parser.set_defaults(main=module.main)
            module.add_arguments(parser)
    return root.parse_args(argv)


class _Version(argparse.Action):
    def __call__(self, parser: argparse.ArgumentParser, *_: Any, **__: Any) -> None:
        from importlib.metadata import version

        print(f"factwright {version('factwright')}")
        parser.exit()
