"""What is the same about gear in every game."""

import pytest

from tests.support.scripted_table import ScriptedTable
from turnkeeper_rules.catalog import RULESETS
from turnkeeper_rules.core import limits
from turnkeeper_rules.core.combat import conditions, fights
from turnkeeper_rules.core.gear import pile, verbs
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
        self.do(getattr(verbs, verb), self[name], parse(text), *more)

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
    assert (game.has("Ada"), game.has("Bo")) == (["rations"], ["rations ×2"])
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
    assert game.has("Ada") == ["ropes"]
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
