"""On real Ray: a command that is told to stop, and a Ray that does not start."""

import re
import shutil
import signal
import threading
from pathlib import Path

from tests.support.model_server import HABITS, MODEL
from tests.support.processes import Running, factwright


def test_sigterm_to_every_process_is_as_clean_as_ctrl_c(parent, server, cli, tmp_path):
    asked, release = threading.Event(), threading.Event()
    server.habits["judge"] = lambda call: (asked.set(), release.wait(120), HABITS["judge"](call))[-1]
    command = [
        "rescore",
        parent,
        "--judge",
        MODEL,
        "--api-base",
        server.settings["api_base"],
        "--out",
        tmp_path / "run",
    ]
    with Running(*command) as run:
        assert asked.wait(200)
        for process in (*run.look(), run.driver):  # as Slurm does
            process.send_signal(signal.SIGTERM)
        code, stderr = run.end()
        release.set()
    assert (code, stderr.splitlines()[-1]) == (130, "factwright: stopped. Repeat the command to resume."), stderr
    assert not re.search(r"Traceback|SIGTERM|\*\*\*", stderr), stderr
    assert cli(*command, "--json").json["done"] == 2


def test_a_ray_that_does_not_start_in_time_is_tried_again_and_its_logs_are_kept(parent, tmp_path, monkeypatch):
    monkeypatch.setenv("RAY_gcs_server_port_wait_time_s", "0")
    done = factwright("rescore", parent, "--judge", "local", "--out", tmp_path / "run")
    assert (done.returncode, done.stderr.count("Trying again"), "Traceback" in done.stderr) == (1, 2, False), (
        done.stderr
    )
    logs = Path(re.search(r"Ray did not start .* logs are in (.+)\.$", done.stderr)[1])
    assert list(logs.rglob("gcs_server.*"))
    shutil.rmtree(logs)
