"""Stocked monsters that have become creatures. They keep to their place until they are roused."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from turnkeeper_rules.core.map import fog, positions
from turnkeeper_rules.core.model.state import FOES, PARTY, AnyCreature
from turnkeeper_rules.core.model.stock import Attitude
from turnkeeper_rules.core.model.table import AnyTable

_OFF_GUARD = ("asleep", "unwary")


def waiting(table: AnyTable) -> list[AnyCreature]:
    return [monster for monster in positions.waiting(table) if monster.id in table.board.residents]


def in_view(table: AnyTable) -> list[AnyCreature]:
    """List the waiting residents that the party sees now."""
    if not (known := [monster for monster in waiting(table) if not monster.hidden]):
        return []
    seen = fog.in_view(table)
    return [
        m for m in known if (block := positions.block_of(table, m)) and seen[block.slices].any()
    ]


def mood_of(table: AnyTable, monster: AnyCreature) -> Attitude:
    return table.board.residents[monster.id].mood


def set_mood(table: AnyTable, monsters: Iterable[AnyCreature], mood: Attitude) -> None:
    residents = table.board.residents
    if changed := {m.id: replace(residents[m.id], mood=mood) for m in monsters}:
        table.board = replace(table.board, residents={**residents, **changed})


def with_neighbours(table: AnyTable, roused: Sequence[AnyCreature]) -> list[AnyCreature]:
    """Add the others of the same places. The peaceful side only with their own sort."""
    residents = table.board.residents
    places = {residents[monster.id].place for monster in roused}
    wronged = {residents[m.id].place for m in roused if mood_of(table, m) == "peaceful"}
    return [
        monster
        for monster in waiting(table)
        if residents[monster.id].place
        in (wronged if mood_of(table, monster) == "peaceful" else places)
    ]


def side_caught(table: AnyTable) -> str | None:
    """Return the foes' side if none of them is on guard, in a game that has surprise."""
    residents = table.board.residents
    if not residents or "surprised" not in table.rules.shared_options:
        return None
    foes = [residents.get(fighter.id) for fighter in table.fighters if fighter.side == FOES]
    return FOES if foes and all(foe and foe.mood in _OFF_GUARD for foe in foes) else None


def holding_the_field(table: AnyTable) -> list[AnyCreature]:
    """List those who outlast a fight: if it never began, or the party has fled or fallen."""
    fighters, rules = table.fighters, table.rules
    standing = [c for c in fighters if c.id in table.board.residents and not rules.is_down(c)]
    if standing and table.fight and table.fight.round:
        if any(fighter.side == PARTY and not rules.is_down(fighter) for fighter in fighters):
            return []
        set_mood(table, standing, "eluded")
    return standing


def forget_the_gone(table: AnyTable) -> None:
    board, members = table.board, table.fight.members if table.fight else ()
    kept = {id: r for id, r in board.residents.items() if id in board.waiting or id in members}
    if len(kept) < len(board.residents):
        table.board = replace(board, residents=kept)
