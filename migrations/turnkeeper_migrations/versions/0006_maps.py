"""Maps, what stands on them, and the pictures under them."""

import sqlalchemy as sa
from alembic import op
from sqlalchemy.schema import SchemaItem

revision = "0006"
down_revision = "0005"


def upgrade() -> None:
    _create(
        "maps",
        *_document(),
        sa.Column("channel_id", sa.BigInteger),
        sa.UniqueConstraint("campaign_id", "channel_id", name="uq_maps_campaign_id_channel_id"),
    )
    _create("boards", *_document(), sa.Column("map_id", sa.Text, nullable=False))
    _create("backgrounds", sa.Column("jpeg", sa.LargeBinary, nullable=False))
    op.create_index("ix_boards_campaign_id", "boards", ["campaign_id"])
    op.create_index("ix_boards_map_id", "boards", ["map_id"])
    op.create_index("ix_backgrounds_campaign_id", "backgrounds", ["campaign_id"])


def _document() -> list[SchemaItem]:
    return [sa.Column(name, sa.Text, nullable=False) for name in ("revision", "document")]


def _create(table: str, *parts: SchemaItem) -> None:
    op.create_table(
        table,
        sa.Column("id", sa.Text, nullable=False),
        sa.Column("campaign_id", sa.Text, nullable=False),
        *parts,
        sa.PrimaryKeyConstraint("id", name=f"pk_{table}"),
        sa.ForeignKeyConstraint(
            ["campaign_id"], ["campaigns.id"], name=f"fk_{table}_campaign_id", ondelete="CASCADE"
        ),
    )
