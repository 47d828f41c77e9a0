"""Losing nerve, flight and surrender, when the bot decides them."""

from turnkeeper_rules.core.combat import conditions, fights, turns
from turnkeeper_rules.core.map import positions, steps
from turnkeeper_rules.core.map.survey import Survey
from turnkeeper_rules.core.model.frozen import replace
from turnkeeper_rules.core.model.maps import SQUARE_FEET
from turnkeeper_rules.core.model.state import AnyCreature, Orders
from turnkeeper_rules.core.model.table import AnyTable

from .footwork import Footwork
from .view import EARSHOT, View

_FLEES_AT = {"never": (), "bloodied": ("bloodied", "reeling"), "reeling": ("reeling",)}


def check_nerve(table: AnyTable, creature: AnyCreature) -> None:
    """Check once for its side's first loss, and once when half of the side has fallen."""
    side = [ally for ally in table.fighters if ally.side == creature.side and not ally.hidden]
    losses, half = sum(map(table.rules.is_down, side)), (len(side) + 1) // 2
    due, fight = (losses > 0) + (losses >= half > 1), turns.begun_fight(table)
    if due > fight.nerve_checks.get(creature.id, 0) and turns.is_standing(table, creature):
        table.fight = replace(fight, nerve_checks={**fight.nerve_checks, creature.id: due})
        table.rules.require_tactics().check_nerve(table, creature)


def wants_out(table: AnyTable, creature: AnyCreature, orders: Orders) -> bool:
    is_broken = creature.player is None and creature.has(conditions.DEMORALIZED)
    flees_at = _FLEES_AT[orders.flee]
    return is_broken or (bool(flees_at) and fights.health_word(table, creature) in flees_at)


def break_off(table: AnyTable, creature: AnyCreature) -> bool:
    """Spend a turn in getting away. Return False if the creature cannot, and fights on."""
    is_broken = creature.has(conditions.DEMORALIZED)
    if not table.rules.speed(creature) or (is_broken and _gives_up(table, creature)):
        return _surrender(table, creature) if is_broken else False
    if positions.is_on_map(table, creature) and not _has_got_away(table, creature):
        footwork = Footwork(view := View(table, creature, Orders()))
        if not footwork.way_out(Survey(table, creature), view.foes):
            return _surrender(table, creature) if is_broken else False
        if footwork.next_to(footwork.here):
            view.tactics.break_away(table, creature)
        Footwork(View(table, creature, Orders())).run()
        if not (steps.is_present(table, creature) and _has_got_away(table, creature)):
            return True
    if not turns.is_out(table, table.current(creature)):
        fights.leave(table, table.current(creature), fled=True)
    return True


def settle(table: AnyTable) -> None:
    """Have each demoralized monster flee or, if it cannot get away, surrender."""
    for monster in table.fighters:
        is_wavering = monster.has(conditions.DEMORALIZED) and not turns.is_beaten(table, monster)
        if monster.is_monster and is_wavering:
            is_free = table.rules.speed(monster) > 0 and is_out_of_reach(table, monster)
            flees = is_free and not turns.is_out(table, monster) and not _gives_up(table, monster)
            fights.flee_or_surrender(table, table.current(monster), flees=flees)


def is_out_of_reach(table: AnyTable, creature: AnyCreature) -> bool:
    """Check that no foe could strike a creature without moving. Off a map, none could."""
    reaches = table.rules.threats(table, creature)
    return not any(
        positions.is_within(table, foe, creature, reaches.get(foe.id, SQUARE_FEET))
        for foe in turns.each_foe_standing(table, creature)
        if positions.are_on_map(table, foe, creature) and not turns.is_out(table, foe)
    )


def _gives_up(table: AnyTable, creature: AnyCreature) -> bool:
    """Without a map to say who is cornered, the worst hurt of the broken surrender."""
    is_reeling = fights.health_word(table, creature) == "reeling"
    return is_reeling and not positions.is_on_map(table, creature)


def _surrender(table: AnyTable, creature: AnyCreature) -> bool:
    conditions.inflict(table, creature, conditions.SURRENDERED)
    return True


def _has_got_away(table: AnyTable, creature: AnyCreature) -> bool:
    """Check for one that no foe sees nearby, or that stands free at the edge of the map."""
    terrain, block = positions.require_map(table).terrain, positions.block_of(table, creature)
    assert block is not None
    margin = min(
        block.left, block.top, terrain.width - 1 - block.right, terrain.height - 1 - block.bottom
    )
    if margin == 0 and is_out_of_reach(table, creature):
        return True
    foes = View(table, creature, Orders()).foes
    placed = (foe.creature for foe in foes if foe.block)
    return not any(positions.is_within(table, foe, creature, EARSHOT) for foe in placed)
