"""What every actor is started with: the settings, and the small files that they name, already read."""

import msgspec

from factwright_core.domain.guidance import Guidance
from factwright_core.domain.learned import Learned
from factwright_core.messages import wire
from factwright_core.messages.wire import Effort, Message
from factwright_core.settings import Settings

SourcePriors = dict[str, dict[str, float]]
"""For each blueprint's name, or `*` for all: a weight in [0, 1] for each domain."""

CHECKING_PROMPTS = ("opening", "review", "research", "describe", "look", "relate", "judge")
"""Those that have a hand in a verdict."""
_MEDIA_IDENTITY = ("key_frames", "encoder", "candidates", "geolocator", "detectors", "transcriber", "heard_seconds")


class Setup(msgspec.Struct, frozen=True, kw_only=True):
    settings: Settings
    guidance: Guidance
    fact_checkers: tuple[str, ...] = ()
    """`host` or `host/path` for each fact-checking site."""
    priors: SourcePriors = {}
    corpus_digest: str = ""
    corpus_digest_of_0_3: str = ""
    """Of only the files that release 0.3 read."""
    own_files: tuple[str, ...] = ()
    """The resolved paths of the corpus's files that are the run's own claims or output, and so are not read."""
    knowledge: dict[str, str] = {}
    """For each claim, a digest of its file in the knowledge store."""
    learned: Learned | None = None
    """The probe, priors and checks of a pool that `learn` made."""
    prompts: dict[str, str] = {}
    """The text of each prompt that the user has edited, by name."""

    def at(self, effort: Effort) -> "Setup":
        """An effort other than `standard` is the preset of that name."""
        return self if effort == "standard" else msgspec.structs.replace(self, settings=self.settings.under(effort))

    def identity(self) -> dict[str, object]:
        """What makes a run that run. Addresses, keys, limits and paths may change when it is resumed."""
        settings = self.settings
        bodies = {name: x.extra_body for name in settings.language_models if (x := settings.table_for(name)).extra_body}
        params = {name: given for name in settings.language_models if (given := settings.table_for(name).params)}
        return {
            "model": settings.model,
            "search_model": settings.model_for("search"),
            "judge": settings.model_for("judge"),
            "judge_samples": settings.llm.judge_samples,
            "judge_basis": settings.llm.judge_basis,
            "judge_asks": settings.llm.judge_asks,
            "planner": settings.planner,
            "extra_body": wire.digest(wire.encode(bodies)),  # it may hold a secret
            "params": wire.digest(wire.encode(params)),
            "thinking": {role: settings.thinking_for(role) for role in ("planner", "search", "judge")},
            "encoders": settings.encoders.names,
            "nli_size": settings.encoders.nli_size,
            "guidance": wire.digest(wire.encode(self.guidance)),
            "images": settings.llm.images,
            "media": {name: getattr(settings.media, name) for name in _MEDIA_IDENTITY},
            "max_iterations": settings.max_iterations,
            "corpus": self.corpus_digest,
            "corpus_format": 2,  # Without it, `corpus` is the digest of 0.3.
            "archive": bool(settings.archive),  # not its content, since it grows
            "web": settings.uses_web,
            "own_providers": sorted(settings.own_providers),
            "prompts": {name: wire.digest(x.encode()) for name, x in self.prompts.items() if name in CHECKING_PROMPTS},
            "leaks": settings.leaks,
            "search": {
                **{name: x for name, x in msgspec.structs.asdict(settings.search).items() if name != "reading"},
                "fact_checkers": wire.digest(wire.encode(self.fact_checkers)),
                "priors": wire.digest(wire.encode(self.priors)),
            },
            "knowledge_store": self.knowledge or None,
            "ranking": {"scored": settings.ranking.scored, "weighed": settings.ranking.weighed},
            "learned": self.learned and wire.digest(wire.encode(self.learned)),
            "routing": self.learned and msgspec.to_builtins(settings.routing),
        }


class Prepare(Message[tuple[str, ...]], frozen=True, kw_only=True):
    """Sent to an actor before any claim. The reply lists warnings for the user."""

    media: bool = False
    """Some claims have pictures or video."""
