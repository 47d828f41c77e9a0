"""Choosing and changing a campaign's edition, and what the commands then offer."""

import pytest

from tests.support.scripted_table import Script
from turnkeeper_rules.games.d20.actions import library

CLERIC = "hp 9, ac 12, wis 16, level 1, slots 2; spells Cure Wounds"


@pytest.fixture(autouse=True)
async def campaign(server, monkeypatch):
    monkeypatch.setattr(Script, "__call__", lambda die, sides: sides // 2)
    await server.gm("campaign start", ruleset="d20")


async def set_style(server, style):
    return await server.gm("campaign set", option="style", value=style)


async def cure(server, name="Mira"):
    return library.of(await server.creature(name)).texts["Cure Wounds"]


async def test_sheets_follow_a_change_of_edition_and_its_undoing(server):
    await server.ann("character create", name="Mira", stats=CLERIC)
    before = await server.creature("Mira")
    assert "Mira keeps what was given" in await set_style(server, "2024")
    assert "2d8+3" in await cure(server)
    await server.gm("undo")
    assert await server.creature("Mira") == before
    await set_style(server, "2024")
    await set_style(server, "5e")
    assert await server.creature("Mira") == before


async def test_going_old_school_leaves_a_sheet_as_it_is(server):
    await set_style(server, "2024")
    await server.ann("character create", name="Mira", stats="wizard 5, elf")
    before = await server.creature("Mira")
    await set_style(server, "osr")
    assert await server.creature("Mira") == before


async def test_the_edition_is_fixed_while_a_fight_is_open(server):
    await server.gm("encounter start")
    await server.gm.refused("campaign set", "while a fight is open", option="style", value="2024")
    await server.gm.refused("encounter set", "whole campaign's", option="style", value="2024")


async def test_commands_offer_only_the_campaigns_edition(server):
    ann = server.ann
    await ann("character create", name="Mira", stats=CLERIC)
    assert "Sorcerous Burst" not in await ann.suggestions("lookup", "name", "Sorcerous")
    await ann.refused("spell add", "no spell", name="Sorcerous Burst")
    await set_style(server, "2024")
    assert "Sorcerous Burst" in await ann.suggestions("spell add", "name", "Sorcerous")
    assert "knows Sorcerous Burst" in await ann("spell add", name="Sorcerous Burst")
    assert "2d8" in await ann("lookup", name="Cure Wounds")
    assert "Scimitar" in await server.gm("lookup", name="Goblin Warrior")


async def test_a_file_of_the_other_edition_takes_the_campaigns(server):
    await server.ann("character create", name="Mira", stats=CLERIC)
    data = await (await server.ann("character export")).file()
    await set_style(server, "2024")
    imported = await server.ann("character import", file=("mira.json", data))
    assert "spells and features of 2024" in imported
    assert "2d8+3" in await cure(server)


async def test_the_form_takes_a_species_and_a_background(server):
    ann, both = server.ann, "Species and background"
    await set_style(server, "2024")
    form = await ann("character create", name="Mira")
    twice = {both: ["Species: Orc", "Species: Human"]}
    await server.refusal(ann.submit(form, Class="Cleric", **twice), "one species and one")
    form = await ann("character create", name="Mira")
    await ann.submit(form, Class="Cleric", **{both: ["Species: Orc", "Background: Sage"]})
    stats = (await server.creature("Mira")).sheet.stats
    assert (stats["species"], stats["background"], stats["edition"]) == ("Orc", "Sage", "2024")
