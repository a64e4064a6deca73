"""Reading runs. This starts no Ray and loads no model, and works while a run is going on."""

import functools
import os
from collections.abc import Awaitable, Callable, Iterable
from pathlib import Path
from typing import TYPE_CHECKING

from factwright import own_parts
from factwright.background import Job
from factwright_bench.scoring import comparison, run_scores
from factwright_bench.scoring.measures import TITLES
from factwright_bench.scoring.own_measures import OwnMeasures
from factwright_bench.scoring.scored_run import GOLD, calibration, load
from factwright_core.domain.results import Result, Usage
from factwright_core.runtime import parts
from factwright_formats import frames
from factwright_formats.gold_file import Gold, read_gold
from factwright_record.reader import RunReader

if TYPE_CHECKING:
    from pandas import DataFrame

__all__ = ["GOLD", "Results", "calibration", "compare", "load", "results", "score"]

StrPath = str | os.PathLike[str]
Measure = str | Callable[[Result, Gold], float | Awaitable[float | None] | None]

_COLUMNS = ("id", "claim", "status", "label", "score", "probability", "gold", "rating", "rationale", "sources")
_AS_THEY_ARE = ("blueprint", "reasoner", "judge", "error")


class Results(list[Result]):
    """A run's results, in input order. It is an ordinary list besides."""

    _gold: Path | None = None

    def to_pandas(self) -> "DataFrame":
        """A row for each claim. `label` is the verdict, `gold` the claims file's label, and `rating` an editor's."""
        gold = {one.id: one.label for one in read_gold(self._gold)} if self._gold else {}
        rows = (self._row(result, gold.get(result.id)) for result in self)
        return frames.frame((*_COLUMNS, *_AS_THEY_ARE, *Usage.__struct_fields__), rows)

    @staticmethod
    def _row(result: Result, gold: str | None) -> list[object]:
        verdict = result.verdict
        return [
            *(result.id, result.claim, result.status),
            *((verdict.label, verdict.score, verdict.probabilities.get(verdict.label)) if verdict else [None] * 3),
            gold,
            result.rating and result.rating.label,
            verdict and verdict.rationale,
            list(dict.fromkeys(item.url for item in result.evidence if item.url)),
            *(getattr(result, name) for name in _AS_THEY_ARE),
            *(getattr(result.usage, name) for name in Usage.__struct_fields__),
        ]


def results(run: StrPath) -> Results:
    """The results that the run folder holds so far, in input order."""
    with RunReader(Path(run)) as record:
        found = Results(record.results())
    found._gold = Path(run).absolute() / GOLD
    return found


def score(
    run: StrPath, *, measures: Measure | Iterable[Measure] = (), calibration: StrPath | None = None
) -> run_scores.Scores:
    """Every measure of docs/evaluation.md, and your own `measures`. Failed and unfinished claims count as wrong.

    With `calibration`, the run is scored as it would be under that file.
    """
    return run_scores.score(load(Path(run), Path(calibration) if calibration else None), _own(measures))


def compare(before: StrPath, after: StrPath, *, measures: Measure | Iterable[Measure] = ()) -> comparison.Comparison:
    """Paired differences between two runs, the verdicts that changed, and the settings and prompts that differ."""
    return comparison.compare(load(Path(before)), load(Path(after)), _own(measures))


def _own(measures: Measure | Iterable[Measure]) -> OwnMeasures:
    """Each is known by its function's name, unless another has that."""
    objects = dict[str, parts.Function]()
    listed = [measures] if isinstance(measures, str) or callable(measures) else measures
    names = list(dict.fromkeys(x if isinstance(x, str) else own_parts.name(x, objects) for x in listed))
    short = [name.rpartition(":")[2] for name in names]

    def function(name: str) -> parts.Function:
        return objects[name] if name in objects else parts.load(name, "measures")

    def caller(name: str) -> Callable[[Result, Gold], object]:
        runner = parts.Runner(name, functools.partial(function, name))
        Job(runner.prepare()).wait()
        return lambda result, gold: Job(runner.call(result, gold)).wait()

    return {x if [*TITLES, *short].count(x) == 1 else name: caller(name) for name, x in zip(names, short, strict=True)}
