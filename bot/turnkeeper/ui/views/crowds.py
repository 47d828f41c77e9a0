"""Keeping a reply short when it would say the same of each of a crowd."""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from itertools import groupby

from turnkeeper_rules.core.combat.fights import Joined, Left
from turnkeeper_rules.core.model.events import Event, Viewer
from turnkeeper_rules.core.model.state import AnyCreature
from turnkeeper_rules.core.parsing.names import family, numbered_range
from turnkeeper_rules.markup import Markup, md

_SMALLEST = 3


def fold(
    creatures: Sequence[AnyCreature], line: Callable[[AnyCreature, str], str]
) -> list[tuple[AnyCreature, str]]:
    """Pair each creature with its name, or the first of a crowd with one such as `Goblin 1-4`.

    `line` says something of a creature under a given name. A crowd's lines differ only in number.
    """
    families = Counter(family(each.name) for each in creatures)
    alike = defaultdict[str, list[AnyCreature]](list)
    for each in creatures:
        kind = family(each.name)
        alike[line(each, kind) if families[kind] >= _SMALLEST else each.id].append(each)
    named: list[tuple[AnyCreature, str]] = []
    for crowd in alike.values():
        if len(crowd) >= _SMALLEST:
            named.append((crowd[0], numbered_range([each.name for each in crowd])))
        else:
            named += [(each, each.name) for each in crowd]
    return named


def describe(viewer: Viewer, events: Iterable[Event]) -> Iterator[Markup]:
    """As `Viewer.describe`, with one line for each run of a family's joining or leaving."""
    for likeness, run in groupby(filter(viewer.sees, events), _likeness):
        first, *_ = alike = list(run)
        if likeness is None or len(alike) < _SMALLEST:
            yield from viewer.describe(alike)
            continue
        names = numbered_range([next(each.creatures).name for each in alike])
        if isinstance(first, Joined):
            yield md("**{}** join the fight ({}).", names, first.side)
        else:
            yield md("**{}** leave the fight.", names)


def _likeness(event: Event) -> Hashable:
    if isinstance(event, Joined):
        return family(event.who.name), event.side
    return family(event.who.name) if isinstance(event, Left) and not event.fled else None
