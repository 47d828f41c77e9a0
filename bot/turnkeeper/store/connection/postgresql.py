"""Connect to PostgreSQL, directly or through a pooler such as PgBouncer.

A pooler may run each transaction in a different session, so nothing can be left in one: there,
statements are not kept prepared, and settings are made again in each transaction.
"""

import re
from collections.abc import Mapping
from typing import Any

import asyncpg  # type: ignore[import-untyped]
from sqlalchemy import URL, Connection, event
from sqlalchemy.ext.asyncio import AsyncEngine, create_async_engine

from turnkeeper_rules.refusal import Refused

from . import address

# asyncpg reads these from the URL. Any other is a server setting, which a pooler may not pass on.
_DRIVER_OPTIONS = {
    *("host", "port", "dbname", "database", "user", "password", "passfile", "service"),
    *("sslmode", "sslcert", "sslkey", "sslpassword", "sslrootcert", "sslcrl", "sslnegotiation"),
    *("ssl_min_protocol_version", "ssl_max_protocol_version"),
    *("application_name", "target_session_attrs", "krbsrvname", "gsslib"),
}
# A server would reject these too, but only after it had been trusted with the login.
_UNSUPPORTED = ("ssl", "gss", "require", "channel_binding", "hostaddr", "replication")
_SWITCH = re.compile(r"(?:-c\s*|--)([\w.-]+)=((?:\\.|[^\s\\])*)\s*")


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
        given = {name: values[-1] for name, values in url.normalized_query.items()}
        if fallback := given.pop("fallback_application_name", None):
            given.setdefault("application_name", fallback)
        if (typed := given.pop("connect_timeout", None)) is not None:
            if not re.fullmatch(r"[0-9]{1,9}", typed):
                raise Refused("In the database URL, connect_timeout must be a whole number.")
            connect_seconds = int(typed)
        for_driver = {name: given.pop(name) for name in _DRIVER_OPTIONS & given.keys()}
        self._url = url.set(drivername="postgresql", query=for_driver)
        self._settings = {**settings, **_server_settings(given)}
        self._connect_seconds = connect_seconds or None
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
        return await asyncpg.connect(
            self._url.render_as_string(hide_password=False),
            timeout=self._connect_seconds,
            command_timeout=self._statement_seconds,
            **arguments,
        )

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


def _server_settings(options: Mapping[str, str]) -> dict[str, str]:
    """Return the settings among a URL's options. A refusal never repeats a value."""
    given = {name.lower(): value for name, value in options.items()}
    switches = given.pop("options", "").strip()
    if _SWITCH.sub("", switches):
        raise Refused("In the database URL, options must be settings written as -c name=value.")
    settings = {
        name.lower().replace("-", "_"): re.sub(r"\\(.)", r"\1", value)
        for name, value in _SWITCH.findall(switches)
    }
    for name, value in given.items():
        if name.startswith(_UNSUPPORTED):
            if value not in ("disable", "prefer"):
                raise Refused(
                    f"The PostgreSQL driver does not support {name}. "
                    "Take it out of the database URL."
                )
        elif name.startswith("keepalives_"):
            settings[f"tcp_{name}"] = value  # asyncpg sends no keepalives, so the server does.
        elif name not in ("keepalives", "client_encoding"):  # They are always on, and UTF-8.
            settings[name] = value
    return settings
