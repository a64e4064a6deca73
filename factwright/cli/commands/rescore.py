"""`factwright rescore`: judge the recorded evidence again, without searching."""

import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Sequence
from pathlib import Path

from factwright import config, derived_runs
from factwright.background import Job
from factwright.cli.derived_runs import add_parent_arguments, open_parent, scored
from factwright.cli.options import add_settings, given
from factwright.cli.report import Report
from factwright_bench.experiments import grid
from factwright_core.errors import InputError

_BEFORE_THE_JUDGE = (
    *("corpus", "knowledge_store", "web", "providers", "guidance", "leaks", "max_iterations", "search_model"),
    *("planner", "search", "routing", "media"),
)
_ARMS = "all (default), gold-matches, on-topic, random, plus-held, plus-missed, plus-gold, gold-only or none"


def add_arguments(parser: ArgumentParser) -> None:
    add_parent_arguments(parser)
    parser.add_argument("--judge", metavar="MODEL", action="append", default=[], help="or local; repeatable")
    parser.add_argument("--evidence", metavar="ARM", action="append", default=[], help=f"{_ARMS}; repeatable")
    add_settings(parser, but=("judge",))


def main(arguments: Namespace) -> Report:
    flags = config.resolved(given(arguments), "settings", Path())
    model = flags.pop("model", None)
    if idle := [name for name in flags if name.partition(".")[0] in _BEFORE_THE_JUDGE]:
        print(f"Ignored, since a rescore only judges: {', '.join(idle)}.", file=sys.stderr)
    with open_parent(arguments, {name: x for name, x in flags.items() if name not in idle}) as (parent, watcher):
        usual = flags.get("judge") or model or parent.setup.settings.model_for("judge")
        judges = list(dict.fromkeys(arguments.judge)) or [str(usual)]
        wanted = _folders(Path(arguments.out), judges, list(dict.fromkeys(arguments.evidence)) or ["all"])
        Job(derived_runs.rescore(parent, wanted, watcher)).wait()
    return scored(list(wanted))


def _folders(out: Path, judges: Sequence[str], arms: Sequence[str]) -> dict[Path, tuple[str, str]]:
    """One judge and one arm make `out` a run; more make it a folder of runs."""
    if len(judges) == len(arms) == 1:
        return {out: (judges[0], arms[0])}
    if clash := grid.same_slug(judges):
        raise InputError(f"--judge {clash} would share a folder with another judge. Rescore with it separately.")
    return {out / f"{grid.slug(judge)}--{arm}": (judge, arm) for judge in judges for arm in arms}
