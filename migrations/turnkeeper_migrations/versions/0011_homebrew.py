"""A campaign's own spells and features."""

import sqlalchemy as sa
from alembic import op

revision = "0011"
down_revision = "0010"


def upgrade() -> None:
    op.create_table(
        "homebrew",
        sa.Column("id", sa.Text, nullable=False),
        sa.Column("revision", sa.Text, nullable=False),
        sa.Column("document", sa.Text, nullable=False),
        sa.Column("campaign_id", sa.Text, nullable=False),
        sa.PrimaryKeyConstraint("id", name="pk_homebrew"),
        sa.ForeignKeyConstraint(
            ["campaign_id"], ["campaigns.id"], name="fk_homebrew_campaign_id", ondelete="CASCADE"
        ),
    )
    op.create_index("ix_homebrew_campaign_id", "homebrew", ["campaign_id"])
