"""The Slow Dungeon Dance through the real bot."""

import json

from tests.support.server import BRAK, GOBLIN


async def test_from_invite_to_last_blow(server):
    gm, ann = server.gm, server.ann
    assert "/campaign start" in await gm("help")
    await gm("campaign start", ruleset="dance", name="Stairs")
    assert "/character create" in await ann("help")
    form = await ann("character create", name="Brak")
    assert "kick_ass: 3" in form.fields["stats"]["value"]
    await ann.submit(form, stats=BRAK)
    assert "Armor 9" in await ann("character show")

    opening = await gm("encounter start")
    await ann.click(opening, "Join")
    await gm.submit(await gm("encounter add", name="Snik"), stats=GOBLIN + ", hp 8")
    tracker = await gm.click(opening, "Begin", faces=[9, 2])
    assert tracker.pings == [ann.id]
    assert tracker.buttons[:3] == ["Attack", "Attack and end", "End turn"]

    tracker = await ann.click(tracker, "Attack and end", faces=[4])
    assert "d12 (4) + 4 = 8 — hit" in tracker
    assert tracker.pings == [gm.id]
    tracker = await gm("attack", target="brak", say="Have at you!", done=True, faces=[8])
    assert "Round 2 · Brak is up" in tracker
    assert "Have at you!" in tracker

    last_blow = await ann("attack", target="sn", faces=[12])
    assert "Snik is unconscious" in last_blow
    assert "Snik is dead" in await ann("kill", target="Snik", faces=[1])
    await server.refusal(ann.click(last_blow, "End fight"), "Only a GM")
    summary = await gm.click(last_blow, "End fight")
    assert "Brak: 13/15 HP" in summary

    export = json.loads(await server.export())
    assert [(each["name"], each["hp"]) for each in export["characters"]] == [("Brak", 13)]
    assert export["encounters"] == []


async def test_with_several_foes_the_attack_button_asks_which(server):
    await server.dance()
    tracker = await server.fight()
    await server.gm("encounter add", name="Goblin", stats=GOBLIN, faces=[1])
    form = await server.ann.click(tracker, "Attack")
    hit = await server.ann.submit(form, target="Goblin 2", say="Left one!", faces=[9])
    assert "Left one!" in hit
    assert "Attack" not in hit.buttons
    await server.refusal(server.ann.click(tracker, "Attack"), "takes 2 actions")
    assert (await server.creature("Goblin 2")).sheet.hp == 9


async def test_actions_work_outside_a_fight_without_turns(server):
    await server.dance()
    for _ in range(2):
        await server.ann("attack", target="Mira", faces=[12])
    await server.ben("heal", target="Mira", with_="Bandage", faces=[3])
    assert (await server.creature("Mira")).sheet.hp == 9
    assert "success" in await server.ben("check", ability="smart", difficulty=7, faces=[3])
    await server.ann.refused("done", "no fight")


async def test_the_gm_heals_and_hurts_without_spending_anyones_actions(server):
    await server.dance()
    await server.fight()
    assert "(2d6+1: 3, 4)" in (
        await server.gm("damage", target="Brak", amount="2d6+1", faces=[3, 4])
    ).text.replace(" + ", "+")
    await server.gm("heal", target="Brak", amount="5")
    await server.gm("attack", target="Brak", as_="Goblin", faces=[12])
    assert ((await server.creature("Brak")).sheet.hp, await server.up()) == (10, {"Brak": 3})
    for amount, because in {
        "-3": "from 0 to",
        "lots": "isn't dice",
        "1; 2": "several rolls",
        "2 injuries": "more than an amount",
    }.items():
        await server.gm.refused("damage", because, target="Brak", amount=amount)


async def test_killing_a_players_character_asks_first_and_rolls_once(server):
    await server.dance()
    await server.fight(faces=(2, 1, 12))
    await server.gm("damage", target="Brak", amount="99")
    asked = await server.gm("kill", target="Brak", say="Good*night*")
    assert asked.private
    assert not (await server.creature("Brak")).has("dead")
    missed = await server.gm.click(asked, "Kill", faces=[1])
    assert "Good*night*" in missed.raw
    assert not missed.private
    await server.refusal(server.gm.click(asked, "Kill", faces=[12]), "already")


async def test_the_gm_moves_a_fumble(server):
    await server.dance(eight_percent="on")
    await server.fight()
    fumble = await server.ann("attack", target="Goblin", faces=[1])
    await server.refusal(server.ann.click(fumble, "Waive"), "Only a GM can move or waive a fumble")
    await server.gm.choose(await server.gm.click(fumble, "Move fumble"), "Mira")
    assert [(await server.creature(name)).sheet.hp for name in ("Brak", "Mira")] == [15, 10]
    await server.refusal(server.gm.click(fumble, "Waive"), "settled")


async def test_a_demoralized_foe_flees_or_surrenders(server):
    await server.dance(psychological_warfare="on")
    await server.fight(faces=(6, 12, 1))
    await server.gm("damage", target="Goblin", amount="11")
    broken = await server.ben("taunt", target="Goblin", theme="shame", faces=[9])
    await server.refusal(server.ben.click(broken, "Flees"), "Only a GM can say whether it")
    await server.gm.click(broken, "Surrenders")
    await server.refusal(server.gm.click(broken, "Flees"), "already been settled")
    await server.gm("undo")
    assert "Goblin flees" in await server.gm.click(broken, "Flees")
    assert "Goblin" not in await server.ann("encounter show")


async def test_a_plan_stays_on_show(server):
    await server.dance(goblin_tactics="on")
    assert "Brak has 3 words" in await server.fight(faces=(12, 6, 1, 1))
    await server.ann.refused("attack", "First say what Brak will do", target="Goblin")
    await server.ann.refused("plan", "4 words", text="hit the green one")
    await server.ann("plan", text="hit green one")
    assert "plan: “hit green one”" in await server.ann(
        "attack", target="Goblin", done=True, faces=[9, 5]
    )


async def test_weapons_have_their_dice_and_are_looted(server):
    await server.dance(dice_addict="on")
    await server.ann("item add", name="Old Faithful", kind="d6")
    await server.ann("item add", name="3 torches, dagger")
    assert await server.ann.suggestions("item give", "name", "tor") == ["torch", "all torches"]
    await server.ann("item give", name="torch", count=2, to="Mira")
    assert await server.ann.suggestions("attack", "weapon") == ["Old Faithful", "dagger", "unarmed"]
    await server.fight()
    await server.gm("item add", name="spear", as_="Goblin")
    await server.ann("attack", target="Goblin", weapon="old", faces=[9, 6, 6])
    await server.gm("item set", name="dagger", kind="d4", as_="Brak")
    await server.gm("damage", target="Goblin", amount="1")
    await server.gm("encounter end")
    await server.ben("item take", name="spear")
    assert "Equipped: spear (d4)\nCarried: torches ×2" in await server.ben("character show")
    assert "dagger (d4)" in await server.ann("character show")


async def test_what_belongs_to_the_other_game_is_refused(server):
    await server.dance()
    await server.gm.refused(
        "campaign set",
        "no option of The Slow Dungeon Dance",
        option="outnumbering",
        value="lenient",
    )
    await server.ann.refused("item add", "has no “weight”", name="rope", weight=2)
    await server.ann.refused("item strain", "is for Dungeons & Dummies", name="rope")
    await server.ann.refused("check", "has no “movement”", ability="kick", movement=True)
    await server.gm("encounter start")
    await server.ann("encounter join")
    await server.gm.refused("encounter begin", "no “surprised”", surprised="party")
    other = server.guild.create_text_channel("other")
    await server.gm("campaign start", ruleset="dummies", where=other)
    await server.gm.refused("plan", "The Slow Dungeon Dance", text="run", where=other)


async def test_a_new_sheet_is_shown_in_words_that_can_be_typed_back(server):
    await server.gm("campaign start", ruleset="dance")
    shown = "kick ass 4, bad ass -3, smart ass 2, martial artist 1, weapon d4"
    typed = "ka 4, ba -3, sa 2, martial_artist, weapon d4"
    assert f"({shown})" in await server.ann("character create", name="Brak", stats=typed)
    assert f"({shown})" in await server.ben("character create", name="Mira", stats=shown)
