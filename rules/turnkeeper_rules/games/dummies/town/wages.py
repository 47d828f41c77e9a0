"""Wages, which fall due as each day ends. They are spent, and no arrears are kept."""

from turnkeeper_rules.core.combat import conditions, turns
from turnkeeper_rules.core.gear import money, purse
from turnkeeper_rules.games.dummies.combat import morale
from turnkeeper_rules.games.dummies.company import is_of_the_party
from turnkeeper_rules.games.dummies.sheet import DummiesCreature, DummiesTable

from .events import WagesDue


def pay(table: DummiesTable, hireling: DummiesCreature, days: int) -> None:
    """Pay for as many days as the party can. Each unpaid day is a Morale check, until one fails."""
    wages = hireling.sheet.daily_wages
    if not (wages and days and is_of_the_party(hireling)):
        return
    party = [*filter(is_of_the_party, table.creatures.values())]
    payers = [member for member in party if any(item.kind == "coins" for item in member.items)]
    paid = min(days, purse.total(table, payers) // (wages * money.GOLD))
    _record(table, hireling.name, paid * wages, is_short=paid < days)
    if paid:
        purse.pay(table, payers, paid * wages * money.GOLD)
        conditions.lift(table, table.current(hireling), conditions.DEMORALIZED)
    for _ in range(days - paid):
        if not turns.is_standing(table, table.current(hireling)):
            break
        morale.check(table, [table.current(hireling)])


def _record(table: DummiesTable, name: str, coins: int, *, is_short: bool) -> None:
    """Add to the step's one event, so that a retinue's fortnight is a line."""
    earlier = next((event for event in table.events if isinstance(event, WagesDue)), None)
    due = earlier or WagesDue()
    total = WagesDue(
        due.coins + coins,
        (*due.paid, name) if coins and name not in due.paid else due.paid,
        (*due.unpaid, name) if is_short and name not in due.unpaid else due.unpaid,
    )
    if earlier:
        table.events[table.events.index(earlier)] = total
    else:
        table.record(total)
