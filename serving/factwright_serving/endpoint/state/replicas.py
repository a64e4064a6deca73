"""Which replicas are alive, and what becomes of the work of one that is not."""

from collections.abc import Collection, Mapping

from sqlalchemy import Connection, case, delete, select, text, update

from factwright_serving.endpoint.state.checks import OPEN, Entry, drop_unwanted, entries
from factwright_serving.endpoint.state.database import Database
from factwright_serving.endpoint.state.tables import checks, replicas, waiters

_BEAT = text("INSERT INTO replicas VALUES (:id, 1) ON CONFLICT (id) DO UPDATE SET beats = replicas.beats + 1")


class Lookout:
    """A replica is lost once its count of beats has stood still for `patience` of our own.

    No clocks are compared, and an outage of the database, which stops our beats too, makes nobody look lost.
    """

    def __init__(self, patience: int) -> None:
        self._patience = patience
        self._beats: Mapping[str, int] = {}
        self._still: dict[str, int] = {}

    def lost(self, beats: Mapping[str, int]) -> list[str]:
        self._still = {name: self._still[name] + 1 if self._beats.get(name) == n else 0 for name, n in beats.items()}
        self._beats = beats
        return [name for name, count in self._still.items() if count >= self._patience]


def beat(db: Connection, replica: str) -> dict[str, int]:
    """Every replica's count, with this one's raised."""
    db.execute(_BEAT, {"id": replica})
    return known(db)


def known(db: Connection) -> dict[str, int]:
    holders = db.scalars(select(checks.c.replica).where(OPEN, checks.c.replica.is_not(None)).distinct())
    return dict.fromkeys(holders, 0) | {row.id: row.beats for row in db.execute(select(replicas))}


def held_by(db: Connection, replica: str, started: Collection[str]) -> list[Entry]:
    """Its unfinished checks, and those among `started` that it has just ended."""
    own = checks.c.replica == replica
    return list({*entries(db, own, OPEN), *entries(db, own, checks.c.id.in_(started))})


def retire(database: Database, replica: str, *, crashed: bool) -> None:
    """Frees its checks for the others, and drops those that only its own requests wanted."""
    held = OPEN & (checks.c.replica == replica)
    awaited = checks.c.id.in_(select(waiters.c.check_id).filter_by(replica=replica))
    with database.transaction() as db:
        owners = db.scalars(select(checks.c.owner).where(OPEN, held | awaited).distinct()).all()
    for owner in owners:
        with database.transaction(owner) as db:
            own = checks.c.owner == owner
            crashes = checks.c.crashes + case((checks.c.status == "running", int(crashed)), else_=0)
            db.execute(update(checks).where(own, held).values(replica=None, status="queued", crashes=crashes))
            theirs = waiters.c.check_id.in_(select(checks.c.id).where(own, OPEN))
            db.execute(delete(waiters).where(waiters.c.replica == replica, theirs))
            drop_unwanted(db, own)
    with database.transaction() as db:
        db.execute(delete(replicas).filter_by(id=replica))


def retire_all(database: Database) -> None:
    """For the one who holds a data folder's lock, and so knows that no other is alive."""
    with database.transaction() as db:
        gone = known(db)
    for replica in gone:
        retire(database, replica, crashed=True)
