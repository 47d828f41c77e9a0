"""Those who are asleep, unconscious, turned to stone or dying."""

import pytest

from tests.rules.games.d20.test_fights import HERO, OGRE, attack, borne_by, damage, duel, give
from tests.support.mapped_table import MappedTable, floor
from tests.support.scripted_table import ScriptedTable
from turnkeeper_rules.core.combat import actions, attacks, conditions, deeds, fights
from turnkeeper_rules.core.interface.values import Attack, Check, Heal
from turnkeeper_rules.core.model.events import PLAYERS
from turnkeeper_rules.core.model.state import Effect
from turnkeeper_rules.core.model.table import Controller
from turnkeeper_rules.games.d20 import editing, rest
from turnkeeper_rules.games.d20.combat.conditions import stand_up
from turnkeeper_rules.games.d20.ruleset import RULESET
from turnkeeper_rules.refusal import Refused

STING = "hp 9, ac 9; action Sting: +7, 2d6+4 piercing, DC 15 con, 7d6 poison, half"
JABS = "hp 9, ac 9; action All: 5 Jab; action Jab: always hits, 4 force"


def camp(stats=HERO, **options):
    game = ScriptedTable(RULESET, **options)
    game.table.controller = Controller.GM
    game.create("Ada", stats)
    return game


def test_a_hit_on_the_unconscious_still_calls_for_its_save():
    game = duel(STING, "hp 60, ac 9")
    give(game, "Ogre", "unconscious")
    assert attack(game, 10, 10, *[1] * 4, *[2] * 7, 3) == 60 - 8 - 14


def test_the_dying_save_against_a_hits_condition_and_no_save_wakes_them():
    sting = "hp 9, ac 9; action Sting: +9, 1 cold, DC 15 con, {}, save ends, range 30"
    for condition, borne in (("poisoned", ["unconscious", "poisoned"]), ("unconscious", None)):
        game = duel(ogre=sting.format(condition))
        damage(game, "Ada", "20")
        attack(game, 10, 1, by="Ogre", on="Ada")
        assert borne_by(game, "Ada") == (borne or [condition])
        assert [c.name for c in game["Ada"].conditions if c.cause] == (borne or [])[1:]


@pytest.mark.parametrize(
    ("hp", "unconscious", "made"), [(60, True, 5), (8, True, 2), (8, False, 2), (0, True, 3)]
)
def test_attacks_stop_only_when_they_drop_the_target(hp, unconscious, made):
    def multiattack(game):
        attack(game, by="Ogre", on="Ada")

    def repeats(game):
        game.do(attacks.attack_repeatedly, game["Ogre"], game["Ada"], Attack(weapon="Jab"), 5)

    def mob(game):
        for number in range(5):
            game.foe(f"Imp {number}", JABS, faces=[1])
        imps = [game[f"Imp {number}"] for number in range(5)]
        game.do(deeds.Strike(deeds.Actors(deeds.ids(imps)), "Ada", Attack(weapon="Jab")).play)

    for way in (multiattack, repeats, mob):
        game = duel(f"hp {hp}/60, ac 9", JABS) if hp else duel("hp 60, ac 9", JABS)
        if not hp:
            damage(game, "Ada", "60")
        elif unconscious:
            give(game, "Ada", "unconscious")
        way(game)
        assert game.told().count("Ada takes 4 force") == made


@pytest.mark.parametrize("block_turns", [False, True])
def test_a_natural_20_on_a_death_save_gives_that_turn_prone(block_turns):
    game = duel(block_turns=block_turns)
    damage(game, "Ada", "20")
    game.done(20)
    assert (game["Ada"].sheet.hp, borne_by(game, "Ada"), game.up) == (1, ["prone"], {"Ada": 1})


def test_a_natural_20_gives_the_turn_when_nobody_else_can_act():
    game = duel()
    damage(game, "Ada", "20")
    damage(game, "Ogre", "100")
    game.done(20)
    assert game.up == {"Ada": 1}


def test_a_death_save_takes_advantage_and_what_helps_saves():
    game = camp()
    damage(game, "Ada", "20")
    game.do(conditions.add, game["Ada"], "blessed", None, Effect(checks=2))
    check = Check(ability="death save", extras={"advantage": "advantage"})
    assert game.do(RULESET.check, game["Ada"], check, faces=[1, 8]).passed
    assert "+ 2 (blessed) = 10" in game.told()


@pytest.mark.parametrize("condition", ["unconscious", "asleep"])
def test_whoever_wakes_is_prone_unless_immune(condition):
    game = duel(f"{HERO}, immune prone")
    for name, borne in (("Ogre", ["prone"]), ("Ada", [])):
        give(game, name, condition)
        game.do(conditions.remove, game[name], condition)
        assert borne_by(game, name) == borne


def test_one_who_woke_after_a_fight_is_standing_for_the_next():
    game = camp()
    damage(game, "Ada", "20")
    game.do(actions.heal, None, game["Ada"], Heal(amount="5"))
    assert borne_by(game, "Ada") == ["prone"]
    game.foe("Ogre", OGRE)
    game.do(fights.join, game["Ada"])
    assert borne_by(game, "Ada") == []


def test_standing_up_takes_half_of_one_speed_even_with_a_dash():
    game = MappedTable(floor(12, 1), "d20")
    game.put("Ada", "A1")
    game.start("Ada")
    give(game, "Ada", "prone")
    with pytest.raises(Refused, match="can move 45 ft"):
        game.move("Ada", "K1")
    game.move("Ada", "J1")
    give(game, "Ada", "prone")
    with pytest.raises(Refused, match="too little movement left"):
        game.do(stand_up, game["Ada"])


def test_damage_wakes_a_sleeper_and_no_damage_does_not():
    game = duel(ogre=f"{OGRE}, immune fire")
    give(game, "Ogre", "asleep")
    damage(game, "Ogre", "5 fire")
    assert borne_by(game, "Ogre") == ["asleep"]
    damage(game, "Ogre", "5 cold")
    assert borne_by(game, "Ogre") == ["prone"]


@pytest.mark.parametrize("condition", ["unconscious", "asleep"])
def test_a_shot_from_afar_at_one_who_lies_senseless_is_a_plain_roll(condition):
    game = duel("hp 9, ac 9; action Bow: +0, 1 damage, range 80")
    give(game, "Ogre", condition)
    attack(game, 19)
    assert "; they cancel) against AC 12 — hit" in game.told()


def test_the_petrified_are_immune_to_poison():
    game = duel()
    give(game, "Ogre", "petrified")
    assert damage(game, "Ogre", "9 poison") == 100
    give(game, "Ogre", "poisoned")
    assert borne_by(game, "Ogre") == ["petrified"]


def test_a_long_rest_from_0_hp_gives_only_1_hp():
    game = camp(f"{HERO}; counter Slots: 2")
    game.do(editing.count, game["Ada"], "Slots", None, None, None)
    damage(game, "Ada", "20")
    give(game, "Ada", "stable")
    game.do(rest.take, [game["Ada"]], "long")
    assert (game["Ada"].sheet.hp, game["Ada"].sheet.used) == (1, {"Slots": 1})
    assert "counts only as a short one" in game.told()
    game.do(rest.take, [game["Ada"]], "long")
    assert (game["Ada"].sheet.hp, game["Ada"].sheet.used, borne_by(game, "Ada")) == (20, {}, [])


@pytest.mark.parametrize(
    ("style", "name", "borne"),
    [
        ("5e", "Ada", {"unconscious"}),
        ("5e", "Ogre", {"unconscious", "stable"}),
        ("osr", "Ada", {"unconscious", "stable"}),
    ],
)
def test_removing_death_at_0_hp_leaves_a_creature_unconscious(style, name, borne):
    game = duel(style=style)
    damage(game, name, "200")
    game.do(conditions.remove, game[name], "dead")
    assert set(borne_by(game, name)) == borne
    with pytest.raises(Refused, match=f"wounds keep {name} unconscious"):
        game.do(conditions.remove, game[name], "unconscious")


def test_players_are_told_once_that_a_foe_has_fallen():
    game = duel()
    damage(game, "Ogre", "100")
    assert game.told(PLAYERS).startswith("💥 Ogre takes 100 damage\nOgre is dead.")
