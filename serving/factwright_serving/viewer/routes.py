"""The app's routes. Names and ids are query parameters, because they may hold any character."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated

import msgspec
from fastapi import APIRouter, Depends, Query, Request, Response
from starlette.exceptions import HTTPException

from factwright_core.domain.guidance import Guidance
from factwright_record.quick_reader import QuickReader
from factwright_record.reader import UNREADABLE
from factwright_serving.viewer import (
    blueprints,
    calls,
    details,
    export,
    page,
    pictures,
    run_scan,
    run_summary,
    table,
    traces,
)
from factwright_serving.viewer.errors import MissingError, explained

router = APIRouter()

_PRIVATE = {"Cache-Control": "no-store", "X-Content-Type-Options": "nosniff"}


@dataclass(frozen=True)
class ViewerConfig:
    runs: Callable[[Request], Mapping[str, Path]]
    checking: Mapping[str, object] | None
    guidance: Guidance | None
    pool: Path | None


def _config(request: Request) -> ViewerConfig:
    config: ViewerConfig = request.app.state.viewer
    return config


def _visible(request: Request) -> Iterator[Mapping[str, Path]]:
    """Every route with data depends on this, which asks for the caller's key and explains what cannot be read."""
    try:
        yield _config(request).runs(request)
    except MissingError as error:
        raise HTTPException(404, str(error)) from None
    except UNREADABLE as error:
        raise HTTPException(422, explained(error, bool(_config(request).checking))) from None


Config = Annotated[ViewerConfig, Depends(_config)]
Runs = Annotated[Mapping[str, Path], Depends(_visible)]
Offset = Annotated[int, Query(ge=0, le=10**9)]


def _folder(runs: Mapping[str, Path], run: str) -> Path:
    if (folder := runs.get(run)) is None:
        raise MissingError(f"There is nothing called {run!r} here.")
    return folder


def _record(runs: Runs, run: str) -> Iterator[QuickReader]:
    with QuickReader(_folder(runs, run)) as record:
        yield record


Record = Annotated[QuickReader, Depends(_record)]


def _claim(record: Record, claim: str | None = None) -> str:
    """The first by default, which in a check's folder is the only one."""
    return next(iter(record.ids(limit=1)), "") if claim is None else claim


ClaimId = Annotated[str, Depends(_claim)]


def _json(value: object) -> Response:
    return Response(msgspec.json.encode(value), headers=_PRIVATE, media_type="application/json")


@router.get("/")
def home(config: Config) -> Response:
    headers = {"Content-Security-Policy": page.POLICY, "Referrer-Policy": "no-referrer", **_PRIVATE}
    return Response(page.served(config.checking), headers=headers, media_type="text/html")


@router.get("/ui/static/{name:path}")
async def static(name: str) -> Response:
    if (file := page.files().get(name)) is None:
        raise HTTPException(404, "The app has no such file.")
    # The page names each file with a digest of its content.
    headers = {**_PRIVATE, "Cache-Control": "max-age=31536000, immutable"}
    return Response(file.text, headers=headers, media_type=file.media_type)


@router.get("/ui/runs")
def listing(config: Config, runs: Runs, offset: Offset = 0) -> Response:
    return _json(run_summary.listing(runs, offset, bool(config.checking)))


@router.get("/ui/run")
def heading(record: Record) -> Response:
    return _json(run_summary.summarise(record))


@router.get("/ui/claims")
def claims(record: Record, offset: Offset = 0) -> Response:
    return _json(table.page(record, offset))


@router.get("/ui/lines")
def lines(runs: Runs, run: str) -> Response:
    scan, changing = run_scan.latest(_folder(runs, run))
    return _json(table.TablePage(found := scan.lines.result(), len(found), changing))


@router.get("/ui/tally")
def tally(runs: Runs, run: str) -> Response:
    scan, changing = run_scan.latest(_folder(runs, run))
    return _json(table.tally(scan.lines.result(), changing))


@router.get("/ui/scores")
def scores(runs: Runs, run: str) -> Response:
    scan, changing = run_scan.latest(_folder(runs, run))
    return _json(run_summary.Scored(scan.scores.result(), changing))


@router.get("/ui/claim")
def detail(record: Record, claim: ClaimId) -> Response:
    return _json(details.detail(record, claim))


@router.get("/ui/trace")
def trace(config: Config, record: Record, run: str, claim: ClaimId) -> Response:
    """A check's folder is named from its id on, since where it lies is not a stranger's to know."""
    path = record.path.absolute()
    return _json(
        traces.trace(record, claim, str(Path(*path.parts[path.parts.index(run) :]) if config.checking else path))
    )


@router.get("/ui/call")
def call(record: Record, claim: ClaimId, span: str) -> Response:
    return _json(calls.call(record, claim, span))


@router.get("/ui/page")
def stored_page(record: Record, claim: ClaimId, url: str) -> Response:
    return _json(details.stored_page(record, claim, url))


@router.get("/ui/picture")
def picture(record: Record, picture: str) -> Response:
    return _json(pictures.source(record, picture))


@router.get("/ui/blueprints")
def guidance(config: Config, runs: Runs, run: str | None = None) -> Response:
    if run is None and (config.guidance or (run := next(iter(runs), None)) is None):
        return _json(blueprints.listed(config.guidance))
    with QuickReader(_folder(runs, run)) as record:
        return _json(blueprints.listed(record.meta("guidance", Guidance), run))


@router.get("/ui/map")
def strategy_map(config: Config, runs: Runs, run: str | None = None) -> Response:
    if run is None:
        return _json(blueprints.strategy_map(config.pool))
    with QuickReader(_folder(runs, run)) as record:
        return _json(blueprints.strategy_map(blueprints.pool_of(record, config.guidance, config.pool)))


@router.get("/ui/export")
def one_check(runs: Runs, run: str, claim: ClaimId, pages: bool = False) -> Response:
    html = export.one_file(export.Contents({run: _folder(runs, run)}, claim=claim, pages=pages))
    return Response(html, headers={**_PRIVATE, "Content-Disposition": "attachment"}, media_type="text/html")
