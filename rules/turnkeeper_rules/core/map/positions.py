"""Where creatures are. The map has no say about two creatures unless both are on it."""

from collections.abc import Container, Mapping
from functools import partial
from typing import Self

from turnkeeper_rules.core.memo import by_identity
from turnkeeper_rules.core.model.frozen import replace
from turnkeeper_rules.core.model.maps import SQUARE_FEET, BattleMap, Terrain, Token
from turnkeeper_rules.core.model.state import AnyCreature
from turnkeeper_rules.core.model.table import AnyTable
from turnkeeper_rules.refusal import Refused

from . import paths, sight
from .squares import Block


class OutOfReach(Refused):
    """A target is too far, or out of sight. `reach` is how near is enough, if there is a limit."""

    def __init__(self, why: str, reach: int | None = None) -> None:
        super().__init__(f"{why} Use /move first.")
        self.why, self.reach = why, reach

    def __reduce__(self) -> tuple[type[Self], tuple[str, int | None]]:
        return type(self), (self.why, self.reach)  # It may be raised in a worker.


def require_map(table: AnyTable) -> BattleMap:
    if table.map is None:
        raise Refused("There is no map here. The GM makes one with /map new or /map import.")
    return table.map


def is_on_map(table: AnyTable, creature: AnyCreature) -> bool:
    return creature.id in table.board.tokens


def are_on_map(table: AnyTable, one: AnyCreature, other: AnyCreature) -> bool:
    return is_on_map(table, one) and is_on_map(table, other)


def require_token(table: AnyTable, creature: AnyCreature) -> Token:
    require_map(table)
    if not is_on_map(table, creature):
        raise Refused(f"{creature.name} is not on the map. The GM can use /map place.")
    return table.board.tokens[creature.id]


def put(table: AnyTable, creature: AnyCreature, token: Token) -> None:
    board = table.board
    unplaced = _without(board.unplaced, creature)
    table.board = replace(board, tokens={**board.tokens, creature.id: token}, unplaced=unplaced)


def hold_back(table: AnyTable, creature: AnyCreature) -> None:
    """Keep a hidden monster off the map, to be revealed once it has been placed and seen."""
    remove(table, creature)
    others = filter(None, map(table.creatures.get, table.board.unplaced))
    still_hidden = (other.id for other in others if other.hidden)
    table.board = replace(table.board, unplaced=(*still_hidden, creature.id))


def remove(table: AnyTable, creature: AnyCreature) -> None:
    board = table.board
    if is_on_map(table, creature) or creature.id in board.unplaced:
        others = {id: each for id, each in board.tokens.items() if id != creature.id}
        table.board = replace(board, tokens=others, unplaced=_without(board.unplaced, creature))


def waiting(table: AnyTable) -> list[AnyCreature]:
    """List the monsters that wait on the map for the next fight."""
    creatures = filter(None, map(table.creatures.get, table.board.waiting))
    return [creature for creature in creatures if creature.is_monster]


def block_of(table: AnyTable, creature: AnyCreature) -> Block | None:
    """Return the squares that a creature fills, or None if it is not on the map."""
    token = table.board.tokens.get(creature.id)
    return paths.filled(require_map(table).terrain, token.size, token.at) if token else None


def blocks(table: AnyTable) -> Mapping[str, Block]:
    """Return the squares that each token fills, by id. Its creature may not be at the table."""
    return _filled(table.board.tokens, table.map.terrain) if table.map else {}


@partial(by_identity, most=16)
def _filled(tokens: Mapping[str, Token], terrain: Terrain) -> dict[str, Block]:
    return {id: paths.filled(terrain, token.size, token.at) for id, token in tokens.items()}


def everyone(table: AnyTable) -> list[tuple[AnyCreature, Block]]:
    """List those on the map, in the order in which they were placed."""
    if not (filled := blocks(table)):
        return []
    creatures = dict(table.creatures.items())
    return [(creatures[id], block) for id, block in filled.items() if id in creatures]


def standing(table: AnyTable, apart_from: Container[str]) -> list[tuple[AnyCreature, Block]]:
    """As `everyone`, without the fallen, who are in nobody's way, and without these ids."""
    return [
        (each, block)
        for each, block in everyone(table)
        if each.id not in apart_from
        and not (table.rules.is_down(each) or table.rules.is_absent(each))
    ]


def distance(table: AnyTable, one: AnyCreature, other: AnyCreature) -> int | None:
    """Return the feet between two creatures, or None unless both are on the map."""
    here = block_of(table, one)
    there = here and block_of(table, other)
    return here.feet_to(there) if here and there else None


def is_within(table: AnyTable, one: AnyCreature, other: AnyCreature, feet: int | None) -> bool:
    """Check for sight, and any limit of distance. It holds unless both are on the map."""
    here = block_of(table, one)
    there = here and block_of(table, other)
    if not (here and there):
        return True
    is_near = feet is None or here.feet_to(there) <= feet
    return is_near and sight.sees(require_map(table).terrain, here, there)


def is_next_to(table: AnyTable, one: AnyCreature, other: AnyCreature) -> bool:
    return is_within(table, one, other, SQUARE_FEET)


def neighbours(table: AnyTable, creature: AnyCreature, *, foes: bool = False) -> list[AnyCreature]:
    """List the others on the map, or only the `foes`, who are next to a creature that is on it."""
    own = require_token(table, creature)
    near = (
        table.creatures.get(id)
        for id, token in table.board.tokens.items()
        # Most are plainly too far, and a tracker asks this of everyone.
        if -token.size <= token.at.x - own.at.x <= own.size
        if -token.size <= token.at.y - own.at.y <= own.size and id != creature.id
    )
    wanted = (other for other in near if other and not (foes and other.side == creature.side))
    return [other for other in wanted if is_next_to(table, creature, other)]


def require_within(
    table: AnyTable, one: AnyCreature, other: AnyCreature, feet: int | None = None
) -> None:
    """Refuse unless `is_within` holds. The distance is told only if there is sight."""
    if is_within(table, one, other, feet):
        return
    if feet is None or not is_within(table, one, other, None):
        raise OutOfReach(f"{one.name} cannot see {other.name}.", feet)
    raise too_far(one, other, distance(table, one, other) or 0, feet)


def require_next_to(table: AnyTable, one: AnyCreature, other: AnyCreature) -> None:
    require_within(table, one, other, SQUARE_FEET)


def too_far(one: AnyCreature, other: AnyCreature, feet: int, reach: int) -> OutOfReach:
    return OutOfReach(
        f"{other.name} is {feet:,} ft from {one.name}, and that reaches {reach:,} ft.",
        reach,
    )


def _without(ids: tuple[str, ...], creature: AnyCreature) -> tuple[str, ...]:
    return tuple(id for id in ids if id != creature.id)
