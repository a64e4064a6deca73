"""`factwright export`: give a run's verdicts in another format, or send its spans to a collector."""

import codecs
import shutil
import sys
import tempfile
from argparse import ArgumentParser, Namespace
from collections.abc import Callable
from pathlib import Path
from typing import IO

from factwright import runs
from factwright.cli.options import SETTING, add_settings, settings_of
from factwright.cli.report import Report
from factwright_core.errors import InputError
from factwright_formats import exports
from factwright_formats.exports import ratings
from factwright_record import run_folder, store
from factwright_record.reader import RunReader
from factwright_record.run_search import runs_in

_RUN_FILES = (store.FILE, f"{store.FILE}-wal", f"{store.FILE}-shm", run_folder.RESULTS, runs.GOLD)


FORMATS = (
    "veritas",
    "veritas-score",
    "averitec",
    "averitec-eval",
    "averimatec",
    "claimreview",
    "csv",
    "ratings",
    "otlp",
)


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("run", metavar="RUN", help="the run's folder; for ratings, also a folder of runs")
    parser.add_argument("--format", metavar="FORMAT", required=True, choices=FORMATS, help=", ".join(FORMATS))
    parser.add_argument("--out", metavar="FILE", dest="file", help="write to this file, and not to stdout")
    add_settings(parser, only=("otlp-endpoint",))


def main(arguments: Namespace) -> Report:
    run = Path(arguments.run)
    if arguments.format == "otlp":
        return _send_spans(run, arguments)
    if getattr(arguments, f"{SETTING}otlp_endpoint"):
        raise InputError("--otlp-endpoint takes spans, not verdicts. Use --format otlp with it.")
    if arguments.format != "ratings":
        return _report(exports.export(run, arguments.format), arguments.file)
    if not (rated := ratings.latest(runs_in(run))):
        raise InputError(f"{run} holds no editor's rating. Set one with `factwright revise --rating LABEL`.")
    if not (arguments.file or "").lower().endswith(".zip"):
        return _report(ratings.document(rated), arguments.file)
    _write(Path(arguments.file), lambda draft: ratings.write_zip(rated, draft))
    return _summary(ratings.document(rated), arguments.file)


def _report(document: exports.Document, file: str | None) -> Report:
    for warning in document.warnings:
        print(warning, file=sys.stderr)
    if file is None:
        return Report(document.items(), document.text())
    _write(Path(file), lambda draft: draft.writelines(codecs.iterencode(document.text(), document.encoding)))
    return _summary(document, file)


def _summary(document: exports.Document, file: str) -> Report:
    count = document.claims
    summary = {"file": file, "claims": count, "failed": document.failed, "pending": document.pending}
    return Report(summary, f"Wrote {count:,} claim{'s' * (count != 1)} to {file}.")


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


def _send_spans(run: Path, arguments: Namespace) -> Report:
    from factwright_record.otlp import Collector

    if arguments.file is not None:
        raise InputError("--format otlp sends spans and writes no file. Leave out --out.")
    if not (endpoint := settings_of(arguments).otlp_endpoint):
        raise InputError("--format otlp needs a collector. Add --otlp-endpoint URL, such as http://localhost:4318.")
    collector = Collector(endpoint, run.resolve().name)
    try:
        with RunReader(run) as record:
            collector.send_all(record.spans())
    finally:
        collector.shutdown()
    return Report({"spans": collector.arrived}, f"Sent {collector.arrived:,} spans to {collector.name}.")
