"""What `replay`, `fork` and `rescore` share."""

from argparse import ArgumentParser, Namespace
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import factwright
from factwright.cli.report import Report
from factwright_bench.scoring import summary


def add_parent_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("run", metavar="RUN", help="the parent, which is not changed")
    parser.add_argument("--out", metavar="RUN2", required=True, help="the new run's folder; repeat to resume")
    parser.add_argument("--claim", metavar="ID", action="append", default=[], help="only this claim; repeatable")
    parser.add_argument("--limit", metavar="N", type=int, help="only the first N claims")


def parent_options(arguments: Namespace) -> dict[str, Any]:
    return {"claims": arguments.claim, "limit": arguments.limit, "progress": True, "config": arguments.config}


def scored(folders: Sequence[Path]) -> Report:
    scores = {str(folder): factwright.score(folder) for folder in folders}
    said = "\n\n".join(f"{folder}\n{summary.describe(one)}" for folder, one in scores.items())
    value = scores if len(folders) > 1 else scores[str(folders[0])]
    return Report(value, said, int(any(one.failed for one in scores.values())))
