"""The routes. Each reads a request, asks the service, and shapes the reply."""

import asyncio
import math
import time
from collections.abc import Awaitable, Mapping, Sequence
from typing import Annotated, TypeVar

import msgspec
from fastapi import Depends, FastAPI, Header, Query, Request, Response
from fastapi.responses import StreamingResponse
from prometheus_client import CONTENT_TYPE_LATEST
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect

from factwright_core.domain.results import Result
from factwright_core.messages import wire
from factwright_core.runtime.tasks import cancel
from factwright_serving.endpoint import bodies, earlier_checks, events, matches, records, requests
from factwright_serving.endpoint.keys import Authenticator
from factwright_serving.endpoint.openapi import gives, takes, takes_choices
from factwright_serving.endpoint.replies import Health, Job, Matches, Trace, WrittenArticle
from factwright_serving.endpoint.requests import AcceptedRequest, Choice, InputRequest
from factwright_serving.endpoint.service import ID, Service
from factwright_serving.endpoint.state import checks, history, jobs
from factwright_serving.endpoint.state.errors import UnavailableError
from factwright_serving.endpoint.state.intake import Caller, IdempotencyKey
from factwright_serving.http.problems import Busy

T = TypeVar("T")

_JSON_LD, _ZIP = "application/ld+json", "application/zip"
_UNCACHED = {"Cache-Control": "no-store"}
_CACHE_STATUS = {"hit": "factwright; hit", "shared": "factwright; fwd=miss; collapsed", "miss": "factwright; fwd=miss"}


async def admit(request: Request) -> str:
    """Who is asking, if they may ask again yet."""
    authenticator: Authenticator = request.app.state.authenticator
    await request.app.state.service.count_request(owner := authenticator.identify(request))
    return owner


Owner = Annotated[str, Depends(admit)]
KeyHeader = Annotated[str, Header(max_length=255, description="A repeat with this key gives the same answer.")]
Prefer = Annotated[str, Header(description="`respond-async` answers at once, with a job.")]
CacheControl = Annotated[str, Header(description="`no-cache` checks the claim afresh.")]


def add_checks(app: FastAPI, service: Service) -> None:
    articles = records.Articles(service)

    @app.post("/v1/checks", responses=gives(Result, "The result."), openapi_extra=takes())
    async def check_a_claim(
        request: Request, owner: Owner, idempotency_key: KeyHeader = "", cache_control: CacheControl = ""
    ) -> Response:
        """Waits for the verdict. At the deadline it is the best so far, marked `partial`."""
        received = time.time()
        (accepted,) = await bodies.read(request)
        caller = _caller(owner, idempotency_key, cache_control, "check", [accepted])
        result, origin, age = await _while_connected(request, service.check(caller, accepted, received))
        headers = {"Cache-Status": _CACHE_STATUS[origin], "Content-Location": f"/v1/checks/{result.id}"}
        return _json(result, headers=headers | ({"Age": str(int(age))} if origin == "hit" else {}))

    @app.get("/v1/checks/{check}", responses=gives(Result, "The result."))
    async def get_result(owner: Owner, check: str) -> Response:
        return _json(await service.state.database.run(checks.result, (await service.ended(owner, check)).id))

    @app.get("/v1/checks/{check}/trace", responses=gives(Trace, "The spans so far, in the order that they began."))
    async def get_trace(
        owner: Owner, check: str, content: Annotated[bool, Query(description="With requests and responses.")] = False
    ) -> Response:
        entry = await service.entry(owner, check)
        return await service.state.folders.run(
            lambda: _json(records.trace(service.state.folders.record(entry), check, content))
        )

    @app.get("/v1/checks/{check}/article", responses=gives(WrittenArticle, "The article."))
    async def get_article(request: Request, owner: Owner, check: str) -> Response:
        """It is written on the first request, which may take as long as a check."""
        if (entry := await service.ended(owner, check)).status == "failed":
            raise HTTPException(409, "This check failed, so there is no verdict to write about.")
        return _json(await _while_connected(request, articles.get(entry)))

    @app.post("/v1/matches", responses=gives(Matches, "Best first."), openapi_extra=takes())
    async def match_a_claim(request: Request, owner: Owner) -> Response:
        """Earlier fact-checks of the claim in the server's archive. The claim is not checked, and nothing is kept."""
        (accepted,) = await bodies.read(request)
        return _json(await _while_connected(request, matches.look_up(service, owner, accepted)))


def add_revisions(app: FastAPI, service: Service) -> None:
    replies = gives(Result, "The revision's result.") | gives(Job, "With `Prefer: respond-async`, its job.", 202)

    @app.post("/v1/checks/{check}/revisions", responses=replies, openapi_extra=takes(requests.RevisionRequest))
    async def revise_a_check(
        request: Request, owner: Owner, check: str, idempotency_key: KeyHeader = "", prefer: Prefer = ""
    ) -> Response:
        """A new check, which goes on from this one. This one never changes."""
        received, parent = time.time(), await service.ended(owner, check)
        accepted = await earlier_checks.revision(service, parent, await bodies.read_changes(request))
        as_a_job = "respond-async" in prefer.lower()
        # Never from the cache: of two equal revisions, it matters which is the later.
        caller = _caller(owner, idempotency_key, "no-cache", "job" if as_a_job else "check", [accepted])
        if as_a_job:
            return _accepted(await service.submit(caller, [accepted]))
        result, _, _ = await _while_connected(request, service.check(caller, accepted, received))
        return _json(result, headers={"Content-Location": f"/v1/checks/{result.id}"})

    @app.get("/v1/checks/{check}/claimreview", responses=gives(_JSON_LD, "schema.org ClaimReview."))
    async def get_claim_review(owner: Owner, check: str) -> Response:
        if (entry := await service.ended(owner, check)).status == "failed":
            raise HTTPException(409, "This check failed, so there is no verdict to publish.")
        folders = service.state.folders
        return Response(
            await folders.run(lambda: records.claim_review(folders.record(entry))), 200, _UNCACHED, _JSON_LD
        )

    @app.get("/v1/ratings", responses=gives(_ZIP, "A labelled claims file, with its media."))
    async def get_ratings(owner: Owner) -> Response:
        """The last rating that a person has given each claim."""
        if not (rated := await service.state.database.run(history.rated, owner)):
            raise HTTPException(404, "No check has been given a rating yet.")
        file = await service.state.folders.run(records.rated_claims, service.state.folders, rated)
        return Response(file, 200, {**_UNCACHED, "Content-Disposition": 'attachment; filename="ratings.zip"'}, _ZIP)


def add_history(app: FastAPI, service: Service) -> None:
    """For the web app, and no public API."""

    @app.get("/ui/history", include_in_schema=False)
    async def get_history(
        owner: Owner,
        search: str = "",
        offset: Annotated[int, Query(ge=0, le=10**9)] = 0,
        parent: Annotated[str | None, Query(pattern=f"^{ID.pattern}$")] = None,
    ) -> Response:
        return _json(await service.state.database.run(history.page, owner, search, offset, parent))

    @app.post("/ui/again", include_in_schema=False)
    async def check_again(owner: Owner, run: str) -> Response:
        wanted = await earlier_checks.repetition(service, await service.ended(owner, run))
        return _accepted(await service.submit(Caller(owner, afresh=True), [wanted]))


def add_jobs(app: FastAPI, service: Service) -> None:
    accepted = gives(Job, "The job is stored.", 202)

    @app.post("/v1/jobs", status_code=202, responses=accepted, openapi_extra=takes(batch=True))
    async def submit_a_job(
        request: Request, owner: Owner, idempotency_key: KeyHeader = "", cache_control: CacheControl = ""
    ) -> Response:
        """One claim or several. A deadline counts from when its claim's turn comes."""
        wanted = await bodies.read(request, batch=True)
        job = await service.submit(_caller(owner, idempotency_key, cache_control, "job", wanted), wanted)
        return _accepted(job)

    @app.post("/v1/inputs", status_code=202, responses=accepted, openapi_extra=takes(InputRequest))
    async def submit_an_input(
        request: Request, owner: Owner, idempotency_key: KeyHeader = "", cache_control: CacheControl = ""
    ) -> Response:
        """A job that finds the claims in a post, a link or a file, and checks the worthiest."""
        (given,) = await bodies.read(request, InputRequest)
        job = await service.submit_input(_caller(owner, idempotency_key, cache_control, "input", [given]), given)
        return _accepted(job)

    @app.post("/v1/jobs/{job}/checks", status_code=202, responses=accepted, openapi_extra=takes_choices())
    async def check_chosen_claims(
        request: Request, owner: Owner, job: str, idempotency_key: KeyHeader = "", cache_control: CacheControl = ""
    ) -> Response:
        """A new job, for some of the claims that this one has found, in their words or in yours."""
        choices = await bodies.read_choices(request)
        made = await service.choose(_caller(owner, idempotency_key, cache_control, job, choices), job, choices)
        return _accepted(made)

    @app.get("/v1/jobs/{job}", responses=gives(Job, "The job, with its results once it has ended."))
    async def get_job(owner: Owner, job: str) -> Response:
        return _json(await service.job(owner, job))

    @app.post("/v1/jobs/{job}/cancel", responses=gives(Job, "The job, with the results that it had."))
    async def cancel_a_job(owner: Owner, job: str) -> Response:
        return _json(await service.cancel(owner, job))

    @app.get("/v1/jobs/{job}/events", responses=gives(events.MEDIA_TYPE, "`progress`, `result`, and last `end`."))
    async def follow_a_job(
        owner: Owner, job: str, last_event_id: Annotated[int, Header(ge=0, lt=2**31)] = 0
    ) -> Response:
        """The events hold a `Progress`, a `Result` and the `Job`. For an input, an `Extraction` comes first."""
        stream = events.stream(service, owner, (await service.job(owner, job, results=False)).id, last_event_id)
        headers = {**_UNCACHED, "X-Accel-Buffering": "no"}
        return StreamingResponse(stream, headers=headers, media_type=events.MEDIA_TYPE)


def add_operations(app: FastAPI, service: Service) -> None:
    @app.get("/healthz", responses=gives(Health, "The server answers."))
    async def get_health() -> Response:
        return _json(Health("alive"))

    @app.get("/readyz", responses=gives(Health, "The models are warm."))
    async def get_readiness() -> Response:
        if service.unready:
            raise Busy(503, service.unready, 5)
        return _json(Health("ready"))

    @app.get("/metrics", responses=gives("text/plain", "Prometheus metrics."))
    async def get_metrics(request: Request) -> Response:
        request.app.state.authenticator.identify(request)
        try:
            service.metrics.backlog.set(await service.state.database.run(jobs.backlog))
        except UnavailableError:
            service.metrics.backlog.set(math.nan)
        return Response(service.metrics.text(), media_type=CONTENT_TYPE_LATEST)


def _caller(owner: str, key: str, cache_control: str, route: str, wanted: Sequence[AcceptedRequest | Choice]) -> Caller:
    asked = [x if isinstance(x, Choice) else (x.fingerprint, x.deadline) for x in wanted]
    digest = wire.digest(wire.encode((route, asked)))
    return Caller(owner, IdempotencyKey(key, digest) if key else None, "no-cache" in cache_control.lower())


def _accepted(job: Job) -> Response:
    return _json(job, 202, {"Location": f"/v1/jobs/{job.id}"})


def _json(value: object, status: int = 200, headers: Mapping[str, str] = {}) -> Response:
    return Response(msgspec.json.encode(value), status, {**_UNCACHED, **headers}, requests.JSON)


async def _while_connected(request: Request, work: Awaitable[T]) -> T:
    async def leaving() -> None:
        while (await request.receive())["type"] != "http.disconnect":
            pass

    working, watching = asyncio.ensure_future(work), asyncio.create_task(leaving())
    try:
        await asyncio.wait([working, watching], return_when=asyncio.FIRST_COMPLETED)
        if not working.done():
            raise ClientDisconnect
        return working.result()
    finally:
        watching.cancel()
        await cancel([working])
