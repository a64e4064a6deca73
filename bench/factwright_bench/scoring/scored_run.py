"""A run's folder, read as cases. This starts no Ray and loads no model, and works while the run is going on."""

import logging
from collections import Counter
from collections.abc import Collection, Sequence
from pathlib import Path

import msgspec
from msgspec.structs import replace

from factwright_bench.gold import findings
from factwright_bench.scoring import cases
from factwright_core.domain import pipeline
from factwright_core.domain.calibration import Calibration, load_calibration
from factwright_core.domain.claims import Claim
from factwright_core.domain.labels import Scheme
from factwright_formats.gold_file import read_gold
from factwright_record.reader import RunReader
from factwright_record.store import DOSSIER

GOLD = "gold.jsonl"

log = logging.getLogger("factwright")


class _Investigated(msgspec.Struct):
    """A dossier, less all that need not be decoded."""

    claim: Claim


def load(path: Path, calibrated_by: Path | None = None) -> cases.Run:
    with RunReader(path) as record:
        return read(record, calibrated_by=calibrated_by)


def read(record: RunReader, only: Collection[str] | None = None, calibrated_by: Path | None = None) -> cases.Run:
    """With `only`, those of the claims with these ids that the run has."""
    scheme = record.scheme()
    if only is None:
        claims, ended = record.claims(), record.results()
    else:
        claims, ended = list(filter(None, map(record.claim, only))), list(filter(None, map(record.result, only)))
    claims = [_with_language(record, claim) for claim in claims]
    versions = record.pipelines(result.id for result in ended if result.verdict)
    if calibrated_by and ended:
        fitted = calibration(calibrated_by, scheme, ended[0].judge, claims)
        ended = [fitted.applied(x, versions[x.id][-1]) if x.verdict else x for x in ended]
    gold, found = read_gold(record.path / GOLD, only), findings.read_findings(record.path / findings.FILE, only)
    joined = cases.cases(claims, ended, gold, scheme, found)
    return cases.Run(
        name=str(record.path),
        scheme=scheme,
        cases=joined,
        upper_bound=record.meta("upper_bound", str),
        pipelines=Counter(map(pipeline.name, versions.values())),
    )


def calibration(path: Path, scheme: Scheme, judge: str, claims: Sequence[Claim]) -> Calibration:
    """The calibration at `path`, if it suits this judge and these labels."""
    fitted = load_calibration(path)
    fitted.verify(scheme, judge)
    if seen := sum(fitted.has_seen(claim.text) for claim in claims):
        log.warning("Warning: %s was fitted on %d of these %d claims, which flatters it.", path, seen, len(claims))
    return fitted


def _with_language(record: RunReader, claim: Claim) -> Claim:
    """Where the input names none, it is the one that the planner detected."""
    dossier = None if claim.language else record.note(claim.id, DOSSIER, _Investigated)
    return replace(claim, language=dossier.claim.language) if dossier else claim
