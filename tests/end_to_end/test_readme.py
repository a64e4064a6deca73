"""The README's commands and code, run as they stand."""

import ast
import json
import re
import shlex
import shutil
import subprocess
import sys
from types import SimpleNamespace

import pytest

from factwright.cli import parse
from factwright.cli.commands import SUMMARIES
from tests.support.helpers import ROOT
from tests.support.in_process import without_ray
from tests.support.processes import factwright

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", page.read_text(encoding="utf-8"), re.DOTALL)


def commands(page):
    lines = "".join(blocks(page, "sh")).replace("\\\n", " ").splitlines()
    return [shlex.split(line, comments=True)[1:] for line in lines if line.startswith("factwright ")]


@pytest.fixture
def clone(tmp_path):
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    return tmp_path


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_a_page_names_only_what_exists(page):
    for command in commands(page):
        parse(command)
    text = page.read_text(encoding="utf-8")
    for target in re.findall(r"\bmake (\w+)(?=`| +#|\n)", text):
        assert f"\n{target}:" in (ROOT / "Makefile").read_text()
    for link in re.findall(r"\]\((?!<?https?:)([^)#]+)", text):
        assert (page.parent / link).exists(), link


@pytest.mark.parametrize(
    "on_ray", [("check", "replay"), pytest.param(SUMMARIES, marks=pytest.mark.slow)], ids=["some", "all"]
)
def test_the_commands_that_need_no_web_and_no_model(clone, cli, monkeypatch, on_ray):
    """Starting Ray and the encoders takes most of a command's time, so by default only two have a process."""

    def carry_out(*command):
        if command[0] in on_ray:
            return factwright(*command, cwd=clone)
        said = cli(*command)
        return SimpleNamespace(returncode=0, stdout=said.out, stderr=said.err)

    monkeypatch.chdir(clone)
    offline = [
        x for x in commands(PAGES[0]) if "--model" not in x and ("--corpus" in x or x[0] not in ("check", "run"))
    ]
    offline = [x for x in offline if x[0] not in ("serve", "view")]  # these run until stopped, in tests of their own
    done = {command[0]: carry_out(*command) for command in offline}
    assert {name: x.stderr for name, x in done.items() if x.returncode} == {}
    assert done.keys() >= {"check", "run", "score", "inspect", "doctor", "replay", "rescore", "compare", "learn"}
    assert re.search(r"Verdict +FALSE", done["check"].stdout)
    assert "fell to 4.1 percent" in done["check"].stdout
    assert "https://statistics.verland.example/labour/2025" in done["check"].stdout
    assert "This claim was rated False" in done["match"].stdout
    assert "Skarne council has closed the central library." in done["extract"].stdout
    assert "7/7 claims" in done["run"].stderr
    assert "7 of 7 claims are identical" in done["replay"].stdout
    assert "6 verdicts changed: 0 fixed, 6 broken" in done["compare"].stdout
    assert "7 written, 0 failed" in done["write"].stdout
    assert (clone / "pools" / "example" / "Strategy.md").exists()
    scores = json.loads(factwright("score", "runs/example", "--json", cwd=clone).stdout)
    assert (scores["accuracy"], scores["failed"]) == (1, 0)


async def test_the_python_example_inside_a_running_loop_as_in_a_notebook(clone, monkeypatch, capsys):
    (code,) = blocks(PAGES[0], "python")
    monkeypatch.chdir(clone)
    with without_ray():
        await eval(compile(code, "cell", "exec", ast.PyCF_ALLOW_TOP_LEVEL_AWAIT), {})
    assert [line.split()[0] for line in capsys.readouterr().out.splitlines()] == ["true", "false"]


@pytest.mark.slow
def test_the_python_example_on_ray(clone):
    (code,) = blocks(PAGES[0], "python")
    compiled = "compile(sys.argv[1], 'cell', 'exec', ast.PyCF_ALLOW_TOP_LEVEL_AWAIT)"
    cell = f"import ast, asyncio, sys; asyncio.run(eval({compiled}))"
    done = subprocess.run([sys.executable, "-c", cell, code], cwd=clone, capture_output=True, text=True, timeout=400)
    assert done.returncode == 0, done.stderr
    assert [line.split()[0] for line in done.stdout.splitlines()] == ["true", "false"]
