"""Buying and selling. Gear sells for half of its price, and treasure for what it is worth."""

from collections.abc import Sequence

from turnkeeper_rules.core.combat import turns
from turnkeeper_rules.core.model.events import CreatureRef, Event, Viewer, event
from turnkeeper_rules.core.model.state import AnyCreature, Item
from turnkeeper_rules.core.model.table import AnyTable
from turnkeeper_rules.core.parsing.names import fold
from turnkeeper_rules.core.wording import listing
from turnkeeper_rules.markup import Markup, md
from turnkeeper_rules.refusal import Refused

from . import money, price_lists, purse, verbs
from .item_lists import ItemRequest, Traits
from .offers import Offer
from .stacks import carried, find, loose
from .verbs import Requests

TREASURE = "treasure"
"""In a list of things to sell, all that has a worth."""


@event("traded")
class Traded(Event):
    who: CreatureRef
    verb: str
    items: tuple[str, ...]
    amount: str
    left: str

    def describe(self, viewer: Viewer) -> Markup:
        items = listing(self.items, most=40)
        done = md("🪙 **{}** {} {} for **{}**", self.who, self.verb, items, self.amount)
        return md("{}, and has {}.", done, self.left) if viewer.sees_stats(self.who) else done


def on_sale(table: AnyTable, listed: Sequence[Offer]) -> Sequence[Offer]:
    """Return the GM's price list, or the game's own if there is none."""
    if offers := listed or table.rules.require_gear().under(table.options).book_prices():
        return offers
    raise Refused("There is no shop yet. The GM opens one with /shop set.")


def buy(table: AnyTable, buyer: AnyCreature, requests: Requests, listed: Sequence[Offer]) -> None:
    gear, offers = table.rules.require_gear(), on_sale(table, listed)
    _require_at_shop(table, buyer)
    items, cost = [], 0
    for request in (one for joined in gear.join(requests) for one in _apart(table, joined, offers)):
        offer = _offer_named(table, request.name, offers)
        count = request.count or (offer.count if request.means_several(offer.name) else 1)
        items.append(gear.make(ItemRequest(offer.name, count), Traits()))
        cost += offer.cost(count)
    if not purse.pay(table, [buyer], cost):
        has = purse.worded(table, purse.total(table, [buyer]))
        raise Refused(f"That costs {purse.worded(table, cost)}, and {buyer.name} has {has}.")
    _record(table, buyer, "buys", items, cost)
    for item in gear.in_order(items):
        gear.outfit(table, table.current(buyer), item)
    verbs.check_limits(table, buyer)


def sell(table: AnyTable, seller: AnyCreature, requests: Requests, listed: Sequence[Offer]) -> None:
    _require_at_shop(table, seller)
    prices = price_lists.by_key(table.rules.require_gear(), listed)
    items = [item for request in requests for item in _hand_over(table, seller, request)]
    amount = sum(_proceeds(table, item, prices) for item in items)
    if amount > money.MOST:
        raise Refused(f"The shop pays up to {purse.worded(table, money.MOST)} at a time.")
    is_stored = _is_too_much_to_carry(table, seller, amount)
    purse.earn(table, seller, amount, stored=is_stored)
    _record(table, seller, "sells", items, amount, ", with this sum stored here" * is_stored)
    verbs.check_limits(table, seller)


def _require_at_shop(table: AnyTable, creature: AnyCreature) -> None:
    if table.has_joined(creature):
        raise Refused("There is no shop in a fight. Trade afterwards.")
    if turns.is_out(table, creature):
        raise Refused(f"{creature.name} is in no state to trade.")
    if creature.id in table.board.tokens:
        raise Refused(f"{creature.name} is on the map, with no shop. Use /map leave first.")
    if not table.rules.require_gear().is_safe(table, creature):
        raise Refused(
            f"Shops are at safe places, and {creature.name} is away or still exploring. "
            "Travel to one, or rest a whole day if this is one."
        )


def _apart(table: AnyTable, request: ItemRequest, offers: Sequence[Offer]) -> list[ItemRequest]:
    is_listed = any(fold(offer.name) == fold(request.name) for offer in offers)
    return [request] if is_listed else table.rules.require_gear().separate(request, Traits())


def _offer_named(table: AnyTable, typed: str, offers: Sequence[Offer]) -> Offer:
    gear = table.rules.require_gear()
    key = gear.price_key(typed)
    if exact := next((offer for offer in offers if gear.price_key(offer.name) == key), None):
        return exact
    by_name = {offer.name: offer for offer in offers}
    return by_name[find(typed, [Item(name=name) for name in by_name], "item in the shop").name]


def _hand_over(table: AnyTable, seller: AnyCreature, request: ItemRequest) -> list[Item]:
    items = table.current(seller).items
    if verbs.means_all([request], items):
        raise Refused(f"Name what to sell, or say {TREASURE} for all that has a worth.")
    if fold(request.name) != TREASURE:
        return verbs.part_with(table, seller, [request])
    found = [item for item in carried(items) if money.worth_of(item.name) and not item.equipped]
    if not found:
        raise Refused(f"{seller.name} carries no treasure, such as a ruby worth 200.")
    table.set_items(seller, (item for item in items if item not in found))
    return [*map(loose, found)]


def _proceeds(table: AnyTable, item: Item, prices: dict[object, Offer]) -> int:
    gear = table.rules.require_gear()
    if reason := gear.why_unsaleable(item):
        raise Refused(f"The shop will not take {item.name}: {reason}.")
    if worth := money.worth_of(item.name):
        return worth * item.count
    if money.is_money(item.name):
        raise Refused("Money is not sold. The shop takes any metal, and gives change.")
    offer = prices.get(gear.price_key(item.name)) or gear.under(table.options).book_price(item.name)
    if offer is None:
        raise Refused(f"The shop has no price for {item.name}. The GM gives one with /shop set.")
    if not (amount := offer.resale(item.count)):
        raise Refused(f"The shop would give nothing for {gear.label(item)}.")
    return amount


def _is_too_much_to_carry(table: AnyTable, creature: AnyCreature, amount: int) -> bool:
    trial = table.copy(table.dice)
    purse.earn(trial, creature, amount)
    try:
        verbs.check_limits(trial, creature)
    except Refused:
        return True
    return False


def _record(
    table: AnyTable, who: AnyCreature, verb: str, items: Sequence[Item], amount: int, note: str = ""
) -> None:
    labels = tuple(map(table.rules.require_gear().label, items))
    left = purse.worded(table, purse.total(table, [who])) + note
    table.record(Traded(table.ref(who), verb, labels, purse.worded(table, amount), left))
