"""One report on an input with several claims. Stored: only ever add fields, with defaults."""

import collections
from collections.abc import Mapping, Sequence
from typing import Self

import msgspec

from factwright_core.domain.extraction import Extraction, FoundClaim
from factwright_core.domain.results import Notice, Result, Usage

FORMAT = 1


class ReportedClaim(FoundClaim, frozen=True, kw_only=True):
    result: Result | None = None
    unchecked: str | None = None
    """Why it has no result."""


class InputReport(msgspec.Struct, frozen=True, kw_only=True):
    format: int = FORMAT
    summary: str
    """A line on the whole."""
    title: str = ""
    claims: tuple[ReportedClaim, ...] = ()
    """Best first."""
    notices: tuple[Notice, ...] = ()
    error: str | None = None
    """Why the input could not be read."""
    usage: Usage = Usage()

    @classmethod
    def of(cls, extraction: Extraction, results: Mapping[int, Result], left_out: str) -> Self:
        """`results` are by the claims' numbers. `left_out` is why any other that could be checked was not."""

        def reported(found: FoundClaim, result: Result | None) -> ReportedClaim:
            outcome = {"result": result, "claim": result.claim} if result else {"unchecked": found.reason or left_out}
            return ReportedClaim(**msgspec.structs.asdict(found) | outcome)

        claims = tuple(reported(found, results.get(n)) for n, found in enumerate(extraction.claims))
        return cls(
            summary="The input could not be read." if extraction.error else _summary(claims),
            title=extraction.title,
            claims=claims,
            notices=extraction.notices,
            error=extraction.error,
            usage=sum((result.usage for result in results.values()), extraction.usage),
        )


def beyond_the_limit(most: int) -> str:
    return "Only the worthiest claim was checked." if most == 1 else f"Only the {most} worthiest claims were checked."


def _summary(claims: Sequence[ReportedClaim]) -> str:
    """It counts, and gives no rating: one false claim may matter more than three true ones, or far less."""
    results = [x.result for x in claims if x.result]
    labels = collections.Counter(x.verdict.label if x.verdict else "failed" for x in results)
    left = sum(x.checkable and not x.result for x in claims)
    others = collections.Counter(x.kind for x in claims if not (x.checkable or x.result))
    said = []
    if results:
        outcomes = ", ".join(f"{n} {label}" for label, n in sorted(labels.items(), key=lambda x: (-x[1], x[0])))
        said.append(f"{_counted(len(results), 'claim')} checked: {outcomes}.")
    elif not left:
        said.append("No claim was found that can be checked.")
    if left:
        said.append(f"{_counted(left, 'claim')} left unchecked.")
    if others:
        said.append(f"Not checkable: {', '.join(_counted(n, kind) for kind, n in others.most_common())}.")
    return " ".join(said)


def _counted(number: int, noun: str) -> str:
    return f"{number} {noun}{'s' * (number != 1)}"
