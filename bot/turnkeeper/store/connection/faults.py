"""Classify database errors by their codes, to tell a failing database from a bug of ours."""

import sqlite3

from sqlalchemy.exc import DBAPIError

_SQLITE_DAMAGE = {sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB}
_SQLITE_OUTAGE = {
    *_SQLITE_DAMAGE,
    sqlite3.SQLITE_BUSY,
    sqlite3.SQLITE_CANTOPEN,
    sqlite3.SQLITE_FULL,
    sqlite3.SQLITE_IOERR,
    sqlite3.SQLITE_LOCKED,
    sqlite3.SQLITE_NOMEM,
    sqlite3.SQLITE_PERM,
    sqlite3.SQLITE_PROTOCOL,
    sqlite3.SQLITE_READONLY,
}
# A failed write leaves no complete commit in the log. A failed sync may, so it is not listed.
_SQLITE_ROLLED_BACK = {sqlite3.SQLITE_BUSY, sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR_WRITE}

_POSTGRESQL_ROLLED_BACK = (
    "25006",  # read-only
    "40001",  # serialization failure
    "40P01",  # deadlock
    "42501",  # no privilege
    "53",  # out of disk, memory or connections
    "55P03",  # lock time-out
)
_POSTGRESQL_OUTAGE = (
    *_POSTGRESQL_ROLLED_BACK,
    "08",  # connection
    "25P03",  # idle too long
    "57",  # cancelled or shutting down
    "58",  # input or output
    "XX",  # corruption
)


def is_outage(error: Exception) -> bool:
    """Check whether the database is at fault: the same statement would work on a healthy one."""
    if not isinstance(error, DBAPIError):
        return isinstance(error, OSError)  # asyncpg passes on its socket's errors and time-outs.
    return (
        error.connection_invalidated
        or _sqlite_code(error) & 0xFF in _SQLITE_OUTAGE
        or _sqlstate(error).startswith(_POSTGRESQL_OUTAGE)
    )


def is_rolled_back(error: Exception) -> bool:
    """Check whether a commit that failed with this error is known to have saved nothing."""
    if not isinstance(error, DBAPIError) or error.connection_invalidated:
        return False
    return _sqlite_code(error) in _SQLITE_ROLLED_BACK or _sqlstate(error).startswith(
        _POSTGRESQL_ROLLED_BACK
    )


def is_damage(error: BaseException | None) -> bool:
    """Check whether the error says that a SQLite file is corrupt, or is not a database."""
    return isinstance(error, DBAPIError) and _sqlite_code(error) & 0xFF in _SQLITE_DAMAGE


def reason(error: BaseException) -> str:
    """Return the first line of the driver's own message, without the SQL statement."""
    cause = error.orig if isinstance(error, DBAPIError) else error
    return str(cause).partition("\n")[0].rstrip(".") or type(cause).__name__


def _sqlite_code(error: DBAPIError) -> int:
    return getattr(error.orig, "sqlite_errorcode", 0)


def _sqlstate(error: DBAPIError) -> str:
    return getattr(error.orig, "sqlstate", None) or ""
