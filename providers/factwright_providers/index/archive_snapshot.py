"""The archive as one file in the cache: a line that stands for the user's files, and then their fact-checks."""

import contextlib
from collections.abc import Sequence
from pathlib import Path

import filelock

from factwright_core.domain.archive import FactCheck
from factwright_core.errors import UNDECODABLE
from factwright_core.messages import wire
from factwright_core.runtime.files import write_whole
from factwright_core.settings import Settings

FORMAT = 1
"""Of the snapshot and of the points, and part of their names. Both are derived, so a new format makes them again."""


def name(settings: Settings) -> str:
    return f"factwright-archive-{FORMAT}-{wire.digest(wire.encode(settings.archive))[:16]}"


def folder(settings: Settings) -> Path:
    return settings.cache / "indexes" / name(settings)


def write(settings: Settings, stamp: str, checks: Sequence[FactCheck]) -> None:
    folder(settings).mkdir(parents=True, exist_ok=True)
    body = wire.encode(checks)
    with filelock.FileLock(folder(settings) / "snapshot.lock"):
        write_whole(_file(settings), [f"{stamp} {wire.digest(body)}\n".encode(), body])


def stamp(settings: Settings) -> str | None:
    """None if there is no sound snapshot."""
    with contextlib.suppress(FileNotFoundError, *UNDECODABLE), _file(settings).open("rb") as file:
        stated, digest = file.readline().decode().split()
        return stated if digest == wire.digest(file.read()) else None
    return None


def changed(settings: Settings) -> float:
    """When, in seconds since the epoch. Without an archive, never."""
    with contextlib.suppress(FileNotFoundError):
        return _file(settings).stat().st_mtime if settings.archive else 0
    return 0


def read(settings: Settings) -> list[FactCheck]:
    return wire.decode(_file(settings).read_bytes().partition(b"\n")[2], list[FactCheck])


def _file(settings: Settings) -> Path:
    return folder(settings) / "snapshot"
