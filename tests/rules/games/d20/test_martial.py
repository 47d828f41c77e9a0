"""The features of those who fight with weapons, by their outcomes."""

import pytest

from tests.support.mapped_table import MappedTable, floor
from tests.support.scripted_table import ScriptedTable
from turnkeeper_rules.catalog import RULESETS
from turnkeeper_rules.core.combat import attacks, conditions, turns
from turnkeeper_rules.core.interface.values import Attack, Check
from turnkeeper_rules.core.model.frozen import replace
from turnkeeper_rules.core.model.state import FOES, PARTY, Condition, Orders
from turnkeeper_rules.core.model.table import Controller
from turnkeeper_rules.core.tactics import turn
from turnkeeper_rules.games.d20.actions import uses
from turnkeeper_rules.games.d20.combat import checks, damage, odds
from turnkeeper_rules.games.d20.gear import starting
from turnkeeper_rules.refusal import Refused

SCORES = "str 16, dex 16, con 14, wis 14, cha 16"
PLAIN = (
    "hp 200, ac 10; action Club: +9, 10 bludgeoning; action Bow: +9, 10 piercing, range 80; "
    "action Fright: DC 30 wis, frightened"
)


def fight(hero, *, foe="", faces=None, at=None):
    """Ada is the hero, with her class's gear. A d20 shows 10, and other dice 2, unless set."""
    faces = {20: 10} if faces is None else faces
    die = lambda sides: faces.get(sides, 2)  # noqa: E731
    game = MappedTable(floor(9, 9), "d20", die) if at else ScriptedTable(RULESETS["d20"], die)
    game.table.controller = Controller.GM
    sheets = f"{SCORES}; class {hero}", PLAIN, f"{PLAIN}; {foe}", PLAIN
    places = at.split() if at else [None] * 4
    for name, stats, place in zip(("Ada", "Bo", "Orc", "Imp"), sheets, places, strict=True):
        side = PARTY if name in ("Ada", "Bo") else FOES
        game.put(name, place, side, stats) if at else game.join(name, stats, side)
    game.do(starting.take, game["Ada"])
    game.begin()
    go(game, "Ada")
    return game


def go(game, name):
    game.do(turns.hand_to, game[name])


def use(game, name, on="Orc", by="Ada", **how):
    """Return the HP that the target loses."""
    if not turns.is_up(game.table, game[by]):
        go(game, by)
    attack, before = Attack(weapon=name, **how), game[on].sheet.hp
    if game.table.rules.takes_group(game[by], attack):
        game.do(attacks.attack_group, game[by], [game[on]], attack)
    else:
        game.do(attacks.attack_once, game[by], game[on], attack)
    return before - game[on].sheet.hp


def end(game):
    game.do(turns.end_turn, game["Ada"])


def change(game, **fields):
    game.table.set_sheet(game["Ada"], replace(game["Ada"].sheet, **fields))


def always(game, *names):
    change(game, reactions=dict.fromkeys(names, "auto"))


def total(game, name, what):
    return checks.check(game.table, game[name], Check(ability=what)).total


def play(game, *, spend=True):
    game.do(turn.take_turn, game["Ada"], Orders(style="smart", spend=spend))
    return game["Ada"].sheet.used


def test_rage_adds_damage_halves_blows_and_lasts_while_there_is_fighting():
    game = fight("barbarian 9")
    use(game, "Rage", "Ada")
    assert use(game, "Greataxe") == 2 + 3 + 3
    end(game)
    assert use(game, "Club", "Ada", by="Orc") == 5
    for is_raging in (True, False):
        go(game, "Ada")
        end(game)
        assert game["Ada"].has("raging") == is_raging


def test_a_persistent_rage_outlasts_idleness_but_not_a_fall():
    game = fight("barbarian 15")
    use(game, "Rage", "Ada")
    end(game)
    assert game["Ada"].has("raging")
    change(game, hp=1)
    for is_up in (True, True, False):  # The save of 17 meets DC 10 and 15, but not 20.
        game.do(damage.deal, game["Ada"], "9 fire")
        assert (game["Ada"].sheet.hp, game["Ada"].has("raging")) == (is_up, is_up)


def test_a_frenzy_costs_a_level_of_exhaustion_when_the_rage_ends():
    game = fight("barbarian 3")
    use(game, "Rage", "Ada")
    assert use(game, "Frenzy") == 2 + 3 + 2
    use(game, "End Rage", "Ada")
    assert [held.name for held in game["Ada"].conditions] == ["exhaustion"]


def test_a_mindless_rage_suspends_fear():
    game = fight("barbarian 6")
    use(game, "Fright", "Ada", by="Orc")
    use(game, "Rage", "Ada")
    game.told()
    use(game, "Greataxe")
    assert game["Ada"].has("frightened")
    assert "disadvantage" not in game.told()


def test_a_surprised_barbarian_can_rage_and_act():
    game = fight("barbarian 7")
    always(game, "Feral Instinct (rage)")
    end(game)
    game.do(game.table.rules.surprise, game["Ada"])
    game.do(game.table.rules.before_turn, game["Ada"])
    assert [held.name for held in game["Ada"].conditions] == ["raging"]
    assert game["Ada"].sheet.used == {"Rages": 1}


@pytest.mark.parametrize(
    ("hero", "weapon", "face", "dealt"),
    [
        ("barbarian 13", "Greataxe", 20, 4 * 2 + 3),
        ("fighter 3", "Longsword", 19, 2 * 2 + 3),
        ("fighter 2", "Longsword", 19, 2 + 3),
        ("fighter 1; features Dueling", "Longsword", 10, 2 + 3 + 2),
        ("paladin 11", "Longsword", 10, 2 + 3 + 2),
        ("ranger 2", "Longbow", 3, 2 + 3),
        ("ranger 1", "Longbow", 3, 0),
    ],
)
def test_what_a_hit_deals(hero, weapon, face, dealt):
    assert use(fight(hero, faces={20: face}), weapon) == dealt


def test_great_weapons_roll_low_dice_again():
    def mean(hero):
        game = fight(hero)
        return odds.forecast(game.table, game["Ada"], game["Orc"], Attack(weapon="Greataxe")).harm

    gain = mean("barbarian 1; features Great Weapon Fighting")["HP"] - mean("barbarian 1")["HP"]
    assert gain == pytest.approx((16 + 1) / 20 * 10 / 12)


@pytest.mark.parametrize(
    ("hero", "ac", "speed"),
    [
        ("barbarian 5", 15, 40),
        ("monk 6", 15, 45),
        ("fighter 1", 19, 30),
        ("fighter 1, monk 2", 19, 30),
    ],
)
def test_armor_and_speed(hero, ac, speed):
    game = fight(hero)
    assert (game["Ada"].sheet.ac, game.table.rules.speed(game["Ada"])) == (ac, speed)


def test_a_shield_protects_an_ally_once_a_round():
    game = fight("fighter 1; features Protection")
    for is_hindered in (True, False):
        game.told()
        use(game, "Club", "Bo", by="Orc")
        assert ("disadvantage: protection" in game.told()) == is_hindered


def test_without_a_map_a_sneak_attack_needs_an_allys_melee_attack_since_the_last_turn():
    game = fight("rogue 5")
    use(game, "Bow", by="Bo")
    use(game, "Club", "Imp", by="Bo")
    assert use(game, "Rapier") == 5
    assert [use(game, "Rapier", "Imp") for _ in range(2)] == [5 + 3 * 2, 5]
    end(game)
    assert use(game, "Rapier", "Imp") == 5
    assert use(game, "Rapier", extras={"advantage": "advantage"}) == 11


def test_on_a_map_a_sneak_attack_needs_an_ally_next_to_the_target():
    game = fight("rogue 1", at="D4 F4 E4 C4")
    assert [use(game, "Rapier", name) for name in ("Imp", "Orc")] == [5, 7]


def test_a_rogue_dodges_eludes_and_is_reliable_and_lucky():
    game = fight("rogue 20", faces=(faces := {20: 10}))
    always(game, "Stroke of Luck (attack)")
    game.do(conditions.give, game["Ada"], Condition("prone"))
    game.told()
    assert use(game, "Club", "Ada", by="Orc") == 5
    assert "advantage" not in game.told()
    faces[20] = 1
    assert (total(game, "Ada", "stealth"), total(game, "Ada", "dex")) == (10 + 3 + 12, 1 + 3)
    assert [use(game, "Rapier") for _ in range(2)] == [5, 0]


def test_a_thief_has_two_turns_in_the_first_round_only():
    game, taken = fight("rogue 17"), []
    while game.table.fight.round < 3:
        taken += [game.table.fight.round] * turns.is_up(game.table, game["Ada"])
        game.do(turns.skip)
    assert taken == [1, 1, 2]
    assert turns.is_up(game.table, game["Ada"])


@pytest.mark.parametrize(
    ("foe", "used", "dice"),
    [("", {}, 2), ("type undead", {}, 3), ("", {"Slots 1": 4}, 3)],
)
def test_a_smite_takes_the_lowest_slot_and_burns_the_undead(foe, used, dice):
    game = fight("paladin 5", foe=foe)
    always(game, "Divine Smite")
    change(game, used=used)
    assert use(game, "Longsword") == 5 + 2 * dice
    assert game["Ada"].sheet.used == used | {f"Slots {len(used) + 1}": 1}


def test_a_player_picks_the_slot_of_a_smite(monkeypatch):
    game, asked = fight("paladin 17"), []

    def choose(table, question):
        asked.extend(question.answers.values())
        return ["4"]

    monkeypatch.setattr(type(game.table), "choose", choose)
    assert use(game, "Longsword") == 5 + 2 + 5 * 2
    assert asked == ["Level 1", "Level 2", "Level 3", "Level 4", "No"]
    assert game["Ada"].sheet.used == {"Slots 4": 1}


def test_hands_heal_and_cure_from_one_pool():
    game = fight("paladin 2")
    use(game, "Club", "Bo", by="Orc")
    game.do(conditions.give, game["Bo"], Condition("poisoned"))
    assert use(game, "Lay on Hands", "Bo", amount=4) == -4
    use(game, "Lay on Hands (cure)", "Bo")
    assert (game["Bo"].conditions, uses.left(game["Ada"], "Lay on Hands")) == ((), 1)


@pytest.mark.parametrize(("at", "bonus"), [("A1 C1 H8 H7", 3), ("A1 D1 H8 H7", 0), (None, 3)])
def test_auras_reach_ten_feet_while_the_paladin_is_up(at, bonus):
    game = fight("paladin 10", at=at)
    assert [total(game, name, "dex save") for name in ("Ada", "Bo", "Orc")] == [16, 10 + bonus, 10]
    game.do(conditions.add, game["Bo"], "frightened")
    assert game["Bo"].has("frightened") == (not bonus)
    change(game, hp=0)
    assert [total(game, name, "dex save") for name in ("Ada", "Bo")] == [13, 10]


def test_a_flurry_follows_the_attack_action():
    game = fight("monk 5")
    with pytest.raises(Refused, match="if it has attacked"):
        use(game, "Flurry of Blows")
    use(game, "Shortsword")
    assert use(game, "Open Hand Technique (topple)") == 2 * (2 + 3)
    assert (game["Orc"].has("prone"), uses.left(game["Ada"], "Ki")) == (True, 4)


def test_a_monk_throws_back_what_it_catches():
    game = fight("monk 5")
    always(game, "Deflect Missiles (throw)")
    assert use(game, "Bow", "Ada", by="Orc") == 0
    assert (game["Orc"].sheet.hp, uses.left(game["Ada"], "Ki")) == (195, 4)


def test_a_quivering_palm_drops_its_victim():
    game = fight("monk 17")
    always(game, "Quivering Palm")
    use(game, "Unarmed Strike")
    use(game, "Quivering Palm (release)")
    assert (game["Orc"].sheet.hp, uses.left(game["Ada"], "Ki")) == (0, 14)


def test_a_hunter_breaks_a_horde_and_whirls():
    game = fight("ranger 11; features Horde Breaker, Whirlwind Attack", at="D4 A1 E4 E5")
    use(game, "Shortsword")
    with pytest.raises(Refused, match="beside its last target"):
        use(game, "Horde Breaker")
    assert use(game, "Horde Breaker", "Imp") == 5
    use(game, "Whirlwind Attack")
    assert [game[name].sheet.hp for name in ("Orc", "Imp")] == [190, 190]


def test_a_hunter_learns_from_a_hit_and_turns_a_miss():
    game = fight("ranger 15; features Stand Against the Tide")
    assert [use(game, "Club", "Ada", by="Orc") for _ in range(2)] == [10, 0]
    assert game["Imp"].sheet.hp == 190


@pytest.mark.parametrize(("size", "left"), [("large", 195), ("medium", 200)])
def test_a_giant_killer_answers_the_large(size, left):
    game = fight("ranger 3; features Giant Killer", foe=f"size {size}")
    use(game, "Club", "Ada", by="Orc")
    assert game["Orc"].sheet.hp == left


@pytest.mark.parametrize(("type", "dealt"), [("undead", 7), ("ooze", 5)])
def test_a_foe_slayer_hurts_the_kinds_that_it_favors(type, dealt):
    assert use(fight("ranger 20", foe=f"type {type}"), "Longbow") == dealt


def test_a_pin_restrains_both_until_the_grapple_ends():
    game = fight("fighter 4; features Grappler")
    use(game, "Grapple")
    use(game, "Grappler (pin)")
    assert (game["Orc"].has("restrained"), game.table.rules.speed(game["Ada"])) == (True, 0)
    game.do(conditions.lift, game["Orc"], "grappled")
    assert game["Orc"].conditions == game["Ada"].conditions == ()


@pytest.mark.parametrize(
    ("hero", "hp", "spent"),
    [
        ("barbarian 5", None, {"Rages": 1}),
        ("fighter 5", None, {"Action Surge": 1}),
        ("fighter 1", 6, {"Second Wind": 1}),
        ("fighter 1", 7, {}),
        ("monk 5", None, {"Ki": 2}),
        ("paladin 2; without: defaults", None, {"Slots 1": 1}),
    ],
)
def test_the_bot_spends_only_if_it_may(hero, hp, spent):
    for spend in (True, False):
        game = fight(hero)
        change(game, hp=hp or game["Ada"].sheet.hp)
        assert play(game, spend=spend) == (spent if spend else {})


def test_the_bot_keeps_its_rage_until_a_foe_is_near():
    game = fight("barbarian 1; speed 10", at="A1 A2 I9 I8")
    assert play(game) == {}
