"""Runs one application on Ray Serve for as long as a command does."""

import contextlib
import logging
from collections.abc import Callable, Iterator
from typing import Any

from factwright_cluster import on_ray
from factwright_core.errors import InputError


@contextlib.contextmanager
def served(build: Callable[[], Any], name: str, address: str | None, host: str, port: int) -> Iterator[Any]:
    """Gives the application's handle. `build` is called once Ray is there."""
    with on_ray.connected(address):
        from ray import serve

        if address and (running := ", ".join(serve.status().applications)):
            raise InputError(
                f"ray_address: Ray Serve already runs {running} there, and has one address for all applications. "
                "Deploy them together from one Serve config, as docs/kubernetes.md does."
            )
        quiet = {"log_level": logging.WARNING, "enable_access_log": False}
        serve.start(proxy_location="HeadOnly", http_options={"host": host, "port": port}, logging_config=quiet)
        logging.getLogger("ray.serve").setLevel(logging.ERROR)
        try:
            yield serve.run(build(), name=name)
        finally:
            serve.shutdown()
