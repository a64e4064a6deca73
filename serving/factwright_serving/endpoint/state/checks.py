"""The checks that have been accepted. One that has not ended is held by one replica, or is free for any to take."""

import time
from collections.abc import Collection, Sequence
from typing import NamedTuple

import msgspec
from sqlalchemy import ColumnElement, Connection, delete, exists, insert, select, update

from factwright_core.domain.extraction import Extraction
from factwright_core.domain.results import Result
from factwright_core.messages import wire
from factwright_core.messages.wire import Effort
from factwright_core.text import posts
from factwright_serving.endpoint.replies import CheckStatus
from factwright_serving.endpoint.requests import AcceptedRequest
from factwright_serving.endpoint.state import jobs, tables
from factwright_serving.endpoint.state.tables import checks, discarded, items, requests, results, waiters

OPEN = checks.c.ended.is_(None)

_REQUESTED = exists().where(waiters.c.check_id == checks.c.id)


class Entry(NamedTuple):
    """A row of the `checks` table."""

    id: str
    owner: str
    fingerprint: str
    deadline: float | None
    setup: str
    """A digest of the settings that it is checked under."""
    status: CheckStatus
    crashes: int
    created: float
    ended: float | None = None
    record: str | None = None
    """The run folder that gave its result, within its own folder."""
    fast: int = 0
    replica: str | None = None
    """The one that holds it, or that ended it."""
    saved: str | None = None
    """The latest version of its folder in the storage."""
    extracts: int = 0

    @classmethod
    def new(cls, owner: str, request: AcceptedRequest, setup: str, created: float) -> "Entry":
        extracts = max(1, request.extracting.most or 0) if request.extracting else 0
        may_be_long = extracts and (request.media or posts.LINK.search(request.claim))  # a recording may take an hour
        fast = request.is_fast and not may_be_long
        entry = cls(tables.new_id(), owner, request.fingerprint, request.deadline, setup, "queued", 0, created)
        return entry._replace(fast=int(fast), extracts=extracts)


def add(db: Connection, new: Sequence[tuple[Entry, AcceptedRequest]]) -> None:
    if new:
        db.execute(insert(checks), [one._asdict() for one, _ in new])
        db.execute(insert(requests), [{"check_id": one.id, "body": wire.encode(asked)} for one, asked in new])
    if rows := [_summary(one, asked) for one, asked in new if not one.extracts]:
        db.execute(insert(tables.summaries), rows)


def _summary(one: Entry, asked: AcceptedRequest) -> dict[str, object]:
    parent = asked.revising and asked.revising.parent.id
    return {"check_id": one.id, "claim": asked.claim.encode(), "effort": asked.effort, "parent": parent}


def entries(db: Connection, *conditions: ColumnElement[bool]) -> list[Entry]:
    return list(map(Entry._make, db.execute(select(checks).where(*conditions))))


def entry(db: Connection, owner: str, check: str) -> Entry | None:
    return next(iter(entries(db, checks.c.id == check, checks.c.owner == owner)), None)


def of_job(db: Connection, job: str, delivered: int) -> tuple[list[Entry], list[Entry]]:
    """The job's checks in the order that they ended, without the first `delivered`, and those that are running."""
    query = (
        select(checks, items.c.turn)
        .join(items, items.c.check_id == checks.c.id)
        .where(items.c.job == job, (items.c.turn > delivered) | (checks.c.status == "running"))
        .order_by(items.c.turn)
    )
    rows = [(Entry._make(row[:-1]), row.turn) for row in db.execute(query)]
    return [one for one, turn in rows if turn], [one for one, turn in rows if not turn]


def result(db: Connection, check: str) -> Result:
    return msgspec.json.decode(db.scalars(select(results.c.json).filter_by(check_id=check)).one(), type=Result)


def extraction(db: Connection, check: str) -> Extraction:
    return msgspec.json.decode(db.scalars(select(results.c.json).filter_by(check_id=check)).one(), type=Extraction)


def request(db: Connection, check: str) -> AcceptedRequest:
    return wire.decode(db.scalars(select(requests.c.body).filter_by(check_id=check)).one(), AcceptedRequest)


def effort(db: Connection, check: str) -> Effort:
    found: Effort = db.scalars(select(tables.summaries.c.effort).filter_by(check_id=check)).one()
    return found


def ended(db: Connection, owner: str) -> list[str]:
    """Newest first."""
    own = select(checks.c.id).where(~OPEN).filter_by(owner=owner, extracts=0)
    return list(db.scalars(own.order_by(checks.c.created.desc())))


def queues(db: Connection) -> list[tuple[str, bool]]:
    """Each owner that has checks for the taking, and whether those are fast."""
    free = select(checks.c.owner, checks.c.fast).where(OPEN, checks.c.replica.is_(None)).distinct()
    return [(owner, bool(fast)) for owner, fast in db.execute(free)]


def take_next(db: Connection, owner: str, fast: bool, replica: str) -> Entry | None:
    """The oldest, but first one that a request is waiting for."""
    free = select(checks.c.id).where(OPEN).filter_by(replica=None, owner=owner, fast=int(fast))
    oldest = db.scalar(free.order_by(_REQUESTED.desc(), checks.c.created).limit(1))
    return None if oldest is None else take(db, oldest, replica)


def take(db: Connection, check: str, replica: str) -> Entry:
    return Entry._make(db.execute(update(checks).filter_by(id=check).values(replica=replica).returning(checks)).one())


def begin(db: Connection, held: Entry, setup: str) -> AcceptedRequest | None:
    """What was asked, unless the check has been taken from its holder."""
    saved = held.saved if held.setup == setup else None
    if not _update_held(db, held, status="running", setup=setup, saved=saved):
        return None
    return request(db, held.id)


def save(db: Connection, held: Entry, saved: str | None) -> None:
    _update_held(db, held, saved=saved)


def end(db: Connection, held: Entry, outcome: Result, record: str, saved: str | None) -> bool:
    """Only its holder can end a check, and only once. Says whether this call did."""
    if not _update_held(db, held, status=outcome.status, ended=time.time(), record=record, saved=saved):
        return False
    db.execute(insert(results).values(check_id=held.id, json=outcome.to_json().encode()))
    for table in (requests, waiters):
        db.execute(delete(table).filter_by(check_id=held.id))
    jobs.deliver(db, held.id)
    return True


def end_extraction(db: Connection, held: Entry, found: Extraction, saved: str | None) -> bool:
    """As `end`, but the caller delivers it, once its job has the claims to check."""
    if not _update_held(db, held, status="failed" if found.error else "done", ended=time.time(), saved=saved):
        return False
    db.execute(insert(results).values(check_id=held.id, json=msgspec.json.encode(found)))
    return True


def put_back(db: Connection, held: Entry, crashed: bool = False) -> None:
    _update_held(db, held, status="queued", replica=None, crashes=held.crashes + crashed)


def amend(db: Connection, before: Entry, saved: str) -> None:
    """Gives an ended check another version of its folder, unless it has got one since `before`."""
    db.execute(update(checks).filter_by(id=before.id, saved=before.saved).values(saved=saved))


def add_waiter(db: Connection, waiter: str, check: str, replica: str) -> None:
    db.execute(insert(waiters).values(id=waiter, check_id=check, replica=replica))


def remove_waiter(db: Connection, waiter: str) -> list[str]:
    """Its check, if that is now dropped."""
    left = db.scalars(delete(waiters).filter_by(id=waiter).returning(waiters.c.check_id)).all()
    return drop_unwanted(db, checks.c.id.in_(left))


def cancel_job(db: Connection, job: str) -> list[str]:
    """The checks that are dropped. What has ended is kept, and so is what another job or a request wants."""
    jobs.cancel(db, job)
    return drop_unwanted(db, checks.c.id.in_(select(items.c.check_id).filter_by(job=job)))


def drop_unwanted(db: Connection, among: ColumnElement[bool]) -> list[str]:
    wanted = jobs.AWAITED.where(items.c.check_id == checks.c.id).exists() | _REQUESTED
    return _discard(db, among, OPEN, ~wanted)


def expire(db: Connection, owner: str, before: float) -> None:
    """A check stays for as long as a job that has it."""
    jobs.expire(db, owner, before)
    _discard(db, checks.c.owner == owner, checks.c.ended < before, ~exists().where(items.c.check_id == checks.c.id))


def owners(db: Connection) -> Sequence[str]:
    return db.scalars(select(tables.owners.c.name)).all()


def to_remove(db: Connection, most: int | None) -> Sequence[str]:
    return db.scalars(select(discarded.c.check_id).limit(most)).all()


def removed(db: Connection, gone: Collection[str]) -> None:
    db.execute(delete(discarded).where(discarded.c.check_id.in_(gone)))


def _discard(db: Connection, *conditions: ColumnElement[bool]) -> list[str]:
    if gone := list(db.scalars(delete(checks).where(*conditions).returning(checks.c.id))):
        db.execute(insert(discarded), [{"check_id": check} for check in gone])
    return gone


def _update_held(db: Connection, held: Entry, **values: object) -> bool:
    still_held = update(checks).where(OPEN).filter_by(id=held.id, replica=held.replica)
    return bool(db.execute(still_held.values(values)).rowcount)
