"""A run's verdicts in other formats."""

import codecs
import logging
import shutil
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import IO, overload

import msgspec

from factwright.api.arguments import StrPath
from factwright_bench.scoring.scored_run import GOLD
from factwright_core.errors import InputError, suggest
from factwright_formats import exports
from factwright_formats.exports import ratings
from factwright_record import run_folder, store
from factwright_record.run_search import runs_in

FORMATS = (*exports.FORMATS, "ratings")

_RUN_FILES = (store.FILE, f"{store.FILE}-wal", f"{store.FILE}-shm", run_folder.RESULTS, GOLD)

log = logging.getLogger("factwright")


class Exported(msgspec.Struct, frozen=True):
    """How many claims a file holds, and how many of the run's have no verdict."""

    file: str
    claims: int
    failed: int
    pending: int


@overload
def export(run: StrPath, format: str) -> str: ...
@overload
def export(run: StrPath, format: str, out: StrPath) -> Exported: ...
def export(run: StrPath, format: str, out: StrPath | None = None) -> str | Exported:  # noqa: A002 (as the flag is)
    """A run's verdicts in a format of docs/exports.md: as text, or written to the file `out`."""
    made = document(Path(run), format)
    if out is None:
        return "".join(made.text())
    if format == "ratings" and Path(out).suffix.lower() == ".zip":
        _write(Path(out), lambda draft: ratings.write_zip(ratings.latest(runs_in(Path(run))), draft))
    else:
        _write(Path(out), lambda draft: draft.writelines(codecs.iterencode(made.text(), made.encoding)))
    return Exported(str(out), made.claims, made.failed, made.pending)


def document(run: Path, name: str) -> exports.Document:
    if name not in FORMATS:
        raise InputError(f"There is no format {name!r}. {suggest(name, FORMATS)}")
    if name != "ratings":
        made = exports.export(run, name)
    elif rated := ratings.latest(runs_in(run)):
        made = ratings.document(rated)
    else:
        raise InputError(f"{run} holds no editor's rating. Set one with `factwright revise --rating LABEL`.")
    for warning in made.warnings:
        log.warning("%s", warning)
    return made


def _write(file: Path, fill: Callable[[IO[bytes]], None]) -> None:
    """The file is touched only once the whole run has been read."""
    try:
        target = file.resolve()
        if target.name in _RUN_FILES and target.with_name(store.FILE).exists():
            raise InputError(f"{file} is part of a run. Choose another --out.")
        file.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryFile() as draft:
            fill(draft)
            draft.seek(0)
            with file.open("wb") as whole:
                shutil.copyfileobj(draft, whole)
    except OSError as error:
        raise InputError(f"{file}: {error.strerror}. Give --out a file that can be written.") from None
