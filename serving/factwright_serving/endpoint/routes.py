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
from factwright_serving.endpoint import events, records, requests
from factwright_serving.endpoint.keys import Authenticator
from factwright_serving.endpoint.openapi import gives, takes_choices, takes_claims
from factwright_serving.endpoint.replies import Health, Job, Trace, WrittenArticle
from factwright_serving.endpoint.requests import AcceptedRequest, Choice, InputRequest
from factwright_serving.endpoint.service import Service
from factwright_serving.endpoint.state import checks, jobs
from factwright_serving.endpoint.state.checks import Entry
from factwright_serving.endpoint.state.errors import UnavailableError
from factwright_serving.endpoint.state.intake import Caller, IdempotencyKey
from factwright_serving.http.problems import Busy

T = TypeVar("T")

_CACHE_STATUS = {"hit": "factwright; hit", "shared": "factwright; fwd=miss; collapsed", "miss": "factwright; fwd=miss"}


async def admit(request: Request) -> str:
    """Who is asking, if they may ask again yet."""
    authenticator: Authenticator = request.app.state.authenticator
    await request.app.state.service.count_request(owner := authenticator.identify(request))
    return owner


Owner = Annotated[str, Depends(admit)]
KeyHeader = Annotated[str, Header(max_length=255, description="A repeat with this key gives the same answer.")]
CacheControl = Annotated[str, Header(description="`no-cache` checks the claim afresh.")]


def add_checks(app: FastAPI, service: Service) -> None:
    articles = records.Articles(service)

    async def ended(owner: str, check: str) -> Entry:
        if not (entry := await service.entry(owner, check)).ended:
            raise HTTPException(409, f"This check is still {entry.status}. Follow its job, or ask again later.")
        return entry

    @app.post("/v1/checks", responses=gives(Result, "The result."), openapi_extra=takes_claims(batch=False))
    async def check_a_claim(
        request: Request, owner: Owner, idempotency_key: KeyHeader = "", cache_control: CacheControl = ""
    ) -> Response:
        """Waits for the verdict. At the deadline it is the best so far, marked `partial`."""
        received = time.time()
        (accepted,) = await requests.read(request)
        caller = _caller(owner, idempotency_key, cache_control, "check", [accepted])
        result, origin, age = await _while_connected(request, service.check(caller, accepted, received))
        headers = {"Cache-Status": _CACHE_STATUS[origin], "Content-Location": f"/v1/checks/{result.id}"}
        return _json(result, headers=headers | ({"Age": str(int(age))} if origin == "hit" else {}))

    @app.get("/v1/checks/{check}", responses=gives(Result, "The result."))
    async def get_result(owner: Owner, check: str) -> Response:
        return _json(await service.state.database.run(checks.result, (await ended(owner, check)).id))

    @app.get("/v1/checks/{check}/trace", responses=gives(Trace, "The spans so far, in the order that they began."))
    async def get_trace(
        owner: Owner, check: str, content: Annotated[bool, Query(description="With requests and responses.")] = False
    ) -> Response:
        entry = await service.entry(owner, check)
        return await service.state.folders.run(lambda: _json(records.trace(service.record(entry), check, content)))

    @app.get("/v1/checks/{check}/article", responses=gives(WrittenArticle, "The article."))
    async def get_article(request: Request, owner: Owner, check: str) -> Response:
        """It is written on the first request, which may take as long as a check."""
        if (entry := await ended(owner, check)).status == "failed":
            raise HTTPException(409, "This check failed, so there is no verdict to write about.")
        return _json(await _while_connected(request, articles.get(entry)))


def add_jobs(app: FastAPI, service: Service) -> None:
    accepted = gives(Job, "The job is stored.", 202)

    @app.post("/v1/jobs", status_code=202, responses=accepted, openapi_extra=takes_claims(batch=True))
    async def submit_a_job(
        request: Request, owner: Owner, idempotency_key: KeyHeader = "", cache_control: CacheControl = ""
    ) -> Response:
        """One claim or several. A deadline counts from when its claim's turn comes."""
        wanted = await requests.read(request, batch=True)
        job = await service.submit(_caller(owner, idempotency_key, cache_control, "job", wanted), wanted)
        return _json(job, 202, {"Location": f"/v1/jobs/{job.id}"})

    @app.post("/v1/inputs", status_code=202, responses=accepted, openapi_extra=takes_claims(InputRequest))
    async def submit_an_input(
        request: Request, owner: Owner, idempotency_key: KeyHeader = "", cache_control: CacheControl = ""
    ) -> Response:
        """A job that finds the claims in a post, a link or a file, and checks the worthiest."""
        (given,) = await requests.read(request, InputRequest)
        job = await service.submit_input(_caller(owner, idempotency_key, cache_control, "input", [given]), given)
        return _json(job, 202, {"Location": f"/v1/jobs/{job.id}"})

    @app.post("/v1/jobs/{job}/checks", status_code=202, responses=accepted, openapi_extra=takes_choices())
    async def check_chosen_claims(
        request: Request, owner: Owner, job: str, idempotency_key: KeyHeader = "", cache_control: CacheControl = ""
    ) -> Response:
        """A new job, for some of the claims that this one has found, in their words or in yours."""
        choices = await requests.read_choices(request)
        made = await service.choose(_caller(owner, idempotency_key, cache_control, job, choices), job, choices)
        return _json(made, 202, {"Location": f"/v1/jobs/{made.id}"})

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
        headers = {"Cache-Control": "no-store", "X-Accel-Buffering": "no"}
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


def _json(value: object, status: int = 200, headers: Mapping[str, str] = {}) -> Response:
    return Response(msgspec.json.encode(value), status, {"Cache-Control": "no-store", **headers}, requests.JSON)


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
