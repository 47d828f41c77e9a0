"""A real PgBouncer in transaction mode, in front of the tests' PostgreSQL server."""

import os
import shutil
import socket
import subprocess
import tempfile
from contextlib import contextmanager
from pathlib import Path

from sqlalchemy import make_url

PROGRAM = shutil.which("pgbouncer") or shutil.which("pgbouncer", path="/usr/sbin")

# Clearing the session after every transaction makes any reliance on it fail every time.
SETTINGS = """\
[databases]
* = host={server.host} port={server_port}

[pgbouncer]
listen_addr = 127.0.0.1
listen_port = {port}
unix_socket_dir =
auth_type = scram-sha-256
auth_file = users
pool_mode = transaction
server_reset_query_always = {clears:d}
log_connections = 0
log_disconnections = 0
"""


@contextmanager
def in_front_of(url, *, clears=True):
    """Start a pooler, and yield the URL by which it leads to the same database."""
    server = make_url(url)
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    settings = SETTINGS.format(
        server=server, server_port=server.port or 5432, port=port, clears=clears
    )
    user = "nobody" if os.geteuid() == 0 else None  # PgBouncer refuses to run as root.
    with tempfile.TemporaryDirectory(prefix="turnkeeper-pgbouncer-") as folder:
        Path(folder, "pgbouncer.ini").write_text(settings)
        Path(folder, "users").write_text(f'"{server.username}" "{server.password}"\n')
        if user:
            for path in (folder, *Path(folder).iterdir()):
                shutil.chown(path, user)
        with subprocess.Popen(
            [PROGRAM, "pgbouncer.ini"], cwd=folder, user=user, stderr=subprocess.PIPE, text=True
        ) as process:
            try:
                _wait_until_up(process)
                yield server.set(host="127.0.0.1", port=port).render_as_string(hide_password=False)
            finally:
                process.kill()


def _wait_until_up(process):
    log = ""
    for line in process.stderr:
        if "process up" in line:
            return
        log += line
    raise RuntimeError(f"PgBouncer did not start:\n{log}")
