"""The app as a newsroom uses it: checking claims, and revising results."""

import json
import re
import threading
import zipfile

import pytest
from playwright.sync_api import expect

from factwright_serving.http.listening import free_port
from tests.serving.endpoint.running import Served, serving
from tests.serving.viewer.browser import follow, is_inert, link, serious_findings, settle
from tests.serving.viewer.stories import HOSTILE, UNJUDGED
from tests.support import desk
from tests.support.helpers import BRIDGE, JOBS, ROOT, write_corpus
from tests.support.model_server import MODEL, cite, error, move, opening, read, reporting
from tests.support.processes import eventually
from tests.support.revisions import EMAIL, HOW_LONG, LENGTH
from tests.support.runs import FELL, OPENED
from tests.support.samples import unpacked
from tests.support.servers import article

KEY = "a-key-of-twenty-letters"
ICE = "This picture shows Skarne harbour frozen in January 2026."
CAPTION = "Fishing boats locked in the ice of Skarne harbour in February 1996."

PICTURE = (ROOT / "examples" / "pictures" / "post.jpg").read_bytes()


def check(page, claim):
    page.get_by_label("The claim").fill(claim)
    page.get_by_role("button", name="Check it").click()


def save_the_revision(page):
    before = page.url
    page.get_by_role("button", name="Save the revision").click()
    page.wait_for_url(lambda url: "#/result" in url and url != before)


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
        expect(page.get_by_role("alert")).to_contain_text(re.compile(r"^</script>.*\.jpg: .*not a picture"))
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
        expect(stops.last).to_contain_text(upload["name"])
        assert [call for call in server.calls if "alert" in call.prompt] == []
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


def test_a_language_models_check_on_the_web_shows_its_investigation(page, server, web, tmp_path):
    text = f"The town had only a chain ferry before.\n{OPENED}\n{LENGTH}"
    web.publish("/bridge", article("The harbour bridge", text, published="2021-05-03"), title="The harbour bridge")
    server.habits["opening"] = lambda call: opening(reading="It means the road bridge.", ambiguous="Opened to whom?")
    sums = [{"expression": "2026 - 1931", "shows": "Its age in years."}]
    server.turns(
        lambda call: move(call, thought="I want the length too.", read=[read(1, find="metres")], cite=[cite(7, 1)]),
        lambda call: reporting(call, [cite(*call.place(OPENED), shows="It gives the year.")], calculate=sums),
    )
    with serving(tmp_path, **web.settings, **server.settings, guidance="none", max_iterations=1) as client:
        page.goto(client.url)
        check(page, BRIDGE)
        expect(page.locator(".verdict")).to_contain_text("It means the road bridge. Ambiguous: Opened to whom?")
        expect(page.locator(".evidence", has_text="2026 - 1931 = 95")).to_contain_text("Its age in years.")
        page.get_by_label("The context of E1").click()
        expect(page.locator(".context p")).to_contain_text(["chain ferry", OPENED, LENGTH])
        expect(page.locator(".evidence a").first).to_have_attribute("href", web.site.at("/bridge"))
        assert serious_findings(page) == []

        follow(page, "Trace")
        expect(page.locator(".reading")).to_contain_text("It means the road bridge.")
        expect(page.locator(".uses .tool")).to_have_text(
            ["Searched", "Cited", "Read", "Cited", "Calculated", "Reported"]
        )
        turn = page.locator(".research li", has_text="I want the length too.")
        for words in ("looking for “metres”", "There is no page 7"):
            expect(turn).to_contain_text(words)
        assert serious_findings(page) == []
        turn.get_by_role("link", name="See the call").click()
        expect(page.get_by_role("heading", name="Ask the model: research")).to_be_in_viewport()


def test_an_editor_strikes_adds_asks_and_rates(page, web, tmp_path):
    web.publish("/survey", article("Labour force survey", FELL))
    web.publish("/bridge", article("The harbour bridge", f"{OPENED}\n{LENGTH}"))
    (tmp_path / "keys").write_text(f"ada {KEY}")
    verdict, revised = page.locator(".verdict h2"), page.locator(".revised")
    with serving(tmp_path, serve={"keys_file": tmp_path / "keys"}, **web.settings) as client:
        page.goto(client.url)
        page.get_by_label("API key").fill(KEY)
        page.keyboard.press("Enter")
        check(page, JOBS)
        expect(verdict).to_contain_text("False")
        original = page.url
        for button in page.get_by_role("button", name="Strike").all():
            button.click()
        expect(page.get_by_role("button", name="Save the revision")).to_be_in_viewport()
        save_the_revision(page)
        expect(verdict).to_contain_text("Unknown")
        expect(revised).to_contain_text(re.compile(f"Revised by ada.*{FELL}"))

        page.get_by_label("Its link").fill("statistics.example")
        expect(page.get_by_role("alert")).to_contain_text("is not a web address")
        page.get_by_label("Its link").fill(web.site.at("/gone"))
        page.get_by_label("Or its text").fill(f"Dear Ada,\n\n{FELL}")
        page.get_by_label("What to call").fill(HOSTILE)
        page.get_by_label("Your question").fill(HOW_LONG)
        page.get_by_role("button", name="Save the revision").click()
        expect(page.get_by_role("alert")).to_contain_text("/gone cannot be read")
        follow(page, "Edit the revision")
        page.get_by_label("Its link").fill("")
        page.locator("input[type=file]").set_input_files(
            {"name": "reply.eml", "mimeType": "text/plain", "buffer": EMAIL}
        )
        save_the_revision(page)
        expect(verdict).to_contain_text("False")
        expect(page.locator(".evidence", has_text="reply.eml")).to_contain_text("Supplied by ada")
        revised.locator(".citation").first.click()
        expect(page.locator(".evidence.chosen")).to_contain_text(LENGTH)
        page.locator(".evidence", has_text=HOSTILE).first.get_by_text("See in its page").click()
        expect(page.locator("dialog")).to_contain_text("Dear Ada")
        page.keyboard.press("Escape")

        page.get_by_label("Your rating").select_option("misleading")
        page.get_by_label("Your note").fill(HOSTILE)
        save_the_revision(page)
        expect(page.locator(".rating")).to_contain_text(re.compile("editor's rating.*Misleading.*alert.*Set by ada"))
        expect(page.locator(".verdict")).to_contain_text(re.compile("machine's verdict.*False"))
        page.get_by_role("button", name="Write the article").click()
        expect(page.locator("article")).to_contain_text("We rate the claim misleading")
        expect(page.locator("article + .notice")).to_contain_text("automated verdict was “false”")
        page.get_by_role("button", name="Copy ClaimReview").click()
        expect(page.get_by_text("Copied")).to_be_visible()
        assert json.loads(page.evaluate("navigator.clipboard.readText()"))["author"]["name"] == "ada"
        page.set_viewport_size({"width": 360, "height": 800})
        assert (is_inert(page), serious_findings(page)) == (True, [])
        assert page.evaluate("document.documentElement.scrollWidth") <= 360

        page.goto(original)
        expect(page.locator(".later")).to_contain_text("revised by ada")
        expect(page.locator(".quotes")).to_contain_text(FELL)
        follow(page, "History")
        expect(page.locator(".history > li").first).to_contain_text(re.compile("Misleading.*the machine said false"))
        with page.expect_download() as download:
            page.get_by_role("button", name="Export").click()
        (rated,) = json.loads(zipfile.ZipFile(download.value.path()).read("claims.json"))
        assert (rated["claim"], rated["label"]) == (JOBS, "misleading")


def test_a_check_is_listed_while_it_runs_and_outlasts_a_restart(page, server, stall, tmp_path):
    judge, port = stall(server, "judge"), free_port("127.0.0.1", 0)
    with serving(tmp_path, port=port, **server.settings) as client:
        page.goto(client.url)
        check(page, BRIDGE)
        eventually(lambda: judge.entered)
        follow(page, "History")
        expect(page.locator(".history > li", has_text=BRIDGE)).to_contain_text("Running")
        follow(page, BRIDGE)
        expect(page.locator(".quotes")).to_contain_text(OPENED)
    judge.release.set()
    expect(page.get_by_role("status")).to_contain_text("Trying again")

    # So answers Ray Serve, from when it listens until the application is there.
    page.route("**/v1/jobs/*", lambda route: route.fulfill(status=404, body="Path not found."), times=1)
    with page.expect_response(lambda reply: reply.status == 404):
        pass
    with serving(tmp_path, port=port, **server.settings):
        expect(page.locator(".verdict h2")).to_contain_text("True")


@pytest.mark.slow
def test_a_page_outlasts_a_restart_of_the_real_server(page, server, stall, tmp_path):
    judge, port, answers = stall(server, "judge"), free_port("127.0.0.1", 0), set()
    page.on("response", lambda reply: answers.add((reply.status, reply.headers.get("content-type"))))
    with Served(tmp_path, *server.flags, "--set", "serve.drain_seconds=0", port=port) as served:
        eventually(lambda: served.answers("/readyz"))
        page.goto(served.api.url)
        check(page, BRIDGE)
        eventually(lambda: judge.entered)
        served.look()
        served.driver.terminate()
        served.end()
    judge.release.set()
    with Served(tmp_path, *server.flags, port=port) as served:
        expect(page.locator(".verdict h2")).to_contain_text("True", timeout=300_000)
        served.look()
    print(answers)


def test_what_is_too_much_is_said_in_plain_words_before_it_is_sent(page, tmp_path):
    limits = {"extract": {"max_characters": 6000}, "serve": {"max_body_bytes": 20_000, "queued": 1}}
    with serving(tmp_path, wait=False, **limits) as client:
        posted = []
        page.on("request", lambda request: request.method == "POST" and posted.append(request))
        page.goto(client.url)
        box, send = page.get_by_label("The claim"), page.locator(".ask .primary")
        box.fill("😀" * 5001)
        expect(box).to_have_accessible_description(
            re.compile("has 5,001 characters, and one claim can have at most 5,000")
        )
        box.fill("a" * 6001)
        expect(box).to_have_accessible_description(re.compile("6,001 characters, and can have at most 6,000"))
        send.click()
        box.fill(BRIDGE)
        page.get_by_label("Said by").fill("b" * 301)
        page.locator("input[type=file]").set_input_files(
            {"name": "a.jpg", "mimeType": "image/jpeg", "buffer": b"c" * 30_000}
        )
        expect(page.get_by_role("alert")).to_contain_text(["at most 0.02 MB", "The name has 301 characters"])
        send.click()
        assert (posted, serious_findings(page)) == ([], [])

        page.get_by_label("Said by").fill("")
        page.get_by_role("button", name="Remove").click()
        box.fill("😀" * 5500)  # within the limit on characters, but not on bytes
        send.click()
        expect(page.get_by_role("alert")).to_have_text("This is too large for the server. Give less, or a link to it.")
        expect(box).to_have_value("😀" * 5500)


def test_editing_a_claim_keeps_its_fields_and_what_was_being_typed(page, server, tmp_path):
    server.first("opening", error(400, "No."))
    fields = {"The claim": UNJUDGED, "Said by": "The mayor", "Said on": "2026-01-20", "Effort": "thorough"}
    with serving(tmp_path, **server.settings, **{"media.geolocator": ""}) as client:
        page.goto(client.url)
        page.get_by_label("Effort").select_option("thorough")
        for label in ("The claim", "Said by", "Said on"):
            page.get_by_label(label).fill(fields[label])
        page.locator("input[type=file]").set_input_files(
            {"name": "جسر.jpg", "mimeType": "image/jpeg", "buffer": PICTURE}
        )
        page.get_by_role("button", name="Check it").click()
        settle(page, "The check failed")
        page.reload()
        follow(page, "Factwright")
        page.get_by_label("The claim").fill("Half a thought")
        page.go_back()
        follow(page, "Edit the claim")
        for label, value in fields.items():
            expect(page.get_by_label(label)).to_have_value(value)
        expect(page.locator(".attached")).to_contain_text("جسر.jpg")
        assert page.locator(".attached img").evaluate("x => x.decode().then(() => x.naturalWidth)") > 100
        follow(page, "Go back to it")
        expect(page.get_by_label("The claim")).to_have_value("Half a thought")


def test_the_checks_of_0_3_are_given_to_a_key_searched_and_made_again(page, tmp_path):
    unpacked("release-0.3/endpoint", tmp_path / "data")
    (tmp_path / "keys").write_text(f"desk {KEY}")
    serve = {"keys_file": tmp_path / "keys", "give_checks_to": "desk", "retention_days": 1e6}
    with serving(tmp_path, serve=serve) as client:
        page.goto(client.url + link("runs"))
        page.get_by_label("API key").fill(KEY)
        page.keyboard.press("Enter")
        entries = page.locator(".history > li")
        expect(entries.get_by_role("button", name="Check again")).to_have_count(3)
        expect(entries.last).to_contain_text(re.compile(r"False.*20\d\d, \d\d:\d\d"))
        assert serious_findings(page) == []
        page.get_by_label("Search your checks").fill("no such words")
        settle(page, "No check matches")
        page.get_by_label("Search your checks").fill("VERLAND unemployment")
        expect(entries.first).to_contain_text(JOBS)
        before = entries.count()
        entries.last.get_by_role("button", name="Check again").click()
        expect(page.locator(".verdict h2")).to_contain_text("False")
        follow(page.locator(".crumbs"), "History")
        expect(entries).to_have_count(before + 1)
