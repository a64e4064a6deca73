"""Every setting, with its default and its meaning. Flags, variables and the docs follow this file."""

from pathlib import Path
from typing import Literal, cast, get_args

import msgspec
import platformdirs

from factwright_core.domain.parts import PREFIX, is_own
from factwright_core.settings.presets import LOCAL, PRESETS
from factwright_core.settings.sections import (
    Budget,
    Count,
    EncoderSettings,
    ExtractSettings,
    HttpSettings,
    LearnSettings,
    LlmSettings,
    MediaSettings,
    ModelSettings,
    Positive,
    Provider,
    RankingSettings,
    RoutingSettings,
    SearchSettings,
    Section,
    ServeSettings,
    Thinking,
    WriteSettings,
)

ModelRole = Literal["planner", "search", "judge", "learner", "writer", "extractor"]


class Settings(Section, frozen=True, kw_only=True):
    preset: Literal["paper", "plain", "fast", "thorough"] | None = None
    corpus: tuple[str, ...] = ()
    knowledge_store: str | None = None
    archive: tuple[str, ...] = ()
    web: bool = False
    providers: tuple[str, ...] = ("ddgs", "wikipedia")
    model: str = LOCAL
    search_model: str | None = None
    judge: str | None = None
    api_base: str | None = None
    planner: bool = True
    guidance: str | None = None
    prompts: str | None = None
    labels: str | None = None
    calibration: str | None = None
    leaks: Literal["off", "own-review", "claim-date", "veritas"] = "own-review"
    max_iterations: Count = 8
    concurrency: Count | None = None
    timeout: Positive = 900
    ray_address: str | None = None
    workers: Count | None = None
    qdrant_url: str | None = None
    otlp_endpoint: str | None = None
    cache_dir: str | None = None
    llm: LlmSettings = LlmSettings()
    encoders: EncoderSettings = EncoderSettings()
    search: SearchSettings = SearchSettings()
    ranking: RankingSettings = RankingSettings()
    http: HttpSettings = HttpSettings()
    media: MediaSettings = MediaSettings()
    learn: LearnSettings = LearnSettings()
    routing: RoutingSettings = RoutingSettings()
    extract: ExtractSettings = ExtractSettings()
    write: WriteSettings = WriteSettings()
    serve: ServeSettings = ServeSettings()
    claim_budget: Budget = Budget()
    run_budget: Budget = Budget()
    models: dict[str, ModelSettings] = msgspec.field(default_factory=dict)

    def __post_init__(self) -> None:
        if not {*self.web_providers} <= {*get_args(Provider)}:
            raise ValueError(f"Use one of: {', '.join(map(repr, get_args(Provider)))}, or {PREFIX}MODULE:FUNCTION")
        if is_own(self.model) or is_own(self.search_model or ""):
            raise ValueError("A function can be the judge or a provider, but not a language model")

    def under(self, preset: str) -> "Settings":
        """These settings, with those of the preset in place of their own. `thorough` lowers none."""
        values = msgspec.to_builtins(self)
        for name, value in {**PRESETS[preset], "preset": preset}.items():
            section, _, last = name.rpartition(".")
            table = values[section] if section else values
            table[last] = max(table[last], value) if preset == "thorough" and section else value
        return msgspec.convert(values, Settings)

    def model_for(self, role: ModelRole) -> str:
        """The language model that serves `role`, or `local`."""
        return {"search": self.search_model, "judge": self.judge}.get(role) or self.model

    def thinking_for(self, role: ModelRole) -> Thinking | None:
        own: Thinking | None = getattr(self.llm, f"{role}_thinking")
        return own or self.llm.thinking

    def table_for(self, model: str) -> ModelSettings:
        return self.models.get(model, ModelSettings())

    def server_for(self, model: str) -> str | None:
        """The address of the model's server, unless it is a hosted provider's."""
        return self.table_for(model).api_base or self.api_base

    @property
    def language_models(self) -> list[str]:
        return sorted(filter(is_language_model, {self.model, self.model_for("search"), self.model_for("judge")}))

    @property
    def web_providers(self) -> tuple[Provider, ...]:
        return tuple(cast(Provider, name) for name in self.providers if not is_own(name))

    @property
    def own_providers(self) -> tuple[str, ...]:
        """They are asked whether or not the web is."""
        return tuple(dict.fromkeys(filter(is_own, self.providers)))

    @property
    def own_parts(self) -> dict[str, str]:
        """The names of the user's functions that a check calls, each with the setting that gives it."""
        return {
            **dict.fromkeys(self.own_providers, "providers"),
            **dict.fromkeys(filter(is_own, [self.judge or ""]), "judge"),
            **dict.fromkeys(self.media.detectors, "media.detectors"),
        }

    @property
    def uses_corpus(self) -> bool:
        return bool(self.corpus or self.knowledge_store)

    @property
    def uses_web(self) -> bool:
        return self.web or not self.uses_corpus

    @property
    def cache(self) -> Path:
        return Path(self.cache_dir) if self.cache_dir else platformdirs.user_cache_path("factwright")

    @property
    def budgeted(self) -> bool:
        return self.claim_budget != Budget() or self.run_budget != Budget()

    @property
    def claims_at_once(self) -> int:
        """Encoders alone are kept busy by a few claims; model servers and the web want many.
        Ollama answers one request at a time, and the rest would time out in its queue."""
        if any(name.startswith(("ollama/", "ollama_chat/")) for name in self.language_models):
            return self.concurrency or 2
        return self.concurrency or (16 if self.language_models else 8 if self.uses_web else 4)


def is_language_model(name: str) -> bool:
    return name != LOCAL and not is_own(name)
