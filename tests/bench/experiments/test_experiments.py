import csv

import pytest
import yaml

import factwright
from factwright.config import load_settings, resolved
from factwright_bench.experiments.grid import load_grid
from factwright_formats.tables import Table
from tests.support.helpers import BRIDGE, CORPUS, ROOT, write_corpus
from tests.support.in_process import run_claims
from tests.support.model_server import HABITS, MODEL, cite, error, quoting, reporting, with_logprobs
from tests.support.runs import OPENED, write_claims


def write_grid(folder, **more):
    grid = {
        "claims": write_claims(folder / "claims.json").name,
        "settings": {"corpus": str(CORPUS), "max_iterations": 1, "search": {"passages": 2}},
        "planners": {"Checker": MODEL},
        "guidance": {"Strategy": "Strategy.md", "Starter": {}},
        "judges": {"Mild": "acme/mild", "Harsh & co": "acme/harsh"},
        **more,
    }
    (folder / "Strategy.md").write_text("Ask who would know.")
    (folder / "grid.yaml").write_text(yaml.safe_dump(grid, sort_keys=False))
    return folder / "grid.yaml"


def test_each_retrieval_runs_once_and_the_tables_follow(cli, server, tmp_path):
    grid = write_grid(tmp_path, ablations={"guidance": ["Starter"], "arms": ["all", "gold-only"]})
    answers = {"acme/harsh": error(400, "No.")}
    server.habits["judge"] = lambda call: answers.get(call.body["model"]) or HABITS["judge"](call)
    command = ["experiment", grid, "--out", (out := tmp_path / "out"), *server.flags[2:], "--json"]
    assert [row["No verdict"] for row in cli(*command, code=1).json["table1"]] == [0, 2, 0, 2]

    answers["acme/harsh"], asked = with_logprobs("The record says otherwise [E1].", {"B": 1}), len(server.calls)
    tables = cli(*command).json
    assert [call.body["model"] for call in server.calls[asked:]] == ["acme/harsh"] * 4
    assert ["Ask who would know." in call.system + call.prompt for call in server.asked("opening")] == [1, 1, 0, 0]
    rows = list(csv.DictReader((out / "table1.csv").open()))
    assert [(x["Guidance"], x["Judge"]) for x in rows[:2]] == [("Strategy", "Mild"), ("Strategy", "Harsh & co")]
    assert float(rows[1]["MSE"]) == factwright.score(out / "runs/checker/strategy/harsh-co--all").mse == 2
    assert [(x["Evidence"], x["Finding recall"]) for x in tables["table2"]] == [
        ("Our evidence, unfiltered", 0.75),
        ("Gold findings only †", 1),
    ]
    assert "upper bound" in (out / "table2.md").read_text()
    assert r"Checker & Starter & Harsh \& co & 2.000" in (out / "table1.tex").read_text()
    assert [(out / name).read_bytes()[1:4] for name in ("table1.png", "table2.pdf")] == [b"PNG", b"PDF"]


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"format": 2}, "Upgrade"),
        ({"judges": {"A b": "local", "a-B": "local"}}, "would share a folder"),
        ({"ablations": {"judge": "Mold"}}, "Did you mean 'Mild'"),
        ({"planners": {"One": MODEL, "Two": {"modle": "x"}}}, "grid.yaml: there is no setting 'modle'"),
        ({"guidance": {"None": "none", "Lost": "absent"}}, "absent does not exist"),
    ],
)
def test_a_bad_grid_stops_before_any_work(cli, tmp_path, change, message):
    assert message in cli("experiment", write_grid(tmp_path, **change), "--out", tmp_path / "out", code=2).err
    assert not (tmp_path / "out").exists()


def test_the_papers_grid_is_whole():
    grid = load_grid(ROOT / "examples" / "paper.yaml")
    settings = load_settings(resolved(grid.settings, "grid", ROOT))
    assert (len(grid.table_1()), len(grid.table_2()), settings.search.whole) == (30, 16, 24_000)
    assert settings.models.keys() < set(grid.judges.values())


def test_a_table_is_safe_in_each_format():
    table = Table(["Name", "Empty", "Value"], [["=a|b_c", None, -0.25]])
    assert table.csv() == "Name,Empty,Value\r\n'=a|b_c,,-0.25\r\n"
    assert table.markdown().endswith("| =a\\|b_c | -0.250 |\n")
    assert r"=a$|$b\_c & -0.250 \\" in table.latex()


def test_a_preset_lies_beneath_the_settings_that_are_given_with_it(monkeypatch):
    monkeypatch.setenv("FACTWRIGHT_SEARCH__PAGES", "5")
    assert load_settings({"search": {"results": 7}, "preset": "paper"}).search.results == 7
    assert load_settings({"preset": "paper"}).search.pages == 9
    monkeypatch.setenv("FACTWRIGHT_PRESET", "paper")
    monkeypatch.setenv("FACTWRIGHT_LEAKS", "off")
    settings = load_settings({})
    assert (settings.search.pages, settings.search.results, settings.leaks) == (5, 3, "off")


async def test_the_papers_preset_writes_its_own_queries_and_reads_pages_whole(server, tmp_path):
    filler = " ".join(f"Tram line {n} was repainted green." for n in range(300))
    pages = [{"url": f"https://{name}.example/", "text": f"{filler}\n{OPENED} So says {name}."} for name in "ab"]
    corpus = write_corpus(tmp_path / "pages.jsonl", *pages)
    server.turns(quoting, lambda call: reporting(call, [cite(x, n) for x, n, line in call.lines if OPENED in line]))
    server.habits["judge"] = lambda call: {"rationale": "The record bears it out [E1].", "question": "", "label": "A"}
    settings = {"preset": "paper", "corpus": corpus, "max_iterations": 1, **server.settings}
    (result,) = await run_claims([BRIDGE], tmp_path / "run", **settings)

    asking, reading = server.asked("research")
    read = sorted(" ".join(line for page, _, line in reading.lines if page == number).split() for number in (1, 2))
    assert (asking.lines, read) == ([], [page["text"].split() for page in pages])
    assert [call.body["temperature"] for call in server.asked("judge")] == [1, 1, 1]
    assert ([OPENED in item.quote for item in result.evidence], result.verdict.basis) == ([True] * 2, "samples")
