"""The hooks for a game's item rules. The functions in `verbs` call them, and do the rest."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from typing import Generic

from turnkeeper_rules.core.interface.command_options import Extras
from turnkeeper_rules.core.model.options import Options
from turnkeeper_rules.core.model.state import HOME, Creature, ItemT, SheetT
from turnkeeper_rules.core.model.table import Table
from turnkeeper_rules.core.parsing.plurals import singular

from .beasts import has_animal_name
from .item_lists import ItemRequest, Traits
from .offers import Offer
from .stacks import carried, find


class Gear(ABC, Generic[SheetT, ItemT]):
    kinds: tuple[str, ...]
    """The allowed values of an item's `kind`."""
    needs_next_square: bool = False
    """On a map, giving to a creature and taking from one need the next square."""
    coin: str = "coins"
    """What gold pieces are called."""

    # Making and naming

    @abstractmethod
    def make(self, request: ItemRequest, traits: Traits) -> ItemT:
        """Make a new item, inferring from its name whatever the traits leave out."""

    @abstractmethod
    def alter(self, item: ItemT, traits: Traits) -> ItemT:
        """Return a copy of an item with these traits applied."""

    @abstractmethod
    def is_weapon(self, item: ItemT) -> bool: ...

    def weapons(self, creature: Creature[SheetT, ItemT]) -> list[ItemT]:
        """Return the weapons that a creature is carrying."""
        return [item for item in carried(creature.items) if self.is_weapon(item)]

    def supplies(self, creature: Creature[SheetT, ItemT]) -> list[ItemT]:
        """Return the carried items that the party's card lists."""
        return [item for item in carried(creature.items) if not self.is_weapon(item)]

    def load(self, creature: Creature[SheetT, ItemT]) -> str | None:
        """Return a few words on how much a creature carries, if the game weighs gear."""
        return None

    def join(self, requests: Sequence[ItemRequest]) -> list[ItemRequest]:
        """Put together any entries of a list that are parts of one name."""
        return list(requests)

    def separate(self, request: ItemRequest, traits: Traits) -> list[ItemRequest]:
        """Split a request for something new, if its name stands for several items."""
        return [request]

    def label(self, item: ItemT) -> str:
        """Return an item's name and count, which anyone may see."""
        return item.name if item.count == 1 else f"{item.name} ×{item.count:,}"

    def describe(self, item: ItemT) -> str:
        """Return an item's label with its details, for viewers who may see its owner's sheet."""
        plain = item.kind == "gear" or item.kind in item.name
        return self.label(item) if plain else f"{self.label(item)} ({item.kind})"

    def choose(self, typed: str, items: Iterable[ItemT], what: str) -> ItemT:
        """Return the item that matches `typed`. `what` names the kind of item in a refusal."""
        return find(typed, items, what)

    # Gaining

    @abstractmethod
    def receive(
        self, table: Table[SheetT, ItemT], creature: Creature[SheetT, ItemT], item: ItemT
    ) -> None:
        """Add an item to what a creature has, leaving whatever is in its hands there."""

    def outfit(
        self, table: Table[SheetT, ItemT], creature: Creature[SheetT, ItemT], item: ItemT
    ) -> None:
        """Add a newly created item to a creature. By default this is the same as `receive`."""
        self.receive(table, creature, item)

    def in_order(self, items: Sequence[ItemT]) -> Sequence[ItemT]:
        """Return items that are gained together, in the order that they may claim a free hand."""
        return items

    def room_for(self, creature: Creature[SheetT, ItemT], item: ItemT) -> int:
        """Return how many of a stack a creature would pick up in taking all that it can."""
        return item.count

    def is_beast(self, creature: Creature[SheetT, ItemT]) -> bool:
        """Check for an animal, which has no share of treasure."""
        return creature.player is None and has_animal_name(creature.name)

    def place_of(self, creature: Creature[SheetT, ItemT]) -> str:
        """Return the name of the place where a creature is."""
        return HOME

    def is_safe(self, table: Table[SheetT, ItemT], creature: Creature[SheetT, ItemT]) -> bool:
        """Check whether a creature is at a safe place. In a game without places, all are."""
        return True

    def why_apart(self, one: Creature[SheetT, ItemT], other: Creature[SheetT, ItemT]) -> str | None:
        """Return what keeps two creatures from meeting, in a game with places or clocks."""
        return None

    def pick_up(
        self, table: Table[SheetT, ItemT], creature: Creature[SheetT, ItemT], request: ItemRequest
    ) -> list[ItemT] | None:
        """Pick up something that is not an item within reach, or return None to let `verbs` try."""
        return None

    @abstractmethod
    def equip(
        self,
        table: Table[SheetT, ItemT],
        creature: Creature[SheetT, ItemT],
        requests: Sequence[ItemRequest],
        extras: Extras,
    ) -> None:
        """Carry out `/item equip`, and spend the actions that it costs."""

    # Stowing and removing

    def stow(
        self,
        table: Table[SheetT, ItemT],
        creature: Creature[SheetT, ItemT],
        item: ItemT,
        extras: Extras,
    ) -> bool:
        """Stow an item that has special rules. Return False to let `verbs` stow it as usual."""
        return False

    def use(
        self, table: Table[SheetT, ItemT], creature: Creature[SheetT, ItemT], request: ItemRequest
    ) -> bool:
        """Use an item that has special rules. Return False to let `verbs` use it up as usual."""
        return False

    def action_of(
        self, table: Table[SheetT, ItemT], creature: Creature[SheetT, ItemT], name: str
    ) -> str | None:
        """Return the name of the action that using an item comes to, if it has one."""
        return None

    def why_fixed(self, creature: Creature[SheetT, ItemT], item: ItemT) -> str | None:
        """Return why an item cannot be removed from the creature right now, if it cannot."""
        return None

    def is_loot(self, item: ItemT) -> bool:
        """Check whether an item can be taken from its fallen owner."""
        return True

    def is_body(self, item: ItemT) -> bool:
        return False

    def as_dropped(self, table: Table[SheetT, ItemT], items: Iterable[ItemT]) -> Iterable[ItemT]:
        """Return the items to add to the pile when these are dropped."""
        return items

    # Trading

    def under(self, options: Options) -> "Gear[SheetT, ItemT]":
        """Return the gear whose prices are those of a campaign with these options."""
        return self

    def book_prices(self) -> Sequence[Offer]:
        """Return the game's own price list."""
        return ()

    def book_price(self, name: str) -> Offer | None:
        return None

    def price_key(self, name: str) -> object:
        """Return a value that is equal for all the names that one item can come to have."""
        return singular(name)

    def why_unsaleable(self, item: ItemT) -> str | None:
        return None

    # Afterwards

    def after_change(self, table: Table[SheetT, ItemT], before: Creature[SheetT, ItemT]) -> None:
        """React to, or refuse, a change in a creature's items. `before` is its earlier state."""
        return

    def body_of(
        self, table: Table[SheetT, ItemT], creature: Creature[SheetT, ItemT]
    ) -> ItemT | None:
        """Return what a fallen foe leaves on the pile besides its gear, as it leaves the fight."""
        return None

    def after_loot(self, table: Table[SheetT, ItemT]) -> None:
        """Called after a creature has left the fight or been looted."""
        return
