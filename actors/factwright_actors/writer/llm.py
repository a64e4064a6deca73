"""What a language model is asked: to draft, to verify and to repair. It cites by number and never types a URL."""

import dataclasses
import re
import typing
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Literal

import msgspec
from msgspec.structs import replace

from factwright_actors.common import rendering
from factwright_actors.common.fitting import fitting
from factwright_actors.common.prompting import Model, Question
from factwright_actors.common.schemas import at_most, schema_of
from factwright_actors.writer import exact_checks
from factwright_actors.writer.draft import CLAIM, Brief, Kind, Line, Part, Review, Role
from factwright_core.domain.results import EVIDENCE_ID
from factwright_core.runtime.context import Context

_PROMPTS = Path(__file__).parent / "prompts"
_TYPED_CITATION = re.compile(r"\s*(?:\(\s*sources?\s*[:\d](?:[^()]|\([^()]*\))*\)|\[(?:sources? )?[ES\d, ]+\])", re.I)
_MOST_LINES = 64
_MEANS = {
    "true": "its main point is right, and nothing that matters is missing",
    "mostly true": "its main point is right, but a detail is off or needs explaining",
    "half true": "it is right in one sense or part, and leaves out or gets wrong as much",
    "partly true": "some of it is right, and some is not",
    "misleading": "it has facts in it, but leaves a false impression",
    "mostly false": "it has a grain of truth, but its main point is wrong",
    "false": "its main point is wrong",
    "unproven": "the evidence does not settle it",
}


class _Line(msgspec.Struct, frozen=True):
    number: int
    kind: Kind
    sources: list[int]
    rests_on: list[int]
    sums: Annotated[list[str], at_most(4)]
    text: str


class _Draft(msgspec.Struct):
    claim: Annotated[list[_Line], at_most(4)]
    evidence: Annotated[list[Annotated[list[_Line], at_most(6)]], at_most(8)]
    unknown: Annotated[list[_Line], at_most(4)]
    reason: Annotated[list[_Line], at_most(2)]
    finding: Annotated[list[_Line], at_most(3)]
    headline: str


class _Repairs(msgspec.Struct):
    sentences: Annotated[list[_Line], at_most(_MOST_LINES)]


class _Checked(msgspec.Struct):
    number: int
    note: str
    holds: bool
    idle: list[int]
    role: Role


class _Review(msgspec.Struct):
    sentences: Annotated[list[_Checked], at_most(_MOST_LINES)]
    reason: str
    rating: Literal["borne out", "thin", "contradicted"]


@dataclass(frozen=True)
class LlmWriter:
    ctx: Context
    model: Model

    async def draft(self, brief: Brief) -> tuple[Brief, list[Line]]:
        """Also gives the brief as the model saw it, which lacks any sources that it had no room for."""

        async def ask(numbers: Sequence[int]) -> tuple[Brief, list[Line]]:
            seen = dataclasses.replace(brief, sources={n: brief.sources[n] for n in (CLAIM, *numbers)})
            fields = _fields(seen) | {"notes": _notes(seen)}
            question = Question(_PROMPTS / "draft.md", schema_of(_Draft), fields)
            return seen, _lines(await self.model.ask(self.ctx, question, _Draft))

        return (await fitting([number for number in brief.sources if number != CLAIM], ask)).reply

    async def review(self, brief: Brief, lines: Sequence[Line]) -> Review:
        question = Question(_PROMPTS / "verify.md", schema_of(_Review), _fields(brief) | {"article": _article(lines)})
        reply = await self.model.ask(self.ctx, question, _Review)
        checked = {x.number: x for x in reply.sentences}
        faults = {x.number: "the verifier passed it over" for x in lines if x.number not in checked}
        faults |= {x.number: x.note.strip() or "the verifier rejected it" for x in checked.values() if not x.holds}
        roles, idle = {n: x.role for n, x in checked.items()}, {n: x.idle for n, x in checked.items()}
        return Review(faults, roles, reply.rating, reply.reason.strip(), idle)

    async def repair(self, brief: Brief, lines: Sequence[Line], faults: dict[int, str]) -> list[Line]:
        """New versions of lines. One without text is to be left out."""
        fields = _fields(brief) | {"article": _article(lines, faults)}
        reply = await self.model.ask(self.ctx, Question(_PROMPTS / "repair.md", schema_of(_Repairs), fields), _Repairs)
        old = {line.number: line for line in lines}
        return [_line(x, old[x.number], {n: n for n in old}) for x in reply.sentences if x.number in old]


def _lines(reply: _Draft) -> list[Line]:
    """Numbered anew, since a model may use a number twice."""
    headline = _Line(-1, "inference", [], [], [], reply.headline)
    parts: list[tuple[Part, list[_Line]]] = [("claim", reply.claim)]
    parts += [("evidence", paragraph) for paragraph in reply.evidence]
    parts += [
        ("unknown", reply.unknown),
        ("reason", reply.reason),
        ("finding", reply.finding),
        ("headline", [headline]),
    ]
    lines: list[Line] = []
    numbers: dict[int, int] = {}
    for paragraph, (part, written) in enumerate(parts):
        for said in written:
            place = Line(number=len(lines) + 1, kind=said.kind, text="", part=part, paragraph=paragraph)
            if (line := _line(said, place, numbers)).text:
                lines.append(line)
                numbers[said.number] = line.number
    return sorted(lines, key=lambda line: typing.get_args(Part).index(line.part))


def _line(said: _Line, place: Line, numbers: dict[int, int]) -> Line:
    """An inference that names nothing to rest on rests on all that was written before it."""
    rests_on = sorted({numbers[n] for n in said.rests_on if n in numbers and numbers[n] < place.number})
    if said.kind == "inference" and not rests_on and not said.sources:
        rests_on = list(range(1, place.number))
    return replace(
        place,
        kind=said.kind,
        text=_TYPED_CITATION.sub("", " ".join(said.text.split())).strip(),
        sources=tuple(dict.fromkeys(said.sources)),
        rests_on=tuple(rests_on),
        sums=tuple(filter(None, (x.partition("=")[0].strip() for x in said.sums))),
    )


def _fields(brief: Brief) -> dict[str, str]:
    from babel import Locale

    language, found = brief.claim.language or "en", brief.investigation
    searches = rendering.fenced_lines("searches", found.searches if found else ())
    not_found = rendering.fenced_lines("looked_for_in_vain", found.not_found if found else ())
    return {
        "language": Locale("en").languages.get(language, language),
        "rating": rendering.fence(
            "rating", brief.rating or "None has been given.", means=_MEANS.get(brief.rating or "")
        ),
        "sources": "\n".join(
            rendering.fence("claim" if n == CLAIM else "source", x.text, number=str(n), name=x.name, **x.facts)
            for n, x in sorted(brief.sources.items())
        ),
        "log": f"{searches}\n{not_found}".strip() or "We made no search. We have read only the sources above.",
    }


def _notes(brief: Brief) -> str:
    """The colleagues' work, with the numbers of sources in place of the ids of evidence."""
    if (found := brief.investigation) is None:
        return ""
    numbers = {item.id: number for number, source in brief.sources.items() for item in source.evidence}

    def renamed(words: str) -> str:
        return EVIDENCE_ID.sub(lambda x: f"source {numbers[x[0]]}" if x[0] in numbers else "our own work", words)

    noted = (f"source {numbers[x.id]}: {x.takeaway}" for x in found.evidence if x.takeaway and x.id in numbers)
    sums = (f"{x.quote} ({x.takeaway or 'no note'})" for x in found.evidence if x.kind == "calculation")
    return rendering.sections(
        {
            "How the claim was read": rendering.fence("reading", found.reading) if found.reading else "",
            "What was checked": renamed(rendering.checks(found.checks)),
            "The researcher's notes": rendering.fenced_lines("notes", noted),
            "The researcher's sums": rendering.fenced_lines("sums", sums),
            "The judge's reasons": rendering.fence("rationale", renamed(found.rationale)) if found.rationale else "",
        }
    )


def _article(lines: Sequence[Line], faults: dict[int, str] | None = None) -> str:
    return "\n".join(
        rendering.fence(
            "sentence",
            line.text,
            number=line.number,
            part=line.part,
            kind=line.kind,
            sources=", ".join(map(str, line.sources)),
            rests_on="the whole article" if line.part == "headline" else ", ".join(map(str, line.rests_on)),
            sums="; ".join(f"{expression} = {result}" for expression, result in exact_checks.results(line).items()),
            replaces_the_caveat=line.replaces,
            FAULT=(faults or {}).get(line.number),
        )
        for line in lines
    )
