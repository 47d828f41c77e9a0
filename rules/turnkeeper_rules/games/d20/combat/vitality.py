"""The traits and conditions that bear on hit points: regenerating, absorbing, and maximums."""

from collections.abc import Collection
from functools import lru_cache

from turnkeeper_rules.core.combat import conditions
from turnkeeper_rules.core.model.frozen import replace
from turnkeeper_rules.games.d20.actions import library
from turnkeeper_rules.games.d20.actions.steps.life import Absorb, Regenerate
from turnkeeper_rules.games.d20.effects.conditions import is_flagged
from turnkeeper_rules.games.d20.events import Remark
from turnkeeper_rules.games.d20.sheet import MOST_HP, D20Creature, D20Table

DRAINED, SEARED = "drained", "unable to regenerate"


@lru_cache(maxsize=1024)
def _traits(own: library.Repertoire) -> tuple[Regenerate | None, frozenset[str]]:
    steps = [step for action in own.actions.values() for step in action.steps]
    absorbed = frozenset(step.type for step in steps if isinstance(step, Absorb))
    return next((step for step in steps if isinstance(step, Regenerate)), None), absorbed


def regeneration(creature: D20Creature) -> Regenerate | None:
    return _traits(library.of(creature))[0]


def absorbed(creature: D20Creature) -> frozenset[str]:
    return _traits(library.of(creature))[1]


def outlasts_zero(creature: D20Creature) -> bool:
    trait = regeneration(creature)
    return trait is not None and trait.from_zero


def is_stopped(creature: D20Creature) -> bool:
    return creature.has(SEARED, conditions.DEAD) or is_flagged(creature, "no healing")


def will_rise(creature: D20Creature) -> bool:
    """Check for one at 0 HP that is set to regenerate as its turn starts."""
    return not creature.sheet.hp and not is_stopped(creature) and outlasts_zero(creature)


def note_damage(table: D20Table, creature: D20Creature, types: Collection[str]) -> None:
    trait = regeneration(creature)
    if trait and any(type in types for type in trait.stopped_by):
        conditions.inflict(table, creature, SEARED)


def settle_maximum(table: D20Table, creature: D20Creature) -> None:
    """Bring a maximum in line with the conditions that change it. Like gifts do not add up."""
    creature = table.current(creature)
    sheet = creature.sheet
    changes = sorted((c.cause.max_hp, c.name) for c in creature.conditions if c.cause)
    raised = {name: points for points, name in changes if points > 0}
    wanted = sum(raised.values()) + sum(points for points, _ in changes if points < 0)
    usual = sheet.max_hp - sheet.max_hp_change
    most = max(1, min(MOST_HP, usual + wanted))
    if wanted != sheet.max_hp_change and most != sheet.max_hp:
        changed = replace(sheet, hp=min(sheet.hp, most), max_hp=most, max_hp_change=most - usual)
        table.set_sheet(creature, changed)
        said = f"now has a maximum of {most} HP."
        table.record(Remark(table.ref(creature), said, "has a new maximum of hit points."))
