"""The planner's decisions, made by a language model."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Literal, TypeVar

import msgspec

from factwright_actors.common import rendering
from factwright_actors.common.fitting import RefusedError, fitting
from factwright_actors.common.prompting import Model, Question
from factwright_actors.common.schemas import at_most, schema_of
from factwright_actors.planner.reasoner import Opening, Position, Review
from factwright_core.domain.blueprints import FINALIZE, Action, Blueprint
from factwright_core.domain.dossiers import Dossier
from factwright_core.domain.results import Check, Evidence
from factwright_core.runtime.context import Context

T = TypeVar("T")

_PROMPTS = Path(__file__).parent / "prompts"
_QUESTIONS, _TASKS = 4, 3


class _Opening(msgspec.Struct):
    reading: str
    ambiguous: str
    questions: Annotated[list[str], at_most(_QUESTIONS)]
    advice: str
    procedure: str


class _Line(msgspec.Struct):
    id: str
    evidence: list[str]
    status: Literal["supported", "refuted", "unclear"]


class _Task(msgspec.Struct):
    agent: Literal["search", "media"]
    task: str


class _Review(msgspec.Struct):
    thought: str
    checks: list[_Line]
    next: str
    tasks: Annotated[list[_Task], at_most(_TASKS)]


@dataclass(frozen=True)
class LlmPlanner:
    model: Model
    strategy: str

    async def open(self, ctx: Context, dossier: Dossier, candidates: Sequence[Blueprint]) -> Opening:
        choice = "\n".join(map(_advertise, candidates)) if len(candidates) > 1 else ""
        situation = rendering.sections({"Procedures": choice, "": rendering.claim(dossier.claim)})
        question = Question(_PROMPTS / "opening.md", schema_of(_Opening), self._fields(situation), dossier.media)
        try:
            said = await self._ask(ctx, question, _Opening)
        except RefusedError:
            return Opening(blueprint=candidates[-1], notices=(self.model.refusal_notice("to plan the check"),))
        if said is None:
            return Opening(blueprint=candidates[-1])
        unclear = f"Ambiguous: {said.ambiguous.strip()}" if said.ambiguous.strip() else ""
        questions = list(dict.fromkeys(filter(None, map(str.strip, said.questions))))[:_QUESTIONS]
        return Opening(
            blueprint=next((x for x in candidates if x.name == said.procedure.strip()), candidates[-1]),
            reading=f"{said.reading.strip()} {unclear}".strip() or None,
            checks=[Check(id=f"q{n}", description=asked) for n, asked in enumerate(questions, 1)],
            advice=said.advice.strip(),
        )

    def worth_searching(self, dossier: Dossier) -> bool:
        return True

    async def review(self, ctx: Context, dossier: Dossier, at: Position, stale: bool) -> Review | None:
        # A search agent that reports has kept the ledger. After the local one, it is brought up to date at the end.
        if not at.has_choice and not (stale and at.ends and not dossier.reports):
            return None
        if dossier.checks and not dossier.open_checks and not stale and (way := at.way_out):
            return Review(next=way)  # all that it could say is that the work is done

        async def ask(evidence: Sequence[Evidence]) -> _Review | None:
            situation = {
                "": rendering.claim(dossier.claim, dossier.reading),
                "Evidence": rendering.evidence(evidence) or "None has been found.",
                "Checks": rendering.checks(dossier.checks),
                "The researcher's reports": rendering.reports(dossier.reports),
                "Searches made": rendering.fenced_lines("searches", dossier.queries),
                "Next steps": _options(at),
            }
            question = Question(_PROMPTS / "review.md", schema_of(_Review), self._fields(rendering.sections(situation)))
            return await self._ask(ctx, question, _Review)

        try:
            fitted = await fitting(dossier.evidence, ask)
        except RefusedError:
            return Review(next=None, notices=(self.model.refusal_notice("to review the evidence"),))
        notices = tuple(self.model.refusal_notice(rendering.name_of(item)) for item in fitted.refused)
        if (said := fitted.reply) is None:
            return Review(next=None, notices=notices)
        tasks = tuple(
            Action(action="web_search" if x.agent == "search" else "media", intent=x.task.strip())
            for x in said.tasks[:_TASKS]
            if x.task.strip()
        )
        way = said.next.strip()
        return Review(
            checks=[Check(id=x.id, status=x.status, evidence=tuple(x.evidence)) for x in said.checks],
            next=way if way in at.ways or (tasks and way != FINALIZE) else None,
            tasks=tasks or None,
            notices=notices,
        )

    def _fields(self, situation: str) -> dict[str, str]:
        strategy = f"Follow this strategy where it applies.\n\n{self.strategy}" if self.strategy else ""
        return {"strategy": strategy, "situation": situation}

    async def _ask(self, ctx: Context, question: Question, reply: type[T]) -> T | None:
        text = await self.model.attempt(ctx, question)
        return msgspec.json.decode(text, type=reply) if text else None


def _options(at: Position) -> str:
    options, finishing = [], ["no further work could change the verdict"]
    for step in at.node.transition if at.ways else ():
        if node := at.blueprint.verification_graph.node(step.to):
            suggested = " ".join(f"{x.intent} {x.query_guidance}" for x in node.actions).strip()
            options.append(f"{step.to}: if {step.condition}." + (f" Suggested: {suggested}" if suggested else ""))
        else:
            finishing.insert(0, step.condition)
    return rendering.bullets([*options, f"{FINALIZE}: if {', or '.join(finishing)}."])


def _advertise(blueprint: Blueprint) -> str:
    lines = [f"{blueprint.name}: {blueprint.description}"]
    for heading, hints in (
        ("Suits", blueprint.selector_hints.positive),
        ("Not for", blueprint.selector_hints.negative),
    ):
        if items := [
            *(name.replace("_", " ") for name in hints.features),
            *(f"“{x}”" for x in hints.examples),
        ]:
            lines.append(f"  {heading}: {'; '.join(items)}")
    return "\n".join(lines)
