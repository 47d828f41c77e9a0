"""Copy every row from one database to another. Each may be SQLite or PostgreSQL."""

import hashlib
from collections.abc import AsyncIterator, Sequence
from typing import Any

from sqlalchemy import Row, Table, func, select, text
from sqlalchemy.ext.asyncio import AsyncConnection

from turnkeeper.store.connection.database import Database
from turnkeeper.store.tables import metadata
from turnkeeper_rules.refusal import Refused

from .migrate import as_upgraded, migrate

_BATCH = 1000


async def copy(source: Database, destination: Database) -> dict[str, int]:
    """Copy a snapshot of `source` in one verified transaction. Return each table's row count."""
    async with as_upgraded(source) as current:
        await migrate(destination)
        async with destination.writing() as new, current.reading(snapshot=True) as old:
            for table in metadata.sorted_tables:
                if (await new.execute(select(table).limit(1))).first():
                    raise Refused(f"{destination} already holds games. Copy to an empty database.")
            return {each.name: await _copy_table(each, old, new) for each in metadata.sorted_tables}


async def batches(connection: AsyncConnection, table: Table) -> AsyncIterator[Sequence[Row[Any]]]:
    """Yield a table's rows in batches, so that they are never all in memory. No secret is read."""
    columns = (column for column in table.c if not column.info.get("secret"))
    async with connection.stream(select(*columns)) as result:
        async for batch in result.partitions(_BATCH):
            yield batch


async def _copy_table(table: Table, old: AsyncConnection, new: AsyncConnection) -> int:
    count = digest = 0
    async for batch in batches(old, table):
        await new.execute(table.insert(), [row._asdict() for row in batch])
        count, digest = count + len(batch), digest + _digest(batch)
    if sum([_digest(batch) async for batch in batches(new, table)]) != digest:
        raise Refused(f"The copy of the {table.name} table read back wrong, so nothing was kept.")
    if table.autoincrement_column is not None and (last := await _last_id(old, table)):
        await _set_last_id(new, table, last)
    return count


def _digest(rows: Sequence[Row[Any]]) -> int:
    """Sum the rows' hashes. A sum ignores row order, which differs between databases."""
    return sum(int.from_bytes(hashlib.sha256(repr(tuple(row)).encode()).digest()) for row in rows)


async def _last_id(connection: AsyncConnection, table: Table) -> int | None:
    """Return the highest id ever given out. Old buttons may still name one whose row is gone."""
    if connection.dialect.name == "sqlite":
        query = text("SELECT seq FROM sqlite_sequence WHERE name = :name")
        given = await connection.scalar(query, {"name": table.name})
    else:
        given = await connection.scalar(select(func.pg_sequence_last_value(_sequence(table))))
    highest = await connection.scalar(select(func.max(table.autoincrement_column)))
    return max(filter(None, (given, highest)), default=None)


async def _set_last_id(connection: AsyncConnection, table: Table, last: int) -> None:
    """Make the table's new ids start after `last`."""
    if connection.dialect.name == "sqlite":
        counter = {"name": table.name, "last": last}
        await connection.execute(text("DELETE FROM sqlite_sequence WHERE name = :name"), counter)
        await connection.execute(text("INSERT INTO sqlite_sequence VALUES (:name, :last)"), counter)
    else:
        await connection.execute(select(func.setval(_sequence(table), last)))


def _sequence(table: Table) -> Any:
    assert table.autoincrement_column is not None
    return func.pg_get_serial_sequence(table.name, table.autoincrement_column.name)
