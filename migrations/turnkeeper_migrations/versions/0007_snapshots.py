"""Compressed snapshots in a table of their own, and campaigns that are out of sight."""

import zlib

import sqlalchemy as sa
from alembic import op

revision = "0007"
down_revision = "0006"

_BATCH = 200
_OLD = sa.text(
    "SELECT campaign_id, channel_id, id, snapshots FROM steps "
    "WHERE snapshots IS NOT NULL AND id > :after ORDER BY id LIMIT :batch"
)


def upgrade() -> None:
    op.add_column("campaigns", sa.Column("unfinished", sa.Text))
    only = sa.text("unfinished IS NOT NULL")
    op.create_index(
        "ix_campaigns_unfinished",
        "campaigns",
        ["unfinished"],
        sqlite_where=only,
        postgresql_where=only,
    )
    _move_snapshots(_create_table())
    op.drop_index("ix_steps_undoable", "steps")
    _drop_column()
    op.create_index("ix_steps_campaign_id_id", "steps", ["campaign_id", "id"])


def _create_table() -> sa.Table:
    return op.create_table(
        "snapshots",
        sa.Column("campaign_id", sa.Text, nullable=False),
        sa.Column("channel_id", sa.BigInteger, nullable=False),
        sa.Column("step_id", sa.BigInteger, nullable=False),
        sa.Column("of_map", sa.Boolean, nullable=False),
        sa.Column("packed", sa.LargeBinary, nullable=False),
        sa.PrimaryKeyConstraint("campaign_id", "channel_id", "step_id", name="pk_snapshots"),
        sa.ForeignKeyConstraint(
            ["campaign_id"], ["campaigns.id"], name="fk_snapshots_campaign_id", ondelete="CASCADE"
        ),
    )


def _move_snapshots(table: sa.Table) -> None:
    connection, after = op.get_bind(), 0
    while rows := connection.execute(_OLD, {"after": after, "batch": _BATCH}).all():
        moved = [
            {
                "campaign_id": row.campaign_id,
                "channel_id": row.channel_id,
                "step_id": row.id,
                "of_map": '"table":"maps"' in row.snapshots,
                "packed": zlib.compress(row.snapshots.encode()),
            }
            for row in rows
        ]
        connection.execute(table.insert(), moved)
        after = rows[-1].id


def _drop_column() -> None:
    connection = op.get_bind()
    if connection.dialect.name != "sqlite":
        op.drop_column("steps", "snapshots")
        return
    # Rebuilding the table packs its rows, but forgets the highest id that was ever given out.
    last = connection.scalar(sa.text("SELECT seq FROM sqlite_sequence WHERE name = 'steps'"))
    with op.batch_alter_table("steps", table_kwargs={"sqlite_autoincrement": True}) as steps:
        steps.drop_column("snapshots")
    op.execute("DELETE FROM sqlite_sequence WHERE name = 'steps'")
    connection.execute(
        sa.text("INSERT INTO sqlite_sequence VALUES ('steps', :last)"), {"last": last or 0}
    )
