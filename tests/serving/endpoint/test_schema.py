"""Schemathesis, against the document that the server publishes."""

import subprocess
import sys

import pytest

from factwright_core.errors import MediaError
from tests.serving.endpoint.running import Client, serving
from tests.support.helpers import BRIDGE

KEY = "k" * 20
CONFIG = """
# The schema also allows base64 of an impossible length (400), and an idempotency key that is drawn twice (409).
checks.positive_data_acceptance.expected-statuses = ["2xx", "400", "404", "409"]
# So that every route meets something that exists, whatever is drawn.
parameters = {{ "path.check" = "{check}", "path.job" = "{job}" }}

# No schema can say which evidence and which labels a check has.
[[operations]]
include-operation-id = "revise_a_check"
checks.positive_data_acceptance.expected-statuses = ["2xx", "404", "409", "422"]
"""


@pytest.mark.parametrize(
    ("examples", "phases"),
    [(4, "fuzzing,stateful"), pytest.param(100, "coverage,fuzzing,stateful", marks=pytest.mark.slow)],
)
def test_no_server_error_and_no_departure_from_the_schema(tmp_path, monkeypatch, examples, phases):
    async def attach(ctx, settings, claim):
        if claim.media:
            raise MediaError("Generated addresses are not fetched.")
        return ()

    monkeypatch.setattr("factwright_cluster.runtime.driver.attach", attach)

    async def no_fetch(self, url):
        raise MediaError("Generated addresses are not fetched.")

    monkeypatch.setattr("factwright_cluster.runtime.intake.Intake._link", no_fetch)

    async def no_source(ctx, settings, url):
        raise MediaError("Generated addresses are not fetched.")

    monkeypatch.setattr("factwright_cluster.runtime.supplied_sources._fetch", no_source)
    (tmp_path / "keys").write_text(KEY)
    (corpus := tmp_path / "one.jsonl").write_text(f'{{"url": "https://skarne.example", "text": "{BRIDGE}"}}')
    serve = {"keys_file": tmp_path / "keys", "requests_per_minute": 1e9}
    with serving(tmp_path, corpus=corpus, serve=serve) as api:
        client = Client(api.url, KEY)
        check, job = (
            client.check(BRIDGE).json()["id"],
            client.finished(client.post("/v1/inputs", json={"from": BRIDGE}).json())["id"],
        )
        (tmp_path / "schemathesis.toml").write_text(CONFIG.format(check=check, job=job))
        command = ["run", f"{api.url}/openapi.json", "--checks=all", f"--max-examples={examples}", "--seed=1"]
        command.append(f"--phases={phases}")
        done = subprocess.run(
            [sys.executable, "-m", "schemathesis.cli", *command, "-H", f"Authorization: Bearer {KEY}"],
            cwd=tmp_path,
            capture_output=True,
            text=True,
        )
        print(done.stdout)
        assert done.returncode == 0, done.stderr
        for route in ("get_result", "get_trace", "get_article", "get_job", "follow_a_job", "cancel_a_job"):
            assert client.metric(f'requests_total{{route="{route}",status="200"}}'), route
