from collections import Counter

import pytest

from tests.support.scripted_dummies import RULES, as_traits, duel
from turnkeeper_rules.core.gear.item_lists import ItemRequest
from turnkeeper_rules.core.gear.verbs import GearHandled
from turnkeeper_rules.refusal import Refused, Unclear


def gained(text):
    game = duel("")
    game.add("Ada", text)
    return game


@pytest.mark.parametrize(
    ("text", "counts"),
    [
        ("cap, cape", {"cap": 1, "cape": 1}),
        ("bow with 20 arrows", {"bow": 1, "arrows": 20}),
        ("bow with a quiver of twenty arrows", {"bow": 1, "arrows": 20}),
        ("bow with arrows x20", {"bow": 1, "arrows": 20}),
        ("bow (20 arrows)", {"bow": 1, "arrows": 20}),
        ("crossbow + 5 bolts", {"crossbow": 1, "bolts": 5}),
        ("backpack with 3 torches", {"backpack": 1, "torches": 3}),
        ("rope and torch", {"rope": 1, "torch": 1}),
        ("3 torches and rope", {"torches": 3, "rope": 1}),
        ("cloak and dagger and shield", {"cloak": 1, "dagger": 1, "shield": 1}),
        ("gold 30", {"gold": 30}),
        ("sling with 10 stones", {"sling": 1, "sling stones": 10}),
        ("sling with 10 bullets", {"sling": 1, "sling bullets": 10}),
        ("2 bows with 20 arrows each", {"bow": 2, "arrows": 40}),
        ("2 bows and 20 arrows each", {"bow": 2, "arrows": 40}),
        ("2 pouches with 10 gp each", {"gp": 20}),
        ("5 arrows in a quiver", {"arrows": 5}),
        ("a score of arrows", {"arrows": 20}),
        ("torches - 3", {"torches": 3}),
        ("1. sword 2. shield", {"sword": 1, "shield": 1}),
        ("18k gold earrings", {"18k gold earrings": 1}),
        ("backpack containing 3 torches", {"backpack": 1, "torches": 3}),
        ("3 days of food and water", {"food": 3, "water": 3}),
    ],
)
def test_what_a_list_gives(text, counts):
    totals: Counter[str] = Counter()
    for item in gained(text)["Ada"].items:  # A held weapon is listed apart from its spares.
        totals[item.name] += item.count
    assert totals == counts


@pytest.mark.parametrize(
    ("name", "kind"),
    [
        ("chainmail armor", "medium armor"),
        ("Scale Mail Armour", "medium armor"),
        ("leather armour", "light armor"),
        ("studded leather", "light armor"),
        ("suit of plate mail armor", "heavy armor"),
        ("splint armor", "heavy armor"),
        ("cross bow", "advanced"),
        ("masterwork plate", "heavy armor"),
        ("+1 plate of etherealness", "heavy armor"),
        ("coat of mail", "medium armor"),
        ("silver bolt", "advanced ammo"),
        ("sword named Sting", "standard"),
        ("morning star", "standard"),
        ("2 handed sword", "big"),
        ("sword + 1", "standard"),
        ("sword with a few notches", "standard"),
        ("bow (25 gp)", "traditional"),
        ("leather and iron shield", "shield"),
        ("scroll of mage armor", "consumable"),
        ("gem worth 50 gp", "gear"),
        ("wand with 3 charges", "gear"),
        ("wand (0 charges)", "gear"),
        ("gold and silver ring", "gear"),
    ],
)
def test_a_name_that_is_one_item(name, kind):
    assert [(item.name, item.kind) for item in gained(name)["Ada"].items] == [(name, kind)]


@pytest.mark.parametrize(
    ("text", "note"),
    [
        ("a week of rations", "“a week of rations” counts as 7, one for each day."),
        ("bow and arrows", "“arrows” had no number, so it counts as 1."),
        ("rope and lantern", "“rope and lantern” is one item. For several, put commas between"),
    ],
)
def test_what_is_assumed_is_said(text, note):
    [said] = gained(text).last(GearHandled).notes
    assert said.startswith(note)


def test_a_plain_list_needs_no_note():
    assert gained("flint and steel, boots, three torches").last(GearHandled).notes == ()


@pytest.mark.parametrize(
    ("text", "typed", "reading"),
    [
        ("sword, Rusty Armour", "Rusty Armour", "Rusty medium armor"),
        ("sword, 20 ammo", "20 ammo", "20 bolts"),
        ("sword, 2-3 torches", "2-3 torches", "3 torches"),
        ("bow with a few arrows", "a few arrows", "3 arrows"),
    ],
)
def test_a_vague_name_is_asked_about(text, typed, reading):
    with pytest.raises(Unclear) as asked:
        gained(text)
    assert (asked.value.typed, asked.value.readings[1]) == (typed, reading)
    assert len(gained(text.replace(typed, reading))["Ada"].items) == 2


def test_a_kind_settles_a_vague_name():
    assert RULES.gear.make(ItemRequest("horse armor"), as_traits("gear")).kind == "gear"


def test_a_list_longer_than_a_sheet_holds_is_refused():
    with pytest.raises(Refused, match="101 items"):
        gained("coin, " * 101)


@pytest.mark.parametrize(
    "coins", ["pp", "ep", "g.p.", "platinum", "electrum pieces", "pieces of eight", "ducats"]
)
def test_fifty_of_any_coin_weigh_one(coins):
    assert gained(f"50 {coins}").load("Ada") == 1


def test_a_pack_that_is_too_heavy_is_refused_with_its_weights():
    with pytest.raises(Refused, match="from 0 to 15") as refusal:
        gained("120 coins, 25 arrows, bow, 4 rations, plate")
    weights = "plate (6), rations ×4 (4), coins ×120 (3), bow (1) and arrows ×25 (1)."
    assert f"By weight: {weights}" in str(refusal.value)


def test_a_shield_comes_before_a_second_weapon_but_puts_none_away():
    assert gained("sword, dagger, shield").in_hand("Ada") == ["shield", "sword"]
    game = gained("sword, dagger")
    game.add("Ada", "shield")
    assert game.in_hand("Ada") == ["dagger", "sword"]
