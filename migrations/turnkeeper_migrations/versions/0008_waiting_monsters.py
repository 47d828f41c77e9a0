"""The map on which a monster waits between fights."""

import sqlalchemy as sa
from alembic import op

revision = "0008"
down_revision = "0007"


def upgrade() -> None:
    op.add_column("characters", sa.Column("map_id", sa.Text))
    op.create_index("ix_characters_map_id", "characters", ["map_id"])
