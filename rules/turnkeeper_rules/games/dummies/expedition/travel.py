"""Travel: days of wandering checks, rations, rest and Wear, reported as one summary.

A long journey is much work, so `travel` and `carry_on` are generators, which pause as they go.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace

from turnkeeper_rules.core.combat import turns
from turnkeeper_rules.core.map import positions
from turnkeeper_rules.core.wording import counted
from turnkeeper_rules.games.dummies.company import is_of_the_party
from turnkeeper_rules.games.dummies.gear import bodies, food, natural
from turnkeeper_rules.games.dummies.sheet import (
    LONGEST_JOURNEY,
    DummiesCreature,
    DummiesTable,
    Journey,
)
from turnkeeper_rules.games.dummies.time import clock, rest
from turnkeeper_rules.games.dummies.town import safety
from turnkeeper_rules.refusal import Refused

from . import captives, exploring, places, summary, wandering
from .events import DawnAwaited, JourneyStopped, Stop, Travelled

Group = Sequence[DummiesCreature]

MARCH = 8 * clock.HOUR
"""A day of travel needs this long before its night's rest."""


def travel(
    table: DummiesTable, group: Group, days: int, to: str | None, token: str
) -> Iterator[None]:
    """Set out. The same command again takes up a journey that has stopped."""
    if not 1 <= days <= LONGEST_JOURNEY:
        raise Refused(f"A journey takes 1 to {counted(LONGEST_JOURNEY, 'day')}. Make it in stages.")
    journey = Journey(token=token, to=to and places.named(table, to), days=days)
    if stopped := next(filter(None, (each.sheet.journey for each in group)), None):
        same_way = journey.to in (None, stopped.to)
        if same_way and days in (stopped.days, stopped.days - stopped.done):
            journey = replace(stopped, token=token)
        else:
            hungry = stopped.hungry and same_way and days <= stopped.days
            journey = replace(journey, checked_on=stopped.checked_on, hungry=hungry)
    yield from _go(table, group, journey)


def carry_on(table: DummiesTable, stop: str, token: str) -> Iterator[None]:
    """Take up the journey that stopped with this token, with any who have joined it on the road."""
    party = clock.party(table)
    if any(_journey_of(each, stop) for each in table.elsewhere):
        raise Refused("Some of the travellers are in a fight in another channel. End that first.")
    group = [each for each in party if _journey_of(each, stop)]
    if not group or not (journey := group[0].sheet.journey):
        raise Refused("That journey has gone on, or is over. Start another with /travel.")
    if journey.done or journey.checked_on:
        group += [c for c in places.apart(party)[group[0].sheet.place] if not c.sheet.journey]
    _require_no_fight(table)
    yield from _go(table, clock.gather(table, group), replace(journey, token=token))


def remind(table: DummiesTable) -> None:
    """Offer to carry on with each journey that is waiting, as a fight ends."""
    for journey, mouths in Counter(each.sheet.journey for each in clock.party(table)).items():
        if journey and journey.checked_on:
            days_left = journey.days - journey.done
            table.record(JourneyStopped(journey.token, "encounter", days_left, mouths=mouths))


def _journey_of(creature: DummiesCreature, token: str) -> bool:
    return creature.sheet.journey is not None and creature.sheet.journey.token == token


def _require_no_fight(table: DummiesTable) -> None:
    if table.fight:
        raise Refused("There is a fight here. End it with /encounter end, and then travel.")


def _go(table: DummiesTable, group: Group, journey: Journey) -> Iterator[None]:
    _require_no_fight(table)
    origin = places.require_one(group)
    exploring.walkers(table, group)
    clock.catch_up(table, group)
    if clock.until_dawn(table.current(group[0])) < MARCH + rest.NIGHT:
        table.record(DawnAwaited(clock.show(table.current(group[0]).sheet.clock)))
        yield from rest.wait_for_dawn(table, group)
    bodies.follow(table)
    before = [table.current(each) for each in group]
    followers = _followers(table, before)
    # Whoever has found food since the last stop is warned again when that runs out.
    journey = replace(journey, hungry=journey.hungry and bool(food.shortfall(before)))
    checks, hungry, days = wandering.Checks(table), Counter[str](), 0

    # The nights' events are collected apart, to be summed up.
    earlier, table.events = table.events, []
    stop: Stop | None = None
    while journey.done + days < journey.days:
        group = [table.current(each) for each in group]
        if stop := _stop_before_the_day(group, journey, checks):
            break
        safety.set_exploring(table, group, to=True)
        unfed = food.feed(table, group)
        hungry.update(each.name for each in unfed)
        yield
        yield from rest.overnight(table, group, unfed)
        days += 1

    group = [table.current(each) for each in group]
    nights, table.events = table.events, earlier
    if days or stop == "encounter":
        table.record(_travelled(table, before, followers, days, origin, journey))
    if days:
        table.record(food.report(before, group, hungry))
        table.events += summary.of_nights(nights)
    checks.report()
    _finish(table, [*group, *followers], journey, days, stop)
    if stop:
        days_left = journey.days - journey.done - days
        short = food.shortfall(group)
        table.record(JourneyStopped(journey.token, stop, days_left, short, len(group)))
    clock.read_clocks(table, group)


def _stop_before_the_day(group: Group, journey: Journey, checks: wandering.Checks) -> Stop | None:
    if food.shortfall(group) and not journey.hungry:
        return "food"
    if journey.checked_on != group[0].sheet.day and checks.meets_something():
        return "encounter"
    return None


def _finish(
    table: DummiesTable, everyone: Group, journey: Journey, days: int, stop: Stop | None
) -> None:
    """Bring all to their destination or, if they stop short, to a camp on the road."""
    now, rest_of_it = everyone[0].sheet, None
    if stop is None:
        places.arrive(table, everyone, journey.to or places.new_camp(table, now.day))
    else:
        if days or stop == "encounter":
            places.move(table, everyone, places.new_camp(table, now.day))
        rest_of_it = replace(
            journey,
            done=journey.done + days,
            checked_on=now.day if stop == "encounter" else journey.checked_on,
            hungry=journey.hungry or stop == "food",
        )
    for each in map(table.current, everyone):
        # Time has not been kept for a captive or a body, either of which may yet join the party.
        time = each.sheet.clock if is_of_the_party(each) else now.clock
        is_exploring = each.sheet.exploring and not days
        sheet = replace(each.sheet, clock=time, journey=rest_of_it, exploring=is_exploring)
        table.set_sheet(each, sheet)
        if days:
            positions.remove(table, each)


def _followers(table: DummiesTable, group: Group) -> list[DummiesCreature]:
    """Return who else comes along: anyone hauled, and captives who can walk and have no guard."""
    ids, place = {each.id for each in group}, group[0].sheet.place
    hauled = {body.body_of for each in group for body in bodies.hauled(each)} - ids
    staying = (c for c in clock.party(table) if c.sheet.place == place and c.id not in ids)
    guarded = not all(map(natural.is_beast, staying))
    walking = (c for c in captives.held(table) if not table.rules.is_down(c))
    led = set() if guarded else {each.id for each in walking if each.sheet.place == place}
    return [each for each in table.creatures.values() if each.id in hauled | led]


def _travelled(
    table: DummiesTable, group: Group, followers: Group, days: int, origin: str, journey: Journey
) -> Travelled:
    names = tuple(each.name for each in group)
    carried = tuple(each.name for each in group if turns.is_out(table, each))
    brought = tuple(each.name for each in followers)
    return Travelled(names, days, origin, journey.to, journey.done > 0, carried, brought)
