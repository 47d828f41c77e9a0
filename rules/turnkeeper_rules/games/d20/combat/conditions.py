"""What conditions do in these games, beyond advantage: immunity, speed, and saves to end them."""

from contextlib import suppress

from turnkeeper_rules.core.combat import conditions, turns
from turnkeeper_rules.core.combat.conditions import ASLEEP, DEAD, UNCONSCIOUS
from turnkeeper_rules.core.effects import borne, effect_text
from turnkeeper_rules.core.model.frozen import replace
from turnkeeper_rules.core.model.state import Effect
from turnkeeper_rules.core.model.table import Controller
from turnkeeper_rules.games.d20 import defences
from turnkeeper_rules.games.d20.actions.model import Harm, Save
from turnkeeper_rules.games.d20.events import Remark
from turnkeeper_rules.games.d20.options import is_old_school
from turnkeeper_rules.games.d20.sheet import D20Creature, D20Table
from turnkeeper_rules.games.d20.terms import (
    CONCENTRATING,
    CONDITIONS,
    DODGING,
    PRONE,
    STABLE,
    SURPRISED,
)
from turnkeeper_rules.refusal import Refused

from . import advantage, checks

IMPLIED_EFFECTS = dict.fromkeys(("incapacitated", SURPRISED), Effect(no_actions=True))
USUAL_SPEED = 30

_WITH_RULES = (*CONDITIONS, CONCENTRATING, DODGING, ASLEEP, "paralysed")
_ONLY_LABELS = ("charmed", "deafened", "exhaustion")
_AS_IMMUNITIES = {"paralysed": "paralyzed", "exhausted": "exhaustion", ASLEEP: UNCONSCIOUS}


def admits(table: D20Table, creature: D20Creature, name: str) -> bool:
    if name == STABLE and creature.sheet.hp:
        raise Refused(f"{creature.name} is not dying, so there is no need to be stable.")
    if name == STABLE and table.controller is not Controller.GM:
        raise Refused("Only the GM can make someone stable. Anyone can try /heal on them.")
    if is_immune := defences.is_immune(table, creature, _AS_IMMUNITIES.get(name, name)):
        table.record(Remark(table.ref(creature), f"is immune to the condition {name}."))
    return not is_immune


def after_gaining(table: D20Table, creature: D20Creature, name: str) -> None:
    if name in (STABLE, DEAD):
        table.set_sheet(creature, replace(creature.sheet, successes=0, failures=0))
    forget_save(table, creature, name)
    if name in (*advantage.INCAPACITATED, DEAD, *borne.stopping(creature)) and name != SURPRISED:
        conditions.lift(table, creature, CONCENTRATING)
    who = table.ref(creature)
    alike = (each for each in _WITH_RULES if each.startswith(name[:5].removesuffix("e")))
    if name in _ONLY_LABELS:
        table.record(Remark(who, "has it as a label only: the GM rules on what it does."))
    elif name not in _WITH_RULES and len(name) > 3 and (meant := next(alike, None)):
        table.record(Remark(who, f"does not have the condition {meant}. For that, give that name."))


def forget_save(table: D20Table, creature: D20Creature, name: str) -> None:
    """Stop repeating the save that would end a condition, which now has another cause."""
    sheet = table.current(creature).sheet
    if name in sheet.repeats:
        others = {key: save for key, save in sheet.repeats.items() if key != name}
        table.set_sheet(creature, replace(sheet, repeats=others))


def afflict(table: D20Table, target: D20Creature, harm: Harm, save: Save | None = None) -> None:
    """Give a target the condition of a hit or a failed save, if it has one."""
    target, name = table.current(target), harm.condition
    if name is None or target.has(DEAD):
        return
    held = next((each for each in target.conditions if each.name == name), None)
    if held and not held.rounds and name not in target.sheet.repeats:
        return  # It has that for good, and no save or duration must cut it short.
    effect = held.effect if held else effect_text.read(table.rules, name, None)
    with suppress(Refused):  # It has the condition already.
        conditions.add(table, target, name, harm.rounds, effect)
    after = table.current(target)
    if save and save.repeats and save.ability and save.dc is not None and after.has(name):
        repeats = {**after.sheet.repeats, name: (save.ability, save.dc)}
        table.set_sheet(after, replace(after.sheet, repeats=repeats))


def repeat_saves(table: D20Table, creature: D20Creature) -> None:
    """Roll against each condition that a save ends, as its bearer's turn does."""
    if not creature.sheet.repeats or creature.has(DEAD):
        return
    kept = {}
    for name, (ability, dc) in creature.sheet.repeats.items():
        if not creature.has(name):
            continue
        tested = checks.save(table, table.current(creature), ability, dc)
        table.record(
            replace(tested, what=f"{tested.what} to end the condition {name}", dc_hidden=True)
        )
        if tested.passed:
            conditions.lift(table, creature, name)
        else:
            kept[name] = ability, dc
    table.set_sheet(creature, replace(table.current(creature).sheet, repeats=kept))


def keep_concentrating(table: D20Table, creature: D20Creature, damage: int) -> None:
    tested = checks.save(table, creature, "con", max(10, damage // 2))
    table.record(replace(tested, what=f"{tested.what} to concentrate"))
    if not tested.passed:
        conditions.lift(table, creature, CONCENTRATING)


def speed(creature: D20Creature) -> int:
    if creature.has(*advantage.HELD):
        return 0
    return int(creature.sheet.stats.get("speed", USUAL_SPEED))


def feet_to_rise(creature: D20Creature) -> int:
    return speed(creature) // 2 if creature.has(PRONE) else 0


def fall_prone(table: D20Table, creature: D20Creature) -> None:
    if not defences.is_immune(table, creature, PRONE):
        conditions.inflict(table, creature, PRONE)


def stand_up(table: D20Table, creature: D20Creature) -> None:
    if not creature.has(PRONE):
        raise Refused(f"{creature.name} is not prone.")
    turns.spend_on_map(table, creature, 1, "move")
    most = table.rules.speeds(table, creature).most * speed(creature)
    if turns.feet_moved(table, creature) + feet_to_rise(creature) > most:
        raise Refused(f"{creature.name} has too little movement left to stand up.")
    get_up(table, creature)


def get_up(table: D20Table, creature: D20Creature) -> None:
    """Stand a creature up if it is prone, for some of its movement."""
    if creature.has(PRONE):
        turns.spend_feet(table, creature, feet_to_rise(creature))
        conditions.lift(table, creature, PRONE)


def get_up_at_leisure(table: D20Table, creature: D20Creature) -> None:
    """Stand a creature up if it can, between one fight and the next."""
    if speed(creature) and not turns.is_out(table, creature):
        conditions.lift(table, creature, PRONE)


def dodge(table: D20Table, creature: D20Creature) -> None:
    if is_old_school(table):
        raise Refused("Dodging is a rule of the style 5e.")
    turns.require_up(table, creature)
    turns.spend(table, creature, 1)
    conditions.add(table, table.current(creature), DODGING)
