"""The search agent: a bounded loop in which a reasoner searches, reads and cites until it can report."""

from collections.abc import Sequence

from factwright_actors.search import for_editor
from factwright_actors.search.llm import LlmSearcher
from factwright_actors.search.local import LocalSearcher
from factwright_actors.search.reasoner import Move, SearchReasoner
from factwright_actors.search.tools import open_link, search
from factwright_actors.search.tools.calculate import Calculate
from factwright_actors.search.tools.cite import Cite
from factwright_actors.search.tools.outputs import Output, Remark
from factwright_actors.search.tools.read import Read
from factwright_actors.search.tools.report import Report
from factwright_actors.search.workspace import Mistake, Workspace
from factwright_core.domain.dossiers import Findings
from factwright_core.errors import ClaimBudgetError
from factwright_core.messages.agents import Research
from factwright_core.runtime.context import Context
from factwright_core.settings.presets import LOCAL
from factwright_core.settings.setup import Setup

_NOT_YET = Remark("Your report was not taken. Report again when you have dealt with these results.")
_IDLE = Remark("That reply used no tool. Search or read, or else cite what you have found and report.", mistake=True)


async def research(ctx: Context, setup: Setup, task: Research) -> Findings:
    work = Workspace(setup, task)
    reasoner: SearchReasoner = LocalSearcher(work) if setup.settings.model_for("search") == LOCAL else LlmSearcher(work)
    report = await _until_reported(ctx, work, reasoner)
    await for_editor.quote_supplied(ctx, work)
    if task.question and not report:
        await for_editor.answer_with_quotes(ctx, work, task.question)
    return report.findings(work) if report else work.findings()


async def _until_reported(ctx: Context, work: Workspace, reasoner: SearchReasoner) -> Report | None:
    turns = work.settings.search.turns
    async with ctx.step("turn-0") as step:
        outputs = await for_editor.open_supplied(step, work)
        outputs += await search.run(step, work, await reasoner.begin(step), reasoner.reach)
    wasted = 0
    for turn in range(1, turns + 1):
        last = turn == turns or wasted > 1
        async with ctx.step(f"turn-{turn}") as step:
            try:
                move = await reasoner.move(step, outputs, last)
            except ClaimBudgetError as error:
                work.log.out_of_budget(error)
                break
            if move is None:
                break
            outputs = await _use(step, work, [*move.cite, *move.calculate])
            sound = not any(map(_is_mistake, outputs))
            if move.report and ((sound or work.evidence) if last else (sound and not move.looks)):
                return move.report[0]
            if last:
                break
            outputs += await _look(step, work, move, reasoner.reach)
        wasted = wasted + 1 if all(map(_is_mistake, outputs)) else 0
        outputs += [_NOT_YET] if move.report else [] if outputs else [_IDLE]
    await _use(ctx, work, reasoner.unfinished())
    return None


async def _look(ctx: Context, work: Workspace, move: Move, reach: search.Reach) -> list[Output]:
    return [
        *await _use(ctx, work, move.read),
        *await open_link.run(ctx, work, move.open),
        *await search.run(ctx, work, move.search, reach),
    ]


async def _use(ctx: Context, work: Workspace, tools: Sequence[Cite | Calculate | Read]) -> list[Output]:
    outputs: list[Output] = []
    for tool in tools:
        try:
            outputs += await tool.run(ctx, work)
        except Mistake as mistake:
            outputs.append(Remark(str(mistake), mistake=True))
    return outputs


def _is_mistake(output: Output) -> bool:
    return isinstance(output, Remark) and output.mistake
