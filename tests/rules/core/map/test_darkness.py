"""With the option `dark`, the party sees only by its lights and by darkvision."""

import pytest

from tests.support.mapped_table import PLAIN, MappedTable, floor
from turnkeeper_rules.core.combat import conditions
from turnkeeper_rules.core.dungeon import pacing
from turnkeeper_rules.core.gear import item_lists, verbs
from turnkeeper_rules.core.interface.values import Attack
from turnkeeper_rules.core.map import fog
from turnkeeper_rules.core.model.state import Condition, Orders
from turnkeeper_rules.core.tactics import turn
from turnkeeper_rules.games.d20.compendium import monsters
from turnkeeper_rules.games.dummies.combat import weapons
from turnkeeper_rules.refusal import Refused


def feet_seen(game):
    return 5 * (int(fog.in_sight(game.table)[0].sum()) - 1)


def light(game, name, carried, used):
    game.do(verbs.add, game[name], item_lists.parse(carried), item_lists.Traits())
    game.do(verbs.use, game[name], item_lists.parse(used))


@pytest.mark.parametrize(
    ("ruleset", "options", "carried", "feet"),
    [
        ("dance", {}, "torch", 30),
        ("dummies", {}, "torch", 30),
        ("d20", {}, "torch", 40),
        ("d20", {"style": "osr"}, "torch", 30),
        ("d20", {}, "hooded lantern, flask of oil", 60),
    ],
)
def test_a_light_shows_what_it_reaches_until_it_burns_out(ruleset, options, carried, feet):
    game = MappedTable(floor(20, 1), ruleset, dark=True, **options)
    game.put("Ada", "A1")
    assert feet_seen(game) == 5
    light(game, "Ada", carried, carried.split(",")[0])
    assert feet_seen(game) == feet
    game.table.fight = None
    game.do(pacing.spend, [game["Ada"]], 50 * pacing.MINUTE)
    assert feet_seen(game) == feet
    game.do(pacing.spend, [game["Ada"]], 310 * pacing.MINUTE)
    assert feet_seen(game) == 5


def test_a_lantern_needs_oil():
    game = MappedTable(floor(5, 1), "d20", dark=True)
    game.put("Ada", "A1")
    with pytest.raises(Refused, match="no oil"):
        light(game, "Ada", "lantern", "lantern")


def test_a_light_goes_along_a_walk_and_reveals_only_whom_it_reaches():
    game = MappedTable(floor(30, 1), dark=True)
    game.put("Ada", "A1")
    game.put_foe("Imp", "Z1", unseen=True, hidden=True)
    light(game, "Ada", "torch", "torch")
    for square in ("G1", "M1", "S1"):
        game.move("Ada", square)
    assert (game.table.board.seen, game["Imp"].hidden) == (("." * 25 + "?" * 5,), True)
    game.move("Ada", "T1")
    assert not game["Imp"].hidden


@pytest.mark.parametrize(
    "stats",
    [
        f"{PLAIN['d20']}, darkvision 60",
        "Imp\nArmor Class 13\nHit Points 10\nSenses darkvision 60 ft.",
    ],
)
def test_darkvision(stats):
    game = MappedTable(floor(20, 1), "d20", dark=True)
    game.put("Ada", "A1", stats=stats)
    assert feet_seen(game) == 60


def test_the_compendiums_monsters_have_their_darkvision():
    feet = [monsters.stats_of(name, "").get("darkvision") for name in ("Goblin", "Drow", "Bandit")]
    assert feet == [60, 120, None]


@pytest.mark.parametrize(
    ("ours", "theirs", "is_lit", "edges"),
    [
        (0, 60, False, ((), ("darkness",))),
        (60, 0, False, (("unseen",), ())),
        (60, 60, False, ((), ())),
        (0, 60, True, ((), ())),
    ],
)
def test_attacks_in_the_dark(ours, theirs, is_lit, edges):
    game = MappedTable(floor(5, 1), "d20", dark=True)
    game.put("Ada", "A1", stats=f"{PLAIN['d20']}, darkvision {ours}")
    game.put_foe("Imp", "B1", stats=f"{PLAIN['d20']}, darkvision {theirs}")
    if is_lit:
        conditions.give(game.table, game["Ada"], Condition("torchlit"))
    game.start("Ada")
    game.do(game.table.rules.resolve_attack, game["Ada"], game["Imp"], Attack())
    [roll] = [event.roll for event in game.table.events if type(event).__name__ == "Attacked"]
    assert (roll.advantages, roll.disadvantages) == edges


def test_shooting_is_poor_in_the_dark():
    games = (MappedTable(".", "dummies", shooting="optimal", dark=dark) for dark in (False, True))
    assert [weapons.band(game.table) for game in games] == [60, 30]


def test_standing_orders_grope_towards_a_foe_that_is_only_heard():
    game = MappedTable(floor(12, 1), "d20", dark=True)
    game.put("Ada", "A1")
    game.put_foe("Imp", "L1")
    game.start("Ada")
    game.do(turn.take_turn, game["Ada"], Orders())
    assert game.at("Ada") != "A1"


@pytest.mark.parametrize(("darkvision", "foes"), [(0, []), (120, ["Ada"])])
def test_a_monster_beyond_earshot_needs_darkvision_to_notice_an_unlit_party(darkvision, foes):
    game = MappedTable(floor(20, 1), "d20", dark=True)
    game.put("Ada", "A1")
    game.put_foe("Imp", "T1", stats=f"{PLAIN['d20']}, darkvision {darkvision}")
    game.start("Imp")
    assert [foe.name for foe in turn.known_foes(game.table, game["Imp"], Orders())] == foes
