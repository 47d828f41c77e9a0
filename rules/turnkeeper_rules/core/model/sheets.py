"""Making a creature from stats, and editing its stats."""

from turnkeeper_rules.core.parsing.stats import Stats
from turnkeeper_rules.markup import Markup, md
from turnkeeper_rules.refusal import Refused

from .events import CreatureRef, Event, Viewer, event
from .state import PARTY, AnyCreature, Creature
from .table import AnyTable, Controller


@event("sheet_edited")
class SheetEdited(Event):
    who: CreatureRef
    changes: tuple[tuple[str, str, str], ...]
    """Each stat, with its old and new value."""

    def describe(self, viewer: Viewer) -> Markup | None:
        changes = ", ".join(f"{stat} {old} → {new}" for stat, old, new in self.changes)
        return md("**{}**: {}.", self.who, changes) if viewer.sees_stats(self.who) else None


def create(
    table: AnyTable,
    id: str,
    name: str,
    stats: Stats,
    *,
    side: str = PARTY,
    player: str | None = None,
    hidden: bool = False,
) -> AnyCreature:
    """Put a new creature on the table. No event is recorded, since its stats may be secret."""
    table.rules.stats.require(stats)
    sheet = table.rules.new_sheet(stats)
    creature: AnyCreature = Creature(
        id=id, name=name, sheet=sheet, side=side, player=player, hidden=hidden
    )
    told = len(table.events)
    table.rules.adopt(table, table.put(creature), None)
    table.rules.set_stats(table, table.current(creature), stats)
    del table.events[told:]
    return table.current(creature)


def require_editable(table: AnyTable, creature: AnyCreature) -> None:
    if table.controller is not Controller.GM and table.in_combat(creature):
        raise Refused("A sheet cannot be edited during a fight. Ask the GM to change it.")


def edit(table: AnyTable, creature: AnyCreature, stats: Stats) -> None:
    """Change stats, and record each old and new value."""
    require_editable(table, creature)
    before, told = table.rules.stats_of(creature), len(table.events)
    table.rules.set_stats(table, creature, stats)
    after = table.rules.stats_of(table.current(creature))
    changes = tuple(
        (stat, str(before.get(stat, "none")), str(after.get(stat, "none")))
        for stat in {**before, **after}
        if before.get(stat) != after.get(stat)
    )
    if not changes:
        raise Refused(f"That changes nothing on {creature.name}'s sheet.")
    table.events.insert(told, SheetEdited(table.ref(creature), changes))
