"""A pile may wait for a channel."""

import sqlalchemy as sa
from alembic import op

revision = "0009"
down_revision = "0008"


def upgrade() -> None:
    with op.batch_alter_table("piles") as piles:
        piles.alter_column("channel_id", existing_type=sa.BigInteger, nullable=True)
