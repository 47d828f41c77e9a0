"""Triggered actions, and the parts of a turn."""

from dataclasses import replace

import pytest

from tests.rules.games.d20.test_effects import (
    DARTS,
    RAGE,
    SHIELD,
    affect,
    end_turns,
    move,
    on_map,
    party,
    use,
)
from tests.rules.games.d20.test_fights import attack, borne_by, damage, give
from tests.rules.games.d20.test_odds import brute_force
from turnkeeper_rules.core.combat import turns
from turnkeeper_rules.core.interface.values import Attack
from turnkeeper_rules.core.model.table import Controller
from turnkeeper_rules.core.odds.forecast import forecast
from turnkeeper_rules.games.d20.combat import economy
from turnkeeper_rules.games.d20.effects import reactions
from turnkeeper_rules.refusal import Fixable, Refused

SMITE = "when hitting, adds 2d8 radiant, uses Slots"
FLURRY = {"All": "Axe + 2 Claw", "Claw": "+5, 1 slashing"}


def answering(game, *answers):
    """Have questions take these answers, and return the list that gathers each asking."""
    asked, answers = [], list(answers)

    def choose(*questions):
        asked.append(questions)
        return [answers.pop(0) for _ in questions]

    game.table.choose = choose
    return asked


def preset(game, name, reaction, when):
    game.do(reactions.set_answer, game[name], reaction, when)


class TestShield:
    @pytest.mark.parametrize(
        ("face", "is_asked"), [(6, False), (7, True), (11, True), (12, False), (20, False)]
    )
    def test_it_is_offered_only_for_a_hit_that_it_would_turn(self, face, is_asked):
        game = party({"Shield": SHIELD})
        asked = answering(game, "yes")
        attack(game, face, *[1] * ((face > 6) + (face == 20)), by="Ogre", on="Ada")
        assert bool(asked) == is_asked
        assert (game["Ada"].sheet.hp == 30) == (face < 12)
        assert game["Ada"].sheet.used == ({"Slots": 1} if is_asked else {})

    def test_it_lasts_through_a_multiattack_and_until_her_turn(self):
        game = party({"Shield": SHIELD}, ogre=FLURRY)
        end_turns(game, "Ada", "Bo")
        asked = answering(game, "yes")
        assert attack(game, 10, 4, 10, 13, by="Ogre", on="Ada") == 29
        assert "is now a miss against AC 17 (+5 shielded)" in game.told()
        assert len(asked) == 1
        end_turns(game, "Ogre", "Orc")
        assert (borne_by(game, "Ada"), economy.left(game.table, game["Ada"], "reaction")) == ([], 1)

    def test_it_stops_darts(self):
        game = party({"Shield": SHIELD}, ogre={"Darts": DARTS})
        answering(game, "yes")
        use(game, "Darts", "Ada", by="Ogre", faces=[1, 2, 3])
        assert game["Ada"].sheet.hp == 30

    @pytest.mark.parametrize(("hurt_by", "default"), [(1, "no"), (26, "yes")])
    def test_the_default_is_no_unless_yes_keeps_her_up(self, hurt_by, default):
        game = party({"Shield": SHIELD})
        damage(game, "Ada", str(hurt_by))
        asked = answering(game, "no")
        attack(game, 10, 1, by="Ogre", on="Ada")
        [(question,)] = asked
        assert (question.default, question.text) == (
            default,
            "Ogre hits Ada. Does Ada use Shield? (Slots: 3 left)",
        )

    @pytest.mark.parametrize(
        ("answer", "setting"), [("always", "auto"), ("never", "never"), ("no", "ask")]
    )
    def test_always_and_never_are_kept(self, answer, setting):
        game = party({"Shield": SHIELD})
        answering(game, answer)
        attack(game, 10, 1, by="Ogre", on="Ada")
        assert reactions.of(game.table, game["Ada"]) == {
            "Shield": setting,
            "opportunity attack": "auto",
        }

    @pytest.mark.parametrize(("face", "left"), [(7, 20), (8, 30)])
    def test_it_can_wait_for_enough_damage(self, face, left):
        game = party({"Shield": SHIELD})
        preset(game, "Ada", "shield", "over 10")
        assert attack(game, 10, face, by="Ogre", on="Ada") == left

    @pytest.mark.parametrize("why", ["no reactions", "no actions"])
    def test_it_takes_a_reaction(self, why):
        game = party({"Shield": SHIELD})
        preset(game, "Ada", "Shield", "auto")
        affect(game, "Ada", why)
        assert attack(game, 10, 1, by="Ogre", on="Ada") == 26

    def test_a_standing_answer_that_could_never_hold_is_refused(self):
        with pytest.raises(Refused, match="would never hold for Shield"):
            preset(party({"Shield": SHIELD}), "Ada", "Shield", "level 3+")


def test_a_smite_is_doubled_by_a_critical_hit_and_can_wait_for_one():
    game = party({"Smite": SMITE})
    preset(game, "Ada", "Smite", "on a critical")
    assert attack(game, 10, 1) == 26
    assert attack(game, 20, 1, 1, 2, 2, 2, 2) == 26 - 5 - 8
    assert game["Ada"].sheet.used == {"Slots": 1}


def test_a_sneak_attack_is_once_a_turn_and_needs_its_fact():
    game = party({"Sneak": "when hitting, once per turn, 3d6, if advantage"})
    assert attack(game, 10, 1) == 26
    assert attack(game, 10, 10, 1, 1, 1, 1, advantage="advantage") == 19
    assert attack(game, 10, 10, 1, advantage="advantage") == 15


def test_damage_can_be_halved_or_answered():
    rebuke = "reaction when taking damage, DC 30 dex, 5 fire, range 60"
    game = party({"Duck": "reaction when hit, halves the damage"}, {"Rebuke": rebuke})
    assert attack(game, 10, 7, by="Ogre", on="Ada") == 25
    assert attack(game, 10, 7, 2, by="Ogre", on="Bo") == 20
    assert game["Ogre"].sheet.hp == 25


def test_a_monster_resists_by_itself_and_only_when_it_fails():
    game = party(
        {"Hex": "DC 14 wis, poisoned"}, ogre={"Will": "when failing a save, succeeds, 1 per day"}
    )
    use(game, "Hex", "Ogre", faces=[19])
    use(game, "Hex", "Ogre", faces=[2])
    assert borne_by(game, "Ogre") == []
    use(game, "Hex", "Ogre", faces=[2])
    assert borne_by(game, "Ogre") == ["poisoned"]


def test_those_who_fail_one_save_are_asked_together():
    luck = {"Luck": "when failing a save, rerolls, 1 per day"}
    game = party(luck, luck, {"Blast": "DC 14 dex, 10 fire, half"})
    asked = answering(game, "yes", "no")
    use(game, "Blast", "Ada", "Bo", by="Ogre", faces=[2, 3, 19])
    assert [[question.asked.name for question in together] for together in asked] == [["Ada", "Bo"]]
    assert (game["Ada"].sheet.hp, game["Bo"].sheet.hp) == (25, 20)


@pytest.mark.parametrize(
    ("level", "faces", "left"), [(1, [], 20), (3, [], 30), (5, [15], 30), (5, [14], 20)]
)
def test_a_countered_spell_does_nothing_and_is_spent(level, faces, left):
    counter = "reaction when a spell is cast, counters, range 60, level 3, uses Slots"
    game = party(
        {"Counter": counter}, ogre={"Zap": f"always hits, 10 fire, level {level}, uses Slots"}
    )
    preset(game, "Ada", "Counter", "level 3+")
    use(game, "Zap", "Bo", by="Ogre", faces=faces)
    assert (game["Bo"].sheet.hp, game["Ogre"].sheet.used) == (left, {"Slots": 1})


def test_triggers_that_set_each_other_off_end():
    thorns = {f"Thorn {name}": "when taking damage, always hits, 1 piercing" for name in "ABCDEF"}
    game = party(thorns, ogre=thorns)
    attack(game, 10, 1)
    assert "only 4 deep" in game.told()
    assert game["Ada"].sheet.hp + game["Ogre"].sheet.hp >= 60 - 4 - 12


@pytest.mark.parametrize("ogre", [{"Shield": SHIELD}, {"Duck": "reaction when hit, halves"}, {}])
def test_the_odds_follow_effects_and_reactions(ogre):
    rays = "2 rays, +2, 1d2 fire"
    game = party({"Rays": rays, "Smite": "when hitting, once per turn, adds 1d2"}, ogre=ogre)
    damage(game, "Ogre", "26")
    affect(game, "Ada", "+1 to damage" if ogre else "+1d2 attacks")
    found = forecast(game.table, game["Ada"], game["Ogre"], Attack(weapon="Rays"))
    assert (found.hit, found.harm["HP"], found.drop) == brute_force(game, Attack(weapon="Rays"))


class TestOpportunityAttacks:
    def test_leaving_reach_provokes_the_best_single_melee_attack_once(self):
        game = on_map(ogre={**FLURRY, "Bow": "+9, 3d8, range 60"}, Ada="I6")
        move(game, "Ada", "H6", faces=[10, 1])
        assert ("opportunity attack" in game.told(), game["Ada"].sheet.hp) == (True, 26)
        move(game, "Ada", "I6")
        move(game, "Ada", "H6")

    def test_one_who_is_dropped_gets_no_further(self):
        game = on_map(Ada="I6")
        damage(game, "Ada", "29")
        move(game, "Ada", "D6", faces=[10, 1])
        assert str(game.table.board.tokens["Ada"].at) == "I6"

    @pytest.mark.parametrize("why", ["Disengage", "never", "blinded"])
    def test_what_prevents_one(self, why):
        game = on_map(Ada="I6")
        if why == "Disengage":
            use(game, "Disengage")
        elif why == "never":
            preset(game, "Ogre", "opportunity", "never")
        else:
            give(game, "Ogre", why)
        move(game, "Ada", "D6")
        assert "attacks" not in game.told()


class TestATurn:
    def test_going_over_is_shown(self):
        game = party({"Rage": RAGE})
        use(game, "Rage")
        attack(game, 2)
        assert "⚠️" not in game.told()
        attack(game, 2)
        assert "Ada has no action left" in game.told()

    def test_a_sheet_with_a_class_is_refused_first(self):
        game = party()
        game.table.controller, sheet = Controller.PLAYER, game["Ada"].sheet
        game.table.set_sheet(
            game["Ada"], replace(sheet, stats={**sheet.stats, "class_and_level": "fighter"})
        )
        attack(game, 2)
        with pytest.raises(Fixable, match="no action left") as refusal:
            attack(game)
        assert refusal.value.fixes == {"Do it anyway": {"anyway": True}}
        attack(game, 2, anyway=True)

    def test_the_attacks_of_a_multiattack_can_go_to_several_targets(self):
        game = party(FLURRY)
        attack(game, 10, weapon="Claw")
        assert economy.attacks_left(game.table, game["Ada"]) == ["Axe", "Claw"]
        assert attack(game, 10, 1, 10, on="Orc") == 25
        assert "⚠️" not in game.told()
        attack(game, 2, weapon="Claw")
        assert "no action left" in game.told()

    def test_a_shove_takes_the_place_of_one_attack(self):
        game = party(FLURRY)
        use(game, "Shove", "Ogre", faces=[10, 11])
        assert borne_by(game, "Ogre") == ["prone"]
        assert economy.attacks_left(game.table, game["Ada"]) == ["Axe", "Claw"]

    def test_an_off_hand_attack_is_a_bonus_action_with_no_bonus_to_damage(self):
        game = party()
        attack(game, 2)
        assert attack(game, 10, 4, weapon="off-hand axe") == 26
        assert "⚠️" not in game.told()

    def test_an_extra_action(self):
        game = party({"Surge": "no action, self, extra action"})
        attack(game, 2)
        use(game, "Surge")
        attack(game, 2)
        assert "⚠️" not in game.told()

    def test_a_long_move_is_a_dash_and_a_bonus_dash_leaves_the_action(self):
        game = on_map({"Dart": "bonus action, self, extra dash"})
        use(game, "Dart")
        move(game, "Ada", "M1")
        assert economy.left(game.table, game["Ada"], "action") == 1
        move(game, "Ada", "S1")
        assert economy.left(game.table, game["Ada"], "action") == 0
        with pytest.raises(Refused, match="can move 0 ft"):
            move(game, "Ada", "T1")

    def test_a_grapple_ends_when_the_two_part(self):
        game = on_map(Ada="I6")
        use(game, "Grapple", "Ogre", faces=[10, 11])
        assert borne_by(game, "Ogre") == ["grappled"]
        use(game, "Shove away", "Ogre", faces=[10, 11])
        assert borne_by(game, "Ogre") == []

    def test_hiding_is_against_passive_perception_and_ends_with_an_attack(self):
        game = party()
        use(game, "Hide", faces=[9])
        assert borne_by(game, "Ada") == []
        use(game, "Hide", faces=[10])
        attack(game, 2, 3)
        assert ("advantage: hiding" in game.told(), borne_by(game, "Ada")) == (True, [])

    def test_help_gives_advantage_once(self):
        game = party()
        use(game, "Help", "Bo")
        attack(game, 2, 3, by="Bo")
        assert borne_by(game, "Bo") == []

    def test_a_creature_in_the_way_gives_half_cover(self):
        game = on_map({"Bow": "+5, 1 piercing, range 90"}, Ada="A6", Bo="E6")
        attack(game, 8, weapon="Bow")
        assert "against AC 14 (+2 cover from a creature) — miss" in game.told()

    def test_legendary_actions_are_counted_and_come_back(self):
        game = party(ogre={"Sweep": "2 legendary actions, Axe"})
        attack(game, 2, by="Ogre", on="Ada", weapon="Sweep")
        assert "reaction" not in game.told()
        attack(game, 2, by="Ogre", on="Ada", weapon="Sweep")
        assert "no legendary action left" in game.told()
        game.do(turns.hand_to, game["Ogre"])
        assert economy.left(game.table, game["Ogre"], "legendary action") == 3
