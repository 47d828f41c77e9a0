"""The short mark that stands for a creature on the map, such as `1G`, and where a viewer has it."""

from collections.abc import Iterator, Mapping
from functools import lru_cache
from itertools import chain, count, filterfalse
from typing import NamedTuple

from anyascii import anyascii

from turnkeeper_rules.core.combat import naming
from turnkeeper_rules.core.map import fog, positions
from turnkeeper_rules.core.map.squares import Block
from turnkeeper_rules.core.model.events import Viewer
from turnkeeper_rules.core.model.table import AnyTable
from turnkeeper_rules.core.parsing.names import number_of
from turnkeeper_rules.markup import Markup, md

_LONGEST = 4


class Spot(NamedTuple):
    mark: str
    at: Block | None
    """None if it is out of the viewer's sight."""

    @property
    def text(self) -> Markup:
        return md("`{}` at {}", self.mark, self.at.corners[0]) if self.at else md("out of sight")


Spots = Mapping[str, Spot]


def spots(table: AnyTable, viewer: Viewer) -> Spots:
    """Return a spot for each creature on the map that a viewer knows of, by id."""
    blocks = {creature.id: block for creature, block in fog.located(table, viewer)}
    placed = [each for each, _ in positions.everyone(table) if viewer.sees(each)]
    taken: dict[str, str] = {}
    # The hidden choose last, so that the others have the same marks for everyone.
    for creature in sorted(placed, key=lambda each: each.hidden):
        names = naming.given_name(creature), creature.name, creature.is_monster
        taken[next(filterfalse(taken.__contains__, _candidates(*names)))] = creature.id
    return {id: Spot(mark, blocks.get(id)) for mark, id in taken.items()}


def _candidates(given: str, name: str, is_monster: bool) -> Iterator[str]:
    """Yield marks, the best first."""
    initial, telling = _telling(given, name, is_monster)
    return chain(telling, (f"{number}{initial}" for number in count(1)))


@lru_cache(maxsize=1024)
def _telling(given: str, name: str, is_monster: bool) -> tuple[str, list[str]]:
    """Return a creature's initial, and the marks that its name suggests.

    They are ASCII, as the picture's font is. A number leads, or the mark would be a square.
    """
    letters = [*filter(str.isalpha, anyascii(given).lower())]
    first, *rest = letters or ["f" if is_monster else "p"]
    number, initial = str(number_of(name, unnumbered=0) or ""), first.upper()
    endings = ["", *rest] if number else rest
    fitting = endings if len(number) < _LONGEST - 1 else ()
    return initial, [number + initial + ending for ending in (*fitting, "")]
