import pytest

from tests.support.scripted_dummies import (
    FAIL,
    PASS,
    RULES,
    ScriptedDummies,
    always,
    as_traits,
    duel,
)
from turnkeeper_rules.core.combat import actions, conditions, fights
from turnkeeper_rules.core.gear import item_lists
from turnkeeper_rules.core.gear.item_lists import ItemRequest
from turnkeeper_rules.core.interface.values import Heal
from turnkeeper_rules.games.dummies.combat import movement
from turnkeeper_rules.games.dummies.gear import armor, load
from turnkeeper_rules.refusal import Refused


def carrying(text, stats=""):
    game = duel(stats, "weapon sword, injuries 3", always(1))
    game.add("Ada", text)
    return game


@pytest.mark.parametrize(
    ("text", "weight"),
    [
        ("sword, 5 rations, 30 coins", 7),
        ("dagger", 1),
        ("greatsword", 3),
        ("shield", 2),
        ("50 coins", 1),
        ("51 coins", 2),
        ("25 gold pieces, 25 silver", 1),
        ("bow", 1),
        ("bow, 10 arrows", 1),
        ("bow, 11 arrows", 2),
        ("bow, 25 arrows", 2),
        ("bow, 26 arrows", 3),
        ("15 arrows", 1),
        ("16 arrows", 2),
        ("crossbow", 1),
        ("crossbow, 1 bolt", 2),
        ("crossbow, 5 bolts", 2),
        ("crossbow, 6 bolts", 3),
        ("pistol, 2 shots", 3),
        ("leather armor", 0),
        ("2 leather armor", 1),
        ("leather armor, chain mail", 3),
        ("plate", 6),
        ("10 iron spikes", 1),
        ("11 iron spikes", 2),
        ("corpse", 9),
        ("2 idols weighing 4", 8),
    ],
)
def test_what_things_weigh(text, weight):
    assert carrying(text).load("Ada") == weight


@pytest.mark.parametrize(("kind", "weight"), [("traditional", 1), ("advanced", 2), ("firearm", 2)])
def test_the_weapon_stat_brings_shots(kind, weight):
    assert duel(f"weapon {kind}").load("Ada") == weight


@pytest.mark.parametrize(
    ("weight", "actions", "difficulty"),
    [(0, 3, 0), (3, 3, 0), (4, 2, 0), (6, 2, 0), (7, 2, 1), (9, 2, 1), (10, 1, 1), (12, 1, 1)],
)
def test_both_sides_of_every_band_of_load(weight, actions, difficulty):
    ada = carrying(f"sack weighing {weight}")["Ada"]
    assert (RULES.actions_per_turn(ada), load.difficulty(ada)) == (actions, difficulty)


def test_more_than_twelve_is_refused_with_the_numbers():
    game = carrying("12 rations")
    with pytest.raises(Refused, match=r"from 12 to 13, and 12 is the most.*/drag start"):
        game.add("Ada", "1 coin")
    with pytest.raises(Refused, match="from 12 to 13"):
        game.set_item("Ada", "rations", count=13)


@pytest.mark.parametrize(
    ("name", "traits", "kind", "durability"),
    [
        ("Rusty Longsword", {}, "standard", 2),
        ("two-handed sword", {}, "big", 2),
        ("crossbow bolts", {}, "advanced ammo", 0),
        ("potion of healing", {}, "consumable", 0),
        ("sword of the bow", {}, "standard", 2),
        ("Leather Armour", {}, "light armor", 2),
        ("sling", {}, "traditional", 0),
        ("shield", {}, "shield", 0),
        ("masterwork steel shield", {}, "shield", 3),
        ("vial", {"material": "glass", "quality": "cheap"}, "gear", -2),
        ("Thorn", {"kind": "medium weapon"}, "standard", 2),
        ("Thorn", {"kind": "heavy weapon"}, "big", 2),
        ("hauberk", {"kind": "armor"}, "medium armor", 2),
    ],
)
def test_names_and_traits(name, traits, kind, durability):
    item = RULES.gear.make(ItemRequest(name), as_traits(**traits))
    assert (item.kind, item.durability) == (kind, durability)


@pytest.mark.parametrize(
    ("traits", "message"),
    [
        ({"kind": "medium"}, "medium weapon or medium armor"),
        ({"kind": "heavy"}, "heavy weapon or heavy armor"),
        ({"kind": "d6"}, "no kind of item"),
        ({"kind": "bundle of 0"}, "from 1"),
        ({"weight": -1}, "from 0"),
        ({"material": "cheese"}, "no material"),
    ],
)
def test_unclear_traits_are_refused(traits, message):
    with pytest.raises(Refused, match=message):
        RULES.gear.make(ItemRequest("Thorn"), as_traits(**traits))


def test_part_of_a_bundle_rounds_up():
    game = duel("")
    game.add("Ada", "7 torches", kind="bundle of 6")
    assert game.load("Ada") == 2
    game.item("use", "Ada", "torch")
    assert game.load("Ada") == 1


@pytest.mark.parametrize(
    ("text", "held"),
    [
        ("sword, shield, bow", ["shield", "sword"]),
        ("sword, dagger, shield", ["shield", "sword"]),
        ("bow, sword, shield", ["bow"]),
        ("2 shields, pistol", ["pistol", "shield"]),
    ],
)
def test_new_arms_go_into_free_hands(text, held):
    assert carrying(text).in_hand("Ada") == held


def test_a_two_handed_weapon_empties_both_hands():
    game = carrying("sword, shield, bow")
    game.item("equip", "Ada", "bow")
    assert game.in_hand("Ada") == ["bow"]


def test_armor_takes_ten_minutes_each_way():
    game = carrying("chainmail")
    with pytest.raises(Refused, match="/item stow"):
        game.item("drop", "Ada", "chainmail")
    for verb, before, after in [("stow", 0, 3), ("equip", 3, 0)]:
        game.item(verb, "Ada", "chainmail")
        game.wait(9)
        assert game.load("Ada") == before
        game.wait(1)
        assert game.load("Ada") == after


def test_heavy_armor_goes_a_step_at_a_time_with_one_assistant():
    game = carrying("plate")
    with pytest.raises(Refused, match="alone"):
        game.item("equip", "Ada", "plate")
    steps = []
    for verb, assistants, waits in [("equip", 1, 3), ("stow", 1, 3), ("equip", 2, 1)]:
        game.item(verb, "Ada", "plate", assistants)
        for _ in range(waits):
            game.wait(10)
            steps.append(armor.worn(game["Ada"]))
    assert steps == [1, 2, 3, 2, 1, 0, 3]


def test_armor_too_heavy_to_carry_is_left_on_the_ground():
    game = carrying("chainmail, 10 rations")
    game.item("stow", "Ada", "chainmail")
    game.wait(10)
    assert (game.load("Ada"), [item.name for item in game.table.pile]) == (10, ["chainmail"])


def test_actions_left_follow_the_load_and_armor_stays_on_in_a_fight():
    game = carrying("leather armor, 10 rations")
    game.foe("Rat", "")
    game.do(fights.join, game["Ada"])
    game.begin()
    with pytest.raises(Refused, match="not in a fight"):
        game.item("stow", "Ada", "leather")
    assert game.up == {"Ada": 1}
    game.item("drop", "Ada", "7 rations")
    assert game.up == {"Ada": 2}


def test_what_is_stored_weighs_nothing():
    game = carrying("12 rations")
    game.item("store", "Ada", "9 rations")
    assert game.load("Ada") == 3
    game.item("take", "Ada", "2 rations")
    assert game.load("Ada") == 5


def test_strain_checks_the_one_in_hand_and_a_broken_one_can_be_named():
    game = duel("")
    game.add("Ada", "3 shields")
    game.item("strain", "Ada", "shield", faces=[FAIL])
    game.item("strain", "Ada", "shield", faces=[PASS])
    game.item("drop", "Ada", "broken shield")
    assert sorted(item.wear for item in game["Ada"].items) == [0, 1]
    assert [item.broken for item in game.table.pile] == [True]


def drag(game, text):
    game.do(movement.start_dragging, game["Ada"], item_lists.parse(text))


def stop(game, text=None):
    game.do(movement.stop_dragging, game["Ada"], item_lists.parse(text) if text else ())


def test_up_to_twenty_four_can_be_dragged():
    game = carrying("12 rations")
    with pytest.raises(Refused, match="from 12 to 25, and 24"):
        drag(game, "chest weighing 13")
    drag(game, "600 coins")
    assert (game.load("Ada"), RULES.actions_per_turn(game["Ada"])) == (24, 1)
    with pytest.raises(Refused, match="weighing 1 more"):
        stop(game, "550 coins")
    stop(game, "300 coins, 6 rations")
    assert (game.load("Ada"), game["Ada"].sheet.dragging) == (12, False)


def test_a_body_weighs_nine_and_its_load_and_is_set_down_as_itself():
    game = carrying("5 rations")
    drag(game, "bo")
    assert game.load("Ada") == 15
    game.add("Bo", "rope")
    assert game.load("Ada") == 16
    stop(game)
    assert (game.load("Ada"), game.table.pile) == (5, ())


def test_a_body_that_wakes_is_let_go():
    game = carrying("5 rations")
    drag(game, "Bo")
    game.do(actions.heal, None, game["Bo"], Heal())
    assert (game.load("Ada"), game["Ada"].sheet.dragging) == (5, False)
    with pytest.raises(Refused, match="Only the fallen"):
        drag(game, "Bo")


def test_a_light_body_can_be_carried():
    game = carrying("2 rations")
    game.item("take", "Ada", "Bo")
    assert (game.load("Ada"), game["Ada"].sheet.dragging) == (12, False)


def test_a_slip_of_the_pen_is_not_dragged():
    with pytest.raises(Refused, match="Nothing here is called"):
        drag(carrying("rope"), "Bbo")


def test_whoever_drags_is_unaware_and_can_only_move():
    game = ScriptedDummies(always(1)).as_gm()
    game.join("Ada", "weapon sword, shield wood")
    game.foe("Bandit", "weapon sword")
    game.begin()
    drag(game, "sack weighing 1")
    with pytest.raises(Refused, match="can only /move"):
        game.attack("Ada", "Bandit")
    game.do(movement.move, game["Ada"])
    assert "moves 10 ft" in game.told()
    game.attack("Bandit", "Ada")
    assert game.harm("Ada") == (3, 0)


def test_a_dragged_dead_foe_is_a_bare_body_once_the_fight_ends():
    game = ScriptedDummies(always(1))
    game.join("Ada", "")
    game.do(conditions.kill, game.create("Bandit", "weapon sword", "foes"))
    game.do(fights.join, game["Bandit"])
    game.begin()
    drag(game, "Bandit")
    assert game.load("Ada") == 10
    game.do(fights.end)
    assert game.load("Ada") == 9
    stop(game)
    assert [item.name for item in game.table.pile] == ["sword", "Bandit"]


@pytest.mark.parametrize(
    ("text", "items"),
    [
        ("sword and shield", ["shield (weight 2)", "sword (standard weapon)"]),
        ("axe of fire and ice", ["axe of fire and ice (standard weapon)"]),
        ("black and white shield", ["black and white shield (weight 2)"]),
        ("iron rations", ["iron rations (consumable)"]),
    ],
)
def test_a_list_in_plain_words(text, items):
    assert sorted(map(RULES.gear.describe, carrying(text)["Ada"].items)) == items


def test_a_kind_finds_the_only_item_of_it():
    game = carrying("chainmail, sword, dagger")
    game.item("stow", "Ada", "armor")
    assert game.thing("Ada", "chainmail").chore.task == "taking off"
    with pytest.raises(Refused, match="called “weapon”"):
        game.item("drop", "Ada", "weapon")


def test_all_of_a_name_is_dropped_however_worn_but_the_broken_go_alone():
    game = duel("")
    game.add("Ada", "4 ropes")
    game.item("strain", "Ada", "rope", faces=[FAIL])
    game.item("strain", "Ada", "rope", faces=[PASS])
    game.item("drop", "Ada", "broken ropes")
    assert game.load("Ada") == 3
    game.item("drop", "Ada", "ropes")
    assert game.load("Ada") == 0


@pytest.mark.parametrize(
    ("stats", "kinds"),
    [
        ("weapon longsword, armor leather", ["light armor", "standard"]),
        ("weapon musket, armor plate", ["firearm", "heavy armor"]),
        ("weapon small weapon, armor medium armor", ["medium armor", "small"]),
    ],
)
def test_the_shortcuts_know_everyday_names(stats, kinds):
    assert sorted(item.kind for item in duel(stats)["Ada"].items if item.equipped) == kinds


def test_a_named_weapon_is_not_met_by_another_of_its_kind():
    game = duel("weapon sword")
    game.do(RULES.set_stats, game["Ada"], {"weapon": "axe"})
    assert (game.in_hand("Ada"), game.load("Ada")) == (["axe"], 2)


def test_a_carried_body_does_not_get_out_of_its_armor_and_overload_its_bearer():
    game = duel("", "armor heavy", always(1))
    game.item("stow", "Bo", "heavy armor", 2)
    game.damage("Bo", "3 injuries")
    game.item("take", "Ada", "Bo")
    game.wait(10)
    assert game.load("Ada") == 9
