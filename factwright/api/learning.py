"""Learning guidance from published fact-checks."""

import logging
import os
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from msgspec.structs import asdict, replace

from factwright import inputs
from factwright.api.arguments import StrPath
from factwright.api.keywords import settings_of
from factwright.engine import Engine
from factwright_core.messages.journal import Spend
from factwright_core.settings.sections import Budget
from factwright_induction import pipeline
from factwright_induction.articles.files import read_articles
from factwright_induction.pool import pool_files, report
from factwright_record.run_folder import open_record

log = logging.getLogger("factwright")


class Summary(report.Summary, frozen=True, kw_only=True):
    """What a pool holds, and what learning it took."""

    fingerprinted: int
    """Articles that were not in the pool's record already."""
    spend: Spend


def learn(articles: StrPath | Iterable[StrPath], out: StrPath, **settings: Any) -> Summary:
    """Learns blueprints, a strategy and source priors from files or folders of published fact-checks.

    Give `out` as the `guidance` of later checks. Called again, it resumes, and reads only the new articles.
    """
    # A claim's budget would cap the whole strategy, and the models of other roles are never called.
    given = replace(inputs.with_servers(settings_of(settings)), claim_budget=Budget(), judge=None, search_model=None)
    pool = Path(out)
    archive = read_articles(list(map(Path, [articles] if isinstance(articles, str | os.PathLike) else articles)))
    pipeline.require_enough(archive)
    pool_files.read_manifest(pool)
    engine = Engine(inputs.bare_setup(given), pipeline.pools(given))

    async def work() -> pipeline.Outcome:
        return await pipeline.learn(await engine.actors(), engine.setup, archive, folder)

    with open_record(folder := pool.absolute()):
        outcome = engine.complete(work())
        summary = report.summarise(outcome, given)
        warnings = pool_files.write(pool, outcome, summary)
    for line in (*summary.notes, *warnings):
        log.warning("%s", line)
    return Summary(**asdict(summary), fingerprinted=outcome.new, spend=outcome.spend)
