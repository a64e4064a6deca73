"""A run's folder, as the driver sees it: claimed by one process, and resumed only as the same run."""

import contextlib
import functools
import importlib.metadata
import sqlite3
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

import filelock
import msgspec

from factwright_core.domain import pipeline
from factwright_core.domain.calibration import Calibration
from factwright_core.domain.claims import Claim
from factwright_core.domain.dossiers import StartingPoint
from factwright_core.domain.labels import Scheme
from factwright_core.domain.results import Result
from factwright_core.errors import UNDECODABLE, InputError
from factwright_core.messages import wire
from factwright_core.messages.journal import Blob
from factwright_core.runtime.files import write_whole
from factwright_core.settings.setup import Setup
from factwright_record.recorded_settings import for_the_record
from factwright_record.store import FILE, PIPELINE, SETUP, STARTING_POINT, DamagedRecordError, Store, unwritable

RESULTS = "results.jsonl"
_LOCK = ".lock"


class Lineage(msgspec.Struct, frozen=True, kw_only=True):
    """How a run came from another. Stored: only ever add fields, with defaults."""

    mode: Literal["replay", "fork", "rescore", "revision"]
    parent: str
    """Its fingerprint."""
    at: int | None = None
    evidence: str | None = None


@dataclass(frozen=True, kw_only=True)
class RunSpec:
    """What makes a run that run, besides its settings and its claims."""

    scheme: Scheme
    calibration: Calibration | None = None
    integer_ids: bool | None = None
    lineage: Lineage | None = None
    upper_bound: str | None = None
    """The evidence arm, in this run or an ancestor, that consulted gold data."""


class _Ended(msgspec.Struct):
    id: str
    status: str


def finished_ids(store: Store) -> set[str]:
    """The claims that a resumed run would not check again."""
    return {result.id for result in store.each_result_as(_Ended) if result.status != "failed"}


class RunFolder:
    def __init__(self, path: Path, store: Store, setup: Setup, spec: RunSpec, unfinished: Sequence[Claim]) -> None:
        self.path, self.store, self.setup, self.spec, self.unfinished = path, store, setup, spec, unfinished
        self.rewrite(self.finished())

    def finished(self) -> Iterator[Result]:
        return (result for result in self.store.each_result() if result.status != "failed")

    def starting_point(self, claim: Claim) -> StartingPoint:
        return self.store.note(claim.id, STARTING_POINT, StartingPoint) or StartingPoint()

    def append(self, result: Result) -> None:
        with _writing(self.path), (self.path / RESULTS).open("a", encoding="utf-8") as lines:
            lines.write(result.to_json() + "\n")

    def rewrite(self, results: Iterable[Result]) -> None:
        with _writing(self.path):
            write_whole(self.path / RESULTS, (msgspec.json.encode(result) + b"\n" for result in results))


@contextlib.contextmanager
def open_run(
    path: Path, setup: Setup, spec: RunSpec, claims: Sequence[Claim], wanted: Sequence[Claim]
) -> Iterator[RunFolder]:
    """Starts or resumes the run at `path`, for the `wanted` among `claims`. However the block ends, results.jsonl
    is left in input order."""
    path = path.absolute()
    with open_record(path, small=len(claims) == 1) as store:
        _refuse_to_lose_results(path, finished := finished_ids(store))
        unfinished = [claim for claim in wanted if claim.id not in finished]
        with _writing(path), store.transaction():
            _register(path, store, setup, spec, claims, wanted)
            folder, recorded = RunFolder(path, store, setup, spec, unfinished), for_the_record(setup)
            # Providers and the pipeline may change when a run is resumed, so each claim remembers its own.
            for name, note in ((SETUP, recorded), (PIPELINE, (pipeline.VERSION,))):
                store.put_notes((claim.id for claim in folder.unfinished), name, Blob.of(wire.encode(note)))
            if folder.unfinished:
                store.put_meta("setup", recorded)
        try:
            yield folder
        finally:
            folder.rewrite(store.each_result())


@contextlib.contextmanager
def open_record(path: Path, *, small: bool = False) -> Iterator[Store]:
    """The record in the folder `path`, made if need be, which no other command may write until the block ends."""
    with _claimed(path), contextlib.closing(Store(path, create=True, small=small)) as store:
        yield store


def _refuse_to_lose_results(path: Path, finished: set[str]) -> None:
    """results.jsonl is written from the record, and never before it. If it has more, the record has lost something."""
    with _writing(path), contextlib.suppress(FileNotFoundError), (path / RESULTS).open("rb") as lines:
        for line in lines:
            with contextlib.suppress(*UNDECODABLE):  # cut short by a crash, or edited
                written = msgspec.json.decode(line, type=_Ended)
                if written.status != "failed" and written.id not in finished:
                    raise DamagedRecordError(path, f"it lacks results that {RESULTS} has, such as claim {written.id}'s")


@contextlib.contextmanager
def _writing(path: Path) -> Iterator[None]:
    try:
        yield
    except (OSError, sqlite3.DatabaseError) as error:
        raise unwritable(path, error) from None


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


def _register(
    path: Path, store: Store, setup: Setup, spec: RunSpec, claims: Sequence[Claim], wanted: Sequence[Claim]
) -> None:
    known, given = store.claims(), {claim.id: claim for claim in claims}
    if changed := next((claim for claim in known if given.get(claim.id) != claim), None):
        raise InputError(
            f"{path} is a run of other claims: its claim {changed.id} is {changed.text[:60]!r}, which is "
            "now missing or different. Choose another --out."
        )
    if names := _differences(store, setup, spec):
        if store.has_answers() or "lineage" in names:
            raise InputError(
                f"{path} was started with other settings ({', '.join(names)}). "
                "Resume it with the same ones, or choose another --out."
            )
        store.start_over()  # nothing is lost, and a mistyped model can be corrected
    store.put_meta("identity", _identity(setup, spec))
    store.put_meta("scheme", spec.scheme)
    for name in ("calibration", "integer_ids", "lineage", "upper_bound"):
        if (value := getattr(spec, name)) is not None:
            store.put_meta(name, value)
    store.put_meta("guidance", setup.guidance)
    store.put_meta("fact_checkers", setup.fact_checkers)
    store.put_meta("version", _version())
    ids = {claim.id for claim in (*known, *wanted)}
    store.put_claims(claim for claim in claims if claim.id in ids)


@functools.cache
def _version() -> str:
    return importlib.metadata.version("factwright")


def _identity(setup: Setup, spec: RunSpec) -> dict[str, Any]:
    calibration = spec.calibration and wire.digest(wire.encode(spec.calibration))
    more = {"calibration": calibration, "lineage": spec.lineage, "labels": spec.scheme}
    return msgspec.json.decode(msgspec.json.encode(setup.identity() | more), type=dict[str, Any])


def differing_settings(parent: Store, setup: Setup, spec: RunSpec) -> list[str]:
    return [name for name in _differences(parent, setup, spec) if name != "lineage"]


def _differences(store: Store, setup: Setup, spec: RunSpec) -> list[str]:
    before, now = store.meta("identity", dict[str, Any]), _identity(setup, spec)
    if before is None:
        return []
    if "corpus_format" not in before and before.get("corpus") == setup.corpus_digest_of_0_3:
        del before["corpus"]
    # The first release stored no lineage, and must not be taken for a derived run.
    return _differing({"lineage": None} | _with_own(before), now, "")


def differences_between(first: dict[str, Any], second: dict[str, Any]) -> list[str]:
    """The settings in which two runs' identities differ."""
    return [name for name in _differing(_with_own(first), _with_own(second), "") if name != "lineage"]


def _with_own(identity: dict[str, Any]) -> dict[str, Any]:
    """A run that does not state them had none."""
    return {"own_providers": [], "prompts": {}} | identity


def _differing(before: Any, now: Any, name: str) -> list[str]:
    """A key that either side lacks matches any value: releases add and retire settings, and a knowledge store
    may gain the file that a claim lacked."""
    if not isinstance(before, dict) or not isinstance(now, dict) or name in ("labels", "lineage"):
        return [] if before == now else [name]
    keys = sorted(before.keys() | now if name == "prompts" else before.keys() & now)
    return [x for key in keys for x in _differing(before.get(key), now.get(key), f"{name}.{key}".lstrip("."))]
