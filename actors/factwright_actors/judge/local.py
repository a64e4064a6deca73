"""The verdict, from the local reasoner's assessment of each statement. Weak evidence gives "unknown"."""

from collections.abc import Sequence
from dataclasses import dataclass

from msgspec.structs import replace

from factwright_actors.common import ledger
from factwright_actors.judge.reasoner import Opinion
from factwright_actors.weighing import odds, reading, wording
from factwright_actors.weighing.assessment import Assessment, assess
from factwright_core.domain import ratings
from factwright_core.domain.dossiers import Dossier
from factwright_core.domain.labels import Label, Scheme
from factwright_core.domain.ratings import Meaning
from factwright_core.domain.results import EVIDENCE_ID, Evidence, Stance
from factwright_core.messages import vectors
from factwright_core.messages.encoders import Embed, Rerank
from factwright_core.runtime.context import Context
from factwright_core.settings import Settings


@dataclass(frozen=True)
class LocalJudge:
    settings: Settings

    async def weigh(self, ctx: Context, dossier: Dossier, scheme: Scheme, may_ask: bool) -> Opinion:
        dossier = await _scored(ctx, dossier)
        evidence = await reading.read(ctx, self.settings, dossier.claim, dossier.evidence)
        found = assess(dossier := replace(dossier, evidence=tuple(evidence)))
        rationale = _rationale(found, dossier)
        seen = _worth_showing(dossier, found, rationale)
        return Opinion(
            probabilities=spread(scheme, odds.of_claim([x.odds for x in found])),
            rationale=rationale,
            basis="entailment",
            seen=seen,
            set_aside=len(evidence) - len(seen),
        )


async def _scored(ctx: Context, dossier: Dossier) -> Dossier:
    """Gives a language model's quotes the encoders' scores. It also cites what bears on the claim only at a remove,
    in which NLI would find contradictions."""
    if not (cited := [x for x in dossier.evidence if x.url and x.stance and x.bearing is None and not x.is_copy]):
        return dossier
    claim, texts = dossier.claim.text, tuple(item.in_context for item in cited)
    (target,) = vectors.unpack(await ctx.call(Embed(texts=(claim,), query=True)))
    closeness = vectors.unpack(await ctx.call(Embed(texts=texts))).astype(float) @ target
    bearings = await ctx.call(Rerank(query=claim, texts=texts))
    scored = {
        item: replace(item, relevance=round(min(max(near, 0), 1), 3), bearing=bearing)
        for item, near, bearing in zip(cited, closeness.tolist(), bearings, strict=True)
    }
    return replace(dossier, evidence=tuple(scored.get(item, item) for item in dossier.evidence))


def spread(scheme: Scheme, found: odds.Odds) -> dict[str, float]:
    """Where a scheme has several labels for one side, the surer verdict gets the stronger."""
    shares = dict.fromkeys((label.name for label in scheme.labels), 0.0)

    def give(share: float, labels: Sequence[Label], value: float, meaning: Meaning) -> None:
        """Labels of one value cannot be told apart here, so one of them stands for all."""
        gap = min(abs(label.value - value) for label in labels)
        nearest: dict[float, Label] = {}
        for label in sorted(labels, key=lambda label: ratings.meaning(label.name) != meaning):
            if abs(label.value - value) == gap:
                nearest.setdefault(label.value, label)
        for label in nearest.values():
            shares[label.name] += share / len(nearest)

    plain, mixed = [x for x in scheme.labels if not x.mixed] or scheme.labels, [x for x in scheme.labels if x.mixed]
    give(found.true, [x for x in plain if x.value > 0] or scheme.labels, found.true, "true")
    give(found.false, [x for x in plain if x.value < 0] or scheme.labels, -found.false, "false")
    give(found.mixed, mixed or [x for x in plain if x.value < 0], 0, "partly true")
    give(found.disputed, [x for x in mixed if not x.value] or plain, 0, "unproven")
    give(found.unknown, plain, 0, "unproven")
    return shares


def _worth_showing(dossier: Dossier, found: Sequence[Assessment], rationale: str) -> list[Evidence]:
    """What bears on the claim, each with its stance. So does what a language model chose or a person supplied, and
    all about media."""
    stances: dict[str, Stance] = {vote.item.id: "context" for x in found for vote in x.background}
    stances |= {vote.item.id: vote.stance for x in found for vote in x.backing}
    stances |= {vote.item.id: vote.stance for x in found for vote in x.opposing}
    cited = {*EVIDENCE_ID.findall(rationale), *(name for check in dossier.checks for name in check.evidence)}
    return [
        replace(item, stance=stances.get(item.id, "context" if item.readings else item.stance))
        for item in dossier.evidence
        if item.id in stances or item.id in cited or any((item.takeaway, item.supplied, item.media, item.url is None))
    ]


def _rationale(found: Sequence[Assessment], dossier: Dossier) -> str:
    if not found:
        return "This asks a question, and claims nothing. Give the statement to check."
    if not any(map(wording.cited, found)) and (untraced := ledger.untraced(dossier)):
        return f"No page that carries {' or '.join(untraced)} was found, so what it shows is not established."
    if not any(x.sided or x.background for x in found):
        return "No evidence that bears on the claim was found."
    if len(found) == 1:
        return wording.account(found[0], "The claim")
    return " ".join(wording.account(x, f"“{x.statement.words.rstrip('.')}”") for x in found)
