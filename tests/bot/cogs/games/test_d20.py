"""d20 games, played through the real bot."""

import json

import pytest

from tests.support.d20_blocks import BLOCK

ADA = "hp 20, ac 15, dex 14, attack +5 1d8+3 slashing"


def feature(name, desc, **fields):
    return {"name": name, "desc": desc, **fields}


def link(name):
    return {"index": name.lower(), "name": name, "url": "/x"}


WYRM = {
    "index": "ash-wyrm",
    "name": "Ash Wyrm",
    "size": "Large",
    "armor_class": [{"type": "natural", "value": 16}, {"type": "condition", "value": 11}],
    "hit_points": 90,
    "hit_dice": "12d10",
    "speed": {"fly": "60 ft.", "walk": "30 ft."},
    "dexterity": 12,
    "proficiencies": [
        {"value": 5, "proficiency": link("Saving Throw: CON")},
        {"value": 4, "proficiency": link("Skill: Stealth")},
    ],
    "damage_immunities": [
        "fire",
        "piercing and slashing from nonmagical weapons that aren't silvered",
    ],
    "damage_resistances": ["cold from the north wind"],
    "condition_immunities": [link("Prone")],
    "special_abilities": [
        feature("Magic Weapons", "The wyrm's weapon attacks are magical."),
        feature("Ember Heart", "It glows.", usage={"type": "per day", "times": 2}),
    ],
    "actions": [
        feature(
            "Multiattack",
            "The wyrm makes two attacks with its horn.",
            actions=[{"action_name": "Horn", "count": 2}],
        ),
        feature(
            "Horn",
            "Melee Weapon Attack: +6 to hit, reach 10 ft., one target. "
            "Hit: 7 (1d6 + 4) piercing damage.",
            attack_bonus=9,
        ),
        feature(
            "Ash Breath",
            "The wyrm exhales ash in a 20-foot cone. Each creature in that area must make a DC 14 "
            "Dexterity saving throw, taking 14 (4d6) fire damage on a failed save, or half as much "
            "damage on a successful one.",
            usage={"type": "recharge on roll", "dice": "1d6", "min_value": 5},
        ),
    ],
}


@pytest.fixture
async def gm(server):
    await server.gm("campaign start", ruleset="d20")
    return server.gm


async def bestiary(server):
    return {each["name"]: each["stats"] for each in json.loads(await server.export())["bestiary"]}


async def test_a_player_pastes_a_stat_block_and_attacks(server, gm):
    await gm("encounter start")
    tracker = await gm("encounter add", name="Road Robber")
    form = await server.ann.click(await server.ann.click(tracker, "Join"), "Make my own")
    joined = await server.ann.submit(form, name="Stalker", stats=BLOCK)
    assert "Bite: +5, 2d6+3 piercing plus 1d6 acid, reach 10" in joined
    assert "Not automated, and kept as notes: Title" in joined
    await gm("encounter begin", faces=[20, 1])
    attacked = await server.ann("attack", target="Road Robber", faces=[1, 10, 8])
    assert "as a reaction" in attacked
    assert "Road Robber takes 11 slashing" in attacked
    assert "Stalker has Claw left for another target" in attacked
    assert "Mud Skin. The stalker has advantage" in await server.ann("character show")


async def test_an_imported_wyrm_fights_on_a_map(server, gm):
    imported = await gm("bestiary import", file=("monsters.json", json.dumps([WYRM]).encode()))
    assert "1 of 1 have every attack roll automated" in imported
    assert "disagree with its “desc”, which was followed: Ash Wyrm (Horn)" in imported
    stats = (await bestiary(server))["Ash Wyrm"]
    assert (
        stats.items()
        >= {
            "ac": 16,
            "speed": 60,
            "con save": 5,
            "stealth": 4,
            "immune": "fire, prone; piercing, slashing from nonmagical unless silvered",
            "action Horn": "+6, 1d6+4 piercing, reach 10, magical",
            "counter Ember Heart": "2 per long rest",
            "note Resist detail": "cold from the north wind",
        }.items()
    )

    await gm("map new", size="20x12")
    await gm("encounter start")
    for person, name, at in ((server.ann, "Ada", "F3"), (server.ben, "Bo", "G4")):
        await person("character create", name=name, stats=ADA)
        await person("encounter join")
        await gm("map place", who=name, at=at)
    await gm("encounter add", name="Road Robber", at="C7")
    await gm("encounter add", name="Ash Wyrm", at="B3")
    await gm("encounter begin", faces=[10, 9, 1, 20])
    breath = await gm("attack", target="Ada", weapon="Ash Breath", faces=[5, 5, 5, 5, 1, 12])
    assert "Ada is unconscious" in breath
    assert "Bo takes 10 fire" in breath
    assert "Road Robber," not in breath
    await gm.refused("attack", "no Ash Breath left", target="Bo", weapon="ash")

    refused = await gm.refused("attack", "20 ft from Ash Wyrm", target="Bo")
    bitten = await gm.click(refused, "Move and attack", faces=[2, 9, 1])
    assert bitten.text.count("attacks Bo with Horn") == 2
    assert "dash" not in await gm("move", to="N3", faces=[1])
    assert "Ada, death save: d20 [12] — 1 success" in await gm("done", faces=[12])
    assert "with a dash" in await server.ben("move", to="G12")
    await server.ben("done")
    await server.ben.refused("move", "not Bo's turn", to="H12")
    passed = await gm("done", faces=[5])
    assert "recharges" not in passed
    assert "Ash Breath recharges" in await gm.click(passed, "Details")
    await gm("undo")
    assert (await server.creature("Ash Wyrm")).sheet.used == {"Ash Breath": 1}


async def test_a_spreadsheet_as_it_is_found_and_its_export(server, gm):
    sheet = (
        "Monster;Armor Class;Hit Points;HD;STR;CR;ML;THAC0;Attacks;Speed\n"
        "Hill Lout;15 (natural armor);22 (4d8+4);—;8 (-1);1/4;NA;;;30 ft., fly 60 ft.\n"
        "Bog Imp;7 [12];;2+1;—;NA;7 (9);18 [+1];2 x claw (1d4);120' (40')\n"
        "Old Rat;7;HD 1/2;;30;;;;bite (1d3);slow\n"
    )
    reply = await gm("bestiary import", file=("m.csv", sheet.encode("cp1252")))
    assert "read as descending, and taken from 19: Old Rat" in reply
    lout, imp, rat = map((saved := await bestiary(server)).get, ("Hill Lout", "Bog Imp", "Old Rat"))
    assert lout.items() >= {"ac": 15, "hp": 22, "str": 8, "speed": 60, "cr": "1/4"}.items()
    assert imp.items() >= {"ac": 12, "hp": "2d8+1", "morale": 7, "speed": 40}.items()
    assert (imp["action Multiattack"], imp["action Claw"]) == ("2 Claw", "+1, 1d4")
    assert rat.items() >= {"ac": 12, "hp": "1d4", "note Speed detail": "slow"}.items()
    exported = await (await gm("bestiary export")).file()
    await gm("bestiary import", file=("again.csv", exported))
    assert await bestiary(server) == saved
    bad = await gm.attempt("bestiary import", file=("m.csv", b"name,hp,ac\nA,many,12\nB,5,12\n"))
    assert "Row 2, column “hp”" in bad


@pytest.mark.parametrize(
    "typed", ["ac 10, morale none, hp 4, save none", "ac 10, hp 4, attack none"]
)
async def test_a_monster_keeps_no_stat_that_is_none(server, gm, typed):
    await gm("bestiary save", name="Mould", stats=typed)
    assert await bestiary(server) == {"Mould": {"hp": 4, "ac": 10}}


async def test_a_new_character_with_no_attack_is_told_so(server, gm):
    reply = await server.ann("character create", name="Ada", stats="hp 9, ac 9, attack none")
    assert "hp 9, ac 9 · no action, so it strikes unarmed" in reply


@pytest.mark.parametrize("typed", ["attack none", "Attack: None, str 12"])
async def test_none_removes_the_action_that_attack_made(server, gm, typed):
    await server.ann("character create", name="Ada", stats="hp 9, ac 9, attack +4 1d6")
    await server.ann("character set", stats=typed)
    assert "action Attack" not in (await server.creature("Ada")).sheet.stats


async def test_an_old_school_fight(server, gm):
    await gm("campaign set", option="style", value="osr")
    await server.ann("character create", name="Ada", stats=ADA)
    await gm("encounter start")
    await server.ann.refused("encounter join", "each side rolls", initiative=5)
    await server.ann("encounter join")
    await gm("encounter add", name="Imp", stats="AC 7 [12], HD 1, ML 7", count=3, faces=[2, 3, 4])
    await gm("encounter begin", faces=[4, 4])
    fallen = await server.ann("attack", target="Imp 1", done=True, faces=[20, 1])
    await server.refusal(server.ann.click(fallen, "Roll morale"), "Only a GM")
    rolled = await gm.click(fallen, "Roll morale", faces=[3, 4, 4, 4])
    assert "Imp 3 is demoralized" in rolled
    assert "against 7" not in rolled
    assert "Imp 2, morale: breaks" in await gm("morale", target="Imps", faces=[6, 6])
    await gm("done", faces=[1, 6])
    assert list(await server.up()) == ["Imp 2", "Imp 3"]


async def test_a_token_follows_a_size_that_is_set_imported_or_undone(server, gm):
    await gm("map new", size="8x8")
    await server.ann("character create", name="Ada", stats=ADA)
    medium = await (await server.ann("character export")).file()
    await gm("map place", who="Ada", at="B2")
    await server.ann("character set", stats="size huge")
    await gm.refused("map draw", "Ada is at B2:D4", what="wall", at="D4")
    await server.ann("character import", file=("ada.json", medium))
    await gm.refused("map draw", "Ada is at B2.", what="wall", at="B2")
    await server.ann("undo")
    await gm.refused("map draw", "Ada is at B2:D4", what="wall", at="D4")


async def test_an_old_school_campaign_asks_which_ac_is_meant(server, gm):
    await gm("campaign set", option="style", value="osr")
    asked = await server.ann.refused("character create", "Which AC", name="Ada", stats="hp 6, ac 4")
    assert "hp 6, ac 15" in await server.ann.click(asked, "ac 4 descending")
    asked = await gm.refused("bestiary save", "Which AC", name="Imp", stats="hp 6, ac 4")
    assert "hp 6, ac 4" in await gm.click(asked, "ac 4 ascending")


async def test_actions_counters_and_rests(server, gm):
    ann = server.ann
    await ann("character create", name="Ada", stats=ADA)
    asked = await ann.refused(
        "action save", "no attack bonus and no save", name="Darts", does="3d4+3 force"
    )
    assert "Darts: always hits" in await ann.click(asked, "always hits, 3d4+3 force")
    await ann("action save", name="Wind", does="heals 1d10+1, 1 per short rest")
    await ann("counter", name="Slots", max=3)
    assert "2 of 3 left" in await ann("counter", name="slots")
    await gm("damage", target="Ada", amount="15 fire")
    assert "regains 5 HP" in await ann("heal", target="Ada", with_="wind", faces=[4])
    assert await ann.suggestions("attack", "weapon") == ["Attack", "Darts"]
    assert await gm.suggestions("rest", "who") == ["Ada"]
    assert "has Wind back" in await gm("rest", kind="short")
    await gm.refused("rest", "is short or long", kind="night")
    await ann("action delete", name="darts")
    form = await ann("character set")
    kept = form.fields["stats"]["value"].replace("dex: 14\n", "")
    assert "dex 14 → none" in await ann.submit(form, stats=kept)
    await ann("undo")
    listed = await ann("action list")
    assert "Darts" not in listed
    assert "Slots: 3 per long rest (2 left)" in listed
    assert "= 12" in await ann("roll", dice="d20+dex", faces=[10])
    [ada] = json.loads(await server.export())["characters"]
    assert [ada[each] for each in ("hp", "max_hp", "temp_hp", "armor")] == [10, 20, 0, 15]


async def test_orders_spend_a_multiattack_on_the_next_foe_and_odds_keep_secrets(server, gm):
    stats = "hp 20, ac 15; action Both: 2 Axe; action Axe: +5, 20 slashing"
    await server.ann("character create", name="Ada", stats=stats)
    await gm("encounter start")
    await server.ann("encounter join")
    await gm("encounter add", name="Road Robber", count=3)
    assert "AC 20, saves +9, 20 HP: hits 51%" in await server.ann(
        "odds attack", target="Road Robber 1"
    )
    assert "hits 91% · damage 18.2 HP" in await gm("odds attack", target="Road Robber 1", as_="Ada")
    await server.ann("orders set", target="next", when="turn")
    begun = await gm("encounter begin", faces=[20, 1, 1, 1, 10, 10])
    assert begun.text.count("is dead") == 2


async def test_the_compendiums_monsters_need_no_import(server, gm):
    assert "Troll" in await gm.suggestions("encounter add", "name", "tro")
    await gm("encounter start")
    await gm("encounter add", name="ogre")
    await gm("encounter add", name="Grub", like="Ogre", stats="ac 19")
    assert (await server.creature("Ogre")).sheet.hp == 59
    grub = (await server.creature("Grub")).sheet
    assert (grub.hp, grub.ac) == (59, 19)
    assert "Ogre" not in await gm("bestiary list")
    assert await bestiary(server) == {}
    await gm.refused("bestiary delete", "is in the compendium", name="Ogre")


async def test_a_gms_own_monster_wins_over_the_compendiums(server, gm):
    await gm("bestiary save", name="WOLF", stats="hp 3, ac 9")
    await gm("party hire", name="Wolf")
    assert (await server.creature("WOLF")).sheet.hp == 3
    assert "Wolf" not in await gm.suggestions("encounter add", "name", "wolf")


async def test_an_old_school_campaign_has_no_compendium(server, gm):
    await gm("campaign set", option="style", value="osr")
    assert await gm.suggestions("encounter add", "name", "troll") == []
