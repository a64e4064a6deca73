"""What scoring keeps of a case. A result takes tens of kilobytes, so only one is in memory at a time."""

import sys
import types
from collections.abc import Collection, Mapping, Sequence
from typing import Literal

import msgspec

from factwright_bench.scoring.cases import Case
from factwright_core.domain.calibration import FITTED_ON, OUTDATED
from factwright_core.domain.labels import Label
from factwright_core.domain.results import Usage
from factwright_core.text import urls

Fate = Literal["unseen", "skipped", "blocked", "failed", "read", "used"]

RECALL_DEPTH = 10


class Marks(msgspec.Struct, frozen=True, kw_only=True, gc=False):
    """A recall is None where the claim has no gold data for it."""

    id: str
    claim: str
    status: str
    """The result's, or `pending`."""
    judged: bool
    pipeline: str | None
    truth: Label | None
    target: float | None
    given: Label | None
    score: float
    confidence: float
    recall_at_10: float | None
    source_recall: float | None
    domain_recall: float | None
    finding_recall: float | None
    findings_read_by: str | None
    fates: tuple[Fate, ...]
    """What became of each gold source."""
    groups: dict[str, str]
    fitted_on: bool
    calibration_outdated: bool
    usage: Usage
    own: Mapping[str, float | str | None] = types.MappingProxyType({})
    """What each of the user's own measures gave, or why it failed."""

    @classmethod
    def of(cls, case: Case) -> "Marks":
        verdict, result, sources = case.verdict, case.result, case.sources
        pages, notices = case.pages if sources else [], {x.code for x in result.notices} if result else set()
        return cls(
            id=case.claim.id,
            claim=case.claim.text,
            status=result.status if result else "pending",
            judged=verdict is not None,
            pipeline=case.pipeline,
            truth=case.truth,
            target=case.target,
            given=case.given,
            score=verdict.score if verdict else 0,
            confidence=verdict.probabilities.get(verdict.label, 1) if verdict else 0,
            recall_at_10=_share(sources, pages[:RECALL_DEPTH]),
            source_recall=source_recall(case),
            domain_recall=_share(_domains(sources), _domains(pages)),
            finding_recall=sum(case.held) / len(case.held) if case.held else None,
            findings_read_by=case.findings.reader or "shared words" if case.held else None,
            fates=tuple(_fate(case, page) for page in sources),
            groups={kind: sys.intern(name) for kind, name in case.groups.items()},
            fitted_on=FITTED_ON in notices,
            calibration_outdated=OUTDATED in notices,
            usage=result.usage if result else Usage(),
        )

    @property
    def right(self) -> bool | None:
        return self.truth == self.given if self.truth else None

    @property
    def recall(self) -> float | None:
        """Of findings where the claim has any, and else of sources."""
        return self.source_recall if self.finding_recall is None else self.finding_recall


def source_recall(case: Case) -> float | None:
    return _share(case.sources, case.pages) if case.sources else None


def _fate(case: Case, page: str) -> Fate:
    if page in case.pages:
        return "used"
    # In an ablation, a page that the parent's judge saw may have been taken away.
    outcome = case.outcomes.get(page)
    return "read" if outcome == "used" else outcome or "unseen"


def _share(wanted: Collection[str], found: Collection[str]) -> float | None:
    return sum(x in found for x in wanted) / len(wanted) if wanted else None


def _domains(pages: Sequence[str]) -> set[str]:
    return set(map(urls.host, pages)) - {""}
