"""`factwright replay`: run the agents again, answering every call from the record."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

import msgspec
from msgspec.structs import replace

from factwright import derived_runs
from factwright.background import Job
from factwright.cli.derived_runs import add_parent_arguments, open_parent
from factwright.cli.options import add_settings, given
from factwright.cli.report import Report
from factwright_core.domain import pipeline
from factwright_record.reader import RunReader

_IDS_SHOWN = 20


class Replayed(msgspec.Struct, frozen=True, kw_only=True, omit_defaults=True):
    claims: int
    identical: int
    different: list[str]
    """Every call was in the record, and yet the result is another: the code around the calls has changed."""
    failed: dict[str, str]
    restored: int = 0
    """How many of the identical results were only copied, because another pipeline made them."""


def add_arguments(parser: ArgumentParser) -> None:
    add_parent_arguments(parser)
    add_settings(parser)


def main(arguments: Namespace) -> Report:
    out = Path(arguments.out)
    with open_parent(arguments, given(arguments)) as (parent, watcher):
        Job(derived_runs.replay(parent, out, watcher)).wait()
        others = parent.record.pipelines(claim.id for claim in parent.of_other_pipelines())
        claims, restored, failed, different = 0, 0, {}, []
        with RunReader(out) as replayed:
            for result in replayed.each_result():
                claims, restored = claims + 1, restored + (result.id in others)
                if result.status == "failed" and result.id not in others:
                    failed[result.id] = result.error or ""
                elif not (before := parent.record.result(result.id)) or replace(before, usage=result.usage) != result:
                    different.append(result.id)
    same = claims - len(failed) - len(different)
    said = f"{same} of {claims} claims are identical to the record; {len(different)} differ, {len(failed)} failed."
    if different:
        said += f"\nThese differ: {', '.join(different[:_IDS_SHOWN])}. `factwright compare` shows changed verdicts."
    if versions := " and ".join(sorted({str(x[-1]) for x in others.values()})):
        said += (
            f"\nRestored {restored} recorded result(s), for which no agent code was re-run: pipeline {versions} made "
            f"them, and today's, {pipeline.VERSION}, does not make the same calls."
        )
    report = Replayed(claims=claims, identical=same, different=different, failed=failed, restored=restored)
    return Report(report, said, int(same < claims))
