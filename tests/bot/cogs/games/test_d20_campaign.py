"""Making characters, and keeping them through fights, rests and levels."""

from collections import Counter

import pytest
from simcord.components import walk_components

from tests.support.scripted_table import Script
from turnkeeper_rules.core.combat import turns
from turnkeeper_rules.games.d20.actions import library
from turnkeeper_rules.games.d20.stats import CLASS


@pytest.fixture(autouse=True)
async def campaign(server, monkeypatch):
    """Dice are middling, and a d20 shows 15."""
    monkeypatch.setattr(Script, "__call__", lambda die, sides: 15 if sides == 20 else sides // 2)
    await server.gm("campaign start", ruleset="d20")


async def pick(person, post, placeholder, *values):
    menus = (part for part in walk_components(post.record.components) if "options" in part)
    [menu] = [menu for menu in menus if menu["placeholder"].startswith(placeholder)]
    sent = person.actor.select(post.handle, [*values], custom_id=menu["custom_id"])
    return await person.server.post(sent)


async def test_the_form_takes_menus_or_a_stat_block(server):
    ann = server.ann
    form = await ann("character create", name="Mira")
    await server.refusal(ann.submit(form), "Pick from the menus")
    form = await ann("character create", name="Mira")
    await ann.submit(form, Class="Wizard", Level="5", Species="High Elf")
    mira = await server.creature("Mira")
    assert (mira.sheet.stats["level"], mira.sheet.stats["species"]) == (5, "High Elf")
    assert {"Fireball", "Quarterstaff"} <= library.actions(mira).keys()

    form = await ann("character create", name="Rat")
    await ann.submit(form, stats="Armor Class 11\nHit Points 7 (2d6)\nSpeed 20 ft.")
    assert (await server.creature("Rat")).sheet.max_hp == 7


async def test_a_typed_character_is_offered_gear_improvements_and_swaps(server):
    ann = server.ann
    made = await ann("character create", name="Brak", stats="fighter 4")
    assert not (await server.creature("Brak")).items
    await server.refusal(server.ben.click(made, "Take starting gear"), "not yours")
    await ann.click(made, "Take starting gear")
    await server.refusal(ann.click(made, "Take starting gear"), "no weapon or armor")
    form = await ann.click(made, "Improve scores")
    swapped = await ann.submit(form, old="+1 Strength", new="Dexterity")
    assert "takes +1 Dexterity in place of +1 Strength" in swapped
    form = await ann.click(await ann("character choices"), "Fighter: Skills")
    assert not (await ann.submit(form, old="Athletics", new="History")).private
    sheet = (await server.creature("Brak")).sheet
    assert (sheet.stats["str"], sheet.stats["dex"], sheet.stats["proficient"]) == (
        16,
        14,
        "history, perception",
    )


@pytest.mark.parametrize(
    "typed", ["half orc barbarian 3", "Level 3 Half-Orc Barbarian", "barbarian lvl 3, half-orc"]
)
async def test_a_character_is_typed_as_people_say_it(server, typed):
    await server.ann("character create", name="Brak", stats=typed)
    stats = (await server.creature("Brak")).sheet.stats
    assert (stats[CLASS], stats["species"]) == ("barbarian 3", "Half-Orc")


@pytest.mark.parametrize("by_button", [True, False])
async def test_whoever_joins_a_fight_unarmed_is_offered_the_gear_again(server, by_button):
    ann = server.ann
    await ann("character create", name="Brak", stats="fighter 1")
    await ann("item add", name="potion of healing")
    opened = await server.gm("encounter start")
    joined = await (ann.click(opened, "Join") if by_button else ann("encounter join"))
    assert "Brak has no weapon or armor" in joined
    await ann.click(joined, "Brak: Take starting gear")
    assert "Longsword" in library.actions(await server.creature("Brak"))


async def test_a_sheet_words_weapons_and_hit_dice_for_a_player(server):
    await server.ann("character create", name="Brak", stats="fighter 3, starting gear")
    shown = await server.ann("character show")
    assert "Longsword: +4, 1d8+2 slashing, reach 5 (the default)" in shown
    assert "Hit Dice d10: 3 of 3 left" in shown


async def test_preserve_life_says_why_it_healed_nobody(server):
    await server.ann("character create", name="Mira", stats="cleric 2")
    used = await server.ann("use", name="preserve life", target="Mira")
    assert "nobody to heal who is below half" in used


async def test_xp_is_given_in_the_open(server):
    gm, ann = server.gm, server.ann
    await ann("character create", name="Brak", stats="fighter 1")
    await ann.refused("party xp", "Only a GM", amount=300)
    await ann.refused("character level", "next level takes 300")
    told = await ann("character set", stats="xp 100")
    assert not told.private
    assert "xp none → 100" in told
    earned = await gm("party xp", amount=800)
    assert "900 of 300 XP" in await ann("party show")
    assert "passive Perception 13" in await gm("party show")
    second = await ann.click(earned, "Level up")
    await server.refusal(ann.click(earned, "Level up"), "at level 2 by now")
    assert "level 3" in await ann.click(second, "Level up")
    await gm("undo")
    assert "level 3" in await gm("character level", name="Brak", **{"class": "wizard"})


@pytest.mark.parametrize("style", ["5e", "osr"])
async def test_the_ready_made_characters_fight_in_either_style(server, style):
    await server.gm("campaign set", option="style", value=style)
    opened = await server.gm("encounter start")
    for person, name in ((server.ann, "Brak"), (server.ben, "Mira")):
        await person.click(await person.click(opened, "Join"), f"Play {name}")
    brak, mira = await server.creature("Brak"), await server.creature("Mira")
    assert "Bless" in library.actions(mira)
    assert bool(brak.items) == (style == "5e")
    await server.gm("encounter add", name="Road Robber")
    await server.gm("encounter begin")
    assert "Brak attacks" in await server.gm("attack", target="Road Robber", as_="Brak")


async def test_a_party_of_four_has_three_fights_two_rests_and_a_level_with_no_gm(server):
    """The GM only sets the options, and says whom each fight is against."""
    gm, count = server.gm, Counter()
    await gm("campaign set", option="monsters", value="auto")
    await gm("campaign set", option="players_lead", value="on")
    people = [server.ann, server.ben, server.person("cat"), server.person("dan")]
    party = dict(zip(("Fighter", "Cleric", "Rogue", "Wizard"), people, strict=True))

    async def act(kind, sent):
        count[kind] += 1
        post = await sent
        assert not server.refusals, post
        return post

    async def fight(foe, number):
        opened = await gm("encounter start")
        await gm("encounter add", name=foe, count=number)
        for person in people:
            await act("joining", person.click(opened, "Join"))
        await server.wait(minutes=2)
        while (table := (await server.context()).table).fight:
            assert count["fighting"] < 200
            newest = server.posts()[-1]
            if table.pause:
                question = next(iter(table.pause.open.values()))
                label = next(iter(question.answers.values()))
                button = next(button for button in newest.buttons if button.endswith(label))
                await act("fighting", party[question.asked.name].click(newest, button))
                continue
            [up] = turns.up(table)
            foes = turns.foes_standing(table, up)
            if foes and up.id not in table.fight.acted:
                await act("fighting", party[up.name]("attack", target=foes[0].name, done=True))
            else:
                await act("fighting", party[up.name]("done"))
        return server.posts()[-1]

    async def rest(kind):
        proposal = await act("resting", people[0]("rest", kind=kind))
        return [await act("resting", person.click(proposal, "Agree")) for person in people[1:]][-1]

    async def sheets():
        return {name: (await server.creature(name)).sheet for name in party}

    for name, person in party.items():
        form = await act("making", person("character create", name=name))
        picks = {"Class": name, "Level": "3", "Species": "Human"}
        await act("making", person.submit(form, **picks, stats="xp 2550"))

    await fight("Dire Wolf", 1)
    hurt = {name: sheet.hp for name, sheet in (await sheets()).items() if sheet.hp < sheet.max_hp}
    rested = await rest("short")
    assert hurt
    for name, hp in hurt.items():
        label = f"{name}: " * (len(hurt) > 1) + "Spend a hit die"
        spent = await act("resting", party[name].click(rested, label))
        while spent.buttons:
            spent = await act("resting", party[name].click(spent, "Spend a hit die"))
        assert (await sheets())[name].hp > hp
    await fight("Goblin", 4)
    await rest("long")
    assert all(sheet.hp == sheet.max_hp for sheet in (await sheets()).values())
    ended = await fight("Bugbear", 1)
    for name, person in party.items():
        gained = await act("levelling", person.click(ended, f"{name}: Level up"))
        await act("levelling", pick(person, gained, "Ability Score Improvement", "con"))

    for sheet in (await sheets()).values():
        assert (sheet.stats["level"], sheet.stats["xp"]) == (4, 2550 + 3 * 200 // 4)
        assert sheet.stats["con"] == 17
    assert count.total() <= 70, count
