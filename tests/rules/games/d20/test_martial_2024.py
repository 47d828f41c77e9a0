"""The 2024 features of those who fight with weapons, and the feats, by their outcomes."""

import pytest

from tests.rules.games.d20.test_martial import PLAIN, SCORES, always, change, go, play, use
from tests.support.scripted_table import ScriptedTable
from turnkeeper_rules.catalog import RULESETS
from turnkeeper_rules.core.model.table import Controller
from turnkeeper_rules.games.d20 import rest
from turnkeeper_rules.games.d20.actions import uses
from turnkeeper_rules.games.d20.characters import building
from turnkeeper_rules.games.d20.gear import starting
from turnkeeper_rules.games.d20.stats import CLASS


def fight(hero, *, faces=None, die=None):
    """Ada has only the choices that are named. A d20 shows 10, and other dice 2, unless set."""
    faces = {20: 10} if faces is None else faces
    game = ScriptedTable(RULESETS["d20"], die or (lambda sides: faces.get(sides, 2)), style="2024")
    game.table.controller = Controller.GM
    game.join("Ada", f"{SCORES}; without: defaults; class {hero}")
    game.foe("Orc", f"{PLAIN}; action Spark: +9, 10 fire")
    game.do(starting.take, game["Ada"])
    game.begin()
    go(game, "Ada")
    return game


def built(classes, **given):
    return building.derive(
        {CLASS: classes, "edition": "2024", "background": "other", **given}
    ).stats


def test_a_feat_brings_its_own_choices():
    stats = built("fighter 1", features="Skilled, Magic Initiate Wizard")
    assert len(stats["proficient"].split(", ")) == 2 + 3
    assert stats["spells"] == "Fire Bolt, Mage Hand, Shield (1 per long rest, or a slot)"


def test_only_a_boon_takes_a_score_past_20():
    assert [built(f"fighter {level}")["str"] for level in (18, 19)] == [20, 21]


@pytest.mark.parametrize("rolls", [(1, 12), (12, 1)])
def test_a_savage_attacker_keeps_the_better_roll_once_a_turn(rolls):
    d12 = iter((*rolls, 1, 12))
    game = fight("barbarian 5; features Savage Attacker", die=lambda n: next(d12) if n == 12 else 9)
    assert [use(game, "Greataxe"), use(game, "Greataxe")] == [12 + 3, 1 + 3]


def test_great_weapon_fighting_raises_low_dice():
    assert use(fight("fighter 1; features Great Weapon Fighting"), "Greatsword") == 3 + 3 + 3


@pytest.mark.parametrize(("face", "damage"), [(10, 2 + 3 + 2), (1, 0)])
def test_a_brutal_strike_is_spent_by_one_attack(face, damage):
    game = fight("barbarian 9", faces={20: face})
    use(game, "Reckless Attack", "Ada")
    use(game, "Brutal Strike (hamstring)", "Ada")
    assert use(game, "Greataxe") == damage
    assert game["Orc"].has("hamstrung") == bool(damage)
    assert not game["Ada"].has("brutal")


def test_a_relentless_rage_leaves_twice_the_level():
    game = fight("barbarian 11")
    use(game, "Rage", "Ada")
    change(game, hp=3)
    always(game, "Relentless Rage")
    use(game, "Club", "Ada", by="Orc")
    assert game["Ada"].sheet.hp == 22


def test_a_short_rest_gives_back_one_second_wind():
    game = ScriptedTable(RULESETS["d20"], lambda sides: 1, style="2024")
    game.join("Ada", "fighter 4")
    change(game, used={"Second Wind": 3})
    game.do(rest.take, [game["Ada"]], "short")
    assert uses.left(game["Ada"], "Second Wind") == 1


def test_a_miss_studies_its_target():
    faces = {20: 1}
    game = fight("fighter 13", faces=faces)
    use(game, "Greatsword")
    assert game["Orc"].has("studied")
    faces[20] = 10
    use(game, "Greatsword")
    assert not game["Orc"].has("studied")


@pytest.mark.parametrize(
    ("level", "attack", "damage"), [(3, "Club", 2), (3, "Spark", 10), (13, "Spark", 0)]
)
def test_a_monk_deflects_energy_only_later(level, attack, damage):
    assert use(fight(f"monk {level}"), attack, "Ada", by="Orc") == damage


def test_a_stunning_strike_that_is_resisted_still_slows():
    game = fight("monk 5", faces={20: 19})
    always(game, "Stunning Strike")
    use(game, "Spear")
    assert not game["Orc"].has("stunned")
    assert game.table.rules.speed(game["Orc"]) == 15


def test_a_paladins_first_smite_takes_no_slot():
    game = fight("paladin 2")
    always(game, "Divine Smite")
    assert use(game, "Longsword") == 2 + 3 + 4
    assert game["Ada"].sheet.used == {"Divine Smite": 1}


@pytest.mark.parametrize(
    ("strike", "dice", "condition"),
    [("Cunning Strike (trip)", 6, "prone"), ("Devious Strikes (knock out)", 1, "unconscious")],
)
def test_a_cunning_strike_is_paid_for_in_dice(strike, dice, condition):
    game = fight("rogue 14")
    use(game, "Steady Aim", "Ada")
    use(game, strike, "Ada")
    assert use(game, "Shortsword") == 2 + 3 + 2 * dice
    assert game["Orc"].has(condition)
    assert game.table.rules.speed(game["Ada"]) == 0


def test_a_stun_ends_as_the_monks_next_turn_starts():
    game = fight("monk 5")
    always(game, "Stunning Strike")
    use(game, "Spear")
    assert game["Orc"].has("stunned")
    game.done()
    assert not game["Orc"].has("stunned")


def test_the_bot_keeps_its_mark_rather_than_ensnare():
    game = fight("ranger 5; spells Ensnaring Strike")
    use(game, "Hunter's Mark")
    game.done()
    game.done()
    play(game)
    assert game["Orc"].sheet.hp < 200
    assert game["Orc"].has("marked")
