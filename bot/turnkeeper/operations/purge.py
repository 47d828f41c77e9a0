"""`turnkeeper purge`, which removes a user's or a server's data on request."""

import asyncio
import glob
import signal
import sys
import time
from collections.abc import Awaitable, Callable

from sqlalchemy.ext.asyncio import AsyncConnection

from turnkeeper import settings
from turnkeeper.play.campaign import privacy
from turnkeeper.play.engine.pipeline import Pipeline
from turnkeeper.store.admin.compact import compact
from turnkeeper.store.admin.migrate import newest_schema, schema_of
from turnkeeper.store.connection.database import Database, Unavailable
from turnkeeper.store.queries import holdings
from turnkeeper_rules.refusal import Refused

from .admin import require_used
from .databases import opened


async def user(user_id: int, *, asks: bool) -> None:
    await _purge(
        f"user {user_id}",
        "Their id and settings leave each campaign. Their characters go to the GM, "
        "and what was played stays.",
        lambda connection: holdings.of_user(connection, user_id),
        lambda pipeline: privacy.forget(pipeline, user_id, int(time.time())),
        asks,
    )


async def server(guild_id: int, *, asks: bool) -> None:
    await _purge(
        f"server {guild_id}",
        "Each campaign goes whole, with its log. People keep their own macros and recent rolls.",
        lambda connection: holdings.of_server(connection, guild_id),
        lambda pipeline: privacy.forget_server(pipeline, guild_id),
        asks,
    )


async def _purge(
    whose: str,
    effect: str,
    count: Callable[[AsyncConnection], Awaitable[dict[str, int]]],
    remove: Callable[[Pipeline], Awaitable[None]],
    asks: bool,
) -> None:
    async with opened(settings.load().database_url.get_secret_value()) as database:
        await require_used(database)
        async with database.reading(snapshot=True) as connection:
            if await schema_of(connection) != newest_schema():
                raise Refused(
                    f"The database {database} is from an older version. "
                    "Start the bot once to upgrade it, and then purge."
                )
            counts = await count(connection)
        if counts:
            print(f"To be removed from {database}, for {whose}:")
            for table, rows in counts.items():
                print(f"{rows:>10,}  {table.replace('_', ' ')}")
            print(effect)
            if asks and not _agreed():
                print("Nothing was removed.")
                return
            await remove(Pipeline(database))
            print(f"Removed the data of {whose}.")
        else:
            print(f"Nothing is stored about {whose} in {database}.")
        _mention_backups(database)
        # Even with nothing to remove: /forget-me, or a purge that was cut short, leaves bytes.
        await _clear_deleted_bytes(database)


def _agreed() -> bool:
    if not (sys.stdin and sys.stdin.isatty()):
        raise Refused("Nothing was removed, since there is no terminal to ask at. Add --yes.")
    # The command line's own handlers act through the event loop, which `input` holds up.
    previous = {
        each: signal.signal(each, signal.default_int_handler)
        for each in (signal.SIGINT, signal.SIGTERM)
    }
    try:
        return input("This cannot be undone. Remove it? [y/N] ").strip().lower() in ("y", "yes")
    except EOFError:
        return False
    except KeyboardInterrupt:
        raise asyncio.CancelledError from None
    finally:
        for each, handler in previous.items():
            signal.signal(each, handler)


def _mention_backups(database: Database) -> None:
    print("Backups and exports are not changed. Delete older backups, or purge after a restore.")
    if file := database.file:
        for backup in sorted(file.parent.glob(f"{glob.escape(file.stem)}*.bak")):
            print(f"  {backup}")


async def _clear_deleted_bytes(database: Database) -> None:
    if not database.is_sqlite:
        print("PostgreSQL keeps deleted bytes until it reuses their space. See docs/privacy.md.")
        return
    try:
        await compact(database)
    except Unavailable as error:
        raise Refused(
            f"No rows are left, but their bytes may still be in {database} or its journal: "
            f"{error}. See that the disk has room, and run this command again."
        ) from error
    print("No deleted bytes are left in the file or its journal.")
