"""A run's folder, read as cases. This starts no Ray and loads no model, and works while the run is going on."""

import logging
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import msgspec
from msgspec.structs import replace

from factwright_bench.gold import findings
from factwright_bench.scoring import cases
from factwright_bench.scoring.cases import Case
from factwright_core.domain import pipeline
from factwright_core.domain.calibration import Calibration, load_calibration
from factwright_core.domain.claims import Claim
from factwright_core.domain.labels import Scheme
from factwright_formats.gold_file import open_gold
from factwright_record.reader import RunReader
from factwright_record.store import DOSSIER

GOLD = "gold.jsonl"

log = logging.getLogger("factwright")


class _Investigated(msgspec.Struct):
    """A dossier, less all that need not be decoded."""

    claim: Claim


class _Prompted(msgspec.Struct):
    """A setup, likewise."""

    prompts: dict[str, str] = {}


@dataclass(frozen=True)
class _Stored:
    path: Path
    calibration: Calibration | None

    def __iter__(self) -> Iterator[Case]:
        with RunReader(self.path) as record:
            yield from _cases(record, None, self.calibration)


def load(path: Path, calibrated_by: Path | None = None) -> cases.Run:
    """Its cases are read one at a time, when they are asked for."""
    with RunReader(path) as record:
        fitted = None
        if calibrated_by and (first := next(record.each_result(), None)):
            fitted = calibration(calibrated_by, record.scheme(), first.judge, record.claims())
        return _run(record, _Stored(path, fitted))


def read(record: RunReader, only: Collection[str] | None = None) -> cases.Run:
    """With all of its cases in memory, or `only` those of the claims with these ids that the run has."""
    return _run(record, list(_cases(record, only, None)))


def calibration(path: Path, scheme: Scheme, judge: str, claims: Sequence[Claim]) -> Calibration:
    """The calibration at `path`, if it suits this judge and these labels."""
    fitted = load_calibration(path)
    fitted.verify(scheme, judge)
    if seen := sum(fitted.has_seen(claim.text) for claim in claims):
        log.warning("Warning: %s was fitted on %d of these %d claims, which flatters it.", path, seen, len(claims))
    return fitted


def _run(record: RunReader, its_cases: Iterable[Case]) -> cases.Run:
    return cases.Run(
        name=str(record.path),
        scheme=record.scheme(),
        cases=its_cases,
        upper_bound=record.meta("upper_bound", str),
        identity=record.meta("identity", dict[str, Any]) or {},
        prompts=(record.meta("setup", _Prompted) or _Prompted()).prompts,
    )


def _cases(record: RunReader, only: Collection[str] | None, fitted: Calibration | None) -> Iterator[Case]:
    scheme = record.scheme()
    with (
        open_gold(record.path / GOLD, only) as gold,
        findings.open_findings(record.path / findings.FILE, only) as found,
    ):
        for claim in filter(None, map(record.claim, record.ids() if only is None else only)):
            result, version = record.result(claim.id), None
            if result and result.verdict:
                versions = record.pipelines([claim.id])[claim.id]
                result, version = fitted.applied(result, versions[-1]) if fitted else result, pipeline.name(versions)
            claim = _with_language(record, claim)
            yield cases.case(claim, result, gold.get(claim.id), scheme, findings=found.get(claim.id), pipeline=version)


def _with_language(record: RunReader, claim: Claim) -> Claim:
    """Where the input names none, it is the one that the planner detected."""
    dossier = None if claim.language else record.note(claim.id, DOSSIER, _Investigated)
    return replace(claim, language=dossier.claim.language) if dossier else claim
