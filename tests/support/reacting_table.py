"""A mapped d20 table whose hooks for a move do whatever a test says."""

from dataclasses import replace

from tests.support.mapped_table import MappedTable
from turnkeeper_rules.core.interface.values import Speeds
from turnkeeper_rules.core.map import positions
from turnkeeper_rules.core.map.squares import as_block
from turnkeeper_rules.core.model.state import Cause, Condition, Zone
from turnkeeper_rules.games.d20.ruleset import D20


class Reacting(D20):
    """Each standing foe threatens the next square. `calls` has where the mover was at each hook."""

    def __init__(self):
        self.calls = []
        self.react = lambda table, mover: None

    def speeds(self, table, creature):
        return Speeds(1, 2)

    def threats(self, table, mover):
        standing = positions.standing(table, {mover.id})
        return {foe.id: 5 for foe, _ in standing if foe.side != mover.side}

    def leave_reach(self, table, mover, foe_ids):
        self._note(table, mover, foe_ids)

    def enter_zones(self, table, mover, zones):
        self._note(table, mover, [area.condition.name for area in zones])

    def _note(self, table, mover, names):
        self.calls.append(" ".join((str(positions.block_of(table, mover)), *names)))
        self.react(table, mover)


class ReactingTable(MappedTable):
    def __init__(self, drawn, **options):
        super().__init__(drawn, "d20", **options)
        self.rules = self.table.rules = Reacting()

    def lay(self, owner, name, at=None, **more):
        """Give a creature a zone on a block of squares, or an `aura`."""
        zone = Zone(squares=tuple(as_block(at).squares) if at else (), **more)
        condition = Condition(name, cause=Cause(giver=owner, action=name, zone=zone))
        self.table.put(replace(self[owner], conditions=(*self[owner].conditions, condition)))

    @property
    def trail(self):
        return " ".join(map(str, self.table.board.trail))
