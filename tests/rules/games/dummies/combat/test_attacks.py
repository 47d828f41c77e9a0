import pytest

from tests.support.scripted_dummies import FAIL, PASS, RULES, ScriptedDummies, always, duel
from turnkeeper_rules.core.combat import attacks, turns
from turnkeeper_rules.core.interface.values import Attack
from turnkeeper_rules.core.model.events import PLAYERS
from turnkeeper_rules.core.model.state import Orders
from turnkeeper_rules.core.tactics.turn import take_turn
from turnkeeper_rules.games.dummies.combat import movement
from turnkeeper_rules.games.dummies.combat.events import Attacked
from turnkeeper_rules.games.dummies.gear import ammunition
from turnkeeper_rules.refusal import Refused

ARMORS = ["none", "light", "medium", "heavy"]
# For each armor: the Difficulty at no distance, a success, and a failure with a d2 of 2.
TABLE = {
    "none": ["1 1A -", "2 1A -", "3 1A -", "3 - -"],
    "small": ["1 3A 1A", "2 3A 1A", "3 3A 1A", "3 1A -"],
    "standard": ["1 1I 1A", "2 1I 1A", "3 1I 1A", "3 3A -"],
    "big": ["3 2I 1A", "4 2I 1A", "5 2I 1A", "5 1I -"],
    "traditional": ["1 1I -", "2 1I -", "3 3A -", "3 3A -"],
    "advanced": ["1 2I -", "2 2I -", "3 2I -", "3 1I -"],
    "firearm": ["1 2I -", "1 2I -", "1 2I -", "1 2I -"],
}
HARM = {"-": (0, 0), "1A": (0, 1), "3A": (0, 3), "1I": (1, 0), "2I": (2, 0)}


def difficulty(game):
    return game.last(Attacked).roll.difficulty


@pytest.mark.parametrize("outcome", ["success", "failure, d2 of 2", "failure, d2 of 1"])
@pytest.mark.parametrize("armor", ARMORS)
@pytest.mark.parametrize("weapon", TABLE)
def test_every_weapon_against_every_armor(weapon, armor, outcome):
    points, success, failure = TABLE[weapon][ARMORS.index(armor)].split()
    hit = outcome == "success"
    faces = [PASS if hit else FAIL] * int(points)
    if not hit and weapon in ("small", "big") and armor != "heavy":
        faces.append(int(outcome[-1]))
        failure = failure if outcome[-1] == "2" else "-"
    faces += [PASS] * 3 * (weapon == "firearm")
    game = duel(f"weapon {weapon}", f"weapon standard, armor {armor}")

    result = game.attack("Ada", "Bo", *faces, distance=0)

    injuries, afflictions = HARM[success if hit else failure]
    assert difficulty(game) == int(points)
    assert game.harm("Bo") == (injuries, afflictions)
    assert (result.hit, result.harm) == (hit, {"Injuries": injuries, "Afflictions": afflictions})


@pytest.mark.parametrize(("second", "harm"), [(12, (1, 0)), (13, (0, 1))])
def test_the_worked_example(second, harm):
    game = duel("str 12, weapon sword", "weapon sword, armor light")
    game.attack("Ada", "Bo", 4, second)
    assert game.harm("Bo") == harm
    assert f"2d20 keep highest (4, {second}) → {second}, needs 12 or less" in game.told()


def test_the_reply_itemises_the_difficulty():
    game = duel("weapon bow, armor medium", "weapon sword, armor light", always(20))
    game.add("Ada", "6 rations")
    game.attack("Ada", "Bo", distance=40, modifier=2)
    assert (
        "Difficulty 4 = 1 base + 1 light armor + 2 range 40 ft + 1 load + 1 own medium armor"
        " − 2 modifier · Fighting 1 · 9 shots left"
    ) in game.told()


def test_shots_use_dexterity_and_melee_strength():
    for weapon, hit in [("bow", True), ("sword", False)]:
        game = duel(f"str 5, dex 15, weapon {weapon}")
        assert game.attack("Ada", "Bo", 10, distance=0).hit is hit


@pytest.mark.parametrize(
    ("weapon", "shooting", "penalties", "too_far"),
    [
        ("standard", "poor", {0: 0, 5: 0}, 6),
        ("traditional", "poor", {0: 0, 1: 1, 30: 1, 31: 2, 60: 2, 61: 3, 90: 3}, 91),
        ("traditional", "optimal", {60: 1, 61: 2, 120: 2, 121: 3, 180: 3}, 181),
        ("advanced", "poor", {1: 1, 60: 1, 61: 2, 120: 2, 121: 3, 180: 3}, 181),
        ("advanced", "optimal", {120: 1, 121: 2, 240: 2, 241: 3, 360: 3}, 361),
        ("firearm", "poor", {15: 1, 16: 2, 30: 2, 31: 3, 3000: 200}, -1),
        ("firearm", "optimal", {30: 1, 31: 2, 60: 2, 61: 3}, -1),
    ],
)
def test_both_sides_of_every_range(weapon, shooting, penalties, too_far):
    for feet, penalty in penalties.items():
        game = duel(f"weapon {weapon}", die=always(1), shooting=shooting)
        game.attack("Ada", "Bo", distance=feet)
        assert difficulty(game) == 1 + penalty, feet
    with pytest.raises(Refused, match=r"reaches|0 feet or more"):
        duel(f"weapon {weapon}", shooting=shooting).attack("Ada", "Bo", distance=too_far)


def test_a_shot_needs_a_distance():
    with pytest.raises(Refused, match="distance"):
        duel("weapon bow").attack("Ada", "Bo")


def test_a_bow_shoots_ten_times_hit_or_miss():
    game = duel("weapon bow", die=always(20))
    for _ in range(10):
        game.attack("Ada", "Bo", distance=10)
    with pytest.raises(Refused, match="no arrows"):
        game.attack("Ada", "Bo", distance=10)


def test_a_crossbow_is_reloaded_for_each_of_its_five_shots():
    game = duel("weapon crossbow", die=always(20))
    game.attack("Ada", "Bo", distance=10)
    for _ in range(4):
        with pytest.raises(Refused, match="not loaded"):
            game.attack("Ada", "Bo", distance=10)
        game.do(ammunition.reload, game["Ada"])
        game.attack("Ada", "Bo", distance=10)
    with pytest.raises(Refused, match="no bolts"):
        game.do(ammunition.reload, game["Ada"])


def test_a_firearm_takes_ten_minutes_to_reload():
    game = duel("weapon pistol", "max_injuries 9, weapon sword", always(1))
    game.add("Ada", "shot")
    game.attack("Ada", "Bo", distance=10)
    assert "random encounter" in game.told()
    game.do(ammunition.reload, game["Ada"])
    game.wait(9)
    with pytest.raises(Refused, match="still being reloaded"):
        game.attack("Ada", "Bo", distance=10)
    game.wait(1)
    game.attack("Ada", "Bo", distance=10)
    assert (game.harm("Bo"), game.thing("Ada", "pistol").wear) == ((4, 0), 2)


def test_dice_are_drawn_for_the_attack_the_save_and_then_the_gun_which_explodes():
    game = duel("weapon pistol", "injuries 1, weapon sword")
    game.attack("Ada", "Bo", PASS, 10, FAIL, FAIL, 11, distance=0)
    assert game["Bo"].has("unconscious")
    assert (game.thing("Ada", "pistol").broken, game.harm("Ada")) == (True, (1, 0))


def test_of_two_pistols_the_one_fired_takes_the_wear():
    game = duel("weapon pistol", "max_injuries 9, weapon sword", always(1))
    game.add("Ada", "pistol, shot")
    game.do(ammunition.reload, game["Ada"])
    game.wait(10)
    game.attack("Ada", "Bo", distance=10)
    game.attack("Ada", "Bo", distance=10)
    assert [item.wear for item in game["Ada"].items] == [1, 1]


def fight(ada="weapon sword", bandit="weapon sword", die=None):
    game = ScriptedDummies()
    game.join("Ada", ada)
    game.foe("Bandit", bandit)
    game.begin(10, 10)
    if die:
        game.table.dice._die = die
    return game


def test_no_firearm_is_reloaded_in_a_fight():
    game = fight("weapon pistol", die=always(1))
    game.attack("Ada", "Bandit", distance=10)
    with pytest.raises(Refused, match="not in a fight"):
        game.do(ammunition.reload, game["Ada"])


def test_only_a_small_weapon_is_drawn_as_part_of_the_attack():
    game = fight(die=always(20)).as_gm()
    game.add("Ada", "shield, axe, dagger")
    assert game.up == {"Ada": 2}
    with pytest.raises(Refused, match="not in hand"):
        game.attack("Ada", "Bandit", weapon="axe")
    game.attack("Ada", "Bandit", weapon="dagger")
    assert (game.up, game.in_hand("Ada")) == ({"Ada": 1}, ["dagger", "shield"])


def test_the_weapon_last_equipped_is_the_one_that_attacks():
    game = duel("weapon sword", die=always(20))
    game.add("Ada", "axe")
    game.item("equip", "Ada", "axe")
    game.attack("Ada", "Bo")
    assert game.last(Attacked).weapon == "axe"


@pytest.mark.parametrize(
    ("attacker", "target", "points", "harm"),
    [
        ("weapon small", "armor none", 0, (3, 0)),
        ("weapon small", "armor heavy", 2, (3, 0)),
        ("weapon none", "armor none", 1, (0, 1)),
        ("weapon standard", "monstrous", 0, (1, 0)),
    ],
)
def test_a_success_on_the_unaware_fills_every_injury(attacker, target, points, harm):
    game = duel(attacker, target, always(1))
    game.attack("Ada", "Bo", unaware=True)
    assert (difficulty(game), game.harm("Bo")) == (points, harm)


def test_the_party_wins_ties_and_then_whoever_joined_first():
    game = ScriptedDummies()
    game.join("Wolf", "", "wolves")
    game.foe("Bandit", "")
    game.join("Ada", "")
    game.join("Bo", "")
    game.begin(7, 7, 7)
    assert [place.key for place in game.table.fight.order] == ["party", "wolves", "foes"]
    assert game.up == {"Ada": 3, "Bo": 3}


def test_a_surprised_side_goes_last_and_is_unaware_until_then():
    game = ScriptedDummies()
    game.join("Ada", "weapon sword")
    game.foe("Bandit", "weapon sword")
    game.begin(1, 20, surprised="foes")
    game.attack("Ada", "Bandit", FAIL, FAIL)
    assert "0 unaware (surprised)" in game.told()
    game.done()
    assert (game.up, game["Bandit"].conditions) == ({"Bandit": 3}, ())


def brawl(defender, bandits, **options):
    game = ScriptedDummies(always(20), **options).as_gm()
    game.join("Ada", f"max_injuries 20, {defender}")
    game.join("Bo", "weapon sword")
    for number in range(1, bandits + 1):
        game.foe(f"B{number}", "weapon sword, fighting 5")
    game.begin()
    return game


def caught(game, attacker, **how):
    game.attack(attacker, "Ada", **how)
    return "outnumbered" in game.told()


@pytest.mark.parametrize(
    ("defender", "outnumbering", "needed"),
    [
        ("weapon sword", "written", 2),
        ("weapon sword, fighting 3", "written", 4),
        ("weapon sword, fighting 0", "written", 1),
        ("fighting 2", "written", 2),
        ("fighting 1", "written", 1),
        ("fighting 0", "written", 1),
        ("weapon sword", "lenient", 3),
        ("fighting 0", "lenient", 2),
        ("monstrous", "written", 99),
    ],
)
def test_how_many_it_takes_to_outnumber(defender, outnumbering, needed):
    game = brawl(defender, 4, outnumbering=outnumbering)
    assert [caught(game, f"B{n}") for n in (1, 2, 3, 4)] == [n >= needed for n in (1, 2, 3, 4)]


def test_an_engaged_ally_cancels_an_opponent():
    game = brawl("weapon sword", 3)
    game.attack("Bo", "B1")
    assert [caught(game, name) for name in ("B1", "B2", "B3")] == [False, False, True]
    assert "engaged with Ada" in RULES.notes(game.table, game["B1"], PLAYERS)


@pytest.mark.parametrize(
    "parting",
    [
        lambda game: game.do(movement.move, game["Ada"]),
        lambda game: game.do(movement.move, game["B1"]),
        lambda game: game.attack("B1", "Bo"),
        lambda game: game.damage("B1", "3 injuries"),
    ],
)
def test_what_ends_an_engagement(parting):
    game = brawl("weapon sword", 2)
    game.attack("B1", "Ada")
    parting(game)
    assert not caught(game, "B2")


def test_an_archer_is_not_around_its_target_but_profits_from_those_who_are():
    game = brawl("weapon sword", 3)
    game.add("B3", "bow, 5 arrows")
    game.attack("B1", "Ada")
    assert not caught(game, "B3", weapon="bow", distance=30)
    game.attack("B2", "Ada")
    assert caught(game, "B3", weapon="bow", distance=30)
    assert not caught(game, "B3", weapon="bow", distance=30, unaware=False)


def test_fighting_simply_shoots_reloads_and_falls_back_on_steel():
    game = fight("weapon crossbow", "max_injuries 20, weapon sword", always(20)).as_gm()
    game.add("Ada", "sword")
    game.item("use", "Ada", "3 bolts")
    deeds = []
    for _ in range(5):
        game.do(turns.hand_to, game["Ada"], 1)
        game.do(take_turn, game["Ada"], Orders())
        deeds.append(game.told().split("Ada ")[1].split(":")[0].split(",")[0])
    shot = "attacks Bandit with crossbow"
    assert deeds == [shot, "reloads crossbow", shot, "readies sword", "attacks Bandit with sword"]


def test_three_attacks_in_a_turn():
    game = fight(die=always(20))
    game.do(attacks.attack_repeatedly, game["Ada"], game["Bandit"], Attack(), 5)
    assert (game.harm("Bandit"), game.up) == ((0, 3), {"Bandit": 3})


def test_the_difficulty_is_itemised_again_only_when_something_changes():
    game = duel("weapon bow", die=always(FAIL))
    for feet in (30, 30, 60):
        attacks.attack_once(game.table, game["Ada"], game["Bo"], Attack(distance=feet))
    told = PLAYERS.describe(each for each in game.table.events if isinstance(each, Attacked))
    assert ["Difficulty" in line for line in told] == [True, False, True]
    assert told[1].endswith("8 shots left")


def test_standing_orders_draw_no_gun_that_they_do_not_name():
    game = fight("weapon pistol", "max_injuries 9", always(1))
    game.item("stow", "Ada", "pistol")
    game.do(take_turn, game["Ada"], Orders())
    assert "unarmed" in game.told()
    assert game.thing("Ada", "pistol").loaded


def test_the_attack_button_names_a_weapon_that_could_spend_a_shot():
    game = duel("weapon pistol", "weapon sword")
    game.add("Ada", "sword")
    assert [RULES.default_weapon(game[name]) for name in ("Ada", "Bo")] == ["pistol or sword", None]
