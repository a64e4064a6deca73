"""Calls to language models."""

from typing import Literal

import msgspec

from factwright_core.messages.wire import Effect, Message
from factwright_core.settings import ModelRole
from factwright_core.settings.sections import Thinking


class Turn(msgspec.Struct, frozen=True, omit_defaults=True):
    role: Literal["system", "user", "assistant"]
    content: str
    images: tuple[str, ...] = ()
    """The digests of JPEGs in the record."""


class Completion(msgspec.Struct, frozen=True, kw_only=True, omit_defaults=True):
    text: str = ""
    """JSON that fits the schema."""
    choices: dict[str, float] = {}
    """Log-probabilities of the letters that could have filled the `choice` field, if the server gave them."""
    overflow: bool = False
    """The prompt did not fit the model's context, so there is no text."""
    refused: bool = False
    """The provider or the model would not take something in the prompt, so there is no text."""
    most_images: int | None = None
    """The model takes no more than these, so there is no text."""
    unusable: str = ""
    """Why there is no text or, after an overflow, the cure."""
    unseen: int = 0
    """Up to pipeline 3: how many of the last images were left out."""


class Complete(Effect[Completion], frozen=True, kw_only=True):
    role = "models"

    model: str
    asker: ModelRole
    name: str
    """The prompt's name, which also names the schema."""
    turns: tuple[Turn, ...]
    schema: str
    """A JSON Schema, as text because the order of its fields is the order of the reply."""
    temperature: float = 0.0
    thinking: Thinking | None = None
    params: dict[str, object] = msgspec.field(default_factory=dict)
    """The model's plain parameters, so that a reply is not reused under others."""
    choice: str | None = None
    """A field of the reply that holds one letter, whose probabilities are wanted."""
    sample: int = 0
    """Tells apart draws from one prompt."""
    optional: bool = False
    """The asker can go on without a reply, so a model that never writes a usable one does not fail the claim."""

    def span(self) -> tuple[str, dict[str, str]]:
        return f"chat {self.model}", {
            "gen_ai.operation.name": "chat",
            "gen_ai.request.model": self.model,
            "gen_ai.output.type": "json",
            "gen_ai.prompt.name": self.name,
        }


class Verify(Message[None], frozen=True, kw_only=True):
    """Refused if the model cannot be called, as far as that can be known without calling it."""

    role = "models"

    model: str
