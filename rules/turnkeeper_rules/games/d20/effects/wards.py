"""What stands between an action and its target: duplicates, wards, and proof against spells."""

from collections.abc import Sequence

from turnkeeper_rules.core.combat import conditions
from turnkeeper_rules.core.interface.values import Attack
from turnkeeper_rules.core.model.state import Cause, Condition
from turnkeeper_rules.games.d20.actions import library
from turnkeeper_rules.games.d20.actions.formulas import Formula
from turnkeeper_rules.games.d20.actions.library import Named
from turnkeeper_rules.games.d20.actions.model import Action
from turnkeeper_rules.games.d20.actions.notation import ROUNDS_IN
from turnkeeper_rules.games.d20.actions.steps.boons import Daunt
from turnkeeper_rules.games.d20.actions.steps.branches import INURED
from turnkeeper_rules.games.d20.combat import attacks, checks
from turnkeeper_rules.games.d20.events import Remark
from turnkeeper_rules.games.d20.sheet import D20Creature, D20Table, modifier

from . import facts, summons
from .conditions import is_flagged, sees
from .facts import Situation
from .vocabulary import SPELL_PROOF

MIRRORED, OUTSIDE_TIME = "mirrored", "outside time"

_A_DAY = 24 * ROUNDS_IN["hour"]
_TO_BE_MISLED = {1: 11, 2: 8}
"""The lowest d20 that sends an attack to a duplicate, by their number. With more it is 6."""


def why_barred(user: D20Creature, action: Action) -> str | None:
    """Say what keeps a creature from using an action at all."""
    if action.level is not None and is_flagged(user, "no spells"):
        return f"{user.name} cannot cast spells just now."
    if (action.harms or action.routines) and is_flagged(user, "no attacks"):
        return f"{user.name} cannot attack just now."
    return None


def reached(
    table: D20Table, user: D20Creature, chosen: Named, targets: Sequence[D20Creature]
) -> list[D20Creature]:
    """Return those of an action's targets whom nothing keeps it from."""
    if any(target.id != user.id for target in targets):
        conditions.lift(table, user, OUTSIDE_TIME)
    if chosen.action.bonus:
        targets = [target for target in targets if not _daunts(table, target, user)]
    return [t for t in targets if not (t.conditions and _is_kept_from(table, user, chosen, t))]


def _daunts(table: D20Table, target: D20Creature, attacker: D20Creature) -> bool:
    for step in library.of(target).passive(Daunt):
        inured = Condition(INURED, _A_DAY, cause=Cause(giver=target.id, action="daunting"))
        is_used_to_it = any(c.cause == inured.cause for c in table.current(attacker).conditions)
        if is_used_to_it or not facts.hold([step.fact], Situation(table, target, attacker)):
            continue
        save = checks.Save("wis", step.dc, dc_hidden=True, purpose=f"to attack {target.name}")
        if not checks.passes(table, table.current(attacker), save):
            table.record(Remark(table.ref(attacker), f"shies away from {target.name}."))
            return True
        conditions.give(table, table.current(attacker), inured)
    return False


def strikes_duplicate(now: Situation, name: str, bonus: Formula, attack: Attack) -> bool:
    """Roll for whether an attack goes at a duplicate and, if it does, make it."""
    table, target = now.table, now.other
    if target is None or not target.has(MIRRORED) or not sees(now.me, target):
        return False
    if facts.hold(["if seen truly"], now._replace(me=target, other=now.me)):
        return False
    target = table.current(target)
    images = next((c for c in target.conditions if c.name == MIRRORED and c.cause), None)
    if not (images and images.cause and images.cause.count):
        return False
    needed, left = _TO_BE_MISLED.get(images.cause.count, 6), images.cause.count - 1
    if (face := table.dice.roll(20)) < needed:
        return False
    said = f"draws the attack to a duplicate, with {face} on a d20."
    table.record(Remark(table.ref(target), said))
    ac = 10 + modifier(table, target.sheet, "dex")
    if attacks.roll(now, name, bonus, attack, attacks.Armor(ac, ("duplicate",))).verdict != "miss":
        table.record(Remark(table.ref(target), f"loses a duplicate, and has {left} left."))
        summons.count_off(table, target, images)
    return True


def _is_kept_from(table: D20Table, user: D20Creature, chosen: Named, target: D20Creature) -> bool:
    name, action = chosen
    if action.level is not None and target.id != user.id:
        source = library.of(user).sources.get(library.base_name(name))
        level = (source.entry.level if source else action.level) or 0
        for flag in SPELL_PROOF[level:]:
            if is_flagged(target, flag) and not is_flagged(user, flag):
                table.record(Remark(table.ref(target), f"is untouched by {name}."))
                return True
    dc = max((held.cause.ward or 0 for held in target.conditions if held.cause), default=0)
    if not dc or not action.harms or action.area:
        return False
    save = checks.Save("wis", dc, dc_hidden=True, purpose=f"to get past {target.name}'s ward")
    if is_stopped := not checks.passes(table, table.current(user), save):
        table.record(Remark(table.ref(user), f"cannot bring itself to harm {target.name}."))
    return is_stopped
