"""Installed outside the checkout. Dependencies are borrowed from this environment, which saves gigabytes."""

import json
import shutil
import subprocess
import sys
import sysconfig

import psutil
import pytest

from factwright import own_prompts
from tests.support.helpers import BRIDGE, CORPUS, ROOT
from tests.support.own_parts import JUDGE, RETRIEVER, write_module
from tests.support.processes import alive, eventually, title

pytestmark = pytest.mark.slow

HOLDING = """
def holding(case):
    import os, time
    print(case.claim, file=open("judged", "a"), flush=True)
    while "1932" in case.claim and os.path.exists("hold"):
        time.sleep(0.1)
    return judge(case)
"""


def run(folder, *command):
    return subprocess.run(command, cwd=folder, check=True, stdout=subprocess.PIPE, text=True).stdout


def install(folder, source):
    run(folder, sys.executable, "-m", "venv", "env")
    if source == "wheel":
        run(folder, sys.executable, "-m", "build", "--outdir", "dist", ROOT)
    target = next(folder.glob("dist/*.whl")) if source == "wheel" else f"git+{ROOT.as_uri()}"
    run(folder, "env/bin/pip", "install", "--no-deps", target)
    (packages,) = folder.glob("env/lib/*/site-packages")
    (packages / "borrowed.pth").write_text(sysconfig.get_path("purelib"))
    where = run(folder, "env/bin/python", "-c", "import factwright_core as x; print(x.__file__)")
    assert where.startswith(str(packages))
    return folder


@pytest.fixture(scope="module")
def wheel(tmp_path_factory):
    return install(tmp_path_factory.mktemp("wheel"), "wheel")


def test_a_copy_from_a_git_url_checks_a_claim(tmp_path):
    result = run(install(tmp_path, "git"), "env/bin/factwright", "check", BRIDGE, "--corpus", CORPUS, "--json")
    assert json.loads(result)["verdict"]["label"] == "true"


def test_own_parts_resume_after_a_kill_and_replay_without_their_module(wheel):
    module, claims = write_module(wheel, "mine", RETRIEVER, JUDGE, HOLDING), [BRIDGE, BRIDGE.replace("1931", "1932")]
    (wheel / "claims.txt").write_text("\n".join(claims))
    (wheel / "hold").touch()
    (judged := wheel / "judged").touch()
    command = ["env/bin/factwright", "run", "claims.txt", "--out", "run", "--concurrency", "1"]
    command += ["--provider", "python:mine:search", "--judge", "python:mine:holding"]
    with psutil.Popen(command, cwd=wheel) as first:
        eventually(lambda: "1932" in judged.read_text() or first.poll() is not None)
        family = first.children(recursive=True)
        assert any(title(process).startswith("ray::parts") for process in family)
        first.kill()
    eventually(lambda: not any(map(alive, family)), 60)
    (wheel / "hold").unlink()
    run(wheel, *command)
    assert judged.read_text().splitlines() == [claims[0], claims[1], claims[1]]
    results = map(json.loads, (wheel / "run" / "results.jsonl").read_text().splitlines())
    assert [result["verdict"]["label"] for result in results] == ["true", "unknown"]

    module.unlink()
    assert "2 of 2 claims are identical" in run(wheel, "env/bin/factwright", "replay", "run", "--out", "again")


def test_the_prompts_are_in_the_wheel(wheel):
    written = json.loads(run(wheel, "env/bin/factwright", "prompts", "--out", "prompts", "--json"))["written"]
    assert set(written) == {f"{name}.md" for name in own_prompts.built_in()}


def test_a_users_project_passes_mypy(wheel):
    shutil.copy(ROOT / "tests" / "support" / "users_project.py", wheel)
    assert run(wheel, "env/bin/python", "-m", "mypy", "--strict", "users_project.py").startswith("Success")
