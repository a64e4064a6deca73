"""Reading every result of a run, for its scores and to filter its table. The first view never waits for this."""

import atexit
import gc
import subprocess
import sys
import threading
import time
from collections.abc import Iterator
from concurrent.futures import Future
from pathlib import Path

import msgspec

from factwright_bench.gold import findings
from factwright_bench.scoring import scored_run
from factwright_bench.scoring.run_scores import Scores
from factwright_core.errors import InputError
from factwright_record.quick_reader import QuickReader
from factwright_record.reader import UNREADABLE
from factwright_serving.viewer import run_summary, table
from factwright_serving.viewer.errors import explained
from factwright_serving.viewer.table import TableLine

IN_THIS_PROCESS = 50
"""More claims are read by another process, which holds neither this one's interpreter lock nor, afterwards, memory."""
_KEPT = 32
_REST = 3
"""A run in progress is read again after this many times as long as the last reading took."""

_scans: dict[Path, "RunScan"] = {}
_lock = threading.Lock()


class RunScan:
    """The lines come first, and the scores several times later."""

    def __init__(self, folder: Path, version: object, claims: int) -> None:
        self.version, self.due = version, float("inf")
        self.lines: Future[list[TableLine]] = Future()
        self.scores: Future[Scores] = Future()
        parts = _read(folder) if claims <= IN_THIS_PROCESS else _read_in_subprocess(folder)
        threading.Thread(target=self._collect, args=(parts,), daemon=True).start()

    def _collect(self, parts: Iterator[bytes]) -> None:
        started = time.monotonic()
        try:
            self.lines.set_result(msgspec.json.decode(next(parts), type=list[TableLine]))
            scores = msgspec.json.decode(next(parts), type=Scores)
        except Exception as error:
            self.version, self.due = None, 0  # so that asking again tries again
            for future in (self.lines, self.scores):
                if not future.done():
                    future.set_exception(error)
        else:
            self.due = time.monotonic() + _REST * (time.monotonic() - started)
            self.scores.set_result(scores)


def latest(folder: Path) -> tuple[RunScan, bool]:
    """Also whether the run is going on, or has changed since it was read."""
    with QuickReader(folder) as record:
        progress = record.progress()
        files = [folder / name for name in (scored_run.GOLD, findings.FILE)]
        version = (record.fingerprint(), progress, [file.stat().st_mtime_ns for file in files if file.exists()])
    with _lock:
        scan = _scans.pop(folder, None)
        if scan is None or (scan.version != version and time.monotonic() >= scan.due):
            scan = RunScan(folder, version, progress.claims)
        _scans[folder] = scan
        if len(_scans) > _KEPT:
            del _scans[next(iter(_scans))]
    return scan, scan.version != version or progress.ended < progress.claims


def _read(folder: Path) -> Iterator[bytes]:
    with QuickReader(folder) as record:
        run = scored_run.read(record)
    yield msgspec.json.encode(list(map(table.line, run.cases)))
    yield msgspec.json.encode(run_summary.scores_so_far(run))


def _read_in_subprocess(folder: Path) -> Iterator[bytes]:
    command = [sys.executable, "-P", "-c", f"from {__name__} import main; main()", str(folder)]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as child:
        assert child.stdout and child.stderr
        atexit.register(child.kill)
        try:
            yield from child.stdout
            reason = child.stderr.read().decode(errors="replace").strip().rpartition("\n")[2]
            raise InputError(reason or f"{folder}: reading it was cut short. Is there enough memory?")
        finally:
            child.kill()
            atexit.unregister(child.kill)


def main() -> None:
    gc.disable()  # it would go through millions of objects again and again, and all are still needed
    try:
        for part in _read(Path(sys.argv[1])):
            sys.stdout.buffer.write(part + b"\n")
            sys.stdout.flush()
    except UNREADABLE as error:
        sys.exit(explained(error, to_a_stranger=False))
