"""Weapons, each with its die. Nothing else about gear has a rule in this game."""

from collections.abc import Sequence
from dataclasses import replace

from turnkeeper_rules.core.gear import compounds, money, verbs
from turnkeeper_rules.core.gear.hooks import Gear
from turnkeeper_rules.core.gear.item_lists import ItemRequest, Traits
from turnkeeper_rules.core.gear.item_requests import head, name_of_one
from turnkeeper_rules.core.gear.lookalikes import is_lookalike
from turnkeeper_rules.core.gear.stacks import find, split, stack
from turnkeeper_rules.core.gear.verbs import GearHandled
from turnkeeper_rules.core.interface.command_options import Extras
from turnkeeper_rules.core.interface.values import UNARMED
from turnkeeper_rules.core.model.state import Item
from turnkeeper_rules.core.parsing.names import fold, pick
from turnkeeper_rules.core.parsing.plurals import singular
from turnkeeper_rules.refusal import Refused

from .sheet import WEAPON_DICE, DanceCreature, DanceTable, Sheet

_DIE_BY_NAME = {
    singular(name): die
    for die, names in {
        "d3": "club cudgel dagger dart knife knuckles sling stick whip",
        "d4": "axe bow flail hammer hatchet javelin longbow longsword mace rapier sabre "
        "scimitar shortbow shortsword spear staff sword",
        "d6": "battleaxe crossbow greataxe greatsword halberd maul musket pistol warhammer",
    }.items()
    for name in names.split()
}
_SHOOTS = {
    singular(name)
    for names in (
        "arbalest bow crossbow longbow shortbow",
        "blowgun dart javelin shuriken sling slingshot",
        "blunderbuss gun handgun musket pistol revolver rifle shotgun",
    )
    for name in names.split()
}
# These have no rules, but knowing them tells `bow with 20 arrows` from `wand with 3 charges`.
_COMPANIONS = {singular(name) for name in ("arrow", "bolt", "bullet", "shot", "shield")}


class DanceGear(Gear[Sheet, Item]):
    kinds = (*WEAPON_DICE, "gear")

    def make(self, request: ItemRequest, traits: Traits) -> Item:
        kind = _kind_named(request.name)
        return self.alter(Item(name=request.name, kind=kind, count=request.count or 1), traits)

    def alter(self, item: Item, traits: Traits) -> Item:
        if traits.kind is None:
            return item
        kind = pick(traits.kind.removeprefix("1"), self.kinds, "kind of item")
        return replace(item, kind=kind, equipped=item.equipped and kind in WEAPON_DICE)

    def separate(self, request: ItemRequest, traits: Traits) -> list[ItemRequest]:
        return compounds.separate(request, _is_known) if traits.kind is None else [request]

    def is_weapon(self, item: Item) -> bool:
        return item.kind in WEAPON_DICE

    def receive(self, table: DanceTable, creature: DanceCreature, item: Item) -> None:
        """Add an item. A weapon is wielded only by someone whose hands are empty."""
        if self.is_weapon(item) and not wielded(creature) and not self.is_beast(creature):
            wield(table, table.set_items(creature, (*creature.items, item)), item)
            held = (name_of_one(item.name) if item.count > 1 else item.name,)
            table.record(GearHandled(table.ref(creature), "wields", held, on_sheet=True))
        else:
            table.set_items(creature, stack(creature.items, item))

    def equip(
        self,
        table: DanceTable,
        creature: DanceCreature,
        requests: Sequence[ItemRequest],
        extras: Extras,
    ) -> None:
        if len(requests) > 1:
            raise Refused("One weapon is wielded at a time. Name just that one.")
        weapon = find(requests[0].name, self.weapons(creature), f"weapon on {creature.name}")
        if weapon.equipped:
            raise Refused(f"{creature.name} is already wielding {weapon.name}.")
        verbs.pay(table, creature, "equip")
        wield(table, creature, weapon)
        table.record(GearHandled(table.ref(creature), "wields", (weapon.name,)))


GEAR = DanceGear()


def plain_weapon(die: str) -> Item:
    """Return the generic weapon that setting the `weapon` stat creates."""
    return Item(name=f"{die} weapon", kind=die)


def shown_name(weapon: Item | None) -> str | None:
    """Return a weapon's name for a reply, or None for one that the `weapon` stat created."""
    return weapon.name if weapon and weapon.name != f"{weapon.kind} weapon" else None


def wielded(creature: DanceCreature) -> Item | None:
    return next((item for item in creature.items if item.equipped), None)


def wield(table: DanceTable, creature: DanceCreature, weapon: Item | None) -> None:
    """Equip one weapon, or none, and put away the previous one."""
    items, held = creature.items, []
    if weapon is not None:
        items, drawn = split(items, weapon, 1)
        held = [replace(drawn, equipped=True)]
    packed = stack((), *(replace(item, equipped=False) for item in items))
    table.set_items(creature, (*held, *packed))


def choose_weapon(creature: DanceCreature, typed: str | None) -> Item | None:
    """Return the named carried weapon, by default the wielded one, or None for unarmed."""
    if typed is None:
        return wielded(creature)
    if fold(typed) == UNARMED:
        return None
    return find(typed, GEAR.weapons(creature), f"weapon on {creature.name}")


def die_named(name: str) -> str | None:
    """Return the die that a name implies. `great sword` is read as `greatsword`."""
    words = head(name).replace("-", " ").split()
    endings = (singular("".join(words[-length:])) for length in (2, 1))
    return next((_DIE_BY_NAME[each] for each in endings if each in _DIE_BY_NAME), None)


def is_ranged(weapon: Item | None) -> bool:
    """Check for a bow or the like, by its name. Anything called `throwing` is one too."""
    words = head(weapon.name).replace("-", " ").split() if weapon else []
    return any(singular(word) in _SHOOTS or word == "throwing" for word in words)


def _kind_named(name: str) -> str:
    return "gear" if is_lookalike(name) else die_named(name) or "gear"


def _is_known(name: str) -> bool:
    is_companion = singular(head(name).rpartition(" ")[2]) in _COMPANIONS and not is_lookalike(name)
    return is_companion or _kind_named(name) != "gear" or money.is_money(name)
