"""Time on the map, outside a fight. It is counted in seconds, and passes in turns of ten minutes.

Everyone acts at once. So the party's time is that of whoever has done most, and the others catch
up for nothing.
"""

from collections.abc import Sequence
from dataclasses import replace
from math import ceil

from turnkeeper_rules.core.combat import conditions
from turnkeeper_rules.core.combat.conditions import DEAD
from turnkeeper_rules.core.map import positions
from turnkeeper_rules.core.map.events import Walked
from turnkeeper_rules.core.model.events import Event, Viewer, event
from turnkeeper_rules.core.model.maps import MOST_BEHIND, TURN_SECONDS
from turnkeeper_rules.core.model.state import PARTY, AnyCreature
from turnkeeper_rules.core.model.table import AnyTable
from turnkeeper_rules.markup import Markup, md
from turnkeeper_rules.refusal import Refused

MINUTE = 60
_ROUND = 6


@event("turns_passed")
class TurnsPassed(Event):
    minutes: int

    def describe(self, viewer: Viewer) -> Markup:
        return md("-# ⏳ Another {} minutes have gone by.", self.minutes)


def is_exploring(table: AnyTable) -> bool:
    """Check for a map on which no fight has begun."""
    return table.map is not None and not (table.fight and table.fight.round)


def require_exploring(table: AnyTable, doing: str) -> None:
    positions.require_map(table)
    if not is_exploring(table):
        raise Refused(f"{doing} takes ten minutes, so it must wait until the fight is over.")


def explorers(table: AnyTable) -> list[AnyCreature]:
    """List the living of the party who are on the map, in their marching order."""
    placed = (creature for creature, _ in positions.everyone(table))
    party = (c for c in placed if c.side == PARTY and not (c.hidden or c.has(DEAD)))
    return sorted(party, key=lambda creature: (not creature.file, creature.file))


def spend(table: AnyTable, group: Sequence[AnyCreature], seconds: int) -> None:
    """Have some of the party do something together, starting when the last of them is free."""
    party, board = explorers(table), table.board
    busy = {creature.id for creature in group} & {member.id for member in party}
    if not (busy and seconds and is_exploring(table)):
        return
    spare = min(board.tokens[id].behind for id in busy) - seconds
    passed, tokens = max(0, -spare), dict(board.tokens)
    for id in (member.id for member in party):
        behind = max(0, spare) if id in busy else min(MOST_BEHIND, tokens[id].behind + passed)
        tokens[id] = replace(tokens[id], behind=behind)
    count, rest = divmod(board.seconds + passed, TURN_SECONDS)
    table.board = replace(board, tokens=tokens, seconds=rest)
    if count:
        minutes = count * TURN_SECONDS // MINUTE
        table.record(TurnsPassed(minutes))
        table.rules.spend_time(table, sorted(party, key=lambda c: c.id not in busy), minutes)
    _wear_off(table, (board.seconds + passed) // _ROUND - board.seconds // _ROUND)


def _wear_off(table: AnyTable, rounds: int) -> None:
    """Take some rounds off the spells, lights and other timed conditions of all on the map."""
    for creature, _ in list(positions.everyone(table)) if rounds else ():
        if creature.id in table.creatures:  # What was summoned goes with its spell.
            conditions.run_out(table, table.current(creature), rounds)


def spend_on_walks(table: AnyTable, events: Sequence[Event]) -> None:
    """Spend the time of the longest of some walks, at the pace of the slowest who walked."""
    walks = [walk for walk in events if isinstance(walk, Walked) and not walk.pushed]
    feet = {c.id: sum(w.feet for w in walks if w.who.id == c.id) for c in explorers(table)}
    walkers = [table.creatures[id] for id in feet if feet[id]]
    if pace := pace_of(table, walkers):
        spend(table, walkers, ceil(TURN_SECONDS * max(feet.values()) / pace))


def pace_of(table: AnyTable, group: Sequence[AnyCreature]) -> float:
    """Return the feet that a group covers in a turn. One who cannot move holds nobody up."""
    paces = filter(None, (table.rules.pace(table, member) for member in group))
    return min(paces, default=0) / (2 if table.board.sneaks else 1)
