"""Read libpq's options from a PostgreSQL URL. No message here repeats a value.

asyncpg knows only some of them, and sends the rest to the server, which rejects them.
"""

import re
import shlex
import socket
from dataclasses import dataclass

from sqlalchemy import URL

from turnkeeper_rules.refusal import Refused

_READ_BY_ASYNCPG = {
    *("host", "port", "dbname", "database", "user", "password", "passfile", "service"),
    *("sslmode", "sslcert", "sslkey", "sslpassword", "sslrootcert", "sslcrl", "sslnegotiation"),
    *("ssl_min_protocol_version", "ssl_max_protocol_version"),
    *("application_name", "target_session_attrs", "krbsrvname", "gsslib"),
}
# Each is accepted with the values that asyncpg's fixed behaviour satisfies.
_FIXED = {
    "channel_binding": ("disable", "prefer"),
    "client_encoding": ("utf8", "utf-8", "auto"),
    "gssdelegation": ("0",),
    "gssencmode": ("disable", "prefer"),
    "load_balance_hosts": ("disable",),
    "sslcertmode": ("allow",),
    "sslcompression": ("0",),
    "sslsni": ("1",),
}
_UNSUPPORTED = {
    *("hostaddr", "replication", "require_auth", "requirepeer", "requiressl", "sslcrldir"),
    *("sslkeylogfile", "min_protocol_version", "max_protocol_version"),
}
_LARGEST = 2**31 - 1
# The name of each in `socket`, and the most that Linux takes.
_TCP = {
    "keepalives_idle": ("TCP_KEEPIDLE", 32767),
    "keepalives_interval": ("TCP_KEEPINTVL", 32767),
    "keepalives_count": ("TCP_KEEPCNT", 127),
    "tcp_user_timeout": ("TCP_USER_TIMEOUT", _LARGEST),
}


@dataclass(frozen=True)
class Options:
    dsn: str
    """The URL with only the options that asyncpg reads."""
    connect_seconds: int | None
    """None if it is not given, and 0 for no limit."""
    socket_options: list[tuple[int, int, int]]
    """Arguments for `setsockopt`."""
    settings: dict[str, str]
    """The server's own, such as search_path."""


def read(url: URL) -> Options:
    """Sort a URL's options by what must apply them. Refuse one that cannot work."""
    given = {name: values[-1] for name, values in url.normalized_query.items()}
    _drop_fixed(given)
    if fallback := given.pop("fallback_application_name", None):
        given.setdefault("application_name", fallback)
    native = {name: given.pop(name) for name in _READ_BY_ASYNCPG & given.keys()}
    dsn = url.set(drivername="postgresql", query=native).render_as_string(hide_password=False)
    connect_seconds = _take_number(given, "connect_timeout", _LARGEST)
    socket_options = _take_socket_options(given)
    switches = _read_switches(given.pop("options", ""))
    settings = {name.lower(): value for name, value in (switches | given).items()}
    return Options(dsn, connect_seconds, socket_options, settings)


def _drop_fixed(given: dict[str, str]) -> None:
    if names := sorted(_UNSUPPORTED & given.keys()):
        raise Refused(
            f"The PostgreSQL driver does not support {names[0]}. Take it out of the database URL."
        )
    for name, allowed in _FIXED.items():
        if given.pop(name, allowed[0]).lower() not in allowed:
            raise Refused(
                f"The PostgreSQL driver supports {name} only as {' or '.join(allowed)}. "
                "Change it in the database URL, or take it out."
            )


def _take_number(given: dict[str, str], name: str, most: int) -> int | None:
    if (typed := given.pop(name, None)) is None:
        return None
    if not (re.fullmatch(r"[0-9]{1,10}", typed) and int(typed) <= most):
        raise Refused(f"In the database URL, {name} must be a whole number from 0 to {most}.")
    return int(typed)


def _take_socket_options(given: dict[str, str]) -> list[tuple[int, int, int]]:
    keeps_alive = _take_number(given, "keepalives", 1) != 0
    options = [(socket.SOL_SOCKET, socket.SO_KEEPALIVE, int(keeps_alive))]
    for name, (constant, most) in _TCP.items():
        # As in libpq, 0 means the system's default, and a system without the option ignores it.
        if (value := _take_number(given, name, most)) and hasattr(socket, constant):
            options.append((socket.IPPROTO_TCP, getattr(socket, constant), value))
    return options


def _read_switches(typed: str) -> dict[str, str]:
    """Read `-c name=value` and `--name=value`, since PgBouncer does not pass `options` on."""
    malformed = Refused("In the database URL, options must be settings written as -c name=value.")
    lexer = shlex.shlex(typed, posix=True)
    lexer.whitespace_split, lexer.quotes, lexer.commenters = True, "", ""  # Only \ is special.
    settings = {}
    try:
        for word in lexer:
            switch = word + next(lexer, "") if word == "-c" else word
            if not (found := re.fullmatch(r"-[c-]([^=]+)=(.*)", switch, re.DOTALL)):
                raise malformed
            settings[found[1].replace("-", "_")] = found[2]
    except ValueError:
        raise malformed from None
    return settings
