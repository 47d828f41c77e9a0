"""A whole game, defined in this one file, played through the real bot.

Snowballs has no gear, action points, samples or auto-play. It uses the parts of the interface that
the two real games do not: options with choices, reactions, a new order each round, something that
happens in a skipped turn, and a command whose name another game has too.
"""

import json
from dataclasses import dataclass, replace
from typing import Literal

import pytest
from discord import Interaction
from discord.ext import commands

from tests.released.shapes import breaks, command_shapes
from tests.released.test_interface import pinned
from tests.support.server import open_server
from tools import reference
from turnkeeper.cogs.declare import command
from turnkeeper.cogs.games import COGS_BY_GAME
from turnkeeper.play.engine import lookup
from turnkeeper.ui.flow import play
from turnkeeper_rules.catalog import RULESETS
from turnkeeper_rules.core.combat import turns
from turnkeeper_rules.core.combat.amounts import roll_amount
from turnkeeper_rules.core.interface.command_options import CommandOption
from turnkeeper_rules.core.interface.ruleset import Ruleset
from turnkeeper_rules.core.interface.values import AttackResult, Health
from turnkeeper_rules.core.model.events import CreatureRef, Event, event
from turnkeeper_rules.core.model.options import Number
from turnkeeper_rules.core.parsing.stats import Stat, StatList
from turnkeeper_rules.markup import md

# The game

TO_HIT = Number("to_hit", 4, "A throw hits on this or more.", 1, 6)
AIM = CommandOption(
    "aim", str, "A lob is easier, and a fastball colder.", choices=("lob", "fastball")
)
HEAD_START = CommandOption("head_start", int, "Added to your initiative.", bounds=(0, 9))


@dataclass(frozen=True)
class Sheet:
    coat: int
    warmth: int
    head_start: int = 0


@event("snowballs.throw")
class Thrown(Event):
    thrower: CreatureRef
    target: CreatureRef
    hit: bool

    def describe(self, viewer):
        return md(
            "{} throws at {}: {}", self.thrower, self.target, "splat!" if self.hit else "wide."
        )


def warm(table, creature, amount):
    sheet = table.current(creature).sheet
    table.set_sheet(creature, replace(sheet, warmth=max(0, min(sheet.coat, sheet.warmth + amount))))


class Snowballs(Ruleset):
    key = "snowballs"
    title = "Snowballs"
    sheet_type = Sheet
    stats = StatList((Stat("coat", lowest=1, highest=9, required=True, suggested=2),))

    events = (Thrown,)
    options = (TO_HIT,)
    command_options = {"attack": (AIM,), "odds attack": (AIM,), "encounter join": (HEAD_START,)}
    hints = {("condition add", "name"): "soaked"}
    topics = {"rules": "Throw snow until someone is too cold to go on."}
    odds_tags = {"soaks": "A 6 goes down the neck."}
    allows_reactions = True
    rerolls_initiative = True

    def new_sheet(self, stats):
        return Sheet(stats["coat"], stats["coat"])

    def set_stats(self, table, creature, stats):
        table.set_sheet(creature, replace(creature.sheet, **stats))

    def stats_of(self, creature):
        return {"coat": creature.sheet.coat}

    def health(self, creature):
        return Health(creature.sheet.warmth, creature.sheet.coat, f"warmth {creature.sheet.warmth}")

    def is_down(self, creature):
        return not creature.sheet.warmth

    def join_fight(self, table, creature, extras):
        table.set_sheet(creature, replace(creature.sheet, head_start=HEAD_START.read(extras) or 0))

    def roll_initiative(self, table, creature):
        return (table.dice.roll(6) + creature.sheet.head_start,)

    def skip_turn(self, table, creature):
        if creature.player:
            warm(table, creature, 1)

    def resolve_attack(self, table, attacker, target, attack):
        turns.spend(table, attacker, 1, "attack")
        aim, face = AIM.read(attack.extras), table.dice.roll(6)
        hit = face + (aim == "lob") >= table.option(TO_HIT)
        cold = (2 if aim == "fastball" else 1) if hit else 0
        table.record(Thrown(table.ref(attacker), table.ref(target), hit))
        warm(table, target, -cold)
        return AttackResult(hit, {"cold": cold}, ("soaks",) if face == 6 else ())

    def damage(self, table, target, amount):
        warm(table, target, -roll_amount(table.dice, amount).total)


class SnowballCommands(commands.Cog):
    @command()
    async def rest(self, interaction: Interaction, kind: Literal["cocoa"], cups: int = 1):
        """Warm up."""

        def use_case(context):
            context.require_rules(Snowballs)
            warm(context.table, lookup.actor(context, None), cups)
            context.announce("Aah.")

        return await play(interaction, use_case)

    @command()
    async def shiver(self, interaction: Interaction):
        """Complain of the cold."""

        def use_case(context):
            context.require_rules(Snowballs)
            context.announce("Brr.")

        return await play(interaction, use_case)


@pytest.fixture(autouse=True)
def _installed(monkeypatch):
    """Does what finding the game's two packages would."""
    monkeypatch.setitem(RULESETS, "snowballs", Snowballs())
    monkeypatch.setitem(COGS_BY_GAME, "snowballs", [SnowballCommands])


# The tests


async def begin(server, **options):
    """Kit, Lou and a Yeti, in that order. Gives the first tracker."""
    await server.gm("campaign start", ruleset="snowballs")
    for option, value in options.items():
        await server.gm("campaign set", option=option, value=value)
    await server.ann("character create", name="Kit", stats="coat 3")
    await server.ben.submit(await server.ben("character create", name="Lou"))
    await server.gm("encounter start")
    await server.ann("encounter join", head_start=5)
    await server.ben("encounter join")
    await server.gm("encounter add", name="Yeti", stats="coat 4")
    return await server.gm("encounter begin", faces=[1, 3, 2])


async def warmth(server, name):
    return (await server.creature(name)).sheet.warmth


async def test_its_buttons_need_no_code(server):
    panel = await server.ann.click(await begin(server), "More…")
    assert panel.buttons == ["Attack", "Something else", "Delay", "Ready"]
    assert "Kit throws at Yeti" in await server.ann.click(panel, "Attack", faces=[4])
    await server.refusal(server.ann.click(panel, "Attack"), "has been used")


async def test_a_fight_to_the_end_with_undo_and_a_restart(server):
    gm, ann, ben = server.gm, server.ann, server.ben
    tracker = await begin(server, to_hit="5")
    assert ("Round 1 · Kit is up" in tracker, "action" in tracker) == (True, False)

    assert "wide." in await ann.click(tracker, "Attack", faces=[4])
    lobbed = await ann("attack", target="Yeti", aim="lob", faces=[4])
    assert "Kit throws at Yeti: splat!\nKit is up" in lobbed
    assert "splat!" in await ben("attack", target="Yeti", aim="fastball", faces=[5])
    assert (await warmth(server, "Yeti"), await server.up()) == (1, {"Kit": 1})

    await server.restart()
    assert "Lou throws at Yeti" in await gm("undo")
    assert await warmth(server, "Yeti") == 3
    await gm("redo")
    assert (await ann("done")).pings == [ben.id]
    won = await ben("attack", target="Yeti", faces=[6])
    assert "Yeti: down" in await gm.click(won, "End fight")
    assert "Kit throws at Yeti: wide." in await ann("log")


async def test_a_new_order_each_round_and_a_skipped_turn(server):
    await begin(server)
    await server.gm("damage", target="Lou", amount="9")
    await server.ann("done")
    assert (await server.up(), await warmth(server, "Lou")) == ({"Yeti": 1}, 1)
    await server.gm("done", faces=[1, 1, 5])
    fight = (await server.context()).table.fight
    assert [slot.rank for slot in fight.order] == [(6,), (5,), (1,)]
    assert "Round 2 · Yeti is up" in await server.ann("done")


async def test_deadlines_and_absence(server):
    await begin(server, deadline="4m", on_deadline="pass")
    await server.ben("away", duration="1 day")
    await server.wait(minutes=3.6)
    assert ("a reminder" in server.posts()[-1], server.posts()[-1].pings) == (True, [server.ann.id])
    await server.wait(minutes=1)
    assert "Kit passes (the deadline passed).\n🤖 Lou passes (away)." in server.posts()[-1]


async def test_export_and_import_in_the_middle_of_a_turn(server):
    await begin(server)
    await server.ann("attack", target="Yeti", faces=[6])
    data = await server.export()
    export = json.loads(data)
    assert (export["ruleset"], export["encounters"][0]["to_act"]) == ("snowballs", {"Kit": 1})

    server.channel = server.guild.create_text_channel("new")
    await server.gm("campaign import", file=("snow.json", data))
    await server.ann("character claim")
    await server.gm("encounter resume")
    assert "Kit throws at Yeti: splat!" in await server.ann("log")
    await server.ann("attack", target="Yeti", faces=[6])
    assert await warmth(server, "Yeti") == 2


async def test_its_own_words_sheets_and_odds(server):
    gm, ann = server.gm, server.ann
    await gm("campaign start", ruleset="snowballs")
    assert "Make a character with" in await ann("help")
    assert "Throw snow" in await ann("help", topic="rules")
    await gm("encounter start")
    assert "Add foes with" in await gm("help")
    await gm("bestiary import", file=("foes.csv", b"name,coat\nYeti,1\n"))
    await gm("encounter add", name="Yeti")
    await ann("character create", name="Kit", stats="coat 3")
    await ann("encounter join")
    assert "coat: 3" in await ann("character show")
    await ann("character import", file=("kit.csv", b"name,coat\nKat,5\n"))
    odds = await gm("odds attack", target="Yeti", as_="Kit", aim="lob")
    assert "hits 66.7% · soaks 16.7% · damage 0.67 cold" in odds
    assert "A 6 goes down the neck." in odds


async def test_what_it_leaves_out_is_refused(server):
    await begin(server)
    await server.gm("encounter turn", name="Yeti")
    for name, options, words in [
        ("item add", {"name": "mitten"}, "keeps no gear"),
        ("item drop", {"name": "mitten"}, "keeps no gear"),
        ("item set", {"name": "mitten", "count": 2}, "keeps no gear"),
        ("orders set", {"target": "Kit"}, "cannot play a turn"),
        ("odds encounter", {}, "cannot play a turn"),
        ("check", {"ability": "luck"}, "has no checks"),
        ("odds check", {"ability": "luck"}, "has no checks"),
        ("heal", {"target": "Kit"}, "has no healing"),
        ("act", {"what": "duck", "cost": 2}, "has no “cost”"),
        ("attack", {"target": "Kit", "distance": 5}, "has no “distance”"),
        ("attack", {"target": "Kit", "unaware": True}, "has no “unaware”"),
        ("encounter turn", {"name": "Lou", "actions": 2}, "has no “actions”"),
        ("taunt", {"target": "Yeti"}, "this campaign plays Snowballs"),
    ]:
        await server.gm.refused(name, words, **options)
    await server.ann.refused("odds attack", "only the GM", target="Yeti")
    assert await server.ann.suggestions("item add", "kind") == []
    assert "hands the turn to Lou.\n" in await server.gm("encounter turn", name="Lou")


async def test_a_command_that_two_games_have(server):
    gm, ann = server.gm, server.ann
    await begin(server)
    await gm("damage", target="Kit", amount="2")
    assert "Brr." in await ann("shiver")
    await ann("rest", kind="cocoa", cups=2)
    assert await warmth(server, "Kit") == 3
    await ann.refused("rest", "“kind” is cocoa", kind="night")
    await ann.refused("rest", "has no “who”", kind="cocoa", who="Lou")

    server.channel = server.guild.create_text_channel("dummies")
    await gm("campaign start", ruleset="dummies")
    await ann("character create", name="Ada", stats="str 10")
    assert "night's rest" in await gm("rest", kind="night")
    await ann.refused("attack", "has no “aim”", target="Ada", aim="lob")
    await ann.refused("shiver", "That is for Snowballs")

    server.channel = server.guild.create_text_channel("dance")
    await gm("campaign start", ruleset="dance")
    await gm.refused("rest", "(5e or old-school) or Snowballs", kind="cocoa")


async def test_the_tree_names_the_game_and_breaks_no_released_command():
    registered = await reference.registered()
    leaves = reference.leaves(registered)
    described = {
        (name, each["name"]): each["description"]
        for name, leaf in leaves.items()
        for each in leaf["options"]
    }
    assert leaves["shiver"]["description"] == "Snowballs: complain of the cold."
    assert described["attack", "aim"] == "Snowballs: a lob is easier, and a fastball colder."
    assert described["condition add", "name"].endswith("; in Snowballs, soaked.")
    assert breaks(pinned("commands"), command_shapes(registered)) == []


async def test_two_games_may_each_have_their_own_version_of_an_option(database_url, monkeypatch):
    weight = CommandOption("weight", int, "Of the snowball.", bounds=(1, 2000))
    monkeypatch.setattr(Snowballs, "command_options", {"item add": (weight,)})
    async with open_server(database_url) as server:
        await server.gm("campaign start", ruleset="dummies")
        await server.ann("character create", name="Ada", stats="str 10")
        assert "weight 5" in await server.ann("item add", name="anvil", weight=5)
        assert "from 0 to 1,000" in await server.ann.attempt("item add", name="ox", weight=2000)


async def test_an_option_for_a_command_that_would_ignore_it_stops_the_start(monkeypatch):
    monkeypatch.setattr(Snowballs, "command_options", {"undo": (AIM,)})
    with pytest.raises(TypeError, match="undo"):
        await reference.registered()
