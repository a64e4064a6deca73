"""`factwright bench load`: run a fixed workload against simulated or real servers."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from factwright.cli.options import add_settings, given
from factwright.cli.report import Report
from factwright.load_test import Bench
from factwright.progress import watching
from factwright_bench.load.report import describe
from factwright_core.errors import InputError

_MAKE_REAL = {
    "model": ("model", "api_base", "judge", "search_model"),
    "web": ("providers", "corpus", "knowledge_store"),
}
"""A flag that names a server means that server."""


_SETTINGS = ("model", "api-base", "judge", "provider", "corpus", "guidance", "preset", "concurrency", "ray-address")


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--claims", metavar="N", type=int, default=100, help="how many (default: 100)")
    parser.add_argument(
        "--slots", metavar="N", type=int, default=12, help="of the simulated model server (default: 12)"
    )
    parser.add_argument(
        "--paper", metavar="N", type=int, default=24, help="repeat N under the paper preset (default: 24; 0 for none)"
    )
    parser.add_argument(
        "--real",
        choices=("model", "web", "encoders"),
        action="append",
        default=[],
        help="take this from your settings, and do not simulate it; repeatable",
    )
    source = parser.add_mutually_exclusive_group()
    source.add_argument("--file", metavar="CLAIMS", help="take the claims from this file")
    source.add_argument("--rescore", metavar="RUN", help="only judge this run's dossiers again")
    parser.add_argument("--out", metavar="RUN", help="keep the record in this folder")
    add_settings(parser, _SETTINGS)


def main(arguments: Namespace) -> Report:
    for name, least in (("claims", 1), ("slots", 1), ("paper", 0)):
        if (value := getattr(arguments, name)) < least:
            raise InputError(f"--{name} cannot be {value}. Give {least} or more.")
    flags, out = given(arguments), Path(arguments.out) if arguments.out else None
    real = {*arguments.real, *(part for part, names in _MAKE_REAL.items() if flags.keys() & names)}
    with watching() as watcher:
        bench = Bench(given=flags, file=arguments.config, real=real, slots=arguments.slots, watcher=watcher)
        if arguments.rescore:
            figures = bench.rescore(Path(arguments.rescore), arguments.claims, out)
        else:
            figures = bench.measure(arguments.claims, arguments.paper, arguments.file and Path(arguments.file), out)
    return Report(figures, describe(figures), int(bool(figures.failed or (figures.paper and figures.paper.failed))))
