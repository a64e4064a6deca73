"""`factwright experiment`: run a grid of planners, guidance and judges."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from factwright.background import Job
from factwright.cli.options import add_settings, given
from factwright.cli.report import Report
from factwright.experiment import Experiment
from factwright.progress import watching
from factwright_bench.experiments.grid import load_grid


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("file", metavar="GRID", help="a YAML file")
    parser.add_argument("--out", metavar="DIR", required=True, help="for the runs, tables and plots")
    parser.add_argument("--claims", metavar="CLAIMS", help="in place of the grid's own")
    parser.add_argument("--limit", metavar="N", type=int, help="only the first N claims")
    add_settings(parser, but=("model", "judge", "guidance", "calibration"))


def main(arguments: Namespace) -> Report:
    file, out = Path(arguments.file), Path(arguments.out)
    grid = load_grid(file)
    planned = Experiment(file, grid, out, given(arguments), arguments.config)
    claims = Path(arguments.claims) if arguments.claims else file.parent / grid.claims
    limit = grid.limit if arguments.limit is None else arguments.limit
    with watching() as watcher:
        exhibits = Job(planned.carry_out(claims, limit, watcher)).wait()
    for exhibit in exhibits:
        exhibit.write(out)
    failed = any(scores.failed for x in exhibits for rows in x.series.values() for scores in rows.values())
    tables = {x.name: [dict(zip(x.table.header, row, strict=True)) for row in x.table.rows] for x in exhibits}
    where = f"Tables and plots are in {out}." + " Repeat the command to retry the claims that failed." * failed
    return Report(tables, "\n\n".join([*(x.table.text() for x in exhibits), where]), int(failed))
