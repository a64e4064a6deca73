"""Runs an experiment's grid: each retrieval once, then every judge and arm on its dossiers."""

import logging
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from factwright import config, derived_runs, runs
from factwright.engine import Batch, Engine, Watcher
from factwright.inputs import load_setup
from factwright.parent_run import Parent
from factwright_bench.experiments import result_tables
from factwright_bench.experiments.ablations import UPPER_BOUNDS
from factwright_bench.experiments.grid import Cell, Grid
from factwright_bench.gold.findings import Findings
from factwright_cluster.runtime import ray_connection
from factwright_core.domain.results import Result
from factwright_core.settings.presets import LOCAL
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
        tables = {result_tables.table_1: self.grid.table_1(), result_tables.table_2: self._arms(batches, limit)}
        retrievals: dict[Path, list[Cell]] = {}
        for cell in dict.fromkeys(cell for cells in tables.values() for cell in cells):
            retrievals.setdefault(cell.retrieval(self.out), []).append(cell)
        with ray_connection.keep_running():
            for folder, cells in retrievals.items():
                log.info("%s, %s: retrieval", cells[0].planner, cells[0].guidance)
                engine = Engine(setups[folder])
                try:
                    await engine.fill(batches[folder], folder, limit, watcher)
                finally:
                    await engine.close()
                log.info("%s, %s: %d rescoring(s)", cells[0].planner, cells[0].guidance, len(cells))
                wanted = {cell.folder(self.out): (self.grid.judges[cell.judge], cell.arm) for cell in cells}
                with RunReader(folder) as record, Parent(record, given[folder], self.config) as parent:
                    await derived_runs.rescore(parent, wanted, watcher)
        return [table({x: runs.load(x.folder(self.out)) for x in cells}) for table, cells in tables.items() if cells]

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
        names = [
            x if isinstance(x, str) else x.get("model")
            for x in (*self.grid.planners.values(), *self.grid.judges.values())
        ]
        tables: dict[str, object] = {f"models.{name}.params": {} for name in names if name not in (None, LOCAL)}
        return {**tables, **shared, **config.resolved(self.given, "settings", Path()), **planner, **guidance}
