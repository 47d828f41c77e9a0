"""Traits and spells that work through modifiers and facts, by their outcomes."""

import pytest

from tests.support.mapped_table import MappedTable, floor
from tests.support.scripted_table import ScriptedTable
from turnkeeper_rules.catalog import RULESETS
from turnkeeper_rules.core.combat import attacks, conditions, turns
from turnkeeper_rules.core.interface.values import Attack
from turnkeeper_rules.core.map.squares import as_square
from turnkeeper_rules.core.model.events import PLAYERS
from turnkeeper_rules.core.model.state import Condition
from turnkeeper_rules.core.model.table import Controller
from turnkeeper_rules.refusal import Refused

CLUB = "action Club: +5, 8 bludgeoning"
ADA = f"hp 50, max_hp 99, ac 10, dex 14, int 18, level 9, slots 4/4/4/4/4/4/4/4/4; {CLUB}"


def fight(ada="", ogre="", face=10):
    """Ada's DC is 16. Every d20 shows `face`, and every other die 2."""
    game = ScriptedTable(RULESETS["d20"], lambda sides: face if sides == 20 else 2)
    game.table.controller = Controller.GM
    game.join("Ada", f"{ADA}; {ada}")
    game.foe("Ogre", f"hp 99, ac 10; {CLUB}; {ogre}")
    game.foe("Rat", "hp 1, ac 10")
    game.begin()
    return game


def use(game, name, on="Ogre", by="Ada"):
    if not turns.is_up(game.table, game[by]):
        game.do(turns.hand_to, game[by])
    how = Attack(weapon=name)
    if game.table.rules.takes_group(game[by], how):
        game.do(attacks.attack_group, game[by], [game[on]], how)
    else:
        game.do(attacks.attack_once, game[by], game[on], how)
    return game.told()


def clubbed(game):
    return use(game, "Club", "Ada", "Ogre")


def lost(game):
    return 99 - game["Ogre"].sheet.hp


@pytest.mark.parametrize(
    ("trait", "does", "helps"),
    [
        ("Magic Resistance", "DC 15 dex, 2d6 fire, level 1", True),
        ("Magic Resistance", "DC 15 dex, 2d6 fire, magical", True),
        ("Magic Resistance", "DC 15 dex, 2d6 fire", False),
        ("Magic Resistance", "+9, 1 piercing, DC 15 con, poisoned, magical", False),
        ("Brave", "DC 15 wis, frightened", True),
        ("Brave", "DC 15 wis, charmed", False),
        ("Sure-Footed", "DC 15 str, prone", True),
        ("Sure-Footed", "DC 15 con, prone", False),
        ("Duergar Resilience", "DC 15 con, 2d6 poison", True),
    ],
)
def test_advantage_depends_on_what_a_save_is_against(trait, does, helps):
    assert ("advantage" in use(fight(f"action Zap: {does}", f"features {trait}"), "Zap")) == helps


def test_magic_resistance_helps_the_repeated_save():
    game = fight("spells Hold Person", "features Magic Resistance")
    use(game, "Hold Person")
    told = ""
    for _ in range(3):
        game.done()
        told += game.told()
    assert "to end the condition paralyzed" in told
    assert "magic resistant" in told


@pytest.mark.parametrize(("face", "damage"), [(10, 8), (19, 0)])
def test_evasion(face, damage):
    game = fight("spells Fireball", "features Evasion", face)
    use(game, "Fireball")
    assert lost(game) == damage


@pytest.mark.parametrize(("spell", "ac"), [("Mage Armor", 15), ("Barkskin", 16)])
def test_another_ac(spell, ac):
    game = fight(f"spells {spell}")
    use(game, spell, "Ada")
    assert f"AC {ac}" in clubbed(game)


@pytest.mark.parametrize(("ogre", "damage"), [("", 4), ("features Magic Weapons", 8)])
def test_stoneskin(ogre, damage):
    game = fight("spells Stoneskin", ogre)
    use(game, "Stoneskin", "Ada")
    clubbed(game)
    assert game["Ada"].sheet.hp == 50 - damage


@pytest.mark.parametrize("spell", ["Invisibility", "Blur"])
@pytest.mark.parametrize("has_sense", [False, True])
def test_blindsight_is_not_fooled(spell, has_sense):
    game = fight(f"spells {spell}", "action Ears: passive, gives alert (blindsight 60)" * has_sense)
    use(game, spell, "Ada")
    assert ("disadvantage" in clubbed(game)) != has_sense


def test_invisibility_ends_with_a_spell():
    game = fight("spells Invisibility, Mage Armor")
    use(game, "Invisibility", "Ada")
    assert game["Ada"].has("invisible")
    use(game, "Mage Armor", "Ada")
    assert not game["Ada"].has("invisible")


@pytest.mark.parametrize(("type", "works"), [("fiend", False), ("giant", True)])
def test_protection_from_evil(type, works):
    spell = "Protection from Evil and Good"
    game = fight(f"spells {spell}", f"type {type}; action Roar: DC 20 wis, frightened")
    use(game, spell, "Ada")
    use(game, "Roar", "Ada", "Ogre")
    assert game["Ada"].has("frightened") == works


@pytest.mark.parametrize(("spell", "damage"), [("Fireball", 0), ("Fireball (level 7)", 24)])
def test_limited_magic_immunity(spell, damage):
    game = fight("spells Fireball", "features Limited Magic Immunity")
    use(game, spell)
    assert lost(game) == damage


def test_a_mark_moves_once_its_bearer_has_fallen():
    game = fight("spells Hunter's Mark")
    use(game, "Hunter's Mark", "Rat")
    assert "no mark that is free" in use(game, "Move Mark")
    use(game, "Club")
    assert lost(game) == 8
    use(game, "Club", "Rat")
    use(game, "Move Mark")
    use(game, "Club")
    assert lost(game) == 8 + 10
    game.do(conditions.lift, game["Ada"], "concentrating")
    assert not game["Ogre"].has("marked")


def test_enfeeblement_halves_hits_until_a_save():
    game = fight("spells Ray of Enfeeblement", face=17)
    use(game, "Ray of Enfeeblement")
    clubbed(game)
    assert game["Ada"].sheet.hp == 46
    game.done()
    assert not game["Ogre"].has("enfeebled")


def test_branding_smite_is_for_one_hit():
    game = fight("spells Branding Smite")
    use(game, "Branding Smite", "Ada")
    use(game, "Club")
    use(game, "Club")
    assert lost(game) == 12 + 8
    assert game["Ogre"].has("branded")


@pytest.mark.parametrize(("type", "is_worse"), [("undead", True), ("giant", False)])
def test_sunbeam(type, is_worse):
    game = fight("spells Sunbeam", f"type {type}")
    for name in ("Sunbeam", "Beam of Sunlight"):
        assert ("disadvantage" in use(game, name)) == is_worse
    assert lost(game) == 24


def test_sunlight_is_for_the_gm_to_say():
    game = fight(ogre="features Sunlight Sensitivity")
    assert "The GM rules" in clubbed(game)
    assert "sunlight" not in game.told(PLAYERS)
    game.do(conditions.give, game["Ogre"], Condition("in sunlight"))
    told = clubbed(game)
    assert "disadvantage" in told
    assert "The GM rules" not in told


def test_an_assassin_makes_the_most_of_surprise():
    game = fight("features Assassinate")
    game.do(conditions.give, game["Ogre"], Condition("surprised"))
    told = use(game, "Club")
    assert "advantage" in told
    assert "critical" in told.lower()


def test_healing_is_not_wasted_on_the_unhurt():
    game = fight("spells Cure Wounds")
    use(game, "Cure Wounds (level 8)", "Ada")
    use(game, "Cure Wounds (level 9)", "Ada")
    assert game["Ada"].sheet.hp == 50 + 20 + 22
    use(game, "Cure Wounds (level 7)", "Ada")
    with pytest.raises(Refused, match="needs no healing"):
        use(game, "Cure Wounds", "Ada")


def start_turn(game, name):
    game.done()
    while not turns.is_up(game.table, game[name]):
        game.done()


@pytest.mark.parametrize(
    ("spell", "condition"), [("Compulsion", "compelled"), ("Enthrall", "enthralled")]
)
def test_a_spell_for_any_number_takes_several(spell, condition):
    game = fight(f"spells {spell}")
    game.do(turns.hand_to, game["Ada"])
    game.do(attacks.attack_group, game["Ada"], [game["Ogre"], game["Rat"]], Attack(weapon=spell))
    assert game["Ogre"].has(condition)
    assert game["Rat"].has(condition)


def test_a_wall_of_fire_allows_a_save_only_as_it_appears():
    game = fight("spells Wall of Fire", face=20)
    use(game, "Wall of Fire")
    assert lost(game) == 5
    start_turn(game, "Ogre")
    game.done()
    assert lost(game) == 15


def test_black_tentacles_crush_the_held_with_no_save():
    game = fight("spells Black Tentacles")
    use(game, "Black Tentacles")
    start_turn(game, "Ogre")
    assert (lost(game), game["Ogre"].has("restrained")) == (6, True)
    game.told()
    start_turn(game, "Ogre")
    assert lost(game) == 12
    assert "save" not in game.told()


@pytest.mark.parametrize(
    ("spell", "way", "condition"),
    [("Stinking Cloud", "", "retching"), ("Bestow Curse", " (idleness)", "idle")],
)
def test_a_lost_action_does_not_break_concentration(spell, way, condition):
    game = fight(f"spells {spell}", "action Hum: self, gives humming, concentration")
    use(game, "Hum", by="Ogre")
    use(game, spell + way)
    start_turn(game, "Ogre")
    assert game["Ogre"].has(condition)
    game.done()
    assert not game["Ogre"].has(condition)
    assert game["Ogre"].has("concentrating")


def test_magic_resistance_helps_against_a_later_bolt_of_call_lightning():
    game = fight("spells Call Lightning", "features Magic Resistance")
    use(game, "Call Lightning")
    assert "advantage" in use(game, "Lightning Strike")


@pytest.mark.parametrize(
    ("sense", "is_fooled"), [("sees invisible", True), ("blindsight 60", False)]
)
def test_duplicates_do_not_fool_blindsight(sense, is_fooled):
    game = fight("spells Mirror Image", f"action Senses: passive, gives senses ({sense})")
    use(game, "Mirror Image", "Ada")
    assert ("duplicate" in clubbed(game)) == is_fooled


def test_a_prismatic_wall_has_seven_layers():
    game = MappedTable(floor(9, 9), "d20", lambda sides: 2)
    game.table.controller = Controller.GM
    game.put("Ada", "A5", stats=f"{ADA}; spells Prismatic Wall")
    game.put_foe("Ogre", "F5", stats=f"hp 199, ac 10; {CLUB}")
    game.begin()
    game.do(turns.hand_to, game["Ada"])
    game.do(
        attacks.attack_group, game["Ada"], [], Attack(weapon="Prismatic Wall", aim=as_square("E5"))
    )
    start_turn(game, "Ogre")
    game.move("Ogre", "E5")
    assert game["Ogre"].sheet.hp == 99
    assert game["Ogre"].has("restrained")
    assert game["Ogre"].has("blinded")
