"""The notebook and the retriever in examples/, as they stand."""

import json
import runpy
import shlex
import shutil
import subprocess
import sys

import pytest

from tests.support.helpers import ROOT
from tests.support.in_process import without_ray


@pytest.fixture
def examples(tmp_path, monkeypatch):
    monkeypatch.setattr(sys, "path", [x for x in sys.path if x not in ("", str(ROOT))])
    return shutil.copytree(ROOT / "examples", tmp_path / "examples")


def test_the_retriever_over_a_sqlite_table(examples, cli, monkeypatch):
    monkeypatch.chdir(examples.parent)
    example = runpy.run_path(examples / "sqlite_retriever.py")
    build, check = (shlex.split(x, comments=True)[1:] for x in example["__doc__"].strip().splitlines()[-2:])
    subprocess.run([sys.executable, *build], check=True)
    assert cli(*check, "--json").json["verdict"]["label"] == "true"
    assert example["search"]('bridge" OR NEAR(* -') and example["search"]("?") == []


def test_the_notebooks_cells(examples, monkeypatch):
    monkeypatch.chdir(examples)
    monkeypatch.setenv("MPLBACKEND", "agg")
    names = {"__name__": "__main__"}
    with without_ray():
        for cell in json.loads((examples / "own_judge.ipynb").read_text())["cells"]:
            exec("".join(cell["source"]) if cell["cell_type"] == "code" else "", names)
    assert names["rescored"][0].judge == "python:__main__:same_words"
    assert names["table"].loc["accuracy", "before"] == 1 > names["table"].loc["accuracy", "after"]
    assert len(names["values"].patches) == 2 * len(names["table"])


@pytest.mark.slow
def test_the_notebook_in_a_kernel_on_ray(examples):
    import nbclient
    import nbformat

    notebook = nbclient.execute(nbformat.read(examples / "own_judge.ipynb", 4), cwd=examples, timeout=400)
    shown = [output.get("data", {}) for cell in notebook.cells for output in cell.get("outputs", ())]
    assert any("<b>FALSE</b>" in x.get("text/html", "") for x in shown) and "image/png" in shown[-1]
