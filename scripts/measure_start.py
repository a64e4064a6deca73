"""Times one `check` from the shell: cold, in turns with another checkout, or through a running endpoint.

    python -m scripts.measure_start cold CHECKOUT [--rounds N]
    python -m scripts.measure_start server [--rounds N]

Both checkouts use this environment's libraries. A first round, which compiles and indexes, is not counted.
"""

import argparse
import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from pathlib import Path

from tests.serving.endpoint.running import Served
from tests.support.helpers import BRIDGE, CORPUS, JOBS, ROOT
from tests.support.processes import eventually


def timed(checkout: Path, cache: Path, *arguments: object) -> float:
    path = os.pathsep.join(map(str, [checkout, *(x.parent for x in checkout.glob("*/factwright_*"))]))
    variables = {**os.environ, "PYTHONPATH": path, "FACTWRIGHT_CACHE_DIR": str(cache), "PYTHONDONTWRITEBYTECODE": ""}
    command = [sys.executable, "-m", "factwright", "check", *map(str, arguments)]
    began = time.perf_counter()
    subprocess.run(command, cwd=checkout, env=variables, capture_output=True, check=True)
    return time.perf_counter() - began


def spread(seconds: list[float]) -> str:
    return f"median {statistics.median(seconds):.2f} s ({min(seconds):.2f} to {max(seconds):.2f})"


def cold(other: Path, rounds: int, scratch: Path) -> None:
    for claim in (JOBS, BRIDGE):
        times: dict[Path, list[float]] = defaultdict(list)
        for _ in range(rounds + 1):
            for number, checkout in enumerate((other, ROOT)):
                times[checkout].append(timed(checkout, scratch / str(number), claim, "--corpus", CORPUS))
        theirs, ours = times[other][1:], times[ROOT][1:]
        ratio = statistics.median(ours) / statistics.median(theirs)
        print(f"{claim}\n  there: {spread(theirs)}\n  here:  {spread(ours)}\n  ratio: {ratio:.2f}", flush=True)


def server(rounds: int, scratch: Path) -> None:
    """The answer is in the endpoint's cache both ways, so that the check's own variation does not hide the gap."""
    with Served(scratch) as served:
        eventually(lambda: served.answers("/readyz"))
        served.api.check(JOBS)
        direct, command = [], []
        for _ in range(rounds + 1):
            direct.append(served.api.check(JOBS).elapsed.total_seconds())
            command.append(timed(ROOT, scratch, JOBS, "--server", served.api.url))
        served.look()
    gaps = [whole - answer for whole, answer in zip(command[1:], direct[1:], strict=True)]
    print(f"the endpoint's answer: {spread(direct[1:])}\nadded by the command: {spread(gaps)}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser()
    parser.add_argument("what", choices=["cold", "server"])
    parser.add_argument("checkout", type=Path, nargs="?")
    parser.add_argument("--rounds", type=int, default=5)
    given = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        if given.what == "cold":
            cold(given.checkout.resolve(), given.rounds, Path(folder))
        else:
            server(given.rounds, Path(folder))
