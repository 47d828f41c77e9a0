"""Monsters of the 2024 edition, by the names that they had in 2014."""

import pytest

from tests.support.scripted_table import Script
from turnkeeper_rules.catalog import RULESETS
from turnkeeper_rules.games.d20.compendium import monsters


@pytest.fixture
async def gm(server, monkeypatch):
    monkeypatch.setattr(Script, "__call__", lambda die, sides: 1)
    await server.gm("campaign start", ruleset="d20")
    await server.gm("campaign set", option="style", value="2024")
    await server.gm("encounter start")
    return server.gm


def test_each_successor_exists():
    successors = RULESETS["d20"].former_names({"style": "2024"}).values()
    assert set(successors) - set(monsters.names("2024")) == {""}


@pytest.mark.parametrize(("old", "new"), [("Goblin", "Goblin Warrior"), ("thug", "Tough")])
async def test_an_old_name_adds_the_successor(gm, old, new):
    assert f"{new} joins" in (await gm("encounter add", name=old)).text


async def test_the_campaigns_own_monster_keeps_its_name(gm):
    await gm("bestiary save", name="Thug", stats="hp 9, ac 9")
    assert "Thug joins" in (await gm("encounter add", name="Thug")).text


async def test_a_random_table_knows_an_old_name(gm):
    await gm("table save", name="Road", rows="d4; 1-4 3 Thugs")
    rolled = await gm("table roll", name="Road")
    assert "Thug 1-3 join" in (await gm.click(rolled, "Start fight")).text


async def test_an_old_name_does_not_delete_the_successor(gm):
    await gm("bestiary save", name="Tough", stats="hp 9, ac 9")
    await gm.refused("bestiary delete", "no monster", name="Thug")
