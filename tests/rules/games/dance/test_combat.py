import random
from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.support.scripted_table import ScriptedTable
from turnkeeper_rules.core.combat import actions, attacks, conditions, fights
from turnkeeper_rules.core.interface.values import Attack, Check, Heal
from turnkeeper_rules.core.model import sheets
from turnkeeper_rules.core.model.events import PLAYERS
from turnkeeper_rules.core.model.table import Controller
from turnkeeper_rules.games.dance import combat, plans, taunts
from turnkeeper_rules.games.dance.ruleset import Dance
from turnkeeper_rules.refusal import Refused

BRAK, GOBLIN = "kick 4, bad 3, smart 2", "kick 2, bad 1, smart 1"


def duel(brak=BRAK, goblin=GOBLIN, faces=(12, 1), **options):
    game = ScriptedTable(Dance(), **options)
    game.join("Brak", brak)
    game.foe("Goblin", goblin)
    game.begin(*faces)
    return game


def attack(game, *faces, times=1, **how):
    """Brak attacks. Gives his HP and the goblin's."""
    game.do(
        attacks.attack_repeatedly, game["Brak"], game["Goblin"], Attack(**how), times, faces=faces
    )
    return game["Brak"].sheet.hp, game["Goblin"].sheet.hp


def taunt(game, face, theme=None, by="Brak"):
    game.table.controller = Controller.GM
    if "Brak" in game.up:
        game.done()
    game.do(taunts.taunt, game[by], game["Goblin"], theme, faces=[face])
    return game["Goblin"].has("demoralized")


class TestSheet:
    @pytest.mark.parametrize(
        ("stats", "reaction", "hp", "armor"),
        [
            (BRAK, 3, 15, 9),
            (GOBLIN, 1, 13, 7),
            (BRAK + ", martial artist 3, tough", 4, 16, 10),
            (BRAK + ", inept combatant, fragile 2", 2, 13, 7),
            ("kick 0, bad 0, smart -1", -1, 12, 6),
            ("kick 0, bad -20, smart 0", -7, 1, -14),
        ],
    )
    def test_derived_numbers(self, stats, reaction, hp, armor):
        sheet = ScriptedTable(Dance()).create("A", stats).sheet
        assert (sheet.reaction_bonus, sheet.max_hp, sheet.hp, sheet.armor) == (
            reaction,
            hp,
            hp,
            armor,
        )

    @pytest.mark.parametrize(
        ("start", "change", "hp"),
        [("", {"bad_ass": 5}, 17), (", hp 9", {"bad_ass": 5}, 9), (", hp 14", {"bad_ass": 0}, 12)],
    )
    def test_hp_follows_a_new_maximum(self, start, change, hp):
        game = ScriptedTable(Dance())
        game.do(sheets.edit, game.create("A", BRAK + start), change)
        assert game["A"].sheet.hp == hp

    def test_hp_over_the_maximum_is_refused(self):
        with pytest.raises(Refused, match="at most 15"):
            ScriptedTable(Dance()).create("A", BRAK + ", hp 16")

    @pytest.mark.parametrize(("face", "outcome"), [(6, "failure"), (7, "success")])
    def test_a_check_uses_the_plain_score_and_must_exceed(self, face, outcome):
        game = ScriptedTable(Dance())
        creature = game.create("A", BRAK + ", martial artist 5")
        game.do(actions.check, creature, Check(ability="ka", difficulty=10), faces=[face])
        assert game.told().endswith(f"= {face + 4} against 10 — {outcome}")

    @pytest.mark.parametrize("stats", [*Dance.samples.values(), *Dance.examples.values()])
    def test_samples_round_trip(self, stats):
        game, rules = ScriptedTable(Dance()), Dance()
        first = rules.stats_of(game.create("A", stats))
        assert rules.stats_of(game.create("B", rules.stats.write(first))) == first


class TestAttack:
    @pytest.mark.parametrize(
        ("face", "modifier", "hp"), [(3, 0, 13), (4, 0, 9), (3, 1, 9), (4, -1, 13)]
    )
    def test_a_tie_misses(self, face, modifier, hp):
        game = duel()
        assert attack(game, face, modifier=modifier) == (15, hp)
        assert game.up == {"Brak": 1}

    def test_naturals_mean_nothing_by_default(self):
        assert attack(duel(goblin="kick 0, bad 10, smart 0"), 12) == (15, 22)
        assert attack(duel("kick 7, bad 3, smart 2"), 1) == (15, 6)

    def test_damage_is_never_negative(self):
        assert attack(duel("kick -2, bad 3, smart 2"), 12) == (15, 13)

    def test_zero_hp_is_unconscious_not_dead(self):
        game = duel(goblin=GOBLIN + ", hp 3")
        assert attack(game, 9) == (15, 0)
        assert [str(each) for each in game["Goblin"].conditions] == ["unconscious"]

    def test_the_gm_can_swap_in_another_condition(self):
        game = duel(goblin=GOBLIN + ", hp 0")
        game.do(conditions.add, game["Goblin"], "petrified")
        game.do(conditions.lift, game["Goblin"], "unconscious")
        game.done()
        assert game.up == {"Brak": 3}

    def test_times_stops_at_the_last_action_or_the_drop(self):
        assert attack(duel(), 9, times=3) == (15, 9)
        assert attack(duel(goblin=GOBLIN + ", hp 8"), 9, 9, times=3, cost=1) == (15, 0)

    def test_players_see_the_roll_and_not_the_foes_numbers(self):
        game = duel()
        attack(game, 4)
        assert game.told(PLAYERS) == (
            "⚔️ Brak attacks Goblin: d12 (4) + 4 = 8 — hit\n💥 Goblin takes 4 damage: hurt."
        )
        assert "against Armor 7" in game.told()

    def test_an_option_of_the_other_game_is_refused(self):
        with pytest.raises(Refused, match="distance"):
            attack(duel(), distance=30)


class TestOptions:
    @pytest.mark.parametrize(("percent", "lost"), [(50, 2), (51, 3), (1, 1), (0, 0), (150, 6)])
    def test_damage_percent_rounds_up(self, percent, lost):
        assert attack(duel(damage_percent=percent), 9) == (15, 13 - lost)

    @pytest.mark.parametrize(
        ("stats", "sides"),
        [
            ("kick 4", [2, 2]),
            ("kick 5, weapon d6", [6, 6, 6]),
            ("kick 1, weapon d3", [3]),
            ("kick 0", []),
        ],
    )
    def test_dice_addict_rolls_half_of_kick_ass(self, stats, sides):
        game = duel(f"{stats}, bad 3, smart 2", dice_addict=True)
        assert attack(game, 9, *[2] * len(sides)) == (15, 13 - 2 * len(sides))
        assert game.die.sides == [12, 12, 12, *sides]

    def test_dice_addict_can_go_unarmed(self):
        game = duel(BRAK + ", weapon d6", dice_addict=True)
        attack(game, 9, 1, 1, weapon="unarmed")
        assert game.die.sides[-2:] == [2, 2]

    def test_a_natural_twelve_always_hits_for_double(self):
        assert attack(
            duel(goblin="kick 0, bad 20, smart 0", faces=(12, 1), eight_percent=True), 12
        ) == (15, 24)

    def test_a_natural_one_always_misses_and_hurts(self):
        assert attack(duel("kick 9, bad 3, smart 2", eight_percent=True), 1) == (6, 13)

    @pytest.mark.parametrize(("face", "hp"), [(2, 13), (11, 9)])
    def test_their_neighbours_are_ordinary(self, face, hp):
        assert attack(duel(eight_percent=True), face) == (15, hp)

    def test_the_percentage_applies_last(self):
        assert attack(duel(eight_percent=True, damage_percent=30), 12) == (15, 10)
        assert attack(duel(eight_percent=True, damage_percent=30), 1) == (13, 13)

    def test_a_twelve_doubles_rolled_damage_and_a_fumble_stays_flat(self):
        options = {"eight_percent": True, "dice_addict": True}
        assert attack(duel(BRAK + ", weapon d6", **options), 12, 1, 4) == (15, 3)
        assert attack(duel(BRAK + ", weapon d6", **options), 1) == (11, 13)

    def test_all_five_together(self):
        switches = ("dice_addict", "eight_percent", "goblin_tactics", "psychological_warfare")
        game = duel(
            "kick 4, bad 3, smart 8, weapon d6",
            faces=(12, 1, 1),
            damage_percent=50,
            **dict.fromkeys(switches, True),
        )
        game.do(plans.plan, game["Brak"], "Scare it")
        game.do(taunts.taunt, game["Brak"], game["Goblin"], faces=[1])
        game.done()
        game.done(1)
        game.do(plans.plan, game["Brak"], "Hit it")
        assert attack(game, 12, 4, 5) == (15, 4)
        assert game["Goblin"].has("demoralized")


class TestFumble:
    @pytest.fixture
    def game(self):
        game = duel(BRAK + ", hp 3", eight_percent=True)
        game.join("Mira", BRAK, faces=[1])
        attack(game, 1)
        assert game["Brak"].has("unconscious")
        return game

    def test_waiving_gives_back_what_was_lost(self, game):
        game.do(combat.move_fumble, game["Brak"], 1, None)
        assert (game["Brak"].sheet.hp, game["Brak"].conditions) == (3, ())
        with pytest.raises(Refused, match="settled"):
            game.do(combat.move_fumble, game["Brak"], 1, None)

    def test_an_ally_takes_all_of_it(self, game):
        game.do(combat.move_fumble, game["Brak"], 1, game["Mira"])
        assert (game["Brak"].sheet.hp, game["Mira"].sheet.hp) == (3, 11)

    def test_a_foe_cannot(self, game):
        with pytest.raises(Refused, match="not a nearby ally"):
            game.do(combat.move_fumble, game["Brak"], 1, game["Goblin"])


class TestKill:
    @pytest.mark.parametrize(("face", "dead"), [(4, False), (5, True)])
    @pytest.mark.parametrize("state", ["unconscious", "helpless"])
    def test_it_must_beat_combat_kick_ass(self, state, face, dead):
        game = duel(goblin="kick 6, martial artist 2, bad 0, smart 0")
        game.do(conditions.add, game["Goblin"], state)
        game.do(combat.kill_check, game["Brak"], game["Goblin"], faces=[face])
        assert (game["Goblin"].has("dead"), game.up) == (dead, {"Brak": 2})

    def test_it_has_no_criticals(self):
        game = duel(goblin="kick 16, bad 0, smart 0, hp 0", eight_percent=True)
        for face in (12, 1):
            game.do(combat.kill_check, game["Brak"], game["Goblin"], faces=[face])
        assert (game["Goblin"].has("dead"), game["Brak"].sheet.hp) == (False, 15)

    def test_a_target_that_can_defend_itself_is_refused(self):
        game = duel()
        with pytest.raises(Refused, match="neither"):
            game.do(combat.kill_check, game["Brak"], game["Goblin"])


class TestHeal:
    def heal(self, game, *faces, **how):
        game.do(actions.heal, game["Brak"], game["Goblin"], Heal(**how), faces=faces)
        return game["Goblin"].sheet.hp, [each.name for each in game["Goblin"].conditions]

    @pytest.mark.parametrize(("hp", "after"), [(0, 4), (9, 13), (12, 13)])
    def test_a_d4_up_to_the_maximum_and_it_wakes(self, hp, after):
        game = duel(goblin=f"{GOBLIN}, hp {hp}")
        assert self.heal(game, 4, means="First Aid") == (after, [])
        assert (game.die.sides[-1], game.up) == (4, {"Brak": 2})

    def test_or_one_condition_and_no_hp(self):
        game = duel(goblin=GOBLIN + ", hp 5")
        game.do(conditions.add, game["Goblin"], "bleeding")
        with pytest.raises(Refused, match="never both"):
            self.heal(game, means="Salve", condition="bleeding", amount="2")
        assert self.heal(game, means="Salve", condition="bleed") == (5, [])

    def test_a_player_names_the_means(self):
        with pytest.raises(Refused, match="Feature"):
            self.heal(duel())

    def test_the_dead_stay_dead(self):
        game = duel()
        game.do(conditions.kill, game["Goblin"])
        with pytest.raises(Refused, match="is dead"):
            self.heal(game, means="Salve", condition="dead")


class TestGoblinTactics:
    @pytest.mark.parametrize(("smart", "face", "words"), [(2, 3, 5), (-9, 2, 1)])
    def test_a_long_plan_is_retried_on_the_same_roll(self, smart, face, words):
        game = duel(f"kick 9, bad 3, smart {smart}", faces=(12, 1, face), goblin_tactics=True)
        with pytest.raises(Refused, match=f"has {words + 1} words and Brak has {words}"):
            game.do(plans.plan, game["Brak"], "go " * (words + 1))
        game.do(plans.plan, game["Brak"], "go\t " * words)
        assert game.up == {"Brak": 3}
        with pytest.raises(Refused, match="bound"):
            game.do(plans.plan, game["Brak"], "no")

    def test_the_plan_comes_before_any_action(self):
        game = duel(faces=(12, 1, 3), goblin_tactics=True)
        with pytest.raises(Refused, match="/plan"):
            attack(game)

    @pytest.mark.parametrize("hand", [Controller.GM, Controller.ORDERS])
    def test_the_gm_and_standing_orders_need_none(self, hand):
        game = duel(faces=(12, 1, 3), goblin_tactics=True)
        game.table.controller = hand
        assert attack(game, 9) == (15, 9)


class TestPsychologicalWarfare:
    def game(self, hp, **options):
        return duel(goblin=f"{GOBLIN}, hp {hp}", psychological_warfare=True, **options)

    def test_it_takes_two_actions_and_a_tie_misses(self):
        game = self.game(13)
        game.do(taunts.taunt, game["Brak"], game["Goblin"], faces=[5])
        assert (game["Goblin"].sheet.emotional_damage, game.up) == ({}, {"Brak": 1})
        taunt(game, 6)
        assert game["Goblin"].sheet.emotional_damage == {"fear": 2}

    def test_twice_current_hp_breaks_it_pooled_across_attackers(self):
        game = self.game(2)
        game.join("Mira", BRAK, faces=[12])
        assert [taunt(game, 9), taunt(game, 9, "FEAR", by="Mira")] == [False, True]
        with pytest.raises(Refused, match="demoralized"):
            game.do(attacks.attack_repeatedly, game["Goblin"], game["Brak"], Attack())

    def test_themes_never_pool(self):
        game = self.game(2)
        assert [taunt(game, 9), taunt(game, 9, "shame")] == [False, False]

    @pytest.mark.parametrize(("hp", "broken"), [(6, False), (5, True), (4, False)])
    def test_it_is_tested_again_when_hp_falls_but_not_at_zero(self, hp, broken):
        game = self.game(hp)
        taunt(game, 9)
        attack(game, 9)
        assert game["Goblin"].has("demoralized") == broken

    def test_a_taunt_has_no_criticals(self):
        game = self.game(13, eight_percent=True)
        taunt(game, 12)
        taunt(game, 1)
        assert (game["Goblin"].sheet.emotional_damage, game["Brak"].sheet.hp) == ({"fear": 2}, 15)

    def test_it_clears_when_the_fight_ends(self):
        game = duel(BRAK + ", hp 1", "kick 0, bad 0, smart 2", (1, 12), psychological_warfare=True)
        game.do(taunts.taunt, game["Goblin"], game["Brak"], faces=[12])
        assert game["Brak"].has("demoralized")
        game.do(fights.end)
        assert (game["Brak"].conditions, game["Brak"].sheet.emotional_damage) == ((), {})


SWITCHES = st.fixed_dictionaries(
    {name: st.booleans() for name in ("dice_addict", "eight_percent", "psychological_warfare")}
)


@given(st.integers(), SWITCHES, st.integers(0, 300))
def test_hp_stays_in_bounds_and_zero_is_down(seed, switches, percent):
    chance = random.Random(seed)
    game = ScriptedTable(
        Dance(), lambda sides: chance.randint(1, sides), damage_percent=percent, **switches
    )
    game.table.controller = Controller.GM
    for name in "ABCD":
        scores = ", ".join(f"{stat} {chance.randint(-20, 20)}" for stat in ("kick", "bad", "smart"))
        (game.join if name < "C" else game.foe)(name, scores)
    game.begin()
    for _ in range(40):
        one, other = chance.sample(game.table.fighters, 2)
        action = chance.choice(
            [
                (attacks.attack_repeatedly, one, other, Attack()),
                (actions.heal, one, other, Heal()),
                (taunts.taunt, one, other),
                (combat.kill_check, one, other),
                (combat.move_fumble, one, one.sheet.fumbled, chance.choice([None, other])),
                (sheets.edit, one, {"bad_ass": chance.randint(-20, 20)}),
            ]
        )
        with suppress(Refused):
            game.do(*action)
        for each in game.table.fighters:
            assert 0 <= each.sheet.hp <= each.sheet.max_hp
            assert each.sheet.hp or each.has("unconscious", "dead")
