"""The few decisions of a check, each with two implementations: a language model's, and the local one."""

from factwright_actors.asking import Model
from factwright_actors.reasoners import (
    llm_judge,
    llm_planner,
    llm_search,
    local_judge,
    local_planner,
    local_search,
)
from factwright_actors.reasoners.decisions import Extract, Judging, Lead, Position, Query, Reading, Steering
from factwright_core.settings import LOCAL, Settings
from factwright_core.setup import Setup

__all__ = [
    "Extract",
    "Judging",
    "Lead",
    "Position",
    "Query",
    "Reading",
    "Steering",
    "judging",
    "reading",
    "steering",
]


def steering(setup: Setup) -> Steering:
    if (name := setup.settings.model_for("planner")) == LOCAL:
        return local_planner.LocalSteering(setup.settings.ranking)
    llm = setup.settings.llm
    return llm_planner.ModelSteering(Model(name, "planner", llm.images), setup.guidance.strategy, llm.steps != "full")


def reading(settings: Settings) -> Reading:
    if (name := settings.model_for("search")) == LOCAL:
        return local_search.LocalReading(settings.search, settings.ranking)
    return llm_search.ModelReading(
        Model(name, "search", settings.llm.images), settings.search, settings.llm.steps != "full"
    )


def judging(settings: Settings) -> Judging:
    if (name := settings.model_for("judge")) == LOCAL:
        return local_judge.LocalJudging(settings.ranking)
    llm = settings.llm
    return llm_judge.ModelJudging(Model(name, "judge", llm.images), llm.judge_samples, llm.judge_basis == "samples")
