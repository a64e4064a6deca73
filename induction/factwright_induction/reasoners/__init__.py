"""The reading and writing in learning, each done by a language model or by rules and statistics."""

from factwright_actors.common.prompting import Model
from factwright_core.settings.presets import LOCAL
from factwright_core.settings.setup import Setup
from factwright_induction.reasoners import llm, local
from factwright_induction.reasoners.interface import LearningReasoner


def learning(setup: Setup) -> LearningReasoner:
    if setup.settings.model_for("learner") == LOCAL:
        return local.LocalLearner()
    return llm.LlmLearner(Model.of(setup, "learner"), setup.settings.learn)
