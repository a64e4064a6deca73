"""The version of the pipeline: the prompts, loops and rules that turn a claim into a result."""

VERSION = 9
"""`make pipeline` raises it. A record replays call for call only under the version that wrote it."""

JUDGES_SINCE = 6
"""The last version that changed what a judge's probabilities mean. A calibration from before it is out of date."""

Versions = tuple[int, ...]
"""Those that had a hand in one claim, in order. There are several after a fork or a rescore of an older run."""

UNSTATED: Versions = (1,)
"""For the claims of releases up to 0.3, which recorded no version."""


def name(versions: Versions) -> str:
    return "+".join(map(str, versions))


def judge_of(name: str) -> int:
    """Of the versions in that name, the one that gave the verdict."""
    return int(name.rpartition("+")[2])
