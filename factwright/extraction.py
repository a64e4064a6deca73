"""Finds the claims in inputs, and checks the worthiest. Lives on the background loop."""

from collections.abc import Sequence
from pathlib import Path

import msgspec
from msgspec.structs import replace

from factwright import inputs
from factwright.engine import Batch, Engine, folder_or_scratch
from factwright.progress import Watcher
from factwright_cluster.runtime import actor_pools, driver, extraction_driver
from factwright_core.domain import input_reports
from factwright_core.domain.extraction import Extraction, Input
from factwright_core.domain.input_reports import InputReport
from factwright_core.errors import InputError
from factwright_core.messages.wire import Header
from factwright_core.runtime.context import Context
from factwright_core.runtime.files import write_whole
from factwright_core.settings import Settings
from factwright_record.run_folder import open_record
from factwright_record.store import FILE

RECORD = "extraction"
"""The folder, inside a run's, of the extraction's own record."""
REPORT = "report.json"


def engine(settings: Settings) -> Engine:
    """Only what extraction needs, so that no corpus, search provider or judge has to be set up."""
    settings = inputs.with_servers(replace(settings, search_model=None, judge=None))
    pools = [*actor_pools.services(settings, lazy=True), *actor_pools.readers(settings)]
    return Engine(inputs.bare_setup(settings), [*pools, *actor_pools.agents(settings, "extractor")])


async def extract(engine: Engine, wanted: Sequence[Input], out: Path | None) -> list[Extraction]:
    """In the order of the inputs. With `out`, the record is kept there, and a repeat pays for nothing twice."""
    settings, found = engine.setup.settings, dict[str, Extraction]()
    with folder_or_scratch(out) as folder, open_record(folder, small=len(wanted) == 1) as store:
        run = Context(await engine.actors(), Header(run=str(folder), new_run=store.is_new()))

        async def one(given: Input) -> None:
            found[given.id] = await extraction_driver.extract(run, settings, given)

        await driver.work_through(run, wanted, one, settings.claims_at_once)
    return [found[given.id] for given in wanted]


async def extract_one(engine: Engine, given: Input, out: Path | None = None) -> Extraction:
    """Raises what kept it from being read."""
    (extraction,) = await extract(engine, [given], out)
    if extraction.error:
        raise InputError(extraction.error)
    return extraction


async def check_from(engine: Engine, given: Input, out: Path | None) -> InputReport:
    """The checks are an ordinary run in `out`, in which a claim's id is its place in the report."""
    settings, most = engine.setup.settings, engine.setup.settings.extract.claims
    batch = Batch.of([], settings)  # bad labels stop it before any work
    with folder_or_scratch(out) as folder:
        extraction = await extract_one(engine, given, folder / RECORD)
        claims = [extraction.to_check(number) for number in extraction.worthiest(most)]
        if not claims and (folder / FILE).exists():
            raise InputError(f"{folder} is a run of other claims, and this input has none. Choose another --out.")
        results = await engine.run(Batch(claims, batch.spec), folder, None, Watcher()) if claims else []
        report = InputReport.of(extraction, {int(x.id): x for x in results}, input_reports.beyond_the_limit(most))
        write_whole(folder / REPORT, msgspec.json.encode(report))
    return report
