"""The command line, as far as it goes without Discord. tests/process has the rest."""

import asyncio
import logging
import os
import shutil
import signal
import socket
import sqlite3
import subprocess
import sys
import time
from contextlib import closing
from importlib.metadata import version
from pathlib import Path

import pytest
from alembic import command
from dotenv import dotenv_values
from sqlalchemy import NullPool, create_engine, select

from tests.support.server import open_server
from turnkeeper import demo, settings
from turnkeeper.cli import main
from turnkeeper.operations import serving
from turnkeeper.store import tables
from turnkeeper.store.admin.migrate import alembic_config
from turnkeeper.store.connection import address
from turnkeeper.store.queries import campaigns
from turnkeeper.store.records import Campaign
from turnkeeper.store.shards import Shards

ROOT = Path(__file__).parents[2]


@pytest.fixture(autouse=True)
def _apart(tmp_path, monkeypatch, caplog):
    """A developer's settings do not reach these tests, and the log's levels do not leave them."""
    for logger in ("discord", "turnkeeper"):
        caplog.set_level(logging.NOTSET, logger)
    monkeypatch.chdir(tmp_path)
    for name in os.environ:
        if name.lower() in settings.Settings.model_fields:
            monkeypatch.delenv(name)


@pytest.fixture
def turnkeeper(capsys, monkeypatch):
    """Runs a command, checks its exit code, and gives all that it printed."""

    def run(*arguments, code=0, **environment):
        with monkeypatch.context() as patch:
            for name, value in environment.items():
                patch.setenv(name, value)
            returned = main([str(each) for each in arguments])
        printed = "".join(capsys.readouterr())
        assert returned == code, printed
        return printed

    return run


@pytest.fixture(scope="module")
def played(tmp_path_factory):
    async def play():
        async with open_server(f"sqlite:///{file}") as server:
            await server.dance()
            await server.fight()

    file = tmp_path_factory.mktemp("played") / "turnkeeper.db"
    asyncio.run(play())
    return file


@pytest.fixture
def database_file(played, tmp_path):
    """A fight under way, in the file that is used by default."""
    return Path(shutil.copy(played, tmp_path))


@pytest.fixture
def demos(monkeypatch):
    """The demos that were started. Each sends itself SIGTERM."""
    started = []

    async def serve(*arguments):
        started.append(arguments)
        signal.raise_signal(signal.SIGTERM)
        await asyncio.Event().wait()

    monkeypatch.setattr(demo, "serve", serve)
    return started


def sql(file, statement):
    with closing(sqlite3.connect(file, isolation_level=None)) as database:
        return database.execute(statement).fetchall()


def test_the_version():
    printed = subprocess.check_output([sys.executable, "-m", "turnkeeper", "--version"], text=True)
    assert printed == f"turnkeeper {version('turnkeeper')}\n"


class TestRunAndDemo:
    def test_with_no_token_it_says_how_to_get_one(self, turnkeeper, tmp_path):
        assert "Reset Token" in turnkeeper("run", code=78, DISCORD_TOKEN=" ")
        assert not list(tmp_path.iterdir())

    def test_or_demo(self, turnkeeper, demos):
        assert "Reset Token" in turnkeeper("run", "--or-demo")
        assert demos == [("dance", None, True, "solo")]

    def test_the_demo_takes_options(self, turnkeeper, demos):
        with socket.create_server(("127.0.0.1", 0)) as taken:
            port = taken.getsockname()[1]
            assert "is not free" in turnkeeper("demo", "--port", port, code=78)
        turnkeeper("demo", "--ruleset", "dummies", "--port", port, "--no-browser")
        assert demos == [("dummies", port, False, "fight")]
        turnkeeper("demo", "--expedition")
        assert demos[1:] == [("dance", None, True, "expedition")]
        turnkeeper("demo", "--solo", "--game", "d20")
        assert demos[2:] == [("d20", None, True, "solo")]

    def test_the_demo_without_its_extra(self, turnkeeper, monkeypatch):
        monkeypatch.setattr(serving, "find_spec", lambda name: None)
        assert "'.[demo]'" in turnkeeper("demo", code=78)

    @pytest.mark.parametrize("options", ["--port=70000", "--ruleset=chess"])
    def test_a_bad_option(self, options):
        with pytest.raises(SystemExit, match="2"):
            main(["demo", options])


class TestSettings:
    def test_the_example_file_lists_them_all_with_their_defaults(self):
        defaults = settings.load()
        Path(".env").write_text((ROOT / ".env.example").read_text())
        assert {name.lower() for name in dotenv_values(".env")} == set(defaults.model_dump())
        assert settings.load().model_dump() == defaults.model_dump()

    def test_the_environment_comes_before_the_file(self, monkeypatch):
        Path(".env").write_text("\ufeffSHARD_COUNT=4\nSHARD_IDS=0\nOTHER=1\n", encoding="utf-8")
        monkeypatch.setenv("SHARD_IDS", "3, 1")
        assert settings.load().shards == Shards(4, (1, 3))

    def test_a_process_has_every_shard_unless_told_otherwise(self, monkeypatch):
        monkeypatch.setenv("SHARD_COUNT", "3")
        assert settings.load().shards == Shards(3, (0, 1, 2))

    def test_a_file_that_is_not_text(self, turnkeeper):
        Path(".env").write_text("SHARD_COUNT=2", encoding="utf-16")
        assert "in UTF-8" in turnkeeper("check", code=78)

    @pytest.mark.parametrize(
        ("name", "value", "words"),
        [
            ("DISCORD_TOKEN", "Bot hunter2", "DISCORD_TOKEN must be the token alone"),
            ("SHARD_COUNT", "0", "SHARD_COUNT must be a whole number"),
            ("SHARD_IDS", "hunter2,x", "SHARD_IDS must be numbers with commas"),
            ("SHARD_IDS", "1", "from 0 to 0, since SHARD_COUNT is 1"),
            ("COMMANDS_PER_MINUTE", "-1", "0 for no limit"),
            ("DATABASE_URL", "hunter2", "cannot be read"),
            ("DATABASE_URL", "postgresql://bot:hunter2/games", "cannot be read"),
            ("DATABASE_URL", "postgresql://bot:a@hunter2@localhost/games", "write @ as %40"),
            ("DATABASE_URL", "mysql://bot:hunter2@localhost/games", "neither SQLite nor"),
            ("DATABASE_URL", "sqlite://turnkeeper.db", "three slashes"),
            ("DATABASE_URL", "sqlite:///:memory:", "Name a file"),
            ("DATABASE_URL", "sqlite:///missing/turnkeeper.db", "its folder exists"),
            ("DATABASE_URL", "sqlite:///.", "cannot be used"),
        ],
    )
    def test_a_bad_one_is_explained_and_not_repeated(self, turnkeeper, name, value, words):
        printed = turnkeeper("check", code=78, **{name: value})
        assert printed.count(words) == 1
        assert "hunter2" not in printed

    def test_postgresql_without_its_driver(self, turnkeeper, monkeypatch):
        monkeypatch.setattr(address, "find_spec", lambda name: None)
        assert "'.[postgres]'" in turnkeeper("check", code=78, DATABASE_URL="postgresql:///games")


class TestCheck:
    def test_before_the_first_run_it_makes_nothing(self, turnkeeper, tmp_path):
        assert "none yet" in turnkeeper("check")
        assert not list(tmp_path.iterdir())

    def test_a_sound_database(self, turnkeeper, database_file):
        assert turnkeeper("check").endswith("No problems found.\n")

    @pytest.mark.parametrize(
        ("harm", "words"),
        [
            ("UPDATE campaigns SET document = replace(document, 'dance', 'chess')", "'chess'"),
            ("UPDATE characters SET document = replace(document, 'hp', 'xp')", "of characters"),
            ("UPDATE encounters SET clock = '{'", "of encounters cannot be read"),
            ("UPDATE steps SET story = '' WHERE id = 2", "Row 2 of steps cannot be read"),
            ("UPDATE snapshots SET packed = substr(packed, 2)", "of snapshots cannot"),
            ("DELETE FROM encounters", "characters has lost its row of encounters"),
            ("DROP INDEX ix_steps_log", "schema has been altered"),
            ("UPDATE alembic_version SET version_num = '9999'", "from a newer version"),
        ],
    )
    def test_it_finds(self, turnkeeper, database_file, harm, words):
        sql(database_file, harm)
        assert words in turnkeeper("check", code=78)

    def test_another_kind_of_file(self, turnkeeper, database_file):
        database_file.write_text("Dear diary, " * 100)
        assert "damaged, or another kind of file" in turnkeeper("check", code=78)


class TestBackup:
    def test_restoring_one_made_in_the_middle_of_play(self, turnkeeper, database_url, tmp_path):
        async def play_on_after_a_backup():
            async with open_server(database_url) as server:
                await server.dance()
                await server.fight()
                await server.ann("done")
                await asyncio.to_thread(
                    subprocess.run,
                    [sys.executable, "-m", "turnkeeper", "backup", "saved.bak"],
                    env=os.environ | {"DATABASE_URL": database_url},
                    check=True,
                )
                saved = await server.rows()
                await server.ben("done")

                server.url = "sqlite:///restored.db"
                shutil.copy("saved.bak", "restored.db")
                await server.restart()
                assert await server.rows() == saved
                assert list(await server.up()) == ["Mira"]
                await server.ben("done")

        asyncio.run(play_on_after_a_backup())
        turnkeeper("check", DATABASE_URL="sqlite:///restored.db")
        assert (tmp_path / "saved.bak").stat().st_mode & 0o077 == 0

    def test_each_gets_a_name_of_its_own(self, turnkeeper, database_file, tmp_path):
        (tmp_path / "kept").mkdir()
        for arguments in ([], ["kept"], ["kept"]):
            assert "Saved and verified" in turnkeeper("backup", *arguments)
        assert len(list(tmp_path.glob("turnkeeper-*.bak"))) == 1
        assert len(list(tmp_path.glob("kept/*"))) == 2

    @pytest.mark.parametrize(
        ("destination", "words"),
        [("turnkeeper.db", "already exists"), ("missing/saved.bak", "could not be made")],
    )
    def test_a_bad_destination(self, turnkeeper, database_file, destination, words):
        assert words in turnkeeper("backup", destination, code=78)

    def test_a_missing_folder_is_not_taken_for_a_file(self, capsys):
        with pytest.raises(SystemExit, match="2"):
            main(["backup", "backups/"])
        assert "there is no folder backups/" in capsys.readouterr().err

    def test_with_no_database(self, turnkeeper, tmp_path):
        assert "There is no Turnkeeper database" in turnkeeper("backup", code=78)
        assert not list(tmp_path.iterdir())


class TestCopy:
    def test_to_an_empty_database_and_only_once(self, turnkeeper, database_file, database_url):
        url = database_url.replace("turnkeeper.db", "new.db")
        assert "3  characters" in turnkeeper("copy", url)
        assert "No problems found" in turnkeeper("check", DATABASE_URL=url)
        assert "already holds games" in turnkeeper("copy", url, code=78)

    def test_trouble_is_put_down_to_the_right_database(self, turnkeeper, database_file):
        printed = turnkeeper("copy", "sqlite:///missing/new.db", code=78)
        assert "The database missing/new.db cannot be used" in printed


class TestPurge:
    @pytest.fixture
    def guild(self, database_file):
        return sql(database_file, "SELECT guild_id FROM campaigns")[0][0]

    @pytest.fixture
    def answer(self, monkeypatch):
        """Put a person at a terminal, who answers with what a function returns."""

        def seat(typing):
            monkeypatch.setattr(sys.stdin, "isatty", lambda: True)
            monkeypatch.setattr("builtins.input", lambda prompt: typing())

        return seat

    @staticmethod
    async def purge(url, *arguments):
        command = [sys.executable, "-m", "turnkeeper", "purge", "--yes", *map(str, arguments)]
        environment = os.environ | {"DATABASE_URL": url}
        return await asyncio.to_thread(subprocess.check_output, command, env=environment, text=True)

    @staticmethod
    def on_disk():
        return b"".join(each.read_bytes() for each in Path().glob("turnkeeper.db*"))

    async def test_a_user_while_the_bot_runs(self, server):
        # The command dates its notice by the real clock, so the simulator's must be past that.
        await server.restart(after=time.time() + 3600 - server.env.now().timestamp())
        await server.dance(deadline="24h")
        for person, name in ((server.ann, "annsmash"), (server.ben, "bensmash")):
            await person("macro save", name=name, dice="2d6")
        await server.fight()

        printed = await self.purge(server.url, "--user", server.ann.id)

        assert "1  members" in printed
        assert "1  macros" in printed
        assert "Backups" in printed
        async with server.env.bot.database.reading() as connection:
            for table in (tables.members, tables.macros):
                left = set(await connection.scalars(select(table.c.user_id)))
                assert (server.ann.id in left, server.ben.id in left) == (False, True)
        await server.ben("macro delete", name="bensmash")  # Any write wakes an idle scheduler.
        await server.wait(minutes=1)
        assert "The GM runs Brak" in server.posts()[-1]
        await server.gm("done")

    async def test_a_server_while_the_bot_runs(self, server):
        await server.dance()
        await server.fight()
        async with server.env.bot.database.writing() as connection:
            other = Campaign(guild_id=server.guild.id + 1, ruleset="dance", name="Elsewhere")
            await campaigns.create(connection, other)

        assert "Elsewhere" not in await self.purge(server.url, "--server", server.guild.id)

        assert list(await server.rows()) == [other.id]
        await server.ann.refused("done", "no campaign")

    def test_no_bytes_stay_in_the_file_or_its_journal(self, turnkeeper, database_file):
        user = sql(database_file, "SELECT max(user_id) FROM members")[0][0]
        traces = user.to_bytes(8), b"deleted-long-ago"
        with closing(sqlite3.connect(database_file, isolation_level=None)) as bot:
            bot.execute("PRAGMA secure_delete=OFF")  # As most builds of SQLite have it.
            bot.execute("INSERT INTO macros VALUES (?, 'a', ?)", (user, "deleted-long-ago" * 2000))
            bot.execute("DELETE FROM macros")
            assert all(each in self.on_disk() for each in traces)
            turnkeeper("purge", "--user", user, "--yes")
            assert not any(each in self.on_disk() for each in traces)
        turnkeeper("check")

    def test_a_reader_that_keeps_the_bytes_is_reported(
        self, turnkeeper, database_file, guild, monkeypatch
    ):
        monkeypatch.setattr("turnkeeper.store.connection.database.LOCK_SECONDS", 0.1)
        with closing(sqlite3.connect(database_file, isolation_level=None)) as reader:
            reader.execute("BEGIN")
            reader.execute("SELECT * FROM steps").fetchall()
            assert "again" in turnkeeper("purge", "--server", guild, "--yes", code=78)
            reader.execute("COMMIT")
            assert b"Brak" in self.on_disk()
            assert "Nothing is stored" in turnkeeper("purge", "--server", guild)
            assert b"Brak" not in self.on_disk()

    @pytest.mark.parametrize(("typed", "left"), [("y", 0), (" YES", 0), ("", 1), ("no", 1)])
    def test_it_asks_first(self, turnkeeper, database_file, guild, answer, typed, left):
        answer(lambda: typed)
        assert "3  characters" in turnkeeper("purge", "--server", guild)
        assert len(sql(database_file, "SELECT id FROM campaigns")) == left

    def test_ctrl_c_at_the_question(self, turnkeeper, database_file, guild, answer):
        answer(lambda: signal.raise_signal(signal.SIGINT) or "yes")
        assert "Removed" not in turnkeeper("purge", "--server", guild, code=130)
        assert sql(database_file, "SELECT id FROM campaigns")

    def test_with_nobody_to_ask(self, turnkeeper, database_file, guild):
        assert "--yes" in turnkeeper("purge", "--server", guild, code=78)
        assert sql(database_file, "SELECT id FROM campaigns")

    def test_it_names_the_backups_beside_the_file(self, turnkeeper, guild):
        turnkeeper("backup")
        [backup] = Path().glob("*.bak")
        assert backup.name in turnkeeper("purge", "--server", guild, "--yes")

    def test_with_nothing_to_remove(self, turnkeeper, guild):
        assert "Nothing is stored" in turnkeeper("purge", "--user", guild)

    def test_with_no_database_or_an_older_one(self, turnkeeper, tmp_path):
        assert "There is no Turnkeeper database" in turnkeeper("purge", "--user", 1, code=78)
        assert not list(tmp_path.iterdir())
        with create_engine("sqlite:///turnkeeper.db", poolclass=NullPool).begin() as connection:
            command.upgrade(alembic_config(connection), "0001")
        assert "older version" in turnkeeper("purge", "--user", 1, code=78)

    @pytest.mark.parametrize(
        ("options", "words"),
        [
            *((f"--user={id}", "Copy ID") for id in ("ann", "", "0", "-1", "<@1>", "١", 2**63)),
            ("--yes", "is required"),
            ("--user=1 --server=2", "not allowed with"),
            ("--user=1 --user=2", "one id at a time"),
        ],
    )
    def test_a_bad_option(self, capsys, options, words):
        with pytest.raises(SystemExit, match="2"):
            main(["purge", *options.split()])
        assert words in capsys.readouterr().err


def test_check_and_copy_read_an_older_file_without_upgrading_it(turnkeeper, tmp_path):
    with create_engine("sqlite:///turnkeeper.db", poolclass=NullPool).begin() as connection:
        command.upgrade(alembic_config(connection), "0001")
    assert "Schema: 0001; the next run upgrades it" in turnkeeper("check")
    assert "0  macros" in turnkeeper("copy", "sqlite:///new.db")
    assert sql("turnkeeper.db", "SELECT version_num FROM alembic_version") == [("0001",)]
    assert not list(tmp_path.glob("*.bak"))
