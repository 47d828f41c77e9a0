"""Sending the few statements that every command needs in one call to SQLite's driver.

aiosqlite runs each call in a thread. SQLAlchemy makes three or four calls for a statement, which
takes several times as long as the statement does. Values are not converted: use plain columns.
"""

import sqlite3
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import cache
from typing import Any, cast

import aiosqlite
from sqlalchemy import CompoundSelect, Delete, Insert, Select, Update
from sqlalchemy.dialects import sqlite
from sqlalchemy.exc import DBAPIError
from sqlalchemy.ext.asyncio import AsyncConnection

Values = Mapping[str, object]
Query = CompoundSelect[*tuple[Any, ...]] | Select[*tuple[Any, ...]]
Change = Insert | Update | Delete

_BEGIN = "BEGIN IMMEDIATE"


async def begin_writing(connection: AsyncConnection) -> None:
    """Begin a transaction that takes SQLite's write lock at once, so that no update is lost."""
    await connection.begin()
    if driver := _driver(connection):
        with _as_sqlalchemy_errors(_BEGIN):
            await driver.execute_fetchall(_BEGIN)


async def fetch(connection: AsyncConnection, query: Query, values: Values) -> list[Sequence[Any]]:
    if (driver := _driver(connection)) is None:
        return list(await connection.execute(query, values))
    sql, fixed = _compiled(query)
    with _as_sqlalchemy_errors(sql):
        return list(await driver.execute_fetchall(sql, {**fixed, **values}))


async def execute(connection: AsyncConnection, change: Change, rows: Sequence[Values]) -> None:
    """Run a statement for each row. They all have the same keys."""
    if (driver := _driver(connection)) is None:
        await connection.execute(change, rows)
        return
    sql, fixed = _compiled(change, *rows[0])
    with _as_sqlalchemy_errors(sql):
        if len(rows) == 1:  # This way there is no cursor, which takes a second call to close.
            await driver.execute_fetchall(sql, {**fixed, **rows[0]})
        else:
            cursor = await driver.executemany(sql, [{**fixed, **row} for row in rows])
            await cursor.close()


async def insert(connection: AsyncConnection, statement: Insert, row: Values) -> int:
    """Insert a row, and return the id that the database gave it."""
    if (driver := _driver(connection)) is None:
        key: Any = (await connection.execute(statement, row)).inserted_primary_key
    else:
        sql, _ = _compiled(statement, *row)
        with _as_sqlalchemy_errors(sql):
            key = await driver.execute_insert(sql, row)
    return int(key[0])


def _driver(connection: AsyncConnection) -> aiosqlite.Connection | None:
    if connection.dialect.name != "sqlite" or connection.sync_connection is None:
        return None
    return cast(aiosqlite.Connection, connection.sync_connection.connection.driver_connection)


@cache
def _compiled(statement: Query | Change, *keys: str) -> tuple[str, Values]:
    """Return the SQL, and the values that the statement itself holds."""
    compiled = statement.compile(dialect=sqlite.dialect(paramstyle="named"), column_keys=keys)
    return str(compiled), compiled.params


@contextmanager
def _as_sqlalchemy_errors(sql: str) -> Iterator[None]:
    try:
        yield
    except sqlite3.Error as error:
        raise DBAPIError.instance(sql, None, error, sqlite3.Error) from error
