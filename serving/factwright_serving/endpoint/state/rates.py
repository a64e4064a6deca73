"""How often a key may ask, counted over all replicas."""

import time

from sqlalchemy import Connection, select, text

from factwright_serving.endpoint.state.tables import rates
from factwright_serving.http.problems import Busy

_SPEND = text("""
    INSERT INTO rates VALUES (:owner, :first) ON CONFLICT (owner) DO UPDATE
    SET due = CASE WHEN rates.due > :now THEN rates.due ELSE :now END + :step WHERE rates.due <= :latest
""")


def count_request(db: Connection, owner: str, per_minute: float) -> None:
    """A token bucket that holds a minute's requests, kept as the time at which it will be full again."""
    now, step = time.time(), 60 / per_minute
    latest = now + max(0, per_minute - 1) * step
    if not db.execute(
        _SPEND, {"owner": owner, "first": now + step, "now": now, "step": step, "latest": latest}
    ).rowcount:
        due = db.scalars(select(rates.c.due).filter_by(owner=owner)).one()
        raise Busy(429, f"A key may send {per_minute:g} requests a minute.", due - latest)
