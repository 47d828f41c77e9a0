"""What is the same about gear in every game."""

import pytest

from tests.support.scripted_table import ScriptedTable
from turnkeeper_rules.catalog import RULESETS
from turnkeeper_rules.core import limits
from turnkeeper_rules.core.combat import conditions, fights
from turnkeeper_rules.core.gear import loot, pile, shares, verbs
from turnkeeper_rules.core.gear.item_lists import Traits, parse
from turnkeeper_rules.core.model.events import PLAYERS
from turnkeeper_rules.core.model.table import Controller
from turnkeeper_rules.refusal import Refused


class GearTable(ScriptedTable):
    def __init__(self, rules):
        super().__init__(rules, lambda sides: 1)
        self.gear, self.stats = rules.gear, next(iter(rules.examples.values()))
        for name in ("Ada", "Bo"):
            self.table.set_items(self.create(name, self.stats), ())

    def item(self, verb, name, text, *more):
        more = (Traits(),) if verb == "add" else more
        requests = parse(text) if verb == "add" else verbs.read_existing(self.table, text)
        self.do(getattr(verbs, verb), self[name], requests, *more)

    def has(self, name):
        return sorted(self.gear.label(item) for item in self[name].items if not item.stored)

    def fight(self):
        self.foe("Foe", self.stats)
        self.table.set_items(self["Foe"], ())
        self.do(fights.join, self["Ada"])
        self.begin()


@pytest.fixture(params=RULESETS)
def game(request):
    return GearTable(RULESETS[request.param])


with_weapons = pytest.mark.parametrize("game", ["dance", "dummies"], indirect=True)


def test_like_stacks_on_like_and_use_spends_one(game):
    game.item("add", "Ada", "2 peaches, rope, Peach")
    game.item("use", "Ada", "peach")
    assert game.has("Ada") == ["peaches ×2", "rope"]


def test_dropping_taking_and_giving(game):
    game.item("add", "Ada", "5 rations")
    game.item("drop", "Ada", "rations")
    game.item("take", "Bo", "3 rations")
    game.item("give", "Bo", "1 ration", game["Ada"])
    assert (game.has("Ada"), game.has("Bo")) == (["ration"], ["rations ×2"])
    with pytest.raises(Refused, match="only 2 of rations"):
        game.item("take", "Bo", "3 rations")


def test_a_count_is_made_up_from_the_spares_and_then_the_hand(game):
    game.item("add", "Ada", "3 swords")
    game.item("drop", "Ada", "3 swords")
    assert game.has("Ada") == []


@with_weapons
def test_one_weapon_is_parted_with_by_its_name_and_all_by_the_plural(game):
    game.item("add", "Ada", "3 swords")
    game.item("give", "Ada", "sword", game["Bo"])
    assert [item.count for item in game["Bo"].items] == [1]
    game.item("drop", "Ada", "swords")
    assert (game.has("Ada"), game.table.pile[0].count) == ([], 2)


@with_weapons
def test_one_weapon_is_taken_unless_more_are_asked_for(game):
    game.item("add", "Ada", "4 swords")
    game.item("drop", "Ada", "4 swords")
    game.item("take", "Bo", "sword")
    assert game.table.pile[0].count == 3
    game.item("take", "Bo", "swords")
    assert game.table.pile == ()


def test_storage_is_ones_own_and_out_of_reach_in_a_fight(game):
    game.item("add", "Ada", "2 ropes")
    game.item("store", "Ada", "ropes")
    game.item("take", "Ada", "1 rope")
    assert game.has("Ada") == ["rope"]
    assert pile.within_reach(game.table, game["Bo"]) == []
    game.fight()
    assert pile.within_reach(game.table, game["Ada"]) == []


def test_only_the_gm_conjures_gear_in_a_fight(game):
    game.fight()
    with pytest.raises(Refused, match="conjured"):
        game.item("add", "Ada", "rope")


def test_a_foes_gear_is_secret_until_it_falls(game):
    game.fight()
    game.table.controller = Controller.GM
    game.item("add", "Foe", "30 coins")
    assert (game.told(PLAYERS), pile.within_reach(game.table, game["Ada"])) == ("", [])
    game.do(conditions.kill, game["Foe"])
    game.item("take", "Ada", "10 coins")
    assert (game.has("Ada"), game.table.pile[0].count) == (["coins ×10"], 20)


@with_weapons
def test_raising_the_count_of_a_weapon_in_hand_makes_spares(game):
    game.item("add", "Ada", "sword")
    game.do(verbs.edit, game["Ada"], "sword", Traits(), 3)
    assert [(item.count, item.equipped) for item in game["Ada"].items] == [(1, True), (2, False)]


def test_there_is_a_limit_to_different_items(game):
    game.item("add", "Ada", ", ".join(f"no. {n} coin" for n in range(limits.ITEMS_CARRIED)))
    with pytest.raises(Refused, match="different items"):
        game.item("add", "Ada", "last coin")


@pytest.mark.parametrize(
    ("owned", "typed", "count"),
    [
        ("4 torches", "torch", 1),
        ("torch x4", "a torch", 1),
        ("4 torches", "tor", 1),
        ("torch x4", "torches", 4),
        ("torch x4", "all torch", 4),
        ("4 torches", "all of my torches", 4),
        ("4 torches", "all", 4),
        ("2 ropes", "both ropes", 2),
        ("3 potions of healing", "potion of healing", 1),
        ("potion of healing x3", "potions", 3),
        ("3 pairs of boots", "pair of boots", 1),
        ("3 oil", "oil", 1),
        ("3 oil", "all the oil", 3),
        ("3 sheep", "sheep", 1),
        ("3 teeth", "teeth", 3),
        ("30 gold", "gold", 30),
        ("30 pp", "pp", 30),
        ("30 gp", "a gp", 1),
        ("30 coins", "coin", 1),
        ("3 all seeing eyes", "all seeing eye", 1),
    ],
)
def test_a_name_means_one_of_a_stack_and_its_plural_all(game, owned, typed, count):
    game.item("add", "Ada", owned)
    before = game["Ada"]
    game.item("give", "Ada", typed, game["Bo"])
    assert sum(item.count for item in game["Bo"].items) == count
    game.table.put(before)
    game.item("store", "Ada", typed)
    assert sum(item.count for item in game["Ada"].items if item.stored) == count
    game.table.put(before)
    game.item("drop", "Ada", typed)
    assert sum(item.count for item in game.table.pile) == count
    game.table.pile = before.items
    game.table.set_items(game["Bo"], ())
    game.do(loot.take, game["Bo"], verbs.read_existing(game.table, typed))
    assert sum(item.count for item in game["Bo"].items) == count


def test_one_of_a_stack_is_called_by_its_singular(game):
    game.item("add", "Ada", "4 flasks of ink")
    game.item("give", "Ada", "flask", game["Bo"])
    assert game.told().startswith("Ada gives flask of ink to Bo.")


def test_only_the_word_all_uses_up_a_whole_stack(game):
    game.item("add", "Ada", "4 peaches")
    game.item("use", "Ada", "peaches")
    assert game.has("Ada") == ["peaches ×3"]
    game.item("use", "Ada", "all peaches")
    assert game.has("Ada") == []


def test_a_singular_shared_with_the_party_is_one_a_head(game):
    game.item("add", "Ada", "6 peaches")
    game.do(shares.split, game["Ada"], parse("peach"))
    assert (game.has("Ada"), game.has("Bo")) == (["peaches ×5"], ["peach"])


def test_a_mule_has_no_share_and_a_porter_has(game):
    for name in ("Pack Mule 2", "Mule Driver"):
        game.table.set_items(game.create(name, game.stats, player=None), ())
    game.item("add", "Ada", "30 coins")
    game.do(shares.split, game["Ada"], parse("coins"))
    assert "among Ada, Bo and Mule Driver: coins ×10 each" in game.told()
    assert game.has("Pack Mule 2") == []


@with_weapons
@pytest.mark.parametrize("route", ["add", "give", "take", "take all"])
def test_what_is_in_hand_stays_there(game, route):
    game.item("add", "Ada", "greatsword")
    assert "greatsword" in game.told().splitlines()[1]
    game.item("add", "Ada" if route == "add" else "Bo", "dagger, shield")
    if route == "give":
        game.item("give", "Bo", "dagger, shield", game["Ada"])
    elif route != "add":
        game.item("drop", "Bo", "dagger, shield")
        game.do(loot.take, game["Ada"], parse("all" if route == "take all" else "dagger, shield"))
    assert game.has("Ada") == ["dagger", "greatsword", "shield"]
    assert [item.name for item in game["Ada"].items if item.equipped] == ["greatsword"]


@pytest.mark.parametrize(
    "name",
    [
        "silver plate",
        "plate of stew",
        "plate (gold)",
        "6 plates",
        "bolt of cloth",
        "door bolt",
        "nuts and bolts",
        "shot of whisky",
        "tree sap",
        "scrap leather",
        "battle standard",
        "toy sword",
        "fiddle bow",
        "butter knife",
        "stick of incense",
        "map to the lost sword",
        "amulet shaped like an axe",
        "book on armor",
        "cloth-of-gold",
        "50 gp gem",
        "gem worth 50 gp",
    ],
)
def test_an_everyday_thing_that_shares_a_word_with_arms_or_coins_is_plain_gear(game, name):
    game.item("add", "Ada", name)
    assert [item.kind for item in game["Ada"].items] == ["gear"]


def test_a_metal_means_the_whole_stack_only_if_it_finds_money(game):
    game.item("add", "Ada", "3 silver rings, 9 gold")
    game.item("give", "Ada", "silver, gold", game["Bo"])
    assert game.has("Bo") == ["gold ×9", "silver ring"]


@pytest.mark.parametrize(
    ("several", "one"), [("daggers", "dagger"), ("vials of ink", "vial of ink")]
)
def test_each_of_two_is_named_in_the_singular(game, several, one):
    game.item("add", "Ada", f"2 {several}")
    game.item("give", "Ada", one, game["Bo"])
    assert (game.has("Ada"), game.has("Bo"), several in game.told()) == ([one], [one], False)
    game.item("use", "Ada", one)
    assert f"uses up {one}" in game.told()
