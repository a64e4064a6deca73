"""How long a run takes to open in the web app, beside a copy of it that is repeated to 10,000 claims. Needs Chromium.

python -m scripts.measure_app grow RUN LARGE
python -m scripts.measure_app time RUN LARGE

Each opening starts `factwright view` and a browser context afresh. The disk's cache is warm.
"""

import contextlib
import json
import re
import shutil
import sqlite3
import statistics
import subprocess
import sys
import time
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

from playwright.sync_api import Browser

from tests.serving.viewer.browser import chromium

CLAIMS, OPENINGS = 10_000, 5
WAIT = "x => new Promise(function look(done) { document.querySelector(x) ? done() : setTimeout(look, 5, done) })"
"""Playwright's own waiting looks too seldom."""


def grow(run: Path, large: Path) -> None:
    """Claims, results, notes, spans and gold are repeated under new ids. Blobs are shared, as equal ones always are."""
    shutil.copytree(run, large)
    gold = [json.loads(line) for line in (run / "gold.jsonl").read_bytes().splitlines()]
    with contextlib.closing(sqlite3.connect(large / "trace.sqlite")) as db, db, (large / "gold.jsonl").open("a") as out:
        ids = [row[0] for row in db.execute("SELECT id FROM claims ORDER BY position")]
        for position in range(len(ids), CLAIMS):
            old, new = ids[position % len(ids)], f"copy-{position}"
            for statement in (
                "claims SELECT :new, :position, json_set(json, '$.id', :new) FROM claims WHERE id = :old",
                "results SELECT :new, json_set(json, '$.id', :new) FROM results WHERE claim = :old",
                "notes SELECT :new, name, body FROM notes WHERE claim = :old",
                """spans SELECT span_id || :new, trace_id || :new, parent_id || :new, :new, name, start_ns, end_ns,
                   error, attributes, key || :new, request, response FROM spans WHERE claim = :old""",
            ):
                db.execute(f"INSERT INTO {statement}", {"old": old, "new": new, "position": position})
            out.writelines(json.dumps({**one, "id": new}) + "\n" for one in gold if one["id"] == old)


def opening(browser: Browser, run: Path, to_the_end: bool) -> Iterator[tuple[str, float]]:
    command = [sys.executable, "-m", "factwright", "view", run, "--port", "0"]
    with browser.new_context() as context:
        page, started = context.new_page(), time.monotonic()
        page.set_default_timeout(300_000)

        def until(selector: str) -> float:
            page.evaluate(WAIT, selector)
            return time.monotonic() - started

        with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True) as server:
            try:
                assert server.stderr
                (address,) = re.findall(r"http\S+", server.stderr.readline())
                yield "Command, to its address", time.monotonic() - started
                started = opened = time.monotonic()
                page.goto(address)
                yield "Address, to the table", until(".rows tbody tr")
                started = time.monotonic()
                page.evaluate("document.querySelector('.rows tbody a').click()")
                yield "Table, to a result", until(".verdict")
                if to_the_end:
                    started = opened
                    page.go_back()
                    page.get_by_label("Outcome").select_option("wrong")
                    yield "Address, to the first filter", until("option[value=right]")
                    yield "Address, to the scores", until(".figure")
                    started = time.monotonic()
                    page.get_by_label("Outcome").select_option("right")
                    yield "A later filter", until(".rows:not(:has(.wrong))")
            finally:
                server.terminate()


def measure(*runs: Path) -> None:
    seconds: dict[str, dict[Path, list[float]]] = defaultdict(lambda: defaultdict(list))
    with chromium() as browser:
        for number in range(OPENINGS):
            for run in runs:
                for name, taken in opening(browser, run, to_the_end=number == OPENINGS - 1):
                    seconds[name][run].append(taken)
    for name, by_run in seconds.items():
        cells = (f"{statistics.median(x):.2f} s ({min(x):.2f} to {max(x):.2f}, n={len(x)})" for x in by_run.values())
        print(f"| {name} | {' | '.join(cells)} |")


if __name__ == "__main__":
    {"grow": grow, "time": measure}[sys.argv[1]](*map(Path, sys.argv[2:]))
