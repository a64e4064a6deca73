"""Taking a run elsewhere."""

from factwright.cli.arguments.shared import Commands, add_settings

FORMATS = ("veritas", "veritas-score", "averitec", "averitec-eval", "averimatec", "claimreview", "csv", "otlp")


def declare(commands: Commands) -> None:
    export = commands.add("export", "give a run's verdicts in another format, or send its spans to a collector")
    export.add_argument("run", metavar="RUN", help="the run's folder")
    export.add_argument("--format", metavar="FORMAT", required=True, choices=FORMATS, help=", ".join(FORMATS))
    export.add_argument("--out", metavar="FILE", dest="file", help="write to this file, and not to stdout")
    add_settings(export, only=("otlp-endpoint",))
