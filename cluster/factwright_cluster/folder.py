"""A run's folder, as the driver sees it: claimed by one process, and resumed only as the same run."""

import contextlib
import importlib.metadata
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import filelock
import msgspec

from factwright_cluster.store import FILE, Store
from factwright_core.claims import Claim
from factwright_core.errors import InputError
from factwright_core.labels import Scheme
from factwright_core.results import Result
from factwright_core.setup import Setup

RESULTS = "results.jsonl"
_LOCK = ".lock"


class RunFolder:
    def __init__(self, path: Path, store: Store, scheme: Scheme, claims: Sequence[Claim]) -> None:
        self.path, self.scheme, self._store = path, scheme, store
        finished = [result for result in store.results() if result.status != "failed"]
        done = {result.id for result in finished}
        self.unfinished = [claim for claim in claims if claim.id not in done]
        self.finished = finished
        self.rewrite(finished)

    def append(self, result: Result) -> None:
        with (self.path / RESULTS).open("a", encoding="utf-8") as lines:
            lines.write(result.to_json() + "\n")

    def rewrite(self, results: Sequence[Result]) -> None:
        draft = self.path / f"{RESULTS}.tmp"
        draft.write_bytes(msgspec.json.Encoder().encode_lines(results))
        draft.replace(self.path / RESULTS)


@contextlib.contextmanager
def open_run(
    path: Path, setup: Setup, scheme: Scheme, claims: Sequence[Claim], limit: int | None = None
) -> Iterator[RunFolder]:
    """Starts or resumes the run at `path`. However the block ends, results.jsonl is left in input order."""
    path = path.absolute()
    with open_record(path) as store:
        with store.transaction():
            _enrol(path, store, setup, scheme, claims, limit)
        folder = RunFolder(path, store, scheme, claims[:limit])
        try:
            yield folder
        finally:
            folder.rewrite(store.results())


@contextlib.contextmanager
def open_record(path: Path) -> Iterator[Store]:
    """The record in the folder `path`, made if need be, which no other command may write until the block ends."""
    with _claimed(path), contextlib.closing(Store(path, create=True)) as store:
        yield store


@contextlib.contextmanager
def _claimed(path: Path) -> Iterator[None]:
    if (path / RESULTS).exists() and not (path / FILE).exists():
        raise InputError(f"{path} holds a {RESULTS} but no {FILE}, so it cannot be resumed. Choose another --out.")
    lock = filelock.FileLock(path / _LOCK, blocking=False, thread_local=False)
    try:
        path.mkdir(parents=True, exist_ok=True)
        lock.acquire()
    except filelock.Timeout:
        raise InputError(f"{path} is in use by another run. Wait for it, or choose another --out.") from None
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}. Give --out a folder that can be written.") from None
    try:
        yield
    finally:
        lock.release()


def _enrol(path: Path, store: Store, setup: Setup, scheme: Scheme, claims: Sequence[Claim], limit: int | None) -> None:
    identity = msgspec.json.decode(msgspec.json.encode({**setup.identity(), "labels": scheme}))
    enrolled, given = store.claims(), {claim.id: claim for claim in claims}
    if changed := next((claim for claim in enrolled if given.get(claim.id) != claim), None):
        raise InputError(
            f"{path} is a run of other claims: its claim {changed.id} is {changed.text[:60]!r}, which is "
            "now missing or different. Choose another --out."
        )
    if names := _differences(store.meta("identity", dict[str, Any]) or {}, identity):
        if store.has_answers():
            raise InputError(
                f"{path} was started with other settings ({', '.join(names)}). "
                "Resume it with the same ones, or choose another --out."
            )
        store.start_over()  # nothing is lost, and a mistyped model can be corrected
    store.put_meta("identity", identity)
    store.put_meta("scheme", scheme)
    store.put_meta("guidance", setup.guidance)
    store.put_meta("fact_checkers", setup.fact_checkers)
    store.put_meta("version", importlib.metadata.version("factwright"))
    wanted = {claim.id for claim in (*enrolled, *claims[:limit])}
    store.put_claims(claim for claim in claims if claim.id in wanted)


def _differences(before: Any, now: Any, name: str = "") -> list[str]:
    """The settings that differ. One that a later release has added differs from nothing."""
    if not isinstance(before, dict) or not isinstance(now, dict) or name == "labels":
        return [] if before == now else [name]
    shared = [key for key in before if key in now]
    return [found for key in shared for found in _differences(before[key], now[key], f"{name}.{key}".lstrip("."))]
