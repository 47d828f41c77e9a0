from dataclasses import replace

import pytest

from tests.support.mapped_table import MappedTable, floor
from turnkeeper_rules.core.combat import conditions
from turnkeeper_rules.core.dungeon import (
    locks,
    marching,
    onward,
    pacing,
    searching,
    stages,
    stocked,
)
from turnkeeper_rules.core.map import doors, editing, movement
from turnkeeper_rules.core.map.squares import as_block
from turnkeeper_rules.core.model.events import GM
from turnkeeper_rules.core.model.maps import Square
from turnkeeper_rules.core.model.stock import Trap, Used
from turnkeeper_rules.refusal import Refused

NAMES = "Ada", "Bo", "Cy", "Di"


def party(**options):
    game = MappedTable(floor(50, 4), "dummies", **options)
    for row, name in enumerate(NAMES, 1):
        game.put(name, f"A{row}")
    return game


def walk(game, name, x):
    game.table.events.clear()
    game.move(name, str(Square(x, NAMES.index(name))))
    pacing.spend_on_walks(game.table, list(game.table.events))


def clocks(game):
    return {game[name].sheet.clock for name in NAMES}


def test_short_steps_add_up_to_a_turn_with_its_wandering_check():
    game = party(wandering="Rats")
    for x in range(1, 24):
        walk(game, "Ada", x)
    assert clocks(game) == {0}
    walk(game, "Ada", 24)
    assert clocks(game) == {10}
    assert [event.kind for event in game.table.events if "wander" in event.kind]


def test_four_who_each_walk_120_ft_spend_ten_minutes():
    game = party()
    for name in NAMES:
        walk(game, name, 24)
    assert (clocks(game), game.table.board.seconds) == ({10}, 0)


def locked(ruleset):
    game = MappedTable("..#.. ..+.. ..#..", ruleset)
    game.do(editing.draw, "locked door", [as_block("C2")])
    game.put("Ada", "B2")
    return game, lambda: doors.find(game.table, GM, "C2")


def test_a_lock_stops_the_party_and_no_monster():
    game, door = locked("dance")
    game.do(doors.use, game["Ada"], door())
    assert not door().is_open
    game.do(doors.use, game.put_foe("Orc", "D2"), door())
    assert (door().is_open, game.table.map.catches) == (True, ())


def test_forcing_a_door_strains_the_weapon_in_hand():
    game, door = locked("dummies")
    game.do(doors.use, game["Ada"], door())
    game.do(locks.work_on, game["Ada"], door(), "force")
    assert (door().is_open, game["Ada"].items[0].wear) == (True, 1)


@pytest.mark.parametrize(("ruleset", "face"), [("dance", 12), ("dummies", 2), ("d20", 20)])
def test_a_trap_is_found_and_disarmed_in_twenty_minutes(ruleset, face):
    game = MappedTable(floor(12, 1), ruleset, die=lambda sides: min(face, sides))
    game.put("Ada", "A1")
    table = game.table
    for at in ("C1", "L1"):
        stocked.put(table, replace(stocked.at(table, as_block(at)), trap=Trap(damage="1")))
    searching.search(table, [game["Ada"]])
    searching.disarm(table, game["Ada"], searching.found_trap(table, "C1"))
    assert [str(stocked.block_of(stock)) for stock in stocked.live_traps(table)] == ["L1"]
    assert stocked.found_traps(table) == []
    assert table.events.count(pacing.TurnsPassed(10)) == 2


def test_going_on_opens_every_plain_door_and_then_finds_no_way():
    game = MappedTable("...#...#. ...+...S. ...#...#. #+####### ...######", fog="on")
    game.put("Ada", "A1")
    game.put("Bo", "A2")

    def press_on():
        for _ in range(8):
            game.do(onward.go_on, marching.party(game.table))

    with pytest.raises(Refused, match="no way on"):
        press_on()
    assert [door.is_open for door in doors.listed(game.table.map.terrain)] == [True, False, True]


def test_going_on_takes_the_party_around_a_found_trap():
    game = MappedTable(".....+. .#.#.## .#...##", fog="on")
    table = game.table
    for name, at in (("Ada", "C1"), ("Bo", "B1")):
        game.put(name, at)
    table.board = replace(table.board, seen=(".....+?", ".#.#.##", ".#...##"))
    stocked.put(table, trap := replace(stocked.at(table, as_block("D1")), trap=Trap(damage="1")))
    stocked.use(table, trap, Used.TRAP_FOUND)
    game.do(onward.go_on, marching.party(table))
    assert (game.at("Ada"), stocked.live_traps(table)) == ("E1", [trap])


def test_a_minute_of_walking_ends_a_spell_of_ten_rounds():
    game = MappedTable(floor(70, 1), "d20")
    game.do(conditions.add, game.put("Ada", "A1"), "blessed", 10)
    walk(game, "Ada", 54)
    assert [held.rounds for held in game["Ada"].conditions] == [1]
    walk(game, "Ada", 60)
    assert not game["Ada"].conditions


@pytest.mark.parametrize(("face", "x", "minutes"), [(1, 24, 10), (6, 49, 20)])
def test_wanderers_stop_a_long_walk_where_they_are_met(face, x, minutes):
    game = party(wandering="Rats", die=lambda sides: face)
    table = game.table
    stages.walk(
        table, [game["Ada"]], Square(49, 0), lambda to: movement.move_to(table, game["Ada"], to)
    )
    assert (game.at("Ada"), clocks(game)) == (str(Square(x, 0)), {minutes})
