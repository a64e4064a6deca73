"""Two replicas on PostgreSQL and SeaweedFS take jobs. One is killed midway, and later the database crashes.

    python -m scripts.measure_replicas [JOBS]    # 200

Each replica is a `factwright serve` of its own, so that both can be asked by name. The model is scripted.
"""

import collections
import contextlib
import os
import sys
import tempfile
import time
from pathlib import Path

from tests.serving.endpoint.running import Served
from tests.support import shared_servers
from tests.support.model_server import ModelServer
from tests.support.processes import eventually


def main(count: str = "200") -> None:
    os.environ.update(shared_servers.CREDENTIALS)
    with contextlib.ExitStack() as held:
        shared, model = (
            shared_servers.Shared(*held.enter_context(shared_servers.running())),
            held.enter_context(ModelServer()),
        )
        flags = [*shared.flags, *model.flags, "--concurrency", 5, "--set", "serve.requests_per_minute=1e6"]
        folder = Path(held.enter_context(tempfile.TemporaryDirectory()))

        def ready(replica: Served) -> Served:
            eventually(lambda: replica.answers("/readyz"))
            replica.look()
            return replica

        def until_ended(share: float) -> None:
            while shared.rows("SELECT count(*) FROM results")[0][0] < share * len(jobs):
                time.sleep(0.5)

        first, second = map(ready, [held.enter_context(Served(folder, *flags)) for _ in range(2)])
        began = time.monotonic()
        jobs = [
            (first, second)[n % 2].api.submit(f"The bridge opened in {1700 + n}.").json() for n in range(int(count))
        ]
        until_ended(0.4)
        for process in (first.driver, *first.look()):
            process.kill()
        first = held.enter_context(Served(folder, *flags))
        until_ended(0.7)
        ready(first)
        shared.postgres.stop()
        time.sleep(20)  # longer than a replica may be silent
        shared.postgres.start()
        print("ended when the database came back:", shared.rows("SELECT count(*) FROM results")[0][0])
        until_ended(1)
        print(f"all ended after {time.monotonic() - began:.0f} s")

        seen = [[x.api.job(job) for job in jobs] for x in (first, second)]
        items = [item for job in seen[0] for item in job["checks"]]
        traces = [
            [x.api.get(f"/v1/checks/{item['id']}/trace").json()["spans"] for item in items] for x in (first, second)
        ]
        events = collections.Counter(name for job in jobs for name, _ in second.api.events(job) if name != "progress")
        print("statuses:", collections.Counter(item["status"] for item in items), "events:", events)
        print("the same from both:", seen[0] == seen[1], "; traces:", traces[0] == traces[1] and all(traces[0]))
        print("by replica:", shared.rows("SELECT count(*) FROM checks GROUP BY replica"))
        print("taken over:", shared.rows("SELECT sum(crashes) FROM checks"), "objects:", len(shared.objects()))
        calls = collections.Counter((call.claim, call.name, len(call.said)) for call in model.calls)
        print(f"model calls: {calls.total()}, of which repeated: {calls.total() - len(calls)}")
        for replica in (first, second):
            replica.look()
            replica.driver.terminate()
            print(*replica.end())
        print((folder / "data" / "serve.log").read_text())


if __name__ == "__main__":
    main(*sys.argv[1:])
