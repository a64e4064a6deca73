"""Jobs: lists of checks, each of which is delivered to its job once."""

import datetime
import time
from collections.abc import Sequence

import msgspec
from msgspec.structs import replace
from sqlalchemy import Connection, case, delete, exists, func, insert, select, update

from factwright_core.domain.extraction import Extraction
from factwright_core.domain.input_reports import InputReport, beyond_the_limit
from factwright_core.domain.results import Result
from factwright_serving.endpoint.replies import Job, JobItem
from factwright_serving.endpoint.state.tables import checks, items, jobs, new_id, results

EXTRACTION = -1
"""Its position among a job's items."""
AWAITED = select(items.c.check_id).join(jobs).where(jobs.c.ended.is_(None), items.c.turn.is_(None))


def add(db: Connection, owner: str, claims: Sequence[tuple[str, str, bool]]) -> str:
    """`claims` has each one's text, its check, and whether that has ended."""
    job, now, turns = new_id(), time.time(), iter(range(1, len(claims) + 1))
    complete = all(ended for _, _, ended in claims)
    db.execute(insert(jobs).values(id=job, owner=owner, created=now, cancelled=0, ended=now if complete else None))
    rows = [
        {"job": job, "position": n, "check_id": check, "claim": text.encode(), "turn": next(turns) if ended else None}
        for n, (text, check, ended) in enumerate(claims)
    ]
    db.execute(insert(items), rows)
    return job


def add_for_input(db: Connection, owner: str, extraction: str) -> str:
    """A job that as yet has only its extraction, which has not been delivered to it."""
    db.execute(insert(jobs).values(id=(job := new_id()), owner=owner, created=time.time(), cancelled=0))
    extend(db, job, [(EXTRACTION, "", extraction)])
    return job


def extend(db: Connection, job: str, claims: Sequence[tuple[int, str, str]]) -> None:
    """`claims` has each one's position, its text and its check."""
    if rows := [{"job": job, "position": n, "check_id": check, "claim": text.encode()} for n, text, check in claims]:
        db.execute(insert(items), rows)


def awaiting(db: Connection, check: str) -> Sequence[str]:
    return db.scalars(AWAITED.with_only_columns(items.c.job).where(items.c.check_id == check)).all()


def extraction_of(db: Connection, job: str) -> str | None:
    """If it has one, and that has been delivered."""
    own = select(items.c.check_id).filter_by(job=job, position=EXTRACTION)
    return db.scalars(own.where(items.c.turn.is_not(None))).first()


def read(db: Connection, owner: str, job: str) -> Job | None:
    """Without results. One statement, so that it is the job at one moment."""
    query = (
        select(jobs.c.created, jobs.c.cancelled, jobs.c.ended, items, checks.c.status)
        .select_from(jobs.join(items).outerjoin(checks, checks.c.id == items.c.check_id))
        .where(jobs.c.id == job, jobs.c.owner == owner)
        .order_by(items.c.position)
    )
    if not (rows := db.execute(query).all()):
        return None
    created, cancelled, ended = rows[0][:3]
    lines = (
        JobItem(x.check_id, x.claim.decode(), "cancelled" if cancelled and not x.turn else x.status)
        for x in rows
        if x.position != EXTRACTION
    )
    begun = any(row.status != "queued" for row in rows)
    when = datetime.datetime.fromtimestamp(created, datetime.UTC)
    return Job(
        job, "cancelled" if cancelled else "done" if ended else "running" if begun else "queued", when, tuple(lines)
    )


def with_results(db: Connection, job: Job) -> Job:
    if not job.ended:
        return job
    delivered = (results.c.check_id == items.c.check_id) & items.c.turn.is_not(None)
    query = select(items.c.position, results.c.json).select_from(items.outerjoin(results, delivered))
    rows = db.execute(query.where(items.c.job == job.id).order_by(items.c.position))
    stored = {row.position: row.json for row in rows}
    extraction = stored.pop(EXTRACTION, None)
    found = {n: msgspec.json.decode(json, type=Result) for n, json in stored.items() if json}
    listed = tuple(replace(item, result=found.get(n)) for n, item in zip(stored, job.checks, strict=True))
    report = extraction and _report(job, msgspec.json.decode(extraction, type=Extraction), found)
    return replace(job, checks=listed, report=report)


def _report(job: Job, extraction: Extraction, found: dict[int, Result]) -> InputReport:
    if job.status == "cancelled":
        return InputReport.of(extraction, found, "The job was cancelled.")
    by_worth = found and list(found) == extraction.worthiest(len(found))
    return InputReport.of(extraction, found, beyond_the_limit(len(found)) if by_worth else "It was not chosen.")


def is_open(db: Connection, job: str) -> bool:
    return bool(db.scalar(select(exists().where(jobs.c.id == job, jobs.c.ended.is_(None)))))


def backlog(db: Connection, owner: str | None = None) -> int:
    """How many claims the jobs of one owner, or of all, have unfinished."""
    awaited = (AWAITED if owner is None else AWAITED.where(jobs.c.owner == owner)).subquery()
    claims = case((checks.c.extracts > 0, checks.c.extracts), else_=1)
    query = select(func.sum(claims)).select_from(awaited.outerjoin(checks, checks.c.id == awaited.c.check_id))
    return int(db.scalar(query) or 0)


def deliver(db: Connection, check: str) -> None:
    places = AWAITED.with_only_columns(items.c.job, items.c.position).where(items.c.check_id == check)
    for job, position in db.execute(places.order_by(items.c.position)).all():
        size, delivered = db.execute(select(func.count(), func.count(items.c.turn)).where(items.c.job == job)).one()
        db.execute(update(items).filter_by(job=job, position=position).values(turn=delivered + 1))
        if delivered + 1 == size:
            db.execute(update(jobs).filter_by(id=job).values(ended=time.time()))


def cancel(db: Connection, job: str) -> None:
    db.execute(update(jobs).filter_by(id=job, ended=None).values(cancelled=1, ended=time.time()))


def expire(db: Connection, owner: str, before: float) -> None:
    db.execute(delete(jobs).where(jobs.c.owner == owner, jobs.c.ended < before))
