"""Use cases: `/shop set`, `/item buy` and `/item sell`."""

from collections.abc import Sequence

from turnkeeper.play.engine import groups
from turnkeeper.play.engine.context import PlayContext
from turnkeeper.store import tables
from turnkeeper.store.records import SavedBoard, SavedMap, Shop
from turnkeeper_rules.core.gear import item_lists, price_lists, purse, trade, verbs
from turnkeeper_rules.core.gear.offers import Offer
from turnkeeper_rules.core.model.state import AnyCreature
from turnkeeper_rules.core.parsing.names import fold
from turnkeeper_rules.core.wording import listing
from turnkeeper_rules.refusal import Refused

_NONE = "none"


def require_gm(context: PlayContext) -> None:
    context.require_gm("set the shop's prices")


async def listed(context: PlayContext) -> Sequence[Offer]:
    shop = await _shop(context)
    return shop.offers if shop else ()


async def set_typed(context: PlayContext, text: str, *, keep: bool) -> None:
    require_gm(context)
    if fold(text) != _NONE:
        gear = context.rules.require_gear().under(context.table.options)
        await set_offers(context, price_lists.parse(gear, text), keep=keep)
    elif shop := await _shop(context):
        context.records.delete(shop)
        context.announce("🪙 The shop's price list is gone. /undo brings it back.")
    else:
        raise Refused("There is no price list to remove.")


async def set_offers(
    context: PlayContext, offers: Sequence[Offer], remarks: Sequence[str] = (), *, keep: bool
) -> None:
    """Replace the price list, or with `keep` add to it."""
    require_gm(context)
    if not offers:
        raise Refused("List what is for sale, with prices: sword 10, 7 rations 5.")
    table, gear, shop = context.table, context.rules.require_gear(), await _shop(context)
    before = (shop.offers if shop else gear.under(table.options).book_prices()) if keep else ()
    new = price_lists.by_key(gear, offers)
    whole = tuple((price_lists.by_key(gear, before) | new).values())
    price_lists.require_room(len(whole))
    if shop:
        context.records.update(shop, offers=whole)
    else:
        context.records.add(Shop(offers=whole))
    priced = [f"{offer.label} for {purse.worded(table, offer.price)}" for offer in new.values()]
    context.announce(f"🪙 The shop sells {listing(priced)}. See /shop show, and /item buy.")
    for remark in remarks:
        context.announce(remark, gm_only=True)


async def buy(context: PlayContext, name: str, count: int | None, as_: str | None) -> None:
    offers = await listed(context)
    names = (offer.name for offer in trade.on_sale(context.table, offers))
    requests = item_lists.parse(name, count, known=names)
    for buyer in await _in_town(context, as_):
        trade.buy(context.table, buyer, requests, offers)


async def sell(context: PlayContext, name: str, count: int | None, as_: str | None) -> None:
    offers, requests = await listed(context), verbs.read_existing(context.table, name, count)
    for seller in await _in_town(context, as_):
        trade.sell(context.table, seller, requests, offers)


async def _in_town(context: PlayContext, as_: str | None) -> list[AnyCreature]:
    """Find who trades, and refuse any who is in a dungeon that another channel has."""
    group, records = groups.controlled(context, as_), context.records
    for stored in (await records.read(SavedBoard)).values():
        if inside := next((member for member in group if member.id in stored.board.tokens), None):
            saved = (await records.read(SavedMap, tables.maps.c.id == stored.map_id))[stored.map_id]
            if saved.map.is_saved and saved.channel_id not in (None, context.caller.channel_id):
                raise Refused(f"{inside.name} is on another channel's map. Use /map leave there.")
    return group


async def _shop(context: PlayContext) -> Shop | None:
    return next(iter((await context.records.read(Shop)).values()), None)
