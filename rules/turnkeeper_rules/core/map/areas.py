"""An area as a target: `within 10 of D4`, `within 10 ft of Brak`, or a block such as `C2:E5`."""

import re
from collections.abc import Callable

from turnkeeper_rules.core.model.events import Viewer
from turnkeeper_rules.core.model.maps import OPAQUE, SQUARE_FEET, Square
from turnkeeper_rules.core.model.state import AnyCreature
from turnkeeper_rules.core.model.table import AnyTable
from turnkeeper_rules.core.parsing.names import fold
from turnkeeper_rules.core.wording import quote
from turnkeeper_rules.refusal import Refused

from . import fog, positions, sight
from .shapes import Area
from .squares import Block, as_block

_START = re.compile(r"(?:(?:all|everyone|everybody) )?within ?(?=[0-9])")
_REST = re.compile(r"([0-9]{1,5})(?: ?(?:ft\.?|feet|foot|'))? (?:of|from|around) (.+)")


def is_area(table: AnyTable, typed: str) -> bool:
    return bool(_START.match(fold(typed)) or (table.map and as_block(typed)))


def those_in(
    table: AnyTable, viewer: Viewer, typed: str, find: Callable[[str], AnyCreature]
) -> list[AnyCreature]:
    """List those that a viewer knows to be in an area, nearest first. Walls shelter from a blast.

    `find` looks up a creature that is named as the centre, and which is then in the area too.
    """
    terrain, located = fog.known(table, viewer), fog.located(table, viewer)
    if block := as_block(typed):
        return [each for each, there in located if there.overlaps(block)]
    feet, centre = _read(table, viewer, typed, find)
    located.sort(key=lambda each: centre.feet_to(each[1]))
    return [
        each
        for each, there in located
        if centre.feet_to(there) <= feet and sight.sees(terrain, centre, there)
    ]


def aim_of(
    table: AnyTable, viewer: Viewer, typed: str, area: Area, find: Callable[[str], AnyCreature]
) -> Square | None:
    """Return the aim that a typed area gives an action's own, unless it is only a list of targets.

    A square is an aim. So is the centre of any area that the action's, placed there, would cover.
    """
    feet, centre = _read(table, viewer, typed, find)
    whole, (first, last) = centre.grown(feet // SQUARE_FEET), centre.corners
    if whole.width == whole.height == 1:
        aim = first
    elif area.has_point and max(whole.width, whole.height) <= area.across:
        aim = Square((first.x + last.x) // 2, (first.y + last.y) // 2)
    else:
        return None
    fog.require_known(table, viewer, aim)
    return aim


def _read(
    table: AnyTable, viewer: Viewer, typed: str, find: Callable[[str], AnyCreature]
) -> tuple[int, Block]:
    """Return the feet that an area reaches, and from where."""
    if block := as_block(typed):
        return 0, block
    found = _REST.fullmatch(_START.sub("", fold(typed), count=1))
    if found is None:
        raise Refused(f"{quote(typed)} is no area. Write it in feet, as in: within 10 of D4.")
    return int(found[1]), _centre(table, viewer, found[2], find)


def _centre(
    table: AnyTable, viewer: Viewer, typed: str, find: Callable[[str], AnyCreature]
) -> Block:
    located = fog.located(table, viewer)
    block = as_block(typed)
    if block is None or any(fold(each.name) == typed for each, _ in located):
        creature = find(typed)
        positions.require_token(table, creature)
        for each, there in located:
            if each.id == creature.id:
                return there
        raise Refused(f"{creature.name} is out of sight. Name a square instead.")
    for corner in block.corners:
        fog.require_known(table, viewer, corner)
    terrain = fog.known(table, viewer)
    if any(terrain.at(square) in OPAQUE for square in block.squares):
        raise Refused(f"There is a wall or a closed door at {block}. Name a square beside it.")
    return block
