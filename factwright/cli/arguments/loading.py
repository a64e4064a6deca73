"""Measuring the pipeline under load."""

from factwright.cli.arguments.shared import Commands, add_settings

_SETTINGS = ("model", "api-base", "judge", "provider", "corpus", "guidance", "preset", "concurrency", "ray-address")


def declare(commands: Commands) -> None:
    bench = commands.parsers.add_parser("bench", help="measure Factwright itself", allow_abbrev=False)
    kinds = Commands(bench.add_subparsers(required=True, metavar="WHAT"), commands.area)
    load = kinds.add("load", "run a fixed workload against simulated or real servers")
    load.set_defaults(command="load")
    load.add_argument("--claims", metavar="N", type=int, default=100, help="how many (default: 100)")
    load.add_argument("--slots", metavar="N", type=int, default=12, help="of the simulated model server (default: 12)")
    load.add_argument(
        "--paper", metavar="N", type=int, default=24, help="repeat N under the paper preset (default: 24; 0 for none)"
    )
    load.add_argument(
        "--real",
        choices=("model", "web", "encoders"),
        action="append",
        default=[],
        help="take this from your settings, and do not simulate it; repeatable",
    )
    source = load.add_mutually_exclusive_group()
    source.add_argument("--file", metavar="CLAIMS", help="take the claims from this file")
    source.add_argument("--rescore", metavar="RUN", help="only judge this run's dossiers again")
    load.add_argument("--out", metavar="RUN", help="keep the record in this folder")
    add_settings(load, _SETTINGS)
