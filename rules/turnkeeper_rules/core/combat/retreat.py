"""Retreat: a side leaves the fight once all who decide for it agree, and are out of reach."""

from collections.abc import Sequence

from turnkeeper_rules.core.model.events import CreatureRef, Event, Viewer, event
from turnkeeper_rules.core.model.frozen import replace
from turnkeeper_rules.core.model.state import AnyCreature
from turnkeeper_rules.core.model.table import AnyTable
from turnkeeper_rules.core.tactics import nerve
from turnkeeper_rules.markup import Markup, md

from . import fights, turns


@event("retreat_called")
class RetreatCalled(Event):
    who: CreatureRef
    taken_back: bool = False

    def describe(self, viewer: Viewer) -> Markup:
        if self.taken_back:
            return md("**{}** no longer retreats.", self.who)
        return md("🏃 **{}** calls for a retreat.", self.who)


def call_or_take_back(table: AnyTable, creatures: Sequence[AnyCreature]) -> None:
    """Have these call for a retreat or, if they all have, take that back."""
    fight, ids = turns.begun_fight(table), [creature.id for creature in creatures]
    taken_back = set(ids) <= set(fight.retreating)
    others = tuple(id for id in fight.retreating if id not in ids)
    table.fight = replace(fight, retreating=others if taken_back else (*others, *ids))
    for creature in creatures:
        table.record(RetreatCalled(table.ref(creature), taken_back))


def side_away(table: AnyTable, deciding: Sequence[AnyCreature]) -> str | None:
    """Find a side that has got away. Of those `deciding`, only the ones who can act count."""
    called = turns.begun_fight(table).retreating
    able = [creature for creature in deciding if not turns.is_out(table, creature)]
    for side in dict.fromkeys(creature.side for creature in able):
        own = [creature for creature in able if creature.side == side]
        if all(c.id in called for c in own) and all(nerve.is_out_of_reach(table, c) for c in own):
            return side
    return None


def leave(table: AnyTable, side: str) -> None:
    """Take a whole side out of the fight. It carries its fallen."""
    for creature in table.fighters:
        if creature.side == side and not creature.hidden:
            fights.leave(table, table.current(creature), fled=not turns.is_out(table, creature))
