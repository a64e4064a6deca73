"""What a language model is asked: for a draft, and for repairs. It names sources by number and never types a URL."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import msgspec

from factwright_actors.common import rendering
from factwright_actors.common.fitting import fitting
from factwright_actors.common.prompting import Model, Question
from factwright_actors.common.schemas import record, schema_of, several, words
from factwright_actors.writer.outline import Point
from factwright_core.domain.claims import Claim
from factwright_core.runtime.context import Context

_PROMPTS = Path(__file__).parent / "prompts"
LONGEST = 400
"""Characters of a sentence. A longer one is cut off there."""

_MOST_REPAIRS = 20
_LINE = record(sources=several(schema_of(int), 3, least=1), text=words(LONGEST))
_DRAFT = record(paragraphs=several(several(_LINE, 4, least=1), 5, least=1), conclusion=words(LONGEST))
_REPAIRS = record(sentences=several(words(LONGEST), _MOST_REPAIRS))


class Line(msgspec.Struct, frozen=True):
    sources: tuple[int, ...]
    text: str


class Draft(msgspec.Struct, frozen=True):
    paragraphs: list[list[Line]]
    conclusion: str


class _Repairs(msgspec.Struct):
    sentences: list[str]


@dataclass(frozen=True)
class Drafter:
    ctx: Context
    model: Model
    claim: Claim
    points: dict[int, Point]

    async def draft(self, rating: str) -> Draft:
        async def ask(numbers: Sequence[int]) -> Draft:
            fields = {"claim": rendering.claim(self.claim), "rating": rendering.fence("rating", rating)}
            return await self.model.ask(
                self.ctx, Question(_PROMPTS / "draft.md", _DRAFT, fields | self._shown(numbers)), Draft
            )

        return (await fitting(sorted(self.points, key=lambda number: -self.points[number].excerpt.score), ask)).reply

    async def repair(self, faults: Sequence[tuple[Line, str]]) -> list[str]:
        """A new sentence for each line, which comes with what is wrong with it."""
        faults = faults[:_MOST_REPAIRS]
        cited = {number for line, _ in faults for number in line.sources if number in self.points}
        listed = "\n".join(
            rendering.fence("sentence", line.text, sources=", ".join(map(str, line.sources)), fault=fault)
            for line, fault in faults
        )
        question = Question(
            _PROMPTS / "repair.md", _REPAIRS, {"sentences": listed, **self._shown(list(cited or self.points))}
        )
        return (await self.model.ask(self.ctx, question, _Repairs)).sentences

    def _shown(self, numbers: Sequence[int]) -> dict[str, str]:
        from babel import Locale

        language = self.claim.language or "en"
        sources = "\n".join(_source(number, self.points[number]) for number in sorted(numbers))
        return {"sources": sources, "language": Locale("en").languages.get(language, language)}


def _source(number: int, point: Point) -> str:
    document = point.excerpt.document
    return rendering.fence(
        "source",
        point.excerpt.passage,
        number=number,
        site=point.excerpt.name,
        title=document.title[:120],
        published=document.published,
        note=point.disputed and "repeats the claim: say who says so",
        carries=document.carries_media and "the claim's picture or video, with this caption",
    )
