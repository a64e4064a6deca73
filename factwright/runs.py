"""Reading runs. This starts no Ray and loads no model, and works while a run is going on."""

import contextlib
import os
from collections.abc import Container
from pathlib import Path

from factwright_bench import scoring
from factwright_bench.gold import read_gold
from factwright_cluster.store import Store
from factwright_core.errors import InputError
from factwright_core.labels import Scheme
from factwright_core.results import Result

GOLD = "gold.jsonl"


def results(run: str | os.PathLike[str]) -> list[Result]:
    """The results that the run folder holds so far, in input order."""
    with contextlib.closing(Store(Path(run))) as store:
        return store.results()


def score(run: str | os.PathLike[str]) -> scoring.Scores:
    """Accuracy, macro-F1, AUC, source recall and usage. Failed and unfinished claims count as wrong."""
    return score_within(Path(run), None)


def score_within(run: Path, reachable: Container[str] | None) -> scoring.Scores:
    with contextlib.closing(Store(run)) as store:
        scheme, claims, ended = store.meta("scheme", Scheme), store.claims(), store.results()
    if scheme is None:
        raise InputError(f"{run}: the run has not started. Repeat `factwright run` first.")
    known = {result.id for result in ended}
    pending = [claim.id for claim in claims if claim.id not in known]
    return scoring.score(ended, read_gold(run / GOLD), scheme, pending, reachable=reachable)
