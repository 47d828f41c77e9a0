"""Options in the URL, and the same behaviour directly and through PgBouncer."""

from urllib.parse import quote

import asyncpg
import pytest
from sqlalchemy import event, func, select, text

from tests.support import pgbouncer
from tests.support.server import open_server
from turnkeeper.store.admin.copy import copy
from turnkeeper.store.connection import database as module
from turnkeeper.store.connection.database import Database, Unavailable
from turnkeeper_rules.refusal import Refused


@pytest.fixture
def pooled_url(postgres_url):
    if not pgbouncer.PROGRAM:
        pytest.skip("needs pgbouncer")
    with pgbouncer.in_front_of(postgres_url) as url:
        yield url


@pytest.fixture(params=["postgres_url", "pooled_url"])
def url(request):
    return request.getfixturevalue(request.param)


async def setting(database, name, **how):
    async with database.reading(**how) as connection:
        return await connection.scalar(select(func.current_setting(name)))


async def test_a_game_is_played_and_copied_through_the_pooler(pooled_url, sqlite_url):
    async with open_server(pooled_url) as server:
        await server.dance()
        await server.fight()
        await server.ann("done")
        await server.gm("undo")
        assert list(await server.up()) == ["Brak"]
    async with Database(pooled_url, patient=True) as source, Database(sqlite_url) as destination:
        assert (await copy(source, destination))["characters"] == 3


@pytest.mark.skipif(not pgbouncer.PROGRAM, reason="needs pgbouncer")
async def test_the_poolers_other_clients_get_none_of_our_settings(postgres_url):
    with pgbouncer.in_front_of(postgres_url, clears=False) as url:
        async with Database(url) as ours, Database(url, patient=True) as other:
            assert await setting(ours, "lock_timeout") == "5s"
            async with ours.writing() as connection:
                await connection.execute(select(1))
            assert await setting(other, "lock_timeout") == "0"


async def test_a_lock_times_out(url, monkeypatch):
    monkeypatch.setattr(module, "LOCK_SECONDS", 0.2)
    lock = select(func.pg_advisory_xact_lock(1))
    async with Database(f"{url}?connect_timeout=30") as database, database.writing() as holder:
        await holder.execute(lock)
        with pytest.raises(Unavailable, match="lock timeout"):
            async with database.writing() as waiter:
                await waiter.execute(lock)


async def test_an_idle_transaction_loses_its_locks(url):
    lock = select(func.pg_advisory_xact_lock(1))
    async with Database(url) as other:
        name = "idle_in_transaction_session_timeout"
        assert await setting(other, name) == await setting(other, name, snapshot=True) == "1min"

        async def stall(database):
            async with database.writing() as idle:
                await idle.execute(lock)
                async with other.writing() as waiter:
                    await waiter.execute(lock)
                await idle.execute(select(1))

        async with Database(f"{url}?{name}=500ms") as database:
            with pytest.raises(Unavailable) as raised:
                await stall(database)
        assert "lock timeout" not in str(raised.value)


async def test_a_direct_connection_sends_nothing_extra_and_keeps_its_statements(postgres_url):
    sent, query = [], "SELECT count(*) FROM pg_prepared_statements WHERE statement = 'SELECT 7'"
    async with Database(postgres_url) as database:
        await setting(database, "lock_timeout")
        event.listen(
            database.engine.sync_engine, "before_cursor_execute", lambda *a: sent.append(a[2])
        )
        async with database.writing() as connection:
            await connection.execute(text("SELECT 7"))
            assert await connection.scalar(text(query)) == 1
    assert sent == ["SELECT 7", query]


async def test_settings_in_the_url_reach_the_server(url):
    options = quote(r"-c search_path=one,\ two -cwork_mem=7MB --statement-timeout=9s")
    given = (
        f"application_name=dice&fallback_application_name=other&options={options}&jit=off"
        "&sslmode=disable&gssencmode=disable&channel_binding=prefer&client_encoding=UTF8"
    )
    expected = {
        "application_name": "dice",
        "search_path": "one, two",
        "work_mem": "7MB",
        "statement_timeout": "9s",
        "jit": "off",
        "lock_timeout": "5s",
    }
    async with Database(f"{url}?{given}") as database:
        assert {name: await setting(database, name) for name in expected} == expected


async def test_a_setting_that_the_server_does_not_know_is_named(url):
    async with Database(f"{url}?conect_timeout=3") as database:
        with pytest.raises(Unavailable, match="conect_timeout"):
            await setting(database, "jit")


async def test_a_setting_that_a_pooler_cannot_keep_is_refused(pooled_url):
    async with Database(f"{pooled_url}?default_transaction_read_only=on") as database:
        with pytest.raises(Unavailable, match="ALTER ROLE"):
            await setting(database, "jit")


async def test_the_server_is_asked_to_send_keepalives(url):
    given = "keepalives_idle=31&keepalives_interval=7&keepalives_count=4&tcp_user_timeout=9000"
    names = "keepalives_idle", "keepalives_interval", "keepalives_count", "user_timeout"
    async with Database(f"{url}?keepalives=1&{given}") as database:
        assert [await setting(database, f"tcp_{name}") for name in names] == [
            "31",
            "7",
            "4",
            "9000",
        ]


async def test_the_driver_reads_sslmode(url):
    async with Database(f"{url}?sslmode=verify-full&sslrootcert=missing.crt") as database:
        with pytest.raises(Unavailable, match="No such file"):
            await setting(database, "jit")


@pytest.mark.parametrize(
    ("given", "seconds"), [("", 5), ("connect_timeout=12", 12), ("connect_timeout=0", None)]
)
async def test_connect_timeout_reaches_the_driver(monkeypatch, given, seconds):
    async def connect(_dsn, *, timeout, **_):  # noqa: ASYNC109
        timeouts.append(timeout)
        raise TimeoutError

    timeouts = []
    monkeypatch.setattr(asyncpg, "connect", connect)
    async with Database(f"postgresql:///games?{given}") as database:
        with pytest.raises(Unavailable):
            await setting(database, "jit")
    assert timeouts == [seconds]


@pytest.mark.parametrize(
    ("given", "words"),
    [
        ("connect_timeout=hunter2", "connect_timeout must be a whole number"),
        ("options=hunter2", "-c name=value"),
        ("options=-c", "-c name=value"),
        ("options=-c%20jit%3Doff%20hunter2", "-c name=value"),
        ("channel_binding=require", "does not support channel_binding"),
        ("gssencmode=require", "does not support gssencmode"),
        ("require_auth=hunter2", "does not support require_auth"),
        ("sslcrldir=hunter2", "does not support sslcrldir"),
        ("ssl=require", r"does not support ssl\."),
        ("hostaddr=hunter2", "does not support hostaddr"),
    ],
)
def test_an_option_that_cannot_work_is_refused_without_its_value(given, words):
    with pytest.raises(Refused, match=words) as raised:
        Database(f"postgresql://bot:hunter2@/games?{given}")
    assert "hunter2" not in str(raised.value)
