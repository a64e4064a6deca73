"""Factwright checks claims: a claim goes in; a verdict, its evidence and a full record come out.

    import factwright

    result = factwright.check("The harbour bridge opened in 1931.", corpus="pages.jsonl")
    print(result.verdict.label, [item.quote for item in result.evidence])

The names below are the whole public API.
"""

import importlib
from typing import TYPE_CHECKING

__all__ = [
    "Case",
    "Checker",
    "Comparison",
    "Evidence",
    "FactwrightError",
    "Gold",
    "Hit",
    "InputError",
    "Result",
    "Results",
    "RunBudgetError",
    "Scores",
    "acheck",
    "arun",
    "check",
    "check_from",
    "compare",
    "export",
    "extract",
    "fork",
    "learn",
    "match",
    "replay",
    "rescore",
    "results",
    "revise",
    "run",
    "score",
    "write",
]
_HOMES = {
    "factwright.api.checker": "Checker",
    "factwright.api.derived": "fork replay rescore revise",
    "factwright.api.exporting": "export",
    "factwright.api.learning": "learn",
    "factwright.api.one_call": "acheck arun check check_from extract match run",
    "factwright.api.writing": "write",
    "factwright.runs": "Results compare results score",
    "factwright_bench.scoring.comparison": "Comparison",
    "factwright_bench.scoring.run_scores": "Scores",
    "factwright_core.domain.parts": "Case Hit",
    "factwright_core.domain.results": "Evidence Result",
    "factwright_core.errors": "FactwrightError InputError RunBudgetError",
    "factwright_formats.gold_file": "Gold",
}

if TYPE_CHECKING:
    from factwright.api.checker import Checker
    from factwright.api.derived import fork, replay, rescore, revise
    from factwright.api.exporting import export
    from factwright.api.learning import learn
    from factwright.api.one_call import acheck, arun, check, check_from, extract, match, run
    from factwright.api.writing import write
    from factwright.runs import Results, compare, results, score
    from factwright_bench.scoring.comparison import Comparison
    from factwright_bench.scoring.run_scores import Scores
    from factwright_core.domain.parts import Case, Hit
    from factwright_core.domain.results import Evidence, Result
    from factwright_core.errors import FactwrightError, InputError, RunBudgetError
    from factwright_formats.gold_file import Gold
else:  # or a type checker would pass any name

    def __getattr__(name: str) -> object:
        """Loads a name on first use, which keeps `factwright --help` and `check --server` quick."""
        for home, names in _HOMES.items():
            if name in names.split():
                return getattr(importlib.import_module(home), name)
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__
