"""What the writer is asked for: an article on each claim of a task's file, or on each result of a run."""

import functools
from pathlib import Path

from msgspec.structs import replace

from factwright_cluster.runtime.article_driver import ArticleJob
from factwright_core.domain import parts
from factwright_core.domain.articles import Investigation
from factwright_core.domain.claims import Claim
from factwright_core.domain.dossiers import Dossier
from factwright_core.domain.labels import Label
from factwright_core.domain.results import EditorsRating, Notice, Result, Verdict
from factwright_core.errors import InputError
from factwright_core.messages.agents import Write
from factwright_formats import relevant_evidence
from factwright_formats.articles import ratings
from factwright_formats.articles.checkthat import read_task
from factwright_formats.exports.entries import Run
from factwright_record.reader import RunReader
from factwright_record.store import DOSSIER

_OVERRULED = (
    "There are none: our editor has set this rating, and any reason of theirs is printed after your text. Write what "
    "the sources show."
)


def from_task(path: Path, evidence: Path | None) -> list[ArticleJob]:
    return [ArticleJob(item.id, item.claim, item.request) for item in read_task(path, evidence)]


def from_run(run: Path) -> tuple[list[ArticleJob], int]:
    """Also how many of its claims have no verdict to write about."""
    with RunReader(run) as record:
        entries = list(Run(record).entries())
    found = [
        ArticleJob(x.id, x.claim, functools.partial(_from_record, run, x.claim, x.result, x.final_label))
        for x in entries
        if x.result and x.final_label
    ]
    if not found:
        raise InputError(f"{run}: no claim has a verdict yet. Repeat `factwright run` first.")
    return found, len(entries) - len(found)


def _from_record(run: Path, claim: Claim, result: Result, label: Label) -> Write:
    with RunReader(run) as record:
        return request(claim, result, label, record.note(claim.id, DOSSIER, Dossier))


def request(claim: Claim, result: Result, label: Label, dossier: Dossier | None = None) -> Write:
    """`label` is the one to publish. The judge's reasons are left out if they are for another."""
    rating, verdict = result.rating, result.verdict
    assert verdict
    notices = tuple(x for x in result.notices if x.code != parts.FAILED)  # a traceback is not for readers
    investigation = Investigation(
        reading=result.reading,
        checks=result.checks,
        rationale=_OVERRULED if rating and rating.label != verdict.label else verdict.rationale,
        evidence=result.evidence,
        relevant=tuple(item.id for item in relevant_evidence.of(result, label)),
        searches=dossier.queries if dossier else (),
        not_found=tuple(what for report in (dossier.reports if dossier else ()) for what in report.not_found),
        editors_rating=rating,
        machine_rating=verdict.label if rating else None,
    )
    return Write(
        claim=replace(claim, review_urls=(), origin=None, media_names=()),
        rating=ratings.of_label(label),
        investigation=investigation,
        notices=(_whose_rating(rating, verdict), *notices) if rating else notices,
    )


def _whose_rating(rating: EditorsRating, verdict: Verdict) -> Notice:
    said = f"The rating, “{rating.label}”, was set on {rating.time:%Y-%m-%d} by {rating.author}"
    said += ", who also wrote the paragraph before it." if rating.note else "."
    return Notice("editors_rating", f"{said} Factwright's automated verdict was “{verdict.label}”.")
