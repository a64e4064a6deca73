"""Reading runs. This starts no Ray and loads no model, and works while a run is going on."""

import logging
import os
from collections.abc import Sequence
from pathlib import Path

from msgspec.structs import replace

from factwright_bench import cases, findings, scoring
from factwright_bench.gold import read_gold
from factwright_cluster.folder import DOSSIER
from factwright_cluster.history import History
from factwright_core.calibration import Calibration, load_calibration
from factwright_core.claims import Claim
from factwright_core.dossiers import Dossier
from factwright_core.labels import Scheme
from factwright_core.results import Result

GOLD = "gold.jsonl"

log = logging.getLogger("factwright")


def results(run: str | os.PathLike[str]) -> list[Result]:
    """The results that the run folder holds so far, in input order."""
    with History(Path(run)) as record:
        return record.results()


def score(run: str | os.PathLike[str]) -> scoring.Scores:
    """Every measure of docs/evaluation.md. Failed and unfinished claims count as wrong."""
    return scoring.score(load(Path(run)))


def load(path: Path, calibrated_by: Path | None = None) -> cases.Run:
    with History(path) as record:
        scheme, ended = record.scheme(), record.results()
        claims = [_with_language(record, claim) for claim in record.claims()]
        upper_bound = record.meta("upper_bound", str)
    if calibrated_by and ended:
        ended = list(map(calibration(calibrated_by, scheme, ended[0].judge, claims).applied, ended))
    gold, found = read_gold(path / GOLD), findings.read_findings(path / findings.FILE)
    joined = cases.cases(claims, ended, gold, scheme, found)
    return cases.Run(name=str(path), scheme=scheme, cases=joined, upper_bound=upper_bound)


def calibration(path: Path, scheme: Scheme, judge: str, claims: Sequence[Claim]) -> Calibration:
    """The calibration at `path`, if it suits this judge and these labels."""
    fitted = load_calibration(path)
    fitted.verify(scheme, judge)
    if seen := sum(fitted.has_seen(claim.text) for claim in claims):
        log.warning("Warning: %s was fitted on %d of these %d claims, which flatters it.", path, seen, len(claims))
    return fitted


def _with_language(record: History, claim: Claim) -> Claim:
    """Where the input names none, it is the one that the planner detected."""
    dossier = None if claim.language else record.note(claim.id, DOSSIER, Dossier)
    return replace(claim, language=dossier.claim.language) if dossier else claim
