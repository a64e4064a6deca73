"""Checking claims."""

from factwright.cli.arguments.shared import Commands, add_settings


def declare(commands: Commands) -> None:
    check = commands.add("check", "check one claim")
    check.add_argument("text", metavar="TEXT", help="the claim")
    check.add_argument(
        "--media", metavar="FILE", action="append", default=[], help="a picture or video, or its URL; repeatable"
    )
    check.add_argument("--date", help="when it was made, such as 2026-03-31")
    check.add_argument("--claimant", metavar="NAME", help="who made it")
    check.add_argument("--out", metavar="RUN", help="keep the record in this folder")
    check.add_argument("--article", action="store_true", help="also write an article, with citations")
    add_settings(check)

    run = commands.add("run", "check a file of claims; repeat the command to resume")
    run.add_argument("claims", metavar="CLAIMS", help="JSON Lines, JSON, CSV, TSV, xlsx, or one claim a line")
    run.add_argument("--out", metavar="RUN", help="the run's folder; needed but for --dry-run")
    run.add_argument("--limit", metavar="N", type=int, help="only the first N claims")
    run.add_argument("--show", action="store_true", help="print every verdict, and not only the totals")
    run.add_argument("--dry-run", action="store_true", help="only estimate the tokens, time and cost")
    run.add_argument("--figures", metavar="FILE", help="estimate from this output of `bench load --json`")
    add_settings(run)

    commands.add("inspect", "show how a claims file is read").add_argument("file", metavar="FILE")
    add_settings(commands.add("doctor", "show what is configured, what is missing, and the cure"))
