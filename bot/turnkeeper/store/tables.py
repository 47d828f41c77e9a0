"""The schema. Values that queries look up are columns; the rest is one versioned JSON document.

Discord user ids are never in a document, so /forget-me can find them all. Times are Unix seconds.
"""

from typing import Any

from sqlalchemy import (
    BigInteger,
    Boolean,
    Column,
    ForeignKey,
    Index,
    Integer,
    LargeBinary,
    MetaData,
    PrimaryKeyConstraint,
    Table,
    Text,
    UniqueConstraint,
    text,
)
from sqlalchemy.schema import SchemaItem

metadata = MetaData(
    naming_convention={
        "pk": "pk_%(table_name)s",
        "fk": "fk_%(table_name)s_%(column_0_name)s",
        "uq": "uq_%(table_name)s_%(column_0_N_name)s",
        "ix": "ix_%(table_name)s_%(column_0_N_name)s",
    }
)


def _record_table(name: str, *lookups: SchemaItem) -> Table:
    """Define a table whose rows undo can restore. `revision` changes with every write."""
    return Table(
        name,
        metadata,
        Column("id", Text, primary_key=True),
        Column("revision", Text, nullable=False),
        Column("document", Text, nullable=False),
        *lookups,
    )


def _campaign_id(*, index: bool = False) -> Column[str]:
    owner = ForeignKey("campaigns.id", ondelete="CASCADE")
    return Column("campaign_id", Text, owner, nullable=False, index=index)


def _partial_index(condition: str) -> dict[str, Any]:
    """Return the arguments that limit an index to the rows that meet `condition`."""
    return {"sqlite_where": text(condition), "postgresql_where": text(condition)}


campaigns = _record_table(
    "campaigns",
    Column("guild_id", BigInteger, nullable=False, index=True),
    # "import" or "deletion", while its log is written or erased in batches. Nobody can see it then.
    Column("unfinished", Text),
    Index("ix_campaigns_unfinished", "unfinished", **_partial_index("unfinished IS NOT NULL")),
)

channels = _record_table(
    "channels",
    _campaign_id(index=True),
    Column("channel_id", BigInteger, nullable=False, unique=True),
)

members = _record_table(
    "members",
    _campaign_id(),
    Column("user_id", BigInteger, index=True),
    UniqueConstraint("campaign_id", "user_id"),
)

encounters = _record_table(
    "encounters",
    _campaign_id(),
    Column("channel_id", BigInteger, index=True),
    # The turn timer. It is outside the document because undo never restores it.
    Column("clock", Text),
    Column("wake_at", BigInteger, index=True),
    UniqueConstraint("campaign_id", "channel_id"),
)

asks = _record_table(
    "asks",
    _campaign_id(index=True),
    Column("channel_id", BigInteger, nullable=False),
    # A timer, like a fight's.
    Column("clock", Text),
    Column("wake_at", BigInteger, index=True),
)

proposals = _record_table(
    "proposals",
    _campaign_id(),
    Column("channel_id", BigInteger, nullable=False),
    Column("wake_at", BigInteger, index=True),
    UniqueConstraint("campaign_id", "channel_id"),
)

characters = _record_table(
    "characters",
    _campaign_id(),
    Column(
        "encounter_id",
        Text,
        ForeignKey("encounters.id", deferrable=True, initially="DEFERRED"),
        index=True,
    ),
    Column("member_id", Text, index=True),
    # Null for monsters and retired characters, so that others can use their names.
    Column("roster_name", Text),
    Column("map_id", Text, index=True),
    UniqueConstraint("campaign_id", "roster_name"),
)

piles = _record_table(
    "piles",
    _campaign_id(),
    Column("channel_id", BigInteger),
    UniqueConstraint("campaign_id", "channel_id"),
)

maps = _record_table(
    "maps",
    _campaign_id(),
    Column("channel_id", BigInteger),
    UniqueConstraint("campaign_id", "channel_id"),
)
boards = _record_table(
    "boards", _campaign_id(index=True), Column("map_id", Text, nullable=False, index=True)
)
# The pictures under maps. They are no records, so that no snapshot holds one.
backgrounds = Table(
    "backgrounds",
    metadata,
    Column("id", Text, primary_key=True),
    _campaign_id(index=True),
    Column("jpeg", LargeBinary, nullable=False),
)
bestiary = _record_table(
    "bestiary",
    _campaign_id(),
    Column("folded_name", Text, nullable=False),
    UniqueConstraint("campaign_id", "folded_name"),
)

random_tables = _record_table(
    "random_tables",
    _campaign_id(),
    Column("folded_name", Text, nullable=False),
    UniqueConstraint("campaign_id", "folded_name"),
)

homebrew = _record_table(
    "homebrew", _campaign_id(), Index("ix_homebrew_campaign_id", "campaign_id")
)

shops = _record_table("shops", _campaign_id(), Index("ix_shops_campaign_id", "campaign_id"))

steps = Table(
    "steps",
    metadata,
    Column("id", BigInteger().with_variant(Integer, "sqlite"), primary_key=True),
    _campaign_id(),
    Column("channel_id", BigInteger, nullable=False),
    Column("member_id", Text),
    Column("interaction_id", BigInteger, unique=True),
    Column("at", BigInteger, nullable=False),
    Column("kind", Text, nullable=False),
    Column("story", Text, nullable=False),
    Column("undone", Boolean, nullable=False),
    Column("message_id", BigInteger),
    # The outbox. A report's last step has `tell_at`, the time to announce it, until it has
    # been announced. The announcement starts at the step whose id is `tell_from`.
    Column("tell_at", BigInteger),
    Column("tell_from", BigInteger),
    Column("attempts", Integer, nullable=False),
    # The interaction's token, for as long as the step has no receipt. No copy or backup has it.
    Column("reply_token", Text, info={"secret": True}),
    Index("ix_steps_log", "campaign_id", "channel_id", "id"),
    Index("ix_steps_campaign_id_id", "campaign_id", "id"),
    Index("ix_steps_untold", "tell_at", **_partial_index("tell_at IS NOT NULL")),
    sqlite_autoincrement=True,  # Old buttons name steps, so an id is never used again.
)

# Apart from the steps, so that the space of those which undo no longer reaches is used again.
snapshots = Table(
    "snapshots",
    metadata,
    _campaign_id(),
    Column("channel_id", BigInteger, nullable=False),
    Column("step_id", BigInteger, nullable=False),
    Column("of_map", Boolean, nullable=False),
    Column("packed", LargeBinary, nullable=False),
    PrimaryKeyConstraint("campaign_id", "channel_id", "step_id"),
)


def _personal_table(name: str, *columns: SchemaItem) -> Table:
    """Define a table of dice texts that belong to a person, and not to any server."""
    return Table(
        name,
        metadata,
        Column("user_id", BigInteger, primary_key=True),
        Column("name", Text, primary_key=True),
        Column("dice", Text, nullable=False),
        *columns,
    )


macros = _personal_table("macros")
recent_rolls = _personal_table("recent_rolls", Column("serial", BigInteger, nullable=False))
# Rolls too long to fit in the id of the button that offers them.
long_rolls = _personal_table(
    "long_rolls", Column("serial", BigInteger, nullable=False), Index("ix_long_rolls_name", "name")
)
