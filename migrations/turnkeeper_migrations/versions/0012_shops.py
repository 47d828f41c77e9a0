"""A campaign's price list."""

import sqlalchemy as sa
from alembic import op

revision = "0012"
down_revision = "0011"


def upgrade() -> None:
    op.create_table(
        "shops",
        sa.Column("id", sa.Text, nullable=False),
        sa.Column("revision", sa.Text, nullable=False),
        sa.Column("document", sa.Text, nullable=False),
        sa.Column("campaign_id", sa.Text, nullable=False),
        sa.PrimaryKeyConstraint("id", name="pk_shops"),
        sa.ForeignKeyConstraint(
            ["campaign_id"], ["campaigns.id"], name="fk_shops_campaign_id", ondelete="CASCADE"
        ),
    )
    op.create_index("ix_shops_campaign_id", "shops", ["campaign_id"])
