"""A process's one connection to Ray: to a cluster, or to a Ray of our own."""

import contextlib
import logging
import os
from collections.abc import Iterator

from factwright_cluster.runtime import local_ray
from factwright_core.errors import InputError
from factwright_core.runtime.telemetry import disable_telemetry


def connected(address: str | None) -> contextlib.AbstractContextManager[None]:
    """Ray, joined at `address` or started here. Enter it on a thread that outlives the block, and not on the main
    one, where Ray would take over SIGTERM."""
    return _connection.use(address)


def init_worker() -> None:
    """The first thing that any process of Ray's does for us."""
    if home := os.environ.get(local_ray.REAL_HOME):
        os.environ["HOME"] = home
    disable_telemetry()


def keep_running() -> contextlib.AbstractContextManager[None]:
    """Sets of actors that follow one another in this block share one Ray, which is started for the first."""
    return _connection.held()


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


class _Connection:
    """A process has one connection to Ray. It is made for the first user and ended after the last, unless
    the program had made it itself."""

    def __init__(self) -> None:
        self._users = 0
        self._ours = contextlib.ExitStack()

    @contextlib.contextmanager
    def use(self, address: str | None) -> Iterator[None]:
        disable_telemetry()
        os.environ.setdefault("RAY_DISABLE_FAILURE_SIGNAL_HANDLER", "1")  # it takes SIGTERM for a crash
        if not address:
            os.environ.setdefault("RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER", "0")  # listen on loopback only
        import ray

        if not ray.is_initialized():
            self._ours.enter_context(_joined(address) if address else local_ray.running(cores()))
        with self.held():
            yield

    @contextlib.contextmanager
    def held(self) -> Iterator[None]:
        self._users += 1
        try:
            yield
        finally:
            self._users -= 1
            if not self._users:
                self._ours.close()


_connection = _Connection()


@contextlib.contextmanager
def _joined(address: str) -> Iterator[None]:
    import ray

    if address.startswith("ray://"):
        raise InputError(
            "ray_address: the record is written on the machine that runs the command, so that must be a node "
            "of the cluster. Run it there with HOST:PORT or `auto`, or use `ray job submit`."
        )
    try:
        ray.init(address, logging_level=logging.ERROR, log_to_driver=False)
    except (ConnectionError, ValueError, ray.exceptions.RayError) as error:
        raise InputError(f"ray_address: cannot join {address}: {error}") from None
    try:
        yield
    finally:
        ray.shutdown(wait_for_processes=True)
