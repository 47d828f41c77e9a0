"""A turn's action, bonus action and reaction, and legendary actions: what is used and what is left.

Going over is shown to the table. It is refused only for a sheet with a class, since any other may
not list all that it can do.
"""

from collections import Counter
from collections.abc import Sequence

from turnkeeper_rules.core.combat import turns
from turnkeeper_rules.core.interface.values import Speeds
from turnkeeper_rules.core.map import positions
from turnkeeper_rules.core.model.frozen import replace
from turnkeeper_rules.core.model.maps import SQUARE_FEET
from turnkeeper_rules.core.model.table import Controller
from turnkeeper_rules.core.wording import counted
from turnkeeper_rules.games.d20 import stats
from turnkeeper_rules.games.d20.actions import library
from turnkeeper_rules.games.d20.actions.library import Named
from turnkeeper_rules.games.d20.actions.model import (
    ACTION,
    BONUS_ACTION,
    FREE,
    LEGENDARY,
    ONE_ATTACK,
    REACTION,
    Action,
)
from turnkeeper_rules.games.d20.compendium import known
from turnkeeper_rules.games.d20.effects import bearing
from turnkeeper_rules.games.d20.effects.charging import MADE
from turnkeeper_rules.games.d20.effects.conditions import is_flagged
from turnkeeper_rules.games.d20.effects.facts import Situation
from turnkeeper_rules.games.d20.effects.vocabulary import ONE_ACTION, ONE_DEED
from turnkeeper_rules.games.d20.effects.wielding import OFF_HAND
from turnkeeper_rules.games.d20.events import WentOver
from turnkeeper_rules.games.d20.notes import MULTIATTACK
from turnkeeper_rules.games.d20.options import is_old_school, rule
from turnkeeper_rules.games.d20.sheet import D20Creature, D20Table
from turnkeeper_rules.refusal import Fixable

USUAL_LEGENDARY = 3
DASH, EXTRA_ACTION = "extra dash", "extra action"
PLAYED = "played"
"""The bot played its last turn, and so takes its legendary actions too."""

_DASHED = "dashed"
"""The action went on a dash."""
_MOST_MARKS = 400
_SPELL, _SWIFT_SPELL = "cast a spell", "cast a bonus-action spell"
_ONE_SPELL = (
    "In a turn with a bonus-action spell, any other spell must be a cantrip that takes an action."
)
_SLOT, _ONE_SLOT = "spent a slot", "Only one spell slot can be spent in a turn."
_CLASHES = {_SWIFT_SPELL: (_SWIFT_SPELL, _SPELL), _SPELL: (_SWIFT_SPELL,), _SLOT: (_SLOT,)}


def left(table: D20Table, creature: D20Creature, cost: str) -> int:
    """Return how many of an action, a bonus action, a reaction or a legendary action are left."""
    used, most = _used(table, creature), 1
    if (
        cost in (ACTION, BONUS_ACTION)
        and used
        and (is_flagged(creature, ONE_DEED) or is_flagged(creature, ONE_ACTION))
    ):
        return int(ACTION not in used and BONUS_ACTION not in used)
    if cost == ACTION:
        is_hasted = bearing.flagging(Situation(table, creature), EXTRA_ACTION) is not None
        most += is_hasted + used.count(EXTRA_ACTION)
    elif cost == LEGENDARY:
        most = creature.sheet.number(stats.LEGENDARY) or USUAL_LEGENDARY
    return max(0, most - used.count(cost))


def pay(
    table: D20Table, creature: D20Creature, cost: str, count: int = 1, *, anyway: bool = True
) -> None:
    """Use part of a turn. Out of turn, an action is a reaction."""
    if cost == FREE or not table.in_combat(creature):
        return
    if cost != LEGENDARY and not turns.is_up(table, creature):
        cost = REACTION
    creature = table.current(creature)
    is_barred = cost == REACTION and not can_react(table, creature)
    if (is_barred or left(table, creature, cost) < count) and not is_old_school(table):
        if not anyway and _is_strict(table, creature):
            refusal = f"{creature.name} has no {cost} left. End the turn with /done."
            raise Fixable(refusal, "Do it anyway", anyway=True)
        table.record(WentOver(table.ref(creature), cost))
    earlier = (m for m in _used(table, creature) if cost != ACTION or not m.startswith(MADE))
    _set_used(table, creature, (*earlier, *[cost] * count))


def pay_for(
    table: D20Table, creature: D20Creature, chosen: Named, parts: Sequence[Named], *, anyway: bool
) -> list[Named]:
    """Pay for an action, and return those of its parts that are to be made.

    The attacks of a multiattack can be made one at a time, and are then one action in all.
    """
    name, action = chosen
    if not (anyway or may_cast(table, creature, chosen)):
        refusal = _ONE_SLOT if rule(table, "one_slot_a_turn") else _ONE_SPELL
        raise Fixable(refusal, "Do it anyway", anyway=True)
    note_cast(table, creature, chosen)
    if action.once_per_turn and not use_once(table, creature, this_turn(table, name)):
        table.record(WentOver(table.ref(creature), f"use of {name}"))
    if action.cost not in (ACTION, ONE_ATTACK) or not turns.is_up(table, creature):
        pay(table, creature, action.cost, action.legendary, anyway=anyway)
        return list(parts)
    names = [ONE_ATTACK if part.action.cost == ONE_ATTACK else part.name for part in parts]
    made = _made(table, creature)
    if made and action.routines and (rest := _rest_of(names, made)):
        return [part for index, part in enumerate(parts) if index in rest]
    if made and name == MULTIATTACK and (mixed := _with_any_weapon(creature, made)):
        return list(parts[: len(mixed)])
    if not (made and attacks_left(table, creature, names) is not None):
        pay(table, creature, ACTION, anyway=anyway)
    return list(parts)


def may_cast(table: D20Table, caster: D20Creature, chosen: Named) -> bool:
    """Check the rule on two spells in a turn, for a spell that a sheet lists."""
    clashing = _CLASHES.get(_kind_of_spell(table, caster, chosen) or "", ())
    clashes = any(has_used(table, caster, this_turn(table, other)) for other in clashing)
    return not clashes or is_old_school(table)


def note_cast(table: D20Table, caster: D20Creature, chosen: Named) -> None:
    if kind := _kind_of_spell(table, caster, chosen):
        mark(table, caster, this_turn(table, kind))


def _kind_of_spell(table: D20Table, caster: D20Creature, chosen: Named) -> str | None:
    """A cantrip that takes an action goes with any other spell, and so is of no kind."""
    name, action = chosen
    if action.level is None or not library.of(caster).spell(name):
        return None
    if rule(table, "one_slot_a_turn"):
        is_slot = action.counter == known.slot_name(action.level)
        return _SLOT if is_slot and not library.needs_no_slot(caster, action) else None
    if action.cost == BONUS_ACTION:
        return _SWIFT_SPELL
    return _SPELL if action.level or action.cost != ACTION else None


def note_made(table: D20Table, creature: D20Creature, part: Named) -> None:
    if turns.is_up(table, creature):
        mark(table, creature, MADE + (ONE_ATTACK if part.action.cost == ONE_ATTACK else part.name))


def attacks_left(
    table: D20Table, creature: D20Creature, after: Sequence[str] = ()
) -> list[str] | None:
    """List what is left of a multiattack that has been begun, or None if there is no such."""
    if not (made := [*_made(table, creature), *after]) or is_flagged(creature, ONE_DEED):
        return None
    for names in library.of(creature).routines:
        if (rest := _rest_of(names, made)) is not None:
            return [names[index] for index in rest]
    return _with_any_weapon(creature, made)


def _with_any_weapon(creature: D20Creature, made: Sequence[str]) -> list[str] | None:
    """A character's attacks can mix its weapons, but one that loads shoots only once."""
    own = library.actions(creature)
    several = own.get(MULTIATTACK)
    if not (several and several.routines and creature.sheet.given) or is_flagged(
        creature, ONE_DEED
    ):
        return None
    count, name = several.routines[0][0]
    used = [own.get(part) for part in (name, *made) if part != ONE_ATTACK]
    if len(made) > count or not all(a and a.bonus and a.level is None for a in used):
        return None
    loads = sum("loading" in part.weapon for part in used if part)
    return [name] * (count - len(made)) if loads < 2 else None


def allows_hand(table: D20Table, creature: D20Creature, action: Action) -> bool:
    """Check that an attack with the off hand follows one with a light weapon."""
    if OFF_HAND not in action.weapon or not table.in_combat(creature):
        return True
    made = map(library.actions(creature).get, _made(table, creature))
    return any(part and "light" in part.weapon and OFF_HAND not in part.weapon for part in made)


def can_react(table: D20Table, creature: D20Creature) -> bool:
    if turns.is_out(table, creature) or not left(table, creature, REACTION):
        return False
    return not bearing.flagging(Situation(table, creature), "no reactions")


def can_trigger(table: D20Table, creature: D20Creature, chosen: Named) -> bool:
    """Check that a triggered action can be paid for. The bot never goes over by itself."""
    name, action = chosen
    if action.once_per_turn and this_turn(table, name) in _used(table, creature):
        return False
    if not may_cast(table, creature, chosen):
        return False
    if action.cost == FREE:
        return not table.rules.is_down(creature)
    if action.cost == REACTION or not turns.is_up(table, creature):
        return can_react(table, creature)
    return bool(left(table, creature, action.cost))


def speeds(table: D20Table, creature: D20Creature) -> Speeds:
    used = _used(table, creature)
    free = 1 + used.count(DASH)
    has_none = _is_strict(table, creature) and not left(table, creature, ACTION)
    return Speeds(free, free if _DASHED in used or has_none else free + 1)


def dash(table: D20Table, creature: D20Creature) -> None:
    """Charge for a move that went further than the creature's speed."""
    pay(table, creature, ACTION)
    mark(table, creature, DASH, _DASHED)


def gain(table: D20Table, creature: D20Creature, what: str, cost: str) -> None:
    mark(table, creature, what, *([_DASHED] if (what, cost) == (DASH, ACTION) else []))


def this_turn(table: D20Table, what: str) -> str:
    return f"{what} in turn {table.fight.turn if table.fight else 0}"


def has_used(table: D20Table, creature: D20Creature, what: str) -> bool:
    return what in _used(table, creature)


def has_attacked(table: D20Table, creature: D20Creature) -> bool:
    return bool(_made(table, creature))


def use_once(table: D20Table, creature: D20Creature, what: str) -> bool:
    """Mark something as used, and return whether it was still unused."""
    is_new = what not in _used(table, creature)
    mark(table, creature, *([what] if is_new else []))
    return is_new


def mark(table: D20Table, creature: D20Creature, *marks: str) -> None:
    if marks and table.in_combat(creature):
        _set_used(table, creature, (*_used(table, creature), *marks))


def add_to_tally(table: D20Table, creature: D20Creature, what: str, amount: int) -> None:
    mark(table, creature, f"{this_turn(table, what)}: {amount}")


def tally(table: D20Table, creature: D20Creature, what: str) -> int:
    """Sum what has been added in this turn."""
    marks = (mark.rpartition(": ") for mark in _used(table, creature))
    return sum(int(n) for name, _, n in marks if name == this_turn(table, what) and n.isdecimal())


def _is_strict(table: D20Table, creature: D20Creature) -> bool:
    return stats.CLASS in creature.sheet.stats and table.controller is Controller.PLAYER


def _made(table: D20Table, creature: D20Creature) -> list[str]:
    return [m.removeprefix(MADE) for m in _used(table, creature) if m.startswith(MADE)]


def _rest_of(routine: Sequence[str], made: Sequence[str]) -> list[int] | None:
    """Return the positions of a routine's attacks that are yet to be made, if it has those made."""
    owed, rest = Counter(made), []
    stand_ins = owed.pop(ONE_ATTACK, 0)
    for index, name in enumerate(routine):
        owed[name] -= 1
        rest += [index] if owed[name] < 0 else []
    return None if +owed or stand_ins > len(rest) else rest[: len(rest) - stand_ins]


def _used(table: D20Table, creature: D20Creature) -> tuple[str, ...]:
    fight = table.fight
    return fight.used.get(creature.id, ()) if fight else ()


def _set_used(table: D20Table, creature: D20Creature, used: tuple[str, ...]) -> None:
    fight = turns.begun_fight(table)
    table.fight = replace(fight, used={**fight.used, creature.id: used[-_MOST_MARKS:]})


# For the tracker and its buttons


def turn_left(table: D20Table, creature: D20Creature) -> list[str] | None:
    """Word what one who is up has left. Feet are counted only on a map."""
    if is_old_school(table):
        return None
    actions, attacks = left(table, creature, ACTION), attacks_left(table, creature)
    feet = positions.is_on_map(table, creature) and _feet_left(table, creature)
    parts = (
        actions and counted(actions, ACTION).removeprefix("1 "),
        attacks and counted(len(attacks), "attack"),
        left(table, creature, BONUS_ACTION) and BONUS_ACTION,
        feet and f"{feet} ft",
    )
    return [part for part in parts if isinstance(part, str)]


def has_movement(table: D20Table, creature: D20Creature) -> bool:
    """Check for a square's worth of feet, or an action to dash with."""
    if _feet_left(table, creature) >= SQUARE_FEET:
        return True
    can_dash = is_old_school(table) or left(table, creature, ACTION) > 0
    return can_dash and bearing.speed(creature) > 0


def has_reacted(table: D20Table, creature: D20Creature) -> bool:
    return REACTION in _used(table, creature) and not is_old_school(table)


def legendary_left(table: D20Table, creature: D20Creature) -> int | None:
    """Return None for a creature that has no legendary actions."""
    has_any = any(action.cost == LEGENDARY for action in library.actions(creature).values())
    return left(table, creature, LEGENDARY) if has_any else None


def _feet_left(table: D20Table, creature: D20Creature) -> int:
    free = 1 + _used(table, creature).count(DASH)
    return max(0, free * bearing.speed(creature) - turns.feet_moved(table, creature))
