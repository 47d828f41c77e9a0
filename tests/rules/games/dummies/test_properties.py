"""What holds after any run of commands, whichever of them are refused."""

from collections import Counter
from contextlib import suppress

from hypothesis import given, settings
from hypothesis import strategies as st
from pydantic import TypeAdapter

from tests.support import dice_faces
from tests.support.scripted_dummies import RULES, ScriptedDummies
from turnkeeper_rules.core.combat import actions, fights, turns
from turnkeeper_rules.core.gear import item_lists, loot, shares
from turnkeeper_rules.core.interface.values import Attack, Heal
from turnkeeper_rules.core.model.events import GM, PLAYERS
from turnkeeper_rules.core.model.state import Orders
from turnkeeper_rules.core.parsing.plurals import singular
from turnkeeper_rules.core.tactics.turn import take_turn
from turnkeeper_rules.games.dummies.combat import movement
from turnkeeper_rules.games.dummies.expedition import travel
from turnkeeper_rules.games.dummies.gear import ammunition, hands, load
from turnkeeper_rules.games.dummies.sheet import DAY, DummiesCreature
from turnkeeper_rules.games.dummies.time import clock, rest
from turnkeeper_rules.refusal import Refused

NAMES = ["Ada", "Bo", "Cy"]
THINGS = ["sword", "bow", "shield", "2 shields", "7 arrows", "120 coins", "3 ropes", "chainmail"]
THINGS += ["crossbow", "2 bolts", "pistol", "shot", "greatsword", "dagger", "Bo", "Cy"]
CREATURE = TypeAdapter(DummiesCreature)


def take_a_rest(table, kind):
    rest.plan(table, clock.gather(table), kind, "token")
    rest.take(table, "token")


def journey(table, traveller, to):
    list(travel.travel(table, clock.gather(table, [traveller]), 2, to, "token"))


HANDLING = {
    "drop": lambda d, who, other, what: d.item("drop", who, what),
    "take": lambda d, who, other, what: d.item("take", who, what),
    "give": lambda d, who, other, what: d.item("give", who, what, d[other]),
    "store": lambda d, who, other, what: d.item("store", who, what),
    "equip": lambda d, who, other, what: d.item("equip", who, what),
    "stow": lambda d, who, other, what: d.item("stow", who, what),
    "strain": lambda d, who, other, what: d.item("strain", who, what),
    "all": lambda d, who, other, what: d.do(loot.take, d[who], item_lists.parse("all")),
    "rob": lambda d, who, other, what: d.do(loot.take, d[who], item_lists.parse(what), d[other]),
    "split": lambda d, who, other, what: d.do(shares.split, d[who], item_lists.parse(what)),
    "travel": lambda d, who, other, what: d.do(journey, d[who], other),
    "wait": lambda d, who, other, what: d.wait(4 * DAY),
    "night": lambda d, who, other, what: d.do(take_a_rest, "night"),
    "workshop": lambda d, who, other, what: d.do(take_a_rest, "workshop"),
}
ANYTHING = HANDLING | {
    "add": lambda d, who, other, what: d.add(who, what),
    "drag": lambda d, who, other, what: d.do(
        movement.start_dragging, d[who], item_lists.parse(what)
    ),
    "stop": lambda d, who, other, what: d.do(movement.stop_dragging, d[who]),
    "attack": lambda d, who, other, what: d.attack(who, other, weapon=what, distance=5),
    "fight": lambda d, who, other, what: d.do(RULES.tactics.use, d[who], [d[other]], Attack()),
    "reload": lambda d, who, other, what: d.do(ammunition.reload, d[who]),
    "hurt": lambda d, who, other, what: d.damage(who, "2 injuries"),
    "heal": lambda d, who, other, what: d.do(actions.heal, None, d[who], Heal()),
}


def commands(verbs):
    names = st.sampled_from(NAMES)
    command = st.tuples(st.sampled_from(sorted(verbs)), names, names, st.sampled_from(THINGS))
    return st.lists(command, min_size=25, max_size=40)


def seeded(seed):
    return ScriptedDummies(dice_faces.seeded(seed)).as_gm()


def party(seed):
    game = seeded(seed)
    for name, stats, gear in [
        ("Ada", "block ask", "sword, 2 shields, chainmail, 3 ropes, 120 coins"),
        ("Bo", "weapon pistol", "bow, 20 arrows, dagger, shot, greatsword"),
        ("Cy", "injuries 3", "crossbow, 7 bolts, 3 ropes, sword"),
    ]:
        game.create(name, stats)
        game.add(name, gear)
    return game


def play(game, command):
    verb, *arguments = command
    with suppress(Refused):
        ANYTHING[verb](game, *arguments)


def inventory(table):
    items = [*table.pile, *(item for each in table.creatures.values() for item in each.items)]
    counts = Counter()
    for item in items:
        counts[singular(item.name)] += 0 if item.body_of else item.count
    return +counts


@settings(derandomize=True, deadline=None, max_examples=40)
@given(st.integers(0, 999), commands(HANDLING))
def test_handling_conserves_items(seed, run):
    game = party(seed)
    before = inventory(game.table)
    for command in run:
        play(game, command)
        assert inventory(game.table) == before


@settings(derandomize=True, deadline=None, max_examples=60)
@given(st.integers(0, 999), commands(ANYTHING))
def test_nobody_exceeds_their_limit_or_their_hands_and_all_can_be_stored(seed, run):
    game = party(seed)
    for command in run:
        play(game, command)
        for creature in game.table.creatures.values():
            assert load.of(creature) <= (24 if creature.sheet.dragging else 12)
            assert sum(item.hands * item.count for item in hands.held(creature)) <= 2
            assert (
                sum(item.count for item in creature.items if item.is_armor and item.equipped) <= 1
            )
            assert CREATURE.validate_json(CREATURE.dump_json(creature)) == creature
        assert len(GM.describe(game.table.events)) >= len(PLAYERS.describe(game.table.events))


@settings(derandomize=True, deadline=None, max_examples=25)
@given(
    st.integers(0, 999), st.lists(st.sampled_from(sorted(RULES.samples)), min_size=1, max_size=3)
)
def test_simple_fights_come_to_an_end(seed, foes):
    game = seeded(seed)
    for name, stats in RULES.examples.items():
        game.join(name, f"{stats}, block ask")
    for number, foe in enumerate(foes):
        game.foe(f"{foe} {number}", RULES.samples[foe])
    game.begin()
    while not game.table.fight.decided and game.table.fight.round < 300:
        game.do(take_turn, turns.up(game.table)[0], Orders())
    assert game.table.fight.decided
    game.do(fights.end)
    assert not any(each.sheet.engaged for each in game.table.creatures.values())
