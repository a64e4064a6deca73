"""`factwright view`: read runs in a browser, or export them as a page that needs no server."""

import contextlib
import logging
import socket
from argparse import ArgumentParser, Namespace
from collections.abc import Callable, Mapping
from pathlib import Path

import uvicorn
from fastapi import FastAPI

from factwright.cli.report import Report
from factwright_core.domain.guidance import Guidance, load_guidance
from factwright_core.errors import InputError
from factwright_core.text.urls import is_loopback
from factwright_serving import viewer
from factwright_serving.http import guards, listening, problems
from factwright_serving.viewer import export
from factwright_serving.viewer.viewed_runs import ViewedRuns

_PORT = 8400

log = logging.getLogger("factwright")


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("runs", metavar="RUN", nargs="*", help="a run's folder, or a folder of runs")
    parser.add_argument("--guidance", metavar="POOL", help="show these blueprints and their map (default: the run's)")
    parser.add_argument("--host", metavar="HOST", default="127.0.0.1", help="default: 127.0.0.1")
    parser.add_argument("--port", metavar="PORT", type=int, help="default: 8400, or else any that is free")
    parser.add_argument("--export", metavar="PATH", help="write a folder, or one file if PATH ends in .html")
    parser.add_argument("--claim", metavar="ID", help="export only this claim")
    parser.add_argument("--pages", action="store_true", help="export the full text of pages too")


def main(arguments: Namespace) -> Report:
    if not arguments.runs and not arguments.guidance:
        raise InputError("there is nothing to show. Give a run's folder, or --guidance POOL.")
    if arguments.export is None and (arguments.claim is not None or arguments.pages):
        raise InputError("--claim and --pages choose what is exported. Add --export PATH.")
    runs = ViewedRuns(list(map(Path, arguments.runs)))
    guidance, pool = (load_guidance(named), Path(named)) if (named := arguments.guidance) else (None, None)
    if arguments.export is None:
        return _serve(application(runs.now, guidance, pool, arguments.host), arguments.host, arguments.port)
    contents = export.Contents(runs.now(), arguments.claim, arguments.pages, guidance, pool)
    index, replaced = export.write(contents, Path(arguments.export))
    if replaced:
        log.warning("Warning: this replaces an earlier export, which was of %s.", ", ".join(replaced))
    return Report({"page": str(index), "replaced": replaced}, f"Wrote {index}. Open it in a browser.")


def application(
    runs: Callable[[], Mapping[str, Path]],
    guidance: Guidance | None = None,
    pool: Path | None = None,
    host: str = "127.0.0.1",
) -> FastAPI:
    app = FastAPI(openapi_url=None)
    problems.install(app)
    if is_loopback(host):
        app.add_middleware(guards.LocalOnly)
    else:
        log.warning("Warning: anyone who can reach %s can read these runs.", host)
    viewer.mount(app, lambda request: runs(), checking=None, guidance=guidance, pool=pool)
    return app


def _serve(app: FastAPI, host: str, wanted: int | None) -> Report:
    port = _port(host, wanted)
    address = listening.url(host, port)
    with socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET) as listener:
        log.info("Open %s in a browser. Ctrl-C stops.", address)
        config = uvicorn.Config(app, log_level="warning", lifespan="off", ws="none", timeout_graceful_shutdown=1)
        with contextlib.suppress(KeyboardInterrupt):
            uvicorn.Server(config).run([listener])
    return Report({"address": address}, "Stopped.")


def _port(host: str, wanted: int | None) -> int:
    if wanted is None:
        with contextlib.suppress(InputError):
            return listening.free_port(host, _PORT)
    return listening.free_port(host, wanted or 0)
