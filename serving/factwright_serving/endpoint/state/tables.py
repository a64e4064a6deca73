"""The database's tables as they are today. A change here needs a file in `migrations/versions/`."""

import secrets

from sqlalchemy import BigInteger, Column, Double, ForeignKey, Integer, LargeBinary, MetaData, Table, Text

metadata = MetaData()

owners = Table("owners", metadata, Column("name", Text, primary_key=True))
"""Whoever changes an owner's checks or jobs first locks that owner's row."""

checks = Table(
    "checks",
    metadata,
    Column("id", Text, primary_key=True),
    Column("owner", Text, nullable=False),
    Column("fingerprint", Text, nullable=False),
    Column("deadline", Double),
    Column("setup", Text, nullable=False),
    Column("status", Text, nullable=False),
    Column("crashes", Integer, nullable=False),
    Column("created", Double, nullable=False),
    Column("ended", Double),
    Column("record", Text),
    Column("fast", Integer, nullable=False),
    Column("replica", Text),
    Column("saved", Text),
    Column("extracts", Integer, nullable=False),
)
"""Finding an input's claims is queued, held and kept as a check is. Its result is an `Extraction`, and `extracts` is
the number of claims that it stands for in the backlog; for a check, that is 0."""
requests = Table(
    "orders",
    metadata,
    Column("check_id", Text, ForeignKey(checks.c.id, ondelete="CASCADE"), primary_key=True),
    Column("body", LargeBinary, nullable=False),
)
"""What was asked, until its check has ended. An input stays, since more of its claims may be checked."""
results = Table(
    "results",
    metadata,
    Column("check_id", Text, ForeignKey(checks.c.id, ondelete="CASCADE"), primary_key=True),
    Column("json", LargeBinary, nullable=False),
)
summaries = Table(
    "summaries",
    metadata,
    Column("check_id", Text, ForeignKey(checks.c.id, ondelete="CASCADE"), primary_key=True),
    Column("claim", LargeBinary, nullable=False),
    Column("effort", Text, nullable=False),
    Column("parent", Text),  # the check that it revises, which may have expired
)
"""What is kept of a check's request, to list it, search for it and repeat it."""
waiters = Table(
    "waiters",
    metadata,
    Column("id", Text, primary_key=True),
    Column("check_id", Text, ForeignKey(checks.c.id, ondelete="CASCADE"), nullable=False),
    Column("replica", Text, nullable=False),
)
"""The requests that are open for a check, and the replica that each came to."""
discarded = Table("discarded", metadata, Column("check_id", Text, primary_key=True))
"""Checks that are gone, and whose folders are yet to be removed. No other folder ever is."""

jobs = Table(
    "jobs",
    metadata,
    Column("id", Text, primary_key=True),
    Column("owner", Text, nullable=False),
    Column("created", Double, nullable=False),
    Column("cancelled", Integer, nullable=False),
    Column("ended", Double),
)
items = Table(
    "items",
    metadata,
    Column("job", Text, ForeignKey(jobs.c.id, ondelete="CASCADE"), primary_key=True),
    Column(
        "position", Integer, primary_key=True
    ),  # for an input, -1 is its extraction and the rest its claims' numbers
    Column("check_id", Text, nullable=False),
    Column("claim", LargeBinary, nullable=False),  # PostgreSQL's text cannot hold every character
    Column("turn", Integer),  # its place among the job's results, once it has one
)
idempotency_keys = Table(
    "tickets",
    metadata,
    Column("owner", Text, primary_key=True),
    Column("name", Text, primary_key=True),
    Column("request", Text, nullable=False),
    Column("check_id", Text, ForeignKey(checks.c.id, ondelete="CASCADE")),
    Column("job", Text, ForeignKey(jobs.c.id, ondelete="CASCADE")),
)

rates = Table("rates", metadata, Column("owner", Text, primary_key=True), Column("due", Double, nullable=False))
replicas = Table(
    "replicas", metadata, Column("id", Text, primary_key=True), Column("beats", BigInteger, nullable=False)
)


def new_id() -> str:
    return secrets.token_hex(12)
