"""The sections of the settings: the tables of factwright.toml."""

from pathlib import Path
from typing import Annotated, Literal

import msgspec
import platformdirs
from msgspec import Meta

Count = Annotated[int, Meta(ge=1)]
Positive = Annotated[float, Meta(gt=0)]


_ENGLISH_NLI = {"base": "MoritzLaurer/DeBERTa-v3-base-mnli-fever-anli", "small": "cross-encoder/nli-MiniLM2-L6-H768"}
GRANITE = "ibm-granite/granite-embedding-107m-multilingual"
"""The extractor's weights and the archive's thresholds hold for this embedder alone, so those two always use it."""


class Section(msgspec.Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    pass


Thinking = Literal["off", "low", "high"]
Price = Annotated[float, Meta(ge=0)]
Provider = Literal["serper", "tavily", "searxng", "wikipedia", "factcheck", "ddgs"]
PageService = Literal["wayback", "archive_today", "perma", "x", "youtube", "telegram", "bluesky", "reddit", "tiktok"]
Service = Literal["serper", "tavily", "searxng", "wikipedia", "factcheck", PageService]


class ModelSettings(Section, frozen=True, kw_only=True):
    """How to reach one language model: a `[models."NAME"]` table."""

    api_base: str | None = None
    api_key_env: str | None = None
    requests_per_minute: Positive | None = None
    tokens_per_minute: Positive | None = None
    input_price: Price | None = None
    output_price: Price | None = None
    params: dict[str, object] = msgspec.field(default_factory=dict)
    """Arguments for litellm, which maps them for each provider."""
    extra_body: dict[str, object] = msgspec.field(default_factory=dict)

    @property
    def plain_params(self) -> dict[str, object]:
        """Those that can be recorded: any other text could be a secret or an address."""
        return {name: x for name, x in self.params.items() if isinstance(x, int | float) or name == "reasoning_effort"}


class LlmSettings(Section, frozen=True, kw_only=True):
    planner_tokens: Count = 1024
    search_tokens: Count = 1536
    judge_tokens: Count = 1024
    learner_tokens: Count = 4096
    writer_tokens: Count = 4096
    extractor_tokens: Count = 4096
    thinking: Thinking | None = None
    """For each role that has no value of its own. None leaves it to the model."""
    planner_thinking: Thinking | None = None
    search_thinking: Thinking | None = None
    judge_thinking: Thinking | None = None
    learner_thinking: Thinking | None = None
    writer_thinking: Thinking | None = None
    extractor_thinking: Thinking | None = None
    judge_samples: Count = 3
    judge_basis: Literal["auto", "samples"] = "auto"
    judge_asks: bool = True
    """Whether the judge may send one question back to the search agent."""
    steps: Literal["lean", "full"] | None = None
    """`RETIRED`. Nothing reads it here, but stored runs state it."""
    timeout: Positive = 180
    attempts: Count = 4
    images: Annotated[int, Meta(ge=0)] = 4


class EncoderSettings(Section, frozen=True, kw_only=True):
    embedder: str = GRANITE
    reranker: str = "cross-encoder/mmarco-mMiniLMv2-L12-H384-v1"
    nli_english: str = _ENGLISH_NLI["base"]
    nli_other: str = "MoritzLaurer/mDeBERTa-v3-base-xnli-multilingual-nli-2mil7"
    nli_size: Literal["base", "small"] = "base"
    """Which of our English NLI models is loaded, unless `nli_english` names another."""
    device: Literal["auto", "cpu", "cuda", "mps"] = "auto"
    precision: Literal["auto", "float32", "bfloat16"] = "auto"
    replicas: Count = 1
    batches: Literal["auto", "shared", "separate"] = "auto"

    @property
    def names(self) -> tuple[str, ...]:
        return self.embedder, self.reranker, self.nli_english, self.nli_other

    def nli(self, english: bool) -> str:
        if not english:
            return self.nli_other
        return _ENGLISH_NLI[self.nli_size] if self.nli_english == _ENGLISH_NLI["base"] else self.nli_english


class SearchSettings(Section, frozen=True, kw_only=True):
    sourcing: bool = True
    reading: Literal["passages", "pages"] | None = None
    """`RETIRED`. Nothing reads it here, but stored runs state it."""
    turns: Count = 8
    shown: Count = 5
    """New pages that a language model is shown for each search."""
    whole: Annotated[int, Meta(ge=0)] = 1_200
    """A result of up to this many characters is shown whole."""
    read: Annotated[int, Meta(ge=500)] = 12_000
    """The most characters that one reading of a page gives."""
    calculator: bool = True
    rounds: Count = 1
    queries: Count = 3
    results: Count = 20
    pages: Count = 16
    passages: Count = 16
    links: Annotated[int, Meta(ge=0)] = 3
    evidence: Count = 16
    patience: Positive = 8
    undated: Literal["keep", "drop"] = "keep"
    fact_checkers: str | None = None
    priors: str | None = None


class RankingSettings(Section, frozen=True, kw_only=True):
    """How much the encoders compute for one claim."""

    scored: Count = 64
    """How many passages of each page are scored."""
    weighed: Count = 12
    """How many quotes are put to the NLI encoder, which is by far the slowest step on a processor."""
    skim: bool | None = None
    int8: bool | None = None
    """These two are `RETIRED`. Nothing reads them here, but stored runs state them."""


class HttpSettings(Section, frozen=True, kw_only=True):
    timeout: Positive = 20
    max_bytes: Count = 20_000_000
    redirects: Annotated[int, Meta(ge=0)] = 5
    host_interval: Annotated[float, Meta(ge=0)] = 1
    allow_private: tuple[str, ...] = ()
    """Host names, addresses or CIDR ranges that may be fetched although they are not public."""
    archive: bool = True
    browser: bool = False
    """Whether a page that is empty without its scripts is opened in Chromium."""
    contact: str | None = None
    """An address or URL for the User-Agent."""
    endpoints: dict[Service, str] = msgspec.field(default_factory=dict)
    """Base URLs in place of the public ones."""
    requests_per_minute: dict[Literal[Provider, PageService], Positive] = msgspec.field(default_factory=dict)


class Budget(Section, frozen=True, kw_only=True):
    calls: Count | None = None
    tokens: Count | None = None
    cost: Positive | None = None
    searches: Count | None = None
    fetches: Count | None = None


ImageProvider = Literal["vision", "tineye"]


class MediaSettings(Section, frozen=True, kw_only=True):
    max_bytes: Count = 200_000_000
    max_pixels: Annotated[int, Meta(ge=1, le=89_000_000)] = 64_000_000
    """Of a picture, or of one frame. Pillow has a limit of its own just above the highest value."""
    max_seconds: Positive = 900
    key_frames: Count = 12
    encoder: str = "facebook/dinov2-small"
    """The Hugging Face image encoder of the picture index."""
    candidates: Count = 10
    """How many of the index's nearest files are compared with a query."""
    geolocator: str = "google/siglip-base-patch16-224"
    """A Hugging Face image-text encoder. `geolocal/StreetCLIP` is for non-commercial use only. Empty is off."""
    transcriber: str = "openai/whisper-small"
    """A Whisper model on Hugging Face. Empty is off."""
    heard_seconds: Annotated[float, Meta(ge=0)] = 180
    """How much of a claim's video a check listens to."""
    device: Literal["auto", "cpu", "cuda", "mps"] = "auto"
    trust_anchors: str | None = None
    """A PEM file of the authorities whose Content Credentials count as trusted."""
    detectors: tuple[str, ...] = ()
    """Manipulation and deepfake detectors, as `python:MODULE:FUNCTION`. The prefix may be left out."""
    providers: tuple[ImageProvider, ...] = ()
    """Reverse image search services. They receive a copy of the picture."""
    endpoints: dict[ImageProvider, str] = msgspec.field(default_factory=dict)
    """Base URLs in place of the public ones."""
    requests_per_minute: dict[ImageProvider, Positive] = msgspec.field(default_factory=dict)
    timeout: Positive = 60


Share = Annotated[float, Meta(gt=0, le=1)]


class LearnSettings(Section, frozen=True, kw_only=True):
    seed: Annotated[int, Meta(ge=0, lt=2**32)] = 42
    min_cluster: Annotated[int, Meta(ge=2)] | None = None
    """Articles. By default a hundredth of them, and at least five."""
    max_share: Share = 0.2
    representatives: Count = 15
    article_characters: Annotated[int, Meta(ge=300)] = 12_000
    """How much of an article a language model reads."""
    strategy_words: Annotated[int, Meta(ge=50)] = 2_000


class RoutingSettings(Section, frozen=True, kw_only=True):
    method: Literal["auto", "probe", "model", "hybrid", "checks"] = "auto"
    confidence: Share = 0.8
    checks: Count = 4


class ExtractSettings(Section, frozen=True, kw_only=True):
    claims: Count = 5
    """How many of an input's claims are checked."""
    max_characters: Count = 500_000
    max_seconds: Positive = 7200


class WriteSettings(Section, frozen=True, kw_only=True):
    sentences: Count = 16
    """About how many sentences the local writer quotes. A language model is shown several times as many."""
    verifier: Literal["model", "nli"] = "model"
    """What checks a language model's sentences: that model, or the NLI encoder."""
    support: Annotated[float, msgspec.Meta(gt=0, le=1)] = 0.35
    """The NLI verifier's score below which a sentence fails."""


class ServeSettings(Section, frozen=True, kw_only=True):
    data: str | None = None
    database: str | None = None
    """A PostgreSQL URL. With `storage`, it takes the place of the data folder, and any number of replicas share it."""
    storage: str | None = None
    """The URL of a bucket in S3-compatible storage."""
    replicas: Count = 1
    takeover_seconds: Positive = 15
    """How long a replica may be silent before the others take its checks."""
    drain_seconds: Annotated[float, Meta(ge=0)] = 20
    """How long a replica that is told to stop lets its checks go on."""
    keys_file: str | None = None
    give_checks_to: str | None = None
    """The name of the key that gets the checks and jobs that were made without keys."""
    cache_seconds: Annotated[float, Meta(ge=0)] = 3600
    retention_days: Positive = 30
    max_body_bytes: Count = 50_000_000
    body_seconds: Positive = 20
    """How long a request's body may stall."""
    requests_per_minute: Positive = 1200
    waiting: Annotated[int, Meta(ge=0)] = 8
    """Requests that may wait for their turn to be checked."""
    queued: Count = 2000
    """Claims that one key's jobs may have unfinished."""

    @property
    def folder(self) -> Path:
        return Path(self.data) if self.data else platformdirs.user_data_path("factwright") / "endpoint"
