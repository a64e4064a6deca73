"""What several replicas need: who holds each check, who waits for it, where its record is, and each key's rate."""

import msgspec
import sqlalchemy as sa
from alembic import op

revision, down_revision = "2", "1"


def upgrade() -> None:
    op.add_column("checks", sa.Column("fast", sa.Integer, nullable=False, server_default="0"))
    op.add_column("checks", sa.Column("replica", sa.Text))
    op.add_column("checks", sa.Column("saved", sa.Text))
    op.create_table("owners", sa.Column("name", sa.Text, primary_key=True))
    op.create_table("discarded", sa.Column("check_id", sa.Text, primary_key=True))
    op.create_table("rates", sa.Column("owner", sa.Text, primary_key=True), sa.Column("due", sa.Double, nullable=False))
    op.create_table(
        "replicas", sa.Column("id", sa.Text, primary_key=True), sa.Column("beats", sa.BigInteger, nullable=False)
    )
    op.create_table(
        "waiters",
        sa.Column("id", sa.Text, primary_key=True),
        sa.Column("check_id", sa.Text, sa.ForeignKey("checks.id", ondelete="CASCADE"), nullable=False),
        sa.Column("replica", sa.Text, nullable=False),
    )
    op.create_index("waiters_by_check", "waiters", ["check_id"])
    op.create_index("checks_by_age", "checks", ["owner", "created"])
    op.execute("CREATE INDEX open_checks ON checks (replica, owner, fast, created) WHERE ended IS NULL")
    if op.get_bind().dialect.name == "sqlite":
        _carry_over()


def _carry_over() -> None:
    """Only SQLite has rows of format 1. What had not ended is left to a replica that will be found lost."""
    op.execute("DROP VIEW IF EXISTS awaited")
    op.execute("INSERT INTO owners SELECT owner FROM checks UNION SELECT owner FROM jobs")
    op.execute("UPDATE items SET claim = CAST(claim AS BLOB)")
    op.execute("UPDATE checks SET replica = 'format 1' WHERE ended IS NULL")
    db = op.get_bind()
    for check, body in db.execute(sa.text("SELECT check_id, body FROM orders")):
        if msgspec.msgpack.decode(body).get("effort") == "fast":
            db.execute(sa.text("UPDATE checks SET fast = 1 WHERE id = :id"), {"id": check})
