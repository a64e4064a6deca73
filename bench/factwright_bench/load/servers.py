"""The simulated servers, in a process of their own so that their processor time is not taken for the pipeline's.

The process takes one order a line on its standard input, answers each with a line, and ends with that input.
"""

import asyncio
import contextlib
import subprocess
import sys
from collections.abc import Iterator
from typing import TYPE_CHECKING, TypeVar

import msgspec

from factwright_bench.load import prose, workload
from factwright_bench.load.counts import Counts
from factwright_core.errors import FactwrightError
from factwright_core.settings import Settings

if TYPE_CHECKING:
    from aiohttp import web

T = TypeVar("T")

_SITES = 200


class _Addresses(msgspec.Struct, frozen=True):
    model: str
    sites: list[str]


class Servers:
    def __init__(self, process: subprocess.Popen[bytes], slots: int, compression: float) -> None:
        self._process, self.pid, self.slots, self.compression = process, process.pid, slots, compression
        where = self._order("addresses", _Addresses)
        self.model_settings: dict[str, object] = {"model": workload.MODEL, "api_base": f"{where.model}/v1"}
        self._sites = where.sites

    def web_settings(self, own: Settings) -> dict[str, object]:
        return workload.web_settings(own, self._sites[0], len(self._sites), self.compression)

    def counts(self) -> Counts:
        return self._order("counts", Counts)

    def stop_model(self) -> None:
        """Drops the calls in flight, and refuses connections until `start_model`."""
        self._order("stop", bool)

    def start_model(self) -> None:
        self._order("start", bool)

    def _order(self, order: str, kind: type[T]) -> T:
        assert self._process.stdin
        assert self._process.stdout
        with contextlib.suppress(BrokenPipeError):
            self._process.stdin.write(f"{order}\n".encode())
            self._process.stdin.flush()
        if not (line := self._process.stdout.readline()):
            raise FactwrightError("the simulated servers have stopped. Their error is shown above.")
        return msgspec.json.decode(line, type=kind)


@contextlib.contextmanager
def simulate(slots: int, compression: float = workload.COMPRESSION) -> Iterator[Servers]:
    command = [sys.executable, "-P", "-m", __name__, str(slots), str(compression)]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, start_new_session=True) as process:
        try:
            yield Servers(process, slots, compression)
        finally:
            process.kill()


async def _listen(app: "web.Application", hosts: list[str], port: int = 0) -> "web.AppRunner":
    """On those of `hosts` that the system has: macOS has only the first loopback address."""
    from aiohttp import web

    runner = web.AppRunner(app, handler_cancellation=True, access_log=None, shutdown_timeout=0.01)
    await runner.setup()
    await web.TCPSite(runner, hosts[0], port, backlog=1024).start()
    with contextlib.suppress(OSError):
        for host in hosts[1:]:
            await web.TCPSite(runner, host, runner.addresses[0][1]).start()
    return runner


async def _serve(slots: int, compression: float) -> None:
    from factwright_bench.load.model_server import ModelServer
    from factwright_bench.load.web_server import WebServer

    prose.sentence_pool()
    counts, hosts = Counts(), [f"127.0.0.{n}" for n in range(1, _SITES + 1)]
    sites = WebServer(counts, compression)
    sites.sites += [f"http://{host}:{port}" for host, port in (await _listen(sites.app, hosts)).addresses]
    model = await _listen(ModelServer(counts, slots, compression).app, hosts[:1])
    host, port = model.addresses[0]
    answers = {"addresses": _Addresses(f"http://{host}:{port}", sites.sites), "counts": counts}
    while order := (await asyncio.to_thread(sys.stdin.readline)).strip():
        if order == "stop":
            await model.cleanup()
        elif order == "start":
            model = await _listen(ModelServer(counts, slots, compression).app, [host], port)
        print(msgspec.json.encode(answers.get(order, True)).decode(), flush=True)


if __name__ == "__main__":
    asyncio.run(_serve(int(sys.argv[1]), float(sys.argv[2])))
