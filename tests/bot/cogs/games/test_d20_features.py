"""Features, reactions and the parts of a turn in d20, through the real bot."""

import pytest
from simcord.components import walk_components

from tests.support.server import OpenForm

BLESS = (
    "gives blessed (+1d4 attacks, +1d4 saves) for 10 rounds, up to 3 targets, range 30, "
    "concentration"
)
RAGE = (
    "bonus action, self, gives raging (+2 to damage, resist slashing) for 10 rounds, "
    "2 per long rest"
)
SHIELD = "reaction when hit, self, gives shielded (+5 AC) until next turn, uses Slots"
WEB = (
    "zone (rough, on entering or starting a turn), cube 20, range 60, DC 14 dex, restrained, "
    "concentration, for 10 rounds"
)
HERO = "hp 30, ac 12; counter Slots: 3; action Axe: +5, 5 slashing"
FOE = "hp 20, ac 10; action Club: +4, 6 slashing"


async def fight(server, actions, *, hero=HERO, foe=FOE, squares=()):
    """Ada, who has these actions, is up. Then come Bo, the Ogre and the Orc."""
    gm = server.gm
    await gm("campaign start", ruleset="d20")
    await gm("encounter start")
    for person, name, initiative in ((server.ann, "Ada", 30), (server.ben, "Bo", 25)):
        await person("character create", name=name, stats=hero)
        await person("encounter join", initiative=initiative)
    for name, does in actions.items():
        await server.ann("action save", name=name, does=does)
    await gm("encounter add", name="Ogre", stats=foe)
    await gm("encounter add", name="Orc", stats=FOE)
    if squares:
        await gm("map new", size="20x12")
    for name, at in zip(("Ada", "Bo", "Ogre", "Orc"), squares, strict=False):
        await gm("map place", who=name, at=at)
    return await gm("encounter begin", faces=[2, 1])


async def bearers(server, name):
    return [each.name for each in (await server.context()).table.fighters if each.has(name)]


def listed(panel):
    """The labels of a message's buttons and of its menus' choices."""
    menus = (part for part in walk_components(panel.record.components) if "options" in part)
    return [*panel.buttons, *(choice["label"] for menu in menus for choice in menu["options"])]


async def test_a_cleric_a_barbarian_and_a_wizard_fight_by_buttons(server):
    gm, cleric, barbarian, wizard = server.gm, server.ann, server.ben, server.person("cy")
    await gm("campaign start", ruleset="d20")
    await gm("map new", size="20x12")
    await gm("encounter start")
    party = {
        cleric: ("Cleo", 30, "B4", {"Bless": BLESS}),
        barbarian: ("Brak", 25, "C5", {"Rage": RAGE}),
        wizard: ("Wyn", 22, "B8", {"Shield": SHIELD, "Web": WEB}),
    }
    for player, (name, initiative, at, actions) in party.items():
        await player("character create", name=name, stats=HERO)
        for action, does in actions.items():
            await player("action save", name=action, does=does)
        await player("encounter join", initiative=initiative)
        await gm("map place", who=name, at=at)
    for name, at in (("Ogre", "F5"), ("Orc", "C9"), ("Troll", "L8")):
        await gm("encounter add", name=name, stats=FOE, at=at)
    post = await gm("encounter begin", faces=[3, 2, 1])
    assert "action, bonus action, 30 ft" in post

    post = await cleric.click(post, "Bless")
    assert await bearers(server, "blessed") == ["Cleo", "Brak", "Wyn"]
    assert "Cleo: bonus action and 30 ft left" in post
    assert post.buttons == ["Move", "End turn", "More…"]
    post = await cleric.click(post, "End turn")

    post = await barbarian.click(post, "Rage (2 left)")
    assert not any("Rage" in label for label in post.buttons)
    form = await barbarian.click(post, "Move and attack")
    post = await barbarian.submit(form, target="Ogre", faces=[2, 3])
    assert "blessed" in post
    assert (await server.creature("Ogre")).sheet.hp == 20 - 5 - 2
    post = await barbarian.click(post, "End turn")

    panel = await wizard.click(await wizard.click(post, "More…"), "Web")
    [menu] = [m for m in walk_components(panel.record.components) if m.get("max_values", 1) > 1]
    troll = [(await server.creature("Troll")).id]
    panel = await server.post(wizard.actor.select(panel.handle, troll, custom_id=menu["custom_id"]))
    assert "would catch Troll." in panel
    post = await wizard.click(await wizard.click(panel, "Use Web"), "End turn")

    post = await gm.click(post, "Attack", faces=[15])
    assert (await server.creature("Brak")).sheet.hp == 30 - 3
    post = await gm.click(await gm.click(post, "End turn"), "Attack", faces=[10])
    assert "Does Wyn use Shield?" in post
    assert f"<@{wizard.id}>, your answer" in post.raw
    post = await wizard.click(post, "Yes")
    assert "Wyn is shielded until its next turn" in post
    wyn = await server.creature("Wyn")
    assert (wyn.sheet.hp, wyn.sheet.used) == (30, {"Slots": 1})

    post = await gm.click(post, "End turn", faces=[3])
    assert await bearers(server, "restrained") == ["Troll"]
    assert "reaction used" in post
    assert "+1d4" not in post


class TestUse:
    async def test_a_player_helps_anyone_and_by_default_themselves(self, server):
        await fight(server, {"Bless": BLESS, "Rage": RAGE})
        await server.ann("use", name="rage")
        await server.ann("use", name="bless")
        assert await bearers(server, "raging") == await bearers(server, "blessed") == ["Ada"]
        await server.ann("use", name="Bless", target="Bo, Orc", done=True)
        assert await bearers(server, "blessed") == ["Bo", "Orc"]
        assert list(await server.up()) == ["Bo"]
        await server.ben.refused("use", "Ada is not yours", name="Rage", as_="Ada")

    async def test_what_is_for_foes_needs_a_target(self, server):
        await fight(server, {"Hex": "gives hexed (-1d4 saves)", "Web": WEB})
        asked = await server.ann.refused("use", "Hex needs a target", name="Hex")
        await server.ann.click(asked, "Orc")
        assert await bearers(server, "hexed") == ["Orc"]
        assert not (await server.ann.refused("use", "Web needs a target", name="Web")).buttons
        await server.ann.refused("use", "Help is for someone else", name="Help")
        assert "with Axe" in await server.ann("use", name="Axe", target="Orc", faces=[2])
        assert "Off-hand" in await server.ann("use", name="off", target="Orc", faces=[2])

    async def test_a_zone_takes_a_square_and_an_aura_nobody(self, server):
        aura = "zone, emanation 10, gives warded (+1 saves), allies only"
        await fight(server, {"Web": WEB, "Ward": aura}, squares=("B2", "B3", "P2", "P3"))
        assert "centred on H8" in await server.ann("use", name="Web", target="H8")
        await server.ann("use", name="Ward")
        assert "Bo" in await bearers(server, "warded")

    async def test_an_amount_is_drawn_from_a_pool_or_counts_items(self, server):
        ann = server.ann
        await fight(server, {"Hands": "heals amount, 10 per long rest"})
        await server.gm("damage", target="Bo", amount="9")
        await ann.refused("use", "Say how much", name="Hands", target="Bo")
        assert "Bo regains 4 HP" in await ann("use", name="Hands", target="Bo", amount=4)
        await server.gm("item add", name="3 torches, axe", as_="Ada")
        await ann("use", name="torch", amount=2)
        assert [item.count for item in (await server.creature("Ada")).items] == [1, 1]
        await ann.refused("use", "takes no “target”", name="torch", target="Bo")
        await ann.refused("use", "Did you mean Dodge", name="Doge")
        offered = await ann.suggestions("use", "name")
        assert (offered[:3], "axe" in offered) == (["Hands", "Axe", "Dash"], False)

    @pytest.mark.parametrize("ruleset", ["dance", "dummies"])
    async def test_in_another_game_it_uses_an_item(self, server, ruleset):
        stats = "kick 1, bad 1, smart 1" if ruleset == "dance" else "fighting 2"
        await server.gm("campaign start", ruleset=ruleset)
        await server.ann("character create", name="Ada", stats=stats)
        await server.gm("item add", name="rope", as_="Ada")
        assert "uses up" in await server.ann("use", name="rope")
        await server.ann.refused("use", "Dodge", name="Dodge")

    @pytest.mark.parametrize(
        ("command", "options"),
        [
            ("use", {"name": "Dash"}),
            ("attack", {"target": "Orc"}),
            ("heal", {"target": "Bo"}),
        ],
    )
    async def test_a_sheet_with_a_class_can_do_it_anyway(self, server, command, options):
        await fight(server, {"Mend": "heals 4"}, hero=f"class wizard 5, {HERO}")
        await server.gm("damage", target="Bo", amount="9")
        dodged = await server.ann("use", name="Dodge")
        assert not any("with" in label for label in listed(await server.ann.click(dodged, "More…")))
        refused = await server.ann.refused(command, "Ada has no action left", **options)
        server.die.faces = [2]
        done = await server.ann.click(refused, "Do it anyway")
        assert ("no action left for this" in done, done.private) == (True, False)


class TestReactions:
    async def test_an_answer_is_set_while_its_question_is_open(self, server):
        ann = server.ann
        await fight(server, {"Shield": SHIELD})
        assert await ann.suggestions("reactions set", "name") == ["Shield", "opportunity attack"]
        assert "over 10" in await ann.suggestions("reactions set", "when")
        assert "Shield, when hit: ask" in await ann("reactions show")
        await server.gm("attack", target="Ada", as_="Orc", faces=[10])
        asked = await ann("reactions set", name="shield", when="never")
        await ann.click(asked, "No")
        assert "Does Ada" not in await server.gm("attack", target="Ada", as_="Ogre", faces=[10])
        assert "uses Slots (set to never)" in await ann("character show")
        await ann.refused("reactions set", "Give one of", name="Shield", when="maybe")

    async def test_players_learn_nothing_of_a_monsters(self, server):
        await fight(server, {}, foe=f"{FOE}; action Parry: reaction when hit, reduces by 3")
        told = await server.gm("reactions set", name="Parry", when="never", as_="Ogre")
        assert told.private
        assert "Parry" not in await server.ann("log")
        assert await server.ann.suggestions("reactions set", "name", as_="Ogre") == []
        await server.ann.refused("reactions show", "not yours", as_="Ogre")
        assert "Parry, when hit: never" in await server.gm("reactions show", as_="Ogre")


class TestButtons:
    async def test_once_the_action_is_spent_only_more_offers_another(self, server):
        ann = server.ann
        post = await fight(server, {"Kick": "bonus action, +5, 1 bludgeoning"})
        post = await ann.click(post, "⚔️ Orc · Axe", faces=[2])
        assert post.buttons == ["Attack with Kick", "End turn", "More…", "Details"]
        panel = await ann.click(post, "More…")
        assert {"Attack with Kick", "⚠️ Attack with Axe", "⚠️ Dash"} <= {*listed(panel)}
        assert "no action left for this" in await ann.choose(panel, "⚠️ Dash")

    async def test_the_rest_of_a_multiattack_goes_to_another_target(self, server):
        post = await fight(server, {"Both": "2 Axe"}, foe="hp 5, ac 10")
        post = await server.ann.click(post, "⚔️ Ogre · Both", faces=[15])
        assert "Ada: 1 attack and bonus action left" in post
        post = await server.ann.click(post, "⚔️ Orc · Both", faces=[15])
        assert (await server.creature("Orc")).sheet.hp == 15
        assert "Attack" not in post.buttons

    async def test_each_press_is_for_one_of_a_group_who_has_not_acted(self, server):
        gm = server.gm
        await fight(server, {})
        await gm("encounter add", name="Imp", stats=FOE, count=2, together=True, faces=[15])
        await server.ann("done")
        post = await server.ben("done")
        post = await gm.click(post, "⚔️ Ada", faces=[2])
        assert "as" not in (await gm.click(post, "Attack")).fields
        post = await gm.click(post, "⚔️ Ada", faces=[2])
        assert ("Imp 2 attacks" in post, "Attack" in post.buttons) == (True, False)

    async def test_move_goes_when_the_feet_and_the_action_have(self, server):
        await fight(server, {}, squares=("A1", "A3", "T1", "T3"))
        assert "Move" in (await server.ann("move", to="G1")).buttons
        post = await server.ann("use", name="Dodge")
        assert ("Ada: bonus action left" in post, "Move" in post.buttons) == (True, False)

    async def test_darts_are_shared_out_in_a_form(self, server):
        ann = server.ann
        post = await fight(server, {"Darts": "3 darts, always hits, 2 force, uses Slots"})
        panel = await ann.click(post, "More…")
        form = await ann.click(panel, "Darts (3 Slots left)")
        await ann.submit(form, target=["Ogre", "Orc"])
        assert [(await server.creature(name)).sheet.hp for name in ("Ogre", "Orc")] == [16, 18]
        await server.refusal(ann.click(panel, "Darts (3 Slots left)"), "has been used")

    async def test_a_boon_is_confirmed_if_it_would_miss_an_ally(self, server):
        post = await fight(server, {"Bless": BLESS}, squares=("A1", "P1", "T1", "T3"))
        assert isinstance(await server.ann.click(post, "Bless"), OpenForm)
        assert await bearers(server, "blessed") == []

    async def test_a_pool_asks_how_much(self, server):
        ann = server.ann
        await fight(server, {"Hands": "heals amount, 10 per long rest"})
        post = await server.gm("damage", target="Bo", amount="7")
        panel = await ann.click(post, "More…")
        form = await ann.click(panel, "Heal with Hands (10 left)")
        await server.refusal(ann.submit(form, target="Bo", text="some"), "is no amount")
        form = await ann.click(panel, "Heal with Hands (10 left)")
        assert "Bo regains 7 HP" in await ann.submit(form, target="Bo")

    async def test_one_who_is_held_is_offered_an_escape(self, server):
        post = await fight(server, {}, foe="hp 20, ac 10; action Grip: +4, grappled, escape DC 9")
        assert "Escape" not in post.buttons
        post = await server.gm("attack", target="Ada", as_="Ogre", faces=[15])
        await server.ann.click(post, "Escape", faces=[15])
        assert await bearers(server, "grappled") == []

    async def test_every_action_of_a_full_sheet_is_listed(self, server):
        actions = {f"Cut {number}": "+1, 1d4" for number in range(39)}
        panel = await server.ann.click(await fight(server, actions), "More…")
        common = "Dash", "Disengage", "Dodge", "Help", "Hide", "Grapple", "Shove", "Shove away"
        assert {*(f"Attack with {name}" for name in actions), *common} <= {*listed(panel)}

    async def test_a_move_to_heal_stops_for_a_question(self, server):
        await fight(
            server, {"Mend": "heals 4, reach 5", "Shield": SHIELD}, squares=("B1", "G1", "A1", "T3")
        )
        post = await server.gm("damage", target="Bo", amount="30")
        asked = await server.ann.click(post, "Move and heal with Mend", faces=[10])
        await server.restart()
        assert "Bo regains 4 HP" in await server.ann.click(asked, "Yes")

    async def test_legendary_actions_are_under_details(self, server):
        gm = server.gm
        post = await fight(server, {}, foe=f"{FOE}; action Tail: 2 legendary actions, +4, 3 cold")
        assert "legendary" not in post.text + "".join(post.buttons)
        details = await gm.click(post, "Details")
        assert "3 legendary left" in details
        form = await gm.click(details, "Ogre: Tail (2 legendary)")
        await server.refusal(server.ann.click(post, "Details"), "Only a GM")
        struck = await gm.submit(form, target="Bo", faces=[15])
        assert "Bo takes 3 cold" in struck
        await server.refusal(gm.click(details, "Ogre: Tail (2 legendary)"), "has been used")
        details = await gm.click(struck, "Details")
        assert "1 legendary left" in details
        assert not any("Tail" in label for label in details.buttons)
        assert list(await server.up()) == ["Ada"]


async def test_what_a_monster_has_left_is_for_the_gm(server):
    await fight(server, {})
    post = await server.gm("encounter turn", name="Ogre")
    assert "bonus action" not in post
    assert "action, bonus action" in await server.gm.click(post, "Details")
    assert "Ogre is up" in await server.gm("attack", target="Ada", faces=[2])


async def test_a_name_that_is_borne_twice_is_shown_once(server):
    ward = "gives warded (+1 AC), range 30"
    await fight(server, {"Ward": ward})
    await server.ben("action save", name="Ward", does=ward)
    await server.ann("use", name="Ward")
    await server.ben("use", name="Ward", target="Ada")
    assert len((await server.creature("Ada")).conditions) == 2
    for post in (await server.ann("encounter show"), await server.ann("party show")):
        assert post.text.count("warded (+1 AC)") == 1
    assert (await server.gm("encounter end")).text.count("warded") == 1
