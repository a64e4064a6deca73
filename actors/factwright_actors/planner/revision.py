"""The planner's part in a revision: it takes a person's changes into a finished dossier."""

from collections.abc import Collection, Iterator

from msgspec.structs import replace

from factwright_actors.common import ledger
from factwright_actors.planner.agent import reasoner_for
from factwright_actors.planner.reasoner import Position
from factwright_core.domain.blueprints import Action
from factwright_core.domain.dossiers import Dossier, Findings, Report
from factwright_core.domain.results import GAP, Check, Evidence
from factwright_core.errors import ClaimBudgetError
from factwright_core.messages.agents import Research, Revise
from factwright_core.runtime.context import Context
from factwright_core.settings.setup import Setup
from factwright_core.text import urls

_ASKED = "editors_question_"
_READ_THEM = (
    "Our editor has supplied the pages that are marked so. Cite all in them that bears on the claim, answer again any "
    "check that they change, and report. Search only if they cannot be understood without it."
)
_ANSWER_IT = (
    'Our editor asks: {check.description} Look only for that. Answer it as the check {check.id}, where "supported" '
    "also means that an open question has been answered. An answer may rest on evidence that is already kept: name its "
    "page, and do not cite it again. Answer other checks only if what you find changes them."
)


async def revise(ctx: Context, setup: Setup, task: Revise) -> Dossier:
    dossier, limit = _without(task.dossier, task.strike), setup.settings.search.evidence
    given = {urls.exact(page.url) for page in task.supplied}  # to give a page again is to take back what was struck
    struck = tuple(item for item in dossier.struck if urls.exact(item.url or "") not in given)
    dossier = replace(dossier, struck=struck, supplied=dossier.supplied + task.supplied)
    reports = len(dossier.reports)
    try:
        for name, research in _tasks(task, dossier):
            dossier = ledger.activate(dossier, filter(None, [research.question]))
            async with ctx.step(name) as step:
                dossier = ledger.add(dossier, await step.call(replace(research, dossier=dossier)), limit)
        if dossier.evidence and len(dossier.reports) == reports:  # a search agent that reports has kept the ledger
            dossier = await _reviewed(ctx, setup, dossier)
    except ClaimBudgetError as error:
        return ledger.add(dossier, Findings.cut_short(error), limit)
    return dossier


def _tasks(task: Revise, dossier: Dossier) -> Iterator[tuple[str, Research]]:
    if task.supplied:
        actions = (Action(action="web_search", intent=_READ_THEM),)
        yield (
            "supplied-sources",
            Research(dossier=dossier, actions=actions, supplied=(*(x.url for x in task.supplied),)),
        )
    if task.question:
        number = sum(check.id.startswith(_ASKED) for check in dossier.checks) + 1
        check = Check(id=f"{_ASKED}{number}", description=task.question)
        actions = (Action(action="web_search", intent=_ANSWER_IT.format(check=check)),)
        yield "follow-up", Research(dossier=dossier, actions=actions, question=check)


def _without(dossier: Dossier, ids: Collection[str]) -> Dossier:
    """All that could still tell the judge of what is struck goes with it: the researchers' answers, and its lines in
    the context of a neighbouring quote."""
    if not (struck := [item for item in dossier.evidence if item.id in ids]):
        return dossier
    checks = [
        check
        if check.status == "unchecked" or (check.evidence and not set(ids).intersection(check.evidence))
        else replace(check, status="unclear", answer="", evidence=tuple(x for x in check.evidence if x not in ids))
        for check in dossier.checks
    ]
    return replace(
        dossier,
        evidence=tuple(_apart_from(struck, item) for item in dossier.evidence if item not in struck),
        checks=tuple(checks),
        reports=tuple(Report("", report.not_found) for report in dossier.reports if report.not_found),
        struck=(*dossier.struck, *struck),
    )


def _apart_from(struck: Collection[Evidence], item: Evidence) -> Evidence:
    kept = (GAP if ledger.is_struck(struck, item.url, line) else line for line in (item.context or "").split("\n"))
    return replace(item, context=item.context and "\n".join(kept))


async def _reviewed(ctx: Context, setup: Setup, dossier: Dossier) -> Dossier:
    """As at the end of a walk: the ledger is brought up to date, and there is no way on."""
    blueprint = setup.guidance.fallback
    at = Position(blueprint, blueprint.verification_graph.nodes[0], (), budget=0)
    async with ctx.step("review") as step:
        review = await reasoner_for(setup).review(step, replace(dossier, reports=()), at, True)
    return review.applied(dossier) if review else dossier
