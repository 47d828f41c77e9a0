"""Clear the bytes of deleted rows from a SQLite file and its write-ahead log."""

from turnkeeper.store.connection.database import Database, Unavailable


async def compact(database: Database) -> None:
    """Rewrite the file from its live rows, and empty the log. Writers wait meanwhile.

    `secure_delete` would not do: it misses the copies that earlier writes left in free space.
    """
    # Neither statement can run in a transaction.
    async with database.turn_to_write(), database.reading() as connection:
        await connection.exec_driver_sql("VACUUM")
        if (await connection.exec_driver_sql("PRAGMA wal_checkpoint(TRUNCATE)")).one().busy:
            raise Unavailable("another program is still using the write-ahead log")
