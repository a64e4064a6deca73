"""Runs an experiment's grid: each retrieval once, then every judge and arm on its dossiers."""

import logging
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from factwright import config, derived_runs, own_parts, own_prompts, runs
from factwright.engine import Batch, Engine
from factwright.inputs import load_setup
from factwright.parent_run import Parent
from factwright.progress import Watcher
from factwright_bench.experiments import result_tables
from factwright_bench.experiments.ablations import UPPER_BOUNDS
from factwright_bench.experiments.grid import Cell, Grid
from factwright_bench.gold.findings import Findings
from factwright_cluster.runtime import actor_pools, ray_connection
from factwright_core.domain.results import Result
from factwright_core.runtime.parts import Part
from factwright_core.settings import is_language_model
from factwright_record.reader import RunReader

log = logging.getLogger("factwright")


@dataclass(frozen=True)
class Experiment:
    file: Path
    grid: Grid
    out: Path
    given: Mapping[str, object]
    """The user's flags, which win over the file's `settings` but not over an axis."""
    config: str | None = None

    async def carry_out(
        self, claims: Path, limit: int | None, watcher: Watcher[Result]
    ) -> list[result_tables.ResultTable]:
        """Every cell's files are read before any claim is checked. Each run resumes by itself."""
        first = {cell.retrieval(self.out): cell for cell in self.grid.table_1()}
        given = {folder: self._settings(cell) for folder, cell in first.items()}
        setups = {folder: load_setup(config.load_settings(x, self.config)) for folder, x in given.items()}
        batches = {folder: Batch.read(claims, setup.settings) for folder, setup in setups.items()}
        parts = {folder: own_parts.find(setup.settings.own_parts) for folder, setup in setups.items()}
        judges = own_parts.find(own_parts.judges(self.grid.judge(name).model for name in self.grid.judges))
        for name in self.grid.judges:
            own_prompts.load(config.load_settings(self._prompts_of(name), self.config))  # only for its refusals
        tables = {result_tables.table_1: self.grid.table_1(), result_tables.table_2: self._arms(batches, limit)}
        retrievals: dict[Path, list[Cell]] = {}
        for cell in dict.fromkeys(cell for cells in tables.values() for cell in cells):
            retrievals.setdefault(cell.retrieval(self.out), []).append(cell)
        with ray_connection.keep_running():
            for folder, cells in retrievals.items():
                log.info("%s, %s: retrieval", cells[0].planner, cells[0].guidance)
                engine = Engine(setups[folder], actor_pools.checking(setups[folder].settings, parts[folder]))
                try:
                    await engine.fill(batches[folder], folder, limit, watcher)
                finally:
                    await engine.close()
                log.info("%s, %s: %d rescoring(s)", cells[0].planner, cells[0].guidance, len(cells))
                await self._rescore(folder, given[folder], cells, judges, watcher)
        return [table({x: runs.load(x.folder(self.out)) for x in cells}) for table, cells in tables.items() if cells]

    async def _rescore(
        self,
        run: Path,
        given: Mapping[str, object],
        cells: Sequence[Cell],
        judges: Mapping[str, Part],
        watcher: Watcher[Result],
    ) -> None:
        """Judges that share a prompt work side by side."""
        groups: dict[str | None, list[Cell]] = {}
        for cell in cells:
            groups.setdefault(self.grid.judge(cell.judge).prompts, []).append(cell)
        for group in groups.values():
            wanted = {cell.folder(self.out): (self.grid.judge(cell.judge).model, cell.arm) for cell in group}
            settings = {**given, **self._prompts_of(group[0].judge)}
            with RunReader(run) as record, Parent(record, settings, self.config) as parent:
                await derived_runs.rescore(parent, wanted, watcher, judges)

    def _prompts_of(self, judge: str) -> dict[str, object]:
        folder = self.grid.judge(judge).prompts
        return config.resolved({"prompts": folder} if folder else {}, str(self.file), self.file.parent)

    def _arms(self, batches: Mapping[Path, Batch], limit: int | None) -> list[Cell]:
        batch, cells = next(iter(batches.values())), self.grid.table_2()
        texts = {claim.id: claim.text for claim in batch.claims[:limit]}
        if any(Findings.of(one, texts[one.id]).items for one in batch.gold if one.id in texts):
            return cells
        if needy := dict.fromkeys(cell.arm for cell in cells if cell.arm in UPPER_BOUNDS):
            log.warning("The claims have no gold findings or articles, so Table 2 lacks: %s.", ", ".join(needy))
        return [cell for cell in cells if cell.arm not in needy]

    def _settings(self, cell: Cell) -> dict[str, object]:
        shared, planner, guidance = (
            config.resolved(layer, str(self.file), self.file.parent)
            for layer in (self.grid.settings, *self.grid.layers(cell))
        )
        # With a table each, a cell's hosted model is not sent to the `api_base` of another cell's.
        names = [x if isinstance(x, str) else x.get("model") for x in self.grid.planners.values()]
        names += [self.grid.judge(name).model for name in self.grid.judges]
        tables: dict[str, object] = {f"models.{x}.params": {} for x in names if x and is_language_model(str(x))}
        return {**tables, **shared, **config.resolved(self.given, "settings", Path()), **planner, **guidance}
