"""Open a database for the `turnkeeper` command, and explain its failures in plain words."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from sqlalchemy.exc import DBAPIError

from turnkeeper.store.connection import faults
from turnkeeper.store.connection.database import Database, Unavailable
from turnkeeper_rules.refusal import Refused

RESTORE = "Restore a backup, as docs/operating.md describes."

_FILE_ADVICE = (
    "Check that its folder exists, that this user may write to the file and the folder, "
    "that the disk has room, and that no other program has it locked."
)
_SERVER_ADVICE = (
    "Check that the server is running, that the database exists, "
    "that the URL's user, password and options are right, and that the user may write to it."
)


@asynccontextmanager
async def opened(url: str) -> AsyncIterator[Database]:
    """Yield the database. Turn a database error in the block into a refusal with advice."""
    async with Database(url, patient=True) as database:
        try:
            yield database
        except (Unavailable, DBAPIError) as error:
            raise Refused(
                f"The database {database} cannot be used: {faults.reason(error)}. "
                f"{_advice(database, error)}"
            ) from error


def _advice(database: Database, error: Exception) -> str:
    if faults.is_damage(error.__cause__):
        return f"It is damaged, or another kind of file. {RESTORE}"
    if isinstance(error, DBAPIError):
        return "Check that it is Turnkeeper's own, and that no other program has altered it."
    return _FILE_ADVICE if database.is_sqlite else _SERVER_ADVICE
