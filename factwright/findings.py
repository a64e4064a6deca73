"""Has a model read a run's gold findings, and keeps what it made of them beside the run."""

import asyncio
from pathlib import Path

from factwright import inputs, runs
from factwright.engine import Engine
from factwright_actors.common.prompting import Model
from factwright_bench.gold import finding_matcher, findings
from factwright_bench.gold.findings import Findings
from factwright_bench.scoring.cases import Case
from factwright_cluster.runtime import actor_pools, driver
from factwright_core.errors import InputError
from factwright_core.messages.wire import Header
from factwright_core.runtime.context import Context
from factwright_core.runtime.tasks import together
from factwright_core.settings import Settings
from factwright_formats.gold_file import read_gold
from factwright_record.run_folder import open_record

RECORD = "findings"
"""The folder, inside the run's, of this work's own record. Nothing in it is paid for twice."""


async def assess(run: Path, settings: Settings) -> list[Findings]:
    settings = inputs.with_servers(settings)
    gold = {one.id: one for one in read_gold(run / runs.GOLD) if one.findings or one.article}
    if not (cases := [case for case in runs.load(run).cases if case.claim.id in gold]):
        raise InputError(f"{run / runs.GOLD} has neither gold findings nor fact-check articles to draw them from.")
    engine = Engine(inputs.bare_setup(settings), actor_pools.services(settings, lazy=True))
    folder, turns = (run / RECORD).absolute(), asyncio.Semaphore(settings.claims_at_once)

    async def one(case: Case) -> Findings:
        ctx = Context(await engine.actors(), Header(run=str(folder), claim=case.claim.id))
        quotes = list(dict.fromkeys(item.quote for item in case.evidence))
        async with turns, ctx.step("findings") as step:
            return await finding_matcher.assess(
                step, Model.of(engine.setup, "judge", settings.model), case.claim, gold[case.claim.id], quotes
            )

    with open_record(folder):
        try:
            found = await together(map(one, cases))
            await driver.close_record(Context(await engine.actors(), Header(run=str(folder))))
        finally:
            await engine.close()
    findings.write_findings(run / findings.FILE, found)
    return found
