"""A user's functions in another process than theirs."""

import json
import subprocess
import sys

from tests.support.own_parts import write_module

SCRIPT = """
import sys
sys.path.insert(0, "library")
import factwright, mine

def judge(case, label="Refuted"):
    return label, mine.signature()

for name, function in (("script", judge), ("module", "python:mine:judge")):
    print(factwright.rescore(sys.argv[1], name, judge=function, limit=1)[0].to_json())
"""
MODULE = """
import os, sqlite3

db = sqlite3.connect(":memory:")  # it refuses any thread but this one

def signature():
    return str(os.getpid())

def judge(case):
    return db.execute("SELECT 'Supported'").fetchone()[0], signature()
"""


def test_a_scripts_own_function_and_a_module_off_the_path(recorded, tmp_path):
    (tmp_path / "library").mkdir()
    write_module(tmp_path / "library", "mine", MODULE)
    with subprocess.Popen([sys.executable, "-c", SCRIPT, recorded], cwd=tmp_path, stdout=subprocess.PIPE) as script:
        results = [json.loads(line) for line in script.stdout]
    assert [x["error"] or x["verdict"]["label"] for x in results] == ["Refuted", "Supported"]
    assert all(int(x["verdict"]["rationale"]) != script.pid for x in results)
