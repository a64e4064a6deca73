"""`factwright serve` as an operator runs it: on Ray Serve, in a process of its own."""

import os
import signal
import socket
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import httpx
import pytest

from tests.serving.endpoint.running import Served
from tests.support.desk import finding, found
from tests.support.helpers import BRIDGE, JOBS
from tests.support.processes import eventually, factwright


@pytest.mark.parametrize("killed", [False, pytest.param(True, marks=pytest.mark.slow)])
def test_a_job_outlives_a_client_that_leaves_and_a_killed_replica(tmp_path, server, stall, killed):
    """A second start takes a minute. test_replicas.py kills a replica without Ray."""
    slow = stall(server, "judge")
    with Served(tmp_path, *server.flags, "--concurrency", 2, "--set", "serve.body_seconds=1") as served:
        api = served.api
        eventually(lambda: served.answers("/healthz"))
        assert api.get("/readyz").status_code == 503
        job = api.submit(BRIDGE, JOBS).json()
        eventually(lambda: slow.entered)
        assert api.get("/readyz").is_success
        listening = {x.laddr.ip for one in served.look() for x in one.net_connections() if x.status == "LISTEN"}
        assert listening <= {"127.0.0.1", "::ffff:127.0.0.1"}

        with api.stream("GET", f"/v1/jobs/{job['id']}/events") as stream:
            assert "event: progress" in stream.iter_lines()
        with pytest.raises(httpx.ReadTimeout):
            api.post("/v1/checks", json={"claim": "The ferry runs at night."}, timeout=5)
        eventually(lambda: api.metric("running") == 1 and slow.entered - slow.left == 1, 30)

        with ThreadPoolExecutor() as pool:  # the request that began a check leaves, and a job that shares it goes on
            leaving = pool.submit(api.post, "/v1/checks", json={"claim": "The ferry is blue."}, timeout=8)
            eventually(lambda: slow.entered - slow.left == 2, 30)
            sharing = api.submit("The ferry is blue.").json()
            assert isinstance(leaving.exception(), httpx.ReadTimeout)
        with socket.create_connection((api.base_url.host, api.base_url.port)) as upload:
            head = "Host: localhost\r\nContent-Type: application/json\r\nContent-Length: 99"
            upload.sendall(f"POST /v1/jobs HTTP/1.1\r\n{head}\r\n\r\n{{".encode())
            assert upload.recv(99).startswith(b"HTTP/1.1 408")
        logs = {Path(x.path) for role in ("ServeReplica", "ProxyActor") for x in served.actor(role).open_files()}
        logs = [x for x in logs if x.suffix in (".log", ".err")]
        assert logs and {x.name: x.read_text()[-3000:] for x in logs if "Traceback" in x.read_text()} == {}

        before = len(server.calls)
        if killed:
            served.actor("ServeReplica").kill()
            eventually(lambda: slow.left == slow.entered, 60)
        slow.release.set()
        eventually(lambda: served.answers("/readyz"))
        assert [item["status"] for item in api.finished(job)["checks"]] == ["done", "done"]
        assert [item["status"] for item in api.finished(sharing)["checks"]] == ["done"]
        assert [call.name for call in server.calls[before:] if call.claim == BRIDGE] == ["judge"] * killed

        # The actors that read a document and find its claims start only now.
        server.habits["extract"] = lambda call: finding(found(BRIDGE, 1))
        read = api.finished(api.post("/v1/inputs", files={"from": ("a.md", f"# Bridges\n\n{BRIDGE}")}).json())
        assert read["report"]["summary"] == "1 claim checked: 1 true."
        revised = api.revise(read["checks"][0], add=[{"text": "The bridge opened on 3 May 1931."}]).json()
        assert any(item["supplied"] for item in revised["evidence"])

        served.look()
        slow.release.clear()
        slow.entered = 0
        with ThreadPoolExecutor() as pool:
            asked = pool.submit(api.check, "The ferry was sold in 2001.")
            eventually(lambda: slow.entered)
            os.killpg(served.driver.pid, signal.SIGTERM)
            eventually(lambda: api.get("/readyz").status_code == 503, 20)
            slow.release.set()
            assert asked.result().json()["status"] == "done"
        code, stderr = served.end()
    assert (code, "Traceback" in stderr) == (0, False), stderr


@pytest.mark.slow
def test_a_benchmark_beside_the_server_works_and_a_killed_server_resumes(tmp_path, server, stall):
    slow = stall(server, "judge")
    with Served(tmp_path, *server.flags, "--concurrency", 2) as served:
        eventually(lambda: served.answers("/readyz"))
        job = served.api.submit(BRIDGE, JOBS).json()
        beside = factwright("check", BRIDGE, *served.flags)
        assert beside.returncode == 0, beside.stderr
        eventually(lambda: slow.entered)
        served.look()
        served.driver.kill()
        served.end()
    slow.release.set()
    with Served(tmp_path, *server.flags) as served:
        eventually(lambda: served.answers("/readyz"))
        assert [item["status"] for item in served.api.finished(job)["checks"]] == ["done", "done"]
        served.look()


@pytest.mark.slow
def test_what_only_the_actors_can_find_wrong_ends_the_command(tmp_path):
    with Served(tmp_path, "--set", f"encoders.embedder={tmp_path}") as served:
        code, stderr = served.end()
    assert (code, "encoders.embedder" in stderr, "Traceback" in stderr) == (2, True, False), stderr
