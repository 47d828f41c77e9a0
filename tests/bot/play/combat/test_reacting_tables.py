"""What a d20 table does while a reaction waits, and what effects and questions may not outlast."""

import json
from copy import deepcopy

import pytest

from tests.support.pause_scenarios import (
    APART,
    FIRE,
    LUCKY,
    SCENARIOS,
    SHIELD,
    SHIELDS,
    d20_fight,
    ogre,
    send,
    set_up,
)

WARD = "gives warded (+1 AC) for 600 rounds, up to 3 targets, range 60, concentration"
CAST_WARD = ("ann", "use", {"name": "Ward", "target": "party"})


def roll(server, face):
    """Have every d20 show this, and every other die 1."""
    server.env.bot.services.pipeline.die = lambda sides: face if sides == 20 else 1


async def hp(server, name="Ada"):
    return (await server.creature(name)).sheet.hp


async def borne(server, name, where=None):
    return [condition.name for condition in (await server.creature(name, where)).conditions]


class TestWhileShieldWaits:
    @pytest.fixture
    async def asked(self, server):
        """A hit of 15, for 4 damage. Whatever is rolled from here on fails the test."""
        await set_up(server, d20_fight(SHIELDS, {}))
        roll(server, 10)
        asked = await send(server, ogre("Axe", "Ada"))
        server.env.bot.services.pipeline.die = lambda sides: pytest.fail("rolled again")
        return asked

    async def test_the_gm_damages_and_heals(self, server, asked):
        await server.gm("damage", target="Ada", amount="10")
        await server.gm("heal", target="Ada", amount="3")
        await server.ann.click(asked, "No")
        assert await hp(server) == 60 - 10 + 3 - 4

    @pytest.mark.parametrize(
        "change",
        [
            ("ann", "action delete", {"name": "Shield"}),
            ("ann", "action save", {"name": "Shield", "does": SHIELD.replace("+5", "+1")}),
            ("ann", "action save", {"name": "Shield", "does": "+5, 1d4 bludgeoning"}),
            ("gm", "counter", {"name": "Slots", "change": -9, "as_": "Ada"}),
            ("gm", "condition add", {"target": "Ada", "name": "stunned"}),
        ],
    )
    async def test_a_yes_that_can_no_longer_be_followed_is_told(self, server, asked, change):
        await send(server, change)
        used = (await server.creature("Ada")).sheet.used
        assert "Ada does not use Shield after all" in await server.ann.click(asked, "Yes")
        assert (await hp(server), (await server.creature("Ada")).sheet.used) == (56, used)

    async def test_an_edited_reaction_is_used_as_it_now_reads(self, server, asked):
        await server.ann("action save", name="Shield", does=SHIELD.replace("+5", "+7"))
        assert "a miss against AC 19" in await server.ann.click(asked, "Yes")

    async def test_a_new_standing_answer_is_kept_and_the_question_stays(self, server, asked):
        await server.ann("reactions set", name="Shield", when="never")
        assert "is now a miss" in await server.ann.click(asked, "Yes")
        assert (await server.creature("Ada")).sheet.reactions == {"Shield": "never"}

    async def test_the_deadline_passes(self, server, asked):
        await server.wait(hours=7)
        assert "Ada gives the default answer (the deadline passed): No" in server.posts()[-1]
        assert await hp(server) == 56

    @pytest.mark.parametrize(
        ("command", "options"),
        [
            ("encounter remove", {"name": "Ogre 1"}),
            ("encounter remove", {"name": "Ada"}),
            ("encounter next", {}),
            ("encounter end", {}),
        ],
    )
    async def test_the_gm_moves_on_and_takes_that_back(self, server, asked, command, options):
        moved_on = await server.gm(command, **options)
        assert "Ada gives the default answer (the GM moved on): No" in moved_on
        assert await hp(server) == 56
        assert "is now a miss" in await server.ann.click(await server.gm("undo"), "Yes")
        assert await hp(server) == 60

    async def test_her_player_is_forgotten(self, server, asked):
        confirm = await server.ann("forget-me")
        await server.ann.click(confirm, confirm.buttons[0])
        assert "is now a miss" in await server.gm.click(await server.gm("encounter show"), "Yes")


async def test_one_who_is_moved_out_of_reach_meanwhile_is_not_attacked(server):
    scenario = SCENARIOS["opportunity attacks"]
    await set_up(server, scenario.setup)
    asked = await send(server, scenario.action)
    await server.gm("map place", who="Ogre 1", at="E5")
    await server.ann.click(asked, "Ada: Yes")
    assert "Ada does not use Stop after all" in await server.ben.click(asked, "Bo: No")
    assert (await server.creature("Ada")).sheet.used == {}


async def test_a_default_does_not_tell_whether_a_secret_dc_is_in_reach(server):
    grit = {"Grit": "when failing a save, adds 1d4, uses Slots"}
    blasts = {f"Blast {dc}": f"DC {dc} dex, 70 fire" for dc in (12, 25)}
    await set_up(server, d20_fight(grit, blasts))
    roll(server, 10)
    for blast in blasts:
        assert "it is Yes" in await send(server, ogre(blast, "Ada"))
        await server.gm("undo")


async def test_a_zone_acts_once_in_a_turn_across_an_import(server):
    fire = ogre("Fire", "C1")
    await set_up(server, d20_fight({}, {"Fire": FIRE.format("starting")}, *APART, fire))
    assert "is in the fire zone" in await server.ann("move", to="C1")
    data, server.channel = await server.export(), server.guild.create_text_channel("new")
    await server.gm("campaign import", file=("a.json", data))
    await server.gm("encounter resume")
    await server.gm("move", to="A1", as_="Ada")
    assert "is in the fire zone" not in await server.gm("move", to="C1", as_="Ada")


@pytest.mark.parametrize("action", ["Grapple", "Stench"])
async def test_a_monster_takes_its_hold_and_its_aura_with_it(server, action):
    stench = {"Stench": "zone, aura 60, gives queasy (-1 attacks)"}
    await set_up(server, d20_fight({}, stench, *APART))
    await server.gm("map place", who="Ogre 1", at="B1")
    target = {"target": "Ada"} if action == "Grapple" else {}
    faces = iter((1, 20))
    server.env.bot.services.pipeline.die = lambda sides: next(faces, 1)
    await server.gm("use", name=action, as_="Ogre 1", **target)
    assert await borne(server, "Ada")
    await server.gm("encounter remove", name="Ogre 1")
    assert await borne(server, "Ada") == []


async def test_concentration_ends_when_the_one_monster_that_it_holds_is_removed(server):
    await set_up(server, d20_fight({"Ward": WARD}, {}))
    await server.ann("use", name="Ward", target="Ogre 1")
    await server.gm("encounter remove", name="Ogre 1")
    assert await borne(server, "Ada") == []


async def test_a_ward_in_another_fight_ends_with_its_givers_concentration(server):
    leaves = ("gm", "encounter remove", {"name": "Bo"})
    await set_up(server, d20_fight({"Ward": WARD, **LUCKY}, {}, CAST_WARD, leaves))
    there = server.thread()
    await server.gm("encounter start", where=there)
    await server.ben("encounter join", where=there)
    await server.gm("encounter begin", where=there)
    assert await borne(server, "Bo", there) == ["warded"]
    asked = await server.gm("damage", target="Ada", amount="5")
    assert "Bo no longer has the condition warded" in await server.ann.click(asked, "No")
    assert await borne(server, "Bo", there) == []
    await server.gm("undo")
    assert await borne(server, "Bo", there) == ["warded"]


class TestACharactersFile:
    @pytest.fixture
    async def file(self, server):
        """Ada's, as she wards both, after the fight."""
        await set_up(server, d20_fight({"Ward": WARD}, {}, CAST_WARD, ("gm", "encounter end", {})))
        return json.loads(await (await server.ann("character export")).file())

    async def test_a_copy_is_tied_to_nobody(self, server, file):
        file["characters"][0]["name"] = "Cy"
        await server.ann("character import", file=("cy.json", json.dumps(file).encode()))
        assert await borne(server, "Cy") == []

    async def test_one_who_is_replaced_keeps_her_ties(self, server, file):
        before = (await server.creature("Ada")).conditions
        await server.ann("character import", file=("ada.json", json.dumps(file).encode()))
        assert (await server.creature("Ada")).conditions == before
        await server.gm("condition remove", target="Ada", name="concentrating")
        assert await borne(server, "Bo") == []


def cause(export):
    return export["characters"][2]["given"][0]["cause"]


NONSENSE = {
    "giver": lambda export: cause(export).update(giver="nobody", held=True, until="giver ends"),
    "action": lambda export: cause(export).update(action="Axe", once=True, escape=-5),
    "save": lambda export: cause(export).update(save=["dex", -(10**9)]),
    "squares": lambda export: cause(export)["zone"].update(squares=[[40, 40]], members=["nobody"]),
    "aura": lambda export: cause(export)["zone"].update(aura=0, rough=True),
    "used": lambda export: export["encounters"][0]["fight"].update(
        used={"nobody": ["action"], export["characters"][0]["id"]: ["made nothing", "dashed"]}
    ),
    "reactions": lambda export: export["characters"][0]["sheet"].update(
        reactions={"Luck": "over the moon", "Gone": "ask", "opportunity attack": "level 3+"}
    ),
}


class TestAnEditedExport:
    @pytest.fixture
    async def export(self, server):
        actions = {"Fire": FIRE.format("starting")}
        await set_up(server, d20_fight(LUCKY, actions, *APART, ogre("Fire", "C1")))
        export = json.loads(await server.export())
        server.channel = server.guild.create_text_channel("new")
        return export

    async def test_with_nonsense_that_does_no_harm_plays_on(self, server, export):
        for name, edit in NONSENSE.items():
            edit(edited := deepcopy(export))
            server.channel = server.guild.create_text_channel(name)
            await server.gm("campaign import", file=("edited.json", json.dumps(edited).encode()))
            await server.gm("encounter resume")
            await server.gm("move", to="G1", as_="Ada")
            for _ in range(3):
                last = await server.gm("encounter next")
            assert "Round 2" in last, name

    @pytest.mark.parametrize(
        ("fields", "because"),
        [
            ({"cause": {"giver": "", "action": "Fire", "until": "dawn"}}, "given.0.cause.until"),
            ({"cause": {"giver": "", "action": "Fire", "save": ["luck", 5]}}, "names no ability"),
            ({"effect": {"modifiers": ["+1d4 moons"]}}, "moons"),
            ({"name": "other"}, "names a condition that is not there"),
        ],
    )
    async def test_with_other_nonsense_is_refused(self, server, export, fields, because):
        export["characters"][2]["given"][0].update(fields)
        file = "edited.json", json.dumps(export).encode()
        await server.gm.refused("campaign import", because, file=file)
