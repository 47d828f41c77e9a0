"""Counters and limited actions: spending their uses, and getting them back."""

from collections.abc import Collection, Mapping

from turnkeeper_rules.core.model.frozen import replace
from turnkeeper_rules.core.parsing.names import pick
from turnkeeper_rules.games.d20.compendium import known
from turnkeeper_rules.games.d20.events import Counted, Recharged
from turnkeeper_rules.games.d20.gear import spending, stock
from turnkeeper_rules.games.d20.sheet import D20Creature, D20Table
from turnkeeper_rules.refusal import Refused

from . import library
from .library import Named
from .model import Limit


def limits(creature: D20Creature) -> Mapping[str, Limit]:
    """Return all that is counted, by name."""
    return library.of(creature).limits


def left(creature: D20Creature, name: str) -> int:
    limit = limits(creature).get(name)
    return max(0, limit.most - creature.sheet.used.get(name, 0)) if limit else 0


def drawn_on(creature: D20Creature, chosen: Named) -> list[str]:
    """List what one use of an action spends one of."""
    name, action = chosen
    counter = action.counter and _paying(creature, action.free_with, action.counter)
    return [each for each in (name if action.limit else None, counter) if each]


def _paying(creature: D20Creature, free_with: str | None, counter: str) -> str:
    """Return what pays in a counter's place: a free use, or a pact slot of the same level."""
    own = library.of(creature)
    slots = next((own.slots[n] for n in own.slots if known.slot_name(n) == counter), None)
    names = slots or [library.same_as(counter, own.counters) or counter]
    return next((name for name in (free_with, *names) if name and left(creature, name)), names[-1])


def _bill(creature: D20Creature, chosen: Named, count: int = 1) -> dict[str, int]:
    """Return how many of each counter so many uses of an action spend."""
    action, drawn = chosen.action, drawn_on(creature, chosen)
    bill = dict.fromkeys(drawn, count)
    if action.counter:
        bill[drawn[-1]] *= action.price
    for name, more in action.surcharge:
        bill[name] = bill.get(name, 0) + more
    return bill


def is_ready(creature: D20Creature, chosen: Named) -> bool:
    if stock.why_short(creature, chosen.action.supply):
        return False
    return all(left(creature, name) >= due for name, due in _bill(creature, chosen).items())


def require(creature: D20Creature, chosen: Named, count: int = 1) -> None:
    """Refuse an action that is used up, before any die is rolled for it."""
    if reason := stock.why_short(creature, chosen.action.supply):
        raise Refused(reason)
    for name, due in _bill(creature, chosen, count).items():
        _require_left(creature, name, due)


def spend(table: D20Table, creature: D20Creature, chosen: Named, count: int = 1) -> None:
    for name, due in _bill(table.current(creature), chosen, count).items():
        # A reaction in the middle of the action may have taken the last one.
        if spent := min(due, left(table.current(creature), name)):
            change(table, table.current(creature), name, -spent)
    if chosen.action.supply:
        spending.spend(table, creature, chosen.action)


def change(table: D20Table, creature: D20Creature, typed: str, by: int) -> None:
    counted = limits(creature)
    name = pick(typed, counted, f"counter of {creature.name}'s")
    limit, before = counted[name], left(creature, name)
    _require_left(creature, name, -by)
    if (after := min(limit.most, before + by)) == before:
        raise Refused(f"{creature.name} has {before} of {limit.most} {name}, so nothing changes.")
    _set_used(table, creature, name, limit.most - after)
    table.record(Counted(table.ref(creature), name, after, limit.most))


def recharge(table: D20Table, creature: D20Creature) -> None:
    """Roll a d6 for each thing that is spent and recharges, as a turn starts."""
    for name, limit in limits(creature).items() if creature.sheet.used else ():
        if limit.recharge and name in creature.sheet.used:
            face = table.dice.roll(6)
            table.record(Recharged(table.ref(creature), name, face, limit.recharge))
            if face >= limit.recharge:
                _set_used(table, creature, name, 0)


def refill(
    table: D20Table, creature: D20Creature, rest: str, but: Collection[str] = ()
) -> list[str]:
    """Give back what a rest does, and return the names. A long rest is a short one too."""
    used, rests = creature.sheet.used, ("short", rest)
    due = [name for name, each in limits(creature).items() if name in used and each.rest in rests]
    due = [name for name in due if name not in but]
    for name in due:
        _set_used(table, creature, name, 0)
    return due


def _require_left(creature: D20Creature, name: str, count: int) -> None:
    if name not in limits(creature):
        raise Refused(f"{creature.name} has no {name}. Give some with a stat such as slots 4/3/2.")
    if (there := left(creature, name)) < count:
        raise Refused(
            f"{creature.name} has {there or 'no'} {name} left ({limits(creature)[name]}). "
            "/counter with a “change” gives uses back."
        )


def _set_used(table: D20Table, creature: D20Creature, name: str, count: int) -> None:
    sheet = table.current(creature).sheet
    used = {key: each for key, each in {**sheet.used, name: count}.items() if each}
    table.set_sheet(creature, replace(sheet, used=used))
