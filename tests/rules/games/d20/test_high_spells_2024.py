"""The hardest of the 2024 spells of level 4 and above, by their outcomes."""

import pytest

from tests.support.scripted_table import ScriptedTable
from turnkeeper_rules.catalog import RULESETS
from turnkeeper_rules.core.combat import attacks, conditions, turns
from turnkeeper_rules.core.interface.values import Attack
from turnkeeper_rules.core.model.table import Controller
from turnkeeper_rules.refusal import Refused

MAGE = "hp 40, ac 12, int 18, init +9, level 9, casts int, slots 2/2/2/2/2/1/1/1/1"
BLOWS = "action Jab: +9, 5 piercing; action Club: +9, 45 bludgeoning"


class Game(ScriptedTable):
    """Each d20 shows `face`, and any other die 1."""

    face = 10

    def __init__(self, spell, foe="hp 200"):
        super().__init__(RULESETS["d20"], lambda n: self.face if n == 20 else 1, style="2024")
        self.table.controller = Controller.GM
        self.join("Ada", f"{MAGE}; spells {spell}; {BLOWS}")
        self.join("Bo", "hp 30, ac 10")
        self.foe("Ogre", f"{foe}, ac 11, cr 2, init +5; {BLOWS}")
        self.begin()

    def use(self, name, on="Ogre", by="Ada"):
        how = Attack(weapon=name)
        if self.table.rules.takes_group(self[by], how):
            self.do(attacks.attack_group, self[by], [self[on]], how)
        else:
            self.do(attacks.attack_once, self[by], self[on], how)

    def end_turns(self, *names):
        for name in names:
            self.do(turns.end_turn, self[name])

    def lose_concentration(self):
        self.do(conditions.lift, self["Ada"], "concentrating")

    def health(self, name):
        return self[name].sheet.hp, self[name].sheet.temp_hp


def test_polymorph_ends_with_its_temporary_hit_points():
    game = Game("Polymorph", "hp 200, type giant")
    game.use("Polymorph (Wolf)")
    game.use("Jab")
    assert game.health("Ogre") == (200, 6)
    assert (game["Ogre"].has("transformed"), game["Ogre"].sheet.stats["type"]) == (True, "giant")
    game.use("Club")
    assert game.health("Ogre") == (161, 0)
    assert game["Ogre"].sheet.true_form is None
    assert not game["Ada"].has("concentrating")


def test_a_shape_takes_its_temporary_hit_points_with_it():
    game = Game("Polymorph")
    game.use("Polymorph (Wolf)")
    game.lose_concentration()
    assert game.health("Ogre") == (200, 0)


def test_true_polymorph_outlasts_its_temporary_hit_points():
    game = Game("True Polymorph")
    game.use("True Polymorph (Wolf)")
    game.use("Club")
    assert game.health("Ogre") == (166, 0)
    assert game["Ogre"].sheet.true_form


def test_polymorph_offers_no_creature_that_takes_its_figures_from_a_caster():
    with pytest.raises(Refused, match="and not Conjured Wasp"):
        Game("Polymorph").use("Polymorph (Conjured Wasp)")


def test_a_draconic_spirit_has_its_casters_figures_and_its_slots():
    game = Game("Summon Dragon")
    game.use("Summon Dragon (cold) (level 6)", "Ada")
    [spirit] = [creature for creature in game.table.fighters if creature.true_side]
    assert (spirit.sheet.hp, spirit.sheet.ac) == (60, 20)
    game.face = 3  # The caster's +8 just hits.
    game.use("Multiattack", by=spirit.id)
    assert game.health("Ogre") == (200 - 2 - 3 * 11, 0)


@pytest.mark.parametrize(("hp", "left"), [(100, 0), (101, 89)])
def test_power_word_kill_hurts_one_whom_it_cannot_kill(hp, left):
    game = Game("Power Word Kill", f"hp {hp}")
    game.use("Power Word Kill")
    assert (game["Ogre"].sheet.hp, game["Ogre"].has("dead")) == (left, not left)


def test_power_word_heal_restores_everything():
    game = Game("Power Word Heal")
    game.use("Club", "Bo", by="Ogre")
    game.use("Power Word Heal", "Bo")
    assert game.health("Bo") == (30, 0)


def test_minor_elementals_add_to_the_casters_hits():
    game = Game("Conjure Minor Elementals")
    game.use("Conjure Minor Elementals (cold)")
    game.use("Jab")
    game.lose_concentration()
    game.use("Jab")
    assert game.health("Ogre") == (200 - 7 - 5, 0)


def test_an_elemental_spirit_holds_a_foe_until_it_saves():
    game = Game("Conjure Elemental")
    game.use("Conjure Elemental (fire)")
    game.end_turns("Ada")
    assert (game["Ogre"].sheet.hp, game["Ogre"].has("restrained")) == (192, True)
    game.end_turns("Ogre", "Bo", "Ada")
    assert game["Ogre"].sheet.hp == 188
    game.face = 20
    game.end_turns("Ogre", "Bo", "Ada")
    assert (game["Ogre"].sheet.hp, game["Ogre"].has("restrained")) == (188, False)


def test_an_aura_of_life_raises_an_ally_as_its_turn_starts():
    game = Game("Aura of Life")
    game.use("Aura of Life", "Bo")
    game.use("Club", "Bo", by="Ogre")
    game.end_turns("Ada", "Ogre")
    assert game.health("Bo") == (1, 0)


def test_the_hand_crushes_what_it_grips_until_that_escapes():
    game = Game("Arcane Hand")
    for name in ("Arcane Hand", "Grasping Hand", "Crushing Hand"):
        game.use(name)
    assert game["Ogre"].sheet.hp == 200 - 5 - 8
    game.face = 20
    game.use("Break Grip", by="Ogre")
    assert not game["Ogre"].conditions


def test_an_earthquake_breaks_the_concentration_of_one_who_falls():
    game = Game("Earthquake", "hp 200; action Chant: self, gives bold, concentration; con 10")
    game.use("Chant", by="Ogre")
    game.use("Earthquake")
    assert (game["Ogre"].has("prone"), game["Ogre"].has("concentrating")) == (True, False)


def test_harm_does_not_kill_by_its_drain():
    game = Game("Harm")
    game.join("Cy", "hp 10, ac 10")
    game.use("Harm", "Cy")
    assert (game["Cy"].sheet.hp, game["Cy"].has("dead")) == (0, False)
