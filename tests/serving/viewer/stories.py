"""The claims and pages of the app's tests, and a server that shows runs."""

import contextlib
import socket
import threading

import uvicorn

from factwright.cli.commands.view import application
from factwright_formats.gold_file import Finding, Gold
from tests.support.helpers import BRIDGE, JOBS
from tests.support.processes import eventually
from tests.support.runs import FELL, HISTORY, OPENED, SURVEY

HOSTILE = "</script><img src=x onerror=alert(1)><script>alert(2)</script><a href='javascript:alert(3)'>here</a>"
HOSTILE_ID = "../<b>?a=1&b#c"
UNJUDGED = "افتتح جسر ميناء سكارني في عام 1931."
MISSED = "https://treasury.skarne.example/payrolls"
UNQUOTED = "Photocopies of this notice may be ordered at the front desk."

PAGES = [
    {"url": HISTORY, "title": "The bridge", "text": OPENED},
    {"url": SURVEY, "title": "Labour force survey", "text": f"{FELL}\nThe survey is made every quarter.\n{UNQUOTED}"},
    {"url": "javascript:alert(4)", "title": HOSTILE, "text": f"The mayor of Skarne wrote {HOSTILE} on a wall."},
]
CLAIMS = [
    {"id": "bridge", "claim": BRIDGE},
    {"id": "jobs", "claim": JOBS},
    {"id": HOSTILE_ID, "claim": f"The mayor of Skarne wrote {HOSTILE}", "claimant": HOSTILE},
    {"id": "arabic", "claim": UNJUDGED},
]
GOLD = [
    Gold(id="bridge", label="Supported", evidence=(HISTORY,)),
    Gold(id="jobs", label="Refuted", evidence=(SURVEY, MISSED), findings=(Finding(text=FELL),)),
    Gold(id=HOSTILE_ID, label="Supported"),
    Gold(id="arabic", label="Supported"),
]


@contextlib.contextmanager
def viewing(runs, **more):
    """Gives the address."""
    server = uvicorn.Server(
        uvicorn.Config(application(runs if callable(runs) else lambda: runs, **more), log_level="error", lifespan="off")
    )
    with socket.create_server(("127.0.0.1", 0)) as listener:
        thread = threading.Thread(target=server.run, args=([listener],))
        thread.start()
        try:
            eventually(lambda: server.started or not thread.is_alive())
            yield f"http://127.0.0.1:{listener.getsockname()[1]}/"
        finally:
            server.should_exit = True
            thread.join()
