"""`factwright move-data`: copy an endpoint's data folder into PostgreSQL and S3, for several replicas."""

from argparse import ArgumentParser, Namespace

from factwright.cli.options import SETTING, add_settings, settings_of
from factwright.cli.report import Report
from factwright_serving.endpoint.state.moving import move


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--data", metavar="FOLDER", dest=f"{SETTING}serve.data", help="the folder that `serve` used")
    parser.add_argument("--database", metavar="URL", dest=f"{SETTING}serve.database", help="postgresql://…")
    parser.add_argument("--storage", metavar="URL", dest=f"{SETTING}serve.storage", help="s3://BUCKET/PREFIX")
    add_settings(parser, only=())


def main(arguments: Namespace) -> Report:
    settings = settings_of(arguments).serve
    moved = move(settings)
    said = f"Copied {moved.checks:,} check(s) and {moved.jobs:,} job(s). {settings.folder} is as it was."
    return Report(moved._asdict(), said)
