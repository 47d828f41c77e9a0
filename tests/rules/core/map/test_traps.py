"""Traps under those who walk, are pushed or are teleported."""

import pytest

from tests.support.mapped_table import MappedTable, floor
from turnkeeper_rules.core.dungeon import preparing, stocked
from turnkeeper_rules.core.dungeon.contents import Contents
from turnkeeper_rules.core.map import movement, teleporting
from turnkeeper_rules.core.map.squares import as_block, as_square
from turnkeeper_rules.core.model.stock import Used


def trapped(rows=1, *, found=False):
    """Brak is at A1, and the trap at D1."""
    play = MappedTable(floor(7, rows))
    play.table.is_real = True
    play.put("Brak", "A1")
    preparing.fill(play.table, as_block("D1"), Contents(damage="1"), ())
    if found:
        stocked.use(play.table, *stocked.every(play.table), Used.TRAP_FOUND)
    return play


def has_gone_off(table):
    return not stocked.live_traps(table)


def test_a_monster_walks_over_a_trap_but_is_stopped_by_it_when_pushed():
    play = trapped()
    unhurt = play.put_foe("Imp", "G1").sheet
    play.move("Imp", "B1")
    assert not has_gone_off(play.table)
    play.do(movement.push, play["Brak"], play["Imp"], 20)
    assert (play.at("Imp"), has_gone_off(play.table)) == ("D1", True)
    assert play["Imp"].sheet != unhurt


@pytest.mark.parametrize(("to", "goes_off"), [("D1", True), ("E1", False)])
def test_a_teleport_sets_off_only_the_trap_that_it_lands_on(to, goes_off):
    play = trapped()
    play.do(teleporting.teleport, play["Brak"], play["Brak"], as_square(to), 30, by_sight=True)
    assert has_gone_off(play.table) == goes_off


def test_a_walk_goes_around_a_found_trap():
    play = trapped(rows=2, found=True)
    play.move("Brak", "G1")
    assert (play.at("Brak"), has_gone_off(play.table)) == ("G1", False)


def test_with_no_way_around_a_walk_stops_short_and_the_next_sets_it_off():
    play = trapped(found=True)
    play.move("Brak", "G1")
    assert (play.at("Brak"), has_gone_off(play.table)) == ("C1", False)
    play.move("Brak", "G1")
    assert (play.at("Brak"), has_gone_off(play.table)) == ("D1", True)


def test_a_copy_for_the_odds_meets_no_trap():
    play = trapped()
    play.table = play.table.copy(play.table.dice)
    play.move("Brak", "G1")
    assert (play.at("Brak"), has_gone_off(play.table)) == ("G1", False)
