"""What the map means for an attack: its distance, its reach, and moving to make it."""

from collections.abc import Sequence
from dataclasses import replace
from math import inf

from turnkeeper_rules.core.combat import turns
from turnkeeper_rules.core.interface.values import Attack
from turnkeeper_rules.core.model.dice_source import DiceSource
from turnkeeper_rules.core.model.events import GM, PLAYERS
from turnkeeper_rules.core.model.state import AnyCreature
from turnkeeper_rules.core.model.table import AnyTable, Controller
from turnkeeper_rules.refusal import Refused

from . import doors, fog, movement, paths, positions, sight, steps
from .events import DistanceMeasured
from .positions import OutOfReach
from .squares import Mask
from .survey import Survey


def measured(table: AnyTable, attacker: AnyCreature, target: AnyCreature, attack: Attack) -> Attack:
    """Give an attack the map's distance, or raise `OutOfReach`. A GM's typed distance stands."""
    feet, typed = positions.distance(table, attacker, target), attack.distance
    if feet is None:
        return attack
    if typed is not None and table.controller is Controller.GM:
        reach = table.rules.reach(table, attacker, attack)
        if reach is not None and typed > reach:
            raise Refused(str(positions.too_far(attacker, target, typed, reach)))
        return attack
    attack = replace(attack, distance=feet)
    positions.require_within(table, attacker, target, table.rules.reach(table, attacker, attack))
    if typed not in (None, feet) and table.controller is Controller.PLAYER:
        table.record(DistanceMeasured(table.ref(target), feet, typed or 0))
    return attack


def approach(table: AnyTable, attacker: AnyCreature, target: AnyCreature, attack: Attack) -> bool:
    """Move until an attack can be made, if need be. Return False if it turns out that it cannot.

    Refuse unless the actions allow for both the move and the attack.
    """
    try:
        measured(table.copy(table.dice), attacker, target, attack)
    except OutOfReach as fault:
        reach = fault.reach
    else:
        return True
    survey = Survey(table, attacker, may_dash=False)
    end = movement.position_for(survey, target, reach)
    movement.require_in_reach(survey, end)

    trial = table.copy(DiceSource(lambda sides: 1))
    turns.spend_on_map(trial, attacker, survey.actions_for(survey.routes.feet_to(end)), "move")
    positions.put(trial, attacker, replace(survey.token, at=end))
    _try_attack(trial, attacker, target, attack)

    before = table.current(attacker), table.current(target)
    if not (movement.walk(survey, end) and _can_reach(table, attacker, target, reach)):
        return False
    if before == (table.current(attacker), table.current(target)):
        return True
    # A refusal now would take back what befell the two on the way.
    try:
        _try_attack(table.copy(trial.dice), attacker, target, attack)
    except Refused:
        return False
    return not turns.is_slain(table, table.current(target)) or turns.is_slain(table, before[1])


def walk_within(table: AnyTable, mover: AnyCreature, other: AnyCreature, reach: int | None) -> bool:
    """Move, without a dash, until another is within reach. Return False if stopped or dropped."""
    survey = Survey(table, mover, may_dash=False)
    arrived = movement.walk(survey, movement.position_for(survey, other, reach))
    return arrived and _can_reach(table, mover, other, reach)


def _try_attack(
    trial: AnyTable, attacker: AnyCreature, target: AnyCreature, attack: Attack
) -> None:
    from_there = replace(attack, distance=positions.distance(trial, attacker, target))
    trial.rules.resolve_attack(trial, trial.current(attacker), trial.current(target), from_there)


def _can_reach(table: AnyTable, mover: AnyCreature, other: AnyCreature, reach: int | None) -> bool:
    is_able = steps.is_present(table, other) and not turns.is_out(table, table.current(mover))
    return is_able and positions.is_within(table, mover, other, reach)


def nearest_first(
    table: AnyTable, creature: AnyCreature, foes: Sequence[AnyCreature]
) -> list[AnyCreature]:
    """Sort the foes whose squares a creature knows: those in sight, the rest, any off the map."""
    here = positions.block_of(table, creature)
    if here is None:
        return list(foes)
    viewer = GM if creature.is_monster else PLAYERS
    blocks = {each.id: block for each, block in fog.located(table, viewer)}

    def remoteness(foe: AnyCreature) -> tuple[bool, int]:
        return not positions.is_within(table, creature, foe, None), here.feet_to(blocks[foe.id])

    placed = sorted((each for each in foes if each.id in blocks), key=remoteness)
    return [*placed, *(each for each in foes if not positions.is_on_map(table, each))]


def cut_off(table: AnyTable) -> list[AnyCreature]:
    """List the standing fighters who can neither see nor walk to any foe.

    The hidden wait where they are, so for them the doors stay as they stand.
    """
    standing = list(turns.each_standing(table))
    blocks = {c.id: block for c in standing if (block := positions.block_of(table, c))}
    regions: dict[bool, list[Mask]] = {False: [], True: []}

    def is_cut_off(creature: AnyCreature) -> bool:
        terrain, here = positions.require_map(table).terrain, blocks[creature.id]
        known = regions[creature.hidden]
        region = next((region for region in known if region[here.top, here.left]), None)
        if region is None:
            ground = terrain if creature.hidden else doors.all_open(terrain)
            known.append(region := paths.routes(ground, 1, here.corners[0]).within(inf))
        foes = [blocks.get(foe.id) for foe in standing if foe.side != creature.side]
        return not any(
            not there or region[there.top, there.left] or sight.sees(terrain, here, there)
            for there in foes
        )

    return [creature for creature in standing if creature.id in blocks and is_cut_off(creature)]
