"""The rules of `steps.slots`. Nobody holds more slots or points than their most."""

from turnkeeper_rules.games.d20.actions import library, uses
from turnkeeper_rules.games.d20.actions.run import Run, Targets, plays
from turnkeeper_rules.games.d20.actions.steps.slots import BuySlot, RecoverSlots, SellSlot
from turnkeeper_rules.games.d20.sheet import D20Creature
from turnkeeper_rules.refusal import Refused


@plays(RecoverSlots)
def _recover(run: Run, step: RecoverSlots, targets: Targets) -> None:
    table, budget = run.table, step.levels
    highest = min(step.highest, run.attack.amount or step.highest)
    while due := [s for s in _spent(table.current(run.user)) if s[0] <= min(budget, highest)]:
        level, name = due[-1]
        count = min(budget // level, table.current(run.user).sheet.used[name])
        uses.change(table, table.current(run.user), name, count)
        budget -= count * level
    if budget == step.levels:
        raise Refused(
            f"{run.user.name} has spent no slot of level {min(budget, highest)} or lower."
        )


@plays(BuySlot)
def _buy(run: Run, step: BuySlot, targets: Targets) -> None:
    """Without an `amount`, it is the highest that the user can pay for."""
    table, user, wanted = run.table, run.user, run.attack.amount
    prices, points = dict(enumerate(step.prices, 1)), uses.left(user, step.counter)
    if wanted and wanted not in prices:
        raise Refused(f"“amount” is the slot's level, from 1 to {len(prices)}.")
    due = [(level, n) for level, n in _spent(user) if level in prices and wanted in (None, level)]
    if not due:
        levels = wanted or f"{len(prices)} or lower"
        raise Refused(f"{user.name} has spent no slot of level {levels}, so none can be made.")
    level, name = next((slot for slot in reversed(due) if prices[slot[0]] <= points), due[0])
    if prices[level] > points:
        cost = f"{prices[level]} {step.counter}"
        raise Refused(f"A slot of level {level} costs {cost}, and {user.name} has {points}.")
    uses.change(table, user, step.counter, -prices[level])
    uses.change(table, table.current(user), name, 1)


@plays(SellSlot)
def _sell(run: Run, step: SellSlot, targets: Targets) -> None:
    """Without an `amount`, it is the lowest that is left."""
    table, user, wanted = run.table, run.user, run.attack.amount
    slots = (slot for slot in _slots(user) if wanted in (None, slot[0]))
    level, name = next((slot for slot in slots if uses.left(user, slot[1])), (0, ""))
    if not level:
        raise Refused(f"{user.name} has no slot{f' of level {wanted}' * bool(wanted)} left.")
    uses.change(table, user, step.counter, step.points or level)
    uses.change(table, table.current(user), name, -1)


def _slots(creature: D20Creature) -> list[tuple[int, str]]:
    return [(level, name) for level, names in library.of(creature).slots.items() for name in names]


def _spent(creature: D20Creature) -> list[tuple[int, str]]:
    return [(level, name) for level, name in _slots(creature) if name in creature.sheet.used]
