"""The token with which to ask Discord, after a crash, whether a step's reply arrived."""

import sqlalchemy as sa
from alembic import op

revision = "0013"
down_revision = "0012"


def upgrade() -> None:
    op.add_column("steps", sa.Column("reply_token", sa.Text))
