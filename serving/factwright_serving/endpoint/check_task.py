"""Checks the claim of one request, or finds the claims in its input, in its own folder."""

import contextlib
import logging
import shutil
import tempfile
from collections.abc import Iterator
from pathlib import Path

from msgspec.structs import replace

from factwright_core.domain.archive import Match
from factwright_core.domain.claims import Claim
from factwright_core.domain.extraction import Extraction, Input
from factwright_core.domain.results import Result
from factwright_core.errors import FactwrightError
from factwright_core.settings import Settings
from factwright_serving.endpoint.claim_runner import ClaimRunner, in_thread
from factwright_serving.endpoint.deadlines import FALLBACKS, CheckOutcome, by_deadline
from factwright_serving.endpoint.requests import AcceptedRequest

log = logging.getLogger("factwright")


async def run(
    runner: ClaimRunner, folder: Path, request: AcceptedRequest, due: float | None, parent: Path | None
) -> CheckOutcome:
    """Whatever goes wrong is a failed result. After a restart, this goes on from the record. `parent` is the run
    folder of the check that it revises, unless that has expired."""
    try:
        if request.revising:
            result, record = await runner.revise(folder, parent, request.revising, request.effort), folder
        else:
            async with (
                in_thread(_uploads(folder, request)),
                runner.attempt(folder, _claim(folder, request), request.effort) as attempt,
            ):
                result, record = await by_deadline(runner, attempt, due) if due else (await attempt.result(), folder)
    except Exception as error:
        settings = runner.config.setup.at(request.effort).settings
        result, record = failed(settings, folder.name, request, _why(error, folder)), folder
    return CheckOutcome(replace(result, error=_for_people(result.error, folder, request)), record)


async def extract(runner: ClaimRunner, folder: Path, request: AcceptedRequest) -> Extraction:
    """Whatever goes wrong is its `error`."""
    given = Input(
        id=folder.name, text=request.claim, sources=(*request.sources,), date=request.date, claimant=request.claimant
    )
    try:
        async with in_thread(_uploads(folder, request)):
            found = await runner.extract(folder, given, request.effort)
    except Exception as error:
        found = Extraction(id=given.id, error=_why(error, folder))
    return replace(found, error=_for_people(found.error, folder, request))


async def match(runner: ClaimRunner, request: AcceptedRequest) -> tuple[Match, ...]:
    """Nothing is kept of it."""
    async with in_thread(tempfile.TemporaryDirectory(prefix="match-")) as name:
        folder = Path(name)
        try:
            async with in_thread(_uploads(folder, request)):
                return await runner.match(folder, _claim(folder, request), request.effort)
        except FactwrightError as error:
            raise type(error)(_for_people(str(error), folder, request)) from None


def failed(settings: Settings, check: str, request: AcceptedRequest, why: str) -> Result:
    judge = settings.model_for("judge")
    result = Result(id=check, claim=request.claim, status="failed", error=why, reasoner=settings.model, judge=judge)
    return request.revising.signed(result) if request.revising else result


def _for_people(error: str | None, folder: Path, request: AcceptedRequest) -> str | None:
    return error and request.with_file_names(error.replace(f"{folder}/", ""))


def _why(error: Exception, folder: Path) -> str:
    log.exception("Check %s failed.", folder.name)
    return str(error) if isinstance(error, FactwrightError) else "The server failed. Its log has the reason."


def _claim(folder: Path, request: AcceptedRequest) -> Claim:
    return Claim(
        id=folder.name,
        text=request.claim,
        date=request.date,
        claimant=request.claimant,
        media=tuple(request.sources),
        origin=request.origin,
        media_names=request.names,
    )


@contextlib.contextmanager
def _uploads(folder: Path, request: AcceptedRequest) -> Iterator[None]:
    """As files. They are needed only until the record has them, and are named within the folder, so that the claim is
    the same wherever its check goes on."""
    shutil.rmtree(folder / FALLBACKS, ignore_errors=True)
    folder.mkdir(parents=True, exist_ok=True)
    uploads = {folder / name: data for name, (url, data) in zip(request.sources, request.media, strict=True) if not url}
    try:
        for path, data in uploads.items():
            path.write_bytes(data)
        yield
    finally:
        for path in uploads:
            path.unlink(missing_ok=True)
