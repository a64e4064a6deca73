import json

import pytest

from factwright.cli import main
from factwright_core.domain.labels import SCHEMES
from factwright_formats.gold_file import write_gold
from tests.serving.viewer import browser as browsers
from tests.serving.viewer.stories import CLAIMS, GOLD, HOSTILE, HOSTILE_ID, PAGES, UNJUDGED, UNQUOTED
from tests.support.helpers import JOBS, node, write_blueprint, write_corpus
from tests.support.in_process import without_ray
from tests.support.model_server import ModelServer, cite, error, quoting, reporting, with_logprobs


@pytest.fixture(scope="session")
def runs(tmp_path_factory):
    """Two runs, which no test may change. The first calls everything true, and fails on one claim. The second is
    its fork, with a judge that knows better about unemployment."""
    folder = tmp_path_factory.mktemp("app")
    (folder / "claims.json").write_text(json.dumps(CLAIMS))
    pool = write_blueprint(folder / "pool", node("look", "dig", "weigh"), node("dig"), node("weigh", actions=None))
    first, second = folder / "first", folder / "second"

    def judge(knows_better):
        def reply(call):
            if call.claim == UNJUDGED:
                return error(400, f"No. {HOSTILE}")
            odds = {"B": 0.8, "A": 0.2} if knows_better and call.claim == JOBS else {"A": 0.9, "C": 0.1}
            return with_logprobs(f"The record says so [E1]. {HOSTILE * ('alert' in call.claim)}", odds)

        return reply

    def first_lines(call):
        lines = {page: (number, text) for page, number, text in reversed(call.lines)}
        cites = [cite(page, number) for page, (number, text) in reversed(lines.items()) if text != UNQUOTED]
        return reporting(call, cites[:8]) if lines else quoting(call)

    with ModelServer() as server, without_ray():

        def command(*arguments):
            return main([*map(str, arguments), *server.flags])

        server.habits |= {"research": first_lines, "judge": judge(knows_better=False)}
        given = ["--corpus", write_corpus(folder / "corpus.jsonl", *PAGES), "--guidance", pool]
        assert command("run", folder / "claims.json", *given, "--labels", "averitec", "--out", first) == 1
        write_gold(first / "gold.jsonl", GOLD, SCHEMES["averitec"])
        server.habits["judge"] = judge(knows_better=True)
        assert command("fork", first, "--at", 1, "--claim", "jobs", "--claim", HOSTILE_ID, "--out", second) == 0
    return {"first": first, "second": second}


@pytest.fixture(scope="module")
def browser():
    """For this module only, because Playwright holds the thread's event loop while it runs."""
    if not browsers.executable():
        pytest.skip(browsers.NO_CHROMIUM)
    with browsers.chromium() as running:
        yield running


@pytest.fixture
def page(browser):
    """Its test also fails on a script error, a breach of the content security policy, an alert, or a request to
    another host."""
    with browser.new_context(reduced_motion="reduce", permissions=["clipboard-read", "clipboard-write"]) as context:
        page, trouble = context.new_page(), []
        page.set_default_timeout(90_000)
        page.on("pageerror", lambda error: trouble.append(error.stack))
        page.on("dialog", lambda dialog: (trouble.append(dialog.message), dialog.dismiss()))
        page.on("console", lambda x: x.type == "error" and "Failed to load" not in x.text and trouble.append(x.text))
        page.on("request", lambda x: x.url.startswith(("http://127.0.0.1:", "file:", "blob:")) or trouble.append(x.url))
        yield page
        assert trouble == []
