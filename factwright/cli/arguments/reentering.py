"""Making a run from a run."""

import argparse

from factwright.cli.arguments.shared import Commands, add_settings

_ARMS = "all (default), gold-matches, on-topic, random, plus-held, plus-missed, plus-gold, gold-only or none"


def declare(commands: Commands) -> None:
    def deriving(name: str, summary: str) -> argparse.ArgumentParser:
        command = commands.add(name, summary)
        command.add_argument("run", metavar="RUN", help="the parent, which is not changed")
        command.add_argument("--out", metavar="RUN2", required=True, help="the new run's folder; repeat to resume")
        command.add_argument("--claim", metavar="ID", action="append", default=[], help="only this claim; repeatable")
        command.add_argument("--limit", metavar="N", type=int, help="only the first N claims")
        return command

    replay = deriving("replay", "run the agents again, answering every call from the record")
    add_settings(replay)

    fork = deriving("fork", "keep each claim's first iterations, and go on live")
    fork.add_argument("--at", metavar="N", type=int, required=True, help="how many iterations to keep")
    add_settings(fork)

    rescore = deriving("rescore", "judge the recorded evidence again, without searching")
    rescore.add_argument("--judge", metavar="MODEL", action="append", default=[], help="or local; repeatable")
    rescore.add_argument("--evidence", metavar="ARM", action="append", default=[], help=f"{_ARMS}; repeatable")
    add_settings(rescore, but=("judge",))
