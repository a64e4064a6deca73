"""Each check keeps its claim and its effort, and may be a revision of another."""

import msgspec
import sqlalchemy as sa
from alembic import op

revision, down_revision = "4", "3"

_BATCH = 200


def upgrade() -> None:
    summaries = op.create_table(
        "summaries",
        sa.Column("check_id", sa.Text, sa.ForeignKey("checks.id", ondelete="CASCADE"), primary_key=True),
        sa.Column("claim", sa.LargeBinary, nullable=False),
        sa.Column("effort", sa.Text, nullable=False),
        sa.Column("parent", sa.Text),
    )
    op.create_index("summaries_by_parent", "summaries", ["parent"])
    db = op.get_bind()
    checks = db.execute(sa.text("SELECT id, fast FROM checks WHERE extracts = 0")).all()
    for start in range(0, len(checks), _BATCH):
        op.bulk_insert(summaries, [_summary(db, *row) for row in checks[start : start + _BATCH]])


def _summary(db: sa.Connection, check: str, fast: int) -> dict[str, object]:
    """An ended check no longer has its request, so of its effort there is only whether it had a fast slot."""
    if body := db.scalar(sa.text("SELECT body FROM orders WHERE check_id = :id"), {"id": check}):
        known = msgspec.msgpack.decode(body)
    else:
        known = msgspec.json.decode(db.scalar(sa.text("SELECT json FROM results WHERE check_id = :id"), {"id": check}))
    effort = known.get("effort", "fast" if fast else "standard")
    return {"check_id": check, "claim": known["claim"].encode(), "effort": effort}
