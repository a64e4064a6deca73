"""The app as people use it. Every test also fails on a script error, a breach of the content security policy, an
alert, or a request to another host."""

import json
import shutil
import sqlite3
import threading
from contextlib import closing
from urllib.parse import urlencode

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from factwright_core.domain.guidance import load_guidance
from tests.serving.endpoint.running import serving
from tests.serving.viewer import browser as browsers
from tests.serving.viewer.stories import HOSTILE, HOSTILE_ID, MISSED, UNJUDGED, UNQUOTED, viewing
from tests.support import desk
from tests.support.helpers import JOBS, ROOT, write_corpus
from tests.support.model_server import MODEL
from tests.support.runs import FELL

KEY = "a-key-of-twenty-letters"
ICE = "This picture shows Skarne harbour frozen in January 2026."
CAPTION = "Fishing boats locked in the ice of Skarne harbour in February 1996."

expect.set_options(timeout=90_000)


@pytest.fixture(scope="module")
def browser():
    """For this module only, because Playwright holds the thread's event loop while it runs."""
    if not browsers.executable():
        pytest.skip(browsers.NO_CHROMIUM)
    with browsers.chromium() as running:
        yield running


@pytest.fixture
def page(browser):
    with browser.new_context(reduced_motion="reduce", permissions=["clipboard-read", "clipboard-write"]) as context:
        page, trouble = context.new_page(), []
        page.set_default_timeout(90_000)
        page.on("pageerror", lambda error: trouble.append(error.stack))
        page.on("dialog", lambda dialog: (trouble.append(dialog.message), dialog.dismiss()))
        page.on("console", lambda x: x.type == "error" and "Failed to load" not in x.text and trouble.append(x.text))
        page.on("request", lambda x: x.url.startswith(("http://127.0.0.1:", "file:", "blob:")) or trouble.append(x.url))
        yield page
        assert trouble == []


@pytest.fixture(scope="module")
def app(runs, tmp_path_factory):
    pool = tmp_path_factory.mktemp("map")
    points = [{"statement": HOSTILE, "cluster": f"c{n}", "blueprint": "event", "position": [n, 1]} for n in range(3)]
    (pool / "learned").mkdir()
    write_corpus(pool / "learned" / "articles.jsonl", *points)
    with viewing(runs, guidance=load_guidance(None), pool=pool) as address:
        yield address


def link(view, **parameters):
    return f"#/{view}?{urlencode(parameters)}"


def follow(page, name):
    page.get_by_role("link", name=name).first.click()


def settle(page, landmark):
    expect(page.get_by_text(landmark).first).to_be_visible()
    expect(page.locator(".waiting")).to_have_count(0)


def serious_findings(page):
    if not page.evaluate("'axe' in window"):
        page.evaluate(Axe().axe_script)
    found = page.evaluate("axe.run({resultTypes: ['violations']})")["violations"]
    return [(x["id"], x["nodes"][0]["html"]) for x in found if x["impact"] in ("serious", "critical")]


def is_inert(page):
    return page.locator("body script, body img[src='x'], body b, [href^='javascript' i], [onerror]").count() == 0


def test_checking_a_claim_with_a_picture(page, server, tmp_path):
    picture = ROOT / "examples" / "pictures"
    archive = {"url": "https://archive.example/114", "published": "2009-10-05", "text": CAPTION}
    corpus = write_corpus(tmp_path / "corpus.jsonl", {**archive, "media": [str(picture / "harbour-1996.jpg")]})
    (tmp_path / "keys").write_text(KEY)
    may_judge, usual = threading.Event(), server.habits["judge"]
    server.habits["judge"] = lambda call: may_judge.wait(120) and usual(call)
    settings = {"corpus": corpus, "judge": MODEL, "api_base": server.settings["api_base"], "media.geolocator": ""}
    with serving(tmp_path, serve={"keys_file": tmp_path / "keys"}, **settings) as client:
        page.goto(client.url)
        for key in ("a-key-that-is-not-known", KEY):
            page.get_by_label("API key").fill(key)
            page.keyboard.press("Enter")
            expect(page.get_by_text("not accepted" if key != KEY else "Check a claim")).to_be_visible()

        page.get_by_label("The claim").fill(ICE)
        page.get_by_label("Said on").fill("2026-01-20")
        upload = {"name": f"{HOSTILE}.jpg", "mimeType": "image/jpeg", "buffer": (picture / "post.jpg").read_bytes()}
        page.locator("input[type=file]").set_input_files({**upload, "buffer": b"<svg onload=alert(1)>"})
        page.get_by_role("button", name="Check it").click()
        expect(page.get_by_role("alert")).to_contain_text("not a picture")
        follow(page, "Edit the claim")
        page.get_by_role("button", name="Remove").click()
        page.locator("input[type=file]").set_input_files(upload)
        settle(page, upload["name"])
        assert (is_inert(page), serious_findings(page)) == (True, [])
        page.get_by_label("The claim").press("Control+Enter")

        # The judge is held back, so these have come from the stream of events.
        expect(page.locator(".quotes")).to_contain_text(CAPTION)
        expect(page.locator(".checks")).to_contain_text("Refuted")
        assert ("#/job?" in page.url, serious_findings(page)) == (True, [])
        may_judge.set()

        expect(page.locator(".odds li").first).to_contain_text("very likely")
        expect(page.locator(".verdict")).not_to_contain_text("%")
        stops = page.locator(".timeline > li")
        expect(stops).to_contain_text(["5 Oct 2009", "16 years later"])
        for stop in stops.all():
            expect(stop.locator("img")).to_have_js_property("complete", True)
            assert stop.locator("img").evaluate("picture => picture.naturalWidth") > 100
        follow(page, "in its page")
        expect(page.locator("dialog mark.chosen")).to_have_text(CAPTION)
        page.keyboard.press("Escape")

        page.get_by_role("button", name="Write the article").click()
        page.get_by_role("button", name="Copy the text").click()
        expect(page.get_by_text("Copied")).to_be_visible()
        assert archive["url"] in page.evaluate("navigator.clipboard.readText()")
        assert serious_findings(page) == []

        with page.expect_download() as download:
            page.get_by_role("button", name="Download").click()
        download.value.save_as(tmp_path / "check.html")
        follow(page, "History")
        settle(page, ICE)
    page.goto((tmp_path / "check.html").as_uri())
    expect(page.locator(".timeline img")).to_have_count(2)
    expect(page.locator("article")).to_contain_text("archive.example")
    assert str(tmp_path) not in (tmp_path / "check.html").read_text()


def test_from_a_pasted_post_to_its_verdicts(page, tmp_path):
    with serving(tmp_path, corpus=desk.PAGES, archive=desk.DESK / "archive-bins.html") as client:
        page.goto(client.url)
        page.get_by_label("The claim").fill(client.url)
        page.get_by_role("button", name="Find the claims").click()
        expect(page.get_by_role("alert")).to_contain_text("cannot be read")
        follow(page, "Edit what you gave")
        expect(page.get_by_label("The claim")).to_have_value(client.url)

        page.get_by_label("The claim").fill(f"{desk.POST}\n{desk.OPINION}\n{HOSTILE}")
        page.get_by_label("Effort").select_option("fast")
        page.get_by_role("button", name="Find the claims").click()
        rows = page.locator(".found > li")
        expect(rows.filter(has_text="It is an opinion").first.get_by_role("checkbox")).not_to_be_checked()
        for row in rows.filter(has_text="alert").all():
            row.get_by_role("checkbox").uncheck()
        rows.filter(has_text="240").get_by_role("checkbox").uncheck()
        rows.filter(has_text="11 million").get_by_role("textbox").fill(desk.BINS)
        assert (is_inert(page), serious_findings(page)) == (True, [])
        page.get_by_role("button", name="Check 3 claims").click()

        verdicts = page.locator(".verdicts > li")
        expect(verdicts).to_have_count(3)
        page.reload()
        expect(page.get_by_role("status")).to_contain_text("3 claims checked")
        expect(verdicts.filter(has=page.get_by_role("link", name="25 percent")).locator(".mark")).to_have_text("False")
        expect(verdicts.filter(has_text="bins")).to_contain_text("This claim was rated False on 3 Feb 2026")
        expect(page.locator("section", has_text="Not checked")).to_contain_text("240 affordable homes")
        assert (is_inert(page), serious_findings(page)) == (True, [])
        follow(page, desk.BINS)
        expect(page.locator(".result .notice").first).to_contain_text("was rated False")

        follow(page, "Check")
        page.locator("input[type=file]").set_input_files(desk.SCREENSHOT)
        page.get_by_role("button", name="Find the claims").click()
        expect(page.get_by_label("Claim 1", exact=True)).to_have_value(
            "Council tax in Dunmarrow rose by 25 percent in 2025."
        )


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


def test_a_run_in_progress_fills_in(page, runs, tmp_path):
    run = shutil.copytree(runs["first"], tmp_path / "going")
    with closing(sqlite3.connect(run / "trace.sqlite", isolation_level=None)) as writer, viewing({"going": run}) as app:
        ended = writer.execute("DELETE FROM results WHERE claim = 'jobs' RETURNING *").fetchall()
        page.goto(app)
        settle(page, "3 of 4 claims checked")
        expect(page.locator("tr", has_text=JOBS)).to_contain_text("Pending")
        writer.executemany("INSERT INTO results VALUES (?, ?)", ended)
        expect(page.locator("tr", has_text=JOBS)).to_contain_text(json.loads(ended[0][1])["verdict"]["label"])
        expect(page.get_by_text("claims checked")).to_have_count(0)
