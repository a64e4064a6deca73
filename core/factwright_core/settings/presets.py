"""Named sets of settings. An effort other than `standard` is the preset of that name."""

from typing import Any

LOCAL = "local"
_WHOLE_PAGES = 24_000
PRESETS: dict[str, dict[str, Any]] = {
    "paper": {
        "leaks": "claim-date",
        "llm.judge_basis": "samples",
        "llm.judge_samples": 3,
        "llm.judge_asks": False,
        "search.sourcing": False,
        "search.turns": 3,
        "search.shown": 3,
        "search.whole": _WHOLE_PAGES,
        "search.calculator": False,
        "search.rounds": 2,
        "search.queries": 3,
        "search.results": 3,
        "search.pages": 9,
        "search.links": 0,
        "search.evidence": 64,
        "search.undated": "drop",
    },
    "plain": {
        "planner": False,
        "guidance": "none",
        "llm.judge_asks": False,
        "search.links": 0,
        "search.calculator": False,
    },
    "fast": {
        "model": LOCAL,
        "search_model": None,
        "judge": None,
        "max_iterations": 1,
        "search.rounds": 1,
        "search.queries": 1,
        "search.passages": 12,
        "search.evidence": 12,
        "search.links": 0,
        "ranking.scored": 4,
        "ranking.weighed": 4,
        "encoders.nli_size": "small",
        "media.heard_seconds": 0,
    },
    "thorough": {
        "search.turns": 14,
        "search.shown": 8,
        "search.rounds": 2,
        "search.queries": 5,
        "search.results": 30,
        "search.pages": 24,
        "search.passages": 24,
        "search.links": 6,
        "search.evidence": 32,
        "ranking.weighed": 16,
    },
}

RETIRED: dict[str, dict[object, dict[str, Any]]] = {
    "ranking.skim": {True: {"ranking.scored": 4}, False: {"ranking.scored": 64}},
    "ranking.int8": {True: {"encoders.nli_size": "small"}, False: {"encoders.nli_size": "base"}},
    "llm.steps": {"lean": {}, "full": {}},
    "search.reading": {"pages": {"search.whole": _WHOLE_PAGES}, "passages": {}},
}
"""Settings of earlier releases: for each value, the settings that come nearest to it."""
