"""Checks the claim of one request, in its own folder."""

import contextlib
import logging
import shutil
from collections.abc import Iterator
from pathlib import Path

from msgspec.structs import replace

from factwright_core.domain.claims import Claim
from factwright_core.domain.results import Result
from factwright_core.errors import FactwrightError
from factwright_core.settings import Settings
from factwright_serving.endpoint.claim_runner import ClaimRunner, in_thread
from factwright_serving.endpoint.deadlines import FALLBACKS, CheckOutcome, by_deadline
from factwright_serving.endpoint.requests import AcceptedRequest

log = logging.getLogger("factwright")


async def run(runner: ClaimRunner, folder: Path, request: AcceptedRequest, due: float | None) -> CheckOutcome:
    """Whatever goes wrong is a failed result. After a restart, this goes on from the record."""
    try:
        async with (
            in_thread(_claim_with_files(folder, request)) as claim,
            runner.attempt(folder, claim, request.effort) as attempt,
        ):
            result, record = await by_deadline(runner, attempt, due) if due else (await attempt.result(), folder)
    except Exception as error:
        log.exception("Check %s failed.", folder.name)
        why = str(error) if isinstance(error, FactwrightError) else "The server failed. Its log has the reason."
        result, record = failed(runner.config.setup.at(request.effort).settings, folder.name, request, why), folder
    return CheckOutcome(replace(result, error=result.error and result.error.replace(f"{folder}/", "")), record)


def failed(settings: Settings, check: str, request: AcceptedRequest, why: str) -> Result:
    judge = settings.model_for("judge")
    return Result(id=check, claim=request.claim, status="failed", error=why, reasoner=settings.model, judge=judge)


@contextlib.contextmanager
def _claim_with_files(folder: Path, request: AcceptedRequest) -> Iterator[Claim]:
    """The claim, with its uploads as files. They are needed only until the record has them, and are named within the
    folder, so that the claim is the same wherever its check goes on."""
    shutil.rmtree(folder / FALLBACKS, ignore_errors=True)
    folder.mkdir(parents=True, exist_ok=True)
    uploads = {folder / f"upload-{n}": data for n, (url, data) in enumerate(request.media, 1) if not url}
    try:
        for path, data in uploads.items():
            path.write_bytes(data)
        media = tuple(url or f"upload-{n}" for n, (url, _) in enumerate(request.media, 1))
        yield Claim(id=folder.name, text=request.claim, date=request.date, claimant=request.claimant, media=media)
    finally:
        for path in uploads:
            path.unlink(missing_ok=True)
