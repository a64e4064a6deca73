"""The app as researchers use it: reading and comparing runs."""

import contextlib
import itertools
import re
import shlex
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest
from playwright.sync_api import expect

from factwright.cli import main
from factwright_core.domain.guidance import load_guidance
from factwright_serving.viewer.viewed_runs import ViewedRuns
from tests.serving.viewer.browser import follow, is_inert, link, serious_findings, settle
from tests.serving.viewer.stories import HOSTILE, HOSTILE_ID, MISSED, UNJUDGED, UNQUOTED, viewing
from tests.support.helpers import BRIDGE, JOBS, node, write_blueprint, write_corpus
from tests.support.in_process import without_ray
from tests.support.processes import eventually
from tests.support.runs import FELL
from tests.support.samples import STORED


@pytest.fixture(scope="module")
def app(runs, tmp_path_factory):
    pool = tmp_path_factory.mktemp("map")
    points = [{"statement": HOSTILE, "cluster": f"c{n}", "blueprint": "event", "position": [n, 1]} for n in range(3)]
    (pool / "learned").mkdir()
    write_corpus(pool / "learned" / "articles.jsonl", *points)
    with viewing(runs, guidance=load_guidance(None), pool=pool) as address:
        yield address


@pytest.fixture(scope="module")
def derived(runs, tmp_path_factory):
    """Runs of the local reasoner: one of its own, one in other labels, and one on gold findings."""
    folder = tmp_path_factory.mktemp("derived")
    (folder / "claims.txt").write_text(f"{JOBS}\n")
    commands = {
        "local": ["run", folder / "claims.txt", "--corpus", STORED / "corpus.jsonl", "--labels", "averitec"],
        "relabelled": ["rescore", runs["second"], "--judge", "local", "--labels", "default", "--claim", "jobs"],
        "gold": ["rescore", runs["first"], "--judge", "local", "--evidence", "gold-only", "--claim", "jobs"],
    }
    with without_ray():
        for name, command in commands.items():
            assert main([*map(str, command), "--out", str(folder / name)]) == 0
    with viewing({**runs, **{name: folder / name for name in commands}}) as address:
        yield address


@contextlib.contextmanager
def unfinished(run, folder, claim):
    """A copy in which the claim has not begun. Gives the function that ends it."""
    shutil.copytree(run, folder)
    with closing(sqlite3.connect(folder / "trace.sqlite", isolation_level=None)) as writer:
        taken = {
            table: writer.execute(f"DELETE FROM {table} WHERE claim = ? RETURNING *", [claim]).fetchall()
            for table in ("spans", "notes", "results")
        }
        yield lambda: [
            writer.executemany(f"INSERT INTO {table} VALUES ({','.join('?' * len(rows[0]))})", rows)
            for table, rows in taken.items()
        ]


def test_from_a_wrong_verdict_to_the_model_call_behind_it(page, app, runs):
    page.goto(app)
    follow(page, "first")
    expect(page.locator(".headline").first).to_contain_text("50.0%")
    page.get_by_label("Outcome").select_option("wrong")
    expect(page.locator("tbody tr")).to_have_count(1)
    page.get_by_role("link", name=JOBS).press("Enter")
    expect(page.locator(".gold")).to_contain_text("The gold label is Refuted")
    follow(page, "See the call behind the verdict")
    page.reload()  # the link alone leads here

    call = page.get_by_role("region", name="The chosen call")
    expect(call).to_be_in_viewport()
    for words in ("Ask the model: judge", "The record says so [E1].", "A 90%, C 10%", FELL):
        expect(call).to_contain_text(words)
    expect(call).to_contain_text(f"factwright fork {runs['first']} --at=2 --claim=jobs")
    expect(page.locator(".fates li", has_text=MISSED)).to_contain_text("Never came up")
    expect(page.locator(".node.taken")).to_contain_text(["Look", "Weigh", "Verdict"])
    expect(page.locator(".node.untaken")).to_contain_text(["Dig"])
    page.locator(".waterfall [aria-current=true]").focus()
    for key in ("ArrowUp", "Enter"):
        page.keyboard.press(key)
    expect(call.get_by_role("heading")).to_have_text("Judge")  # until then, Tab stops at the span chosen before
    page.keyboard.press("Tab")
    expect(call).to_be_focused()
    for _ in range(3):
        page.go_back()
    expect(page.get_by_label("Outcome")).to_have_value("wrong")


def test_comparing_two_runs(page, app):
    page.goto(app + link("compare"))
    expect(page.locator(".rows tbody tr")).to_contain_text(["Fixed"])
    follow(page, JOBS)
    expect(page.locator(".verdict h2")).to_contain_text(["Supported", "Refuted"])
    expect(page.locator(".graph")).to_have_count(2)
    left, right = (card.bounding_box() for card in page.locator(".verdict").all())
    assert (left["y"], left["x"] + left["width"] < right["x"]) == (right["y"], True)
    page.goto(app + link("compare", run="first", against="second", claim="bridge"))
    expect(page.get_by_role("alert")).to_contain_text("no claim with the id 'bridge'")


def test_a_static_export_opens_from_disk(page, runs, cli, tmp_path):
    cli("view", *runs.values(), "--export", tmp_path / "site")
    page.goto((tmp_path / "site" / "index.html").as_uri())
    follow(page, "first")
    follow(page, "Diagnosis")
    page.get_by_label("1 with gold Refuted, judged Supported").click()
    expect(page.locator("tbody tr")).to_have_count(1)
    follow(page, JOBS)
    settle(page, FELL)
    expect(page.get_by_text("See in its page")).to_have_count(0)
    follow(page, "See the call behind the verdict")
    expect(page.get_by_role("region", name="The chosen call")).to_contain_text("The record says so")

    cli("view", runs["first"], "--claim", "jobs", "--pages", "--export", tmp_path / "jobs.html")
    page.goto((tmp_path / "jobs.html").as_uri())
    follow(page, "See E1 in its page")
    expect(page.locator("dialog")).to_contain_text(UNQUOTED)


@pytest.mark.parametrize("exported", [False, True])
def test_markup_stays_text(page, app, runs, cli, tmp_path, exported):
    if exported:
        cli("view", *runs.values(), "--pages", "--export", tmp_path / "all.html")
    address = (tmp_path / "all.html").as_uri() if exported else app
    page.goto(address + link("run", run="first"))
    follow(page, "The mayor of Skarne")
    for place in ("h1", ".title .facts", ".rationale", ".quotes"):
        expect(page.locator(place)).to_contain_text(HOSTILE)
    page.locator(".evidence", has_text="javascript:alert(4)").first.get_by_text("See in its page").click()
    expect(page.locator("dialog .page-text")).to_contain_text(HOSTILE)
    assert is_inert(page)
    page.keyboard.press("Escape")
    follow(page, "See the call behind the verdict")
    expect(page.locator(".panel")).to_contain_text(HOSTILE)
    assert is_inert(page)
    for place in (link("result", run="first", claim="arabic"), link("result", run=HOSTILE, claim=HOSTILE_ID)):
        page.goto(address + place)
        settle(page, "alert(1)")
        assert is_inert(page)

    with page.context.new_page() as other:  # were markup ever let in, the policy would not run it
        other.goto(address)
        inject = "document.head.append(Object.assign(document.createElement('script'), {text: 'window.ran = 1'}))"
        assert other.evaluate(f"() => {{ try {{ {inject} }} catch {{}} return 'ran' in window }}") is False


@pytest.mark.parametrize(("theme", "width"), [("light", 1280), ("dark", 360)])
def test_every_view_is_accessible_and_fits(page, app, theme, width):
    page.emulate_media(color_scheme=theme)
    page.set_viewport_size({"width": width, "height": 800})
    jobs = {"run": "first", "claim": "jobs"}
    views = {
        link("runs"): "a fork after",
        link("run", run="first"): JOBS,
        link("run", run="first", tab="diagnosis"): "Time for a claim",
        link("run", run="first", tab="scores"): "Every measure",
        link("result", **jobs): FELL,
        link("result", **jobs, page="E1"): UNQUOTED,
        link("trace", **jobs): "Choose a call",
        link("compare"): "Fixed",
        link("compare", **jobs, against="second"): "in common",
        link("blueprints"): "Required checks",
        link("blueprints", tab="map"): "The clusters",
        link("run", run="third"): "Not found",
    }
    for address, landmark in views.items():
        page.goto(app + address)
        settle(page, landmark)
        if "trace" in address:
            follow(page, "the one that decided")
            settle(page, "Odds of each letter")
        assert serious_findings(page) == [], address
        assert page.evaluate("document.documentElement.scrollWidth") <= width, address
    page.goto(app + link("result", run="first", claim="arabic"))
    expect(page.get_by_role("heading", name=UNJUDGED)).to_have_css("direction", "rtl")


@pytest.mark.parametrize("exported", [False, True])
def test_the_table_is_searched_filtered_sorted_and_paged(page, app, runs, cli, tmp_path, exported):
    if exported:
        cli("view", runs["first"], "--export", tmp_path / "all.html")
    choices = {
        "outcome=failed": ["arabic"],
        "language=ar": ["arabic"],
        "search=SKARNE+the+bridge": ["bridge"],
        "stage=failure": ["arabic"],
        "blueprint=other": [],
        "sort=recall": ["jobs", "bridge", HOSTILE_ID, "arabic"],
        "sort=recall&descending=true": ["bridge", "jobs", HOSTILE_ID, "arabic"],
        "sort=claim&offset=1": ["bridge", "jobs", "arabic"],
        "offset=2": [HOSTILE_ID, "arabic"],
    }
    for choice, ids in choices.items():
        page.goto(f"{(tmp_path / 'all.html').as_uri() if exported else app}#/run?run=first&{choice}")
        expect(page.locator("tbody .id")).to_have_text(ids)


def test_the_call_behind_a_local_verdict_is_the_one_that_read_its_quote(page, derived):
    page.goto(derived + link("result", run="local"))
    cited = page.locator(".rationale .citation").first.inner_text()
    follow(page, "See the call behind the verdict")
    expect(page.locator(".panel .deciding")).to_contain_text(
        re.compile(rf"{cited}.*contradicts (9\d|100)%.*fell to 4.1")
    )
    page.goto(derived + link("result", run="relabelled", claim="jobs"))
    follow(page, "See the call behind the verdict")
    expect(page.locator(".panel .deciding")).to_contain_text("fell to 4.1")


def test_each_fork_command_runs_as_it_is(page, runs, cli, server, tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(runs["first"], tmp_path / "my runs" / "first").parent)
    commands = []
    with viewing(ViewedRuns([Path()]).now) as app:
        for claim, iteration in (("jobs", 1), ("jobs", 2), (HOSTILE_ID, 2)):
            page.goto(app + link("trace", run="first", claim=claim, iteration=iteration))
            expect(page.locator(".command")).to_contain_text(f"--at={iteration} {shlex.quote(f'--claim={claim}')}")
            page.get_by_role("button", name=re.compile("Cop(y|ied)")).click()
            commands.append(
                eventually(lambda: (x := page.evaluate("navigator.clipboard.readText()")) not in commands and x)
            )
        monkeypatch.chdir(tmp_path)
        for command in commands:
            cli(*shlex.split(command)[1:], *server.flags)
    assert len(list(tmp_path.glob("my runs/first-fork-*/results.jsonl"))) == 3


def test_a_comparison_says_what_cannot_be_compared(page, derived):
    cases = {
        link("compare", run="second", against="relabelled"): "Their verdicts cannot be compared",
        link("compare", run="second", against="relabelled", claim="jobs"): "Their verdicts cannot be compared",
        link("compare", run="first", against="local"): "no claim in common",
        link("compare", run="first", against="second", search="zebra"): "No claim matches the search",
    }
    for address, words in cases.items():
        page.goto(derived + address)
        settle(page, words)
        expect(page.locator("main")).not_to_contain_text(
            re.compile("No verdict differs|different verdicts|Fixed|Changed")
        )
    expect(page.locator(".summary")).to_have_text(
        "The verdicts agree on 1 claim. 2 claims are in only one of the runs."
    )


def test_gold_data_is_marked_wherever_it_is_shown(page, derived):
    page.goto(derived + link("compare", run="first", against="gold"))
    settle(page, "gold is an upper bound")
    expect(page.locator(".figures tbody th")).to_have_text(["first", "gold Upper bound"])
    follow(page, JOBS)
    expect(page.locator(".owner").nth(1)).to_contain_text("Upper bound")
    expect(page.locator(".evidence", has_text="Gold data")).to_have_count(1)
    page.goto(derived + link("result", run="gold", claim="jobs"))
    expect(page.locator(".evidence")).to_contain_text([re.compile(f"{FELL}.*Gold data")])
    expect(page.locator(".evidence :is(blockquote, a)")).to_have_count(0)


def test_a_claim_that_has_not_run_is_pending_and_a_comparison_fills_in(page, runs, tmp_path):
    going = tmp_path / "going"
    with unfinished(runs["second"], going, "jobs") as finish, viewing({"first": runs["first"], "going": going}) as app:
        page.goto(app + link("trace", run="going", claim="jobs"))
        expect(page.locator(".fates .mark")).to_have_text(["Pending"] * 3)
        with page.context.new_page() as side_by_side:
            side_by_side.goto(app + link("compare", run="first", against="going", claim="jobs"))
            settle(side_by_side, "There is no verdict yet")
            page.goto(app + link("compare", run="first", against="going"))
            settle(page, "1 claim has yet to end in both")
            expect(page.locator(".figures")).to_contain_text("1 of 2")
            finish()
            expect(side_by_side.locator(".verdict h2")).to_contain_text(["Supported", "Refuted"])
        expect(page.locator(".rows tbody tr")).to_contain_text(["Fixed"])
        expect(page.locator(".figures")).not_to_contain_text("1 of 2")


def test_a_live_run_outlasts_a_loss_of_the_network_and_a_new_run_appears(page, runs, tmp_path):
    with unfinished(runs["first"], tmp_path / "going", "jobs") as finish, viewing(ViewedRuns([tmp_path]).now) as app:
        page.goto(app)
        settle(page, "3 of 4 claims checked")
        page.context.set_offline(True)
        settle(page, "The connection is lost")
        expect(page.locator("tr", has_text=JOBS)).to_contain_text("Pending")
        finish()
        page.context.set_offline(False)
        expect(page.locator("tr", has_text=JOBS)).to_contain_text("Supported")
        expect(page.get_by_text(re.compile("claims checked|connection is lost"))).to_have_count(0)
        follow(page, "Runs")
        expect(page.locator(".entries a")).to_have_text(["going"])
        shutil.copytree(runs["second"], tmp_path / "later" / "going")
        expect(page.locator(".entries a")).to_have_text(["going", "later/going"])


def test_each_run_shows_its_own_pools_map(page, cli, tmp_path):
    (claims := tmp_path / "claims.txt").write_text(BRIDGE)
    for name in ("harbour", "economy", "starter"):
        pool = write_blueprint(tmp_path / name, node("look", actions=None))
        given = [] if name == "starter" else ["--guidance", pool]
        cli(
            "run",
            claims,
            "--corpus",
            STORED / "corpus.jsonl",
            "--preset",
            "fast",
            *given,
            "--out",
            tmp_path / "runs" / name,
        )
        (pool / "learned").mkdir()
        point = {"cluster": f"1: {name}", "blueprint": "generic", "position": [0, 1]}
        write_corpus(pool / "learned" / "articles.jsonl", point)
    cli("view", tmp_path / "runs", "--export", tmp_path / "all.html")
    with viewing(ViewedRuns([tmp_path / "runs"]).now) as app:
        maps = {"harbour": "1: harbour", "economy": "1: economy", "starter": "have no map"}
        for address, (name, words) in itertools.product((app, (tmp_path / "all.html").as_uri()), maps.items()):
            page.goto(address + link("run", run=name))
            follow(page.get_by_label("Views of the run"), "Blueprints")
            follow(page, "Map of strategy space")
            settle(page, words)


def test_the_table_is_found_again_where_it_was_left(page, app):
    page.set_viewport_size({"width": 360, "height": 400})
    page.goto(app + link("run", run="first", sort="claim"))
    settle(page, "4 claims")
    for go_back in (page.go_back, page.locator(".crumbs a").click):
        claim = page.get_by_role("link", name=JOBS)
        claim.evaluate("link => link.scrollIntoView({block: 'center'})")
        top = page.evaluate("scrollY")
        claim.click()
        settle(page, "The gold label is")
        assert (top > 400, page.evaluate("scrollY")) == (True, 0)
        go_back()
        page.wait_for_function(f"() => scrollY === {top} && location.hash.includes('sort=claim')")


def test_an_export_says_when_it_replaces_that_of_another_run(page, runs, cli, tmp_path, caplog):
    def replaced(*arguments):
        caplog.clear()
        found = cli("view", *arguments, "--export", tmp_path / "site", "--json").json["replaced"]
        assert [name in caplog.text for name in found] == [True] * ("replaces" in caplog.text)
        return found

    namesake = shutil.copytree(runs["second"], tmp_path / "first")
    assert [replaced(runs["first"]), replaced(runs["first"]), replaced(namesake)] == [[], [], ["first"]]
    assert [replaced(namesake, "--claim", "jobs"), replaced(runs["second"])] == [["first"], ["claim jobs of first"]]
    page.goto((tmp_path / "site" / "index.html").as_uri())
    expect(page.get_by_role("heading", level=1)).to_have_text("second")
