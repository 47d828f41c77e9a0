"""`turnkeeper backup`, `copy` and `check`. None of them contacts Discord or changes a game."""

import os
from pathlib import Path

from sqlalchemy.exc import DBAPIError

from turnkeeper import settings
from turnkeeper.store.admin import backup as files
from turnkeeper.store.admin.check import examine, require_writable
from turnkeeper.store.admin.copy import copy as copy_rows
from turnkeeper.store.admin.migrate import as_upgraded, migrate, newest_schema, schema_of
from turnkeeper.store.connection.database import Database, Unavailable
from turnkeeper.store.connection.faults import reason
from turnkeeper_rules.refusal import Refused

from .databases import RESTORE, opened

_PROBLEMS_SHOWN = 20


async def backup(destination: Path | None) -> None:
    async with opened(settings.load().database_url.get_secret_value()) as database:
        await require_used(database)
        destination = _backup_file(database, destination)
        if database.file:
            await files.back_up(database.file, destination)
        else:
            with files.scratch_beside(destination) as scratch:
                async with Database(f"sqlite:///{scratch.with_name('rows.db')}") as rows:
                    await _copy_rows(database, rows)
                await files.back_up(scratch.with_name("rows.db"), destination)
    print(f"Saved and verified {destination}")


async def copy(url: str) -> None:
    async with opened(settings.load().database_url.get_secret_value()) as source:
        await require_used(source)
        async with opened(url) as destination:
            await migrate(destination)
            counts = await _copy_rows(source, destination)
    for table, count in counts.items():
        print(f"{count:>10,}  {table}")
    print(f"Copied {source} to {destination}, and verified every row.")
    print("Set DATABASE_URL to the new database before you start the bot.")


async def check() -> None:
    given = settings.load()
    shards = ", ".join(map(str, given.shards.ids))
    print(f"Token: {'set, and not tried' if given.discord_token else 'not set; run needs one'}")
    print(f"Shards: {shards} of {given.shards.count}")
    print(f"Commands a minute for one person: {given.commands_per_minute or 'no limit'}")
    async with opened(given.database_url.get_secret_value()) as database:
        print(f"Database: {database}")
        schema = await _schema(database)
        if schema is None:
            _require_folder(database)
            print("Schema: none yet; the first run makes it")
        elif schema == newest_schema():
            print(f"Schema: {schema}, the newest")
            await _examine(database)
            await require_writable(database)
        else:
            print(f"Schema: {schema}; the next run upgrades it to {newest_schema()}")
            if database.is_sqlite:  # Only a file can be copied to try the upgrade on.
                await _examine(database)
    print("No problems found.")


async def _copy_rows(source: Database, destination: Database) -> dict[str, int]:
    try:
        return await copy_rows(source, destination)
    except (Unavailable, DBAPIError) as error:  # From either of the two.
        raise Refused(
            f"Copying {source} failed, and left it as it was: {reason(error)}. "
            "Run turnkeeper check, and see that the destination has room."
        ) from error


async def _examine(database: Database) -> None:
    async with as_upgraded(database) as current:
        findings = await examine(current)
    print(f"Rows read: {findings.rows:,}")
    for problem in findings.problems[:_PROBLEMS_SHOWN]:
        print(f"  {problem}")
    if findings.problems:
        raise Refused(f"Problems found in {database}: {len(findings.problems):,}. {RESTORE}")


async def _schema(database: Database) -> str | None:
    if database.file and not database.file.exists():  # Connecting would create it.
        return None
    async with database.reading() as connection:
        return await schema_of(connection)


async def require_used(database: Database) -> None:
    if await _schema(database) is None:
        raise Refused(
            f"There is no Turnkeeper database at {database}. "
            "Set DATABASE_URL, or run this in the bot's folder."
        )


def _require_folder(database: Database) -> None:
    if database.file and not os.access(database.file.parent, os.W_OK):
        raise Refused(
            f"The database {database} cannot be made. "
            "Check that its folder exists, and that this user may write to it."
        )


def _backup_file(database: Database, given: Path | None) -> Path:
    stem = database.file.with_suffix("") if database.file else Path("turnkeeper")
    if given is None:
        return files.dated_name(stem)
    return files.dated_name(given / stem.name) if given.is_dir() else given
