"""Loading a ranged weapon, and spending its shots."""

from turnkeeper_rules.core.combat import turns
from turnkeeper_rules.core.gear.stacks import carried, split
from turnkeeper_rules.core.model.frozen import replace
from turnkeeper_rules.games.dummies.combat.events import Reloaded
from turnkeeper_rules.games.dummies.sheet import DummiesCreature, DummiesTable
from turnkeeper_rules.games.dummies.time.events import ChoreBegun
from turnkeeper_rules.refusal import Refused

from .items import AMMO, Chore, DummiesItem

NAMES = {"traditional": "arrows", "advanced": "bolts", "firearm": "shot"}


def quiver(creature: DummiesCreature, weapon: DummiesItem) -> list[DummiesItem]:
    return [t for t in creature.items if t.kind == AMMO[weapon.kind] and not t.stored]


def shots(creature: DummiesCreature, weapon: DummiesItem) -> int:
    """Return how many shots a creature has for a weapon, including one that is loaded."""
    return sum(item.count for item in quiver(creature, weapon)) + weapon.loaded


def is_ready(creature: DummiesCreature, weapon: DummiesItem) -> bool:
    """Check whether a creature could attack with a weapon, once it is in hand."""
    if weapon.kind == "traditional":
        return bool(quiver(creature, weapon))
    return not weapon.needs_loading and weapon.chore is None


def require_ready(creature: DummiesCreature, weapon: DummiesItem) -> None:
    if is_ready(creature, weapon):
        return
    if weapon.chore:
        raise Refused(f"{weapon.name} is still being reloaded. The GM lets time pass with /time.")
    _require_shot(creature, weapon)
    how = "an Action" if weapon.kind == "advanced" else "10 minutes, outside a fight"
    raise Refused(f"{creature.name}'s {weapon.name} is not loaded. /reload takes {how}.")


def fire(table: DummiesTable, creature: DummiesCreature, weapon: DummiesItem) -> int:
    """Spend a shot, hit or miss, and return how many are left."""
    left = shots(table.current(creature), weapon) - 1
    if weapon.loaded:
        # Move it to the end, so that its Wear check can tell it from an identical empty weapon.
        others, _ = split(table.current(creature).items, weapon)
        table.set_items(creature, (*others, replace(weapon, loaded=False)))
    else:
        _take_shot(table, creature, weapon)
    return left


def reload(table: DummiesTable, creature: DummiesCreature) -> None:
    """Load an empty weapon: an Action for an advanced one, 10 minutes for a firearm."""
    weapon = _empty_weapon(table, creature)
    slow = weapon.kind == "firearm"
    if slow and table.in_combat(creature):
        raise Refused("Reloading a firearm is 10 minutes' work: not in a fight. Use /item equip.")
    _require_shot(creature, weapon)
    turns.spend(table, creature, 1, "reload")
    _take_shot(table, creature, weapon)
    rest, one = split(table.current(creature).items, weapon, 1)
    chore = Chore("reloading") if slow else None
    one = replace(one, equipped=weapon.equipped, loaded=True, chore=chore)
    creature = table.set_items(creature, (*rest, one))
    who = table.ref(creature)
    if chore:
        table.record(ChoreBegun(who, chore.task, one.name, chore.minutes))
    else:
        table.record(Reloaded(who, one.name, shots(creature, one)))


def _empty_weapon(table: DummiesTable, creature: DummiesCreature) -> DummiesItem:
    """Choose a weapon to reload, preferring one that can be loaded now, and then one in hand."""
    empty = [item for item in carried(creature.items) if item.needs_loading and not item.broken]
    if not empty:
        raise Refused(f"{creature.name} has no empty crossbow or firearm. Bows need no reloading.")

    def obstacles(weapon: DummiesItem) -> tuple[bool, ...]:
        too_slow = weapon.kind == "firearm" and table.in_combat(creature)
        return too_slow, not quiver(creature, weapon), not weapon.equipped

    return min(empty, key=obstacles)


def _require_shot(creature: DummiesCreature, weapon: DummiesItem) -> None:
    if not quiver(creature, weapon):
        raise Refused(
            f"{creature.name} has no {NAMES[weapon.kind]} for {weapon.name}. "
            "Get some with /item, or use another weapon."
        )


def _take_shot(table: DummiesTable, creature: DummiesCreature, weapon: DummiesItem) -> None:
    creature = table.current(creature)
    table.set_items(creature, split(creature.items, quiver(creature, weapon)[0], 1)[0])
