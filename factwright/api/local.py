"""Checks on actors of its own."""

import asyncio
import contextlib
import logging
import os
import sqlite3
from collections.abc import Mapping
from pathlib import Path
from typing import Self

from factwright import articles, config, extraction, matching, own_parts, runs
from factwright.api.arguments import Claims, StrPath
from factwright.api.backends import OnResult, OnStep
from factwright.engine import Batch, Engine, folder_or_scratch
from factwright.inputs import load_setup
from factwright.progress import Watcher
from factwright_cluster.runtime import actor_pools
from factwright_core.domain.archive import Match
from factwright_core.domain.articles import Article
from factwright_core.domain.claims import Claim, claim_text
from factwright_core.domain.dossiers import State
from factwright_core.domain.extraction import Extraction, Input
from factwright_core.domain.input_reports import InputReport
from factwright_core.domain.labels import Scheme, load_scheme
from factwright_core.domain.results import Result
from factwright_core.errors import InputError
from factwright_core.runtime.tasks import cancel
from factwright_formats.claims.object_rows import TEXTS, read_objects
from factwright_formats.claims.reader import claims_in
from factwright_record.reader import RunReader

_POLL_SECONDS = 0.5

log = logging.getLogger("factwright")


class Local:
    def __init__(self, given: Mapping[str, object], file: StrPath | None) -> None:
        named, objects = own_parts.in_settings(given)
        self._settings = config.load_settings(named, file)
        setup = load_setup(self._settings)
        settings = setup.settings
        pools = actor_pools.checking(settings, own_parts.find(settings.own_parts, objects))
        self._engine = Engine(setup, [*pools, *actor_pools.agents(settings, "writer", on_demand=True)])

    @property
    def scheme(self) -> Scheme:
        return load_scheme(self._settings.labels or "default")

    async def check(self, claim: Claim, out: Path | None, on_step: OnStep | None = None) -> Result:
        with folder_or_scratch(out) as folder:
            watching = [asyncio.create_task(_follow(folder, claim, on_step))] if on_step else []
            try:
                return await self._engine.check(Batch.of([claim], self._settings), folder)
            finally:
                await cancel(watching)

    async def check_and_write(self, claim: Claim, out: Path | None) -> tuple[Result, Article | None]:
        result, written = await articles.check_and_write(self._engine, Batch.of([claim], self._settings), out)
        if written and written.error:
            log.warning("The article failed: %s", written.error)
        return result, written.article if written else None

    async def check_from(self, given: Input, out: Path | None) -> InputReport:
        return await extraction.check_from(self._engine, given, out)

    async def extract(self, given: Input) -> Extraction:
        return await extraction.extract_one(self._engine, given)

    async def match(self, claim: Claim) -> list[Match]:
        return await matching.match_one(self._engine, claim)

    def for_runs(self) -> Self:
        return self

    def batch(self, claims: Claims) -> Batch:
        if isinstance(claims, str | os.PathLike):
            return Batch.read(Path(claims), self._settings)
        table = read_objects(claims)
        if table.format != TEXTS:
            return Batch.of_file(claims_in(table, Path.cwd()), self._settings)
        # Exactly as they were given, or a run that an earlier release began would be one of other claims.
        texts = [claim_text(row.values["claim"], row.place) for row in table.rows]
        return Batch.of([Claim(id=str(n), text=text) for n, text in enumerate(texts)], self._settings)

    async def fill(self, batch: Batch, out: Path, limit: int | None, watcher: Watcher[Result]) -> None:
        await self._engine.fill(batch, out, limit, watcher)

    async def run(self, batch: Batch, out: Path, limit: int | None, on_result: OnResult | None) -> runs.Results:
        return await self._engine.run(batch, out, limit, Watcher(ended=on_result) if on_result else Watcher())

    async def close(self) -> None:
        await self._engine.close()


async def _follow(folder: Path, claim: Claim, on_step: OnStep) -> None:
    def states() -> list[State]:
        with contextlib.suppress(InputError, sqlite3.DatabaseError), RunReader(folder) as record:  # not there yet
            return record.states(claim.id)
        return []

    told = 0
    while True:
        await asyncio.sleep(_POLL_SECONDS)
        for state in (await asyncio.to_thread(states))[told:]:
            on_step(state.dossier.checks, state.dossier.evidence)
            told += 1
