"""Summoning, shapes, dispelling and the control of minds, by their outcomes."""

import pytest

from tests.support.scripted_table import ScriptedTable
from turnkeeper_rules.catalog import RULESETS
from turnkeeper_rules.core.combat import attacks, conditions, fights, turns
from turnkeeper_rules.core.interface.values import Attack
from turnkeeper_rules.core.map import editing, positions
from turnkeeper_rules.core.model import sheets
from turnkeeper_rules.core.model.maps import BattleMap, Square
from turnkeeper_rules.core.model.state import Orders
from turnkeeper_rules.core.model.table import Controller
from turnkeeper_rules.core.tactics.turn import take_turn
from turnkeeper_rules.games.d20.actions import library
from turnkeeper_rules.refusal import Refused

MAGE = "hp 40, ac 12, int 18, init +9, level 7, casts int, slots 2/2/2/2/2/1/1/1/1; spells "
OGRE = "hp 59, ac 11, cr 2; action Club: +6, 50 bludgeoning; action Jab: +6, 5 piercing"


class Game(ScriptedTable):
    """Each d20 shows `face`, and any other die `small`."""

    face, small = 10, 1

    def __init__(self, spells, foe=OGRE, mapped=False):
        super().__init__(RULESETS["d20"], lambda sides: self.face if sides == 20 else self.small)
        self.table.controller = Controller.GM
        self.join("Ada", MAGE + spells)
        self.foe("Ogre", foe)
        if mapped:
            self.table.map = BattleMap(terrain=editing.open_floor(30, 9))
            editing.place(self.table, [self["Ada"]], Square(2, 4))
            editing.place(self.table, [self["Ogre"]], Square(5, 4))
        self.begin()

    def use(self, name, on="Ogre", by="Ada"):
        how = Attack(weapon=name)
        if self.table.rules.takes_group(self[by], how):
            self.do(attacks.attack_group, self[by], [self[on]], how)
        else:
            self.do(attacks.attack_once, self[by], self[on], how)
        return self.told()

    def lose_concentration(self):
        self.do(conditions.lift, self["Ada"], "concentrating")

    @property
    def summoned(self):
        return [creature for creature in self.table.fighters if creature.true_side == "summoned"]


def test_eight_wolves_share_a_turn_nearby_and_go_with_the_spell():
    game = Game("Conjure Animals", mapped=True)
    game.use("Conjure Animals (Wolf)", "Ada")
    wolves = game.summoned
    assert [(wolf.side, wolf.is_monster) for wolf in wolves] == [("party", True)] * 8
    assert tuple(wolf.id for wolf in wolves) in [slot.members for slot in game.table.fight.order]
    assert max(positions.distance(game.table, game["Ada"], wolf) for wolf in wolves) <= 10
    game.lose_concentration()
    assert set(game.table.creatures) == {"Ada", "Ogre"}


def test_a_summoning_outlasts_a_fight_without_its_fallen():
    game = Game("Conjure Animals")
    game.use("Conjure Animals (Wolf)", "Ada")
    game.use("Club", game.summoned[0].id, by="Ogre")
    assert len(game.summoned) == 7
    game.do(fights.end)
    assert set(game.table.creatures) == {"Ada"}
    game.foe("Orc", OGRE)
    game.do(fights.join, game["Ada"])
    assert len(game.summoned) == 7


def test_a_higher_slot_summons_more_and_a_new_casting_replaces_the_old():
    game = Game("Conjure Animals")
    game.use("Conjure Animals (Wolf)", "Ada")
    game.use("Conjure Animals (Brown Bear) (level 5)", "Ada")
    assert [bear.name for bear in game.summoned] == [f"Brown Bear {n}" for n in (1, 2, 3, 4)]


@pytest.mark.parametrize("spell", ["Polymorph (Mammoth)", "Polymorph (Goblin)"])
def test_a_form_that_the_spell_does_not_offer_is_refused(spell):
    with pytest.raises(Refused, match="any beast up to its own cr"):
        Game("Polymorph").use(spell)


def test_a_shape_takes_damage_first_and_the_excess_carries_over():
    game = Game("Polymorph")
    game.use("Polymorph (Brown Bear)", "Ada")
    assert (game["Ada"].sheet.hp, game["Ada"].sheet.stats["int"]) == (34, 2)
    game.use("Club", "Ada", by="Ogre")
    assert (game["Ada"].sheet.hp, game["Ada"].sheet.true_form) == (24, None)
    assert library.slots_left(game["Ada"])[4] == 1
    assert not game["Ada"].conditions


def test_a_foe_is_a_frog_until_the_spell_ends_or_the_gm_sets_0_hp():
    game = Game("Polymorph")
    game.use("Polymorph")
    assert game["Ogre"].sheet.max_hp == 1
    game.lose_concentration()
    assert game["Ogre"].sheet.hp == 59
    game.use("Polymorph")
    game.do(sheets.edit, game["Ogre"], {"hp": 0})
    assert (game["Ogre"].sheet.hp, game["Ogre"].conditions) == (59, ())


def test_shapechange_keeps_the_mind():
    game = Game("Shapechange")
    game.use("Shapechange (Brown Bear)", "Ada")
    assert (game["Ada"].sheet.stats["int"], game["Ada"].sheet.stats["str"]) == (18, 19)


@pytest.mark.parametrize(("face", "stays"), [(9, True), (10, False)])
def test_dispelling_a_higher_spell_takes_a_check(face, stays):
    game = Game("Polymorph, Dispel Magic")
    game.use("Polymorph")
    game.face = face
    game.use("Dispel Magic")
    assert (game["Ogre"].sheet.hp == 1) == stays


def test_the_dominated_change_sides_and_stay_monsters():
    game = Game("Dominate Person")
    game.face = 2
    game.use("Dominate Person")
    assert (game["Ogre"].side, game["Ogre"].is_monster) == ("party", True)
    game.lose_concentration()
    assert (game["Ogre"].side, game["Ogre"].true_side) == ("foes", None)


def test_damage_gives_the_dominated_another_save():
    game = Game("Dominate Person, Fire Bolt")
    game.face = 2
    game.use("Dominate Person")
    game.face = 19
    game.use("Fire Bolt")
    assert game["Ogre"].side == "foes"


def test_one_told_to_grovel_falls_and_loses_one_turn():
    game = Game("Command")
    game.use("Command (grovel)")
    game.done()
    assert [held.name for held in game["Ogre"].conditions] == ["prone"]
    assert turns.is_up(game.table, game["Ada"])


def test_the_fearful_dash_away_and_do_not_save_in_sight():
    game = Game("Fear", mapped=True)
    game.use("Fear")
    game.face = 20
    game.done()
    assert positions.distance(game.table, game["Ada"], game["Ogre"]) == 75
    assert game["Ogre"].has("frightened")


@pytest.mark.parametrize(("d10", "up"), [(1, "Ada"), (6, "Ada"), (7, "Ada"), (9, "Ogre")])
def test_confusion_rolls_for_the_turn(d10, up):
    game = Game("Confusion", "hp 59, ac 11; action Jab: +6, 5 piercing")
    game.use("Confusion")
    game.small = d10
    game.done()
    assert list(game.up) == [up]
    assert game["Ada"].sheet.hp == (35 if d10 == 7 else 40)


def test_duplicates_draw_attacks_less_often_as_they_fall():
    game = Game("Mirror Image")
    game.use("Mirror Image", "Ada")
    for hp in (40, 40, 35):
        game.use("Jab", "Ada", by="Ogre")
        assert game["Ada"].sheet.hp == hp


def test_sanctuary_holds_until_its_bearer_attacks():
    game = Game("Sanctuary, Fire Bolt")
    game.use("Sanctuary", "Ada")
    assert "cannot bring itself" in game.use("Jab", "Ada", by="Ogre")
    game.use("Fire Bolt")
    game.use("Jab", "Ada", by="Ogre")
    assert game["Ada"].sheet.hp == 35


def test_the_globe_stops_a_low_spell_even_from_a_high_slot():
    game = Game("Globe of Invulnerability", MAGE.replace("+9", "+0") + "Fireball", mapped=True)
    game.use("Globe of Invulnerability", "Ada")
    assert "untouched" in game.use("Fireball (level 7)", "Ada", by="Ogre")
    assert game["Ada"].sheet.hp == 40


def test_time_stop_gives_more_turns_in_a_row():
    game = Game("Time Stop")
    game.use("Time Stop", "Ada")
    for up in ("Ada", "Ada", "Ogre"):
        game.done()
        assert list(game.up) == [up]


def test_haste_costs_a_turn_when_it_ends():
    game = Game("Haste")
    game.use("Haste", "Ada")
    game.done()
    game.lose_concentration()
    game.done()
    assert (list(game.up), game["Ada"].conditions) == (["Ogre"], ())


def test_an_ooze_splits_when_slashed():
    game = Game(
        "Haste; action Axe: +9, 5 slashing",
        "hp 45, ac 8, size large, immune slashing; features Split",
    )
    game.use("Axe")
    oozes = [(c.sheet.hp, c.sheet.stats["size"]) for c in game.table.fighters if c.is_monster]
    assert oozes == [(22, "medium")] * 2


def test_the_summoned_fight_by_tactics():
    game = Game("Conjure Animals")
    game.use("Conjure Animals (Brown Bear)", "Ada")
    game.do(turns.hand_to, game.summoned[0])
    game.do(take_turn, game.summoned[0], Orders())
    assert game["Ogre"].sheet.hp < 59
