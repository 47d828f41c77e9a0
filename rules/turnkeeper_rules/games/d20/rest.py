"""Short and long rests."""

from collections.abc import Sequence
from typing import Literal

from turnkeeper_rules.core.combat import conditions
from turnkeeper_rules.core.combat.amounts import Amount, roll_amount
from turnkeeper_rules.core.combat.conditions import DEAD
from turnkeeper_rules.core.model.frozen import replace
from turnkeeper_rules.core.wording import listing
from turnkeeper_rules.refusal import Refused

from .actions import uses
from .actions.notation import ROUNDS_IN
from .characters import hit_dice
from .characters.events import hit_dice_count
from .combat import health, vitality
from .combat.conditions import ease_exhaustion, get_up_at_leisure
from .effects import moments
from .effects.conditions import flags
from .effects.moments import Moment
from .events import Remark
from .gear import spending
from .options import is_old_school
from .sheet import D20Creature, D20Table
from .terms import CONCENTRATING

Kind = Literal["short", "long"]

_ROUNDS = {"short": ROUNDS_IN["hour"], "long": 8 * ROUNDS_IN["hour"]}


def take(table: D20Table, group: Sequence[D20Creature], kind: Kind) -> None:
    living = [each for each in group if not each.has(DEAD)]
    if not living:
        raise Refused("Nobody is here to rest. Name someone in “who”, or end the fight first.")
    if fighting := [each.name for each in living if table.in_combat(each)]:
        raise Refused(f"{listing(fighting)} cannot rest in a fight. End it with /encounter end.")
    if dying := [each.name for each in living if health.is_dying(each)]:
        raise Refused(
            f"{listing(dying)} must stop dying first. Use /heal, or /check with death save."
        )
    for creature in living:
        _rest(table, creature, kind)
    hit_dice.soothe(table, living)


def _fade(table: D20Table, creature: D20Creature) -> None:
    """Take 1 off each penalty that fades with rest."""
    for condition in creature.conditions:
        if (effect := condition.effect) and flags(creature, condition, "fades with rest"):
            attacks, checks = min(0, effect.attacks + 1), min(0, effect.checks + 1)
            conditions.end(table, creature, condition)
            if attacks or checks:
                eased = replace(effect, attacks=attacks, checks=checks)
                conditions.give(table, creature, replace(condition, effect=eased))


def _rest(table: D20Table, creature: D20Creature, kind: Kind) -> None:
    rests = f"takes a {kind} rest"
    if kind == "long" and not creature.sheet.hp:
        kind, rests = "short", "is at 0 HP, so a long rest counts only as a short one"
    refilled = uses.refill(table, creature, kind, but=hit_dice.kinds(creature))
    if kind == "long" and (dice := hit_dice.regain(table, creature)):
        refilled.append(hit_dice_count(dice))
    back = f", and has {listing(refilled)} back" if refilled else ""
    table.record(Remark(table.ref(creature), f"{rests}{back}.", "rests."))
    if moments.may_react(creature, "resting"):
        moment = Moment(when="resting", reactor=creature, text="", kinds=frozenset([kind]))
        moments.happen(table, moment)
    get_up_at_leisure(table, creature)
    conditions.run_out(table, table.current(creature), _ROUNDS[kind])
    # An hour has hundreds of turns in which to save, or to get free.
    for condition in table.current(creature).conditions:
        cause = condition.cause
        is_brief = cause and (cause.save or cause.escape or cause.until)
        if is_brief or condition.name in creature.sheet.repeats:
            conditions.end(table, creature, condition)
    if kind == "long":
        conditions.lift(table, creature, CONCENTRATING)
        conditions.lift(table, creature, vitality.DRAINED)
        _fade(table, table.current(creature))
        ease_exhaustion(table, table.current(creature))
        spending.dawn(table, table.current(creature))
    vitality.settle_maximum(table, creature)
    sheet = table.current(creature).sheet
    table.set_sheet(
        creature, replace(sheet, repeats={}, temp_hp=0 if kind == "long" else sheet.temp_hp)
    )
    if not sheet.hp:
        health.restore(table, creature, Amount(1))
    elif kind == "long" and sheet.hp < sheet.max_hp:
        whole = Amount(sheet.max_hp - sheet.hp)
        amount = roll_amount(table.dice, "1d3") if is_old_school(table) else whole
        health.restore(table, creature, amount)
    if kind == "short":
        hit_dice.offer(table, creature)
