"""Reading runs. This starts no Ray and loads no model, and works while a run is going on."""

import os
from pathlib import Path

from factwright_bench import scoring
from factwright_bench.recorded import GOLD, calibration, load
from factwright_cluster.history import History
from factwright_core.results import Result

__all__ = ["GOLD", "calibration", "load", "results", "score"]


def results(run: str | os.PathLike[str]) -> list[Result]:
    """The results that the run folder holds so far, in input order."""
    with History(Path(run)) as record:
        return record.results()


def score(run: str | os.PathLike[str]) -> scoring.Scores:
    """Every measure of docs/evaluation.md. Failed and unfinished claims count as wrong."""
    return scoring.score(load(Path(run)))
