"""The app's routes, its exports and its command, without a browser."""

import contextlib
import datetime
import json
import re
import shlex
import shutil
import signal
import sqlite3
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import httpx
import msgspec
import pytest
from hypothesis import given
from hypothesis import strategies as st

import factwright
from factwright.cli import parse
from factwright_core.domain.claims import Claim
from factwright_core.domain.labels import SCHEMES
from factwright_core.domain.results import Evidence
from factwright_core.errors import InputError
from factwright_formats.gold_file import Gold, read_gold, write_gold
from factwright_serving.viewer import details, page, run_scan, table
from tests.actors.test_media import MARCH, Vision
from tests.providers.media.pictures import pasted, saved, scene
from tests.serving.viewer.stories import HOSTILE_ID, UNQUOTED, viewing
from tests.support.helpers import ROOT
from tests.support.in_process import run_claims
from tests.support.runs import FELL, SURVEY, contents
from tests.support.servers import Response, article

STORED = ROOT / "tests" / "stored"


def reader(address):
    def read(route, status=200, **parameters):
        reply = httpx.get(f"{address}ui/{route}", params=parameters, timeout=120, trust_env=False, verify=False)
        assert reply.status_code == status, reply.text
        return reply.json()

    return read


@pytest.fixture(scope="module")
def read(runs):
    with viewing(runs) as address:
        yield reader(address)


def ids(sheet):
    return [line["id"] for line in sheet["lines"]]


def test_the_first_view_reads_no_result_beyond_its_page(runs, tmp_path, monkeypatch):
    run = shutil.copytree(runs["first"], tmp_path / "run")
    with contextlib.closing(sqlite3.connect(run / "trace.sqlite", isolation_level=None)) as db:
        db.execute("UPDATE results SET json = '[' WHERE claim = 'arabic'")
    with (run / "gold.jsonl").open("a") as gold:
        gold.write("not JSON\n")
    monkeypatch.setattr(table, "SIZE", 2)
    with viewing({"run": run}) as address:
        read = reader(address)
        assert (read("run", run="run")["claims"], ids(read("claims", run="run"))) == (4, ["bridge", "jobs"])
        assert read("claim", run="run", claim="jobs")["gold"]["label"] == "Refuted"
        assert "detail" in read("scores", 422, run="run")


def test_a_large_run_is_scored_by_another_process_which_explains_a_failure(runs, tmp_path, monkeypatch):
    monkeypatch.setattr(run_scan, "IN_THIS_PROCESS", 0)
    run = shutil.copytree(runs["first"], tmp_path / "run")
    gold = (run / "gold.jsonl").read_text()
    with viewing({"run": run}) as address:
        (run / "gold.jsonl").write_text(gold + "not JSON\n")
        assert "gold.jsonl, line 5" in reader(address)("scores", 422, run="run")["detail"]
        (run / "gold.jsonl").write_text(gold)
        assert reader(address)("scores", run="run")["scores"] == json.loads(msgspec.json.encode(factwright.score(run)))


def test_viewing_writes_nothing_into_a_run(runs, read):
    before = [(contents(run), run.stat().st_mtime_ns) for run in runs.values()]
    with ThreadPoolExecutor(8) as readers:
        list(readers.map(lambda x: read(x, run="first", claim="jobs"), ["run", "claims", "claim", "trace"] * 5))
    assert [(contents(run), run.stat().st_mtime_ns) for run in runs.values()] == before


def test_a_fork_shows_what_it_inherited_and_its_command_parses(read, runs):
    trace = read("trace", run="second", claim=HOSTILE_ID)
    assert [attempt["inherited"] for attempt in trace["attempts"]] == [True, False]
    command = parse(shlex.split(trace["iterations"][1]["fork"])[1:])
    assert (command.run, command.at, command.claim) == (str(runs["second"]), 1, [HOSTILE_ID])


def test_a_failed_claim_shows_what_it_had_found_and_where_it_failed(read):
    of = {"run": "first", "claim": "arabic"}
    detail = read("claim", **of)
    assert (detail["outcome"], bool(detail["result"]["evidence"])) == ("failed", True)
    assert read("call", **of, span=read("trace", **of)["deciding"]["span"])["request"]["name"] == "judge"


@pytest.mark.parametrize(
    ("route", "asked"),
    [
        ("run", {"run": "../first"}),
        ("trace", {"run": "first", "claim": "none"}),
        ("call", {"run": "first", "span": "none"}),
        ("page", {"run": "first", "url": "https://elsewhere.example/"}),
        ("picture", {"run": "first", "picture": "none"}),
        ("static/..%2Fpage.py", {}),
    ],
)
def test_what_is_not_there_is_said_to_be_missing(read, route, asked):
    assert read(route, 404, **asked)["detail"]


def test_a_run_and_a_pool_of_the_first_release_open(tmp_path, cli):
    cli("view", STORED / "run-format-1", "--guidance", STORED / "pool-format-1", "--export", tmp_path / "a.html")
    with viewing({"old": STORED / "run-format-1"}) as address:
        read = reader(address)
        (quote, *_) = read("claim", run="old")["result"]["evidence"]
        parts = read("page", run="old", url=quote["url"])["parts"]
        assert "".join(x["text"] for x in parts if quote["id"] in x.get("evidence", ())) == quote["quote"]
        assert read("trace", run="old")["blueprint"]["name"] == read("claim", run="old")["result"]["blueprint"]


async def test_a_copy_from_the_web_is_shown_with_what_was_changed(web, tmp_path, monkeypatch):
    monkeypatch.setenv("GOOGLE_VISION_API_KEY", "vision-key")
    (tmp_path / "post.jpg").write_bytes(saved(pasted(scene(1))))
    web.site.pages["/old"] = article(
        "Report", "Marchers at a housing protest in Barcelona. " * 8, published="2025-10-04"
    )
    web.site.pages["/old.jpg"] = Response(saved(scene(1)), content_type="image/jpeg")
    claim = Claim(id="0", text=MARCH, media=(str(tmp_path / "post.jpg"),), date=datetime.date(2026, 3, 16))
    with Vision() as vision:
        vision.pages.append({"url": web.site.at("/old"), "fullMatchingImages": [{"url": web.site.at("/old.jpg")}]})
        media = {"providers": ["vision"], "endpoints": {"vision": vision.url}, "geolocator": ""}
        await run_claims([claim], tmp_path / "run", **web.settings, media=media, max_iterations=1)
    with viewing({"run": tmp_path / "run"}) as address:
        detail = reader(address)("claim", run="run")
        (copy,) = detail["media"][0]["appearances"]
        assert (detail["claim"]["media"], copy["day"], len(copy["regions"])) == (["post.jpg"], "2025-10-04", 1)
        assert reader(address)("picture", run="run", picture=copy["picture"]).startswith("data:image/jpeg;base64,/9j/")


@given(st.text("ab \n.*", max_size=30), st.lists(st.tuples(st.integers(0, 30), st.integers(0, 30)), max_size=4))
def test_highlighting_keeps_the_text_and_marks_each_quote(text, ranges):
    quotes = [Evidence(id=f"E{n}", kind="page", url="", quote=text[a:b]) for n, (a, b) in enumerate(ranges)]
    parts = details.highlighted(text, quotes)
    assert "".join(part.text for part in parts) == text
    for quote in quotes:
        assert "".join(part.text for part in parts if quote.id in part.evidence).split() == quote.quote.split()


def test_some_lines_of_gold_are_read_alone(tmp_path):
    write_gold(tmp_path / "gold", [Gold(id=key) for key in "abc"], SCHEMES["default"])
    assert [one.id for one in read_gold(tmp_path / "gold", ["c", "a", "z"])] == ["a", "c"]
    (tmp_path / "gold").write_text("{\n" + (tmp_path / "gold").read_text())
    with pytest.raises(InputError, match="line 1"):
        read_gold(tmp_path / "gold", ["c"])


def test_an_export_has_pages_only_when_asked_and_replaces_an_earlier_one(runs, cli, tmp_path):
    def exported(*arguments):
        cli("view", *arguments, "--export", tmp_path / "site")
        return "".join(file.read_text() for file in (tmp_path / "site").rglob("*.*"))

    assert UNQUOTED in exported(*runs.values(), "--pages")
    text = exported(runs["second"])
    assert (FELL in text, SURVEY in text, UNQUOTED in text) == (True, True, False)
    assert str(runs["second"].parent) not in text
    assert len(list((tmp_path / "site" / "claims").iterdir())) == 2


def test_the_command_refuses_what_it_cannot_do(runs, cli, tmp_path):
    def refusal(*arguments):
        return cli("view", *arguments, code=2).err

    run, mine = runs["first"], tmp_path / "index.html"
    mine.write_text("My own page")
    assert "nothing to show" in refusal()
    assert "is not a run" in refusal(tmp_path)
    assert "Add --export" in refusal(run, "--pages")
    assert "no claim with the id 'x'" in refusal(run, "--claim", "x", "--export", tmp_path / "new.html")
    assert "viewing leaves as it is" in refusal(run, "--export", run / "page.html")
    assert "Cannot listen" in refusal(run, "--port", 70_000)
    for taken in (mine, tmp_path):
        assert "not an earlier export" in refusal(run, "--export", taken)
    assert ([*tmp_path.iterdir()], mine.read_text()) == ([mine], "My own page")


def test_the_command_serves_a_folder_of_runs_without_ray_or_models(runs, tmp_path):
    for name in ("a/run", "b/run", "other"):
        shutil.copytree(runs["second"], tmp_path / name)
    code = "import sys, factwright.cli as x; x.main(); print({'ray', 'torch', 'litellm'} & set(sys.modules))"
    command = [sys.executable, "-c", code, "view", tmp_path, "--port", "0"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as process:
        try:
            address = re.search(r"http://127\.0\.0\.1:\d+", process.stderr.readline())[0] + "/"
            read = reader(address)
            assert [entry["name"] for entry in read("runs")["entries"]] == ["a/run", "b/run", "other"]
            assert read("blueprints")["blueprints"] and read("scores", run="a/run")
            assert httpx.get(address, headers={"Host": "rebound.example"}).status_code == 403
        finally:
            process.send_signal(signal.SIGINT)
        assert process.communicate(timeout=60) == ("Stopped.\nset()\n", "")


def test_the_bundle_can_stand_inside_a_page():
    assert re.findall("</script|<!--", page.files()["bundle.js"].text, re.IGNORECASE) == []
