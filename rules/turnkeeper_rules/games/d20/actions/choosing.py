"""Which action an attack uses, which attacks that comes to, and how far it reaches."""

from collections import Counter
from dataclasses import replace
from functools import lru_cache

from turnkeeper_rules.core.interface.values import UNARMED, Attack
from turnkeeper_rules.core.map.shapes import Area
from turnkeeper_rules.games.d20.events import Remark
from turnkeeper_rules.games.d20.gear import stock
from turnkeeper_rules.games.d20.sheet import D20Creature, D20Table
from turnkeeper_rules.refusal import Refused

from . import library, uses
from .formulas import Formula
from .library import Named
from .model import ACTION, Action, AttackRoll, Deal, SavingThrow, Steps
from .steps.life import Revive
from .steps.space import Move, MoveZone, Teleport

BEST = "best"
"""In place of a name, this leaves the default to the bot."""

_USUAL_AC, _USUAL_SAVE = 14, 2
"""The foe against which actions are compared."""


def chosen(creature: D20Creature, typed: str | None) -> Named:
    """Return the named action or, by default, one that harms and spends nothing."""
    if typed is not None:
        return library.find(creature, typed)
    free = free_actions(creature)
    name = creature.sheet.default if creature.sheet.default in free else _first(creature, free)
    return Named(name, free[name]) if name else library.find(creature, UNARMED)


def _first(creature: D20Creature, free: dict[str, Action]) -> str | None:
    """A weapon in hand comes before any other single attack."""
    best = next(iter(free), None)
    if best is None or free[best].routines or not creature.items:
        return best
    return next((name for name in stock.in_hand(creature) if name in free), best)


def set_default(table: D20Table, creature: D20Creature, typed: str) -> None:
    """Choose the action of the buttons, and of an attack or an order that names none."""
    is_best = typed.strip().lower() == BEST and not library.same_as(BEST, library.actions(creature))
    name = None if is_best else library.find(creature, typed).name
    if name and name not in free_actions(creature):
        raise Refused(
            f"A default is an action that harms and uses nothing up, and {name} is not. "
            "Name it in “weapon”, or press More…, whenever you mean it."
        )
    creature = table.set_sheet(creature, replace(creature.sheet, default=name))
    said = f"attacks with {chosen(creature, None).name} unless told otherwise."
    table.record(Remark(table.ref(creature), said, ""))


def default_name(creature: D20Creature) -> str:
    return chosen(creature, None).name if free_actions(creature) else UNARMED


def parts(creature: D20Creature, chosen: Named, feet: int | None) -> list[Named]:
    """List an action's attacks: for a multiattack, those of its first routine that can be made."""
    routines = [
        [library.find(creature, name) for count, name in routine for _ in range(count)]
        for routine in chosen.action.routines
    ]
    if len(routines) <= 1:
        return routines[0] if routines else [chosen]
    routines = [each for each in routines if _has_uses_for(creature, each)] or routines
    reaching = (each for each in routines if (feet or 0) <= (_reach(each) or feet or 0))
    return next(reaching, routines[0])


def reach(table: D20Table, attacker: D20Creature, attack: Attack) -> int | None:
    return _reach(parts(attacker, chosen(attacker, attack.weapon), attack.distance))


def takes_group(attacker: D20Creature, attack: Attack) -> bool:
    return chosen(attacker, attack.weapon).action.takes_group


def is_for_the_dead(user: D20Creature, attack: Attack) -> bool:
    return chosen(user, attack.weapon).action.has(Revive)


def takes_square(user: D20Creature, attack: Attack) -> bool:
    return chosen(user, attack.weapon).action.has(Move, MoveZone, Teleport)


def area(attacker: D20Creature, attack: Attack) -> Area | None:
    return chosen(attacker, attack.weapon).action.placed_area


def free_actions(creature: D20Creature) -> dict[str, Action]:
    return _ranked(library.of(creature))


def best_melee(creature: D20Creature) -> Named:
    """Return the best single attack that can be made at arm's length, for no use."""
    attacks = (Named(*pair) for pair in free_actions(creature).items() if pair[1].bonus)
    melee = (a for a in attacks if not a.action.is_ranged(None) and a.action.level is None)
    return next(melee, library.UNARMED_STRIKE)


@lru_cache(maxsize=1024)
def _ranked(own: library.Repertoire) -> dict[str, Action]:
    """Return the actions that harm and spend nothing: multiattacks, then by damage, areas last.

    A multiattack keeps only the choices that spend nothing.
    """
    numbers = {name: each for name, each in own.stats.items() if isinstance(each, int)}
    actions = library.repertoire(tuple(own.stats.items()), (), own.homebrew).actions
    free = {
        name: action
        for name, action in actions.items()
        if action.is_free and action.harms and action.cost == ACTION and not action.concentration
    }

    def part(name: str) -> Action:
        return actions[library.same_as(name, actions) or name]

    def rank(action: Action) -> tuple[bool, bool, float]:
        routine = action.routines[0] if action.routines else ()
        damage = sum(count * _worth(part(name), numbers) for count, name in routine)
        return not routine, bool(action.area), -(damage or _worth(action, numbers))

    for name, action in actions.items():
        routines = [each for each in action.routines if all(part(n).is_free for _, n in each)]
        if routines and name in free:
            free[name] = replace(action, routines=tuple(routines))
        elif action.routines:
            free.pop(name, None)
    return dict(sorted(free.items(), key=lambda each: rank(each[1])))


def _worth(action: Action, numbers: dict[str, int]) -> float:
    """Estimate the damage that an action does to a usual foe."""

    def value_of(name: str) -> int:
        return numbers.get(name, 0) if name == "prof" else numbers.get(name, 10) // 2 - 5

    def mean(formula: Formula) -> float:
        return formula.with_stats(value_of).mean

    def chance(faces: float) -> float:
        return min(max(faces, 1), 19) / 20

    def damage(steps: Steps) -> float:
        total = 0.0
        for step in steps:
            match step:
                case Deal(parts, halved):
                    total += sum(mean(part.formula) for part in parts) / (1 + halved)
                case AttackRoll(bonus, deal, on_hit):
                    total += chance(21 + mean(bonus) - _USUAL_AC) * damage((deal, *on_hit))
                case SavingThrow(_, dc, on_failure, on_success):
                    fails = chance(dc - _USUAL_SAVE - 1 if dc else 10)
                    total += fails * damage(on_failure) + (1 - fails) * damage(on_success)
        return total

    return damage(action.steps) * (action.missiles[0] if action.missiles else 1)


def _reach(routine: list[Named]) -> int | None:
    return min(filter(None, (each.action.farthest for each in routine)), default=None)


def _has_uses_for(creature: D20Creature, routine: list[Named]) -> bool:
    needed = Counter(name for each in routine for name in uses.drawn_on(creature, each))
    return all(uses.left(creature, name) >= count for name, count in needed.items())
