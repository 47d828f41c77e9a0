import asyncio
import gc
import logging
import shutil

import pytest
from hypothesis import settings
from hypothesis.internal.conjecture import providers
from hypothesis.internal.constants_ast import Constants

from tests.support import postgres, shortcuts
from tests.support.server import open_server
from tests.support.standin import forking
from tests.support.standin.server import StandIn
from turnkeeper.store.admin.migrate import migrate
from turnkeeper.store.connection.database import Database
from turnkeeper.ui.transport import respond
from turnkeeper_rules.refusal import Refused

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")
# Hypothesis also draws the literals of whichever modules are imported, so a seed would not repeat.
providers._get_local_constants = Constants


def pytest_addoption(parser):
    parser.addoption(
        "--postgres",
        action="store_true",
        help="insist on PostgreSQL: fail if TEST_POSTGRES_URL is not set, or any test is skipped",
    )


def pytest_configure(config):
    if config.getoption("postgres") and not postgres.SERVER:
        raise pytest.UsageError("--postgres needs a server's URL in TEST_POSTGRES_URL.")


def pytest_collection():
    gc.set_threshold(1_000_000)  # Imports leave little garbage.


def pytest_collection_finish():
    # Each test builds a bot, and the collector would keep going through all that is imported.
    gc.freeze()
    gc.set_threshold(5_000)


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item):
    report = yield
    if report.skipped and not hasattr(report, "wasxfail") and item.config.getoption("postgres"):
        report.outcome = "failed"
    return report


@pytest.fixture
def sqlite_url(tmp_path):
    return f"sqlite:///{tmp_path / 'turnkeeper.db'}"


@pytest.fixture
def postgres_url():
    """An empty database on the server that TEST_POSTGRES_URL names."""
    if not postgres.SERVER:
        pytest.skip("needs a PostgreSQL server in TEST_POSTGRES_URL")
    with postgres.empty_database() as url:
        yield url


@pytest.fixture
def database_url(request):
    """An empty database: on PostgreSQL if there is a server, and otherwise a SQLite file."""
    return request.getfixturevalue("postgres_url" if postgres.SERVER else "sqlite_url")


@pytest.fixture
async def discord(request, monkeypatch):
    """The loopback stand-in, for tests of the real process."""
    if not request.node.get_closest_marker("no_shortcuts"):
        monkeypatch.setattr("tests.support.standin.process.launch", forking.launch)
    async with StandIn() as discord:
        yield discord


@pytest.fixture(scope="session")
def migrated_file(tmp_path_factory):
    """A SQLite file with no data, which is quicker to copy than to migrate for each test."""
    file = tmp_path_factory.mktemp("migrated") / "turnkeeper.db"

    async def make():
        async with Database(f"sqlite:///{file}") as database:
            await migrate(database)

    asyncio.run(make())
    return file


@pytest.fixture
async def server(request, database_url, migrated_file, caplog, monkeypatch):
    """A running bot. An error in its log fails the test, unless the test clears the log."""
    if (file := Database(database_url).file) and not file.exists():
        shutil.copy(migrated_file, file)
    # Each idle look at the database costs the simulator a real pause, and tests pass whole weeks.
    monkeypatch.setattr("turnkeeper.scheduler.loop._LONGEST_SLEEP", 6 * 3600)
    if not request.node.get_closest_marker("no_shortcuts"):
        shortcuts.take(monkeypatch)
    async with open_server(database_url) as server:
        explain = respond.explain

        def noting(error):
            if isinstance(error, Refused):
                server.refusals.append(error)
            return explain(error)

        monkeypatch.setattr(respond, "explain", noting)
        yield server
    errors = [each for each in caplog.get_records("call") if each.levelno >= logging.ERROR]
    assert not errors, logging.Formatter().format(errors[0])


@pytest.fixture
def lenient_deadline(monkeypatch):
    """Gives the real process 30 seconds to acknowledge, since no test is about its speed."""
    monkeypatch.setattr("tests.support.standin.answers.ACKNOWLEDGE_SECONDS", 30)
