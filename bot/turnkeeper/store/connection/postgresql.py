"""Connect to PostgreSQL, directly or through a pooler such as PgBouncer.

A pooler may run each transaction in a different session, so nothing can be left in one: there,
statements are not kept prepared, and settings are made again in each transaction.
"""

import socket
from collections.abc import Mapping
from typing import Any

import asyncpg  # type: ignore[import-untyped]
from sqlalchemy import URL, Connection, event
from sqlalchemy.ext.asyncio import AsyncEngine, create_async_engine

from turnkeeper_rules.refusal import Refused

from . import address, libpq


class Connector:
    """Opens the connections of one pool. What the URL says comes before the arguments."""

    def __init__(
        self,
        url: URL,
        *,
        settings: Mapping[str, str],
        connect_seconds: float,
        statement_seconds: float | None,
    ) -> None:
        self._options = libpq.read(url)
        self._settings = {**settings, **self._options.settings}
        given = self._options.connect_seconds
        self._connect_seconds = connect_seconds if given is None else given or None
        self._statement_seconds = statement_seconds
        self._pooled: bool | None = None
        calls = (
            f"set_config(${2 * n + 1}, ${2 * n + 2}, true)" for n in range(len(self._settings))
        )
        self._set_locally = f"SELECT {', '.join(calls)}"
        self._arguments = tuple(part for pair in self._settings.items() for part in pair)

    def engine(self, **options: Any) -> AsyncEngine:
        engine = create_async_engine(
            f"{address.POSTGRESQL}://", async_creator=self._connect, **options
        )

        @event.listens_for(engine.sync_engine, "connect")
        def listen_if_pooled(*_: object) -> None:
            # Not from the start, because any listener slows each of an engine's statements.
            begin = engine.sync_engine, "begin", self._apply_settings
            if self._pooled and self._settings and not event.contains(*begin):
                event.listen(*begin)

        return engine

    async def _connect(self) -> asyncpg.Connection:
        if self._pooled is None:
            self._pooled = await self._is_pooled()
        if self._pooled:
            return await self._open(statement_cache_size=0)
        return await self._open(server_settings=self._settings)

    async def _open(self, **arguments: object) -> asyncpg.Connection:
        connection = await asyncpg.connect(
            self._options.dsn,
            timeout=self._connect_seconds,
            command_timeout=self._statement_seconds,
            **arguments,
        )
        # asyncpg has no public way to its socket.
        link = connection._transport.get_extra_info("socket")
        if link.family in (socket.AF_INET, socket.AF_INET6):
            for option in self._options.socket_options:
                link.setsockopt(*option)
        return connection

    async def _is_pooled(self) -> bool:
        """Check for a pooler, and refuse settings that cannot be made through it."""
        connection = await self._open(statement_cache_size=0)
        try:
            async with connection.transaction():
                # A pooler makes up the process id that it announces, having no one process to name.
                real = await connection.fetchval("SELECT pg_backend_pid()")
                if real == connection.get_server_pid():
                    return False
                self._refuse_session_settings()
                await connection.execute(self._set_locally, *self._arguments)
                return True
        finally:
            await connection.close()

    def _refuse_session_settings(self) -> None:
        for name in self._settings:
            if name.startswith("default_transaction_"):
                raise Refused(f"{name} cannot be set through a pooler. Set it with ALTER ROLE.")

    def _apply_settings(self, connection: Connection) -> None:
        connection.exec_driver_sql(self._set_locally, self._arguments)
