"""A job may begin by finding the claims in an input."""

import sqlalchemy as sa
from alembic import op

revision, down_revision = "3", "2"


def upgrade() -> None:
    op.add_column("checks", sa.Column("extracts", sa.Integer, nullable=False, server_default="0"))
