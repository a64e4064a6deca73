"""Checks follow their users when keys are turned on, or when a key gets a name."""

from pathlib import Path

from sqlalchemy import Connection, delete, func, select, update

from factwright_core.errors import InputError
from factwright_core.settings.sections import ServeSettings
from factwright_serving.endpoint import keys
from factwright_serving.endpoint.state import checks, tables
from factwright_serving.endpoint.state.database import Database, lock_owner


def hand_over(database: Database, settings: ServeSettings) -> list[str]:
    """Returns a warning, if checks from before there were keys are left with nobody."""
    owners = keys.read_keys(Path(settings.keys_file)) if settings.keys_file else {}
    heirs = {keys.nameless(digest): owner for digest, owner in owners.items() if keys.name_of(owner)}
    if name := settings.give_checks_to:
        if keys.named(name) not in owners.values():
            raise InputError(f"--give-checks-to: no key is called {name!r}. Put `{name} KEY` in the --keys-file.")
        heirs[keys.ANYONE] = keys.named(name)
    with database.transaction() as db:
        known = set(checks.owners(db))
    for old in known.intersection(heirs):
        with database.transaction(old) as db:
            _transfer(db, old, heirs[old])
    with database.transaction() as db:
        left = db.scalar(select(func.count()).select_from(tables.checks).filter_by(owner=keys.ANYONE, extracts=0))
    warning = f"No key sees the {left:,} check(s) that were made without one. Start with --give-checks-to NAME."
    return [warning] if owners and left else []


def _transfer(db: Connection, old: str, new: str) -> None:
    """An idempotency key that the heir has used keeps its meaning."""
    lock_owner(db, new)
    used = tables.idempotency_keys
    db.execute(delete(used).where(used.c.owner == old, used.c.name.in_(select(used.c.name).filter_by(owner=new))))
    for table in (tables.checks, tables.jobs, used):
        db.execute(update(table).filter_by(owner=old).values(owner=new))
