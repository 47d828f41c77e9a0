"""Back up a SQLite database. A backup file appears only once it is complete and verified."""

import asyncio
import sqlite3
import tempfile
from collections.abc import Iterator
from contextlib import closing, contextmanager
from datetime import UTC, datetime
from pathlib import Path

from turnkeeper_rules.refusal import Refused


def dated_name(stem: Path) -> Path:
    """Return an unused backup path made of `stem` and the current time."""
    name = f"{stem.name}-{datetime.now(UTC):%Y%m%d-%H%M%S}"
    path, number = stem.with_name(f"{name}.bak"), 1
    while path.exists():
        number += 1
        path = stem.with_name(f"{name}-{number}.bak")
    return path


async def back_up(source: Path, destination: Path) -> None:
    """Save a snapshot of a SQLite database, which may be in use, as a single new file."""
    await asyncio.to_thread(_back_up, source, destination)


@contextmanager
def scratch_beside(destination: Path) -> Iterator[Path]:
    """Yield a temporary path on the same disk as `destination`, so that it can be renamed to it.

    Refuse if `destination` exists, or if the block fails with a file or SQLite error.
    """
    try:
        if destination.exists():
            raise Refused(f"{destination} already exists. Name a new file.")
        with tempfile.TemporaryDirectory(prefix=".turnkeeper-", dir=destination.parent) as folder:
            yield Path(folder, destination.name)
    except (OSError, sqlite3.Error) as error:
        reason = getattr(error, "strerror", None) or error
        raise Refused(f"The backup {destination} could not be made: {reason}.") from error


def _back_up(source: Path, destination: Path) -> None:
    with scratch_beside(destination) as scratch:
        scratch.touch(mode=0o600)
        with closing(sqlite3.connect(source)) as old, closing(sqlite3.connect(scratch)) as new:
            old.backup(new)
            new.execute("PRAGMA journal_mode=DELETE")
            if new.execute("PRAGMA integrity_check").fetchall() != [("ok",)]:
                raise sqlite3.DatabaseError(f"{source} is damaged")
            _erase_tokens(new)
        scratch.rename(destination)


def _erase_tokens(backup: sqlite3.Connection) -> None:
    """A backup from before an upgrade may not have their column."""
    if ("reply_token",) in backup.execute("SELECT name FROM pragma_table_info('steps')").fetchall():
        backup.execute("PRAGMA secure_delete=ON")
        backup.execute("UPDATE steps SET reply_token = NULL WHERE reply_token IS NOT NULL")
        backup.commit()
