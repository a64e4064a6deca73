"""A Ray of our own: it stays on this machine, is given time to start, and stops only when its driver says so."""

import atexit
import contextlib
import functools
import logging
import os
import secrets
import shutil
import signal
import site
import tempfile
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any
from unittest import mock

from factwright_cluster.runtime.process_cleanup import sweeping
from factwright_core.errors import FactwrightError

REAL_HOME = "HOME_BEFORE_FACTWRIGHT"

_HOME_PREFIX = "factwright-"
_TUNING = {
    "RAY_enable_metrics_collection": "0",
    "RAY_task_events_report_interval_ms": "0",
    "RAY_event_stats": "0",
    "RAY_max_direct_call_object_size": str(2**21),
}
"""Our own Ray has no dashboard to report to, and a page is not worth a trip through its object store."""
_WAITS = {
    "RAY_gcs_server_port_wait_time_s": "120",
    "RAY_py_gcs_connect_timeout_s": "120",
    "RAY_raylet_start_wait_time_s": "120",
    "RAY_agent_register_timeout_ms": "300000",
    "RAY_worker_register_timeout_seconds": "300",
}
"""For a busy machine. The user's own values win."""
_TRIES = 3
"""Some of Ray's waits cannot be set. A later try finds Ray's files in the disk's cache."""

log = logging.getLogger("factwright")


@contextlib.contextmanager
def running(cores: int) -> Iterator[None]:
    for tries_left in reversed(range(_TRIES)):
        with contextlib.ExitStack() as held:
            try:
                with _deaf_to_termination():
                    held.enter_context(sweeping(_private_home()))
                    held.callback(_stop)
                    _start(cores)
            except Exception as error:  # Ray raises nothing narrower
                if not tries_left:
                    raise _failure(error) from None
                log.info("Ray has not started. Trying again.")
            else:
                yield
                return


def is_in_use() -> bool:
    """Whether this process started the Ray that it is connected to, or is a worker of such a one."""
    import ray

    node: Any = ray._private.worker._global_node
    return REAL_HOME in os.environ or Path(node.temp_dir).name.startswith(_HOME_PREFIX)


def _start(cores: int) -> None:
    import ray

    home = _private_home()
    variables = {"HOME": str(home), REAL_HOME: str(Path.home()), "PYTHONUSERBASE": site.getuserbase()}
    waits = {name: os.environ.get(name, value) for name, value in _WAITS.items()}
    with _environment(variables | _TUNING | waits), _without_helpers():
        ray.init(
            "local",
            num_cpus=min(8, cores),  # Ray starts an idle process for each; our actors reserve none
            object_store_memory=256 * 2**20,
            include_dashboard=False,
            logging_level=logging.ERROR,
            log_to_driver=False,
            _temp_dir=str(home),
        )


@contextlib.contextmanager
def _without_helpers() -> Iterator[None]:
    """Ray has no switch for what takes seconds to start and serves only clusters: the autoscaler, the sender of usage
    reports, the forwarder of logs, and the part of its agent that a minimal install of Ray goes without."""
    idle, node = mock.Mock(), "ray._private.node.Node"
    with (
        mock.patch.multiple(node, start_monitor=idle, start_api_server=idle, start_log_monitor=idle),
        mock.patch("ray._private.utils.get_dashboard_dependency_error", ImportError, create=True),
    ):
        yield


def _stop() -> None:
    """Ray would send each of its processes the signal that they no longer hear, and wait a second for each."""
    import ray

    node: Any = ray._private.worker._global_node
    if node:
        kill = node.kill_all_processes
        node.kill_all_processes = lambda **options: kill(**options | {"allow_graceful": False})
    ray.shutdown(wait_for_processes=True)


@contextlib.contextmanager
def _deaf_to_termination() -> Iterator[None]:
    """Processes that start in this block never get SIGTERM, just as Ray keeps Ctrl-C from them. Slurm and systemd
    send it to every process at once, and the driver needs its actors to stop in good order."""
    before = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGTERM})
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)


def _failure(error: Exception) -> FactwrightError:
    """Ray's own folder goes when the command ends, so its logs are copied out."""
    kept = Path(tempfile.mkdtemp(prefix="factwright-ray-logs-"))
    for logs in _private_home().glob("session_[0-9]*/logs"):
        shutil.copytree(logs, kept / logs.parent.name, ignore_dangling_symlinks=True)
    why = str(error).strip().partition("\n")[0].partition(str(_private_home()))[0].strip(" .:") or type(error).__name__
    return FactwrightError(
        f"Ray did not start in {_TRIES} tries ({why}). The machine may be too busy, or short of memory: try again "
        f"when it is less so. Ray's logs are in {kept}."
    )


@functools.cache
def _private_home() -> Path:
    """Ray probes cloud metadata addresses unless it finds this file in its home. Its logs and token go here too."""
    short = "/tmp" if os.access("/tmp", os.W_OK) else None  # socket paths may have about 100 characters
    home = Path(tempfile.mkdtemp(prefix=_HOME_PREFIX, dir=short))
    (home / "ray_bootstrap_config.yaml").write_text("{}")
    (home / ".ray").mkdir(0o700)
    (home / ".ray" / "auth_token").touch(0o600)
    (home / ".ray" / "auth_token").write_text(secrets.token_hex(32))
    atexit.register(_leave, home)
    return home


def _leave(home: Path) -> None:
    _stop()
    shutil.rmtree(home, ignore_errors=True)


@contextlib.contextmanager
def _environment(variables: Mapping[str, str]) -> Iterator[None]:
    before = {name: os.environ[name] for name in variables if name in os.environ}
    os.environ.update(variables)
    try:
        yield
    finally:
        for name in variables:
            del os.environ[name]
        os.environ.update(before)
