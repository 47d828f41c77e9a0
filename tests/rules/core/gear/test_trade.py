"""Paying, price lists, buying and selling."""

import random
from contextlib import suppress

import pytest

from tests.support.scripted_table import ScriptedTable
from turnkeeper_rules.catalog import RULESETS
from turnkeeper_rules.core.gear import item_lists, money, price_lists, purse, trade, verbs
from turnkeeper_rules.core.gear.item_lists import Traits
from turnkeeper_rules.core.gear.offers import Offer
from turnkeeper_rules.core.model.events import PLAYERS
from turnkeeper_rules.refusal import Refused


class Town:
    def __init__(self, items, prices="", game="dummies"):
        rules = RULESETS[game]
        self.play = ScriptedTable(rules)
        self.table = self.play.table
        self.offers = price_lists.parse(rules.gear, prices)
        price_lists.by_key(rules.gear, self.offers)
        self.add("Ada", items)

    def add(self, name, items):
        self.play.create(name, next(iter(self.table.rules.examples.values())))
        self.table.set_items(self.play[name], ())
        verbs.add(self.table, self.play[name], item_lists.parse(items), Traits())

    def do(self, verb, text):
        with self.table.attempt():
            verb(self.table, self.play["Ada"], item_lists.parse(text), self.offers)

    def items(self, name="Ada"):
        return {item.name: item.count for item in self.play[name].items}

    @property
    def wealth(self):
        return purse.total(self.table, [self.play["Ada"]])


@pytest.mark.parametrize(
    ("coins", "amount", "left"),
    [
        ("10 gp, 30 sp", "2 gp 5 sp", {"gp": 8, "sp": 25}),
        ("2 pp", "1 gp 3 cp", {"pp": 1, "coins": 8, "sp": 9, "cp": 7}),
        ("3 gold, 120 silver pieces", "14.95", {"cp": 5}),
        ("1 ep, 9 wooden coins", "2 sp", {"wooden coins": 9, "sp": 3}),
    ],
)
def test_paying_gives_change(coins, amount, left):
    town = Town(coins)
    assert purse.pay(town.table, [town.play["Ada"]], money.read(amount))
    assert town.items() == left


def test_a_party_pays_from_its_richest_or_not_at_all():
    town = Town("3 coins")
    town.add("Bo", "5 coins")
    party = [town.play["Ada"], town.play["Bo"]]
    assert not purse.pay(town.table, party, 801)
    assert purse.pay(town.table, party, 600)
    assert (town.items(), town.items("Bo")) == ({"coins": 2}, {})


def test_a_price_list_as_people_type_it():
    typed = "sword 10, 7 rations 5; rope (50 ft): 5 sp\nbow - 1,000, lamp (1 gp 2 cp), oil for 0.5"
    assert Town("1 gp", typed).offers == [
        Offer("sword", 1000),
        Offer("rations", 500, 7),
        Offer("rope (50 ft)", 50),
        Offer("bow", 100_000),
        Offer("lamp", 102),
        Offer("oil", 50),
    ]


@pytest.mark.parametrize(
    ("game", "prices", "reason"),
    [
        ("dummies", "sword", "has no price"),
        ("dummies", "ruby worth 200", "has no price"),
        ("dummies", "sword 10 bow 5", "Put commas"),
        ("dummies", "sword and shield 1", "several items"),
        ("dummies", "100 gold 1", "is money"),
        ("dummies", "2 rubies worth 200 300", "more than it costs"),
        ("dummies", "torch 9, 10 torches 1", "listed twice"),
        ("dummies", "chest 9, chest weighing 2 1", "listed twice"),
        ("d20", "Wand of Web 900, Wand of Web (1 charge) 5", "listed twice"),
        ("dummies", "sword 2000000", "up to 1,000,000"),
    ],
)
def test_a_bad_price_list_is_refused(game, prices, reason):
    with pytest.raises(Refused, match=reason):
        Town("1 gp", prices, game)


@pytest.mark.parametrize("game", RULESETS)
def test_no_trading_makes_money(game):
    prices = "long sword 1, 7 rations 5, 20 arrows 3 cp, 3 flasks of oil 1 sp, gem worth 2 gp 2 gp"
    names = ("long sword", "rations", "arrows", "flasks of oil", "gem")
    town, chance = Town("2 pp, 30 gp, 7 sp", prices, game), random.Random(0)
    start, sold = town.wealth, 0
    for _ in range(40):
        name, count = chance.choice(names), chance.randint(1, 4)
        before = town.wealth
        with suppress(Refused):
            town.do(trade.buy, f"{count} {name}")
            while count:
                part = chance.randint(1, count)
                town.do(trade.sell, f"{part} {name}")
                count, sold = count - part, sold + part
        assert town.wealth <= before
    assert sold > 20
    assert town.wealth < start


def test_the_games_own_prices_hold_until_there_is_a_list():
    town = Town("20 gp", game="d20")
    town.do(trade.buy, "long sword, arrows, arrow")
    assert town.items() == {"gp": 3, "sp": 9, "cp": 5, "Longsword": 1, "Arrow": 21}
    town.offers = price_lists.parse(town.table.rules.gear, "dagger")
    with pytest.raises(Refused, match="no item in the shop"):
        town.do(trade.buy, "club")
    town.do(trade.sell, "longsword")
    town.do(trade.buy, "dagger")
    assert town.wealth == 395 + 750 - 200


def test_what_is_too_heavy_to_carry_is_stored_and_can_be_spent():
    town = Town("2 rubies worth 2,000 coins each, idol (worth 5 sp), rope", "horse 3000")
    town.do(trade.sell, "treasure")
    assert town.wealth == 400_050
    assert [item.name for item in town.play["Ada"].items if not item.stored] == ["rope"]
    town.do(trade.buy, "horse")
    assert town.wealth == 100_050


@pytest.mark.parametrize(
    ("verb", "text", "reason"),
    [
        (trade.buy, "2 swords", "costs 20 coins, and Ada has 12 coins"),
        (trade.sell, "rope", "no price for rope"),
        (trade.sell, "coins", "Money is not sold"),
        (trade.sell, "all", "Name what to sell"),
        (trade.sell, "star", "pays up to"),
    ],
)
def test_a_trade_is_refused(verb, text, reason):
    with pytest.raises(Refused, match=reason):
        Town("12 coins, rope, star worth 999999999", "sword 10").do(verb, text)


def test_treasure_cannot_hide_at_the_end_of_a_long_list():
    town = Town(", ".join([*(f"key {n}" for n in range(60)), "ruby worth 900"]), game="dance")
    assert "ruby worth 900" in "".join(PLAYERS.describe(town.table.events))
