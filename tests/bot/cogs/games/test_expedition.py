"""Expeditions through the real bot."""

import asyncio
import random

import pytest

from tests.support.server import Person
from turnkeeper.play.engine import background
from turnkeeper.play.engine.caller import Caller
from turnkeeper_rules.core.combat import turns
from turnkeeper_rules.core.combat.conditions import DEAD
from turnkeeper_rules.games.dummies.gear import food

FIGHTER = "str 13, fighting 2, weapon sword, armor light"


class Dice:
    """Seeded dice, whose d6 is the wandering die. It shows what is queued, and otherwise 6."""

    def __init__(self, seed):
        self.random, self.sixes = random.Random(seed), []

    def __call__(self, sides):
        if sides == 6:
            return self.sixes.pop(0) if self.sixes else 6
        return self.random.randint(1, sides)


@pytest.fixture
def dice(server):
    server.env.bot.services.pipeline.die = dice = Dice(1)
    return dice


@pytest.fixture
async def ready(server, dice):
    """Ada, with food for a week and a table on which three goblins always come."""
    await server.gm("campaign start", ruleset="dummies")
    await server.gm("table save", name="Dread Barrow", rows="d4; 1-4 3 Goblins, gnawing")
    await server.gm("campaign set", option="wandering", value="dread")
    await server.ann("character create", name="Ada", stats=FIGHTER)
    await server.ann("item add", name="7 rations, 2 torches")
    return server


def counted(act, made):
    def counting(person, *arguments, **options):
        made.append(person)
        return act(person, *arguments, **options)

    return counting


async def fight_it_out(server, players):
    """Each player attacks; the GM runs the hirelings and the foes, a mob to a command."""
    await server.gm("encounter join", character="party")
    await server.gm("encounter begin")
    while not (table := (await server.context()).table).fight.decided:
        actor = min(turns.up(table), key=lambda each: each.name not in players)
        foe = turns.foes_standing(table, actor)[0]
        mob = {} if actor.name in players else {"as_": actor.name.split()[0]}
        person = players.get(actor.name, server.gm)
        await person("attack", target=foe.name, times=3, done=True, **mob)
    return await server.gm("encounter end")


async def test_a_whole_expedition_takes_the_gm_at_most_60_interactions(server, dice, monkeypatch):
    gm, made = server.gm, []
    for method in ("attempt", "click"):
        monkeypatch.setattr(Person, method, counted(getattr(Person, method), made))

    await gm("campaign start", ruleset="dummies")
    await gm("table save", name="Barrow", rows="d4; 1-2 1d2+2 Goblins; 3-4 3 Bandits")
    await gm("campaign set", option="wandering", value="Barrow")
    await gm("campaign set", option="rations", value="on")
    people = server.ann, server.ben, server.person("cy"), server.person("di")
    players = dict(zip(("Ada", "Bo", "Cy", "Di"), people, strict=True))
    for name, player in players.items():
        await player("character create", name=name, stats=FIGHTER)
        await player("item add", name="16 rations", kind="bundle of 8")
    await gm("party hire", name="Porter", stats="weapon club", count=6)
    await gm("item add", name="16 rations", kind="bundle of 8", as_="Porters")
    await gm("item add", name="torch", as_="Porters")

    week = await gm("travel", days=7, to="Barrow")
    assert "70 rations eaten; 90 left" in week
    assert "They reach Barrow" in week

    await gm("item use", name="torch", as_="Porter 1")
    dice.sixes = [4, 5, 2, 1]
    met = await gm("explore", turns=12)
    await gm.click(met.aside, "Start fight")
    await fight_it_out(server, players)
    dark = await gm("explore", turns=8)
    assert "No light is burning" in dark
    await gm.click(dark, next(label for label in dark.buttons if label.startswith("Light")))
    dice.sixes = [3, 3, 3, 3, 3, 1]
    met = await gm("explore", turns=6)
    assert "day 8, 08:00" in met
    await gm.click(met.aside, "Start fight")
    await fight_it_out(server, players)

    await gm("item add", name="505 coins", as_="pile")
    await server.ann("item give", name="coins", to="party", as_="pile")
    table = (await server.context()).table
    body = next(item.name for item in table.pile if item.kind == "body")
    hauler = min(
        c.name for c in table.creatures.values() if c.player and not turns.is_out(table, c)
    )
    await players[hauler]("drag start", what=body)
    await gm("explore", turns=2, pace="careless")
    await gm("party release")
    home = await gm("travel", days=7, to="Home")

    table = (await server.context()).table
    living = [each for each in table.creatures.values() if not each.has(DEAD)]
    purses = {sum(t.count for t in each.items if t.kind == "coins") for each in living}
    assert "They reach Home" in home
    assert {(each.sheet.place, each.sheet.day) for each in living} == {("Home", 15)}
    assert purses == {505 // len(living)}
    assert food.rations(living) == 2 * len(living)
    assert body in [item.name for item in (await server.creature(hauler)).items]
    assert made.count(gm) <= 60
    print(f"The GM made {made.count(gm)} of {len(made)} interactions.")


async def test_what_is_met_is_for_the_gm_alone_and_the_journey_carries_on(ready, dice):
    before, dice.sixes = await ready.rows(), [5, 1]
    stopped = await ready.gm("travel", days=3, to="Barrow")
    assert "gnawing" in stopped.aside
    assert (stopped.buttons, stopped.aside.buttons) == (["Details", "Carry on"], ["Start fight"])
    seen = [await ready.ann(each) for each in ("log", "campaign show", "party show")]
    seen += [await ready.ann.click(stopped, each) for each in stopped.buttons]
    assert not [each for each in (*ready.posts(), *seen) if "gnawing" in each or "Dread" in each]
    assert await ready.ann.suggestions("campaign set", "value", option="wandering") == []

    await ready.gm("undo")
    assert await ready.rows() == before
    await ready.gm("redo")
    await ready.gm.click(await ready.gm.click(stopped, "Details"), "Start fight")
    await ready.refusal(ready.gm.click(stopped, "Carry on"), "fight here")
    ended = await ready.gm("encounter end")
    assert "They reach Barrow" in await ready.gm.click(ended, "Carry on")
    await ready.refusal(ready.gm.click(stopped, "Carry on"), "has gone on")
    assert await ready.gm.suggestions("travel", "to") == ["Home", "Barrow"]


async def test_a_players_gunshot_rolls_the_table_for_the_gm(ready, dice):
    await ready.ann("character set", stats="weapon pistol")
    await ready.gm("party hire", name="Target", stats="str 10")
    dice.sixes = [1]
    shot = await ready.ann("attack", target="Target", distance=10)
    assert "Something comes" in shot
    assert "gnawing" not in shot
    assert "gnawing" in await ready.gm.click(shot, "Details")


async def test_the_wandering_table_must_exist_and_the_gm_hears_if_it_has_gone(ready, dice):
    await ready.gm.refused("campaign set", "no table called", option="wandering", value="x")
    await ready.gm("table delete", name="Dread Barrow")
    dice.sixes = [1]
    assert "was not rolled" in (await ready.gm("explore")).aside


async def test_a_journey_holds_no_lock_and_is_played_again_if_the_table_changes(ready, monkeypatch):
    pipeline, in_slices, attempts = ready.env.bot.services.pipeline, background.finish, []
    in_a_thread = Caller(channel_id=1, parent_id=ready.channel.id, now=0)

    def eat(context):
        [ada] = context.table.creatures.values()
        food.feed(context.table, [ada])

    async def overtaken_once(work):
        await in_slices(work)
        attempts.append(work)
        if len(attempts) == 1:
            await asyncio.wait_for(pipeline.run(in_a_thread, eat), 30)

    monkeypatch.setattr(background, "finish", overtaken_once)
    assert "2 rations eaten; 4 left" in await ready.gm("travel", days=3)
    assert len(attempts) == 2


async def test_captives_and_places_outlast_a_restart_and_an_export(ready):
    await ready.gm("encounter start")
    await ready.ann("encounter join")
    await ready.gm("encounter add", name="Goblin", count=2)
    await ready.gm("condition add", target="Goblins", name="surrendered")
    ended = await ready.gm("encounter end")
    assert "Goblin 1 (captive) and Goblin 2 (captive)" in ended
    await ready.ann.refused("character show", "Only the GM", name="Goblin 1")
    await ready.gm("travel", days=1, to="Barrow")
    await ready.restart()

    exported = await ready.export()
    there = ready.guild.create_text_channel("again")
    await ready.gm("campaign import", file=("campaign.json", exported), where=there)
    assert "Captives at Barrow: Goblin 1" in await ready.gm("party show", where=there)
    assert {item.place for item in (await ready.context(there)).table.pile} == {"Home"}

    await ready.gm("encounter start")
    assert "Goblin 1 joins" in await ready.gm("encounter add", name="Goblin", count=2)
    await ready.gm("encounter end")
    await ready.gm("character assign", name="Goblin 2", player=ready.ben)
    await ready.refusal(ready.ann.click(ended, "Let captives go"), "Only a GM can let captives go")
    assert "Let go: Goblin 1 (captive)." in await ready.gm.click(ended, "Let captives go")
    assert (await ready.creature("Goblin 2 (captive)")).side == "party"


async def test_a_captive_does_not_answer_to_the_names_of_a_later_fight(ready):
    gm = ready.gm
    await gm("encounter start")
    await ready.ann("encounter join")
    await gm("encounter add", name="Goblin", count=2)
    await gm("condition add", target="Goblins", name="surrendered")
    await gm("encounter end")
    await gm("encounter start")
    await ready.ann("encounter join")
    await gm("encounter add", name="Goblin", count=2)
    await gm("encounter begin")
    if "Ada" in await ready.up():
        await ready.ann("done")

    asked = await gm.attempt("condition add", target="Gob", name="wet")
    assert asked.buttons == ["Goblins", "Goblin 1", "Goblin 2"]
    assert "captive" not in await gm("condition add", target="Goblins", name="wet")
    assert "captive" not in await ready.ann.refused(
        "character show", "Goblin 1 or Goblin 2", name="Gob"
    )
    attacked = await gm("attack", target="Ada", as_="Goblin")
    assert ("Goblin 1 attacks" in attacked, "Goblin 2 attacks" in attacked) == (True, True)


async def test_a_party_at_two_places(ready):
    gm, ann, ben = ready.gm, ready.ann, ready.ben
    await ben("character create", name="Bo", stats=FIGHTER)
    await ben("item add", name="torch")
    await ben("item drop", name="torch")
    await gm("travel", days=1, to="the Barrow", who="Ada", where=ready.thread())
    await ann.refused("item take", "no item within reach", name="torch")
    asked = await gm.refused("item add", "Which pile", name="30 coins", as_="pile")
    await gm.click(asked, "pile at the Barrow")
    await ben.refused("item give", "no item on the pile", name="coins", to="party", as_="pile")
    assert "among Ada: coins ×30" in await ann("item give", name="coins", to="party", as_="pile")
    await gm("time pass", duration="3 days", who="Home")
    assert "Ada lights torch" in await gm.click(
        await gm("explore", who="barrow"), "Light Ada's torch"
    )
    assert "wandering still names it" in await gm("table delete", name="Dread")


async def test_hoards_and_shares_in_the_other_game(server):
    await server.dance()
    await server.ann.refused("item add", "Only a GM can lay out a hoard", name="crown", as_="pile")
    await server.gm("item add", name="crown, 9 coins", as_="pile")
    await server.gm("item take", name="all", as_="party")
    assert "coins ×4 each" in await server.ann("item give", name="coins", to="the party")
    await server.gm("damage", target="Brak", amount="500")
    assert await server.ben.suggestions("item take", "from") == ["Brak"]
    assert "takes crown from Brak" in await server.ben("item take", name="crown")


async def test_carrying_on_names_whoever_is_fighting_in_another_channel(ready, dice):
    tower = ready.thread("tower")
    await ready.ben("character create", name="Pip", stats=FIGHTER)
    await ready.gm("encounter start", where=tower)
    await ready.ben("encounter join", where=tower)
    dice.sixes = [5, 1]
    stopped = await ready.gm("travel", days=3, to="Barrow")
    assert "Left out: Pip." in await ready.gm.click(stopped, "Carry on")


@pytest.mark.no_shortcuts
async def test_commands_sent_together_with_a_long_one_keep_their_order(server):
    gm = server.gm
    await gm("campaign start", ruleset="dummies")
    await gm("party hire", name="Porter", stats="weapon sword")

    *_, undone = await server.together(
        lambda: gm.slash("item add", name="rope", as_="Porter"),
        lambda: gm.slash("time pass", duration="1 hour"),
        lambda: gm.slash("undo"),
    )

    assert "07:00" in undone
    porter = await server.creature("Porter")
    assert (porter.sheet.clock, porter.items[-1].name) == (0, "rope")


async def test_a_button_spends_or_frees_only_what_it_names(server):
    gm, ann = server.gm, server.ann
    await gm("campaign start", ruleset="dummies")
    await ann("character create", name="Ada", stats=FIGHTER)
    await ann("item add", name="2 torches")
    dark = await gm("explore")
    await ann("item add", name="lantern, oil")
    await server.refusal(ann.click(dark, "Light Ada's torch"), "cannot light that")
    dark = await gm("explore")
    await server.refusal(server.ben.click(dark, "Light Ada's oil"), "Ada")
    assert "Ada lights lantern, with oil" in await ann.click(dark, "Light Ada's oil")

    for name in ("Bandit", "Poacher"):
        await gm("encounter start")
        await ann("encounter join")
        await gm("encounter add", name=name)
        await gm("condition add", target=name, name="unconscious")
        ended = await gm("encounter end")
    assert "Let go: Poacher (captive)." in await gm.click(ended, "Let captives go")
    assert "Bandit (captive)" in await gm("party show")
