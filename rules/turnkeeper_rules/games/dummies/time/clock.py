"""Game time, in minutes. Every character has its own clock, since a party can split up."""

from collections.abc import Iterator, Sequence

from turnkeeper_rules.core.combat import conditions, turns
from turnkeeper_rules.core.combat.conditions import DEAD
from turnkeeper_rules.core.gear import pile, verbs
from turnkeeper_rules.core.gear.stacks import loose, stack
from turnkeeper_rules.core.model.frozen import replace
from turnkeeper_rules.core.parsing.names import sort_key
from turnkeeper_rules.games.dummies.company import is_of_the_party
from turnkeeper_rules.games.dummies.gear import bodies, light, load, wear
from turnkeeper_rules.games.dummies.gear.hooks import GEAR
from turnkeeper_rules.games.dummies.gear.items import DummiesItem
from turnkeeper_rules.games.dummies.sheet import (
    DAY,
    LAST_MINUTE,
    DummiesCreature,
    DummiesTable,
    Sheet,
)
from turnkeeper_rules.games.dummies.town import safety, wages
from turnkeeper_rules.refusal import Refused

from .events import Aged, ChoreDone, ClocksRead, LeftOut, TimePassed, WearHistory

HOUR = 60
DAYS_A_WEEK = 7
DAWN = 6 * HOUR


def show(clock: int) -> str:
    """Format a clock, as in `day 2, 14:10`. A day runs from dawn to dawn."""
    hour, minute = divmod((clock + DAWN) % DAY, HOUR)
    return f"day {clock // DAY + 1}, {hour:02}:{minute:02}"


def party(table: DummiesTable) -> list[DummiesCreature]:
    """Return the living characters and hirelings on the table, by name."""
    living = filter(is_of_the_party, table.creatures.values())
    return sorted(living, key=lambda each: sort_key(each.name))


def in_no_fight(table: DummiesTable) -> list[DummiesCreature]:
    return [each for each in party(table) if not table.has_joined(each)]


def joining(table: DummiesTable, newcomer: DummiesCreature) -> Sheet:
    """Return the sheet whose time and place a newcomer takes: that with the party's latest time."""
    others = (c for c in table.everyone if c.id != newcomer.id)
    sheets = (each.sheet for each in others if is_of_the_party(each))
    return max(sheets, key=lambda sheet: sheet.clock, default=newcomer.sheet)


def adopt(table: DummiesTable, creature: DummiesCreature, replaced: DummiesCreature | None) -> None:
    """Give a newcomer the party's time and place, or those of the one it replaces."""
    model = replaced.sheet if replaced else joining(table, creature)
    sheet = replace(creature.sheet, clock=model.clock, place=model.place, camp=None)
    sheet = replace(sheet, exploring=model.exploring)
    fed_on, journey = (model.fed_on, model.journey) if replaced else (None, None)
    table.set_sheet(creature, replace(sheet, fed_on=fed_on, journey=journey))


def gather(table: DummiesTable, named: Sequence[DummiesCreature] = ()) -> list[DummiesCreature]:
    """Return the named creatures and those they haul or, by default, all the party not in a fight.

    Record who is left out, here or in other channels.
    """
    if busy := next((each for each in named if table.has_joined(each)), None):
        raise Refused(f"{busy.name} is in a fight. End it with /encounter end, or name others.")
    if dead := next((each for each in named if each.has(DEAD)), None):
        raise Refused(f"{dead.name} is dead. Name only the living.")
    free = in_no_fight(table)
    ids = {each.id for each in named or free}
    ids |= {body.body_of or "" for each in named for body in bodies.hauled(each)}
    group = [each for each in free if each.id in ids]
    if not group:
        raise Refused("Nobody in the party is free. End the fight, or use /character create.")
    if waiting := next((each for each in group if each.sheet.incoming), None):
        raise Refused(f"An attack on {waiting.name} waits for Block or Take it. Answer that first.")
    # No reason is given for those at other tables, whose channels may be private.
    elsewhere = sorted((c.name for c in table.elsewhere if is_of_the_party(c)), key=sort_key)
    apart = (*(each.name for each in free if each.id not in ids), *elsewhere)
    fighting = tuple(each.name for each in party(table) if table.has_joined(each))
    if apart or fighting:
        table.record(LeftOut(apart, fighting))
    return group


def pass_time(
    table: DummiesTable, group: Sequence[DummiesCreature], minutes: int
) -> Iterator[None]:
    """Let time pass, finishing chores and rolling for Wear. Only a rest heals and maintains.

    It yields wherever its caller may pause.
    """
    table.record(TimePassed(tuple(each.name for each in group), minutes))
    if minutes >= DAY:
        safety.set_exploring(table, group, to=False)
    was_lit = light.burning(group)
    yield from advance_all(table, group, minutes)
    if was_lit:
        light.report(table, group)
    read_clocks(table, group)


def catch_up(table: DummiesTable, group: Sequence[DummiesCreature]) -> None:
    """Have those who are behind wait for the latest of a group that is to move as one."""
    latest = max(creature.sheet.clock for creature in group)
    for time in sorted({creature.sheet.clock for creature in group} - {latest}):
        waiting = [creature for creature in group if creature.sheet.clock == time]
        table.record(TimePassed(tuple(creature.name for creature in waiting), latest - time))
        for creature in waiting:
            advance(table, creature, latest - time)


def until_dawn(creature: DummiesCreature) -> int:
    return DAY - creature.sheet.clock % DAY


def read_clocks(table: DummiesTable, group: Sequence[DummiesCreature]) -> None:
    times: dict[int, list[str]] = {}
    for each in group:
        times.setdefault(table.current(each).sheet.clock, []).append(each.name)
    table.record(ClocksRead(tuple((show(time), tuple(times[time])) for time in sorted(times))))


def advance_all(
    table: DummiesTable, group: Sequence[DummiesCreature], minutes: int
) -> Iterator[None]:
    for creature in group:
        advance(table, creature, minutes)
        yield
    light.burn_on_the_pile(table, minutes)


def advance(table: DummiesTable, creature: DummiesCreature, minutes: int) -> None:
    """Advance one creature's clock, and cancel any rest that it had planned."""
    if minutes:
        conditions.run_out(table, table.current(creature))
    creature = table.current(creature)
    start = creature.sheet.clock
    table.set_sheet(
        creature, replace(creature.sheet, clock=min(LAST_MINUTE, start + minutes), camp=None)
    )
    if not turns.is_out(table, creature):
        _do_chores(table, creature, minutes)
    light.burn(table, creature, minutes)
    days = range(start // DAY + 1, (start + minutes) // DAY + 1)
    _end_days(table, table.current(creature), days)
    wages.pay(table, table.current(creature), len(days))


def _do_chores(table: DummiesTable, creature: DummiesCreature, minutes: int) -> None:
    items: list[DummiesItem] = []
    doffed: list[DummiesItem] = []
    for item in creature.items:
        chore = None if item.stored else item.chore
        if chore is None:
            items.append(item)
        elif chore.elapsed + minutes < chore.minutes:
            items.append(replace(item, chore=replace(chore, elapsed=chore.elapsed + minutes)))
        else:
            table.record(ChoreDone(table.ref(creature), chore.task, item.name))
            done = replace(item, chore=None, equipped=item.equipped or item.is_armor)
            (doffed if chore.task == "taking off" else items).append(done)
    for suit in map(loose, doffed):
        if load.weigh([*items, suit]) <= max(load.limit(creature), load.weigh(items)):
            items.append(suit)
        else:
            pile.add(table, [suit], creature.sheet.place)
            verbs.record(table, creature, "cannot carry it, and drops", [suit])
    if tuple(items) != creature.items:
        table.set_items(creature, items)
        GEAR.record_load(table, creature)
        bodies.follow(table)


def _end_days(table: DummiesTable, creature: DummiesCreature, days: range) -> None:
    """Make the Wear checks that are due at the end of each of these days.

    Items used that day are checked daily. Away from a safe place, all that are not stored or
    maintained are checked weekly.
    """
    if not days:
        return
    before, is_safe = wear.pieces(creature.items), safety.is_safe(table, creature)
    items = list(before)
    fates: dict[int, WearHistory] = {}
    for day in days:
        for index, item in enumerate(items):
            for _ in range(checks_due(item, day, is_safe=is_safe)):
                if not item.broken:
                    item, roll = wear.test(table, item)
                    rolls = (*fates[index].rolls, roll) if index in fates else (roll,)
                    fates[index] = WearHistory(item.name, before[index].wear, item.wear, day, rolls)
            items[index] = _next_morning(item, day)
    table.set_items(creature, stack((), *items))
    if fates:
        table.record(Aged(table.ref(creature), tuple(fates[index] for index in sorted(fates))))


def checks_due(item: DummiesItem, day: int, *, is_safe: bool) -> int:
    """Return how many Wear checks an item makes at the end of a day."""
    if item.stored or not item.wears_out:
        return 0
    return item.used + (day % DAYS_A_WEEK == 0 and not (item.maintained or is_safe))


def _next_morning(item: DummiesItem, day: int) -> DummiesItem:
    maintained = item.maintained and day % DAYS_A_WEEK != 0
    unchanged = not item.used and maintained == item.maintained
    return item if unchanged else replace(item, used=False, maintained=maintained)
