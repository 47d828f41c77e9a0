"""Exploring a dungeon, in turns of ten minutes."""

from collections.abc import Sequence
from typing import Literal

from turnkeeper_rules.core.combat import turns
from turnkeeper_rules.games.dummies.company import is_of_the_party
from turnkeeper_rules.games.dummies.gear import armor, bodies, light
from turnkeeper_rules.games.dummies.gear.items import divide_up
from turnkeeper_rules.games.dummies.sheet import SPEED, DummiesCreature, DummiesTable
from turnkeeper_rules.games.dummies.time import clock
from turnkeeper_rules.games.dummies.time.events import TURN, Explored
from turnkeeper_rules.games.dummies.town import safety
from turnkeeper_rules.refusal import Refused

from . import places, wandering
from .events import ExploringCutShort

Pace = Literal["careful", "careless"]
PACES: dict[Pace, int] = {"careful": 4, "careless": 12}
"""How many times its speed a party covers in a turn."""
MOST_TURNS = 144

_TURNS_OF_A_CHORE = 3


def explore(
    table: DummiesTable, group: Sequence[DummiesCreature], pace: Pace = "careful", count: int = 1
) -> None:
    """Explore for `count` turns, or until something comes or the last light goes out."""
    places.require_one(group)
    clock.catch_up(table, group)
    safety.set_exploring(table, group, to=True)
    bodies.follow(table)
    group = [table.current(each) for each in group]
    walking = walkers(table, group)
    lying = [c for c in group if turns.is_out(table, c) and not bodies.bearer(table, c)]
    slowest = min(walking, key=armor.speed)

    turns_of_light = divide_up(light.burning(group), TURN)
    checks, taken = wandering.Checks(table), 0
    while taken < min(count, turns_of_light or count):
        taken += 1
        if checks.meets_something():
            break
    told = len(table.events)
    feet = PACES[pace] * _walk(table, group, walking, taken)

    names = tuple(each.name for each in walking), tuple(each.name for each in lying)
    held_up_by = slowest.name if armor.speed(slowest) < SPEED else None
    table.events.insert(told, Explored(*names, feet, pace == "careful", held_up_by, TURN * taken))
    checks.report()
    if taken < count:
        table.record(ExploringCutShort(taken, count))
    light.report(table, group)
    clock.read_clocks(table, group)


def spend_time(table: DummiesTable, group: Sequence[DummiesCreature], minutes: int) -> None:
    """Pass turns that were spent on the map, for the first of a group and those at its place."""
    there = (member for member in group if member.sheet.place == group[0].sheet.place)
    if not (group := list(filter(is_of_the_party, there))):
        return
    checks = wandering.Checks(table)
    for _ in range(minutes // TURN):
        if checks.meets_something():
            break
    for _ in clock.advance_all(table, group, minutes):
        pass
    checks.report()
    light.report(table, group)
    clock.read_clocks(table, group)


def walkers(table: DummiesTable, group: Sequence[DummiesCreature]) -> list[DummiesCreature]:
    """Return those of a group who are on their feet, or refuse if none is."""
    if walking := [each for each in group if not turns.is_out(table, each)]:
        return walking
    raise Refused("Nobody there can walk. Use /time pass, /rest or /heal.")


def _walk(
    table: DummiesTable,
    group: Sequence[DummiesCreature],
    walking: Sequence[DummiesCreature],
    count: int,
) -> int:
    """Let the turns pass, and return the sum over them of the lowest speed.

    Only a change of armor alters a speed on the way, so the turns after that pass in one stretch.
    """
    feet, singly = 0, min(count, _TURNS_OF_A_CHORE)
    for stretch in filter(None, [*[1] * singly, count - singly]):
        feet += stretch * min(armor.speed(table.current(each)) for each in walking)
        for _ in clock.advance_all(table, group, TURN * stretch):
            pass
    return feet
