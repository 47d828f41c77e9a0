"""What a creature has left: its ammunition, its potions, and the charges of its items."""

from turnkeeper_rules.core.model.state import Item
from turnkeeper_rules.games.d20.actions import does
from turnkeeper_rules.games.d20.actions.model import Action, Supply
from turnkeeper_rules.games.d20.compendium import numbers
from turnkeeper_rules.games.d20.effects.wielding import SHIELD
from turnkeeper_rules.games.d20.sheet import D20Creature
from turnkeeper_rules.games.d20.stats import CLASS
from turnkeeper_rules.refusal import Refused

from . import catalog, powers
from .catalog import CHARGES, CONSUMABLE, Kit, Ware


def source(kit: Kit, name: str) -> tuple[Item, Ware] | None:
    """Return the stack to draw on. Magic ammunition is kept for last, unless it is equipped."""
    stacks = (pair for pair in kit if pair[1].name.lower() == name.lower())

    def rank(pair: tuple[Item, Ware]) -> tuple[bool, int, int, int]:
        item, ware = pair
        return not item.equipped, ware.bonus, len(ware.materials), -charges(item, ware)

    return min(stacks, key=rank, default=None)


def charges(item: Item, ware: Ware) -> int:
    found = CHARGES.search(item.name)
    return int(found[1]) if found else ware.charges


def why_short(creature: D20Creature, supply: Supply | None) -> str | None:
    if supply is None:
        return None
    if not (found := source(catalog.borne_by(creature), supply.item)):
        return f"{creature.name} has no {supply.item} left."
    if supply.verb == "spends" and (left := charges(*found)) < supply.charges:
        has = f"{supply.item} has {left} of {found[1].charges} charges"
        return f"{has}, and that takes {supply.charges}."
    return None


def consumables(creature: D20Creature) -> dict[str, Action]:
    """Return the action of each potion and the like, which need no class and are on no sheet."""
    wares = (ware for _, ware in catalog.borne_by(creature) if ware.kind == CONSUMABLE)
    return {
        name: does.read_named(name, text)
        for ware in wares
        for name, text, _ in powers.actions(ware, numbers.of(creature.sheet.stats))
    }


def has_shield(kit: Kit) -> bool:
    return any(item.equipped and ware.kind == SHIELD for item, ware in kit)


def why_idle(kit: Kit, weapon: Ware) -> str | None:
    """Return what keeps a carried weapon from attacking."""
    if "two-handed" in weapon.properties and has_shield(kit):
        return f"{weapon.name} needs both hands. Put the shield away with /item stow."
    if weapon.ammunition and not source(kit, weapon.ammunition):
        return (
            f"{weapon.name} has nothing to shoot. Add some, as in 20 {weapon.ammunition.lower()}s."
        )
    return None


def is_suited(creature: D20Creature, ware: Ware) -> bool:
    """Check that a creature is of those who can attune to an item."""
    stats = (creature.sheet.true_form or creature.sheet).stats
    what = f"{stats.get(CLASS)} {stats.get('species')} {'spellcaster' * ('spells' in stats)}"
    return not ware.attuned_by or any(word in what.lower() for word in ware.attuned_by)


def in_hand(creature: D20Creature) -> list[str]:
    return [ware.name for item, ware in catalog.borne_by(creature) if item.equipped]


def name_in_use(creature: D20Creature, typed: str) -> str:
    """Return the name of the carried item that is meant, or refuse a weapon that is idle."""
    ware, kit = catalog.identify(typed, creature.sheet.edition), catalog.borne_by(creature)
    if not (ware and source(kit, ware.name)):
        return typed
    if creature.sheet.given and (reason := why_idle(kit, ware)):
        raise Refused(reason)
    return ware.name
