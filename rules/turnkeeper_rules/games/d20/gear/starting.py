"""The gear that a new character is offered."""

from turnkeeper_rules.core.gear import item_lists, verbs
from turnkeeper_rules.core.gear.item_lists import Traits
from turnkeeper_rules.games.d20.characters import building
from turnkeeper_rules.games.d20.characters.events import CameUnarmed
from turnkeeper_rules.games.d20.sheet import ACTION, D20Creature, D20Table, named
from turnkeeper_rules.refusal import Refused

from .catalog import WEAPON, borne_by


def offered(creature: D20Creature) -> str | None:
    """Return its first class's list, if it has a class and no weapon or armor yet."""
    levels = building.levels_of(creature.sheet.given)
    is_armed = any(ware.kind == WEAPON or ware.ac for _, ware in borne_by(creature))
    return levels[0][0].gear if levels and not is_armed else None


def remind(table: D20Table, creature: D20Creature) -> None:
    """Offer it again, unless the character has actions of its own to fight with."""
    if offered(creature) and not named(creature.sheet.given or {}, ACTION):
        table.record(CameUnarmed(table.ref(creature)))


def take(table: D20Table, creature: D20Creature) -> None:
    if not (listed := offered(creature := table.current(creature))):
        raise Refused(
            "Starting gear is for a character with a class and no weapon or armor. "
            f"Give {creature.name} more with /item add."
        )
    verbs.add(table, creature, item_lists.parse(listed), Traits())
