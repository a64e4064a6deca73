"""The endpoint and the web app, as one ASGI application."""

import importlib.metadata
from pathlib import Path

import anyio.from_thread
from fastapi import FastAPI, Request, Response

from factwright_core.domain import revisions
from factwright_core.domain.claims import MAX_CLAIM_CHARACTERS
from factwright_serving import viewer
from factwright_serving.endpoint import openapi, requests, routes
from factwright_serving.endpoint.claim_runner import EndpointConfig
from factwright_serving.endpoint.keys import Authenticator
from factwright_serving.endpoint.metrics import MetricsMiddleware
from factwright_serving.endpoint.records import OwnedRuns
from factwright_serving.endpoint.service import Service
from factwright_serving.http import guards, problems


def build(service: Service) -> FastAPI:
    """The service runs for as long as the application does."""
    setup = service.config.setup
    app = FastAPI(
        title="Factwright",
        summary="A claim goes in; a verdict, its evidence, a trace and an article come out.",
        version=importlib.metadata.version("factwright"),
        lifespan=lambda _: service.running(),
        default_response_class=Response,
        generate_unique_id_function=lambda route: route.name,
        redirect_slashes=False,
        docs_url=None,  # those pages load scripts from other hosts
        redoc_url=None,
    )
    app.state.authenticator = authenticator = Authenticator(setup.settings.serve)
    app.state.service = service
    problems.install(app)
    serve = setup.settings.serve
    app.add_middleware(guards.RequestLimits, serve.max_body_bytes, serve.body_seconds, authenticator.owner)
    if not authenticator.locked:
        app.add_middleware(guards.LocalOnly)
    app.add_middleware(MetricsMiddleware, metrics=service.metrics)
    for add in (routes.add_checks, routes.add_revisions, routes.add_history, routes.add_jobs, routes.add_operations):
        add(app, service)

    def runs(request: Request) -> OwnedRuns:
        return OwnedRuns(service, anyio.from_thread.run(routes.admit, request))  # the viewer asks from a thread

    pool = Path(setup.settings.guidance) if setup.learned and setup.settings.guidance else None
    viewer.mount(app, runs, checking=_for_the_forms(service.config), guidance=setup.guidance, pool=pool)
    document = openapi.document(app, locked=authenticator.locked)
    app.openapi = lambda: document  # type: ignore[method-assign]
    return app


def _for_the_forms(config: EndpointConfig) -> dict[str, object]:
    """The limits, so that the app can say what is wrong before it sends anything, and the labels."""
    settings = config.setup.settings
    limits = {
        "claim": MAX_CLAIM_CHARACTERS,
        "input": settings.extract.max_characters,
        "claimant": requests.LONGEST_CLAIMANT,
        "files": requests.MOST_MEDIA,
        "bytes": settings.serve.max_body_bytes,
        "sources": revisions.MOST_SOURCES,
        "title": revisions.LONGEST_NAME,
        "question": revisions.LONGEST_QUESTION,
        "note": revisions.LONGEST_NOTE,
    }
    return {"limits": limits, "scheme": config.spec.scheme}
