"""Naming the creatures of a fight, so that no name that players see depends on a hidden one.

A hidden creature has a provisional name, such as `Goblin (hidden) 2`, and is numbered among its
family only when it is revealed. One that has no family and no number keeps its plain name.
"""

import re
from collections.abc import Collection, Iterable, Sequence
from itertools import count

from turnkeeper_rules.core import limits
from turnkeeper_rules.core.model.events import CreatureRef, Event, Viewer, event
from turnkeeper_rules.core.model.frozen import replace
from turnkeeper_rules.core.model.state import AnyCreature
from turnkeeper_rules.core.model.table import AnyTable
from turnkeeper_rules.core.parsing.names import family, fold, number_of, numbered
from turnkeeper_rules.markup import Markup, md

_PROVISIONAL = re.compile(r"(.+) \(hidden\) [0-9]+")
_NUMBER_LENGTH = len(" 999")


@event("renamed")
class Renamed(Event):
    who: CreatureRef
    was: str

    def describe(self, viewer: Viewer) -> Markup:
        return md("The other {} is now {}.", self.was, self.who)


def family_of(creature: AnyCreature) -> str:
    """Return the folded name of a creature's family, which is the same whether it is hidden."""
    return fold(family(given_name(creature) if creature.hidden else creature.name))


def is_one_family(creatures: Iterable[AnyCreature]) -> bool:
    return len(set(map(family_of, creatures))) == 1


def for_newcomers(table: AnyTable, name: str, number: int, *, hidden: bool) -> list[str]:
    """Return names for creatures about to be added, and rename any hidden one in their way."""
    others = table.everyone
    if not hidden:
        names = numbered(name, number, _in_use(table))
    elif number == 1 and family(name) == name and fold(name) not in map(family_of, others):
        return [name]
    else:
        _rename_hidden(table, [name], others)
        return _provisional(name, number, {fold(each.name) for each in table.everyone})
    _rename_hidden(table, names, others)
    return names


def unhide(table: AnyTable, creatures: Sequence[AnyCreature]) -> None:
    """Make hidden creatures visible, under the names that they would get if added now."""
    shown = _in_use(table)
    names: dict[str, str] = {}
    unnumbered: dict[str, list[AnyCreature]] = {}
    for each in creatures:
        if _fills_a_gap(each, shown):
            names[each.id] = each.name
        else:
            unnumbered.setdefault(given_name(each), []).append(each)
    for name, group in unnumbered.items():
        new = _numbered(name, len(group), [*shown, *names.values()])
        names |= {each.id: name for each, name in zip(group, new, strict=True)}
    _rename_hidden(table, names.values(), [c for c in table.everyone if c.id not in names])
    for each in creatures:
        table.put(replace(each, name=names[each.id], hidden=False))


def with_departure(departed: tuple[str, ...], name: str) -> tuple[str, ...]:
    """Add a numbered name to `Fight.departed`, which needs only each family's highest."""
    if family(name) == name:
        return departed
    kin = [each for each in departed if fold(family(each)) == fold(family(name))]
    others = [each for each in departed if each not in kin]
    return *others[-limits.CREATURES_IN_A_FIGHT :], max((*kin, name), key=number_of)


def make_room(
    table: AnyTable, name: str, among: Sequence[AnyCreature], keeper: str | None = None
) -> None:
    """Rename whichever of these creatures has a character's name. `keeper` is its own id."""
    wanted = [name]
    for each in among:
        if not each.hidden and each.id != keeper and fold(each.name) == fold(name):
            wanted += _numbered(each.name, 1, _shown(among))
            _rename(table, each, wanted[-1])
    _rename_hidden(table, wanted, among)


def _rename_hidden(table: AnyTable, names: Iterable[str], among: Sequence[AnyCreature]) -> None:
    """Give a provisional name to each hidden creature that has one of these names.

    One with the plain name of their family is renamed too, so that the GM can name the family.
    """
    wanted = {fold(each) for name in names for each in (name, family(name))}
    taken = wanted | {fold(each.name) for each in among}
    for each in among:
        if each.hidden and fold(each.name) in wanted:
            [name] = _provisional(given_name(each), 1, taken)
            taken.add(fold(name))
            _rename(table, each, name)


def _rename(table: AnyTable, creature: AnyCreature, name: str) -> None:
    table.record(Renamed(table.ref(table.put(replace(creature, name=name))), creature.name))


def _in_use(table: AnyTable) -> list[str]:
    """List the names that players have seen in this fight, those of monsters that have left too."""
    return [*_shown(table.everyone), *(table.fight.departed if table.fight else ())]


def _shown(creatures: Iterable[AnyCreature]) -> list[str]:
    return [each.name for each in creatures if not each.hidden]


def given_name(creature: AnyCreature) -> str:
    """Return the name that the GM typed for a monster, without the number that it was given."""
    found = _PROVISIONAL.fullmatch(creature.name)
    return found[1] if found else family(creature.name)


def _provisional(name: str, number: int, taken: Collection[str]) -> list[str]:
    """Return provisional names that are not among the folded names in `taken`."""
    stem = name[: limits.NAME_LENGTH - len(" (hidden)") - _NUMBER_LENGTH].rstrip()
    names = (f"{stem} (hidden) {each}" for each in count(1))
    free = (each for each in names if fold(each) not in taken)
    return [next(free) for _ in range(number)]


def _numbered(name: str, number: int, taken: Sequence[str]) -> list[str]:
    """As `numbered`, but cut a name that has no room for a number, so as never to refuse."""
    if number == 1 and fold(name) not in {fold(f) for each in taken for f in (each, family(each))}:
        return [name]
    return numbered(name[: limits.NAME_LENGTH - _NUMBER_LENGTH].rstrip(), number, taken)


def _fills_a_gap(creature: AnyCreature, shown: Sequence[str]) -> bool:
    """Check whether a hidden creature has a number below one that players have seen.

    Release 0.1.0 numbered hidden monsters along with the others.
    """
    kin = fold(family(creature.name))
    numbers = [number_of(each) for each in shown if fold(family(each)) == kin]
    own = number_of(creature.name)
    return own not in numbers and own < max(numbers, default=0)
