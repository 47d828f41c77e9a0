"""Databases as released versions left them, mid-fight. Every later version must play them on."""

import shutil
from pathlib import Path

import pytest

from tests.support.counted_game import is_success
from tests.support.standin.process import BotProcess
from turnkeeper.store.queries import snapshots
from turnkeeper.store.unit_of_work import Snapshot

FIXTURES = Path(__file__).parents[1] / "fixtures"
GUILD, DANCE, DUMMIES, GM, ANN, BEN = range(100_000_000_000_000_001, 100_000_000_000_000_007)
CHARACTERS = {DANCE: ("Brak", "Mira"), DUMMIES: ("Ada", "Pip")}
ABILITIES = {DANCE: "kick", DUMMIES: "dex"}


async def command_line(discord, url, *arguments):
    """In a process of its own, which has imported nothing that the command does not."""
    command = await BotProcess(discord, url, arguments=arguments).spawn()
    assert await command.wait() == 0, command.output


async def play_on(discord, table, gm, ann, ben):
    hero, friend = CHARACTERS[table.id]
    log = (await discord.slash(ben, table, "log")).text
    assert f"{hero}** attacks **Bandit 1" in log
    assert "For the crown!" in log
    assert "Lurker" not in log

    assert "soaked" in (await discord.slash(ben, table, "character show")).text
    for taken_back in (f"{friend}** is **soaked", "attacks **Bandit 1"):
        assert taken_back in (await discord.slash(gm, table, "undo")).text
    assert "soaked" not in (await discord.slash(ben, table, "character show")).text

    assert is_success(await discord.slash(ann, table, "attack", target="Bandit 2"))
    assert "Ogre" in (await discord.slash(gm, table, "encounter add", name="Ogre")).text
    assert "8d6" in (await discord.slash(ann, table, "roll", dice="fireball")).text

    await discord.slash(gm, table, "ask", ability=ABILITIES[table.id])
    assert f"{friend} to roll" in (await discord.slash(ben, table, "turns")).text


@pytest.mark.usefixtures("lenient_deadline")
@pytest.mark.parametrize("file", ["0.1.0.db"])
async def test_it_passes_check_shows_its_log_undoes_and_plays_on(discord, tmp_path, file):
    url = f"sqlite:///{shutil.copy(FIXTURES / file, tmp_path)}"
    await command_line(discord, url, "check")
    guild = discord.guild(id=GUILD)
    people = [discord.user(name, id=id) for name, id in (("gm", GM), ("ann", ANN), ("ben", BEN))]
    async with BotProcess(discord, url) as bot:
        for id in CHARACTERS:
            await play_on(discord, discord.channel(guild=guild, id=id), *people)
    assert "ERROR" not in bot.output


def test_packed_snapshots_still_unpack():
    """They name their dictionary by its checksum, so any change to it fails here."""
    packed = bytes.fromhex("78f98cd9019123b90b9e889617d02c4842b121196405004de81ff0")
    assert snapshots.unpack(packed) == (Snapshot("characters", "a", "{}", "b", "c"),)
