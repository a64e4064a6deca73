import json
import secrets
import subprocess
import sys

import pytest
from huggingface_hub import constants

from tests.support.helpers import BRIDGE, CORPUS
from tests.support.own_parts import RETRIEVER, write_module
from tests.support.processes import factwright

TWO_NODES = """
import sys
from ray.cluster_utils import Cluster
cluster = Cluster()
for _ in range(2):
    cluster.add_node(num_cpus=1, object_store_memory=100 * 2**20, include_dashboard=False)
print(cluster.address, flush=True)
sys.stdin.read()
cluster.shutdown()
"""
WITH_OWN = f"""
import sys, factwright
from factwright_core.runtime import parts
sys.path.append("own")
of = parts.Part.of  # the nodes are on this machine, so they are not told where the modules lie here
parts.Part.of = lambda *given: parts.Part(given[0], modules=of(*given).modules)
settings = dict(providers=["python:mine:search"], judge="python:mine:judge", ray_address=sys.argv[1])
print(factwright.check({BRIDGE!r}, **settings).to_json())
"""


@pytest.mark.slow
def test_a_running_cluster_is_joined_and_left_running(tmp_path, monkeypatch):
    (tmp_path / "ray_bootstrap_config.yaml").write_text("{}")  # or Ray would probe cloud metadata addresses
    monkeypatch.setenv("HF_HOME", str(constants.HF_HOME))
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.setenv("RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER", "0")
    monkeypatch.setenv("RAY_AUTH_TOKEN", secrets.token_hex(32))
    with subprocess.Popen(
        [sys.executable, "-c", TWO_NODES], stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True
    ) as ray:
        address = ray.stdout.readline().strip()
        done = factwright("check", BRIDGE, "--corpus", CORPUS, "--ray-address", address, "--json")
        assert (done.returncode, ray.poll()) == (0, None), done.stderr

        (tmp_path / "own").mkdir()
        write_module(tmp_path / "own", "helper", RETRIEVER)
        write_module(tmp_path / "own", "mine", "from helper import search\njudge = lambda case: ('true', __file__)")
        with_own = subprocess.run([sys.executable, "-c", WITH_OWN, address], cwd=tmp_path, stdout=subprocess.PIPE)
    own = json.loads(with_own.stdout)
    assert own["evidence"] and "py_modules_files" in own["verdict"]["rationale"]
    assert json.loads(done.stdout)["verdict"]["label"] == "true"
