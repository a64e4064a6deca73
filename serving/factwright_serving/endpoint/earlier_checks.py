"""New requests that are made from a check that has ended: to revise it, or to check its claim again."""

from pathlib import Path

from starlette.exceptions import HTTPException

from factwright_core.domain.revisions import NO_VERDICT, Changes, Revising
from factwright_core.errors import InputError
from factwright_core.messages.wire import Effort
from factwright_core.text import urls
from factwright_record.quick_reader import QuickReader
from factwright_record.reader import UNREADABLE
from factwright_serving.endpoint import keys
from factwright_serving.endpoint.requests import AcceptedRequest
from factwright_serving.endpoint.service import Service
from factwright_serving.endpoint.state import checks
from factwright_serving.endpoint.state.checks import Entry

_NOT_KEPT = "What this check was given has not been kept. Start a new one."


async def revision(service: Service, parent: Entry, changes: Changes) -> AcceptedRequest:
    database, folders = service.state.database, service.state.folders
    result, effort = await database.run(checks.result, parent.id), await database.run(checks.effort, parent.id)

    def accept() -> AcceptedRequest:
        if result.verdict is None:
            raise HTTPException(409, NO_VERDICT)
        with QuickReader(folders.record(parent)) as record:
            scheme = record.scheme()
        try:
            revising = Revising.of(result, scheme, changes, keys.name_of(parent.owner))
        except InputError as error:
            raise HTTPException(422, str(error)) from None
        request = AcceptedRequest(claim=result.claim, effort=effort, revising=revising)
        assert request.fingerprint  # hashes the files here, and not on the event loop
        return request

    return await folders.run(accept)


async def repetition(service: Service, earlier: Entry) -> AcceptedRequest:
    folders, effort = service.state.folders, await service.state.database.run(checks.effort, earlier.id)
    try:
        return await folders.run(lambda: _as_recorded(folders.record(earlier), effort))
    except UNREADABLE:
        raise HTTPException(409, _NOT_KEPT) from None


def _as_recorded(folder: Path, effort: Effort) -> AcceptedRequest:
    with QuickReader(folder) as record:
        (claim,) = record.claims()
        dossier = record.dossier(claim.id)
        files = [x.digest for x in dossier.media] if dossier else []
        if len(files) < len(claim.media) and not all(map(urls.is_web, claim.media)):
            raise HTTPException(409, _NOT_KEPT)
        media = [(x, b"") if urls.is_web(x) else ("", record.blob(files[n])) for n, x in enumerate(claim.media)]
    return AcceptedRequest(
        claim=claim.text,
        date=claim.date,
        claimant=claim.claimant,
        media=tuple(media),
        names=claim.media_names,
        effort=effort,
        origin=claim.origin,
    )
