"""Real PostgreSQL and SeaweedFS on loopback, for replicas to share."""

import contextlib
import json
import os
import secrets
import shutil
import signal
import socket
import subprocess
import tempfile
from pathlib import Path

import httpx
import psycopg
from obstore.store import S3Store

from tests.support.processes import eventually

MISSING = [name for name in ("initdb", "postgres", "weed") if not shutil.which(name)]
CREDENTIALS = {"AWS_ACCESS_KEY_ID": "desk", "AWS_SECRET_ACCESS_KEY": "not-a-secret"}

_QUIET = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}


def free_ports(count):
    with contextlib.ExitStack() as held:
        return [held.enter_context(socket.create_server(("127.0.0.1", 0))).getsockname()[1] for _ in range(count)]


class Postgres:
    def __init__(self, folder):
        self._user = {"user": "nobody"} if os.geteuid() == 0 else {}  # it refuses to run as root
        if self._user:
            shutil.chown(folder, **self._user)
        self._folder, (self._port,) = folder, free_ports(1)
        init = ["initdb", "--username=desk", "--auth=trust", "--encoding=UTF8", "--no-locale", "--no-sync", folder]
        subprocess.run(init, check=True, cwd=folder, stdout=subprocess.DEVNULL, **self._user)
        self.start()

    def url(self, name="postgres"):
        return f"postgresql://desk:not-a-secret@127.0.0.1:{self._port}/{name}"

    def start(self):
        command = ["postgres", "-D", self._folder, "-p", str(self._port), "-h", "127.0.0.1", "-k", ""]
        self._process = subprocess.Popen(command, cwd=self._folder, **_QUIET, **self._user)
        eventually(self._answers, 60)

    def stop(self):
        """At once, so that it has to recover as after a crash."""
        self._process.send_signal(signal.SIGQUIT)
        self._process.wait()

    def rows(self, query, name="postgres"):
        with psycopg.connect(self.url(name), autocommit=True) as db:
            cursor = db.execute(query)
            return cursor.fetchall() if cursor.description else None

    def _answers(self):
        assert self._process.poll() is None
        with contextlib.suppress(psycopg.OperationalError):
            return self.rows("SELECT 1")


class Seaweed:
    def __init__(self, folder):
        key = {"accessKey": CREDENTIALS["AWS_ACCESS_KEY_ID"], "secretKey": CREDENTIALS["AWS_SECRET_ACCESS_KEY"]}
        identity = {"name": "desk", "credentials": [key], "actions": ["Admin", "Read", "Write", "List"]}
        (folder / "s3.json").write_text(json.dumps({"identities": [identity]}))
        names = [f"{part}.port{kind}" for part in ("master", "volume", "filer", "s3") for kind in ("", ".grpc")]
        ports = dict(zip(names, free_ports(len(names)), strict=True))
        command = [
            *("weed", "server", "-s3", f"-dir={folder}", "-s3.config=s3.json", "-master.telemetry=false"),
            *("-ip=127.0.0.1", "-ip.bind=127.0.0.1", "-s3.port.iceberg=0", "-master.electionTimeout=500ms"),
            *("-master.volumeSizeLimitMB=256", "-volume.max=64", "-volume.minFreeSpace=0"),
            *(f"-{name}={port}" for name, port in ports.items()),
        ]
        self.process = subprocess.Popen(command, cwd=folder, **_QUIET)
        self.url, self._filer = (f"http://127.0.0.1:{ports[f'{part}.port']}" for part in ("s3", "filer"))
        eventually(self._has_a_bucket, 120)

    def store(self, prefix):
        return S3Store("desk", prefix=prefix, endpoint=self.url, client_options={"allow_http": True})

    def stop(self):
        self.process.kill()
        self.process.wait()

    def _has_a_bucket(self):
        assert self.process.poll() is None
        with contextlib.suppress(httpx.TransportError):
            return httpx.post(
                f"{self._filer}/buckets/desk/first", files={"file": b"x" * 5000}
            ).is_success and httpx.get(self.url)


class Shared:
    """A database and a prefix that nothing has used. `serve` is the settings that name them."""

    def __init__(self, postgres, seaweed):
        self.postgres, self.seaweed, self._name = postgres, seaweed, f"desk_{secrets.token_hex(4)}"
        postgres.rows(f"CREATE DATABASE {self._name}")
        self.serve = {"database": postgres.url(self._name), "storage": f"{seaweed.url}/desk/{self._name}"}
        self.store = seaweed.store(self._name)
        self.flags = [x for name, url in self.serve.items() for x in ("--set", f"serve.{name}={url}")]

    def rows(self, query):
        return self.postgres.rows(query, self._name)

    def objects(self):
        return [found["path"] for found in self.store.list().collect()]


@contextlib.contextmanager
def running():
    """Gives both servers. Their clients need `CREDENTIALS` in the environment."""
    with contextlib.ExitStack() as held:
        servers = []
        for kind in (Postgres, Seaweed):
            servers.append(kind(Path(held.enter_context(tempfile.TemporaryDirectory(dir="/tmp")))))
            held.callback(servers[-1].stop)
        yield servers
