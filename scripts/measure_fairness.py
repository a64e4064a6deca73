"""One key's `fast` checks, on an idle server and while another key keeps slow checks and stalled uploads open.

    python -m scripts.measure_fairness DATA [CHECKS]    # 60 of each

The greedy key sends again whatever is refused or cut off. The model is scripted, and takes 20 seconds a call.
"""

import asyncio
import collections
import contextlib
import itertools
import statistics
import sys
import tempfile
import time
from pathlib import Path

import aiohttp

from factwright_core.runtime.tasks import cancel
from factwright_formats.claims import read_claims
from tests.serving.endpoint.running import Served
from tests.support.model_server import HABITS, ModelServer
from tests.support.processes import eventually

GREEDY, MODEST = "g" * 20, "m" * 20
SLOW_CHECKS, UPLOADS, CALL_SECONDS = 50, 500, 20


async def measure(served: Served, claims: list[str]) -> None:
    address, met, numbers = served.api.base_url, collections.Counter(), itertools.count()

    async def check(key: str, claim: str, effort: str) -> tuple[int, float, int]:
        began, headers = time.perf_counter(), {"Authorization": f"Bearer {key}", "Cache-Control": "no-cache"}
        async with session.post("/v1/checks", json={"claim": claim, "effort": effort}, headers=headers) as reply:
            await reply.read()
            return reply.status, time.perf_counter() - began, int(reply.headers.get("Retry-After", 0))

    async def slow_checks() -> None:
        while True:
            status, _, pause = await check(GREEDY, f"The bridge opened in {next(numbers)}.", "standard")
            met[f"check {status}"] += 1
            await asyncio.sleep(min(pause, 5))

    async def uploads() -> None:
        head = f"Host: localhost\r\nAuthorization: Bearer {GREEDY}\r\n"
        head += "Content-Type: application/json\r\nContent-Length: 999"
        while True:
            reader, writer = await asyncio.open_connection(address.host, address.port)
            with contextlib.closing(writer):
                writer.write(f"POST /v1/checks HTTP/1.1\r\n{head}\r\n\r\n{{".encode())
                met[f"upload {(status := (await reader.readline())[9:12].decode())}"] += 1
            await asyncio.sleep(0 if status == "408" else 5)

    async def modest(name: str) -> float:
        replies = [await check(MODEST, claim, "fast") for claim in claims]
        seconds = sorted(x[1] for x in replies)
        median, statuses = statistics.median(seconds), collections.Counter(x[0] for x in replies)
        print(f"{name}: {dict(statuses)}, median {median:.2f} s, longest {seconds[-1]:.2f} s")
        return median

    timeout, connector = aiohttp.ClientTimeout(), aiohttp.TCPConnector(limit=0)
    async with aiohttp.ClientSession(served.api.url, connector=connector, timeout=timeout) as session:
        idle = await modest("idle")
        greedy = [asyncio.create_task(work()) for work in [slow_checks] * SLOW_CHECKS + [uploads] * UPLOADS]
        await asyncio.sleep(2)
        print(f"ratio: {await modest('beside the greedy key') / idle:.2f}; the greedy key met {dict(met)}")
        await cancel(greedy)


def main(data: str, count: str = "60") -> None:
    claims = [claim.text for claim in read_claims(Path(data, "averitec", "dev.json")).claims[: int(count)]]
    with tempfile.TemporaryDirectory() as name, ModelServer() as model:
        model.habits = {x: lambda call: time.sleep(CALL_SECONDS) or HABITS[call.name](call) for x in HABITS}
        (keys := Path(name, "keys")).write_text(f"{GREEDY}\n{MODEST}\n")
        flags = ["--corpus", Path(data, "averitec", "dev_pages.jsonl"), "--keys-file", keys, *model.flags]
        with Served(Path(name), *flags, "--set", "serve.requests_per_minute=1e6") as served:
            eventually(lambda: served.answers("/readyz"), 900)
            asyncio.run(measure(served, claims))
            time.sleep(3)
            logs = {Path(x.path) for role in ("ServeReplica", "ProxyActor") for x in served.actor(role).open_files()}
            print("tracebacks:", sum(x.read_text().count("Traceback") for x in logs if x.suffix in (".log", ".err")))
            served.look()
            served.driver.terminate()
            print(*served.end())


if __name__ == "__main__":
    main(*sys.argv[1:])
