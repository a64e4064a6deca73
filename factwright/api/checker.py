"""The `Checker`."""

from pathlib import Path
from typing import TYPE_CHECKING, Self

from factwright.api import backends
from factwright.api.arguments import Claims, Day, Media, Source, StrPath, single_claim, single_input
from factwright.api.backends import OnResult
from factwright.background import Job
from factwright_core.domain.archive import Match
from factwright_core.domain.extraction import Extraction, Input
from factwright_core.domain.input_reports import InputReport
from factwright_core.domain.results import Result

if TYPE_CHECKING:
    from factwright.runs import Results


class Checker:
    """Checks claims under one set of settings, and keeps its actors and models warm until it is closed.

    Settings are those of docs/configuration.md, sections as dictionaries:
    `Checker(corpus="pages.jsonl", search={"pages": 8})`. Bad ones raise `InputError`. The `judge`, and each of the
    `providers`, may be a function of your own.

    With `server`, the endpoint at that URL does the work, under its own settings. Its API `key` is by default the
    variable FACTWRIGHT_API_KEY.
    """

    def __init__(
        self, *, config: StrPath | None = None, server: str | None = None, key: str | None = None, **settings: object
    ) -> None:
        self._backend = backends.choose(settings, config, server, key)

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
        """`check`, to be awaited."""
        return await self._check(claim, media, date, claimant, out).result()

    def run(
        self,
        claims: Claims,
        out: StrPath,
        *,
        limit: int | None = None,
        on_result: OnResult | None = None,
    ) -> "Results":
        """Checks a claims file, strings, dicts or a data frame into the folder `out`. Called again, it resumes.

        `on_result` is called from another thread as each claim ends, and must not block.
        """
        return self._run(claims, out, limit, on_result).wait()

    async def arun(
        self,
        claims: Claims,
        out: StrPath,
        *,
        limit: int | None = None,
        on_result: OnResult | None = None,
    ) -> "Results":
        """`run`, to be awaited."""
        return await self._run(claims, out, limit, on_result).result()

    def extract(
        self, source: Source, *, media: Media = (), date: Day | None = None, claimant: str | None = None
    ) -> Extraction:
        """The claims in a text, at a URL, or in the file at a `Path`. What cannot be read raises `InputError`."""
        return Job(self._backend.extract(single_input(source, media, date, claimant))).wait()

    async def aextract(
        self, source: Source, *, media: Media = (), date: Day | None = None, claimant: str | None = None
    ) -> Extraction:
        """`extract`, to be awaited."""
        return await Job(self._backend.extract(single_input(source, media, date, claimant))).result()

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
        """`check_from`, to be awaited."""
        return await self._check_from(single_input(source, media, date, claimant), out).result()

    def match(self, claim: str, *, media: Media = (), date: Day | None = None) -> list[Match]:
        """Earlier fact-checks of the claim in the `archive`, best first."""
        return Job(self._backend.match(single_claim(claim, media, date, None))).wait()

    async def amatch(self, claim: str, *, media: Media = (), date: Day | None = None) -> list[Match]:
        """`match`, to be awaited."""
        return await Job(self._backend.match(single_claim(claim, media, date, None))).result()

    def close(self) -> None:
        """Stops the actors. The next check would start them again."""
        Job(self._backend.close()).wait()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await Job(self._backend.close()).result()

    def _check(
        self, text: str, media: Media, date: Day | None, claimant: str | None, out: StrPath | None
    ) -> Job[Result]:
        return Job(self._backend.check(single_claim(text, media, date, claimant), Path(out) if out else None))

    def _check_from(self, given: Input, out: StrPath | None) -> Job[InputReport]:
        return Job(self._backend.check_from(given, Path(out) if out else None))

    def _run(self, claims: Claims, out: StrPath, limit: int | None, on_result: OnResult | None) -> Job["Results"]:
        local = self._backend.for_runs()
        return Job(local.run(local.batch(claims), Path(out), limit, on_result))
