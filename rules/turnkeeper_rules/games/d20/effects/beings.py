"""Keeping creatures as their conditions say: who is summoned, in what shape, and on whose side."""

from turnkeeper_rules.core.combat import conditions, turns
from turnkeeper_rules.core.combat.conditions import DEAD
from turnkeeper_rules.core.model.frozen import replace
from turnkeeper_rules.core.model.state import Cause, Condition
from turnkeeper_rules.games.d20 import content
from turnkeeper_rules.games.d20.combat import health
from turnkeeper_rules.games.d20.combat.conditions import afflict
from turnkeeper_rules.games.d20.compendium import forms
from turnkeeper_rules.games.d20.events import Remark
from turnkeeper_rules.games.d20.options import edition_of
from turnkeeper_rules.games.d20.sheet import D20Creature, D20Table, Sheet

from . import minds, shapes, summons, zones
from .wards import OUTSIDE_TIME


def settle(table: D20Table) -> None:
    """Call this between deeds. A new shape waits for it, so that the old one pays for the spell."""
    zones.settle(table)
    if not (touched := list(filter(_is_touched, table.creatures.values()))):
        return
    summons.release(table)
    summons.settle(table)
    for creature in (table.current(c) for c in touched if c.id in table.creatures):
        for _, cause in summons.kept_by(creature) if table.has_joined(creature) else ():
            number = summons.missing(table, creature, cause)
            if number > 0 and (sheet := _sheet(table, cause)):
                summons.call(table, creature, cause, sheet, number)
                summons.settle(table)
        if not (shape := shapes.wanted(creature)):
            shapes.revert(table, creature)  # A character's file leaves its spells behind.
        elif not creature.sheet.true_form and creature.sheet.hp and (sheet := _sheet(table, shape)):
            shapes.take(table, creature, shape, sheet)
        minds.take_side(table, table.current(creature))
        if creature.has(OUTSIDE_TIME):
            _go_again(table, table.current(creature))


def after_lifting(table: D20Table, creature: D20Creature, name: str) -> None:
    if creature.sheet.true_form and not shapes.wanted(creature):
        shapes.revert(table, creature)
    if creature.true_side:
        minds.take_side(table, table.current(creature))
    health.after_lifting(table, table.current(creature), name)
    summons.release(table)
    entry = content.load("conditions", edition_of(table)).get(name, {})
    for price in entry.get("leaves", ()):
        afflict(table, table.current(creature), Condition(price))
    if table.in_combat(creature) and not creature.has(DEAD):
        for aftermath in entry.get("then", ()):
            conditions.give(table, creature, Condition(aftermath, 1))


def _is_touched(creature: D20Creature) -> bool:
    is_changed = creature.true_side or creature.sheet.true_form
    return bool(is_changed) or any(held.cause for held in creature.conditions)


def _go_again(table: D20Table, creature: D20Creature) -> None:
    """Give one who has stopped time its next turn, when it has ended the last."""
    stopped: Condition = next(c for c in creature.conditions if c.name == OUTSIDE_TIME)
    if not (table.fight and table.in_combat(creature) and stopped.cause):
        conditions.lift(table, creature, OUTSIDE_TIME)
    elif creature.id in table.fight.done and not turns.is_out(table, creature):
        fight = table.fight
        table.fight = replace(
            fight,
            turn=fight.turn + 1,
            done=tuple(id for id in fight.done if id != creature.id),
            moved={id: feet for id, feet in fight.moved.items() if id != creature.id},
            used={id: used for id, used in fight.used.items() if id != creature.id},
        )
        table.record(Remark(table.ref(creature), "takes another turn."))
        summons.count_off(table, creature, stopped)


def _sheet(table: D20Table, cause: Cause) -> Sheet | None:
    """An imported file may name a monster that the compendium does not have."""
    giver = table.creatures.get(cause.giver)
    edition = giver.sheet.edition if giver else edition_of(table)
    if cause.form is None or not forms.exists(cause.form, edition):
        return None
    caster = (giver.sheet.true_form or giver.sheet).stats if giver else None
    stats = dict(forms.stats_of(cause.form, edition, caster, cause.level or 0))
    hp = int(stats.pop("hp"))
    stats.pop("max_hp", None)
    return Sheet(hp=hp, max_hp=hp, stats=stats)
