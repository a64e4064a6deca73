"""Putting a question to a language model: a prompt file, a schema, and a typed reply."""

import json
import string
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import TypeVar

import msgspec

from factwright_actors.common import prompt_files
from factwright_actors.common.fitting import RefusedError, TooLongError, unrefused
from factwright_actors.common.schemas import Schema
from factwright_core.domain.media import Attachment, Still
from factwright_core.domain.results import Notice
from factwright_core.messages.models import Complete, Completion, Turn
from factwright_core.runtime.context import Context
from factwright_core.settings import ModelRole
from factwright_core.settings.sections import Thinking
from factwright_core.settings.setup import Setup

T = TypeVar("T")
Picture = tuple[str, Still]
"""With what it is."""


@dataclass(frozen=True)
class Question:
    """A prompt file holds the instructions, which are the same for every claim, and then what varies."""

    prompt: Path
    schema: Schema
    fields: dict[str, str]
    media: Sequence[Attachment] = ()
    then: tuple[Turn, ...] = ()
    """The conversation so far. Its first turn is the user's, and goes on from the prompt."""

    def pictures(self) -> list[Picture]:
        """In the order in which they should be given up last: one of each file first."""
        ranked = [(turn, x.name, still) for x in self.media for turn, still in enumerate(_spread(x.stills))]
        return [(name, still) for _, name, still in sorted(ranked, key=lambda entry: entry[0])]

    def turns(self, shown: Sequence[Picture], edited: Mapping[str, str]) -> tuple[Turn, ...]:
        parts = (edited.get(self.prompt.stem) or prompt_files.read(self.prompt)).split(prompt_files.DIVIDER)
        system, user = (string.Template(part).substitute(self.fields).strip() for part in parts)
        if shown:
            names = "; ".join(name if x.seconds is None else f"{name} at {x.seconds:g} s" for name, x in shown)
            user = f"The pictures above, in order: {names}.\n\n{user}"
        user = "\n\n".join(filter(None, (user, *(turn.content for turn in self.then[:1]))))
        return Turn("system", system), Turn("user", user, tuple(still.digest for _, still in shown)), *self.then[1:]


def _spread(stills: Sequence[Still]) -> list[Still]:
    """In an order of which any beginning covers the whole video: first, middle, quarters, and so on."""
    return [stills[i] for i in sorted(range(len(stills)), key=lambda i: f"{i:016b}"[::-1])]


@dataclass(frozen=True)
class Answer:
    text: str
    """JSON that fits the schema. Empty if an optional question got no usable reply."""
    choices: dict[str, float]
    seen: Sequence[Picture]


@dataclass(frozen=True)
class Model:
    name: str
    role: ModelRole
    images: int = 0
    thinking: Thinking | None = None
    params: dict[str, object] = field(default_factory=dict)
    prompts: dict[str, str] = field(default_factory=dict)
    """Those that the user has edited."""

    @classmethod
    def of(cls, setup: Setup, role: ModelRole, name: str | None = None) -> "Model":
        settings = setup.settings
        name = name or settings.model_for(role)
        params = settings.table_for(name).plain_params
        return cls(name, role, settings.llm.images, settings.thinking_for(role), params, setup.prompts)

    async def ask(self, ctx: Context, question: Question, reply: type[T]) -> T:
        return msgspec.json.decode((await self.complete(ctx, question)).text, type=reply, strict=False)

    async def attempt(self, ctx: Context, question: Question) -> str | None:
        """For a step that a check can do without: None if the model never writes a usable reply."""
        return (await self.complete(ctx, question, optional=True)).text or None

    async def complete(
        self, ctx: Context, question: Question, *, choice: str | None = None, sample: int = 0, optional: bool = False
    ) -> Answer:
        """With those of the pictures that the model takes. Sample 0 is the likeliest reply; the others are drawn."""

        async def send(shown: Sequence[Picture]) -> Answer:
            completion = await ctx.call(
                Complete(
                    model=self.name,
                    asker=self.role,
                    name=question.prompt.stem,
                    turns=question.turns(shown, self.prompts),
                    schema=json.dumps(question.schema),
                    temperature=1.0 if sample else 0.0,
                    thinking=self.thinking,
                    params=self.params,
                    choice=choice,
                    sample=sample,
                    optional=optional,
                )
            )
            if completion.most_images is not None:
                return await send(shown[: completion.most_images])
            self._require_reply(completion, question.prompt.stem)
            return Answer(completion.text, completion.choices, shown)

        return (await unrefused(question.pictures()[: self.images], send)).reply

    def refusal_notice(self, what: str) -> Notice:
        return Notice("refused", f"{self.name} or its provider refused {what}, so the check went on without that.")

    def _require_reply(self, completion: Completion, prompt: str) -> None:
        if completion.overflow:
            raise TooLongError(f"the {prompt} prompt does not fit the context of {self.name}.", completion.unusable)
        if completion.refused:
            raise RefusedError(f"{self.name} or its provider refused the {prompt} prompt: {completion.unusable}")
