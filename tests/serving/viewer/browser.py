"""A real Chromium that can reach loopback and nothing else, and what tests do in it."""

import contextlib
import shutil
from urllib.parse import urlencode

from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect, sync_playwright

NO_CHROMIUM = "needs Chromium on PATH: install it with `apt-get install chromium`, or your system's like"
_FLAGS = [
    *("--disable-gpu", "--disable-quic", "--no-first-run", "--disable-sync"),
    *("--disable-background-networking", "--disable-component-update"),
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
]

expect.set_options(timeout=90_000)


def executable():
    return next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)


@contextlib.contextmanager
def chromium():
    with (
        sync_playwright() as playwright,
        playwright.chromium.launch(executable_path=executable(), args=_FLAGS) as browser,
    ):
        yield browser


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
