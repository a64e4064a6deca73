"""How a replay compares with its parent."""

from pathlib import Path
from typing import Self

import msgspec
from msgspec.structs import replace

from factwright.parent_run import Parent
from factwright_record.reader import RunReader


class Replayed(msgspec.Struct, frozen=True, kw_only=True, omit_defaults=True):
    """How many of a replay's results are those of the record, and the ids of the others."""

    claims: int
    identical: int
    different: list[str]
    """Every call was in the record, and yet the result is another: the code around the calls has changed."""
    failed: dict[str, str]
    restored: int = 0
    """How many of the identical results were only copied, because another pipeline made them."""
    pipelines: list[int] = []
    """The versions that made those."""

    @classmethod
    def of(cls, parent: Parent, out: Path) -> Self:
        others = parent.record.pipelines(claim.id for claim in parent.of_other_pipelines())
        claims, restored, failed, different = 0, 0, {}, []
        with RunReader(out) as replayed:
            for result in replayed.each_result():
                claims, restored = claims + 1, restored + (result.id in others)
                if result.status == "failed" and result.id not in others:
                    failed[result.id] = result.error or ""
                elif not (before := parent.record.result(result.id)) or replace(before, usage=result.usage) != result:
                    different.append(result.id)
        return cls(
            claims=claims,
            identical=claims - len(failed) - len(different),
            different=different,
            failed=failed,
            restored=restored,
            pipelines=sorted({versions[-1] for versions in others.values()}),
        )
