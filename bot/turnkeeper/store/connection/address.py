"""Parse and check a database URL. No message here repeats it, because it may hold a password."""

from importlib.util import find_spec

from sqlalchemy import URL, make_url
from sqlalchemy.exc import ArgumentError

from turnkeeper_rules.refusal import Refused

SQLITE, POSTGRESQL = "sqlite+aiosqlite", "postgresql+asyncpg"

_DRIVERS = {
    "sqlite": SQLITE,
    SQLITE: SQLITE,
    "postgres": POSTGRESQL,
    "postgresql": POSTGRESQL,
    POSTGRESQL: POSTGRESQL,
}
_FORMS = "Write it as sqlite:///turnkeeper.db or postgresql://user:password@host/turnkeeper."


def parse(given: str | URL) -> URL:
    """Return the URL with its async driver filled in. Refuse one that the bot cannot use."""
    try:
        url = make_url(given)
    except (ArgumentError, ValueError):
        raise Refused(f"The database URL cannot be read. {_FORMS}") from None
    if url.drivername not in _DRIVERS:
        raise Refused(f"The database URL names neither SQLite nor PostgreSQL. {_FORMS}")
    url = url.set(drivername=_DRIVERS[url.drivername])
    if url.drivername == SQLITE:
        _check_sqlite(url)
    else:
        _check_postgresql(str(given))
    return url


def label(url: URL) -> str:
    """Return a name for the database that is safe to show or log: it has no password."""
    if url.drivername == SQLITE:
        return str(url.database)
    return str(URL.create("postgresql", url.username, None, url.host, url.port, url.database))


def _check_sqlite(url: URL) -> None:
    if url.host or url.query:
        raise Refused(
            "A SQLite URL is three slashes and a path, with no options: "
            "sqlite:///turnkeeper.db, or sqlite:////var/lib/turnkeeper/turnkeeper.db."
        )
    if url.database in (None, "", ":memory:"):
        raise Refused(
            "An in-memory database cannot be shared by the bot's connections, and would lose "
            "every game. Name a file, as in sqlite:///turnkeeper.db."
        )


def _check_postgresql(written: str) -> None:
    # What follows a bare @ in a password would be taken for the host, and shown as one.
    if written.count("@") > 1:
        raise Refused("The database URL cannot be read. In a password, write @ as %40.")
    if find_spec("asyncpg") is None:
        raise Refused(
            "PostgreSQL needs the asyncpg driver. In Turnkeeper's folder, run: "
            "pip install -c constraints.txt -e '.[postgres]'"
        )
