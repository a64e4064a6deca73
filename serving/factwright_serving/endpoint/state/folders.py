"""Where a check's run folder is. Every method may block, so an event loop calls it through `run`.

A check is always made in a folder on this machine. Without a bucket, that is also where it stays. With one, the
folder is only a workplace, and whoever reads the check fetches a copy of its latest version.
"""

import asyncio
import contextlib
import os
import shutil
import tempfile
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import ParamSpec, TypeVar

from factwright_serving.endpoint.state.bucket import Bucket
from factwright_serving.endpoint.state.checks import Entry

P = ParamSpec("P")
T = TypeVar("T")

CHECKS = "checks"

_THREADS = 8
_UNUSED = 300
"""Seconds after which a copy is removed."""


class Folders:
    def __init__(self, root: Path, bucket: Bucket | None) -> None:
        self._root, self._copies, self._bucket = root / CHECKS, root / "copies", bucket
        self._threads = ThreadPoolExecutor(_THREADS, "folders")

    async def run(self, work: Callable[P, T], *args: P.args, **kwargs: P.kwargs) -> T:
        """On threads of its own, so that storage that hangs holds up nothing that does not need it."""
        return await asyncio.wrap_future(self._threads.submit(work, *args, **kwargs))

    @property
    def shared(self) -> bool:
        return self._bucket is not None

    def workplace(self, check: str) -> Path:
        return self._root / check

    def prepare(self, entry: Entry, *, afresh: bool) -> None:
        """Leaves in the check's workplace what earlier tries have recorded."""
        folder = self.workplace(entry.id)
        if afresh or self._bucket:
            _remove(folder)
        if self._bucket and entry.saved and not afresh:
            self._bucket.download(entry.id, entry.saved, folder)

    def save(self, check: str, folder: Path) -> str | None:
        """The new version, where there are versions."""
        return self._bucket.upload(check, folder) if self._bucket else None

    def leave(self, check: str) -> None:
        if self._bucket:
            _remove(self.workplace(check))

    def read(self, entry: Entry) -> Path:
        """The check's folder, which does not exist before it has begun. It is named by the check's id."""
        if not (self._bucket and entry.saved) or (not entry.ended and self.workplace(entry.id).exists()):
            return self.workplace(entry.id)
        if not (copy := self._copies / entry.saved).exists():
            with self._scratch() as draft:
                if not self._bucket.download(entry.id, entry.saved, draft / entry.id):
                    return self.workplace(entry.id)
                with contextlib.suppress(OSError):  # another reader was quicker
                    draft.rename(copy)
        os.utime(copy)
        return copy / entry.id

    def record(self, entry: Entry) -> Path:
        """The run folder that gave its result."""
        return self.read(entry) / (entry.record or "")

    @contextlib.contextmanager
    def editable(self, entry: Entry) -> Iterator[Path]:
        """An ended check's folder, to add to and then `save`."""
        if not self._bucket:
            yield self.workplace(entry.id)
            return
        with self._scratch() as draft:
            if (folder := self.read(entry)).exists():
                shutil.copytree(folder, draft / entry.id)
            yield draft / entry.id

    def remove_version(self, check: str, version: str) -> None:
        if self._bucket:
            self._bucket.delete(check, version)

    def remove(self, check: str) -> None:
        _remove(self.workplace(check))
        if self._bucket:
            self._bucket.delete_all(check)

    def remove_unused_copies(self) -> None:
        for copy in self._copies.glob("*"):
            if copy.stat().st_mtime < time.time() - _UNUSED:
                _remove(copy)

    @contextlib.contextmanager
    def _scratch(self) -> Iterator[Path]:
        self._copies.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(prefix="draft-", dir=self._copies.parent) as name:
            yield Path(name)


def _remove(folder: Path) -> None:
    shutil.rmtree(folder, ignore_errors=True)
