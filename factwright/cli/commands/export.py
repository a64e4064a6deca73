"""`factwright export`: give a run's verdicts in another format, or send its spans to a collector."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

import factwright
from factwright.api import exporting
from factwright.cli.options import SETTING, add_settings, settings_of
from factwright.cli.report import Report
from factwright_core.errors import InputError
from factwright_record.reader import RunReader

FORMATS = (*exporting.FORMATS, "otlp")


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
    if arguments.file is None:  # in pieces, since the whole may not fit in memory
        document = exporting.document(run, arguments.format)
        return Report(document.items(), document.text())
    made = factwright.export(run, arguments.format, arguments.file)
    return Report(made, f"Wrote {made.claims:,} claim{'s' * (made.claims != 1)} to {made.file}.")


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
