"""Use cases: the GM puts creatures on the map."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self

from turnkeeper.play.engine import groups
from turnkeeper.play.engine.context import PlayContext
from turnkeeper_rules.core.map import editing, fog, paths, positions, squares
from turnkeeper_rules.core.model.maps import SIZES, Square, Token
from turnkeeper_rules.core.parsing.names import fold
from turnkeeper_rules.core.parsing.stats import Stats
from turnkeeper_rules.refusal import Refused

_OFF = ("off", "none", "off map", "off the map")


@dataclass(frozen=True)
class Spot:
    """Where newcomers to a fight stand, and how many squares across each is."""

    at: Square
    size: int | None

    @classmethod
    def read(cls, at: str | None, size: str | None) -> Self | None:
        at = None if at is None or fold(at) in _OFF else at
        if at is None and size is not None:
            raise Refused("“size” is for the map. Give a square in “at” too.")
        return None if at is None else cls(squares.read_square(at), SIZES[size] if size else None)


def place(context: PlayContext, who: str, at: str, size: str | None) -> None:
    context.require_gm("place creatures")
    positions.require_map(context.table)
    group = groups.targets(context, who)
    if fold(at) in _OFF:
        editing.take_off(context.table, group)
    else:
        editing.place(context.table, group, squares.read_square(at), SIZES[size] if size else None)


def tokens_for(
    context: PlayContext,
    spot: Spot | None,
    ids: Sequence[str],
    stats: Stats,
    *,
    can_be_unseen: bool,
) -> dict[str, Token]:
    """Find room for newcomers, by id, and mark those whom the party will not see there."""
    if spot is None:
        return {}
    table = context.table
    size = spot.size or table.rules.squares_across(table.rules.new_sheet(stats))
    tokens = editing.free_tokens(table, spot.at, [size] * len(ids))
    terrain, seen = positions.require_map(table).terrain, fog.in_sight(table)

    def is_unseen(token: Token) -> bool:
        return can_be_unseen and not seen[paths.filled(terrain, token.size, token.at).slices].any()

    return {id: replace(t, unseen=is_unseen(t)) for id, t in zip(ids, tokens, strict=True)}
