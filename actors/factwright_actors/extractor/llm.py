"""The claims in an input, rewritten by a language model. It points to sentences by number, and so cannot misquote."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated

import msgspec

from factwright_actors.common import rendering
from factwright_actors.common.fitting import RefusedError, TooLongError
from factwright_actors.common.prompting import Model, Question
from factwright_actors.common.schemas import at_most, schema_of
from factwright_actors.extractor.reasoner import Candidate
from factwright_actors.extractor.sentences import Sentence
from factwright_core.domain.extraction import Kind, Material
from factwright_core.domain.results import Notice
from factwright_core.errors import ClaimBudgetError, ModelError
from factwright_core.runtime.context import Context
from factwright_core.runtime.tasks import together

_PROMPT = Path(__file__).parent / "prompts" / "extract.md"
_STRETCH = 8_000
"""Characters for one call: about ten minutes of speech."""
_OPENING, _LEAD_IN = 3, 4
"""Sentences from the start of the input, and from just before a stretch, that are shown with it."""
_MOST_CLAIMS, _LONGEST_QUOTE = 16, 6
_HALVINGS = 3
_FORMS = {
    "typed": "as typed or pasted",
    "title": "the title",
    "page": "the text of a page or document",
    "lettering": "read in a picture by OCR, which makes slips",
    "speech": "speech, transcribed with slips",
}


class _Claim(msgspec.Struct):
    first: int
    last: int
    claim: str
    kind: Kind
    reason: str
    speaker: str
    about_media: bool
    worth: int
    again: list[int]


class _Reply(msgspec.Struct):
    gist: str
    claims: Annotated[list[_Claim], at_most(_MOST_CLAIMS)]


@dataclass(frozen=True)
class LlmExtractor:
    model: Model

    def merges(self, said: Sequence[Sentence]) -> bool:
        return len(list(_stretches(said))) == 1

    async def find(
        self, ctx: Context, material: Material, said: Sequence[Sentence]
    ) -> tuple[list[Candidate], list[Notice]]:
        unread: list[tuple[range, Exception]] = []

        async def read(stretch: range, halvings: int = _HALVINGS) -> list[Candidate]:
            """What is too long, or is refused, is tried in halves."""
            try:
                reply = await self.model.ask(ctx, _question(material, said, stretch), _Reply)
            except (RefusedError, TooLongError, ClaimBudgetError) as error:
                if len(stretch) > 1 and halvings and not isinstance(error, ClaimBudgetError):
                    halves = stretch[: len(stretch) // 2], stretch[len(stretch) // 2 :]
                    return [x for half in halves for x in await read(half, halvings - 1)]
                unread.append((stretch, error))
                return []
            return [found for x in reply.claims if (found := _candidate(x, material, said, stretch))]

        if not (said or material.media):
            return [], []
        found = [candidate for some in await together(map(read, _stretches(said))) for candidate in some]
        unread.sort(key=lambda pair: pair[0].start)
        if unread and sum(len(stretch) for stretch, _ in unread) == len(said):
            raise ModelError(str(unread[0][1]))
        return found, [
            Notice("partly_read", f"{len(x)} sentences were not read, from {said[x.start].place}: {error}")
            for x, error in unread
        ]


def _stretches(said: Sequence[Sentence]) -> Iterator[range]:
    start = size = 0
    for number, sentence in enumerate(said):
        if (size := size + len(sentence.words)) > _STRETCH:
            yield range(start, number)
            start, size = number, len(sentence.words)
    yield range(start, len(said))


def _question(material: Material, said: Sequence[Sentence], stretch: range) -> Question:
    before = sorted({*range(min(_OPENING, stretch.start)), *range(max(0, stretch.start - _LEAD_IN), stretch.start)})
    known = [
        f"Made or published on {material.date}." if material.date else "Its date is not known.",
        f"It comes from: {material.claimant}" if material.claimant else "",
        f"It comes with: {', '.join(x.name for x in material.media)}." if material.media else "",
    ]
    situation = {
        "": rendering.fenced_lines("about", filter(None, known)),
        "Earlier in it, only so that you can tell who and what is meant": rendering.fenced_lines(
            "earlier", (_spoken(said[n]) for n in before)
        ),
        "Find the claims in this": "\n".join(_numbered(said, stretch))
        or "There are no words, but for any in the pictures.",
    }
    shown = () if stretch.start else material.media
    return Question(_PROMPT, schema_of(_Reply), {"situation": rendering.sections(situation)}, shown)


def _numbered(said: Sequence[Sentence], stretch: range) -> Iterator[str]:
    for part in dict.fromkeys(said[n].part for n in stretch):
        lines = (f"{n + 1}. {_spoken(said[n])}" for n in stretch if said[n].part is part)
        yield rendering.fence("input", "\n".join(lines), part=part.name, form=_FORMS[part.form])


def _spoken(sentence: Sentence) -> str:
    return f"[{sentence.speaker}] {sentence.words}" if sentence.speaker else sentence.words


def _candidate(found: _Claim, material: Material, said: Sequence[Sentence], stretch: range) -> Candidate | None:
    """None for a claim that it cannot point to, unless it has read it in a picture."""
    numbers = [n for n in stretch if found.first <= n + 1 <= max(found.first, found.last)][:_LONGEST_QUOTE]
    quoted = [said[n] for n in numbers]
    if not (claim := " ".join(found.claim.split())) or not (quoted or material.media):
        return None
    return Candidate(
        claim=claim,
        sentences=quoted,
        again=[said[n] for n in stretch if n + 1 in found.again and n not in numbers],
        kind=found.kind,
        worth=found.worth / 100,
        reason=found.reason.strip(),
        speaker=found.speaker.strip()[:300] or (quoted[0].speaker if quoted else None),
        about_media=found.about_media,
    )
