"""Hit dice: spending them after a short rest, and getting them back from a long one."""

import re
from collections.abc import Sequence

from turnkeeper_rules.core.combat import conditions
from turnkeeper_rules.core.combat.amounts import roll_amount
from turnkeeper_rules.core.model.frozen import replace
from turnkeeper_rules.core.model.state import Cause, Condition
from turnkeeper_rules.games.d20.actions import library, uses
from turnkeeper_rules.games.d20.actions.steps.boons import EaseRests
from turnkeeper_rules.games.d20.combat import health
from turnkeeper_rules.games.d20.options import is_old_school, rule
from turnkeeper_rules.games.d20.sheet import D20Creature, D20Table, modifier
from turnkeeper_rules.refusal import Refused

from .events import HitDiceOffered

_SOOTHED = "soothed"
_COUNTER = re.compile(r"Hit Dice d(4|6|8|10|12)")


def kinds(creature: D20Creature) -> dict[str, int]:
    """Return the sides of each counter of hit dice, the largest first."""
    found = filter(None, map(_COUNTER.fullmatch, uses.limits(creature)))
    return dict(sorted(((name[0], int(name[1])) for name in found), key=lambda kind: -kind[1]))


def offer(table: D20Table, creature: D20Creature) -> None:
    """Let a creature spend hit dice until its next fight, if it has any and is hurt."""
    creature = table.current(creature)
    left = sum(uses.left(creature, name) for name in kinds(creature))
    is_open = bool(left and _is_hurt(creature)) and not is_old_school(table)
    table.set_sheet(creature, replace(creature.sheet, is_resting=is_open))
    if is_open:
        hp = health.health(creature).text
        table.record(HitDiceOffered(table.ref(creature), hp, left))


def soothe(table: D20Table, group: Sequence[D20Creature]) -> None:
    """Have the best song among those who have rested help each one who can spend a die."""
    awake = (creature for creature in map(table.current, group) if not health.is_down(creature))
    songs = ((step.sides, c.id) for c in awake for step in library.of(c).passive(EaseRests))
    sides, singer = max(songs, default=(0, ""))
    for creature in map(table.current, group) if sides else ():
        if creature.sheet.is_resting:
            cause = Cause(giver=singer, action=_SOOTHED, count=sides)
            conditions.give(table, creature, Condition(_SOOTHED, 1, cause=cause))


def _song(table: D20Table, creature: D20Creature) -> str:
    """Use up any song, and return the die that it adds."""
    for held in creature.conditions:
        if held.name == _SOOTHED and held.cause and held.cause.count:
            conditions.end(table, creature, held)
            return f"+1d{held.cause.count}"
    return ""


def spend(table: D20Table, creature: D20Creature) -> None:
    """Roll the largest die that is left."""
    left = {name: sides for name, sides in kinds(creature).items() if uses.left(creature, name)}
    if not left:
        share = rule(table, "hit_dice_regained")["in_words"]
        raise Refused(f"{creature.name} has no hit dice left. A long rest gives back {share}.")
    if not _is_hurt(creature):
        raise Refused(f"{creature.name} has no hit points to regain.")
    if table.in_combat(creature) or health.is_down(creature) or not creature.sheet.is_resting:
        raise Refused(f"{creature.name}'s short rest is over. Take another with /rest.")
    name, sides = next(iter(left.items()))
    added = modifier(table, creature.sheet, "con")
    dice = f"1d{sides}{_song(table, creature)}"
    rolled = roll_amount(table.dice, f"{dice}{added:+}" if added else dice)
    rolled = replace(rolled, total=max(rolled.total, rule(table, "least_from_a_hit_die")))
    uses.change(table, table.current(creature), name, -1)
    health.restore(table, creature, rolled, "a hit die")
    offer(table, creature)


def regain(table: D20Table, creature: D20Creature) -> int:
    """Give back a share of all the dice, the largest first. Return how many came back."""
    creature = table.current(creature)
    names, counted, used = kinds(creature), uses.limits(creature), dict(creature.sheet.used)
    share = rule(table, "hit_dice_regained")["share"]
    due, regained = max(1, int(share * sum(counted[name].most for name in names))), 0
    for name in filter(used.get, names):
        back = min(due - regained, used[name])
        used[name], regained = used[name] - back, regained + back
    spent = {name: count for name, count in used.items() if count}
    table.set_sheet(creature, replace(creature.sheet, used=spent, is_resting=False))
    return regained


def _is_hurt(creature: D20Creature) -> bool:
    return creature.sheet.hp < health.most_hp(creature)
