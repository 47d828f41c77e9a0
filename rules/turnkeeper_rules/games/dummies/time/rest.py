"""Resting. A plan is made and shown first, and no die is rolled until it is confirmed.

Each resting creature's sheet stores its share of the plan, with the names of its own items. So the
plan survives a restart, and is cleared as soon as time passes.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Literal

from turnkeeper_rules.core.combat import turns
from turnkeeper_rules.core.gear.item_lists import ItemRequest
from turnkeeper_rules.core.gear.stacks import carried, stack
from turnkeeper_rules.core.model.frozen import replace
from turnkeeper_rules.core.wording import counted
from turnkeeper_rules.games.dummies import company
from turnkeeper_rules.games.dummies.combat import house_rules
from turnkeeper_rules.games.dummies.gear import armor, food, light, natural
from turnkeeper_rules.games.dummies.gear.hooks import GEAR
from turnkeeper_rules.games.dummies.gear.items import DummiesItem
from turnkeeper_rules.games.dummies.options import RATIONS
from turnkeeper_rules.games.dummies.sheet import (
    DAY,
    MOST_HELPERS,
    DummiesCreature,
    DummiesTable,
    RestKind,
    RestPlan,
)
from turnkeeper_rules.games.dummies.town import safety
from turnkeeper_rules.refusal import Refused

from . import clock, maintenance
from .events import RestBegan, Rested, RestPlanned, Share

CARE: dict[RestKind, int] = {"night": 3, "day": 12, "workshop": 24}
"""The weight that one character can maintain."""
NIGHT = 8 * clock.HOUR

Resters = Sequence[tuple[DummiesCreature, RestPlan]]


def resting(
    table: DummiesTable,
    group: Sequence[DummiesCreature],
    kind: RestKind,
    token: str = "",
    retired_at: Sequence[str] = (),
) -> Resters:
    """Return a rest with no work shared out yet, and with armor off wherever it can come off.

    `retired_at` has the place of each retired character who can help.
    """
    plans = []
    for creature in map(table.current, group):
        is_afield = safety.is_afield(table, _at_rest(creature, kind))
        helpers = 0 if is_afield else min(MOST_HELPERS, retired_at.count(creature.sheet.place))
        plans.append((creature, RestPlan(token, kind, _in_armor(creature), helpers=helpers)))
    return [
        (creature, replace(plan, unarmored=False))
        if stays_armored(table, plans, creature, plan)
        else (creature, plan)
        for creature, plan in plans
    ]


def plan(
    table: DummiesTable,
    group: Sequence[DummiesCreature],
    kind: RestKind,
    token: str,
    retired_at: Sequence[str] = (),
) -> None:
    for creature, share in resting(table, group, kind, token, retired_at):
        _set_plan(table, creature, share)
    _assign(table, token)
    _show(table, token)


def begin(
    table: DummiesTable,
    group: Sequence[DummiesCreature],
    kind: RestKind,
    token: str,
    retired_at: Sequence[str] = (),
) -> None:
    """Plan a rest, or take it at once if nobody has armor or items that wear out."""
    if needs_plan(group):
        plan(table, group, kind, token, retired_at)
    else:
        _take_now(table, [(creature, RestPlan(token, kind)) for creature in group])


def needs_plan(group: Sequence[DummiesCreature]) -> bool:
    return any(armor.suit(member) or maintenance.wearing_out(member) for member in group)


def resters(table: DummiesTable, token: str) -> Resters:
    """Return the creatures still to take a planned rest, each with its share of the plan."""
    found = [
        (each, plan)
        for each in clock.party(table)
        if (plan := each.sheet.camp) and plan.token == token and not table.has_joined(each)
    ]
    if not found:
        raise Refused("That rest has been taken, or time has moved on. Plan another with /rest.")
    return found


def set_armor(table: DummiesTable, token: str, ids: Iterable[str], *, off: bool) -> None:
    """Set whether these creatures take their armor off to rest, and reassign the maintenance."""
    group, ids = resters(table, token), set(ids)
    changing = [
        (creature, replace(plan, unarmored=off))
        for creature, plan in group
        if creature.id in ids and _in_armor(creature) and plan.unarmored != off
    ]
    if not changing:
        raise Refused(f"Nobody whom you play is left to have their armor {'off' if off else 'on'}.")
    for creature, plan in changing:
        _set_plan(table, creature, plan)
    if off and all(stays_armored(table, group, *each) for each in changing):
        raise Refused("Heavy armor cannot be taken off alone. Rest with a person who is awake.")
    _assign(table, token)
    _show(table, token)


def change(
    table: DummiesTable,
    token: str,
    maintain: Mapping[str, Sequence[ItemRequest]],
    renew: Mapping[str, Sequence[ItemRequest]],
) -> None:
    """Replace the lists of items to maintain and renew, for the creatures whose ids are given."""
    for creature, plan in resters(table, token):
        if creature.id in maintain:
            names = maintenance.names(creature, maintain[creature.id], mending=False)
            plan = replace(plan, maintain=names)
        if creature.id in renew:
            names = maintenance.names(creature, renew[creature.id], mending=True)
            plan = replace(plan, renew=names)
        _set_plan(table, creature, plan)
    for camp in _camps(resters(table, token)):
        _require_time_to_maintain(table, camp)
    _show(table, token)


def take(table: DummiesTable, token: str) -> None:
    group = resters(table, token)
    for camp in _camps(group):
        _require_time_to_maintain(table, camp)
    _take_now(table, group)


def overnight(
    table: DummiesTable, group: Sequence[DummiesCreature], hungry: Sequence[DummiesCreature]
) -> Iterator[None]:
    """Take a night's rest on a journey: armor off, and the work shared out as a plan would."""
    yield from _sleep(table, _camped(table, group), hungry)


def unplanned(
    table: DummiesTable, group: Resters, hungry: Sequence[DummiesCreature]
) -> Iterator[None]:
    """Take one day of a long rest. Nobody is asked, so a workshop also mends what is broken."""
    now = [(table.current(creature), replace(plan, unarmored=True)) for creature, plan in group]
    shares = [share for camp in _camps(now) for share in _shared_out(table, camp, mending=True)]
    yield from _sleep(table, shares, hungry)


def eating_together(table: DummiesTable, group: Resters) -> list[list[DummiesCreature]]:
    """Divide those who need rations for a rest into camps. A safe place feeds its own."""
    away = (c for c, plan in group if not safety.is_safe(table, _at_rest(c, plan.kind)))
    return company.camps(away) if table.option(RATIONS) else []


def wait_for_dawn(table: DummiesTable, group: Sequence[DummiesCreature]) -> Iterator[None]:
    """See to the gear, and pass what is left of the day. It may be short, so it heals nothing."""
    for creature, plan in _camped(table, group):
        maintenance.carry_out(table, creature, plan)
    yield from clock.advance_all(table, group, clock.until_dawn(table.current(group[0])))


def stays_armored(
    table: DummiesTable, group: Resters, creature: DummiesCreature, plan: RestPlan
) -> bool:
    """Check whether a creature will rest in armor, and so gain nothing from the rest.

    Heavy armor stays on unless another person is there to help to take it off.
    """
    suit = armor.suit(creature)
    if suit is None or not _in_armor(creature):
        return False
    others = (other for other, _ in group if other.id != creature.id)
    helped = any(_can_work(table, c) and not company.why_apart(c, creature) for c in others)
    return not (plan.unarmored and (helped or suit.kind != "heavy armor"))


def workers(table: DummiesTable, group: Resters) -> int:
    awake = ((each, plan) for each, plan in group if _can_work(table, each))
    working = sum(not stays_armored(table, group, each, plan) for each, plan in awake)
    return working + sum({each.sheet.place: plan.helpers for each, plan in group}.values())


def capacity(table: DummiesTable, group: Resters) -> int:
    """Return the total weight of items that the group can maintain."""
    return CARE[group[0][1].kind] * workers(table, group)


def renewals(table: DummiesTable, group: Resters) -> int:
    """Return how many items can have their Wear cleared: one per worker, at a workshop only."""
    return workers(table, group) if group[0][1].kind == "workshop" else 0


def planned_weight(group: Resters) -> int:
    return sum(
        item.total_weight
        for creature, plan in group
        for item in maintenance.maintained(creature, plan)
    )


def _at_rest(creature: DummiesCreature, kind: RestKind) -> DummiesCreature:
    """Return a creature as it is during a rest. A whole day of it ends its exploring."""
    if kind == "night" or not creature.sheet.exploring:
        return creature
    return replace(creature, sheet=replace(creature.sheet, exploring=False))


def _can_work(table: DummiesTable, creature: DummiesCreature) -> bool:
    return not turns.is_out(table, creature) and not natural.is_beast(creature)


def _camps(group: Resters) -> list[Resters]:
    """Divide a group into those who are together, and so can pool their work."""
    plans = {creature.id: plan for creature, plan in group}
    camps = company.camps(creature for creature, _ in group)
    return [[(creature, plans[creature.id]) for creature in camp] for camp in camps]


def _camped(table: DummiesTable, group: Sequence[DummiesCreature]) -> Resters:
    night = RestPlan("", "night", unarmored=True)
    return _shared_out(table, [(table.current(creature), night) for creature in group])


def _in_armor(creature: DummiesCreature) -> bool:
    """Check whether a creature is in armor, other than its own hide or what it is taking off."""
    suit = armor.suit(creature)
    if suit is None or suit.natural:
        return False
    return not (suit.chore and suit.chore.task == "taking off")


def _assign(table: DummiesTable, token: str) -> None:
    for camp in _camps(resters(table, token)):
        for creature, plan in _shared_out(table, camp):
            _set_plan(table, creature, plan)


def _shared_out(table: DummiesTable, group: Resters, *, mending: bool = False) -> Resters:
    """Choose the items that the group will work on: those used today first, then the most worn."""
    jobs = [
        (creature.id, item) for creature, _ in group for item in maintenance.wearing_out(creature)
    ]
    maintain, renew = defaultdict[str, list[str]](list), defaultdict[str, list[str]](list)
    spare = room = capacity(table, group)
    for owner, item in sorted(jobs, key=lambda job: maintenance.urgency(job[1])):
        if room and maintenance.needs_care(item) and item.total_weight <= spare:
            spare -= item.total_weight
            maintain[owner].append(item.name)
    worn = [job for job in jobs if (mending if job[1].broken else job[1].wear)]
    for owner, item in sorted(worn, key=_worst_first)[: renewals(table, group)]:
        renew[owner].append(item.name)
    return [
        (each, replace(plan, maintain=tuple(maintain[each.id]), renew=tuple(renew[each.id])))
        for each, plan in group
    ]


def _worst_first(job: tuple[str, DummiesItem]) -> tuple[bool, int]:
    return not job[1].broken, -job[1].wear


def _require_time_to_maintain(table: DummiesTable, group: Resters) -> None:
    weight, most = planned_weight(group), capacity(table, group)
    if weight > most:
        raise Refused(
            f"That plan maintains weight {weight}, and this rest covers {most}. Leave some out."
        )
    asked = sum(len(maintenance.renewed(creature, plan)) for creature, plan in group)
    if asked > renewals(table, group):
        most_items = counted(renewals(table, group), "item")
        raise Refused(f"This rest can clear the Wear of {most_items}, not {asked}. Name fewer.")


def _show(table: DummiesTable, token: str) -> None:
    group = resters(table, token)
    shares = tuple(_share(table, group, creature, plan) for creature, plan in group)
    work = planned_weight(group), capacity(table, group)
    camps = eating_together(table, group)
    short = sum(map(food.shortfall, camps))
    eaten = sum(len(food.unfed(camp)) for camp in camps) - short
    table.record(RestPlanned(token, group[0][1].kind, shares, *work, short, eaten))


def _share(table: DummiesTable, group: Resters, creature: DummiesCreature, plan: RestPlan) -> Share:
    left = carried(maintenance.afterwards(creature, plan))
    today, is_safe = creature.sheet.day, safety.is_safe(table, _at_rest(creature, plan.kind))
    due = (item for item in left if clock.checks_due(item, today, is_safe=is_safe))
    off: Literal["off", "none"] = "off" if plan.unarmored else "none"
    return Share(
        creature.name,
        "on" if stays_armored(table, group, creature, plan) else off,
        maintained=_listed(maintenance.maintained(creature, plan)),
        renewed=_listed(maintenance.renewed(creature, plan)),
        at_risk=_listed(item for item in due if not item.broken),
        broken=tuple(item.name for item in left if item.broken),
    )


def _listed(items: Iterable[DummiesItem]) -> tuple[str, ...]:
    return tuple(
        f"{GEAR.label(item)} (Wear {item.wear})" if item.wear else GEAR.label(item)
        for item in stack((), *items)
    )


def _take_now(table: DummiesTable, group: Resters) -> None:
    creatures = [creature for creature, _ in group]
    table.record(RestBegan(tuple(each.name for each in creatures), group[0][1].kind))
    if group[0][1].kind != "night":
        safety.set_exploring(table, creatures, to=False)
    hungry: list[DummiesCreature] = []
    for camp in eating_together(table, group):
        unfed = food.feed(table, camp)
        fed = [table.current(each) for each in camp]
        table.record(food.report(camp, fed, Counter(each.name for each in unfed)))
        hungry += unfed
    for _ in _sleep(table, group, hungry):
        pass
    clock.read_clocks(table, creatures)


def _sleep(
    table: DummiesTable, group: Resters, hungry: Sequence[DummiesCreature]
) -> Iterator[None]:
    """Maintain, heal, and then pass the time, with Wear checks for what was missed."""
    kind, unfed = group[0][1].kind, {each.id for each in hungry}
    for creature, plan in group:
        maintenance.carry_out(table, table.current(creature), plan)
        yield
    for creature, plan in group:
        if creature.id not in unfed:
            armored = stays_armored(table, group, creature, plan)
            _recover(table, table.current(creature), kind, armored=armored)
    for creature, _ in group:
        clock.advance(table, creature, _minutes(creature, kind))
        yield
    light.burn_on_the_pile(table, _minutes(group[0][0], kind))


def _recover(
    table: DummiesTable, creature: DummiesCreature, kind: RestKind, *, armored: bool
) -> None:
    before, who = creature.sheet, table.ref(creature)
    if armored:
        table.record(Rested(who, None, house_rules.tally(before)))
        return
    healed = house_rules.rest_heals(before, whole_day=kind != "night")
    after = house_rules.mend(table, creature, healed).sheet
    if kind != "night":
        table.set_sheet(creature, replace(after, strain=0))
    if healed:
        table.record(Rested(who, healed, house_rules.tally(after)))
    house_rules.follow_injuries(table, creature, before)


def _minutes(creature: DummiesCreature, kind: RestKind) -> int:
    """Return how long a rest lasts, in minutes.

    A night's rest lasts until dawn, and at least eight hours, so every rest ends exactly one day.
    """
    return max(NIGHT, clock.until_dawn(creature)) if kind == "night" else DAY


def _set_plan(table: DummiesTable, creature: DummiesCreature, plan: RestPlan) -> None:
    table.set_sheet(creature, replace(table.current(creature).sheet, camp=plan))
