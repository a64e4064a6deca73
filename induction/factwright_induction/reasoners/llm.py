"""Learning with a language model."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

import msgspec

from factwright_actors.common import rendering
from factwright_actors.common.fitting import TooLongError, fitting, unrefused
from factwright_actors.common.prompting import Model, Question
from factwright_actors.common.schemas import Schema, one_of, record, schema_of, several
from factwright_core.domain.blueprints import Blueprint
from factwright_core.runtime.context import Context
from factwright_core.settings.sections import LearnSettings
from factwright_induction.articles.bodies import Body
from factwright_induction.articles.files import Article, Medium
from factwright_induction.fingerprints import cues
from factwright_induction.fingerprints.fingerprint import Case, Fingerprint, Profile, Step, without_topic
from factwright_induction.fingerprints.methods import CLAIM_TYPES, OTHER, TOOLS, evidence_kinds, methods
from factwright_induction.reasoners.interface import Draft, Lesson
from factwright_induction.synthesis import blueprint_form

T = TypeVar("T")

PROMPTS = Path(__file__).parents[1] / "prompts"

_STEPS, _NEW_LESSONS, _LESSONS_KEPT = 5, 3, 8
_USUAL_SECTIONS = 8
_LEAST_READ = 500
_MOST_BLUEPRINTS = 100


class _FingerprintReply(msgspec.Struct):
    claim_type: str
    medium: Medium
    steps: list[Step]
    evidence: list[str]


class _Groups(msgspec.Struct):
    groups: list[list[int]]


class _Description(msgspec.Struct):
    name: str
    description: str


class _Contrasted(msgspec.Struct):
    procedures: list[_Description]


class _Lesson(msgspec.Struct):
    claim_type: str
    lesson: str


class _Folded(msgspec.Struct):
    lessons: list[_Lesson]


class _Consolidated(msgspec.Struct):
    lessons: list[str]


@dataclass(frozen=True)
class LlmLearner:
    model: Model
    settings: LearnSettings

    async def fingerprint(self, ctx: Context, article: Article, body: Body) -> Fingerprint:
        language, limit = cues.language_of(body.text), min(self.settings.article_characters, len(body.text))
        step = record(how=schema_of(str), action=one_of([*methods(), OTHER]), decisive=schema_of(bool))
        schema = record(
            claim_type=one_of(CLAIM_TYPES),
            medium=one_of(("none", "image", "video")),
            steps=several(step, most=_STEPS),
            evidence=several(one_of(evidence_kinds()), most=3),
        )
        claim = rendering.fence("claim", article.statement or "Not given.")
        while True:
            shown = rendering.fence("article", cues.abridged(body.text, language, limit))
            try:
                reply = await self._ask(ctx, "fingerprint", schema, _FingerprintReply, claim=claim, article=shown)
            except TooLongError:
                if (limit := limit // 2) < _LEAST_READ:
                    raise
            else:
                return Fingerprint(
                    claim_type=reply.claim_type,
                    medium=reply.medium if article.medium == "none" else article.medium,
                    steps=_steps([step for step in reply.steps if step.action != OTHER], article),
                    evidence=tuple(dict.fromkeys(reply.evidence)),
                    sources=body.sources,
                    language=language,
                    unlisted=tuple(filter(None, (_told(step) for step in reply.steps if step.action == OTHER))),
                )

    async def synthesise(self, ctx: Context, profile: Profile, representatives: Sequence[Case]) -> Draft:
        shares = rendering.bullets(
            f"{action}: used in {share:.0%}, decisive in {profile.decisive.get(action, 0):.0%}"
            for action, share in profile.used.items()
        )

        async def ask(cases: Sequence[Case]) -> blueprint_form.Reply:
            schema = blueprint_form.schema()
            return await self._ask(ctx, "synthesise", schema, blueprint_form.Reply, shares=shares, cases=_cases(cases))

        return blueprint_form.draft((await fitting(representatives, ask)).reply, profile)

    async def alike(self, ctx: Context, drafts: Sequence[Draft], profiles: Sequence[Profile]) -> list[list[int]]:
        schema = record(groups=several(several(schema_of(int), most=12), most=12))

        async def ask(shown: Sequence[int]) -> _Groups:
            listing = "\n".join(
                rendering.fence("blueprint", _outline(drafts[n].blueprint), number=n + 1, mostly=profiles[n].name)
                for n in shown
            )
            return await self._ask(ctx, "merge", schema, _Groups, blueprints=listing)

        asked = await fitting(range(len(drafts)), ask)
        return [[number - 1 for number in group if number - 1 in asked.kept] for group in asked.reply.groups]

    async def contrast(self, ctx: Context, blueprints: Sequence[Blueprint]) -> list[str]:
        schema = record(
            procedures=several(record(name=schema_of(str), description=schema_of(str)), most=_MOST_BLUEPRINTS)
        )

        async def ask(shown: Sequence[Blueprint]) -> _Contrasted:
            listing = "\n".join(rendering.fence("blueprint", _outline(x), name=x.name) for x in shown)
            return await self._ask(ctx, "contrast", schema, _Contrasted, blueprints=listing)

        said = {x.name.strip(): x.description for x in (await fitting(blueprints, ask)).reply.procedures}
        return [blueprint_form.unless_placeholder(said.get(blueprint.name, "")) for blueprint in blueprints]

    async def fold(self, ctx: Context, lessons: Sequence[Lesson], batch: Sequence[Case]) -> list[Lesson]:
        types = {case.fingerprint.claim_type for case in batch}
        schema = record(
            lessons=several(record(claim_type=one_of(CLAIM_TYPES), lesson=schema_of(str)), most=_NEW_LESSONS)
        )

        async def ask(known: Sequence[Lesson]) -> _Folded:
            strategy = rendering.bullets(f"{lesson.claim_type}: {lesson.text}" for lesson in known)

            async def about(cases: Sequence[Case]) -> _Folded:
                return await self._ask(ctx, "fold", schema, _Folded, strategy=strategy, cases=_cases(cases))

            return (await unrefused(batch, about)).reply

        said = (await fitting([lesson for lesson in lessons if lesson.claim_type in types], ask)).reply.lessons
        taught = [x for x in said if x.claim_type in types][:_NEW_LESSONS]
        return [Lesson(x.claim_type, blueprint_form.unless_placeholder(x.lesson)) for x in taught]

    async def consolidate(self, ctx: Context, lessons: Sequence[Lesson]) -> list[Lesson]:
        kind, most = lessons[0].claim_type, min(_LESSONS_KEPT, len(lessons))
        schema = record(lessons=several(schema_of(str), most=_LESSONS_KEPT, least=1))
        reply = await self._ask(
            ctx,
            "consolidate",
            schema,
            _Consolidated,
            about=CLAIM_TYPES[kind],
            lessons=rendering.bullets(lesson.text for lesson in lessons),
            words=str(self.settings.strategy_words // _USUAL_SECTIONS),
        )
        return [Lesson(kind, blueprint_form.unless_placeholder(text)) for text in reply.lessons[:most]]

    async def _ask(self, ctx: Context, prompt: str, schema: Schema, reply: type[T], /, **fields: str) -> T:
        vocabulary = {
            "types": rendering.bullets(f"{name}: {about}" for name, about in CLAIM_TYPES.items()),
            "actions": rendering.bullets(f"{name}: {method.label}" for name, method in methods().items()),
            "tools": rendering.bullets(f"{name}: {use}" for name, use in TOOLS.items()),
        }
        return await self.model.ask(ctx, Question(PROMPTS / f"{prompt}.md", schema, vocabulary | fields), reply)


def _steps(said: Sequence[Step], article: Article) -> tuple[Step, ...]:
    """Each action once, the decisive ones first. If none is called decisive, the last settled it."""
    decisive = {step.action for step in said if step.decisive} or {step.action for step in said[-1:]}
    steps = []
    for action in dict.fromkeys(step.action for step in said):
        how = " ".join(dict.fromkeys(_told(step) for step in said if step.action == action)).strip()
        steps.append(Step(action=action, decisive=action in decisive, how=how, gist=without_topic(how, article)))
    return tuple(sorted(steps, key=lambda step: not step.decisive)[:_STEPS])


def _told(step: Step) -> str:
    return blueprint_form.unless_placeholder(step.how)


def _cases(cases: Sequence[Case]) -> str:
    def told(case: Case) -> str:
        steps = [f"{x.action}{' (decisive)' if x.decisive else ''}: {x.how}" for x in case.fingerprint.steps]
        lines = [f"Claim: {case.statement[:300]}", *steps, *(f"{OTHER}: {how}" for how in case.fingerprint.unlisted)]
        return rendering.fence("case", "\n".join(lines), type=case.fingerprint.claim_type)

    return "\n".join(map(told, cases))


def _outline(blueprint: Blueprint) -> str:
    return "\n".join([blueprint.description, *(f"Check: {check.description}" for check in blueprint.required_checks)])
