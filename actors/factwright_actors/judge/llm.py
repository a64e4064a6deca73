"""The verdict, from a language model. Labels are lettered, so that one token's probabilities cover them all."""

import collections
import functools
import math
import string
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import msgspec
from msgspec.structs import replace

from factwright_actors.common import entailment, pictures, rendering
from factwright_actors.common.fitting import RefusedError, TooLongError, fitting
from factwright_actors.common.prompting import Answer, Model, Question
from factwright_actors.common.schemas import one_of, record, schema_of
from factwright_actors.judge.reasoner import Opinion
from factwright_core.domain.dossiers import Dossier
from factwright_core.domain.labels import Label, Scheme
from factwright_core.domain.results import Evidence, Notice
from factwright_core.errors import ClaimBudgetError
from factwright_core.runtime.context import Context
from factwright_core.runtime.tasks import together

_PROMPTS = Path(__file__).parent / "prompts"
_TRUE, _FALSE = "The claim is true.", "The claim is false."
_SURE = 0.8
_TOO_MUCH = TooLongError, ClaimBudgetError


class _Reply(msgspec.Struct):
    rationale: str
    question: str
    label: str


@dataclass(frozen=True)
class LlmJudge:
    model: Model
    samples: int
    by_vote: bool
    """Draw every reply at temperature 1 and count them, even where log-probabilities are to be had."""
    reads_back: bool
    """Have NLI read the rationale. A rescore goes without, since that would set its pace on any machine with no GPU."""

    async def weigh(self, ctx: Context, dossier: Dossier, scheme: Scheme, may_ask: bool) -> Opinion:
        lettered = dict(zip(string.ascii_uppercase, scheme.labels, strict=False))
        schema = record(rationale=schema_of(str), question=schema_of(str), label=one_of(lettered))
        fields = {
            "labels": "\n".join(f"{letter}: {x.name}. {x.description}" for letter, x in lettered.items()),
            "letters": "; ".join(f"{letter} for {x.name}" for letter, x in lettered.items()),
            "asking": "You may send one question back." if may_ask else 'No question can be sent: leave it "".',
        }

        async def ask(dossier: Dossier, kept: Sequence[Evidence]) -> tuple[list[Evidence], Question, Answer]:
            seen = [item for item in dossier.evidence if item in kept]
            shown = pictures.with_those_of_pages(dossier.media, seen)
            question = Question(_PROMPTS / "judge.md", schema, {**fields, "dossier": _dossier(dossier, seen)}, shown)
            if self.by_vote:
                return seen, question, await self.model.complete(ctx, question, sample=self.samples)
            return seen, question, await self.model.complete(ctx, question, choice="label")

        cited = {name for check in dossier.checks for name in check.evidence}
        most_useful_first = sorted(dossier.evidence, key=lambda item: item.id not in cited)
        notices = []
        try:
            fitted = await fitting(most_useful_first, functools.partial(ask, dossier), _TOO_MUCH)
        except RefusedError:
            fitted = await fitting(most_useful_first, functools.partial(ask, _without_notes(dossier)), _TOO_MUCH)
            notices.append(self.model.refusal_notice("the researchers' notes"))
        notices += [self.model.refusal_notice(rendering.name_of(item)) for item in fitted.refused]
        seen, question, first = fitted.reply

        replies = [msgspec.json.decode(first.text, type=_Reply)]
        # Log-probabilities may be taken before the schema is applied, so they can hold other letters.
        odds = {letter: math.exp(x) for letter, x in first.choices.items() if letter in lettered and x > -700}
        weights: dict[str, float] = odds
        asked = replies[0].question.strip() if may_ask else ""
        if not odds:
            drawn = await together(self._draw(ctx, question, n) for n in range(1, 1 if asked else self.samples))
            replies += filter(None, drawn)
            weights = dict(collections.Counter(reply.label for reply in replies))
        letters = {label.name: letter for letter, label in lettered.items()}
        best = letters[scheme.likeliest({lettered[letter].name: weight for letter, weight in weights.items()})]
        reply = next((x for x in replies if x.label == best), replies[0])
        shares = {lettered[x].name: weights.get(x, 0) / sum(weights.values()) for x in (best, *lettered)}
        if reply.label != best or (self.reads_back and await _argues_against(ctx, reply.rationale, lettered[best])):
            notices.append(Notice("rationale_disagrees", "The rationale and the label disagree. Trust neither unread."))
        own = {media.name for media in dossier.media}
        shown = sum(name in own for name, _ in first.seen)
        if shown < (stills := sum(len(media.stills) for media in dossier.media)):
            notices.append(Notice("pictures_unseen", f"The judge saw {shown} of the {stills} pictures and key frames."))
        return Opinion(
            probabilities=shares,
            rationale=reply.rationale.strip(),
            basis="logprobs" if odds else "samples",
            seen=seen,
            set_aside=len(fitted.refused),
            notices=notices,
            question=asked,
        )

    async def _draw(self, ctx: Context, question: Question, sample: int) -> _Reply | None:
        try:
            return msgspec.json.decode((await self.model.complete(ctx, question, sample=sample)).text, type=_Reply)
        except (ClaimBudgetError, RefusedError, TooLongError):
            return None


def _without_notes(dossier: Dossier) -> Dossier:
    return replace(dossier, reading=None, checks=(), reports=(), queries=())


def _dossier(dossier: Dossier, evidence: Sequence[Evidence]) -> str:
    return rendering.sections(
        {
            "": rendering.claim(dossier.claim, dossier.reading),
            "Evidence": rendering.evidence(evidence, context=True) or "None has been found.",
            "Checks": rendering.checks(dossier.checks),
            "The researcher's reports": rendering.reports(dossier.reports),
            "Searches made": rendering.fenced_lines("searches", dossier.queries),
        }
    )


async def _argues_against(ctx: Context, rationale: str, label: Label) -> bool:
    """Whether the NLI encoder reads the rationale as reaching a conclusion that the label rules out."""
    if label.mixed:  # its rationale rightly grants a part of the claim
        return False
    ruled_out = [_FALSE] if label.value > 0 else [_TRUE] if label.value < 0 else [_TRUE, _FALSE]
    readings = await together(entailment.entail(ctx, conclusion, True, [rationale]) for conclusion in ruled_out)
    return any(reading.support >= _SURE for (reading,) in readings)
