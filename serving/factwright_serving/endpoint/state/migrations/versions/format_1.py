"""Checks, jobs and idempotency keys, as release 0.3 kept them in SQLite."""

import sqlalchemy as sa
from alembic import op

revision, down_revision = "1", None


def upgrade() -> None:
    if sa.inspect(op.get_bind()).has_table("tickets"):  # that release made these without Alembic
        return
    op.create_table(
        "checks",
        sa.Column("id", sa.Text, primary_key=True),
        sa.Column("owner", sa.Text, nullable=False),
        sa.Column("fingerprint", sa.Text, nullable=False),
        sa.Column("deadline", sa.Double),
        sa.Column("setup", sa.Text, nullable=False),
        sa.Column("status", sa.Text, nullable=False),
        sa.Column("crashes", sa.Integer, nullable=False),
        sa.Column("created", sa.Double, nullable=False),
        sa.Column("ended", sa.Double),
        sa.Column("record", sa.Text),
    )
    for table, content in (("orders", "body"), ("results", "json")):
        op.create_table(
            table,
            sa.Column("check_id", sa.Text, sa.ForeignKey("checks.id", ondelete="CASCADE"), primary_key=True),
            sa.Column(content, sa.LargeBinary, nullable=False),
        )
    op.create_table(
        "jobs",
        sa.Column("id", sa.Text, primary_key=True),
        sa.Column("owner", sa.Text, nullable=False),
        sa.Column("created", sa.Double, nullable=False),
        sa.Column("cancelled", sa.Integer, nullable=False),
        sa.Column("ended", sa.Double),
    )
    op.create_table(
        "items",
        sa.Column("job", sa.Text, sa.ForeignKey("jobs.id", ondelete="CASCADE"), primary_key=True),
        sa.Column("position", sa.Integer, primary_key=True),
        sa.Column("check_id", sa.Text, nullable=False),
        sa.Column("claim", sa.LargeBinary, nullable=False),
        sa.Column("turn", sa.Integer),
    )
    op.create_table(
        "tickets",
        sa.Column("owner", sa.Text, primary_key=True),
        sa.Column("name", sa.Text, primary_key=True),
        sa.Column("request", sa.Text, nullable=False),
        sa.Column("check_id", sa.Text, sa.ForeignKey("checks.id", ondelete="CASCADE")),
        sa.Column("job", sa.Text, sa.ForeignKey("jobs.id", ondelete="CASCADE")),
    )
    op.create_index("checks_by_question", "checks", ["owner", "fingerprint"])
    op.create_index("checks_by_status", "checks", ["status", "owner"])
    op.create_index("items_by_check", "items", ["check_id"])
    op.create_index("tickets_by_check", "tickets", ["check_id"])
    op.create_index("tickets_by_job", "tickets", ["job"])
    op.execute("CREATE INDEX open_jobs ON jobs (owner) WHERE ended IS NULL")
