"""The judge turns a dossier into a verdict. It is the only agent that knows the label scheme."""

import re

from msgspec.structs import replace

from factwright_actors.common import ledger
from factwright_actors.common.prompting import Model
from factwright_actors.judge.llm import LlmJudge
from factwright_actors.judge.local import LocalJudge
from factwright_actors.judge.own import OwnJudge
from factwright_actors.judge.reasoner import JudgeReasoner, Opinion
from factwright_core.domain.blueprints import Action
from factwright_core.domain.dossiers import Dossier, Findings, Ruling
from factwright_core.domain.labels import Scheme
from factwright_core.domain.parts import is_own
from factwright_core.domain.results import CITATION, EVIDENCE_ID, Notice, Verdict
from factwright_core.errors import ClaimBudgetError
from factwright_core.messages.agents import Judge, Research
from factwright_core.runtime.context import Context
from factwright_core.settings.presets import LOCAL
from factwright_core.settings.setup import Setup


async def judge(ctx: Context, setup: Setup, task: Judge) -> Ruling:
    settings, dossier = setup.settings, task.dossier
    reasoner = reasoner_for(setup, task.judge, task.live)
    can_follow_up = (
        task.live and bool(dossier.queries) and not dossier.partial and settings.model_for("search") != LOCAL
    )
    opinion = await reasoner.weigh(ctx, _for_judging(dossier), task.scheme, can_follow_up and settings.llm.judge_asks)
    if not opinion.question:
        return _ruling(opinion, dossier, task.scheme)
    async with ctx.step("question") as step:
        asked = Action(action="web_search", intent=f"The judge has one question. Answer only that: {opinion.question}")
        findings = await step.call(Research(dossier=dossier, actions=(asked,)))
        answered = ledger.add(dossier, findings, settings.search.evidence)
        try:
            opinion, dossier = await reasoner.weigh(step, _for_judging(answered), task.scheme, False), answered
        except ClaimBudgetError as error:  # the first opinion stands
            dossier = ledger.add(dossier, Findings.cut_short(error), settings.search.evidence)
    return replace(_ruling(opinion, dossier, task.scheme), dossier=dossier)


def _for_judging(dossier: Dossier) -> Dossier:
    """An encoder's guess at a place is a lead for search, and noise to a judge."""
    return replace(dossier, evidence=tuple(item for item in dossier.evidence if item.topic != "place"))


def _ruling(opinion: Opinion, dossier: Dossier, scheme: Scheme) -> Ruling:
    shares, seen = opinion.probabilities, {item.id for item in opinion.seen}
    values = {label.name: label.value for label in scheme.labels}
    label = scheme.likeliest(shares)
    rationale = _with_real_citations(opinion.rationale, seen)

    notices = list(opinion.notices)
    if left_out := len(_for_judging(dossier).evidence) - len(seen) - opinion.set_aside:
        notices.append(Notice("evidence_trimmed", f"The judge had no room for the {left_out} least useful quotes."))
    if dossier.unexamined:
        notices.append(Notice("media_not_examined", "The claim's media was not examined."))
    elif values[label] > 0 and (names := ledger.untraced(dossier)):
        notices.append(Notice("origin_unknown", f"Nothing shows where {' and '.join(names)} came from."))
    if values[label] and not any(item.url or item.topic == "altered" for item in opinion.seen):
        notices.append(Notice("unsupported_by_evidence", "No evidence was found: this verdict is unsupported."))
    elif values[label] and not seen & set(EVIDENCE_ID.findall(rationale)):
        notices.append(Notice("uncited", "The rationale cites none of the evidence."))

    verdict = Verdict(
        label=label,
        score=scheme.expected(shares),
        probabilities={name: round(shares[name], 8) for name in values},
        rationale=rationale,
        basis=opinion.basis,
    )
    return Ruling(verdict=verdict, evidence=tuple(opinion.seen), notices=tuple(notices))


def reasoner_for(setup: Setup, name: str, live: bool) -> JudgeReasoner:
    if name == LOCAL:
        return LocalJudge(setup.settings)
    if is_own(name):
        return OwnJudge(name)
    llm = setup.settings.llm
    return LlmJudge(Model.of(setup, "judge", name), llm.judge_samples, llm.judge_basis == "samples", live)


def _with_real_citations(rationale: str, known: set[str]) -> str:
    def kept(citation: re.Match[str]) -> str:
        names = [name for name in EVIDENCE_ID.findall(citation[1]) if name in known]
        return f" [{', '.join(names)}]" if names else ""

    return CITATION.sub(kept, rationale).strip()
