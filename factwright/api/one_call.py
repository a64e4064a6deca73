"""A `Checker`'s methods as functions, each with actors of its own."""

from typing import TYPE_CHECKING, Any

from factwright.api.arguments import Claims, Day, Media, Source, StrPath, single_claim, single_input
from factwright.api.checker import Checker
from factwright.api.keywords import settings_of
from factwright_core.domain.archive import Match
from factwright_core.domain.extraction import Extraction
from factwright_core.domain.input_reports import InputReport
from factwright_core.domain.results import Result

if TYPE_CHECKING:
    from factwright.runs import Results


def check(
    claim: str,
    *,
    media: Media = (),
    date: Day | None = None,
    claimant: str | None = None,
    out: StrPath | None = None,
    **settings: Any,
) -> Result:
    """`Checker.check`, with actors that are started for this one call."""
    with Checker(**settings) as checker:
        return checker.check(claim, media=media, date=date, claimant=claimant, out=out)


async def acheck(
    claim: str,
    *,
    media: Media = (),
    date: Day | None = None,
    claimant: str | None = None,
    out: StrPath | None = None,
    **settings: Any,
) -> Result:
    """`check`, to be awaited."""
    async with Checker(**settings) as checker:
        return await checker.acheck(claim, media=media, date=date, claimant=claimant, out=out)


def run(claims: Claims, out: StrPath, *, limit: int | None = None, **settings: Any) -> "Results":
    """`Checker.run`, with actors that are started for this one call."""
    with Checker(**settings) as checker:
        return checker.run(claims, out, limit=limit)


async def arun(claims: Claims, out: StrPath, *, limit: int | None = None, **settings: Any) -> "Results":
    """`run`, to be awaited."""
    async with Checker(**settings) as checker:
        return await checker.arun(claims, out, limit=limit)


def check_from(
    source: Source,
    *,
    media: Media = (),
    date: Day | None = None,
    claimant: str | None = None,
    out: StrPath | None = None,
    **settings: Any,
) -> InputReport:
    """`Checker.check_from`, with actors that are started for this one call."""
    with Checker(**settings) as checker:
        return checker.check_from(source, media=media, date=date, claimant=claimant, out=out)


def extract(
    source: Source, *, media: Media = (), date: Day | None = None, claimant: str | None = None, **settings: Any
) -> Extraction:
    """`Checker.extract`, with only the actors that it needs, so that no corpus or search provider has to be set up."""
    if server := settings.pop("server", None):
        with Checker(server=server, **settings) as checker:
            return checker.extract(source, media=media, date=date, claimant=claimant)
    from factwright import extraction

    engine = extraction.engine(settings_of(settings))
    return engine.complete(extraction.extract_one(engine, single_input(source, media, date, claimant)))


def match(claim: str, *, media: Media = (), date: Day | None = None, **settings: Any) -> list[Match]:
    """`Checker.match`, with only the actors that it needs. Give the fact-checks as `archive`."""
    if server := settings.pop("server", None):
        with Checker(server=server, **settings) as checker:
            return checker.match(claim, media=media, date=date)
    from factwright import matching

    engine = matching.engine(settings_of(settings))
    return engine.complete(matching.match_one(engine, single_claim(claim, media, date, None)))
