"""Calls to the encoders, which embed, rank and compare text."""

import msgspec

from factwright_core.domain.results import Entailment
from factwright_core.messages.wire import Effect, Message


class Vectors(msgspec.Struct, frozen=True):
    """Unit vectors, one a text, as little-endian float16."""

    width: int
    data: bytes


class Embed(Effect[Vectors], frozen=True, kw_only=True):
    role = "encoders"
    scope = "run"

    texts: tuple[str, ...]
    query: bool = False
    model: str | None = None
    """For weights that were fitted on one embedder, whichever the settings name."""

    def span(self) -> tuple[str, dict[str, str]]:
        return "embeddings", {"gen_ai.operation.name": "embeddings"}


class EmbedForIndex(Message[Vectors], frozen=True, kw_only=True):
    """As `Embed`, but not recorded: the index outlives runs, and its searches are effects of their own."""

    role = "encoders"

    texts: tuple[str, ...]
    query: bool = False
    model: str | None = None


class Rerank(Effect[tuple[float, ...]], frozen=True, kw_only=True):
    """How well each text answers the query, in [0, 1]."""

    role = "encoders"

    query: str
    texts: tuple[str, ...]


class Entail(Effect[tuple[Entailment, ...]], frozen=True, kw_only=True):
    role = "encoders"

    statement: str
    texts: tuple[str, ...]
    english: bool
    """Whether all of it is English, for which there is a better model."""
