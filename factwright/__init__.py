"""Factwright checks claims: a claim goes in; a verdict, its evidence and a full record come out.

    import factwright

    result = factwright.check("The harbour bridge opened in 1931.", corpus="pages.jsonl")
    print(result.verdict.label, [item.quote for item in result.evidence])

The names below are the whole public API.
"""

import importlib
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from factwright.api import Checker, acheck, arun, check, check_from, revise, run
    from factwright.runs import results, score
    from factwright_core.domain.results import Result
    from factwright_core.errors import FactwrightError, InputError, RunBudgetError

__all__ = [
    "Checker",
    "FactwrightError",
    "InputError",
    "Result",
    "RunBudgetError",
    "acheck",
    "arun",
    "check",
    "check_from",
    "results",
    "revise",
    "run",
    "score",
]
_HOMES = ("factwright_core.errors", "factwright_core.domain.results", "factwright.runs", "factwright.api")


def __getattr__(name: str) -> object:
    """Loads a name on first use, which keeps `factwright --help` quick."""
    for home in map(importlib.import_module, _HOMES if name in __all__ else ()):
        if hasattr(home, name):
            return getattr(home, name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__
