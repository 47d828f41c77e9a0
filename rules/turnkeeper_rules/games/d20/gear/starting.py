"""The gear that a new character is offered."""

from turnkeeper_rules.core.gear import item_lists, verbs
from turnkeeper_rules.core.gear.item_lists import Traits
from turnkeeper_rules.games.d20.characters import building
from turnkeeper_rules.games.d20.sheet import D20Creature, D20Table
from turnkeeper_rules.refusal import Refused


def offered(creature: D20Creature) -> str | None:
    """Return its first class's list, if it has a class and no items yet."""
    levels = building.levels_of(creature.sheet.given)
    return levels[0][0].gear if levels and not creature.items else None


def take(table: D20Table, creature: D20Creature) -> None:
    if not (listed := offered(creature := table.current(creature))):
        raise Refused(
            "Starting gear is for a character with a class and no items. "
            f"Give {creature.name} more with /item add."
        )
    verbs.add(table, creature, item_lists.parse(listed), Traits())
