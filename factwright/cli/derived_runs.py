"""What `replay`, `fork` and `rescore` share."""

import contextlib
from argparse import ArgumentParser, Namespace
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from factwright import runs
from factwright.cli.progress import Progress
from factwright.cli.report import Report
from factwright.engine import Watcher
from factwright.parent_run import Parent
from factwright_bench.scoring import summary
from factwright_core.domain.results import Result
from factwright_record.reader import RunReader


def add_parent_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("run", metavar="RUN", help="the parent, which is not changed")
    parser.add_argument("--out", metavar="RUN2", required=True, help="the new run's folder; repeat to resume")
    parser.add_argument("--claim", metavar="ID", action="append", default=[], help="only this claim; repeatable")
    parser.add_argument("--limit", metavar="N", type=int, help="only the first N claims")


@contextlib.contextmanager
def open_parent(arguments: Namespace, flags: Mapping[str, object]) -> Iterator[tuple[Parent, Watcher[Result]]]:
    with (
        RunReader(Path(arguments.run)) as record,
        Parent(record, flags, arguments.config, only=arguments.claim, limit=arguments.limit) as parent,
        Progress() as progress,
    ):
        yield parent, Watcher(progress.start, progress.advance)


def scored(folders: Sequence[Path]) -> Report:
    scores = {str(folder): runs.score(folder) for folder in folders}
    said = "\n\n".join(f"{folder}\n{summary.describe(one)}" for folder, one in scores.items())
    value = scores if len(folders) > 1 else scores[str(folders[0])]
    return Report(value, said, int(any(one.failed for one in scores.values())))
