"""Accepting a request or a job: from its idempotency key, from the cache, by sharing a check, or as a new one."""

import time
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

from sqlalchemy import ColumnElement, Connection, func, insert, select
from starlette.exceptions import HTTPException

from factwright_core.settings import Settings
from factwright_providers.index import archive_snapshot
from factwright_serving.endpoint.requests import AcceptedRequest
from factwright_serving.endpoint.state import checks, jobs, tables
from factwright_serving.endpoint.state.checks import Entry
from factwright_serving.endpoint.state.tables import idempotency_keys
from factwright_serving.http.problems import Busy

Origin = Literal["hit", "shared", "miss"]

_BACKLOG = 60
"""Seconds after which to try again."""
_TICK = 1e-6
"""Keeps a job's checks in order, however coarse the clock."""


class IdempotencyKey(NamedTuple):
    """An idempotency key, and a digest of the request that it came with."""

    name: str
    request_digest: str


class Caller(NamedTuple):
    """Who asks, and on what terms."""

    owner: str
    idempotency_key: IdempotencyKey | None = None
    afresh: bool = False
    """The cache is not to answer."""


class Accepted(NamedTuple):
    entry: Entry
    origin: Origin


@dataclass(frozen=True)
class Intake:
    settings: Settings
    setup: str
    replica: str

    def request(
        self, db: Connection, caller: Caller, request: AcceptedRequest, waiter: str, refusal: Busy | None
    ) -> Accepted:
        """A check that nobody holds goes to this replica, unless that has a `refusal` for more work."""
        known = checks.entry(db, caller.owner, earlier) if (earlier := made_earlier(db, caller)) else None
        (accepted,) = [_known(known)] if known else self.checks_for(db, caller, [request], refusal)
        entry = accepted.entry
        if not entry.ended:
            if entry.replica is None:
                if refusal:
                    raise refusal
                entry = checks.take(db, entry.id, self.replica)
            checks.add_waiter(db, waiter, entry.id, self.replica)
        if not earlier:
            remember(db, caller, check_id=entry.id)
        return Accepted(entry, accepted.origin)

    def job(self, db: Connection, caller: Caller, requests: Sequence[AcceptedRequest]) -> tuple[str, list[Accepted]]:
        if earlier := made_earlier(db, caller):
            return earlier, []
        self.require_room(db, caller.owner, len(requests))
        accepted = self.checks_for(db, caller, requests)
        claims = [(x.claim, one.id, bool(one.ended)) for x, (one, _) in zip(requests, accepted, strict=True)]
        remember(db, caller, job=(job := jobs.add(db, caller.owner, claims)))
        return job, accepted

    def require_room(self, db: Connection, owner: str, claims: int) -> None:
        most = self.settings.serve.queued
        if claims > most:
            raise HTTPException(413, f"A job may have {most:,} claims. Split it.")
        if jobs.backlog(db, owner) + claims > most:
            raise Busy(429, f"A key's jobs may have {most:,} claims unfinished.", _BACKLOG)

    def checks_for(
        self, db: Connection, caller: Caller, requests: Sequence[AcceptedRequest], refusal: Busy | None = None
    ) -> list[Accepted]:
        """For each, a whole answer that is young enough, or else the same request under way, or else a new check."""
        now, column = time.time(), tables.checks.c
        usable: ColumnElement[bool] = checks.OPEN
        if (seconds := self.settings.serve.cache_seconds) and not caller.afresh:
            since = max(now - seconds, archive_snapshot.changed(self.settings))
            usable |= (column.status == "done") & (column.ended > since)
        same = column.fingerprint.in_({request.fingerprint for request in requests})
        found = checks.entries(db, column.owner == caller.owner, same, column.setup == self.setup, usable)
        cached = {x.fingerprint: x for x in sorted(found, key=lambda x: x.ended or 0) if x.ended}
        under_way = {(x.fingerprint, x.deadline): x for x in found if not x.ended}
        accepted, new = [], []
        for n, request in enumerate(requests):
            if entry := cached.get(request.fingerprint) or under_way.get((request.fingerprint, request.deadline)):
                accepted.append(_known(entry))
            elif refusal:
                raise refusal
            else:
                entry = Entry.new(caller.owner, request, self.setup, now + n * _TICK)
                under_way[request.fingerprint, request.deadline] = entry
                accepted.append(Accepted(entry, "miss"))
                new.append((entry, request))
        checks.add(db, new)
        return accepted


def _known(entry: Entry) -> Accepted:
    return Accepted(entry, "hit" if entry.ended else "shared")


def made_earlier(db: Connection, caller: Caller) -> str | None:
    """The check or job that this idempotency key has made already."""
    if (key := caller.idempotency_key) is None:
        return None
    column = idempotency_keys.c
    query = select(column.request, func.coalesce(column.check_id, column.job))
    if (found := db.execute(query.where(column.owner == caller.owner, column.name == key.name)).first()) is None:
        return None
    if found[0] != key.request_digest:
        raise HTTPException(409, "This Idempotency-Key came with another request. Use a new one for each.")
    return str(found[1])


def remember(db: Connection, caller: Caller, **made: str) -> None:
    if key := caller.idempotency_key:
        row = {"owner": caller.owner, "name": key.name, "request": key.request_digest, **made}
        db.execute(insert(idempotency_keys).values(row))
