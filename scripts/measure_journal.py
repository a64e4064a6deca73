"""How many messages the journal takes for a claim under `bench load`, and how many claims a second it can record.

    python -m scripts.measure_journal [CLAIMS]

The simulated claims are checked with the actors in this process, and every message to the journal is kept. They are
then sent again to a journal on Ray, for 64 claims at once.
"""

import asyncio
import collections
import os
import sys
import tempfile
import time
from pathlib import Path
from unittest import mock

from msgspec.structs import replace

from factwright import cli
from factwright.config import load_settings
from factwright.inputs import load_setup
from factwright_cluster.runtime import actor_pools, driver, ray_actors
from factwright_cluster.services.journal import JournalActor
from factwright_core.messages import wire
from factwright_core.runtime.context import Context
from factwright_record.run_folder import open_record
from tests.support.in_process import without_ray

AT_ONCE = 64


def traffic(claims: int) -> dict[str, list[wire.Envelope]]:
    sent, receive = collections.defaultdict(list), JournalActor.receive

    async def keeping(journal: JournalActor, data: bytes) -> bytes:
        if (envelope := wire.decode(data, wire.Envelope)).header.claim:
            sent[envelope.header.claim].append(envelope)
        return await receive(journal, data)

    quick = mock.patch.dict(os.environ, FACTWRIGHT_PROVIDERS="serper")
    with quick, without_ray(), mock.patch.object(JournalActor, "receive", keeping):
        cli.main(["bench", "load", "--claims", str(claims), "--paper", "0", "--concurrency", "16", "--json"])
    return sent


async def seconds_for(claims: list[list[wire.Envelope]], out: Path) -> float:
    async def send(envelopes: list[wire.Envelope]) -> None:
        for one in envelopes:
            await actors.send("journal", wire.encode(replace(one, header=replace(one.header, run=str(out)))), None)

    with open_record(out):
        async with ray_actors.start_actors(load_setup(load_settings({})), [actor_pools.JOURNAL]) as actors:
            run = Context(actors, wire.Header(run=str(out)))
            await run.store(b"")  # waits for the actor to start
            began = time.monotonic()
            await driver.work_through(run, claims, send, AT_ONCE)
            return time.monotonic() - began


def main(count: str = "100") -> None:
    claims = list(traffic(int(count)).values())
    kinds = collections.Counter(envelope.kind for envelopes in claims for envelope in envelopes)
    print(f"{kinds.total() / len(claims):.0f} messages a claim:", {x: n / len(claims) for x, n in kinds.items()})
    for _ in range(3):
        with tempfile.TemporaryDirectory() as out:
            print(f"{len(claims) / asyncio.run(seconds_for(claims, Path(out))):.1f} claims a second")


if __name__ == "__main__":
    main(*sys.argv[1:])
