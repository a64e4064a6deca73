"""What the media agent asks of a language model that can see. The local reasoner cannot, and has no counterpart."""

from collections.abc import Sequence
from pathlib import Path
from typing import TypeVar

import msgspec

from factwright_actors.common import pictures, rendering
from factwright_actors.common.fitting import TooLongError
from factwright_actors.common.prompting import Model, Question
from factwright_actors.common.schemas import schema_of
from factwright_actors.media.observations import observe
from factwright_core.domain.claims import Claim
from factwright_core.domain.dossiers import Dossier
from factwright_core.domain.media import Attachment
from factwright_core.domain.results import Evidence
from factwright_core.runtime.context import Context

T = TypeVar("T")

_PROMPTS = Path(__file__).parent / "prompts"


class _Description(msgspec.Struct):
    description: str
    agrees: str
    conflicts: str


class _Answer(msgspec.Struct):
    answer: str


async def describe(ctx: Context, model: Model, claim: Claim, media: Attachment) -> list[Evidence]:
    """It is told nothing that was found, so that its account is independent evidence."""
    question = Question(_PROMPTS / "describe.md", schema_of(_Description), {"claim": rendering.claim(claim)}, [media])
    if (said := await _look(ctx, model, question, _Description)) is None:
        return []
    parts = {
        "a vision model sees this": said.description,
        "Agrees with the claim": said.agrees,
        "Conflicts with the claim": said.conflicts,
    }
    return [observe(media, "description", " ".join(f"{name}: {x.strip()}" for name, x in parts.items() if x.strip()))]


async def answer(ctx: Context, model: Model, dossier: Dossier, known: Sequence[Evidence], asked: str) -> list[Evidence]:
    fields = {"claim": rendering.claim(dossier.claim), "question": rendering.fence("question", asked)}
    shown = pictures.with_those_of_pages(dossier.media, known)
    question = Question(_PROMPTS / "look.md", schema_of(_Answer), fields, shown)
    if (said := await _look(ctx, model, question, _Answer)) is None:
        return []
    return [observe(dossier.media[0], "answer", f"asked “{asked}”, a vision model says: {said.answer.strip()}")]


async def _look(ctx: Context, model: Model, question: Question, reply: type[T]) -> T | None:
    try:
        said = await model.complete(ctx, question, optional=True)
    except TooLongError:
        return None
    saw_it = any(name == question.media[0].name for name, _ in said.seen)
    return msgspec.json.decode(said.text, type=reply) if saw_it and said.text else None
