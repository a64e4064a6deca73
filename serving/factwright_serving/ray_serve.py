"""Runs one application on Ray Serve for as long as a command does."""

import contextlib
import logging
import re
import shutil
import tempfile
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

from factwright_cluster.runtime import ray_connection
from factwright_core.errors import FactwrightError, InputError
from factwright_core.text.urls import is_loopback

_RAISED = re.compile(r"\b([A-Z]\w+Error): (?!Traceback)(.+)")


@contextlib.contextmanager
def served(build: Callable[[], Any], name: str, address: str | None, host: str, port: int) -> Iterator[Any]:
    """Gives the application's handle. `build` is called once Ray is there."""
    with ThreadPoolExecutor(1) as thread, contextlib.ExitStack() as held:
        connection = contextlib.ExitStack()
        held.callback(lambda: thread.submit(connection.close).result())
        thread.submit(connection.enter_context, ray_connection.connected(address)).result()
        from ray import serve

        logging.getLogger("ray.serve").addFilter(lambda record: record.levelno >= logging.ERROR)
        if address and (running := ", ".join(serve.status().applications)):
            raise InputError(
                f"ray_address: Ray Serve already runs {running} there, and has one address for all applications. "
                "Deploy them together from one Serve config, as docs/kubernetes.md does."
            )
        quiet = {"log_level": logging.WARNING, "enable_access_log": False}
        serve.start(proxy_location="HeadOnly", http_options={"host": host, "port": port}, logging_config=quiet)
        try:
            yield _run(build(), name, local=not address)
        finally:
            serve.delete(name)
            if address:  # our own Ray ends anyway, and would report the controller's death
                serve.shutdown()


def _run(application: Any, name: str, *, local: bool) -> Any:
    import ray
    from ray import serve

    try:
        return serve.run(application, name=name)
    except RuntimeError as error:
        logs = Path(ray.nodes()[0]["RayletSocketName"]).parents[1] / "logs" if local else None
        raise _failure(str(error).strip(), logs) from None


def _failure(report: str, logs: Path | None) -> FactwrightError:
    """Serve reports only which deployment failed. The reason is in logs, which go with a local Ray."""
    if logs is None:
        return FactwrightError(f"{report} Ray's dashboard has the replicas' logs.")
    files = sorted(logs.glob("worker-*"))
    raised = dict(pair for file in files for pair in _RAISED.findall(file.read_text(errors="replace")))
    if InputError.__name__ in raised:
        return InputError(raised[InputError.__name__])
    kept = tempfile.mkdtemp(prefix="factwright-logs-")
    for file in files:
        shutil.copy(file, kept)
    reasons = [f"{kind}: {message}" for kind, message in raised.items()] or [report]
    return FactwrightError("\n  ".join([f"The replicas did not start. Their logs are in {kept}.", *reasons]))


def init_worker() -> None:
    """The first thing that a replica does.

    Serve opens a port for calls between replicas on every interface, and has no setting for it. Where Ray itself
    listens only on loopback, so does that port.
    """
    ray_connection.init_worker()
    import ray
    from ray.serve._private import replica

    address, listen = ray.util.get_node_ip_address(), vars(replica).get("add_port_to_grpc_server")
    if listen and is_loopback(address):
        vars(replica)["add_port_to_grpc_server"] = lambda server, at: listen(server, at.replace("[::]", address))


def when_stopping(notify: Callable[[], object]) -> None:
    """Has `notify` called, on another thread, when Serve begins to stop this replica.

    Serve itself tells a replica only once its open requests have ended, which a stream of events never does unasked.
    """
    from ray.serve._private.replica import Replica

    stop: Any = Replica.perform_graceful_shutdown

    async def notify_and_stop(replica: Replica) -> None:
        notify()
        await stop(replica)

    Replica.perform_graceful_shutdown = notify_and_stop  # type: ignore[method-assign]
