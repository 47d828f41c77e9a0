"""Throw-away databases on a PostgreSQL server that is given over to tests."""

import asyncio
import os
import secrets
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

import asyncpg
from sqlalchemy import make_url

SERVER = os.environ.get("TEST_POSTGRES_URL")
"""The URL of any database there, for a user who may create others."""


async def execute(url, statement):
    connection = await asyncpg.connect(url)
    try:
        return await connection.execute(statement)
    finally:
        await connection.close()


@contextmanager
def empty_database():
    name = f"turnkeeper_test_{secrets.token_hex(6)}"
    _administer(f"CREATE DATABASE {name}")
    try:
        yield make_url(SERVER).set(database=name).render_as_string(hide_password=False)
    finally:
        _administer(f"DROP DATABASE {name} WITH (FORCE)")


def _administer(statement):
    # On a thread, because the caller's own may already have an event loop.
    with ThreadPoolExecutor(1) as thread:
        thread.submit(asyncio.run, execute(SERVER, statement)).result()
