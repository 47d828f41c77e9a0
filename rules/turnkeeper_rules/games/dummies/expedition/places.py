"""Places. Each character is at one, and what the party leaves there waits for its return."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import chain, count

from turnkeeper_rules.core import limits
from turnkeeper_rules.core.combat.conditions import DEAD
from turnkeeper_rules.core.interface.command_options import Extras
from turnkeeper_rules.core.model.state import HOME
from turnkeeper_rules.core.parsing.names import clean
from turnkeeper_rules.core.wording import listing
from turnkeeper_rules.games.dummies import company
from turnkeeper_rules.games.dummies.gear.hooks import GEAR
from turnkeeper_rules.games.dummies.sheet import DummiesCreature, DummiesTable
from turnkeeper_rules.games.dummies.town import safety
from turnkeeper_rules.refusal import Refused

from .events import Arrived, LeftBehind

Group = Sequence[DummiesCreature]


def known(table: DummiesTable) -> list[str]:
    """List the places where someone is or is bound for, or where something was left."""
    seen = [each for each in table.everyone if not each.hidden]
    items = (*table.pile, *(item for each in seen for item in each.items))
    names = (
        HOME,
        *(each.sheet.journey.to for each in seen if each.sheet.journey),
        *(item.place for item in items),
        *(each.sheet.place for each in seen),
    )
    return [*dict.fromkeys(filter(None, names))]


def named(table: DummiesTable, typed: str) -> str:
    """Return a known place as it is spelled, or else the name of a new one."""
    name = clean(typed, "place's name", limits.LABEL_LENGTH)
    return next((each for each in known(table) if safety.key(each) == safety.key(name)), name)


def new_camp(table: DummiesTable, day: int) -> str:
    """Name a spot that has no name, so that nothing left there is lost."""
    name, taken = f"the camp of day {day}", known(table)
    names = chain([name], (f"{name} ({number})" for number in count(2)))
    return next(each for each in names if each not in taken)


def apart(group: Iterable[DummiesCreature]) -> dict[str, list[DummiesCreature]]:
    """Divide a group by where each is."""
    there: dict[str, list[DummiesCreature]] = {}
    for each in group:
        there.setdefault(each.sheet.place, []).append(each)
    return there


def require_one(group: Group) -> str:
    """Return the place of a group, or refuse if it is not all at one."""
    there = apart(group)
    if len(there) > 1:
        where = "; ".join(
            f"{listing([each.name for each in some], most=4)} at {place}"
            for place, some in there.items()
        )
        raise Refused(f"They are not together: {where}. Give a place or names in “who”.")
    return next(iter(there))


def move(table: DummiesTable, group: Group, to: str) -> None:
    """Take a group to another place, and say what and who stays where it was."""
    origin = table.current(group[0]).sheet.place
    if origin == to:
        return
    for each in map(table.current, group):
        table.set_sheet(each, replace(each.sheet, place=to))
    if left := _waiting_at(table, group, origin):
        table.record(LeftBehind(origin, left))


def arrive(table: DummiesTable, group: Group, to: str) -> None:
    found = _waiting_at(table, group, to)
    move(table, group, to)
    table.record(Arrived(to, found))


def join_fight(table: DummiesTable, creature: DummiesCreature, extras: Extras) -> None:
    """Keep a fight at its first character's place and time. Its monsters' loot stays there."""
    first = next((each for each in table.fighters if not each.is_monster), None)
    if first is None:
        return
    place = first.sheet.place
    if not creature.is_monster and (reason := company.why_apart(creature, first)):
        raise Refused(reason)
    for each in table.fighters if creature.id == first.id else [creature]:
        if each.sheet.place != place:
            table.set_sheet(each, replace(each.sheet, place=place))


def _waiting_at(table: DummiesTable, group: Group, place: str) -> tuple[str, ...]:
    """Name the dead and the captives at a place, its pile, and what a group has stored there."""
    ids = {each.id for each in group}
    there = (c for c in table.creatures.values() if c.sheet.place == place and c.id not in ids)
    names = sorted(c.name for c in there if not c.hidden and (c.is_monster or c.has(DEAD)))
    stored = (item for each in group for item in table.current(each).items if item.stored)
    return *names, *(GEAR.label(item) for item in (*table.pile, *stored) if item.place == place)
