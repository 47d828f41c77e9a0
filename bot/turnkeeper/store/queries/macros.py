"""Queries for a person's macros, recent rolls and long rolls (those too long for a button's id)."""

from hashlib import blake2b

from sqlalchemy import BigInteger, Table, bindparam, func, select
from sqlalchemy.dialects import postgresql, sqlite
from sqlalchemy.ext.asyncio import AsyncConnection

from turnkeeper.store.tables import long_rolls, macros, recent_rolls

RECENT_ROLLS = 25
LONG_ROLLS = 200

_USER = bindparam("user", type_=BigInteger)
_MACROS = select(macros.c.name, macros.c.dice).where(macros.c.user_id == _USER)
_RECENT = (
    select(recent_rolls.c.dice)
    .where(recent_rolls.c.user_id == _USER)
    .order_by(recent_rolls.c.serial.desc())
)


async def saved(connection: AsyncConnection, user_id: int) -> dict[str, str]:
    """Return a person's macros as a mapping from name to dice, sorted by name."""
    rows = await connection.execute(_MACROS, {"user": user_id})
    return dict(sorted((name, dice) for name, dice in rows))


async def save(connection: AsyncConnection, user_id: int, name: str, dice: str) -> None:
    """Save a macro, replacing any of the same name."""
    await _upsert(connection, macros, user_id, name, dice=dice)


async def delete(connection: AsyncConnection, user_id: int, name: str) -> None:
    await connection.execute(macros.delete().filter_by(user_id=user_id, name=name))


async def recent(connection: AsyncConnection, user_id: int) -> list[str]:
    """Return a person's recent rolls, newest first."""
    return list(await connection.scalars(_RECENT, {"user": user_id}))


async def remember(connection: AsyncConnection, user_id: int, dice: str) -> None:
    """Add a roll to a person's recent rolls, keeping the newest `RECENT_ROLLS`."""
    await _add_newest(connection, recent_rolls, user_id, dice, RECENT_ROLLS)


async def keep_long(connection: AsyncConnection, user_id: int, dice: str) -> str:
    """Store a long roll and return its short name. A person keeps their newest `LONG_ROLLS`."""
    return await _add_newest(connection, long_rolls, user_id, dice, LONG_ROLLS)


async def find_long(connection: AsyncConnection, name: str) -> str | None:
    """Return the long roll stored under a name, whoever stored it, or None."""
    query = select(long_rolls.c.dice).filter_by(name=name).limit(1)
    dice: str | None = await connection.scalar(query)
    return dice


async def forget(connection: AsyncConnection, user_id: int) -> None:
    """Remove a person's macros and every roll kept for them."""
    for table in (macros, recent_rolls, long_rolls):
        await connection.execute(table.delete().filter_by(user_id=user_id))


async def _add_newest(
    connection: AsyncConnection, table: Table, user_id: int, dice: str, limit: int
) -> str:
    """Store a roll as a person's newest, delete any beyond `limit`, and return its name."""
    name, mine = blake2b(dice.encode(), digest_size=16).hexdigest(), table.c.user_id == user_id
    newest = await connection.scalar(select(func.max(table.c.serial)).where(mine)) or 0
    await _upsert(connection, table, user_id, name, dice=dice, serial=newest + 1)
    kept = select(table.c.name).where(mine).order_by(table.c.serial.desc()).limit(limit)
    await connection.execute(table.delete().where(mine, table.c.name.not_in(kept.correlate(None))))
    return name


async def _upsert(
    connection: AsyncConnection, table: Table, user_id: int, name: str, **values: object
) -> None:
    insert = sqlite.insert if connection.dialect.name == "sqlite" else postgresql.insert
    row = insert(table).values(user_id=user_id, name=name, **values)
    await connection.execute(
        row.on_conflict_do_update(index_elements=table.primary_key, set_=values)
    )
