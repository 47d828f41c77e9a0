"""Paying with coins of any metal, and giving change. Every amount is in copper pieces."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from turnkeeper_rules.core import limits
from turnkeeper_rules.core.model.state import AnyCreature
from turnkeeper_rules.core.model.table import AnyTable

from . import money
from .item_lists import ItemRequest, Traits
from .stacks import split, stack


def total(table: AnyTable, creatures: Sequence[AnyCreature]) -> int:
    """Return what these creatures can spend: coins carried, or stored where they are."""
    return sum(value * item.count for one in creatures for value, item in _coins(table, one))


def pay(table: AnyTable, payers: Sequence[AnyCreature], amount: int) -> bool:
    """Take an amount from these creatures, the richest first. If they lack it, take nothing."""
    if total(table, payers) < amount:
        return False
    for payer in sorted(payers, key=lambda one: total(table, [one]), reverse=True):
        share = min(amount, total(table, [payer]))
        _spend(table, payer, share)
        amount -= share
    return True


def earn(table: AnyTable, creature: AnyCreature, amount: int, *, stored: bool = False) -> None:
    """Give a creature an amount in gold, silver and copper, under the names it has for them."""
    gear = table.rules.require_gear()
    names = {money.GOLD: gear.coin, money.SILVER: "sp", money.COPPER: "cp"}
    own = {value: item.name for value, item in _coins(table, creature) if item.count > 1}
    for value, name in names.items():
        count, amount = divmod(amount, value)
        for given in range(0, count, limits.AMOUNT):
            request = ItemRequest(own.get(value, name), min(count - given, limits.AMOUNT))
            coins = gear.make(request, Traits())
            if stored:
                coins = replace(coins, stored=True, place=gear.place_of(creature))
            table.set_items(creature, stack(table.current(creature).items, coins))


def worded(table: AnyTable, amount: int) -> str:
    """Word an amount in the game's money: `12 gp 5 sp`, or `12 coins`."""
    return money.worded(amount, table.rules.require_gear().coin)


def _spend(table: AnyTable, creature: AnyCreature, owed: int) -> None:
    """Pay in the largest coins that fit, and break the smallest that is left for the rest."""
    for value, item in _coins(table, creature):
        count = min(item.count, owed // value)
        _remove(table, creature, item, count)
        owed -= count * value
    if owed:
        value, item = _coins(table, creature)[-1]
        _remove(table, creature, item, 1)
        earn(table, creature, value - owed, stored=item.stored)


def _remove(table: AnyTable, creature: AnyCreature, item: Any, count: int) -> None:
    if count:
        table.set_items(creature, split(table.current(creature).items, item, count)[0])


def _coins(table: AnyTable, creature: AnyCreature) -> list[tuple[int, Any]]:
    """Return the value of a coin and its stack, for all that can be spent, largest first."""
    creature = table.current(creature)
    place = table.rules.require_gear().place_of(creature)
    at_hand = (item for item in creature.items if not item.stored or item.place == place)
    valued = [(value, item) for item in at_hand if (value := money.value_of(item.name))]
    return sorted(valued, key=lambda pair: (-pair[0], pair[1].stored))
