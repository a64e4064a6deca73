"""`factwright mcp`: serve checks to an assistant, over stdio."""

import contextlib
import signal
import sys
from argparse import ArgumentParser, Namespace

from factwright import mcp_server
from factwright.api import backends
from factwright.background import Job
from factwright.cli import options
from factwright.cli.report import Report


def add_arguments(parser: ArgumentParser) -> None:
    options.add_server(parser)
    options.add_settings(parser, but=("knowledge-store",))


def main(arguments: Namespace) -> Report:
    checking = backends.choose(options.given(arguments), arguments.config, arguments.server)
    # No exception can end the SDK's read of stdin. Ray's processes are swept up however their driver ends.
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, signal.SIG_DFL)
    try:
        # The SDK takes the real stdout for itself, and sends whatever else is printed there to stderr.
        with contextlib.redirect_stdout(sys.__stdout__):
            mcp_server.build(checking).run("stdio")
    finally:
        Job(checking.close()).wait()
    return Report(None, iter(()))
