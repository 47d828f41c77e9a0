"""Command options that suggest items, and whom they come from."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from discord.app_commands import Transform

from turnkeeper.play.combat.items import PILE
from turnkeeper.play.engine.context import PlayContext
from turnkeeper.play.shop import shopping
from turnkeeper_rules.core.gear import money, pile, trade
from turnkeeper_rules.core.gear.item_requests import name_of_one
from turnkeeper_rules.core.gear.stacks import carried
from turnkeeper_rules.core.gear.verbs import ALL
from turnkeeper_rules.core.model.state import AnyCreature, Item
from turnkeeper_rules.core.parsing.names import fold, matches
from turnkeeper_rules.core.parsing.plurals import singular

from .suggest import Suggest, actor_of, actors


def _own(context: PlayContext, options: Any) -> Sequence[Item]:
    if fold(getattr(options, "as") or "") == PILE:
        return context.table.pile
    return actor_of(context, options).items


def _amounts(items: Iterable[Item]) -> Iterator[str]:
    """Yield `torch` and `all torches` for a stack, so that each suggestion says how many."""
    names, counts = dict[str, str](), Counter[str]()
    for item in items:
        names.setdefault(singular(item.name), item.name)
        counts[singular(item.name)] += item.count
    for key, name in names.items():
        if counts[key] == 1:
            yield name
        else:
            yield from () if money.is_money(name) else [name_of_one(name)]
            yield f"{ALL} {name}"


def _loose(context: PlayContext, options: Any) -> list[str]:
    table, fallen = context.table, _fallen(context, options)
    named = matches(getattr(options, "from") or "", fallen, lambda each: each.name)
    items = [] if named else pile.within_reach(table, actor_of(context, options))
    items += [item for each in named or fallen for item in pile.loot_of(table, each)]
    return [*_amounts(items), *([ALL] if items else [])]


def _fallen(context: PlayContext, options: Any) -> list[AnyCreature]:
    return pile.helpless_near(context.table, actor_of(context, options))


async def _on_sale(context: PlayContext, options: Any) -> list[str]:
    return [offer.name for offer in trade.on_sale(context.table, await shopping.listed(context))]


def _saleable(context: PlayContext, options: Any) -> list[str]:
    items = carried(actor_of(context, options).items)
    has_treasure = any(money.worth_of(item.name) for item in items)
    goods = (item for item in items if not money.value_of(item.name))
    return [*[trade.TREASURE] * has_treasure, *_amounts(goods)]


OnSale = Transform[str, Suggest(_on_sale, listed=True)]
Saleable = Transform[str, Suggest(_saleable, listed=True)]
ActorOrPile = Transform[str, Suggest(lambda ctx, o: [*actors(ctx, o), PILE], listed=True)]
Fallen = Transform[str, Suggest(lambda ctx, o: [each.name for each in _fallen(ctx, o)])]
LooseItems = Transform[str, Suggest(_loose, listed=True)]
OwnItems = Transform[str, Suggest(lambda ctx, o: [t.name for t in _own(ctx, o)], listed=True)]
OwnAmounts = Transform[str, Suggest(lambda ctx, o: [*_amounts(_own(ctx, o))], listed=True)]
