"""The short mark that stands for a creature on the map, such as `1G`, and where a viewer has it."""

from collections.abc import Iterator, Mapping
from itertools import count
from typing import NamedTuple

from anyascii import anyascii

from turnkeeper_rules.core.combat import naming
from turnkeeper_rules.core.map import fog, positions
from turnkeeper_rules.core.map.squares import Block
from turnkeeper_rules.core.model.events import Viewer
from turnkeeper_rules.core.model.state import AnyCreature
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
        taken[next(each for each in _candidates(creature) if each not in taken)] = creature.id
    return {id: Spot(mark, blocks.get(id)) for mark, id in taken.items()}


def _candidates(creature: AnyCreature) -> Iterator[str]:
    """Yield marks, the best first.

    They are ASCII, as the picture's font is. A number leads, or the mark would be a square.
    """
    letters = [*filter(str.isalpha, anyascii(naming.given_name(creature)).lower())]
    first, *rest = letters or ["f" if creature.is_monster else "p"]
    number, initial = str(number_of(creature.name, unnumbered=0) or ""), first.upper()
    if len(number) < _LONGEST - 1:
        yield from [number + initial] if number else ()
        yield from (number + initial + letter for letter in rest)
    yield number + initial
    yield from (f"{each}{initial}" for each in count(1))
