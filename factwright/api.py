"""The Python API."""

import datetime
import os
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any, Self

from msgspec.structs import replace

from factwright import config as configuration
from factwright import extraction, matching, revising
from factwright.background import Job
from factwright.engine import Batch, Engine, Watcher
from factwright.inputs import load_setup
from factwright.revising import NewSource
from factwright_core.domain.archive import Match
from factwright_core.domain.claims import Claim, claim_text
from factwright_core.domain.extraction import Extraction, Input
from factwright_core.domain.input_reports import InputReport
from factwright_core.domain.results import Result
from factwright_core.domain.revisions import Changes
from factwright_core.errors import InputError
from factwright_core.text import urls
from factwright_formats import desk_inputs
from factwright_formats.claims import parse_date

StrPath = str | os.PathLike[str]
Day = str | datetime.date
Media = StrPath | Iterable[StrPath]
"""Paths or URLs of pictures and videos."""
Source = str | os.PathLike[str]
"""Text or a URL, or else a `Path`. A string is never taken for a file, since it may be a stranger's post."""


class Checker:
    """Checks claims under one set of settings, and keeps its actors and models warm until it is closed.

    Settings are those of docs/configuration.md, sections as dictionaries:
    `Checker(corpus="pages.jsonl", search={"pages": 8})`. Bad ones raise `InputError`.
    """

    def __init__(self, *, config: StrPath | None = None, **settings: object) -> None:
        self._settings = configuration.load_settings(settings, config)
        self._engine = Engine(load_setup(self._settings))

    def check(
        self,
        claim: str,
        *,
        media: Media = (),
        date: Day | None = None,
        claimant: str | None = None,
        out: StrPath | None = None,
    ) -> Result:
        """Checks one claim. With `out`, its record is kept in that folder. A failure is a result too."""
        return self._check(claim, media, date, claimant, out).wait()

    async def acheck(
        self,
        claim: str,
        *,
        media: Media = (),
        date: Day | None = None,
        claimant: str | None = None,
        out: StrPath | None = None,
    ) -> Result:
        return await self._check(claim, media, date, claimant, out).result()

    def run(
        self,
        claims: StrPath | Iterable[str],
        out: StrPath,
        *,
        limit: int | None = None,
        on_result: Callable[[Result], object] | None = None,
    ) -> list[Result]:
        """Checks a claims file, or a list of claims, into the folder `out`. Called again, it resumes.

        `on_result` is called from another thread as each claim ends, and must not block.
        """
        return self._run(claims, out, limit, _telling(on_result)).wait()

    async def arun(
        self,
        claims: StrPath | Iterable[str],
        out: StrPath,
        *,
        limit: int | None = None,
        on_result: Callable[[Result], object] | None = None,
    ) -> list[Result]:
        return await self._run(claims, out, limit, _telling(on_result)).result()

    def extract(
        self, source: Source, *, media: Media = (), date: Day | None = None, claimant: str | None = None
    ) -> Extraction:
        """The claims in a text, at a URL, or in the file at a `Path`. What cannot be read raises `InputError`."""
        return Job(extraction.extract_one(self._engine, single_input(source, media, date, claimant))).wait()

    async def aextract(
        self, source: Source, *, media: Media = (), date: Day | None = None, claimant: str | None = None
    ) -> Extraction:
        return await Job(extraction.extract_one(self._engine, single_input(source, media, date, claimant))).result()

    def check_from(
        self,
        source: Source,
        *,
        media: Media = (),
        date: Day | None = None,
        claimant: str | None = None,
        out: StrPath | None = None,
    ) -> InputReport:
        """Extracts, and checks the worthiest claims together."""
        return self._check_from(single_input(source, media, date, claimant), out).wait()

    async def acheck_from(
        self,
        source: Source,
        *,
        media: Media = (),
        date: Day | None = None,
        claimant: str | None = None,
        out: StrPath | None = None,
    ) -> InputReport:
        return await self._check_from(single_input(source, media, date, claimant), out).result()

    def match(self, claim: str, *, media: Media = (), date: Day | None = None) -> list[Match]:
        """Earlier fact-checks of the claim in the `archive`, best first."""
        return Job(matching.match_one(self._engine, single_claim(claim, media, date, None))).wait()

    async def amatch(self, claim: str, *, media: Media = (), date: Day | None = None) -> list[Match]:
        return await Job(matching.match_one(self._engine, single_claim(claim, media, date, None))).result()

    def close(self) -> None:
        """Stops the actors. The next check would start them again."""
        Job(self._engine.close()).wait()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await Job(self._engine.close()).result()

    def _check(
        self, text: str, media: Media, date: Day | None, claimant: str | None, out: StrPath | None
    ) -> Job[Result]:
        claim = single_claim(text, media, date, claimant)
        return Job(self._engine.check(Batch.of([claim], self._settings), Path(out) if out else None))

    def _check_from(self, given: Input, out: StrPath | None) -> Job[InputReport]:
        return Job(extraction.check_from(self._engine, given, Path(out) if out else None))

    def _run(
        self, claims: StrPath | Iterable[str], out: StrPath, limit: int | None, watcher: Watcher[Result]
    ) -> Job[list[Result]]:
        if isinstance(claims, str | os.PathLike):
            batch = Batch.read(Path(claims), self._settings)
        elif listed := [Claim(id=str(n), text=claim_text(text, f"claim {n}")) for n, text in enumerate(claims)]:
            batch = Batch.of(listed, self._settings)
        else:
            raise InputError("claims: the list is empty. Give at least one claim.")
        return Job(self._engine.run(batch, Path(out), limit, watcher))


def _telling(on_result: Callable[[Result], object] | None) -> Watcher[Result]:
    return Watcher(ended=on_result) if on_result else Watcher()


def single_claim(text: str, media: Media, date: Day | None, claimant: str | None) -> Claim:
    day = None if date is None else parse_date(str(date), "date")
    return Claim(id="0", text=claim_text(text, "claim"), date=day, claimant=claimant, media=_located(media))


def single_input(source: Source, media: Media, date: Day | None, claimant: str | None) -> Input:
    if not isinstance(source, str):
        if (found := desk_inputs.in_file(Path(source))).is_list and len(found.inputs) > 1:
            raise InputError(f"{source} lists {len(found.inputs):,} inputs. Give one, or use `factwright extract`.")
        return with_details(found.inputs[0], media, date, claimant)
    if desk_inputs.names_a_file(source):
        raise InputError(f"{source!r} looks like a file's name. Give a file as a pathlib.Path.")
    return with_details(desk_inputs.typed(source), media, date, claimant)


def with_details(given: Input, media: Media, date: Day | None, claimant: str | None) -> Input:
    """What the input says of itself comes first."""
    day = given.date or (None if date is None else parse_date(str(date), "date"))
    return replace(given, sources=given.sources + _located(media), date=day, claimant=given.claimant or claimant)


def _located(media: Media) -> tuple[str, ...]:
    found = []
    for given in [media] if isinstance(media, str | os.PathLike) else media:
        source = str(given)
        is_url = urls.is_web(source)
        if not is_url and not Path(source).is_file():
            raise InputError(f"media: {source} is not a file. Check the path.")
        found.append(source if is_url else str(Path(source).absolute()))
    return tuple(found)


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
    async with Checker(**settings) as checker:
        return await checker.acheck(claim, media=media, date=date, claimant=claimant, out=out)


def run(claims: StrPath | Iterable[str], out: StrPath, *, limit: int | None = None, **settings: Any) -> list[Result]:
    """`Checker.run`, with actors that are started for this one call."""
    with Checker(**settings) as checker:
        return checker.run(claims, out, limit=limit)


async def arun(
    claims: StrPath | Iterable[str], out: StrPath, *, limit: int | None = None, **settings: Any
) -> list[Result]:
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


def revise(
    run: StrPath,
    out: StrPath,
    *,
    claim: str | int | None = None,
    strike: str | Iterable[str] = (),
    add: NewSource | Iterable[NewSource] = (),
    ask: str | None = None,
    rating: str | None = None,
    note: str | None = None,
    author: str | None = None,
    config: StrPath | None = None,
    **settings: object,
) -> Result:
    """Makes a new result in the folder `out` from one in `run`, which is not changed, and whose settings carry over.

    `claim` is its id, if the run has several. `strike` has ids of evidence, `add` has sources, `ask` is a follow-up
    question, and `rating` is the label to publish. The `author` is by default the user's login name.
    """
    changes = Changes(
        strike=(strike,) if isinstance(strike, str) else tuple(strike),
        add=revising.additions(add),
        ask=ask or "",
        rating=rating or "",
        note=note or "",
    )
    with revising.open_parent(Path(run), None if claim is None else str(claim), settings, config) as parent:
        return Job(revising.revise(parent, changes, author, Path(out))).wait()
