"""Upgrade a database to this version's schema."""

import logging
import tempfile
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from importlib.resources import files
from pathlib import Path

from alembic import command
from alembic.config import Config
from alembic.migration import MigrationContext
from alembic.script import ScriptDirectory
from sqlalchemy import Connection, func, select
from sqlalchemy.ext.asyncio import AsyncConnection

from turnkeeper.store.connection.database import Database
from turnkeeper_rules.refusal import Refused

from .backup import back_up, dated_name

ADVISORY_LOCK = int.from_bytes(b"turnkeep")

log = logging.getLogger(__name__)


async def migrate(database: Database, *, backed_up: bool = False) -> None:
    """Upgrade in one transaction, first backing up a SQLite file unless it is `backed_up`.

    If several processes start together, one upgrades and the rest wait.
    """
    own = Database(database.url, patient=True, foreign_keys=False)
    async with own, own.writing() as connection:
        if not own.is_sqlite:
            await connection.execute(select(func.pg_advisory_xact_lock(ADVISORY_LOCK)))
        found = await schema_of(connection)
        if found == newest_schema():
            return
        if found and own.file and not backed_up:
            backup = dated_name(own.file.with_name(f"{own.file.stem}-schema-{found}"))
            await back_up(own.file, backup)
            log.info("Saved %s before upgrading the database.", backup)
        await connection.run_sync(_upgrade)


@asynccontextmanager
async def as_upgraded(database: Database) -> AsyncIterator[Database]:
    """Yield the database if its schema is current, or else an upgraded temporary copy.

    Only a SQLite file can be copied, so an older PostgreSQL database is refused.
    """
    async with database.reading() as connection:
        found = await schema_of(connection)
    if found == newest_schema():
        yield database
    elif database.file:
        with tempfile.TemporaryDirectory(prefix="turnkeeper-") as folder:
            await back_up(database.file, Path(folder, "upgraded.db"))
            async with Database(f"sqlite:///{Path(folder, 'upgraded.db')}") as upgraded:
                await migrate(upgraded, backed_up=True)
                yield upgraded
    else:
        raise Refused(
            f"The database {database} is from an older version. "
            "Save it with pg_dump, and upgrade it by starting the bot."
        )


async def schema_of(connection: AsyncConnection) -> str | None:
    """Return the id of the database's last migration, or None. Refuse one from a newer version."""
    found = await connection.run_sync(
        lambda plain: MigrationContext.configure(plain).get_current_revision()
    )
    if found and found not in {each.revision for each in _scripts().walk_revisions()}:
        raise Refused(
            f"The database is from a newer version of Turnkeeper: it has schema {found}, and this "
            f"version knows up to {newest_schema()}. Upgrade Turnkeeper, or restore a backup."
        )
    return found


def newest_schema() -> str | None:
    """Return the id of this version's last migration."""
    return _scripts().get_current_head()


def alembic_config(connection: Connection | None = None) -> Config:
    config = Config(attributes={"connection": connection})
    config.set_main_option(
        "script_location", str(files("turnkeeper_migrations")).replace("%", "%%")
    )
    return config


def _scripts() -> ScriptDirectory:
    return ScriptDirectory.from_config(alembic_config())


def _upgrade(connection: Connection) -> None:
    command.upgrade(alembic_config(connection), "head")
