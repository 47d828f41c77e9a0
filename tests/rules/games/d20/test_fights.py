"""The rules of a fight, with scripted dice."""

from itertools import pairwise

import pytest

from tests.support.mapped_table import MappedTable, floor
from tests.support.scripted_table import ScriptedTable
from turnkeeper_rules.core.combat import (
    actions,
    attacks,
    conditions,
    fights,
    saves,
    turns,
)
from turnkeeper_rules.core.effects import effect_text
from turnkeeper_rules.core.interface.values import Attack, Check, Heal
from turnkeeper_rules.core.model import sheets
from turnkeeper_rules.core.model.events import PLAYERS
from turnkeeper_rules.core.model.table import Controller
from turnkeeper_rules.games.d20 import editing, rest
from turnkeeper_rules.games.d20.combat import morale
from turnkeeper_rules.games.d20.ruleset import RULESET
from turnkeeper_rules.games.d20.sheet import Sheet, modifier
from turnkeeper_rules.refusal import Refused

HERO = "hp 20, ac 15, str 16, con 14, attack +5 1d8+3 slashing"
OGRE = "hp 100, ac 12, attack +6 2d8+4 bludgeoning"


def duel(hero=HERO, ogre=OGRE, **options):
    """Ada is up, and then the Ogre. The GM is in control."""
    game = ScriptedTable(RULESET, **options)
    game.table.controller = Controller.GM
    game.join("Ada", hero)
    game.foe("Ogre", ogre)
    game.begin(6, 1)
    return game


def attack(game, *faces, by="Ada", on="Ogre", weapon=None, modifier=0, **extras):
    how = Attack(weapon=weapon, modifier=modifier, extras=extras)
    game.do(attacks.attack_repeatedly, game[by], game[on], how, faces=faces)
    return game[on].sheet.hp


def damage(game, name, amount, *faces, **more):
    game.do(saves.damage, [game[name]], amount, faces=faces, **more)
    return game[name].sheet.hp


def give(game, name, condition, rounds=None):
    effect = effect_text.read(RULESET, condition, None)
    game.do(conditions.add, game[name], condition, rounds, effect)


def borne_by(game, name):
    return [condition.name for condition in game[name].conditions]


@pytest.mark.parametrize(
    ("style", "modifiers"),
    [
        ("5e", {1: -5, 8: -1, 9: -1, 10: 0, 11: 0, 15: 2, 30: 10}),
        (
            "osr",
            {3: -3, 4: -2, 5: -2, 6: -1, 8: -1, 9: 0, 12: 0, 13: 1, 15: 1, 16: 2, 17: 2, 18: 3},
        ),
    ],
)
def test_modifiers(style, modifiers):
    table = ScriptedTable(RULESET, style=style).table
    sheets = {score: Sheet(hp=1, max_hp=1, stats={"str": score}) for score in modifiers}
    assert {score: modifier(table, each, "str") for score, each in sheets.items()} == modifiers


@pytest.mark.parametrize(
    ("ac", "style", "faces", "taken"),
    [
        (12, "5e", (7, 4), 7),
        (12, "5e", (6,), 0),
        (2, "5e", (1,), 0),
        (40, "5e", (20, 4, 5), 12),
        (40, "osr", (20, 4), 7),
    ],
)
def test_meeting_ac_hits_and_naturals_decide(ac, style, faces, taken):
    assert attack(duel(ogre=f"hp 100, ac {ac}", style=style), *faces) == 100 - taken


def test_options_of_an_attack():
    game = duel()
    assert attack(game, 2, 19, 1, advantage="advantage") == 96
    assert attack(game, 2, 19, advantage="disadvantage") == 96
    assert attack(game, 5, 1, modifier=2) == 92
    assert attack(game, 20, 1, 1, 2, 3, extra="1d8 radiant") == 82
    assert "5 slashing (2d8+3: 1, 1) + 5 radiant (2d8: 2, 3)" in game.told()
    assert attack(game, 1, 1, result="critical") == 77
    assert attack(game, result="miss") == 77


@pytest.mark.parametrize(
    ("defence", "does", "taken"),
    [
        ("resist fire", "3 fire plus 3 fire plus 3 cold", 6),
        ("resist fire, vulnerable fire", "7 fire", 6),
        ("immune fire, vulnerable fire", "7 fire", 0),
        ("vulnerable cold", "1-5 fire plus 2 cold", 4),
        ("resist slashing from nonmagical weapons", "7 slashing", 3),
        ("resist slashing from nonmagical weapons", "7 slashing, silvered", 3),
        ("resist slashing from nonmagical weapons", "7 slashing, magical", 7),
        ("immune slashing from nonmagical weapons that aren't silvered", "7 slashing, silver", 7),
        ("immune nonmagical unless silvered", "7 slashing, adamantine", 0),
        ("immune nonmagical unless adamantine", "7 slashing, adamantine", 7),
        ("resist fire, slashing from nonmagical weapons", "7 fire, magical", 3),
    ],
)
def test_each_type_is_summed_and_then_meets_its_defences(defence, does, taken):
    game = duel(f"hp 9, ac 9; action Hit: +5, {does}", f"hp 100, ac 10, {defence}")
    assert attack(game, 10) == 100 - taken


@pytest.mark.parametrize(("style", "taken"), [("5e", 4), ("osr", 9)])
def test_the_petrified_resist_damage_in_fifth_edition_alone(style, taken):
    game = duel(style=style)
    give(game, "Ogre", "petrified")
    assert damage(game, "Ogre", "9 fire") == 100 - taken


def test_a_save_action_rolls_damage_once_then_each_save_and_halves_before_resisting():
    game = duel("hp 9, ac 9; action Blast: DC 15 dex, 2d6+3 fire, half")
    game.foe("Imp", "hp 50, ac 9, dex save +5, resist fire", faces=[1])
    targets = [game["Ogre"], game["Imp"], game["Ada"]]
    game.do(attacks.attack_group, game["Ada"], targets, Attack(), faces=(6, 6, 14, 10))
    assert [game[each].sheet.hp for each in ("Ogre", "Imp", "Ada")] == [85, 47, 9]
    assert "Ada is not caught in it" in game.told()
    assert "+ 5" not in game.told(PLAYERS)
    with pytest.raises(Refused, match="makes no attack roll"):
        attack(game, advantage="advantage")


def test_the_gms_damage_has_types_and_temporary_hp_go_first():
    game = duel(ogre="hp 100, ac 12, resist fire, dex save +3")
    game.do(actions.heal, None, game["Ogre"], Heal(amount="5 temp"))
    game.do(actions.heal, None, game["Ogre"], Heal(amount="3 temp"))
    assert damage(game, "Ogre", "7 fire") == 100
    assert damage(game, "Ogre", "1d6 fire + 3 fire, 2 cold damage", 3) == 97
    assert damage(game, "Ogre", "9 fire", 12, save=saves.read("dex 15"), half=True) == 95
    for amount, because in {
        "5 temp": "one type",
        "fire": "amount before its type",
        "5 fier": "more than an amount",
        "5 fire cold": "one type",
    }.items():
        with pytest.raises(Refused, match=because):
            damage(game, "Ogre", amount)


def test_a_multiattack_stops_when_its_target_drops_and_extra_adds_once():
    claws = (
        "hp 9, ac 9; action All: Bite + 2 claws; action Bite: +5, 4 damage; action Claw: +5, 1d4"
    )
    game = duel(claws, "hp 30, ac 10")
    assert attack(game, 2, 10, 1, 6, 10, 2, extra="1d6") == 21
    assert attack(duel(claws, "hp 4, ac 10"), 10) == 0


def test_a_hit_can_call_for_a_save_which_is_repeated_as_turns_end():
    game = duel(ogre="hp 9, ac 9; action Sting: +5, 1 poison, DC 13 con, paralyzed, save ends")
    game.done()
    attack(game, 15, 10, by="Ogre", on="Ada")
    game.done(10)
    assert game["Ada"].has("paralyzed")
    game.done(11)
    assert (game["Ada"].conditions, game.up) == ((), {"Ogre": 1})


def test_limited_actions_recharge_as_the_turn_starts():
    game = duel("hp 9, ac 9; action Breath: DC 9 dex, 3 fire, recharge 5; action Bite: +0, 1d4")
    attack(game, 1, weapon="Breath")
    with pytest.raises(Refused, match="no Breath left"):
        attack(game, weapon="breath")
    attack(game, 1)
    assert "with Bite" in game.told()
    for face, used in ((4, {"Breath": 1}), (5, {})):
        game.done()
        game.done(face)
        assert game["Ada"].sheet.used == used


@pytest.mark.parametrize(
    ("mine", "theirs", "weapon", "faces", "told"),
    [
        ("poisoned", None, "Axe", (19, 2), "(disadvantage: poisoned) against AC 12 — miss"),
        ("invisible", None, "Axe", (2, 19), "(advantage: invisible) against AC 12 — hit"),
        (None, "prone", "Axe", (2, 19), "(advantage: target prone)"),
        (None, "prone", "Bow", (2, 19), "(disadvantage: target prone)"),
        ("blinded", "restrained", "Axe", (19,), "disadvantage: blinded; they cancel"),
        (None, "paralyzed", "Axe", (2, 19), "critical hit! (target paralyzed)"),
        (None, "paralyzed", "Bow", (2, 19), "— hit"),
        (None, "stunned", "Axe", (2, 19), "— hit"),
        (None, "dodging", "Axe", (2, 19), "— miss"),
    ],
)
def test_conditions_give_advantage_and_the_reply_says_why(mine, theirs, weapon, faces, told):
    game = duel("hp 9, ac 9; action Axe: +0, 1 damage; action Bow: +0, 1 damage, range 80")
    for name, condition in (("Ada", mine), ("Ogre", theirs)):
        if condition:
            give(game, name, condition)
    attack(game, *faces, weapon=weapon)
    assert told in game.told()


def test_conditions_and_saves():
    game = duel(ogre="hp 100, ac 12, immune poisoned")
    give(game, "Ogre", "poisoned")
    assert game.told() == "Ogre is immune to the condition poisoned."
    give(game, "Ogre", "stunned")
    assert damage(game, "Ogre", "8", save=saves.read("dex 1"), half=True) == 92
    give(game, "Ada", "restrained")
    assert damage(game, "Ada", "8", 20, 1, save=saves.read("dex 5")) == 12


@pytest.mark.parametrize(
    ("amount", "face", "holds"), [(3, 8, True), (3, 7, False), (23, 8, False), (23, 9, True)]
)
def test_concentration_is_at_dc_10_or_half_the_damage(amount, face, holds):
    game = duel("hp 50, ac 9, con 14")
    give(game, "Ada", "concentrating")
    damage(game, "Ada", str(amount), face)
    assert game["Ada"].has("concentrating") == holds


def test_being_incapacitated_ends_concentration_and_the_turn():
    game = duel()
    give(game, "Ada", "concentrating")
    give(game, "Ada", "incapacitated")
    assert ([each.name for each in game["Ada"].conditions], game.up) == (
        ["incapacitated"],
        {"Ogre": 1},
    )


@pytest.mark.parametrize(
    ("faces", "hp", "borne"),
    [
        ((10, 9, 10, 9, 19), 0, ["unconscious", "stable"]),
        ((9, 10, 1), 0, ["dead"]),
    ],
)
def test_death_saves_are_rolled_and_the_turn_passes_by_itself(faces, hp, borne):
    game = duel()
    damage(game, "Ada", "39")
    for face in faces:
        assert game.up == {"Ogre": 1}
        game.done(face)
    ada = game["Ada"]
    assert (ada.sheet.hp, [each.name for each in ada.conditions]) == (hp, borne)
    assert (ada.sheet.successes, ada.sheet.failures, game.up) == (0, 0, {"Ogre": 1})
    game.done()  # Nobody rolls any more.


def test_damage_while_down_and_healing():
    game = duel()
    damage(game, "Ada", "20")
    game.done(15)
    attack(game, 2, 15, 1, 1, 1, 1, by="Ogre", on="Ada")
    assert (game["Ada"].sheet.successes, game["Ada"].sheet.failures) == (1, 2)
    game.do(actions.heal, None, game["Ada"], Heal(amount="3"))
    assert (game["Ada"].sheet.hp, game["Ada"].sheet.failures, borne_by(game, "Ada")) == (
        3,
        0,
        ["prone"],
    )
    damage(game, "Ada", "3")
    give(game, "Ada", "stable")
    damage(game, "Ada", "1")
    assert (game["Ada"].has("stable"), game["Ada"].sheet.failures) == (False, 1)


@pytest.mark.parametrize(
    ("style", "name", "amount"), [("5e", "Ada", 40), ("5e", "Ogre", 100), ("osr", "Ada", 20)]
)
def test_who_dies_outright(style, name, amount):
    game = duel(style=style)
    damage(game, name, str(amount))
    assert game[name].has("dead")


def test_healing_actions_and_first_aid():
    game = duel()
    game.join("Bo", "hp 9, ac 9, wis 14; action Cure: heals 1d4+wis, 1 per day", faces=[1])
    damage(game, "Ada", "20")
    game.do(actions.heal, game["Bo"], game["Ada"], Heal(means="first aid"), faces=[8])
    assert game["Ada"].has("stable")
    assert "Bo acts out of turn, as a reaction" in game.told()
    game.do(actions.heal, game["Bo"], game["Ada"], Heal(), faces=[3])
    assert game["Ada"].sheet.hp == 5
    with pytest.raises(Refused, match="no Cure left"):
        game.do(actions.heal, game["Bo"], game["Ada"], Heal())


def test_initiative_ties_go_to_the_higher_bonus_and_a_total_can_be_brought():
    game = ScriptedTable(RULESET)
    game.join("Ada", "hp 9, ac 9, dex 12")
    game.join("Bo", "hp 9, ac 9, dex 12, init +3")
    game.do(fights.join, game.create("Cy", "hp 9, ac 9"), {"initiative": 12})
    game.begin(10, 8)
    assert [slot.key for slot in game.table.fight.order] == ["Cy", "Bo", "Ada"]


def test_the_surprised_lose_the_first_round():
    game = ScriptedTable(RULESET)
    game.join("Ada", HERO)
    game.foe("Ogre", OGRE)
    game.begin(1, 20, surprised="foes")
    game.done()
    assert (game.table.fight.round, game.up, game["Ogre"].conditions) == (2, {"Ogre": 1}, ())


def test_old_school_sides_roll_anew_and_morale_breaks_over_the_score():
    game = duel(ogre="hp 9, ac 9, morale 7, save 14", style="osr")
    game.foe("Imp", "hp 1, ac 9, morale 7")
    game.done()
    assert game.up == {"Ogre": 1, "Imp": 1}
    game.done(2, 5)
    assert (game.table.fight.round, list(game.up)) == (2, ["Ogre", "Imp"])
    assert damage(game, "Ogre", "2", 14, save=saves.read("save")) == 9
    assert damage(game, "Ogre", "2", 13, save=saves.read("breath")) == 7
    damage(game, "Imp", "1")
    assert "the GM may roll morale" in game.told()
    for faces, breaks in (((3, 4), False), ((4, 4), True)):
        game.do(morale.check, [game["Ogre"], game["Imp"]], faces=faces)
        assert turns.is_standing(game.table, game["Ogre"]) != breaks


@pytest.mark.parametrize(
    ("typed", "total"),
    [
        ("str", 13),
        ("Strength check", 13),
        ("athletics", 13),
        ("stealth", 17),
        ("str save", 15),
        ("con saving throw", 12),
        ("cook", 11),
    ],
)
def test_checks_take_an_ability_a_skill_or_a_save(typed, total):
    game = duel(f"{HERO}, stealth +7, str save +5, cooking +1")
    assert game.do(RULESET.check, game["Ada"], Check(ability=typed), faces=[10]).total == total


def test_counters_and_rests():
    game = ScriptedTable(RULESET)
    game.create(
        "Ada",
        "hp 5/20, ac 9, temp hp 2; counter Slots: 2 per day; "
        "action Zap: always hits, 1 fire, uses slots",
    )
    game.create("Bo", HERO)
    game.do(editing.count, game["Ada"], "Ki", -2, 3, "short")
    game.do(editing.count, game["Ada"], "k", None, None, None)
    attack(game, on="Bo", weapon="Zap")
    assert game["Ada"].sheet.used == {"Ki": 3, "Slots": 1}
    game.do(rest.take, [game["Ada"]], "short")
    assert (game["Ada"].sheet.used, game["Ada"].sheet.hp) == ({"Slots": 1}, 5)
    game.do(rest.take, [game["Ada"]], "long")
    assert (game["Ada"].sheet.used, RULESET.health(game["Ada"]).text) == ({}, "20/20 HP")
    with pytest.raises(Refused, match="Zap uses slots"):
        game.do(editing.count, game["Ada"], "Slots", None, 0, None)


@pytest.mark.parametrize(
    ("before", "typed", "after"),
    [
        ("20", "hp 12", "12/20"),
        ("12/20", "hp 28", "28/28"),
        ("20", "max hp 28", "28/28"),
        ("12/20", "max hp 28", "12/28"),
        ("12/20", "max hp 10", "10/10"),
    ],
)
def test_editing_hit_points(before, typed, after):
    game = ScriptedTable(RULESET)
    game.do(sheets.edit, game.create("Ada", f"hp {before}, ac 9"), RULESET.stats.parse(typed))
    assert RULESET.health(game["Ada"]).text == f"{after} HP"


def test_players_see_none_of_a_foes_numbers():
    game = duel(ogre="hp 97, ac 17; action Maul: +6, 2d8+4 cold, DC 19 con, 1d4 poison, recharge 5")
    attack(game, 13, 1)
    seen = game.told(PLAYERS)
    attack(game, 10, 1, 1, 2, 3, by="Ogre", on="Ada", weapon="Maul")
    seen += game.told(PLAYERS)
    assert not any(each in seen for each in ("17", "97", "93", "+ 6", "2d8", "19", "left"))


def test_a_pasted_spell_is_read_and_its_note_goes_when_it_is_replaced():
    game = duel()
    spell = (
        "Tar bursts over a 20-foot-radius sphere centered on that point. Anyone there must make a "
        "DC 15 Dexterity saving throw. A target takes 8d6 fire damage on a failed save, or half as "
        "much damage on a successful one. The tar stays."
    )
    game.do(editing.save_action, game["Ada"], "Boom", spell)
    assert game["Ada"].sheet.stats["action Boom"] == "DC 15 dex, 8d6 fire, half, radius 20"
    assert "note Boom" in game["Ada"].sheet.stats
    game.do(editing.save_action, game["Ada"], "boom", "heals 2")
    assert "note Boom" not in game["Ada"].sheet.stats
    with pytest.raises(Refused, match="Boom heals"):
        attack(game, weapon="Boom")


def test_a_near_miss_of_a_condition_and_a_skill_with_another_ability():
    game = duel(f"{HERO}, cha 8, intimidation +1")
    give(game, "Ada", "poison")
    assert "does not have the condition poisoned" in game.told()
    check = Check(ability="str", skill="intimidation")
    assert game.do(RULESET.check, game["Ada"], check, faces=[10]).total == 15


@pytest.mark.parametrize(
    ("defence", "by_attack", "otherwise"),
    [("bludgeoning from nonmagical attacks", 4, 8), ("nonmagical bludgeoning damage", 4, 4)],
)
def test_a_defence_against_attacks_holds_only_against_attacks(defence, by_attack, otherwise):
    arms = "action Club: +5, 8 bludgeoning; action Quake: DC 30 dex, 8 bludgeoning"
    game = duel(f"hp 9, ac 9; {arms}", f"hp 100, ac 9, resist {defence}")
    left = [
        100,
        attack(game, 10, weapon="Club"),
        damage(game, "Ogre", "8 bludgeoning nonmagical"),
        attack(game, 10, weapon="Quake"),
        damage(game, "Ogre", "8 bludgeoning"),
    ]
    assert [a - b for a, b in pairwise(left)] == [by_attack, by_attack, otherwise, otherwise]


def test_a_long_rest_refills_every_counter_but_one_that_is_set_not_to():
    game = ScriptedTable(RULESET)
    game.create("Ada", "hp 30, ac 12; counter Slots: 2")
    assert game["Ada"].sheet.stats["counter Slots"] == "2"  # As earlier releases stored it.
    game.do(editing.count, game["Ada"], "Slots", None, None, None)
    game.do(editing.count, game["Ada"], "Ki", -1, 3, None)
    game.do(editing.count, game["Ada"], "Arrows", -1, 20, "none")
    game.do(editing.count, game["Ada"], "Arrows", None, 30, None)
    game.do(rest.take, [game["Ada"]], "short")
    assert game["Ada"].sheet.used == {"Slots": 1, "Ki": 1, "Arrows": 1}
    game.do(rest.take, [game["Ada"]], "long")
    assert game["Ada"].sheet.used == {"Arrows": 1}
    stats = RULESET.stats_of(game["Ada"])
    assert RULESET.stats.parse(RULESET.stats.write(stats)) == stats


def test_a_rest_ends_what_a_repeated_save_would():
    game = duel(ogre="hp 9, ac 9; action Glare: DC 30 wis, frightened, save ends")
    attack(game, 1, by="Ogre", on="Ada")
    game.do(fights.end)
    game.do(rest.take, [game["Ada"]], "short")
    assert (borne_by(game, "Ada"), game["Ada"].sheet.repeats) == ([], {})


@pytest.mark.parametrize(("name", "condition"), [("Ada", "invisible"), ("Ogre", "blinded")])
def test_one_who_cannot_see_the_attacker_neither_dodges_nor_hinders_a_shot(name, condition):
    game = MappedTable(floor(2, 1), "d20")
    game.put("Ada", "A1", stats="hp 9, ac 9; action Bow: +0, 1 damage, range 80")
    game.put_foe("Ogre", "B1")
    game.start("Ada")
    give(game, "Ogre", "dodging")
    give(game, name, condition)
    attack(game)
    assert "(advantage: " in game.told()
    assert "disadvantage" not in game.told()


def test_any_condition_that_takes_away_turns_ends_concentration():
    game = duel()
    give(game, "Ada", "concentrating")
    game.do(conditions.add, game["Ada"], "banished", 2, effect_text.read(RULESET, "", "no actions"))
    assert borne_by(game, "Ada") == ["banished"]


@pytest.mark.parametrize(("faces", "total"), [((20, 1, 1, 1, 1), "26"), ((1,), "7")])
def test_a_foes_natural_roll_does_not_give_its_bonus_away(faces, total):
    game = duel()
    attack(game, *faces, by="Ogre", on="Ada")
    assert total in game.told()
    assert total not in game.told(PLAYERS)
