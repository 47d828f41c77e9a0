"""Characters that are made from a class."""

from fractions import Fraction

import pytest

from tests.support.scripted_table import ScriptedTable
from turnkeeper_rules.catalog import RULESETS
from turnkeeper_rules.core.combat import attacks
from turnkeeper_rules.core.interface.values import Attack, Check
from turnkeeper_rules.core.odds.forecast import forecast
from turnkeeper_rules.games.d20 import editing
from turnkeeper_rules.games.d20.actions import library
from turnkeeper_rules.games.d20.characters import building
from turnkeeper_rules.games.d20.characters.choosing import names_in
from turnkeeper_rules.games.d20.combat import damage
from turnkeeper_rules.games.d20.compendium import spellbook
from turnkeeper_rules.games.d20.reading.stat_list import STATS
from turnkeeper_rules.games.d20.stats import CLASS
from turnkeeper_rules.refusal import Refused


def made(stats, **options):
    game = ScriptedTable(RULESETS["d20"], **options)
    game.create("Ada", stats)
    return game


def shown(game, *names):
    sheet = game["Ada"].sheet
    return [{"hp": sheet.hp, "max_hp": sheet.max_hp, **sheet.stats}.get(name) for name in names]


def edit(game, typed):
    game.do(editing.set_stats, game["Ada"], STATS.parse(typed, game["Ada"].sheet.stats))


def spells(game):
    return spellbook.of(game["Ada"])


def test_two_classes_and_a_species():
    game = made("fighter 3, rogue 2, half-orc, str 16, dex 14")
    assert shown(game, "str", "dex", "con", "level", "prof", "darkvision") == [16, 14, 14, 5, 3, 60]
    assert shown(game, "hp") == [10 + 6 + 6 + 5 + 5 + 5 * 2]
    assert shown(game, "str save", "dex save", "intimidation", "stealth") == [6, None, 3, 8]
    limits = library.of(game["Ada"]).limits
    assert (limits["Hit Dice d10"].most, limits["Hit Dice d8"].most) == (3, 2)


@pytest.mark.parametrize(
    ("typed", "kept"),
    [
        ("Wizard 5 / Rogue 3", "wizard 5, rogue 3"),
        ("class: cleric 2, str 12, bard 1", "cleric 2, bard 1"),
        ("druid, level 4", "druid 4"),
        ("level 3 monk", "monk 3"),
        ("ranger", "ranger 1"),
        ("class artificer 3, wizard 2, hp 9, ac 12", "artificer 3 / wizard 2"),
    ],
)
def test_ways_to_type_a_class(typed, kept):
    stats = STATS.parse(typed)
    assert stats[CLASS] == kept
    assert STATS.parse(STATS.form(stats)) == stats


@pytest.mark.parametrize(
    ("typed", "reason"),
    [
        ("wizrd 3", "Did you mean wizard"),
        ("wizard 15, rogue 6", "20 at most"),
        ("wizard 0", "needs a level"),
        ("wizard 2, wizard 3", "given twice"),
        ("wizard 2, level 5", "follows from the class"),
        ("wizard 2, proficient juggling", "juggling"),
        ("class artificer 3", "still needs hp and ac"),
    ],
)
def test_refusals(typed, reason):
    with pytest.raises(Refused, match=reason):
        made(typed)


def test_nothing_is_derived_for_another_class_or_in_the_old_style():
    assert made("class artificer 3, hp 9, ac 12")["Ada"].sheet.stats == {
        CLASS: "artificer 3",
        "ac": 12,
    }
    old = made("fighter 3, hp 9, ac 12", style="osr")["Ada"].sheet
    assert (old.stats, old.given) == ({CLASS: "fighter 3", "ac": 12}, None)
    with pytest.raises(Refused, match="a class is a label"):
        made("fighter 3", style="osr")


@pytest.mark.parametrize(
    ("levels", "slots"),
    [
        ("paladin 5", "4/2"),
        ("paladin 1", None),
        ("paladin 5, fighter 2", "4/2"),
        ("paladin 5, sorcerer 1", "4/2"),
        ("ranger 4, wizard 3", "4/3/2"),
        ("warlock 5, bard 1", "2"),
    ],
)
def test_slots(levels, slots):
    assert shown(made(levels), "slots") == [slots]


def test_each_class_casts_with_its_own_ability():
    game = made("cleric 3, wizard 3, wis 18, int 13; spells Sacred Flame, Burning Hands")
    texts = library.of(game["Ada"]).texts
    assert "DC 15" in texts["Sacred Flame"]
    assert "DC 12" in texts["Burning Hands"]


def test_given_numbers_win_and_move_with_a_level():
    game = made("wizard 4, con 14, hp 30, ac 17, int 18, arcana +9, spell dc 16, slots 5/3")
    game.do(damage.deal, game["Ada"], "10")
    edit(game, "wizard 5")
    names = "hp", "max_hp", "ac", "int", "arcana", "spell dc", "slots"
    assert shown(game, *names) == [26, 36, 17, 18, 10, 17, "5/3/2"]
    edit(game, "max_hp none, ac none")
    assert shown(game, "hp", "max_hp", "ac") == [26, 32, 11]


def test_a_form_sent_back_fixes_nothing():
    game = made("fighter 1, con 10")
    game.do(damage.deal, game["Ada"], "3")
    edit(game, STATS.form(editing.stats_of(game["Ada"])))
    edit(game, "con 14")
    assert shown(game, "hp", "max_hp") == [7, 12]


def test_a_sheet_that_gains_a_class_keeps_its_hit_points():
    game = made("hp 22, ac 13")
    edit(game, "rogue 2")
    assert shown(game, "max_hp", "ac", "prof") == [22, 13, 2]


def test_an_answer_takes_the_place_of_defaults():
    game = made("wizard 4, int 16, dex 14, half-elf")
    for choice, names in (
        ("Wizard: Ability Score Improvement", ["dex", "dex"]),
        ("Wizard: Skills", ["history", "religion"]),
    ):
        changes = building.answer(game["Ada"].sheet.given, choice, names)
        game.do(editing.set_stats, game["Ada"], changes)
    skills = names_in(game["Ada"].sheet.stats, "proficient")
    assert skills == ["history", "perception", "persuasion", "religion"]
    assert shown(game, "dex") == [16]


def test_swapping_a_spell_keeps_the_count():
    game = made("sorcerer 3")
    before = spells(game)
    gone = next(spell.entry.name for spell in library.spells(game["Ada"]) if spell.takes_slot)
    game.do(spellbook.remove, game["Ada"], gone)
    game.do(spellbook.add, game["Ada"], "Knock", {})
    assert "knows Knock, in place of" in game.told()
    assert spells(game).keys() == before.keys() - {gone} | {"Knock"}


def test_a_wizard_prepares_what_it_has_room_for():
    game = made("wizard 5, int 16")

    def prepared():
        return {s.entry.name for s in library.spells(game["Ada"]) if s.takes_slot and s.is_prepared}

    assert len(prepared()) == 8
    game.do(spellbook.prepare, game["Ada"], "Detect Magic, Fireball")
    assert prepared() == {"Detect Magic", "Fireball"}


def test_a_feature_is_chosen_in_place_of_the_default():
    game = made("fighter 6, dragonborn, con 14")
    assert shown(game, "resist") == ["fire"]
    game.do(spellbook.add, game["Ada"], "White Dragon Breath", {}, "feature")
    assert shown(game, "resist") == ["cold"]
    assert "DC 13 con, 3d6 cold" in library.of(game["Ada"]).texts["White Dragon Breath"]


def test_a_dwarf_is_tough_and_slow():
    assert shown(made("wizard 3, dwarf"), "hp", "speed", "resist") == [14 + 9 + 3, 25, "poison"]


def test_a_half_orc_stays_up_once():
    game = made("wizard 3, half-orc")
    game.do(damage.deal, game["Ada"], "25")
    assert shown(game, "hp") == [1]
    game.do(damage.deal, game["Ada"], "5")
    assert shown(game, "hp") == [0]


def duel(stats):
    game = made(f"{stats}; action Axe: +0, 1d12 slashing")
    game.create("Ogre", "hp 50, ac 11", side="foes")
    return game


def test_a_halfling_rolls_a_one_again_once():
    game = duel("wizard 1, halfling")
    game.do(attacks.attack_once, game["Ada"], game["Ogre"], Attack(weapon="Axe"), faces=(1, 15, 7))
    assert game["Ogre"].sheet.hp == 43
    assert "lucky: a 1 is rolled again" in game.told()
    game.do(game.table.rules.check, game["Ada"], Check(ability="str save"), faces=(1, 1))
    assert "= 0" in game.told()


@pytest.mark.parametrize(
    ("extras", "chance"),
    [
        ({}, Fraction(21, 40)),
        # Both must hit, and a 1 beside a hit has a second chance.
        ({"advantage": "disadvantage"}, Fraction(1, 4) + 2 * Fraction(1, 20) * Fraction(1, 4)),
    ],
)
def test_the_odds_know_luck(extras, chance):
    game = duel("wizard 1, halfling")
    attack = Attack(weapon="Axe", extras=extras)
    assert forecast(game.table, game["Ada"], game["Ogre"], attack).hit == chance


def test_a_half_orc_adds_a_die_to_a_critical_hit():
    game = duel("wizard 1, half-orc")
    faces = 20, 3, 4, 5
    game.do(attacks.attack_once, game["Ada"], game["Ogre"], Attack(weapon="Axe"), faces=faces)
    assert game["Ogre"].sheet.hp == 38
