"""Casting, looking up and homebrew, through the real bot."""

import json

import pytest

from tests.bot.cogs.games.test_d20_features import listed
from turnkeeper_rules.games.d20.actions import library
from turnkeeper_rules.games.d20.compendium import entries, homebrew, wording

MAGE = "hp 30, ac 12, int 18, level 7, casts int, slots 1/1/1/1"
OWN = {
    "Frost": "level: 1; does: DC {dc} con, {2+up}d6 cold, range 30",
    "Hop": "level: 1; does: bonus action, self, gives springy (+10 speed) for 1 round",
    "Omen": "level: 1; ritual: yes; does: self, for 1 hour; note: Birds gather.",
    "Ward": "level: 1; does fire: self, gives cool (resist fire); does cold: self, gives warm",
}
PRINTED = """*2nd-level evocation*
Casting Time: 1 action
Range: 90 feet
Components: V, S
Duration: Instantaneous
Hail drums on a 10-foot-radius sphere. Each creature there must make a Dexterity saving throw.
A creature takes 3d8 cold damage on a failed save, or half as much damage on a successful one.
At Higher Levels. The damage increases by 1d8 for each slot level above 2nd."""


@pytest.fixture
async def ada(server):
    await server.gm("campaign start", ruleset="d20")
    for name, text in OWN.items():
        await server.gm("homebrew save", name=name, text=text)
    await server.ann("character create", name="Ada", stats=MAGE)
    await server.ann("spell add", name=f"fireball, fire bolt, shield, {', '.join(OWN)}")
    return server.ann


async def fight(server, squares=()):
    await server.gm("encounter start")
    await server.ann("encounter join", initiative=30)
    await server.gm(
        "encounter add", name="Orc", stats="hp 99, ac 10, attack +4 6 piercing", count=2
    )
    if squares:
        await server.gm("map new", size="20x12")
    for name, at in zip(("Ada", "Orc 1", "Orc 2"), squares, strict=False):
        await server.gm("map place", who=name, at=at)
    return await server.gm("encounter begin", faces=[2, 1])


async def slots(server):
    return list(library.slots_left(await server.creature("Ada")).values())


async def hp(server, name):
    return (await server.creature(name)).sheet.hp


async def test_a_sorcerer_is_told_of_its_limits_and_casts_with_metamagic(server):
    await server.gm("campaign start", ruleset="d20")
    await server.ann("character create", name="Ada", stats="sorcerer 5")
    added = await server.ann("spell add", name="Cure Wounds")
    assert "not on its class's list" in added.text
    await fight(server)
    await server.ann.refused(
        "cast", "does nothing", spell="Fireball", target="Orc 1", metamagic="twin"
    )
    assert not (await server.creature("Ada")).conditions
    await server.ann(
        "cast",
        spell="Fire Bolt",
        target="Orc 1, Orc 2",
        metamagic="twinned",
        faces=[15, 3, 3, 15, 4, 4],
    )
    assert [await hp(server, "Orc 1"), await hp(server, "Orc 2")] == [93, 91]


async def test_a_bard_rescues_a_check_and_is_asked_about_a_hit(server):
    await server.gm("campaign start", ruleset="d20")
    await server.ann("character create", name="Ada", stats="bard 14, ac 14, str 10")
    checked = await server.ann("check", ability="str", difficulty=15, faces=[10, 3])
    assert "(Peerless Skill, 1d10) = 15 against 15" in checked
    await fight(server)
    before = await hp(server, "Ada")
    asked = await server.gm("attack", target="Ada", **{"as": "Orc 1"}, faces=[11])
    await server.ann.click(asked, "Yes", faces=[2])
    assert await hp(server, "Ada") == before


async def test_a_druid_names_a_shape_and_leaves_it(server):
    await server.gm("campaign start", ruleset="d20")
    await server.ann("character create", name="Ada", stats="druid 4, hp 30")
    await server.ann.refused("use", "and not Owl", name="Wild Shape (Owl)")
    await server.ann("use", name="wild shape (crocodile)")
    assert await hp(server, "Ada") == 19
    await server.ann("use", name="Revert")
    assert await hp(server, "Ada") == 30


async def test_a_spell_at_a_square_with_a_higher_slot(server, ada):
    await fight(server, ("A1", "M5", "N5"))
    await ada("cast", spell="fireb", target="M6", level=4, faces=[1] * 11)
    assert (await hp(server, "Orc 1"), await hp(server, "Orc 2")) == (90, 90)
    assert await slots(server) == [1, 1, 1, 0]


async def test_a_cantrip_attacks_and_scales(server, ada):
    await fight(server)
    await ada("cast", spell="Fire Bolt", target="Orc 1", faces=[10, 3, 4])
    assert await hp(server, "Orc 1") == 92


async def test_a_refused_cast_spends_nothing(server, ada):
    await fight(server, ("A1", "B1", "T12"))
    await ada.refused("cast", "Did you mean Fireball", spell="Firebll")
    await ada.refused("cast", "does not know Spiritual Weapon", spell="Spiritual Weapon")
    await ada.refused("cast", "no slot of level 5", spell="Frost", target="Orc 1", level=5)
    await ada.refused("cast", "is of level 3", spell="Fireball", target="Orc 1", level=2)
    await ada.refused("cast", "30 ft", spell="Frost", target="Orc 2")
    await server.gm("map place", who="Orc 2", at="B2")
    await ada.refused("cast", "up to 1 target", spell="Frost", target="Orc 1, Orc 2")
    await ada.refused("spell add", "during a fight", name="Spiritual Weapon")
    assert await slots(server) == [1, 1, 1, 1]


async def test_only_a_cantrip_follows_a_bonus_action_spell(server, ada):
    await fight(server)
    await ada("cast", spell="Hop")
    await ada.refused("cast", "must be a cantrip", spell="Frost", target="Orc 1")
    await ada("cast", spell="Fire Bolt", target="Orc 1", faces=[10, 1, 1])
    assert await slots(server) == [0, 1, 1, 1]


async def test_a_ritual_takes_time_and_no_slot(server, ada):
    await server.gm("condition add", target="Ada", name="dizzy", rounds=50)
    assert "Birds gather." in await ada("cast", spell="Omen")
    assert [(c.name, c.rounds) for c in (await server.creature("Ada")).conditions] == [
        ("omen", 600)
    ]
    assert await slots(server) == [1, 1, 1, 1]
    await fight(server)
    await ada.refused("cast", "no choice such as", spell="Omen (ritual)")
    await ada("cast", spell="Omen")
    assert await slots(server) == [0, 1, 1, 1]


async def test_the_way_is_asked_by_buttons(server, ada):
    await ada.click(await ada.attempt("cast", spell="Ward"), "Ward (cold)")
    assert (await server.creature("Ada")).has("warm")


async def test_preparing_and_removing(server, ada):
    await ada("spell prepare", name="Hop")
    await ada.refused("cast", "has not prepared Omen", spell="Omen")
    assert await ada.suggestions("cast", "spell") == ["Fire Bolt", "Hop"]
    await ada("spell prepare", name="all")
    await ada("spell remove", name="Hop, Ward")
    assert "Level 1 (1 of 1 slot left): Frost (homebrew), Omen (homebrew), Shield" in await ada(
        "spell list"
    )


async def test_the_cast_menu_asks_for_the_spell_the_level_and_the_target(server, ada):
    tracker = await fight(server)
    assert not [label for label in listed(await ada.click(tracker, "More…")) if "Frost" in label]
    levels = await ada.choose(await ada.click(tracker, "Cast"), "Frost (level 1)")
    form = await ada.click(levels, "Level 2 (1 left)")
    await ada.submit(form, target="Orc 2", faces=[2, 2, 2, 1])
    assert (await hp(server, "Orc 2"), await slots(server)) == (93, [1, 0, 1, 1])


async def test_shield_takes_a_higher_slot_when_it_must(server, ada):
    await ada("cast", spell="Hop")
    await fight(server)
    await ada("done")
    asked = await server.gm("attack", target="Ada", faces=[10], **{"as": "Orc 1"})
    await ada.click(asked, "Always")
    assert (await hp(server, "Ada"), await slots(server)) == (30, [0, 0, 1, 1])
    assert "Shield, when hit: auto" in await ada("reactions show")


async def test_lookup_words_a_spell_and_copies_it(server, ada):
    shown = await ada("lookup", name="fireball")
    assert "DC 15 Dexterity save. If it fails, it takes 8d6 fire damage" in shown
    assert "9d6 fire at level 4" in shown
    form = await server.gm.click(await server.gm("lookup", name="fireball"), "Copy")
    await server.gm.submit(form, name="Big Bang")
    assert "8d6 fire" in await ada("lookup", name="Big Bang")
    assert "disadvantage on attacks" in await ada("lookup", name="blinded")
    assert "AC 15" in await server.gm("lookup", name="Troll")
    await ada.refused("lookup", "no entry called", name="Troll")


@pytest.mark.parametrize("kind", entries.KINDS)
def test_every_entry_is_worded_and_can_be_copied(kind):
    for entry in entries.every(kind, "").values():
        assert len([*wording.entry_lines(entry)]) > 1, entry.name
        if written := homebrew.write(entry):
            assert len(homebrew.read("Copy", written).does) == len(entry.does), entry.name


async def test_a_players_entry_waits_and_then_wins_over_the_compendium(server, ada):
    async def fireball():
        return library.of(await server.creature("Ada")).texts["Fireball"]

    waiting = await ada("homebrew save", name="Fireball", text="level: 3; does: DC {dc} dex, 1d4")
    assert "8d6" in await fireball()
    await server.refusal(ada.click(waiting, "Approve"), "Only a GM")
    review = await server.gm.choose(await server.gm("homebrew list"), "Fireball")
    await server.gm.click(review, "Approve")
    assert "1d4" in await fireball()
    await server.gm("homebrew delete", name="Fireball")
    assert "8d6" in await fireball()
    await server.gm("undo")
    assert "1d4" in await fireball()


async def test_a_new_sheet_gets_the_homebrew_that_it_lists(server, ada):
    await server.gm(
        "homebrew save", name="Grit", text="does: self, heals {level}, 1 per short rest"
    )
    await server.ben("character create", name="Bo", stats=f"{MAGE}; features Grit (homebrew)")
    assert "heals 7" in await server.ben("action list")
    stats = f"{MAGE}; spells Nope (homebrew)"
    await server.ben.refused("character create", "no such homebrew", name="Cy", stats=stats)


async def test_a_file_of_printed_and_written_entries(server, ada):
    text = f"Hail\n{PRINTED}\n\n# Spark\nlevel: 0\ndoes: +{{attack}}, {{tier}}d4 lightning\n"
    bad = text.replace("d4 lightning", "d4 lightning, wobbles").encode()
    await server.gm.refused("homebrew import", "Line 13: ", file=("own.md", bad))
    await server.gm("homebrew import", file=("own.md", text.encode()))
    shown = await ada("lookup", name="Hail")
    assert "DC {dc} dex, {3+up}d8 cold, half, radius 10, range 90" in shown


async def test_an_export_has_slots_and_homebrew_and_comes_back(server, ada):
    await ada("cast", spell="Hop")
    export = json.loads(await server.export())
    assert export["characters"][0]["slots"] == {"1": 0, "2": 1, "3": 1, "4": 1}
    other = server.channel_for(server.gm, ada)
    await server.gm("campaign import", file=("c.json", json.dumps(export).encode()), where=other)
    assert json.loads(await server.export(other))["homebrew"] == export["homebrew"] != []


async def test_a_summoning_takes_the_creature_in_brackets(server, ada):
    await ada("spell add", name="Conjure Animals")
    await fight(server)
    await ada("cast", spell="conjure animals (Brown Bear)", level=4, faces=[5])
    fighters = (await server.context()).table.fighters
    assert sum("Brown Bear" in fighter.name for fighter in fighters) == 2
    assert await slots(server) == [1, 1, 1, 0]
