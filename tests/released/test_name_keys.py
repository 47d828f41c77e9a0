"""A released database, whose keys lack the marks that tell some names apart."""

import shutil
import sqlite3
from contextlib import closing
from importlib import import_module
from pathlib import Path

from hypothesis import given
from hypothesis import strategies as st

from tests.released.test_databases import ANN, DUMMIES, GM, GUILD
from tests.support.standin.process import BotProcess
from turnkeeper.store.admin.migrate import migrate
from turnkeeper.store.connection.database import Database
from turnkeeper_rules.core.parsing.names import fold

RELEASED = Path(__file__).parents[1] / "fixtures" / "0.1.0.db"
# Each name in the fixture, with the name to put in its place and that release's key for it.
RENAMED = {
    "Ada": ("パン", "ハン"),
    "Pip": ("सुमन", "समन"),
    "Ogre": ("Йота", "иота"),
    "Mira": ("Zoë", "zoe"),
}
KEYS = "SELECT roster_name FROM characters UNION SELECT folded_name FROM bestiary"


def released_with_marks(tmp_path):
    file = shutil.copy(RELEASED, tmp_path)
    with closing(sqlite3.connect(file)) as database, database:
        for old, (name, key) in RENAMED.items():
            for table, column in (("characters", "roster_name"), ("bestiary", "folded_name")):
                database.execute(
                    f"UPDATE {table} SET document = replace(document, ?, ?), {column} = ? "
                    f"WHERE {column} = ?",
                    (f'"{old}"', f'"{name}"', key, old.lower()),
                )
            database.execute("UPDATE steps SET snapshots = replace(snapshots, ?, ?)", (old, name))
    return file


def rows(file, query):
    with closing(sqlite3.connect(file)) as database:
        return database.execute(query).fetchall()


async def test_keys_are_refreshed_and_a_damaged_row_is_left_alone(tmp_path):
    file = released_with_marks(tmp_path)
    with closing(sqlite3.connect(file)) as database, database:
        database.execute("UPDATE characters SET document = '{' WHERE roster_name = 'brak'")
    kept = "SELECT id, revision, document FROM characters ORDER BY id"
    before = rows(file, kept)
    async with Database(f"sqlite:///{file}") as database:
        await migrate(database)
    assert {key for (key,) in rows(file, KEYS)} == {None, "brak", "パン", "सुमन", "йота", "zoe"}
    assert rows(file, kept) == before


async def test_released_steps_undo_and_the_unmarked_names_are_free(
    discord, tmp_path, lenient_deadline
):
    file = released_with_marks(tmp_path)
    gm, ann = discord.user("gm", id=GM), discord.user("ann", id=ANN)
    table = discord.channel(guild=discord.guild(id=GUILD), id=DUMMIES)
    async with BotProcess(discord, f"sqlite:///{file}") as bot:
        assert "soaked" in (await discord.slash(gm, table, "undo")).text
        for name in ("ハン", "समन"):
            await discord.slash(ann, table, "character create", name=name, stats="str 9")
        await discord.slash(gm, table, "bestiary save", name="Иота", stats="str 9")
    assert "ERROR" not in bot.output
    assert {key for (key,) in rows(file, KEYS)} >= {"パン", "ハン", "सुमन", "समन", "йота", "иота"}


@given(st.text() | st.text("パパЙИё\u0306\u0301सु\u200d ëe_"))
def test_the_latest_migration_of_keys_folds_as_the_bot_does(name):
    migration = import_module("turnkeeper_migrations.versions.0003_name_keys")
    assert migration._fold(name) == fold(name)
