"""`factwright run` against the simulated servers. As a program, it is the command line with simulated encoders."""

import contextlib
import json
import sys
from unittest import mock

from factwright.cli import main
from factwright.config import load_settings
from factwright_bench.load import encoders, workload
from factwright_bench.load.counts import fingerprint
from factwright_cluster.runtime import actor_pools
from factwright_core.messages import wire
from factwright_core.messages.models import Complete
from factwright_core.messages.retrieval import FetchPage, SearchWeb
from factwright_record.reader import RunReader

AT_ONCE = 3


@contextlib.contextmanager
def simulated_encoders():
    usual = actor_pools.checking
    with mock.patch.object(actor_pools, "checking", lambda *given: encoders.simulated(usual(*given), 100)):
        yield


def run_command(servers, folder, count, out, pages=9):
    claims = workload.claims(count, folder)
    (folder / "claims.jsonl").write_text(
        "".join(json.dumps({"id": x.id, "claim": x.text, "media": x.media}) + "\n" for x in claims)
    )
    command = ["run", folder / "claims.jsonl", "--out", out, "--concurrency", AT_ONCE, "--json"]
    own = {"providers": ["searxng"], "search.pages": pages, "http.requests_per_minute": {"searxng": 3000}}
    for name, value in {**own, **servers.model_settings, **servers.web_settings(load_settings(own))}.items():
        pairs = {f"{name}.{key}": x for key, x in value.items()} if isinstance(value, dict) else {name: value}
        for key, x in pairs.items():
            command += ["--set", f"{key}={','.join(x) if isinstance(x, list) else x}"]
    return list(map(str, command))


def _as_the_server_saw(record, row):
    kind = {x.__name__: x for x in (Complete, SearchWeb, FetchPage)}.get(row.attributes.get("factwright.effect"))
    match kind and wire.decode(record.blob(row.request), kind):
        case Complete(turns=[*_, last]):
            return " ".join([last.content, *last.images])
        case SearchWeb(query=query):
            return f"{query} 1"
        case FetchPage(url=url):
            return url


def assert_exactly_once(out, count, servers):
    """Every claim is done and listed once, and no server was asked again for anything that had been committed."""
    lines = [json.loads(line) for line in (out / "results.jsonl").read_text().splitlines()]
    assert [(x["id"], x["status"]) for x in lines] == [(str(n), "done") for n in range(count)]
    counts = servers.counts()
    with RunReader(out) as record:
        rows = [row for n in range(count) for row in record.rows(str(n)) if row.response and row.error is None]
        committed = [(request, row.end / 1e9) for row in rows if (request := _as_the_server_saw(record, row))]
        recorded = record.spend().calls
    assert len(committed) > recorded >= 3 * count
    # A page may have timed out before its request was sent, on a machine that is busy.
    late = [x for x, end in committed if max(counts.arrivals.get(fingerprint(x), [0])) > end]
    assert not late
    assert all(fingerprint(x) in counts.arrivals for x, _ in committed if not x.startswith("http"))
    # Only a reply that was on its way to the record can have been paid for twice, and a claim asks for one at a time.
    assert recorded <= counts.calls <= recorded + AT_ONCE
    return counts.calls - recorded


if __name__ == "__main__":
    with simulated_encoders():
        sys.exit(main())
