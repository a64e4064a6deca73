"""Scoring and rescoring large runs, which are made by repeating the claims of a small one under new ids.

    factwright bench load --claims 100 --paper 0 --out RUN
    python -m scripts.measure_scale score RUN SCRATCH [CLAIMS ...]    # 10,000 and 100,000
    python -m scripts.measure_scale rescore RUN SCRATCH [CLAIMS]      # 10,000

Each figure is that of the real command, in a process of its own. The judge is simulated, on the same cores.
"""

import asyncio
import contextlib
import itertools
import json
import os
import subprocess
import sys
import time
from pathlib import Path

import psutil
from aiohttp import web
from msgspec.structs import replace

from factwright_core.domain.dossiers import Dossier
from factwright_core.messages import wire
from factwright_core.messages.journal import Blob
from factwright_formats.gold_file import Finding, Gold, write_gold
from factwright_record.reader import RunReader
from factwright_record.store import DOSSIER, PIPELINE, Store
from factwright_serving.http.listening import free_port
from tests.support.model_server import MODEL, with_logprobs

SLOTS, CALL_SECONDS = 128, 3
COMMAND = [sys.executable, "-m", "factwright"]


def grow(run: Path, large: Path, count: int, distinct: bool) -> Path:
    """Every claim has a gold label, three gold sources and two findings. With `distinct`, no two share a dossier."""
    if large.exists():
        return large
    large.mkdir(parents=True)
    with RunReader(run) as small, contextlib.closing(Store(large, create=True)) as store, store.transaction():
        for name in ("identity", "scheme", "guidance", "setup"):
            store.put_meta(name, small.meta(name, object))
        scheme, claims, gold = small.scheme(), [], []
        originals = [
            (x, small.result(x.id), small.note(x.id, DOSSIER, Dossier), small.states(x.id)) for x in small.claims()
        ]
        for claim, *_ in originals:
            small.copy_spans(store, [], small.notes(claim.id).values())
        small.copy_spans(store, small.rows(originals[0][0].id))
        versions, notes = Blob.of(small.notes(originals[0][0].id)[PIPELINE]), {}
        for n, (claim, result, dossier, states) in zip(range(count), itertools.cycle(originals)):
            claims.append(new := replace(claim, id=str(n), text=f"{claim.text} ({n})"))
            store.finish(replace(result, id=new.id, claim=new.text))
            if distinct or claim.id not in notes:
                own = replace(dossier.claim, id=new.id, text=new.text)
                bodies = {
                    f"iteration-{k}": replace(x, dossier=replace(x.dossier, claim=own)) for k, x in enumerate(states)
                }
                bodies[DOSSIER] = replace(dossier, claim=own)
                notes[claim.id] = {name: Blob.of(wire.encode(body)) for name, body in bodies.items()}
            for name, body in (notes[claim.id] | {PIPELINE: versions}).items():
                store.put_note(new.id, name, body)
            urls, quotes = tuple(x.url for x in result.sources[:3]), (x.quote for x in result.evidence[:2])
            label = scheme.labels[n % 7 % len(scheme.labels)].name
            gold.append(Gold(id=new.id, label=label, evidence=urls, findings=tuple(Finding(text=x) for x in quotes)))
        store.put_claims(claims)
    write_gold(large / "gold.jsonl", gold, scheme)
    return large


def cost(*arguments: object) -> str:
    """The peak is the process's own: `wait4` would count what it was forked from."""
    began, peak = time.monotonic(), 0
    with subprocess.Popen([*COMMAND, *map(str, arguments)], stdout=subprocess.DEVNULL) as child:
        while child.poll() is None:
            status = Path(f"/proc/{child.pid}/status").read_text().partition("VmHWM:")[2].split()
            peak = int(status[0]) if status else peak
            time.sleep(0.05)
    assert child.returncode == 0
    return f"{time.monotonic() - began:.1f} s, {peak * 1024 / 1e6:.0f} MB"


def score(run: Path, scratch: Path, *counts: int) -> None:
    for count in counts or (10_000, 100_000):
        large = grow(run, scratch / f"score-{count}", count, distinct=False)
        for command in (
            ["score", large, "--json"],
            ["compare", large, large],
            ["export", large, "--format", "averitec"],
        ):
            print(f"{count:>7,} claims, {command[0]}: {cost(*command)}", flush=True)


async def rescore(run: Path, scratch: Path, count: int = 10_000) -> None:
    large, slots, calls = grow(run, scratch / f"rescore-{count}", count, distinct=True), asyncio.Semaphore(SLOTS), []

    async def judge(request: web.Request) -> web.Response:
        await request.read()
        async with slots:
            calls.append(time.monotonic())
            rationale = f"Record {len(calls)} gives the same figure for the same year, and nothing disputes it [E1]."
            await asyncio.sleep(CALL_SECONDS)
        return web.json_response(text=with_logprobs(rationale, {"A": 0.9, "C": 0.1}).body)

    app, port = web.Application(client_max_size=10**8), free_port("127.0.0.1", 0)
    app.router.add_post("/v1/chat/completions", judge)
    await (runner := web.AppRunner(app, access_log=None)).setup()
    await web.TCPSite(runner, "127.0.0.1", port, backlog=1024).start()
    flags = ["--judge", MODEL, "--api-base", f"http://127.0.0.1:{port}/v1", "--out", scratch / f"out-{os.getpid()}"]
    began, idle = time.monotonic(), psutil.cpu_times().idle
    used = await asyncio.to_thread(cost, "rescore", large, *flags)
    ended, work = time.monotonic(), len(calls) * CALL_SECONDS / SLOTS
    await runner.cleanup()
    first, last = calls[0], calls[-1] + CALL_SECONDS
    figures = {
        "calls": len(calls),
        "busy from the first call to the last": round(work / (last - first), 3),
        "busy over the whole command": round(work / (ended - began), 3),
        "seconds before": round(first - began, 1),
        "seconds after": round(ended - last, 1),
        "cores in use": round(os.cpu_count() - (psutil.cpu_times().idle - idle) / (ended - began), 2),
        "the command's own process": used,
    }
    print(json.dumps(figures, indent=2))


if __name__ == "__main__":
    given = (Path(sys.argv[2]), Path(sys.argv[3]), *map(int, sys.argv[4:]))
    asyncio.run(rescore(*given)) if sys.argv[1] == "rescore" else score(*given)
