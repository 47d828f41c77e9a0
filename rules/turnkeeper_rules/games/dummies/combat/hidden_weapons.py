"""A small weapon, drawn at the start of a fight by one who seemed unarmed."""

from turnkeeper_rules.games.dummies.gear import hands, load
from turnkeeper_rules.games.dummies.gear.items import DummiesItem
from turnkeeper_rules.games.dummies.sheet import DummiesCreature, DummiesTable

from . import house_rules
from .events import HiddenWeaponDrawn


def is_hidden(table: DummiesTable, attacker: DummiesCreature, weapon: DummiesItem | None) -> bool:
    """Check for a small weapon not yet used today, in round 1, with no weapon in hand."""
    if weapon is None or weapon.kind != "small" or weapon.equipped or weapon.used:
        return False
    return table.fight is not None and table.fight.round == 1 and not hands.weapons(attacker)


def goes_unseen(table: DummiesTable, target: DummiesCreature) -> bool:
    """Have the target check Wisdom to see it coming."""
    roll = house_rules.check(table, target.sheet.wisdom, 0, load.difficulty(target))
    table.record(HiddenWeaponDrawn(table.ref(target), roll))
    return not roll.passed
