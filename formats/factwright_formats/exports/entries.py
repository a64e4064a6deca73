"""A run's claims and verdicts, as every format needs them."""

import datetime
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import msgspec

from factwright_core.domain.claims import Claim
from factwright_core.domain.labels import Label
from factwright_core.domain.results import Evidence, Result, Verdict
from factwright_record.reader import RunReader

_INTEGER = re.compile(r"0|-?[1-9][0-9]{0,30}")


@dataclass(frozen=True, kw_only=True)
class ClaimAndResult:
    claim: Claim
    result: Result | None
    """None while the claim is pending."""

    @property
    def verdict(self) -> Verdict | None:
        return self.result.verdict if self.result else None

    @property
    def evidence(self) -> tuple[Evidence, ...]:
        return self.result.evidence if self.result else ()


@dataclass(frozen=True, kw_only=True)
class Entry(ClaimAndResult):
    id: int | str
    """In the type that the input had."""
    label: Label | None
    """The machine's."""
    editors_label: Label | None = None
    day: datetime.date | None
    """When its check ended, in UTC."""

    @property
    def final_label(self) -> Label | None:
        """The one to publish."""
        return self.editors_label or self.label


class _Judged(msgspec.Struct):
    """A result, less all that need not be decoded."""

    verdict: dict[str, msgspec.Raw] | None = None


class Run:
    """Reads one entry at a time, for as long as its record is open."""

    def __init__(self, record: RunReader) -> None:
        self._record, self.scheme, ids = record, record.scheme(), record.ids()
        self.upper_bound = record.meta("upper_bound", str)
        """The evidence arm that consulted gold data, if one did."""
        # Older runs do not say. Ids that all look like integers are then taken to have been.
        stated: object = record.meta("integer_ids", object)
        integers = stated is not False and all(map(_INTEGER.fullmatch, ids))
        self.ids: Sequence[int] | Sequence[str] = list(map(int, ids)) if integers else ids
        """In input order."""

    def entries(self, *, by_id: bool = False) -> Iterator[Entry]:
        ids: Sequence[Any] = self.ids
        return map(self._entry, sorted(ids) if by_id else ids)

    def unjudged(self) -> tuple[int, int]:
        """How many claims have failed, and how many are pending."""
        judged = [result.verdict is not None for result in self._record.each_result_as(_Judged)]
        return judged.count(False), len(self.ids) - len(judged)

    def _entry(self, key: int | str) -> Entry:
        claim, result, end = self._record.claim(str(key)), self._record.result(str(key)), self._record.end(str(key))
        assert claim
        return Entry(
            id=key,
            claim=claim,
            result=result,
            label=self.scheme.find(result.verdict.label) if result and result.verdict else None,
            editors_label=self.scheme.find(result.rating.label)
            if result and result.rating and result.verdict
            else None,
            day=datetime.datetime.fromtimestamp(end / 1e9, datetime.UTC).date() if end else None,
        )
