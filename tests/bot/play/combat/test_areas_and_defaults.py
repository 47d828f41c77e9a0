"""Aiming areas by command and by button, and presses that must not spend or hurt unasked."""

import pytest
from simcord.components import walk_components

from tests.support import command_tree
from turnkeeper_rules.catalog import RULESETS

WIZARD = """hp 20, ac 12; counter Slots: 3
action Fireball: always hits, 5 fire, radius 20, range 150, uses Slots
action Flames: always hits, 5 fire, cone 15, uses Slots
action Fire Bolt: +5, 1d10 fire, range 120
action Dagger: +2, 1d4 piercing
action Mend: heals 4, reach 5, 1 per long rest
action Chorus: heals 3, radius 30, range 60, uses Slots"""
FOE = "hp 20, ac 10, attack +0 1d4 slashing"


async def fight(server, **squares):
    """Ada is up, with Bo on her side. They are on a map if they are given squares."""
    gm, squares = server.gm, {"Ada": None, "Bo": None, "Ogre": None, "Orc": None} | squares
    await gm("campaign start", ruleset="d20")
    await server.ann("character create", name="Ada", stats=WIZARD)
    await server.ben("character create", name="Bo", stats=FOE)
    await gm("encounter start")
    await server.ann("encounter join", initiative=30)
    await server.ben("encounter join", initiative=25)
    foes = list(squares)[2:]
    for name in foes:
        await gm("encounter add", name=name, stats=FOE, hidden=name == "Lurker")
    if squares["Ada"]:
        await gm("map new", size="30x15")
        for name, at in squares.items():
            await gm("map place", who=name, at=at)
    return await gm("encounter begin", faces=[1] * len(foes))


async def hurt(server):
    return [each.name for each in (await server.context()).table.fighters if each.sheet.hp < 20]


async def used(server):
    return (await server.creature("Ada")).sheet.used


async def pick(person, post, menu, *labels):
    """Choose from the menu whose placeholder starts with some words."""
    menus = walk_components(post.record.components)
    found = next(each for each in menus if each.get("placeholder", "").startswith(menu))
    values = [each["value"] for each in found["options"] if each["label"] in labels]
    assert len(values) == len(labels), found
    picking = person.actor.select(post.handle, values, custom_id=found["custom_id"])
    return await person.server.post(picking)


async def more(person, tracker, label):
    return await person.click(await person.click(tracker, "More…"), label)


async def test_a_typed_place_is_the_point_and_only_the_gm_learns_of_the_hidden(server):
    await fight(server, Ada="A10", Bo="I10", Ogre="J10", Orc="AD1", Lurker="O10")
    for target in ("within 20 of N10", "N10", "n 10", "within 5 of N10", "M9:O11"):
        cast = await server.ann("attack", target=target, weapon="Fireball")
        assert (await hurt(server), await used(server)) == (["Ogre", "Lurker"], {"Slots": 1})
        assert "centred on N10" in cast
        assert "Lurker" not in cast
        assert "Lurker takes 5" in await server.gm.click(cast, "Details")
        await server.gm("undo")

    await server.ann.refused(
        "attack", "No 20 ft radius of Ada's can hold", target="within 100 of K5", weapon="Fireball"
    )
    asked = await server.ann.refused("attack", "Fire Bolt has one target", target="N10")
    await server.ann.click(asked, "Fireball")
    assert await hurt(server) == ["Ogre", "Lurker"]


async def test_a_button_shows_whom_an_area_would_catch_before_it_is_used(server):
    ann = server.ann
    tracker = await fight(server, Ada="A10", Bo="I10", Ogre="J10", Orc="AD1", Lurker="K10")
    panel = await more(ann, tracker, "Fireball (3 Slots left)")
    assert panel.private
    assert "centred on N10, and would catch Ogre." in panel

    risky = await pick(ann, await pick(ann, panel, "Column", "J"), "Square", "J10")
    assert "would catch Bo and Ogre" in risky
    assert risky.buttons == ["Use Fireball, and hurt Bo"]
    assert (await hurt(server), await used(server)) == ([], {})

    panel = await pick(ann, risky, "Pick whom", "Ogre")
    await server.gm("map place", who="Bo", at="N11")
    await server.refusal(ann.click(panel, "Use Fireball"), "no longer catch just those it said")
    await server.gm("undo")
    panel = await more(ann, await ann("encounter show"), "Fireball (3 Slots left)")
    assert not (await ann.click(panel, "Use Fireball")).private
    await server.refusal(ann.click(panel, "Use Fireball"), "has been used")
    assert (await hurt(server), await used(server)) == (["Ogre", "Lurker"], {"Slots": 1})


async def test_a_cone_is_pointed_by_button(server):
    tracker = await fight(server, Ada="E5", Bo="E3", Ogre="G5", Orc="C5")
    panel = await more(server.ann, tracker, "Flames (3 Slots left)")
    await server.refusal(pick(server.ann, panel, "Pick whom", "Ogre", "Orc"), "No 15 ft cone")
    panel = await pick(server.ann, panel, "Or a direction", "west")
    assert "points west, and would catch Orc" in panel
    await server.ann.click(panel, "Use Flames")
    assert await hurt(server) == ["Orc"]


async def test_without_a_map_a_button_picks_several_targets(server):
    ann, tracker = server.ann, await fight(server)
    panel = await pick(
        ann, await more(ann, tracker, "Fireball (3 Slots left)"), "Pick", "Ogre", "Orc"
    )
    assert "would catch Ogre and Orc" in panel
    await ann.click(panel, "Use Fireball")
    assert (await hurt(server), await used(server)) == (["Ogre", "Orc"], {"Slots": 1})

    await server.gm("damage", target="party", amount="5")
    await ann("heal", target="party", with_="Chorus")
    assert [(await server.creature(name)).sheet.hp for name in ("Ada", "Bo")] == [18, 18]
    assert await used(server) == {"Slots": 2}


async def test_the_attack_buttons_name_a_default_that_spends_nothing(server):
    ann, tracker = server.ann, await fight(server)
    assert "with Fire Bolt" in await ann.click(tracker, "⚔️ Orc · Fire Bolt", faces=[1])
    await server.gm("undo")
    assert await ann.suggestions("action default", "name") == ["Fire Bolt", "Dagger", "best"]
    chosen = await ann("action default", name="Dagger")
    assert "with Dagger" in await ann.click(chosen, "⚔️ Orc · Dagger", faces=[1])
    assert "Dagger: +2, 1d4 piercing (the default)" in await ann("action list")

    for name in ("Fire Bolt", "Dagger"):
        await ann("action delete", name=name)
    asked = await ann.refused("attack", "uses something up", target="Orc")
    assert (asked.buttons, await used(server)) == (["unarmed", "Fireball", "Flames"], {})

    await ann("done")
    assert "⚔️ Ada" in (await server.ben("done")).buttons  # A foe's actions are the GM's secret.


async def test_a_heal_button_never_passes_over_an_ally_who_is_out_of_reach(server):
    ann = server.ann
    await fight(server, Ada="A1", Bo="F1", Ogre="A9", Orc="B9")
    await server.gm("damage", target="Ada", amount="5")
    tracker = await server.gm("damage", target="Bo", amount="20")

    asked = await ann.click(tracker, "Heal with Mend (1 left)")
    assert "Bo is 25 ft from Ada, and that reaches 5 ft" in asked
    assert (asked.buttons, await used(server)) == (["Heal with Mend (1 left): Ada"], {})

    assert "Bo regains 4 HP" in await ann.click(tracker, "Move and heal with Mend (1 left)")
    assert ((await server.creature("Ada")).sheet.hp, await used(server)) == (15, {"Mend": 1})


@pytest.mark.parametrize("ruleset", RULESETS)
async def test_a_gm_who_names_nobody_in_a_players_turn_is_asked_whom(server, ruleset):
    await command_tree.begin_fight(server, ruleset)
    await server.gm("encounter turn", name="Hero")
    for command, options in {
        "attack": {"target": "Foe"},
        "item add": {"name": "rope"},
        "check": {"ability": RULESETS[ruleset].abilities[0]},
        "act": {"what": "snarls"},
    }.items():
        asked = await server.gm.refused(
            command, "It is the turn of Hero. Whom do you mean?", **options
        )
        assert asked.buttons == ["Foe", "Hero"]
    assert "Foe: snarls" in await server.gm.click(asked, "Foe")
    asked = await server.gm.refused("character note", "Whom do you mean?", text="Cursed")
    assert asked.buttons == []
