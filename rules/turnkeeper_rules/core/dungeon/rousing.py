"""Stocked monsters taking their places, noticing the party, and joining a fight."""

from collections.abc import Sequence
from dataclasses import replace

from turnkeeper_rules.core import limits
from turnkeeper_rules.core.combat import fights, turns
from turnkeeper_rules.core.map import paths, positions
from turnkeeper_rules.core.map.squares import mask_of
from turnkeeper_rules.core.model.events import GM, Suffered, Tried
from turnkeeper_rules.core.model.maps import Square, Token
from turnkeeper_rules.core.model.state import AnyCreature
from turnkeeper_rules.core.model.stock import Resident
from turnkeeper_rules.core.model.table import AnyTable
from turnkeeper_rules.refusal import Refused

from . import lookout, residents
from .stock_events import LeftInPeace, SneakingSet

_AT_PEACE = {"asleep": "asleep", "peaceful": "peaceful", "unwary": "yet to notice the party"}


def settle_in(table: AnyTable, monster: AnyCreature, near: Square, resident: Resident) -> None:
    """Have a new, hidden monster wait on the free square that is nearest to its post."""
    board, terrain = table.board, positions.require_map(table).terrain
    if len(board.waiting) + len(table.fighters) >= limits.CREATURES_IN_A_FIGHT:
        raise Refused(f"A map and its fight hold {limits.CREATURES_IN_A_FIGHT} creatures at once.")
    size = table.rules.squares_across(monster.sheet)
    taken = mask_of(terrain, (block for _, block in positions.standing(table, apart_from=())))
    free, routes = ~paths.covering(terrain, size, taken), paths.routes(terrain, 1, near)
    at = routes.nearest(free & paths.has_room(terrain, size))
    if at is None:
        raise Refused("There is no room for all of them.")
    table.board = replace(
        board,
        tokens={**board.tokens, monster.id: Token(at, size, unseen=True)},
        waiting=(*board.waiting, monster.id),
        residents={**board.residents, monster.id: resident},
    )


def toggle_sneaking(table: AnyTable) -> None:
    positions.require_map(table)
    if table.fight:
        raise Refused("There is no sneaking while there is a fight here.")
    table.board = replace(table.board, sneaks=not table.board.sneaks)
    table.record(SneakingSet(table.board.sneaks))


def react(table: AnyTable) -> list[AnyCreature]:
    """Have the residents react to the step that has just been played. Return those who fight."""
    for monster in residents.waiting(table):
        if turns.is_slain(table, monster):
            fights.dismiss(table, monster)
    residents.forget_the_gone(table)
    able = [monster for monster in residents.waiting(table) if not turns.is_beaten(table, monster)]
    if not able:
        return []
    in_view = {monster.id for monster in residents.in_view(table)}
    lost = (m for m in able if m.id not in in_view and residents.mood_of(table, m) == "eluded")
    residents.set_mood(table, lost, "awake")
    seen = [monster for monster in able if monster.id in in_view]
    _sneak_past(table, seen)
    roused = residents.with_neighbours(table, [m for m in seen if _is_roused(table, m)])
    _tell_of(table, [monster for monster in seen if monster not in roused])
    return roused


def call_in(table: AnyTable, monsters: Sequence[AnyCreature]) -> None:
    """Have waiting residents join the fight."""
    for monster in monsters:
        waiting = tuple(id for id in table.board.waiting if id != monster.id)
        table.board = replace(table.board, waiting=waiting)
        fights.join(table, table.current(monster))


def _sneak_past(table: AnyTable, seen: Sequence[AnyCreature]) -> None:
    """The party goes unnoticed if at least half of it succeeds. It is noticed once it stops."""
    moods = {monster.id: residents.mood_of(table, monster) for monster in seen}
    if not table.board.sneaks:
        residents.set_mood(table, (m for m in seen if moods[m.id] == "unwary"), "awake")
    elif not table.fight and (watchers := [m for m in seen if moods[m.id] == "awake"]):
        sneakers = [member for member, _ in lookout.party(table)]
        quiet = sum(table.rules.try_task(table, member, "sneak", None) for member in sneakers)
        if 2 * quiet >= len(sneakers):
            mates = residents.with_neighbours(table, watchers)
            awake = [monster for monster in mates if residents.mood_of(table, monster) == "awake"]
            residents.set_mood(table, awake, "unwary")


def _is_roused(table: AnyTable, monster: AnyCreature) -> bool:
    mood = residents.mood_of(table, monster)
    if mood == "awake" or _was_attacked(table, monster):
        return True
    if mood == "peaceful":
        return False
    if table.fight:
        return table.fight.round > 0
    is_close = any(positions.is_next_to(table, m, monster) for m, _ in lookout.party(table))
    return is_close and not (mood == "asleep" and table.board.sneaks)


def _was_attacked(table: AnyTable, monster: AnyCreature) -> bool:
    about = (event for event in table.events if any(c.id == monster.id for c in event.creatures))
    return any(isinstance(event.gist(GM), Tried | Suffered) for event in about)


def _tell_of(table: AnyTable, calm: Sequence[AnyCreature]) -> None:
    """Say why those who have just appeared start no fight."""
    new = {event.who.id for event in table.events if isinstance(event, turns.Revealed)}
    for mood, words in _AT_PEACE.items():
        if alike := [m for m in calm if m.id in new and residents.mood_of(table, m) == mood]:
            table.record(LeftInPeace(tuple(map(table.ref, alike)), words))
