"""Takes an input through the actors: its intake, and then the extractor."""

import time

from msgspec.structs import replace

from factwright_cluster.runtime import driver
from factwright_cluster.runtime.intake import Intake
from factwright_core.domain.extraction import Extraction, Input
from factwright_core.messages.agents import Extract
from factwright_core.messages.journal import AskTotals
from factwright_core.runtime.context import Context
from factwright_core.settings import Settings


async def extract(run: Context, settings: Settings, given: Input) -> Extraction:
    """An input that cannot be read gives an extraction with an `error`."""
    began, ctx = time.monotonic(), Context(run.peers, replace(run.header, claim=given.id))
    try:
        async with ctx.workflow("extract") as step:
            material = await (intake := Intake(step, settings)).read(given)
            found = await intake.call(Extract(material=material))
    except Exception as error:
        extraction = Extraction(id=given.id, error=driver.failure(error))
    else:
        sources = {file.name: source for source, file in intake.media.items()}
        extraction = Extraction(
            id=given.id,
            claims=tuple(replace(x, media=tuple(sources[name] for name in x.media)) for x in found.claims),
            title=intake.title,
            date=material.date,
            origin=intake.origin,
            notices=(*intake.notices, *found.notices),
        )
    usage = (await ctx.call(AskTotals())).claim.usage
    return replace(extraction, usage=replace(usage, seconds=round(time.monotonic() - began, 3)))
