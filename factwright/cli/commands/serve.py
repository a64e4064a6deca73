"""`factwright serve`: check claims over HTTP, and in a browser."""

import contextlib
import logging
import time
from argparse import ArgumentParser, Namespace
from pathlib import Path
from typing import Any

from factwright import deploy
from factwright.cli.options import SETTING, add_settings, settings_of
from factwright.cli.report import Report
from factwright_core.errors import FactwrightError, InputError
from factwright_core.settings import Settings
from factwright_core.text.urls import is_loopback
from factwright_serving import deployment, ray_serve
from factwright_serving.endpoint.keys import read_keys
from factwright_serving.endpoint.state import ownership
from factwright_serving.endpoint.state.opening import open_state
from factwright_serving.http import listening

log = logging.getLogger("factwright")


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--host", default="127.0.0.1", help="any but loopback needs --keys-file (default: 127.0.0.1)")
    parser.add_argument("--port", type=int, default=8080, help="0 picks a free one (default: 8080)")
    parser.add_argument("--data", metavar="FOLDER", dest=f"{SETTING}serve.data", help="where jobs and checks are kept")
    parser.add_argument("--keys-file", metavar="FILE", dest=f"{SETTING}serve.keys_file", help="API keys, one a line")
    summary = "the key of this name gets the checks that were made without keys"
    parser.add_argument("--give-checks-to", metavar="NAME", dest=f"{SETTING}serve.give_checks_to", help=summary)
    add_settings(parser, but=("knowledge-store",))


def main(arguments: Namespace) -> Report:
    settings, host = settings_of(arguments), arguments.host
    _verify(settings, host)
    config, port = deploy.endpoint_config(settings), listening.free_port(host, arguments.port)
    address, folder = listening.url(host, port), settings.serve.folder

    def application() -> Any:
        import ray

        return deployment.application(lambda: config, settings.serve, ray.get_runtime_context().get_node_id())

    log.info("Starting. Models are downloaded, and a corpus is indexed, only the first time.")
    with (
        contextlib.suppress(KeyboardInterrupt),
        ray_serve.served(application, "factwright", settings.ray_address, host, port) as endpoint,
    ):
        try:
            _until_ready(endpoint)
            kept = "The log is" if settings.serve.database else "Jobs, checks and the log are"
            log.info("Ready at %s. %s in %s. Ctrl-C stops it.", address, kept, folder)
            while True:
                time.sleep(3600)
        except KeyboardInterrupt:
            _drain(endpoint, settings.serve.drain_seconds)
    return Report({"url": address, "data": str(folder)}, "Stopped. Unfinished jobs go on at the next start.")


def _verify(settings: Settings, host: str) -> None:
    """What would otherwise come to light only in the replica."""
    if settings.serve.keys_file:
        read_keys(Path(settings.serve.keys_file))
    elif settings.ray_address or not is_loopback(host):
        where = "on a cluster" if settings.ray_address else f"at {host}"
        raise InputError(f"Others can reach a server {where}, so it needs API keys. Give --keys-file.")
    with open_state(settings.serve) as state:
        ownership.hand_over(state.database, settings.serve)


def _until_ready(endpoint: Any) -> None:
    said = set()
    while True:
        replicas: list[deployment.Readiness] = endpoint.broadcast("readiness").results()
        for readiness in replicas:
            if failure := readiness.failure:
                raise failure if isinstance(failure, FactwrightError) else FactwrightError(f"Cannot start: {failure!r}")
            for news in filter(None, (*readiness.warnings, readiness.unready)):
                if news not in said:
                    log.info("%s", news)
                    said.add(news)
        if not any(readiness.unready for readiness in replicas):
            return
        time.sleep(0.2)


def _drain(endpoint: Any, seconds: float) -> None:
    """Before Serve takes the routes away, so that clients are still answered."""
    log.info("Stopping. Checks that are under way have %g seconds to end.", seconds)
    with contextlib.suppress(TimeoutError):
        try:
            endpoint.broadcast("drain").results(timeout_s=seconds + deployment.HANDING_OVER, return_exceptions=True)
        except KeyboardInterrupt:
            endpoint.broadcast("drain", True).results(timeout_s=deployment.HANDING_OVER, return_exceptions=True)
