"""The checks that a GM has asked for, and that still wait for rolls."""

import sqlalchemy as sa
from alembic import op

revision = "0004"
down_revision = "0003"


def upgrade() -> None:
    op.create_table(
        "asks",
        sa.Column("id", sa.Text, nullable=False),
        sa.Column("revision", sa.Text, nullable=False),
        sa.Column("document", sa.Text, nullable=False),
        sa.Column("campaign_id", sa.Text, nullable=False),
        sa.Column("channel_id", sa.BigInteger, nullable=False),
        sa.Column("clock", sa.Text),
        sa.Column("wake_at", sa.BigInteger),
        sa.PrimaryKeyConstraint("id", name="pk_asks"),
        sa.ForeignKeyConstraint(
            ["campaign_id"], ["campaigns.id"], name="fk_asks_campaign_id", ondelete="CASCADE"
        ),
    )
    op.create_index("ix_asks_campaign_id", "asks", ["campaign_id"])
    op.create_index("ix_asks_wake_at", "asks", ["wake_at"])
