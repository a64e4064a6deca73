"""The endpoint on Ray Serve. Each replica has a set of actors of its own, which do the work."""

import asyncio
import logging.handlers
import os
from collections.abc import Callable
from typing import Any, NamedTuple

from fastapi import FastAPI

from factwright_core.settings.sections import ServeSettings
from factwright_serving import ray_serve
from factwright_serving.endpoint.claim_runner import EndpointConfig

LOG = "serve.log"

_HEAD = {"resources": {"node:__internal_head__": 0.001}}
_THREADS = "OMP_NUM_THREADS"
_LOG_BYTES = 10_000_000
HANDING_OVER = 15
"""Seconds that a replica has, after `serve.drain_seconds`, to put back its checks and stop its actors."""


class Readiness(NamedTuple):
    unready: str | None
    warnings: list[str]
    failure: Exception | None


class Endpoint:
    def __init__(self, config: Callable[[], EndpointConfig], threads: str) -> None:
        ray_serve.init_worker()
        os.environ.pop(_THREADS, None)  # Ray has set it to 1, which the encoders would take for the operator's wish
        os.environ.update({_THREADS: threads} if threads else {})
        from factwright_serving.endpoint.service import Service

        self._service = Service(config())
        folder = self._service.config.setup.settings.serve.folder
        folder.mkdir(0o700, parents=True, exist_ok=True)
        handler = logging.handlers.RotatingFileHandler(folder / LOG, maxBytes=_LOG_BYTES, backupCount=1, delay=True)
        handler.setFormatter(logging.Formatter("%(asctime)s %(levelname)s %(message)s"))
        logging.getLogger("factwright").addHandler(handler)

    def __serve_build_asgi_app__(self) -> FastAPI:
        from factwright_serving.app import build

        loop = asyncio.get_running_loop()
        ray_serve.when_stopping(lambda: asyncio.run_coroutine_threadsafe(self.drain(), loop))
        return build(self._service)

    async def drain(self, at_once: bool = False) -> None:
        await self._service.drain(at_once=at_once)

    async def readiness(self) -> Readiness:
        return Readiness(self._service.unready, self._service.warnings, self._service.failure)

    async def check_health(self) -> None:
        """Serve replaces a replica that fails this."""
        if self._service.failure:
            raise self._service.failure


def application(config: Callable[[], EndpointConfig], settings: ServeSettings, node: str | None = None) -> Any:
    """`config` is called where the replica runs: on the node with the id `node`, or else on the head, which has the
    data folder. Replicas that share a database may run anywhere."""
    from ray import serve

    where = {"label_selector": {"ray.io/node-id": node}} if node else {} if settings.database else _HEAD
    deployment = serve.deployment(
        serve.ingress()(Endpoint),
        name="endpoint",
        num_replicas=settings.replicas,
        ray_actor_options={"num_cpus": 0, **where},
        # The application sheds load well below these, fairly, and with a Retry-After.
        max_ongoing_requests=16_384,
        max_queued_requests=1024,
        graceful_shutdown_wait_loop_s=0.2,
        graceful_shutdown_timeout_s=settings.drain_seconds + HANDING_OVER,
        logging_config={"enable_access_log": False},
    )
    return deployment.bind(config, os.environ.get(_THREADS, "") if node else "")
