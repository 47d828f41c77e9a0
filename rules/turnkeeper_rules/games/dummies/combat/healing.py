"""`/damage` and `/heal`, whose amounts include a unit: `2 injuries`, `1d4 afflictions`."""

import re

from turnkeeper_rules.core import limits
from turnkeeper_rules.core.combat import conditions
from turnkeeper_rules.core.combat.actions import NothingToHeal
from turnkeeper_rules.core.combat.amounts import roll_amount
from turnkeeper_rules.core.combat.conditions import DEAD, DEMORALIZED, SURRENDERED, UNCONSCIOUS
from turnkeeper_rules.core.interface.values import Heal
from turnkeeper_rules.core.model.table import Controller
from turnkeeper_rules.core.parsing.names import clean
from turnkeeper_rules.core.wording import quote
from turnkeeper_rules.games.dummies.gear import bodies
from turnkeeper_rules.games.dummies.sheet import DummiesCreature, DummiesTable
from turnkeeper_rules.refusal import Refused

from . import house_rules
from .events import Healed
from .outcomes import Harm

_INJURIES, _AFFLICTIONS = "Injuries", "Afflictions"
_UNIT = re.compile(r"(?:(inj(?:ury|uries)?)|aff(?:lictions?)?)\b\s*(?:,|\+|and\b)?", re.I)


def damage(table: DummiesTable, target: DummiesCreature, amount: str) -> None:
    if target.has(DEAD):
        raise Refused(f"{target.name} is already dead. Name another target.")
    house_rules.wound(table, target, *_read(table, amount))


def heal(
    table: DummiesTable, healer: DummiesCreature | None, target: DummiesCreature, heal: Heal
) -> None:
    """Heal harm or a condition. By default, remove an Injury or, with none, every Affliction."""
    if healer and heal.means is None and table.controller is not Controller.GM:
        raise Refused("Name what does the healing in “with”, such as a poultice, or ask the GM.")
    if heal.condition is not None and heal.amount is not None:
        raise Refused("Healing takes away harm or a condition, not both. Give one of them.")
    means = None if heal.means is None else clean(heal.means, "means of healing")
    cured = None if heal.condition is None else _curable(target, heal.condition)
    before, working = target.sheet, ""
    if healer and not (cured or before.injuries or before.afflictions):
        raise NothingToHeal.of([target])
    if heal.amount is not None:
        harm, working = _read(table, heal.amount)
    elif cured:
        harm = Harm()
    else:
        harm = Harm(injuries=1) if before.injuries else Harm(afflictions=before.afflictions)
    after = house_rules.mend(table, target, harm).sheet
    gone = Harm(before.injuries - after.injuries, before.afflictions - after.afflictions)
    by = table.ref(healer) if healer else None
    tally, in_vain = house_rules.tally(after), not (gone or cured)
    table.record(Healed(by, table.ref(target), means, gone, working, tally, in_vain))
    house_rules.follow_injuries(table, target, before)
    if cured:
        conditions.lift(table, target, cured)
        bodies.follow(table)


def split_amount(amount: str) -> list[tuple[str, str]]:
    *parts, rest = _UNIT.split(amount)
    if not parts or rest.strip() or not all(each.strip() for each in parts[::2]):
        raise Refused(f"{quote(amount)} of what? Write it as 2 injuries, or 3 afflictions.")
    return [
        (expression.strip(), _INJURIES if injuring else _AFFLICTIONS)
        for expression, injuring in zip(parts[::2], parts[1::2], strict=True)
    ]


def _read(table: DummiesTable, text: str) -> tuple[Harm, str]:
    """Parse and roll an amount of harm. Return it with the breakdown of its dice."""
    injuries = afflictions = 0
    working = ""
    for expression, unit in split_amount(text):
        amount = roll_amount(table.dice, expression)
        injuries += amount.total if unit == _INJURIES else 0
        afflictions += amount.total if unit == _AFFLICTIONS else 0
        working += amount.breakdown
    return Harm(min(injuries, limits.AMOUNT), min(afflictions, limits.AMOUNT)), working


def _curable(target: DummiesCreature, typed: str) -> str:
    name = conditions.find(target, typed)
    if name in (DEMORALIZED, SURRENDERED):
        raise Refused(f"Healing does not help the {name}. The GM lifts it with /condition remove.")
    if name == UNCONSCIOUS and not target.sheet.free_slots:
        raise Refused(f"{target.name} wakes when an Injury heals. Heal without a condition.")
    return name
