"""This game's item rules: items have weight, take up hands, and wear out."""

from bisect import bisect_right
from collections.abc import Iterable, Sequence
from dataclasses import replace

from turnkeeper_rules.core.combat import turns
from turnkeeper_rules.core.gear import pile, verbs
from turnkeeper_rules.core.gear.hooks import Gear
from turnkeeper_rules.core.gear.item_lists import ItemRequest, Traits
from turnkeeper_rules.core.gear.stacks import carried, find, is_among, loose, split, stack
from turnkeeper_rules.core.interface.command_options import Extras
from turnkeeper_rules.core.model.table import Controller
from turnkeeper_rules.core.parsing.names import fold, matches, pick
from turnkeeper_rules.games.dummies import company
from turnkeeper_rules.games.dummies.combat import attacks
from turnkeeper_rules.games.dummies.combat.events import Equipped, Loaded
from turnkeeper_rules.games.dummies.options import ASSISTANTS
from turnkeeper_rules.games.dummies.sheet import DummiesCreature, DummiesTable, Sheet
from turnkeeper_rules.games.dummies.town import safety
from turnkeeper_rules.refusal import Refused

from . import armor, bodies, food, hands, item_names, light, load, natural
from .items import KINDS, DummiesItem


class DummiesGear(Gear[Sheet, DummiesItem]):
    kinds = (*KINDS, "bundle of 5")
    needs_next_square = True

    def make(self, request: ItemRequest, traits: Traits) -> DummiesItem:
        return item_names.make(request, traits)

    def alter(self, item: DummiesItem, traits: Traits) -> DummiesItem:
        return item_names.alter(item, traits)

    def is_weapon(self, item: DummiesItem) -> bool:
        return item.is_weapon

    def supplies(self, creature: DummiesCreature) -> list[DummiesItem]:
        items = carried(creature.items)
        return [t for t in items if t.kind in item_names.SUPPLIES and not t.natural]

    def load(self, creature: DummiesCreature) -> str:
        weight = load.of(creature)
        return f"Load {weight}/{load.limit(creature)}: {load.cost(creature, weight)}"

    def describe(self, item: DummiesItem) -> str:
        """Return an item's label with the details that its name omits.

        For example: `shield (steel, weight 2, Wear 1)`.
        """
        named = (_kind_in_words(item), item.material or "", item.quality)
        facts = [
            *(f for f in named if f not in ("gear", "normal") and f not in fold(item.name)),
            f"{item.bundle} to a bundle" if item.bundle > 1 else None,
            f"weight {item.total_weight}" if _shows_weight(item) else None,
            "natural" if item.natural else None,
            f"{item.burns} min of light" if item.burns else None,
            f"Wear {item.wear}" if item.wear else None,
            "broken" if item.broken else _readiness(item),
        ]
        known = ", ".join(fact for fact in facts if fact)
        return f"{self.label(item)} ({known})" if known else self.label(item)

    def choose(self, typed: str, items: Iterable[DummiesItem], what: str) -> DummiesItem:
        """Return the item that matches `typed`, by name, state or kind.

        `broken shield` picks the broken one of two shields, and `armor` finds the only suit.
        """
        items = list(items)
        if is_among(typed, items):
            return find(typed, items, what)
        first, _, rest = fold(typed).partition(" ")
        if first == "broken":
            return self.choose(rest, (item for item in items if item.broken), f"broken {what}")
        if lit := [item for item in items if item.burns and light.is_lit(typed, item)]:
            return lit[0]
        names = {t.name for t in items if f" {_kind_in_words(t)}".endswith(f" {fold(typed)}")}
        return find(names.pop() if len(names) == 1 else typed, items, what)

    def separate(self, request: ItemRequest, traits: Traits) -> list[ItemRequest]:
        return item_names.split(request) if traits.kind is None else [request]

    def receive(self, table: DummiesTable, creature: DummiesCreature, item: DummiesItem) -> None:
        """Add an item. A weapon or a shield goes into a free hand, if there is one."""
        if item.body_of and turns.is_out(table, creature):
            raise Refused(f"{creature.name} is in no state to haul anyone. Name someone else.")
        item = replace(item, chore=None) if item.is_armor else item
        has_room = not (hands.in_the_way(creature, item) or self.is_beast(creature))
        if item.hands and not item.broken and has_room:
            hands.take_up(table, table.set_items(creature, (*creature.items, item)), item)
            table.record(Equipped(table.ref(creature), item.name))
        else:
            table.set_items(creature, stack(creature.items, item))

    def in_order(self, items: Sequence[DummiesItem]) -> list[DummiesItem]:
        """Put every weapon but the first last, so that a shield has the other hand."""
        first = next((item for item in items if item.is_weapon), None)
        return sorted(items, key=lambda item: item.is_weapon and item is not first)

    def outfit(self, table: DummiesTable, creature: DummiesCreature, item: DummiesItem) -> None:
        """Add a new item. Outside a fight, armor that needs no assistants is put on at once."""
        wearable = item.is_armor and item.kind != "heavy armor" and not item.broken
        is_free = not (armor.suit(creature) or table.in_combat(creature) or self.is_beast(creature))
        if not (wearable and is_free):
            self.receive(table, creature, item)
            return
        spare, one = split((item,), item, 1)
        table.set_items(creature, (*stack(creature.items, *spare), replace(one, equipped=True)))
        table.record(Equipped(table.ref(creature), item.name, worn=True))

    def equip(
        self,
        table: DummiesTable,
        creature: DummiesCreature,
        requests: Sequence[ItemRequest],
        extras: Extras,
    ) -> None:
        for each in requests:
            creature = table.current(creature)
            item = self._equipment(creature, each.name)
            if item.is_armor:
                armor.put_on(table, creature, item, ASSISTANTS.read(extras))
            elif item.equipped:  # Already in the other hand: it becomes the one that attacks.
                table.set_items(creature, (item, *split(creature.items, item)[0]))
                table.record(Equipped(table.ref(creature), item.name))
            else:
                verbs.pay(table, creature, "equip")
                attacks.draw(table, creature, item)

    def stow(
        self, table: DummiesTable, creature: DummiesCreature, item: DummiesItem, extras: Extras
    ) -> bool:
        """Start taking off armor, which takes time. Leave other items to `verbs`."""
        if item.natural:
            raise Refused(_part_of(creature, item))
        if item.is_armor:
            armor.take_off(table, creature, item, ASSISTANTS.read(extras))
        return item.is_armor

    def why_fixed(self, creature: DummiesCreature, item: DummiesItem) -> str | None:
        if item.natural:
            return _part_of(creature, item)
        if item.is_armor and (item.equipped or item.chore):
            return (
                f"{creature.name} is in {item.name}. Taking it off is /item stow, and 10 minutes."
            )
        return None

    def why_unsaleable(self, item: DummiesItem) -> str | None:
        return "it is a body" if self.is_body(item) else "it is broken" if item.broken else None

    def as_dropped(self, table: DummiesTable, items: Iterable[DummiesItem]) -> list[DummiesItem]:
        """Keep a dropped body off the pile, unless its creature is no longer on the table."""
        return [replace(i, body_of=None) for i in items if i.body_of not in table.creatures]

    def is_loot(self, item: DummiesItem) -> bool:
        return not item.natural

    def is_body(self, item: DummiesItem) -> bool:
        return item.kind == "body"

    def body_of(self, table: DummiesTable, creature: DummiesCreature) -> DummiesItem | None:
        return bodies.left_by(table, creature)

    def after_loot(self, table: DummiesTable) -> None:
        bodies.follow(table)

    def room_for(self, creature: DummiesCreature, item: DummiesItem) -> int:
        def load_with(count: int) -> int:
            return load.weigh((*creature.items, replace(loose(item), count=count)))

        most = max(load.limit(creature), load.of(creature))
        return bisect_right(range(1, item.count + 1), most, key=load_with)

    def is_beast(self, creature: DummiesCreature) -> bool:
        return natural.is_beast(creature)

    def place_of(self, creature: DummiesCreature) -> str:
        return creature.sheet.place

    def is_safe(self, table: DummiesTable, creature: DummiesCreature) -> bool:
        return safety.is_safe(table, creature)

    def why_apart(self, one: DummiesCreature, other: DummiesCreature) -> str | None:
        return company.why_apart(one, other)

    def use(self, table: DummiesTable, creature: DummiesCreature, request: ItemRequest) -> bool:
        """Light what burns. Leave a ration to `verbs`, and note that it was today's."""
        item = self.choose(request.name, carried(creature.items), f"item on {creature.name}")
        if food.is_ration(item):
            food.note_meal(table, creature)
        return light.kindle(table, creature, item, request)

    def pick_up(
        self, table: DummiesTable, creature: DummiesCreature, request: ItemRequest
    ) -> list[DummiesItem] | None:
        """Pick up a fallen creature by name, as a body item."""
        bodies.require_next_to(table, creature, request.name)
        fallen = bodies.lying_near(table, creature)
        named = matches(request.name, fallen, lambda each: each.name)
        exact = any(fold(each.name) == fold(request.name) for each in named)
        if exact or (named and not is_among(request.name, pile.within_reach(table, creature))):
            return [bodies.of(pick(request.name, fallen, "body", lambda each: each.name))]
        return None

    def after_change(self, table: DummiesTable, before: DummiesCreature) -> None:
        """Refuse a load over the limit, quoting the numbers, and record any other load change."""
        if any(item.body_of and item.stored for item in table.current(before).items):
            raise Refused("A creature cannot be stored. Set it down with /item drop.")
        bearer = bodies.bearer(table, before)
        bodies.follow(table)
        for earlier in filter(None, (before, bearer)):
            creature = table.current(earlier)
            was, now = load.of(earlier), load.of(creature)
            if now > max(was, load.limit(creature)):
                raise Refused(_overloaded(table, creature, was, now))
            self.record_load(table, earlier)

    def record_load(self, table: DummiesTable, before: DummiesCreature) -> None:
        creature = table.current(before)
        if (now := load.of(creature)) != load.of(before):
            cost = load.cost(creature, now)
            table.record(Loaded(table.ref(creature), now, load.limit(creature), cost))

    def _equipment(self, creature: DummiesCreature, typed: str) -> DummiesItem:
        items = sorted(filter(_is_equipment, carried(creature.items)), key=lambda t: t.broken)
        what = f"weapon, shield or armor on {creature.name}"
        item = self.choose(typed, items, what)
        if item.broken:
            raise Refused(f"{item.name} is broken. It can be mended at a workshop, or dropped.")
        if item.equipped and item not in hands.weapons(creature)[1:]:
            raise Refused(f"{creature.name} already has {item.name} equipped.")
        return item


GEAR = DummiesGear()


def _is_equipment(item: DummiesItem) -> bool:
    return bool(item.hands) or item.is_armor


def _part_of(creature: DummiesCreature, item: DummiesItem) -> str:
    return f"{item.name} is part of {creature.name}. Change it with /character set."


def _kind_in_words(item: DummiesItem) -> str:
    return f"{item.kind} weapon" if item.is_weapon and item.kind != "firearm" else item.kind


def _shows_weight(item: DummiesItem) -> bool:
    weightless = item.natural or (item.is_armor and item.equipped)
    return not weightless and not load.is_pooled(item) and item.total_weight != item.count


def _readiness(item: DummiesItem) -> str | None:
    if item.chore:
        return f"{item.chore.task}, {item.chore.minutes - item.chore.elapsed} min to go"
    return "loaded" if item.loaded else "not loaded" if item.needs_loading else None


def _overloaded(table: DummiesTable, creature: DummiesCreature, was: int, now: int) -> str:
    if table.ref(creature).stats_hidden and table.controller is not Controller.GM:
        return f"{creature.name} cannot take that. Leave it with /item drop."
    numbers = f"That takes {creature.name}'s load from {was} to {now}, and {load.limit(creature)}"
    weights = f"By weight: {load.itemised(creature.items)}."
    if creature.sheet.dragging:
        return f"{numbers} is the most that can be dragged. {weights} Take less."
    dragged = load.DRAGGING * load.limit(creature)
    return (
        f"{numbers} is the most that can be carried. {weights} "
        f"Take less, drop something, or haul up to {dragged} with /drag start."
    )
