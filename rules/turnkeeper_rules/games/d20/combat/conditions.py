"""What conditions do in these games, beyond advantage: immunity, speed, and saves to end them."""

from contextlib import suppress

from turnkeeper_rules.core.combat import conditions, turns
from turnkeeper_rules.core.combat.conditions import DEAD
from turnkeeper_rules.core.effects import effect_text
from turnkeeper_rules.core.model.frozen import replace
from turnkeeper_rules.core.model.state import Effect
from turnkeeper_rules.core.model.table import Controller
from turnkeeper_rules.games.d20 import defences
from turnkeeper_rules.games.d20.actions.model import Harm, Save
from turnkeeper_rules.games.d20.events import Remark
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

_WITH_RULES = (*CONDITIONS, CONCENTRATING, DODGING, "paralysed")


def admits(table: D20Table, creature: D20Creature, name: str) -> bool:
    if name == STABLE and (creature.sheet.hp or table.controller is not Controller.GM):
        raise Refused("Only the GM can make someone stable, at 0 HP. Anyone can try /heal on them.")
    if is_immune := defences.has(creature, defences.IMMUNE, name.replace("paralysed", "paralyzed")):
        table.record(Remark(table.ref(creature), f"cannot be {name}."))
    return not is_immune


def after_gaining(table: D20Table, creature: D20Creature, name: str) -> None:
    sheet = creature.sheet
    sheet = replace(
        sheet, repeats={key: each for key, each in sheet.repeats.items() if key != name}
    )
    table.set_sheet(
        creature, replace(sheet, successes=0, failures=0) if name in (STABLE, DEAD) else sheet
    )
    if name in (*advantage.INCAPACITATED, DEAD):
        conditions.lift(table, creature, CONCENTRATING)
    alike = (each for each in _WITH_RULES if each.startswith(name[:5].removesuffix("e")))
    if name not in _WITH_RULES and len(name) > 3 and (meant := next(alike, None)):
        table.record(
            Remark(table.ref(creature), f"does not count as {meant}. For that, give that name.")
        )


def afflict(table: D20Table, target: D20Creature, harm: Harm, save: Save | None = None) -> None:
    """Give a target the condition of a hit or a failed save, if it has one."""
    target, name = table.current(target), harm.condition
    if name is None or table.rules.is_down(target):
        return
    with suppress(Refused):  # It has the condition already.
        conditions.add(table, target, name, harm.rounds, effect_text.read(table.rules, name, None))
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
        table.record(replace(tested, what=f"{tested.what} against being {name}", dc_hidden=True))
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
    """Return a turn's feet. Half of them go on standing up, for one who is prone."""
    if creature.has(*advantage.HELD):
        return 0
    feet = int(creature.sheet.stats.get("speed", USUAL_SPEED))
    return feet // 2 if creature.has(PRONE) else feet


def stand_up(table: D20Table, creature: D20Creature) -> None:
    if not creature.has(PRONE) or not speed(creature):
        raise Refused(f"{creature.name} is not prone, or cannot move.")
    turns.spend_on_map(table, creature, 1, "move")
    get_up(table, creature)


def get_up(table: D20Table, creature: D20Creature) -> None:
    """Take a prone creature to have stood up, since it has moved."""
    if creature.has(PRONE):
        turns.spend_feet(table, creature, speed(creature))
        conditions.lift(table, creature, PRONE)


def dodge(table: D20Table, creature: D20Creature) -> None:
    turns.require_up(table, creature)
    turns.spend(table, creature, 1)
    conditions.add(table, table.current(creature), DODGING)
