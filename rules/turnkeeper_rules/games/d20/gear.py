"""Items, which are a plain list: no rule depends on one."""

from collections.abc import Sequence
from dataclasses import replace

from turnkeeper_rules.core.gear.hooks import Gear
from turnkeeper_rules.core.gear.item_lists import ItemRequest, Traits
from turnkeeper_rules.core.gear.stacks import stack
from turnkeeper_rules.core.interface.command_options import Extras
from turnkeeper_rules.core.model.state import Item
from turnkeeper_rules.core.parsing.names import pick
from turnkeeper_rules.refusal import Refused

from .sheet import D20Creature, D20Table, Sheet


class PlainGear(Gear[Sheet, Item]):
    kinds = ("gear",)

    def make(self, request: ItemRequest, traits: Traits) -> Item:
        return self.alter(Item(name=request.name, count=request.count or 1), traits)

    def alter(self, item: Item, traits: Traits) -> Item:
        return replace(item, kind=pick(traits.kind or item.kind, self.kinds, "kind of item"))

    def is_weapon(self, item: Item) -> bool:
        return False

    def receive(self, table: D20Table, creature: D20Creature, item: Item) -> None:
        table.set_items(creature, stack(creature.items, item))

    def equip(
        self,
        table: D20Table,
        creature: D20Creature,
        requests: Sequence[ItemRequest],
        extras: Extras,
    ) -> None:
        raise Refused(
            "Items are a plain list in this game. "
            "Give a weapon its attack with /action save, and change AC with /character set."
        )


GEAR = PlainGear()
