"""Looking a database over, without changing it."""

import zlib
from collections.abc import AsyncIterator, Mapping
from dataclasses import dataclass, field
from typing import Any

from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from sqlalchemy import Connection, Row, Table, false
from sqlalchemy.ext.asyncio import AsyncConnection

from turnkeeper.store import documents, tables
from turnkeeper.store.connection.database import Database
from turnkeeper.store.queries import snapshots, steps
from turnkeeper.store.unit_of_work import TIMER
from turnkeeper_rules.catalog import RULESETS

from .copy import batches


@dataclass
class Findings:
    rows: int = 0
    problems: list[str] = field(default_factory=list)


async def require_writable(database: Database) -> None:
    async with database.writing() as connection:
        await connection.execute(tables.steps.update().where(false()).values(attempts=0))


async def damage(connection: AsyncConnection, *, quick: bool = False) -> list[str]:
    """What SQLite finds wrong with its file. PostgreSQL looks after its own."""
    if connection.dialect.name != "sqlite":
        return []
    check = await connection.exec_driver_sql(f"PRAGMA {'quick' if quick else 'integrity'}_check")
    found = [line for line in check.scalars() if line != "ok"]
    if not found and not quick:
        orphans = await connection.exec_driver_sql("PRAGMA foreign_key_check")
        found = [f"A row of {each.table} has lost its row of {each.parent}" for each in orphans]
    return found


def schema_differences(connection: Connection) -> list[Any]:
    """How the tables that are there differ from those that the code expects."""
    ours = {"include_name": lambda name, kind, _: kind != "table" or name in tables.metadata.tables}
    return list(
        compare_metadata(MigrationContext.configure(connection, opts=ours), tables.metadata)
    )


async def examine(database: Database) -> Findings:
    """Check the file and the tables, and read every stored document as the bot would."""
    async with database.reading(snapshot=True) as connection:
        findings = Findings(problems=await damage(connection))
        if differences := await connection.run_sync(schema_differences):
            findings.problems += [f"The schema has been altered: {each}" for each in differences]
            return findings
        async for problem in _read_everything(connection):
            findings.rows += 1
            if problem:
                findings.problems.append(problem)
    return findings


async def _read_everything(connection: AsyncConnection) -> AsyncIterator[str | None]:
    """For each row, what is wrong with it if anything."""
    rulesets: dict[str, str] = {}
    for table in tables.metadata.sorted_tables:
        async for batch in batches(connection, table):
            for row in batch:
                try:
                    _read(table, row, rulesets)
                except (ValueError, LookupError, zlib.error) as error:
                    key = row._mapping.get("step_id", row[0])
                    yield f"Row {key} of {table.name} cannot be read: {_briefly(error)}"
                else:
                    yield None


def _read(table: Table, row: Row[Any], rulesets: dict[str, str]) -> None:
    if table is tables.campaigns:
        rulesets[row.id] = RULESETS[documents.CAMPAIGN.read(row.document).ruleset].key
    # The rest of an unreadable campaign has no known shape, and that has been reported once.
    elif ruleset := rulesets.get(row._mapping.get("campaign_id", "")):
        _read_part(table, row, documents.codecs(RULESETS[ruleset]))


def _read_part(table: Table, row: Row[Any], codecs: Mapping[str, documents.Codec[Any]]) -> None:
    if table is tables.steps:
        steps.decode(row)
    elif table is tables.snapshots:
        for snapshot in snapshots.unpack(row.packed):
            if snapshot.document:
                codecs[snapshot.table].read(snapshot.document)
    elif table.name in codecs:
        codecs[table.name].read(row.document)
    if "clock" in table.c and row.clock:
        TIMER.read(row.clock)


def _briefly(error: Exception) -> str:
    if isinstance(error, KeyError):
        return f"this version does not know {error}"
    if isinstance(error, zlib.error):
        return "it cannot be unpacked"
    return " ".join(line.strip() for line in str(error).splitlines()[1:3]).partition(" [")[0]
