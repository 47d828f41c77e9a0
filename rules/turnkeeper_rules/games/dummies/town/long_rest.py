"""A rest of many days. It has no plan, and is reported as one summary."""

from collections import Counter
from collections.abc import Iterator, Sequence

from turnkeeper_rules.core.model.events import Event
from turnkeeper_rules.games.dummies.combat import house_rules
from turnkeeper_rules.games.dummies.combat.outcomes import Harm
from turnkeeper_rules.games.dummies.expedition import summary
from turnkeeper_rules.games.dummies.gear import food
from turnkeeper_rules.games.dummies.sheet import DAY, DummiesCreature, DummiesTable, RestKind
from turnkeeper_rules.games.dummies.time import clock, rest
from turnkeeper_rules.games.dummies.time.events import Maintained, Rested
from turnkeeper_rules.refusal import Refused

from . import safety
from .events import RestedLong

Group = Sequence[DummiesCreature]


def take(
    table: DummiesTable, group: Group, kind: RestKind, days: int, retired_at: Sequence[str] = ()
) -> Iterator[None]:
    """Rest for whole days, in no armor, sharing out each day's work. It yields where it may pause.

    `retired_at` has the place of each retired character who can help.
    """
    if kind == "night":
        raise Refused("A night's rest is one night. With “days”, choose day or workshop.")
    safety.set_exploring(table, group, to=False)
    before = [table.current(member) for member in group]
    resters = rest.resting(table, before, kind, retired_at=retired_at)
    eating, hungry = rest.eating_together(table, resters), Counter[str]()

    earlier, table.events = table.events, []
    for day in range(days):
        now = [(table.current(member), plan) for member, plan in resters]
        if all(_only_waits(table, member, kind) for member, _ in now):
            yield from clock.advance_all(table, group, (days - day) * DAY)
            break
        unfed = [member for camp in eating for member in food.feed(table, _now(table, camp))]
        hungry.update(member.name for member in unfed)
        yield from rest.unplanned(table, now, unfed)
    events, table.events = table.events, earlier

    names, helpers = tuple(member.name for member in group), max(p.helpers for _, p in resters)
    table.record(RestedLong(names, days, kind == "workshop", helpers, _renewed(events)))
    for camp in eating:
        went_without = Counter({member.name: hungry[member.name] for member in camp})
        table.record(food.report(camp, _now(table, camp), +went_without))
    table.events += filter(None, (_recovery(table, member) for member in before))
    others = [event for event in events if not (isinstance(event, Rested) and event.healed)]
    table.events += summary.of_nights(others)
    clock.read_clocks(table, group)


def _now(table: DummiesTable, group: Group) -> list[DummiesCreature]:
    return [table.current(member) for member in group]


def _only_waits(table: DummiesTable, creature: DummiesCreature, kind: RestKind) -> bool:
    """Check that a rest has nothing left to do for a creature but to pass the time."""
    sheet, items = creature.sheet, [item for item in creature.items if item.wears_out]
    is_worn = any((item.wear or item.broken) and not item.stored for item in items)
    has_work = any(item.used and not (item.broken or item.stored) for item in items)
    is_hurt = sheet.injuries or sheet.afflictions or sheet.strain
    # Wages are paid by the day, so that hirelings share a short purse.
    is_busy = is_hurt or has_work or sheet.daily_wages or (is_worn and kind == "workshop")
    return not is_busy and safety.is_safe(table, creature)


def _renewed(events: Sequence[Event]) -> tuple[str, ...]:
    work = (event for event in events if isinstance(event, Maintained))
    return tuple(dict.fromkeys(f"{job.who.name}'s {item}" for job in work for item in job.renewed))


def _recovery(table: DummiesTable, before: DummiesCreature) -> Rested | None:
    was, now = before.sheet, table.current(before).sheet
    healed = Harm(max(0, was.injuries - now.injuries), max(0, was.afflictions - now.afflictions))
    return Rested(table.ref(before), healed, house_rules.tally(now)) if healed else None
