"""Moving, reach, doors, areas and fog, as rules on a table."""

import random

import pytest

from tests.support.mapped_table import MappedTable, floor, terrain
from turnkeeper_rules.core.combat import attacks, conditions, turns
from turnkeeper_rules.core.gear import loot, verbs
from turnkeeper_rules.core.gear.item_lists import ItemRequest, Traits
from turnkeeper_rules.core.interface.values import Attack
from turnkeeper_rules.core.map import areas, doors, editing, fog, positions, thin_walls
from turnkeeper_rules.core.map.squares import as_block, as_square
from turnkeeper_rules.core.model.events import GM, PLAYERS
from turnkeeper_rules.core.model.state import Item, Orders
from turnkeeper_rules.core.model.table import Controller
from turnkeeper_rules.core.odds.simulation import simulate
from turnkeeper_rules.core.tactics.turn import take_turn
from turnkeeper_rules.games.dance import combat, gear, taunts
from turnkeeper_rules.games.dummies.combat import engagement, movement
from turnkeeper_rules.refusal import Refused, Unclear

CORRIDOR = floor(12, 1)
TWO_ROOMS = "...#... ...+... ...#..."


def duel(drawn, mine, theirs, ruleset="dance", stats=None, **options):
    game = MappedTable(drawn, ruleset, **options)
    game.put("Ada", mine, stats=stats)
    game.put_foe("Orc", theirs)
    game.start("Ada")
    return game


def attack(game, attacker="Ada", target="Orc", **how):
    return game.do(attacks.attack_repeatedly, game[attacker], game[target], Attack(**how))


def give(game, name, item):
    game.table.controller = Controller.GM
    game.do(verbs.add, game[name], [ItemRequest(item)], Traits())
    game.table.controller = Controller.PLAYER


def door(game, name, at):
    game.do(doors.use, game[name], doors.find(game.table, PLAYERS, at, game[name]))


class TestMoving:
    @pytest.mark.parametrize(("to", "left"), [("B1", 2), ("G7", 2), ("H1", 1), ("M9", 1)])
    def test_it_costs_an_action_for_each_speeds_worth_begun(self, to, left):
        game = duel(floor(25, 9), "A1", "Y9")
        game.move("Ada", to)
        assert (game.at("Ada"), game.up) == (to, {"Ada": left})

    def test_too_far_is_refused_with_the_distance_and_the_reach(self):
        with pytest.raises(Refused, match=r"is 95 ft, and Ada can move 90 ft with 3 actions"):
            duel(floor(25, 9), "A1", "Y9").move("Ada", "T1")

    def test_heavy_armor_halves_a_speed(self):
        game = duel(floor(25, 9), "A1", "Y9", "dummies", "armor heavy")
        game.move("Ada", "E1")
        assert "20 ft, from A1 to E1 (2 actions)" in game.told()

    def test_it_is_free_until_the_fight_begins(self):
        game = MappedTable(floor(60, 1))
        game.put("Ada", "A1")
        game.move("Ada", "BH1")
        assert game.told() == "👣 Ada moves 295 ft, from A1 to BH1."

    def test_not_out_of_turn(self):
        game = duel(CORRIDOR, "A1", "L1")
        with pytest.raises(Refused, match="not Orc's turn"):
            game.move("Orc", "ZZ9")

    def test_an_ally_is_passed_and_a_foe_is_not_until_it_falls(self):
        game = duel(CORRIDOR, "A1", "D1")
        game.put("Bo", "B1")
        with pytest.raises(Refused, match="Bo is at B1"):
            game.move("Ada", "B1")
        with pytest.raises(Refused, match="no way to E1"):
            game.move("Ada", "E1")
        game.move("Ada", "Orc")
        assert game.at("Ada") == "C1"
        game.do(conditions.kill, game["Orc"])
        game.move("Ada", "D1")
        assert game.at("Ada") == "D1"

    def test_distance_is_between_the_nearest_squares(self):
        game = MappedTable(floor(9, 9))
        ada, giant = game.put("Ada", "G7"), game.put_foe("Giant", "A1", size="huge")
        assert (game.at("Giant"), positions.distance(game.table, ada, giant)) == ("A1:C3", 20)

    def test_a_hidden_monster_stops_the_mover_and_is_revealed(self):
        game = duel(CORRIDOR, "A1", "L1")
        game.put("Bo", "D1")
        game.put_foe("Lurker", "E1", hidden=True)
        game.move("Ada", "J1")
        assert (
            game.told(PLAYERS)
            == "👣 Ada is stopped at C1, after 10 ft (1 action).\nLurker appears!"
        )

    def test_a_hidden_monster_moves_unseen(self):
        game = duel(CORRIDOR, "A1", "L1")
        game.put_foe("Lurker", "E1", hidden=True)
        game.do(turns.hand_to, game["Lurker"])
        game.move("Lurker", "B1")
        assert (game.told(PLAYERS), game.table.board.trail) == ("", ())


class TestDoors:
    def test_a_closed_one_is_named_and_costs_an_action_to_open(self):
        game = duel(TWO_ROOMS, "A1", "G3")
        with pytest.raises(Refused, match="The door at D2 is closed"):
            game.move("Ada", "E2")
        with pytest.raises(Refused, match="not next to the door"):
            door(game, "Ada", "D2")
        game.move("Ada", "C1")
        door(game, "Ada", "d2")
        assert game.up == {"Ada": 1}
        game.move("Ada", "E1")
        assert "20 ft" in game.told()

    def test_it_cannot_close_on_anyone(self):
        game = duel("..../..", "D1", "E1")
        with pytest.raises(Refused, match="Orc is in the doorway"):
            door(game, "Ada", "E1")

    def test_only_the_gm_finds_a_secret_one(self):
        game = duel("..S..", "B1", "E1")
        with pytest.raises(Refused, match="no door at C1"):
            door(game, "Ada", "C1")
        game.do(doors.toggle, doors.find(game.table, GM, "C1"))
        assert fog.known(game.table, PLAYERS).rows == ("../..",)

    def test_a_thin_one_goes_by_the_squares_beside_it(self):
        lines = [thin_walls.fitted([[(x, 0), (x, 1)]], 4, 1) for x in (1, 2)]
        game = duel(terrain("....", doors=tuple(lines)), "A1", "D1")
        with pytest.raises(Unclear) as unclear:
            doors.find(game.table, GM, "B1")
        assert unclear.value.readings == ("A1/B1", "B1/C1")
        door(game, "Ada", "B1")
        assert game.table.map.terrain.opened == (0,)
        with pytest.raises(Refused, match="The door at B1/C1 is closed"):
            game.move("Ada", "C1")


class TestAttacks:
    def test_melee_needs_the_next_square(self):
        with pytest.raises(Refused, match="Orc is 10 ft from Ada, and that reaches 5 ft"):
            attack(duel(CORRIDOR, "A1", "C1"))

    def test_not_around_a_corner(self):
        with pytest.raises(Refused, match="cannot see"):
            attack(duel(".# ..", "A1", "B2"))

    @pytest.mark.parametrize(("between", "works"), [("=", True), ("/", True), ("+", False)])
    def test_a_bow_needs_only_sight(self, between, works):
        game = duel(f"....{between}....", "A1", "I1")
        give(game, "Ada", "longbow")
        if works:
            assert attack(game) == 1
        else:
            with pytest.raises(Refused, match="cannot see"):
                attack(game)

    @pytest.mark.parametrize(
        ("name", "shoots"),
        [("magic bow 2", True), ("Throwing axes", True), ("elbow blade", False), ("axe", False)],
    )
    def test_a_weapons_name_says_whether_it_shoots(self, name, shoots):
        assert gear.is_ranged(Item(name=name, kind="d4")) == shoots

    @pytest.mark.parametrize(("by", "feet"), [(Controller.PLAYER, 55), (Controller.GM, 10)])
    def test_only_a_gms_distance_overrides_the_map(self, by, feet):
        game = duel(CORRIDOR, "A1", "L1", "dummies", "weapon bow")
        game.table.controller = by
        attack(game, distance=10)
        assert f"range {feet} ft" in game.told()
        assert ("The map has Orc at 55 ft, not 10" in game.told()) == (feet == 55)

    def test_one_who_is_off_the_map_plays_as_without_one(self):
        game = duel(CORRIDOR, "A1", "L1")
        game.do(editing.take_off, [game["Orc"]])
        assert attack(game) == 1

    def test_move_and_attack(self):
        game = duel(CORRIDOR, "A1", "H1")
        assert (attack(game, approach=True), game.at("Ada")) == (1, "G1")

    def test_it_does_not_move_if_no_actions_would_be_left(self):
        game = duel(CORRIDOR, "A1", "I1")
        with pytest.raises(Refused, match="takes 2 actions and Ada has 1 left"):
            attack(game, approach=True)
        assert game.at("Ada") == "A1"

    def test_a_move_that_is_stopped_stands_without_its_attack(self):
        game = duel(CORRIDOR, "A1", "H1")
        game.put_foe("Lurker", "D1", hidden=True)
        assert (attack(game, approach=True), game.at("Ada"), game.up) == (0, "C1", {"Ada": 2})


class TestEachGame:
    def test_a_taunt_needs_sight_and_a_kill_the_next_square(self):
        game = duel(TWO_ROOMS, "A1", "G3", psychological_warfare=True)
        game.do(conditions.add, game["Orc"], "helpless")
        for rule in (taunts.taunt, combat.kill_check):
            with pytest.raises(Refused, match="cannot see"):
                game.do(rule, game["Ada"], game["Orc"])

    def test_a_fumble_reaches_allies_within_10_ft(self):
        game = duel(CORRIDOR, "A1", "L1")
        game.put("Near", "C1"), game.put("Far", "D1")
        assert [each.name for each in combat.allies(game.table, game["Ada"])] == ["Near"]

    def test_foes_next_to_a_creature_outnumber_it_unless_its_allies_are_next_to_them(self):
        game = duel(floor(5, 5), "C3", "B2", "dummies")
        assert not engagement.is_outnumbered(game.table, game["Ada"])
        game.put_foe("Lurker", "C2", hidden=True)
        assert not engagement.is_outnumbered(game.table, game["Ada"])
        game.put_foe("Imp", "D4")
        assert engagement.is_outnumbered(game.table, game["Ada"])
        game.put("Bo", "A5")
        assert engagement.is_outnumbered(game.table, game["Ada"])
        game.put("Cy", "E5")
        assert not engagement.is_outnumbered(game.table, game["Ada"])

    def test_giving_taking_and_dragging_need_the_next_square(self):
        game = duel(CORRIDOR, "A1", "D1", "dummies", "str 10")
        game.put("Bo", "F1")
        game.do(turns.hand_to, game["Ada"], 9)
        give(game, "Ada", "rope")
        game.do(conditions.kill, game["Orc"])
        for rule, *arguments in (
            (verbs.give, [ItemRequest("rope")], game["Bo"]),
            (loot.take, [ItemRequest("sword")], game["Orc"]),
            (movement.start_dragging, [ItemRequest("Orc")]),
        ):
            with pytest.raises(Refused, match="that reaches 5 ft"):
                game.do(rule, game["Ada"], *arguments)
        with pytest.raises(Refused, match="nothing here to take"):
            game.do(loot.take, game["Ada"], [ItemRequest("all")])
        game.move("Ada", "Orc")
        game.do(movement.start_dragging, game["Ada"], [ItemRequest("Orc")])
        game.move("Ada", "A1")
        assert game.at("Orc") == "A1"

    @pytest.mark.parametrize(("taken", "left"), [("rope", ["sword"]), ("all", [])])
    def test_what_is_not_taken_stays_on_the_fallen(self, taken, left):
        game = duel(CORRIDOR, "A1", "B1", "dummies", "str 10")
        give(game, "Orc", "rope")
        game.do(conditions.kill, game["Orc"])
        game.do(loot.take, game["Ada"], [ItemRequest(taken)])
        assert ([each.name for each in game["Orc"].items], game.table.pile) == (left, ())
        assert "rope" in [each.name for each in game["Ada"].items]


class TestAreas:
    @pytest.mark.parametrize(
        ("typed", "names"),
        [
            ("within 10 of A1", "Ada Bo"),
            ("Within 5ft of c3", "Bo"),
            ("within 30 feet of Bo", "Bo Ada"),
            ("C1:G3", "Orc Bo"),
        ],
    )
    def test_who_is_in_one_with_walls_as_shelter(self, typed, names):
        game = duel(TWO_ROOMS, "A1", "E3")
        game.put("Bo", "C3")
        found = areas.those_in(game.table, GM, typed, lambda name: game[name.title()])
        assert [each.name for each in found] == names.split()

    @pytest.mark.parametrize(
        ("typed", "because"),
        [
            ("within 3 m of A1", "in feet"),
            ("within 10 of D1", "wall or a closed door"),
            ("within 10 of Z9", "off the map"),
        ],
    )
    def test_a_bad_one(self, typed, because):
        with pytest.raises(Refused, match=because):
            areas.those_in(duel(TWO_ROOMS, "A1", "E3").table, GM, typed, None)


class TestFog:
    def known(self, game):
        return " ".join(fog.known(game.table, PLAYERS).rows)

    def explorer(self):
        game = MappedTable(TWO_ROOMS, fog="on")
        game.put("Ada", "C2")
        game.put_foe("Orc", "G2", hidden=True, unseen=True)
        return game

    def test_it_lifts_with_sight_and_reveals_the_foes_there(self):
        game = self.explorer()
        assert self.known(game) == "...#??? ...+??? ...#???"
        door(game, "Ada", "D2")
        assert "Orc appears" in game.told(PLAYERS)
        assert self.known(game) == "...#??. .../... ...#??."

    def test_what_changes_out_of_sight_is_not_known(self):
        game = self.explorer()
        door(game, "Ada", "D2")
        door(game, "Ada", "D2")
        before = self.known(game)
        game.do(editing.draw, "wall", [as_block("F2")])
        assert (self.known(game), game.told(PLAYERS)) == (before, "")
        game.move("Orc", "G1")
        assert (game.told(PLAYERS), fog.out_of_sight(game.table, PLAYERS)) == ("", {"Orc"})

    def test_a_move_looks_around_on_its_way(self):
        game = MappedTable("....... ###.### ###.###", fog="on")
        game.put("Ada", "A1")
        game.move("Ada", "G1")
        assert self.known(game) == "....... ###.### ??#.#??"

    def test_unseen_and_off_the_map_are_refused_alike(self):
        for square in ("F2", "Z99"):
            with pytest.raises(Refused, match=f"The party has not seen {square}"):
                self.explorer().move("Ada", square)

    def test_a_foe_that_crosses_the_view_is_revealed_and_lost_again(self):
        game = MappedTable("###.#. ...... ###.#.", fog="on")
        game.put("Ada", "A2")
        game.put_foe("Orc", "F1", hidden=True, unseen=True)
        game.move("Orc", "F3")
        assert game.told(PLAYERS) == "Orc appears!\n👣 Orc moves out of sight."
        assert game.table.board.trail == (as_square("F2"),)

    def test_a_monster_that_is_placed_where_the_party_has_never_seen_it_is_hidden(self):
        game = self.explorer()
        game.foe("Imp", "kick 1, bad 1, smart 1")
        game.do(editing.place, [game["Imp"]], as_square("F1"))
        assert (game["Imp"].hidden, game.told(PLAYERS)) == (True, "")


class TestAutomaticTurns:
    def test_they_go_for_the_nearest_foe(self):
        game = duel(floor(12, 3), "A1", "L1")
        game.put_foe("Imp", "F3")
        game.do(take_turn, game["Ada"], Orders())
        assert "Ada attacks Imp" in game.told()
        assert positions.distance(game.table, game["Ada"], game["Imp"]) == 5

    def test_they_spend_a_whole_turn_on_the_way_to_a_far_one(self):
        game = duel(floor(40, 1), "A1", "AN1")
        game.do(take_turn, game["Ada"], Orders())
        assert game.at("Ada") == "S1"

    def test_they_queue_behind_an_ally_in_a_corridor(self):
        game = duel(CORRIDOR, "A1", "L1")
        game.put("Bo", "K1")
        game.do(take_turn, game["Ada"], Orders())
        assert game.at("Ada") == "J1"

    def test_an_archer_moves_only_to_get_a_shot(self):
        game = duel("....... .#..... .......", "A2", "G2", "dummies", "weapon bow")
        game.do(take_turn, game["Ada"], Orders())
        assert "moves 5 ft" in game.told()
        assert "range 30 ft" in game.told()

    def test_they_do_not_go_for_a_foe_that_the_party_cannot_see(self):
        game = duel("... ##. ...", "A1", "A3", fog="on")
        with pytest.raises(Refused, match="no foe in sight"):
            game.do(take_turn, game["Ada"], Orders())

    @pytest.mark.parametrize("ruleset", ["dance", "dummies"])
    @pytest.mark.parametrize(("drawn", "meet"), [("... ##+ ...", True), ("... ### ...", False)])
    def test_a_simulated_fight_is_decided_only_if_the_sides_can_meet(self, ruleset, drawn, meet):
        chance, rounds = random.Random(1), iter(range(600))
        table = duel(drawn, "A1", "A3", ruleset, fog="on").table
        tally = simulate(
            table, lambda n: chance.randint(1, n), lambda: next(rounds, None) is not None
        )
        assert tally.fights > 1
        assert tally.stalemates == (0 if meet else tally.fights)
