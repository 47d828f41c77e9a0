"""What a player has proposed, and the others have yet to agree to."""

import sqlalchemy as sa
from alembic import op

revision = "0010"
down_revision = "0009"


def upgrade() -> None:
    op.create_table(
        "proposals",
        sa.Column("id", sa.Text, nullable=False),
        sa.Column("revision", sa.Text, nullable=False),
        sa.Column("document", sa.Text, nullable=False),
        sa.Column("campaign_id", sa.Text, nullable=False),
        sa.Column("channel_id", sa.BigInteger, nullable=False),
        sa.Column("wake_at", sa.BigInteger),
        sa.PrimaryKeyConstraint("id", name="pk_proposals"),
        sa.ForeignKeyConstraint(
            ["campaign_id"], ["campaigns.id"], name="fk_proposals_campaign_id", ondelete="CASCADE"
        ),
        sa.UniqueConstraint(
            "campaign_id", "channel_id", name="uq_proposals_campaign_id_channel_id"
        ),
    )
    op.create_index("ix_proposals_wake_at", "proposals", ["wake_at"])
