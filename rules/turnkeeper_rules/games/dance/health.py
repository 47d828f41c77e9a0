"""Losing and regaining Hit Points, and becoming demoralized."""

import re

from turnkeeper_rules.core.combat import conditions
from turnkeeper_rules.core.combat.actions import NothingToHeal
from turnkeeper_rules.core.combat.amounts import Amount, roll_amount
from turnkeeper_rules.core.combat.conditions import DEAD, DEMORALIZED, SURRENDERED, UNCONSCIOUS
from turnkeeper_rules.core.combat.fights import health_word
from turnkeeper_rules.core.interface.values import Heal
from turnkeeper_rules.core.model.frozen import replace
from turnkeeper_rules.core.model.table import Controller
from turnkeeper_rules.core.parsing.names import clean
from turnkeeper_rules.refusal import Refused

from . import hp_history
from .events import Healed, Hurt
from .options import PSYCHOLOGICAL_WARFARE
from .sheet import DanceCreature, DanceTable, Sheet

_FEATURE_LIST = re.compile(r"^[-*\s]*features?[*\s]*:[*\s]*(.+)", re.IGNORECASE | re.MULTILINE)
_ASIDE = re.compile(r"\(.*?\)|(?::| [-–—] )[^;\n]*")
_LONGEST_FEATURE = 4  # In words.


def is_down(creature: DanceCreature) -> bool:
    """Check whether a creature is unconscious or dead, or is at 0 HP with any other condition.

    The GM may choose another condition in place of unconscious.
    """
    return bool(creature.conditions) and (creature.sheet.hp == 0 or creature.has(UNCONSCIOUS, DEAD))


def hurt(
    table: DanceTable,
    creature: DanceCreature,
    damage: int,
    breakdown: str = "",
    *,
    by: DanceCreature | None = None,
) -> None:
    before = table.current(creature).sheet
    after = _change_hp(table, creature, -damage)
    sheet = after.sheet
    looks, secret = health_word(table, after), by is not None and table.hides_stats(by)
    table.record(Hurt(table.ref(after), damage, breakdown, sheet.hp, sheet.max_hp, looks, secret))
    if damage and sheet.hp:
        conditions.rouse(table, after)
    # A creature that the GM left standing at 0 HP falls unconscious when it is hurt again.
    follow_hp(table, after, before.hp if before.hp or is_down(after) else None)


def restore(table: DanceTable, creature: DanceCreature, hp: int) -> DanceCreature:
    """Restore HP. The caller must record the event, and then call `follow_hp`."""
    return _change_hp(table, creature, hp)


def edit(table: DanceTable, creature: DanceCreature, new: Sheet, hp: int) -> None:
    """Apply an edit to the scores or HP. A change of the maximum neither wounds nor heals."""
    old, uncapped = creature.sheet, None
    set_to = None if hp == old.hp else hp
    if set_to is None:
        unhurt = old.hp == old.max_hp and old.uncapped_hp is None
        held = new.max_hp if unhurt else old.uncapped_hp or old.hp
        hp = min(held, new.max_hp)
        uncapped = held if not unhurt and hp == new.max_hp else None
    elif hp > new.max_hp:
        more = ", or raise max_hp too" if table.controller is Controller.GM else ""
        raise Refused(f"{creature.name} can have at most {new.max_hp} HP. Give that or less{more}.")
    new = replace(new, hp=hp, uncapped_hp=uncapped)
    if (new.hp, new.max_hp) != (old.hp, old.max_hp):
        new = hp_history.noted(old, new, set_to=set_to)
    follow_hp(table, table.set_sheet(creature, new), old.hp)


def follow_hp(table: DanceTable, creature: DanceCreature, before: int | None) -> None:
    """Knock out, wake or demoralize a creature after its HP changes.

    `before` is its previous HP. If that is None, the creature can only be knocked out.
    """
    hp = creature.sheet.hp
    if creature.has(DEAD) or hp == before:
        return
    if hp == 0:
        conditions.inflict(table, creature, UNCONSCIOUS)
    elif before == 0:
        conditions.lift(table, creature, UNCONSCIOUS)
    elif before is not None and hp < before:
        check_nerve(table, creature)


def check_nerve(table: DanceTable, creature: DanceCreature) -> None:
    """Demoralize a creature whose Emotional Damage of one theme reaches twice its current HP."""
    if hp_history.breaks_nerve(creature.sheet.hp, creature.sheet.worst_emotional_damage):
        lose_nerve(table, creature)


def lose_nerve(table: DanceTable, creature: DanceCreature) -> None:
    if table.option(PSYCHOLOGICAL_WARFARE):
        conditions.inflict(table, creature, DEMORALIZED)


def heal(
    table: DanceTable, healer: DanceCreature | None, target: DanceCreature, heal: Heal
) -> None:
    """Restore 1d4 HP or remove one bodily condition; never both."""
    if heal.means is None and table.controller is not Controller.GM:
        raise Refused("Healing needs a Feature or effect. Name it in “with”, such as First Aid.")
    if heal.condition is not None and heal.amount is not None:
        raise Refused("Healing restores HP or removes a condition, never both. Give one of them.")
    means = None if heal.means is None else clean(heal.means, "Feature or effect")
    cured = None if heal.condition is None else _curable(target, heal.condition)
    if healer and not cured and target.sheet.hp >= target.sheet.max_hp:
        raise NothingToHeal.of([target])
    amount = None if cured else _healing(table, heal.amount)
    healed = restore(table, target, amount.total if amount else 0)
    by = table.ref(healer) if healer else None
    hp, most = healed.sheet.hp, healed.sheet.max_hp
    table.record(Healed(by, table.ref(target), means, amount, hp, most, hp - target.sheet.hp))
    follow_hp(table, healed, target.sheet.hp)
    if cured:
        conditions.lift(table, target, cured)


def noted_features(creature: DanceCreature) -> list[str]:
    """List the Features in a creature's notes, without what is said about each.

    They follow `Features:`. If no note starts that way, any name of a few words may be one.
    """
    listed = "\n".join(_FEATURE_LIST.findall(creature.notes)) or creature.notes
    names = (each.strip("-*_. ") for each in re.split(r"[,;\n]", _ASIDE.sub("", listed)))
    return [each for each in names if 0 < len(each.split()) <= _LONGEST_FEATURE]


def _healing(table: DanceTable, amount: str | None) -> Amount:
    return roll_amount(table.dice, "1d4" if amount is None else amount)


def _curable(target: DanceCreature, typed: str) -> str:
    name = conditions.find(target, typed)
    if name in (DEMORALIZED, SURRENDERED):
        raise Refused(f"Being {name} is no bodily harm. The GM lifts it with /condition remove.")
    if name == UNCONSCIOUS and target.sheet.hp == 0:
        raise Refused(f"{target.name} wakes by regaining HP. Heal without naming a condition.")
    return name


def _change_hp(table: DanceTable, creature: DanceCreature, amount: int) -> DanceCreature:
    old = table.current(creature).sheet
    if not amount:
        return table.current(creature)
    new = replace(old, hp=max(0, min(old.hp + amount, old.max_hp)), uncapped_hp=None)
    return table.set_sheet(creature, hp_history.noted(old, new, amount))
