"""The GM's random tables."""

import sqlalchemy as sa
from alembic import op

revision = "0005"
down_revision = "0004"


def upgrade() -> None:
    op.create_table(
        "random_tables",
        sa.Column("id", sa.Text, nullable=False),
        sa.Column("revision", sa.Text, nullable=False),
        sa.Column("document", sa.Text, nullable=False),
        sa.Column("campaign_id", sa.Text, nullable=False),
        sa.Column("folded_name", sa.Text, nullable=False),
        sa.PrimaryKeyConstraint("id", name="pk_random_tables"),
        sa.ForeignKeyConstraint(
            ["campaign_id"],
            ["campaigns.id"],
            name="fk_random_tables_campaign_id",
            ondelete="CASCADE",
        ),
        sa.UniqueConstraint(
            "campaign_id", "folded_name", name="uq_random_tables_campaign_id_folded_name"
        ),
    )
