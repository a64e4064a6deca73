"""Putting a question to a language model: a prompt file, a schema, and a typed reply."""

import functools
import json
import string
from collections.abc import Awaitable, Callable, Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar

import msgspec
from msgspec import inspect

from factwright_core.domain.media import Attachment, Still
from factwright_core.errors import ModelError
from factwright_core.messages.models import Complete, Completion, Turn
from factwright_core.runtime.context import Context
from factwright_core.settings import ModelRole

T = TypeVar("T")
R = TypeVar("R")
Schema = dict[str, Any]

_LONGEST_LIST = 12
_DIVIDER = "\n<!-- user -->\n"


class TooLongError(ModelError):
    """The prompt does not fit the model's context."""


@dataclass(frozen=True)
class Question:
    """A prompt file holds the instructions, which are the same for every claim, and then what varies."""

    prompt: Path
    schema: Schema
    fields: dict[str, str]
    media: Sequence[Attachment] = ()
    then: tuple[Turn, ...] = ()
    """The conversation so far. Its first turn is the user's, and goes on from the prompt."""

    def stills(self) -> list[tuple[str, Still]]:
        """Each with what it is, in the order in which they should be given up last: one of each file first."""
        ranked = [(turn, x.name, still) for x in self.media for turn, still in enumerate(_spread(x.stills))]
        return [(name, still) for _, name, still in sorted(ranked, key=lambda entry: entry[0])]

    def turns(self, images: int) -> tuple[Turn, ...]:
        templates = _templates(self.prompt)
        system, user = (template.substitute(self.fields).strip() for template in templates)
        if shown := self.stills()[:images]:
            names = "; ".join(name if x.seconds is None else f"{name} at {x.seconds:g} s" for name, x in shown)
            user = f"The pictures above, in order: {names}.\n\n{user}"
        user = "\n\n".join(filter(None, (user, *(turn.content for turn in self.then[:1]))))
        return Turn("system", system), Turn("user", user, tuple(still.digest for _, still in shown)), *self.then[1:]


def _spread(stills: Sequence[Still]) -> list[Still]:
    """In an order of which any beginning covers the whole video: first, middle, quarters, and so on."""
    return [stills[i] for i in sorted(range(len(stills)), key=lambda i: f"{i:016b}"[::-1])]


@dataclass(frozen=True)
class Model:
    name: str
    role: ModelRole
    images: int

    async def ask(self, ctx: Context, question: Question, reply: type[T]) -> T:
        return msgspec.json.decode((await self.complete(ctx, question)).text, type=reply, strict=False)

    async def attempt(self, ctx: Context, question: Question) -> str | None:
        """For a step that a check can do without: None if the model never writes a usable reply."""
        return (await self.complete(ctx, question, optional=True)).text or None

    async def complete(
        self, ctx: Context, question: Question, *, choice: str | None = None, sample: int = 0, optional: bool = False
    ) -> Completion:
        """Sample 0 is the likeliest reply; the others are drawn at temperature 1."""
        completion = await ctx.call(
            Complete(
                model=self.name,
                asker=self.role,
                name=question.prompt.stem,
                turns=question.turns(self.images),
                schema=json.dumps(question.schema),
                temperature=1.0 if sample else 0.0,
                choice=choice,
                sample=sample,
                optional=optional,
            )
        )
        if completion.overflow:
            raise TooLongError(
                f"the {question.prompt.stem} prompt does not fit the context of {self.name}. "
                f"Serve it with a longer context, or lower llm.{self.role}_tokens."
            )
        return completion


async def fitting(
    items: Sequence[T],
    attempt: Callable[[Sequence[T]], Awaitable[R]],
    too_much: tuple[type[Exception], ...] = (TooLongError,),
) -> R:
    """Calls `attempt` with as many of the first items as fit, and with at least one if there is one."""
    while True:
        try:
            return await attempt(items)
        except too_much:
            if len(items) <= 1:
                raise
            items = items[: len(items) * 2 // 3]


@functools.cache
def _templates(file: Path) -> list[string.Template]:
    return [string.Template(part) for part in file.read_text(encoding="utf-8").split(_DIVIDER)]


# Schemas stay inside what both vLLM's xgrammar and OpenAI's strict mode accept.


def schema_of(kind: object) -> Schema:
    """Of a type made of structs, lists, literals, text and whole numbers. Every field is required."""
    return _schema(inspect.type_info(kind))


def at_most(count: int) -> msgspec.Meta:
    """Bounds a list in the schema alone, so that a longer reply can still be read."""
    return msgspec.Meta(extra_json_schema={"maxItems": count})


def _schema(kind: inspect.Type) -> Schema:
    match kind:
        case inspect.StructType():
            return record(**{field.name: _schema(field.type) for field in kind.fields})
        case inspect.ListType():
            return several(_schema(kind.item_type), _LONGEST_LIST)
        case inspect.Metadata():
            return _schema(kind.type) | (kind.extra_json_schema or {})
        case inspect.LiteralType():
            return one_of(map(str, kind.values))
    return {"type": {inspect.StrType: "string", inspect.IntType: "integer"}[type(kind)]}


def record(**fields: Schema) -> Schema:
    return {"type": "object", "properties": fields, "required": list(fields), "additionalProperties": False}


def several(item: Schema, most: int, least: int = 0) -> Schema:
    return {"type": "array", "items": item, "minItems": least, "maxItems": most}


def words(most: int, least: int = 0) -> Schema:
    return {"type": "string", "maxLength": most} | ({"minLength": least} if least else {})


def one_of(values: Iterable[str]) -> Schema:
    return {"type": "string", "enum": list(values)}


def number_up_to(count: int) -> Schema:
    return {"type": "integer", "enum": list(range(1, count + 1))}
