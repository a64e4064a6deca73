"""`factwright revise`: strike evidence, add a source, ask a follow-up question or set the rating."""

import itertools
import os
from argparse import ArgumentParser, Namespace
from pathlib import Path

import factwright
from factwright.cli import display
from factwright.cli.options import add_settings, keywords
from factwright.cli.report import Report
from factwright.revising import NewSource
from factwright_core.errors import InputError
from factwright_core.text import urls
from factwright_record.reader import RunReader


def add_arguments(parser: ArgumentParser) -> None:
    def repeatable(flag: str, value: str, summary: str) -> None:
        parser.add_argument(flag, metavar=value, action="append", default=[], help=f"{summary}; repeatable")

    parser.add_argument("run", metavar="RUN", help="the parent, which is not changed")
    parser.add_argument("--out", metavar="RUN2", required=True, help="it may hold revisions of RUN's other claims")
    parser.add_argument("--claim", metavar="ID", help="which result to revise, if RUN has several")
    repeatable("--strike", "E1,E2", "judge again without this evidence")
    repeatable("--add", "SOURCE", "a URL or a file to weigh as well")
    repeatable("--add-text", "TEXT", "pasted text to weigh as well")
    repeatable("--title", "TITLE", "of each --add-text, in order")
    parser.add_argument("--ask", metavar="QUESTION", help="go on with the investigation, to answer this")
    parser.add_argument("--rating", metavar="LABEL", help="your own, to be published in place of the verdict")
    parser.add_argument("--note", metavar="TEXT", help="why; it is published with a rating")
    parser.add_argument("--author", metavar="NAME", help="default: your login name")
    add_settings(parser, but=("labels", "guidance"))


def main(arguments: Namespace) -> Report:
    if len(arguments.title) > len(arguments.add_text):
        raise InputError("--title names the text of an --add-text. Give no more titles than texts.")
    sources: list[NewSource] = [x if urls.is_web(x.strip()) else _file(x) for x in arguments.add]
    sources += [{"text": x, "title": y} for x, y in itertools.zip_longest(arguments.add_text, arguments.title)]
    result = factwright.revise(
        arguments.run,
        arguments.out,
        strike=" ".join(arguments.strike).replace(",", " ").split(),
        add=sources,
        **{name: getattr(arguments, name) for name in ("claim", "ask", "rating", "note", "author")},
        **keywords(arguments),
    )
    with RunReader(Path(arguments.out)) as record:
        return Report(result, display.result(result, record.scheme()), int(result.verdict is None))


def _file(name: str) -> Path:
    if not os.path.isfile(name):  # noqa: PTH113 (pasted text may be too long for a path)
        raise InputError(f"--add {name[:60]!r} is neither a file nor an http(s) URL. For pasted text, use --add-text.")
    return Path(name)
