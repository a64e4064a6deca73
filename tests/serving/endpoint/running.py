"""The whole application on a loopback port, with its actors in this process."""

import asyncio
import contextlib
import functools
import json
import socket
import threading

import httpx
import uvicorn

from factwright.config import load_settings
from factwright.deploy import endpoint_config
from factwright_serving.app import build
from factwright_serving.endpoint.service import Service
from factwright_serving.http.listening import free_port
from tests.support.helpers import CORPUS
from tests.support.in_process import without_ray
from tests.support.processes import Running, eventually


class Client(httpx.Client):
    def __init__(self, url, key=None):
        super().__init__(base_url=url, timeout=120, headers={"Authorization": f"Bearer {key}"} if key else {})
        self.url = url

    def check(self, claim, headers=None, **fields):
        return self.post("/v1/checks", json={"claim": claim, **fields}, headers=headers)

    def submit(self, *claims, headers=None, **fields):
        return self.post("/v1/jobs", json={"claims": [{"claim": x, **fields} for x in claims]}, headers=headers)

    def revise(self, check, headers=None, **changes):
        return self.post(f"/v1/checks/{check['id']}/revisions", json=changes, headers=headers)

    def job(self, job):
        return self.get(f"/v1/jobs/{job['id']}").json()

    def finished(self, job):
        return eventually(lambda: (now := self.job(job)).get("status") in ("done", "cancelled") and now, 120)

    def events(self, job, **headers):
        """Each event's name and data, until the stream ends."""
        with self.stream("GET", f"/v1/jobs/{job['id']}/events", headers=headers) as reply:
            assert reply.headers["content-type"].startswith("text/event-stream")
            name = None
            for line in reply.iter_lines():
                field, _, value = line.partition(": ")
                if field == "event":
                    name = value
                elif field == "data":
                    yield name, json.loads(value)

    def metric(self, line):
        found = [x for x in self.get("/metrics").text.splitlines() if x.startswith(f"factwright_{line} ")]
        return float(found[0].split()[-1]) if found else 0

    def rows(self, query):
        """For a server in this process."""
        with self.service.state.database.transaction() as db:
            return db.exec_driver_sql(query).all()

    def until_ready(self):
        eventually(lambda: self.get("/readyz").is_success)


class Served(Running):
    """`factwright serve`, on Ray Serve."""

    def __init__(self, folder, *flags, port=0):
        port, self.flags = (
            port or free_port("127.0.0.1", 0),
            ("--corpus", CORPUS, "--set", f"cache_dir={folder / 'cache'}"),
        )
        super().__init__("serve", "--port", port, "--data", folder / "data", *self.flags, *flags)
        self.api = Client(f"http://127.0.0.1:{port}")

    def answers(self, path):
        assert self.driver.poll() is None, self.driver.stderr.read()
        try:
            return self.api.get(path).is_success
        except httpx.TransportError:
            return False


@contextlib.contextmanager
def serving(folder, *, wait=True, port=0, serve=None, **settings):
    """Gives a client, whose `url` is the server's. The example corpus is searched unless the web is asked for."""
    corpus = {} if "providers" in settings else {"corpus": CORPUS}
    sections = {"cache_dir": folder / "cache", "serve": {"data": folder / "data", "drain_seconds": 0, **(serve or {})}}
    service = Service(endpoint_config(load_settings({**corpus, **sections, **settings})))
    server = uvicorn.Server(uvicorn.Config(build(service), log_level="critical", timeout_graceful_shutdown=1))
    with socket.create_server(("127.0.0.1", port)) as listener, without_ray():

        async def run():
            client.on_the_loop = functools.partial(asyncio.run_coroutine_threadsafe, loop=asyncio.get_running_loop())
            await server.serve([listener])

        thread = threading.Thread(target=lambda: asyncio.run(run()))
        with Client(f"http://127.0.0.1:{listener.getsockname()[1]}") as client:
            client.service = service
            thread.start()
            try:
                eventually(lambda: server.started or not thread.is_alive())
                assert server.started
                if wait:
                    eventually(lambda: service.failure or not service.unready)
                    assert not service.failure
                yield client
            finally:
                server.should_exit = True
                thread.join()
