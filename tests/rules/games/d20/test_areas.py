"""An action's shape and point decide who is caught."""

from random import Random

import numpy as np
import pytest

from tests.support.mapped_table import MappedTable, floor, terrain
from turnkeeper_rules.core.combat import attacks
from turnkeeper_rules.core.interface.values import Attack
from turnkeeper_rules.core.map import positions, shapes
from turnkeeper_rules.core.map.shapes import Area
from turnkeeper_rules.core.map.squares import Block, as_square
from turnkeeper_rules.core.model.events import PLAYERS
from turnkeeper_rules.core.model.maps import Square
from turnkeeper_rules.core.model.state import PARTY, Orders
from turnkeeper_rules.core.tactics.turn import take_turn
from turnkeeper_rules.games.d20.actions import does
from turnkeeper_rules.refusal import Refused

FIREBALL = "radius 20, range 150"
PILLAR = "......... ......... ....#.... ......... ........."


def arena(area, at, drawn=None, does="always hits, 1 fire", more="", size="medium", **others):
    """Ada has Zap. Of the others, those whose names start with `Pal` are on her side."""
    game = MappedTable(drawn or floor(40, 20), "d20")
    game.put("Ada", at, stats=f"hp 20, ac 9; action Zap: {does}, {area}{more}", size=size)
    for name, square in others.items():
        side = PARTY if name.startswith("Pal") else "foes"
        game.put(name, square, side, hidden=name == "Lurker")
    game.start("Ada")
    return game


def zap(game, target):
    """Use Zap on a square or on some creatures, and return the names of those it hurt."""
    aim = as_square(target)
    targets = [] if aim else [game[name] for name in target.split()]
    game.do(attacks.attack_group, game["Ada"], targets, Attack(weapon="Zap", aim=aim))
    return hurt(game)


def hurt(game):
    return " ".join(each.name for each in game.table.creatures.values() if each.sheet.hp < 20)


@pytest.mark.parametrize(
    ("typed", "saved"),
    [
        ("cube 15", "cube 15"),
        ("15 ft cube", "cube 15"),
        ("15-foot Cube", "cube 15"),
        ("square 10x10", "cube 10"),
        ("sphere 20", "radius 20"),
        ("20-foot-radius sphere", "radius 20"),
        ("cylinder radius 10", "radius 10"),
        ("emanation 15", "emanation 15"),
        ("15 ft radius emanation", "emanation 15"),
        ("line 60 x 10 ft", "line 60 by 10"),
    ],
)
def test_the_names_of_shapes(typed, saved):
    assert str(does.read(f"DC 15 dex, 1d6 fire, {typed}")) == f"DC 15 dex, 1d6 fire, {saved}"


def test_what_only_looks_like_a_shape():
    assert does.read("2 Burst").routines == (((2, "Burst"),),)
    with pytest.raises(Refused, match="Only a line has a width"):
        does.read("DC 15 dex, 1d6 fire, cube 10 by 20")
    with pytest.raises(Refused, match="don't understand “cube 10”"):
        does.read("DC 15 dex, 1d6 fire, cone 15, cube 10")


@pytest.mark.parametrize(
    ("area", "aim", "drawn"),
    [
        ("radius 5, range 30", "F4", "....... ....... ....xxx ....xxx ....xxx ....... ......."),
        ("cube 10, range 30", "F2", "....... .....xx .....xx ....... ....... ....... ......."),
        ("cube 15", "G4", "....... ....... ....xxx ....xxx ....xxx ....... ......."),
        ("cube 15", "E3", "....xxx ....xxx ....xxx ....... ....... ....... ......."),
        ("cone 15", "G4", "....... ....... .....xx ....xxx .....xx ....... ......."),
        ("cone 15", "A1", "xxx.... xxx.... xxx.... ....... ....... ....... ......."),
        ("line 10", "D7", "....... ....... ....... ....... ...x... ...x... ......."),
        ("emanation 5", "D4", "....... ....... ..xxx.. ..x.x.. ..xxx.. ....... ......."),
        ("radius 5", "D4", "....... ....... ..xxx.. ..x.x.. ..xxx.. ....... ......."),
        ("radius 5, range 5", "D4", "....... ....... ..xxx.. ..xxx.. ..xxx.. ....... ......."),
    ],
)
def test_the_squares_of_each_shape_from_the_middle_of_a_room(area, aim, drawn):
    area = does.read(f"always hits, 1 fire, {area}").placed_area
    covered = shapes.footprint(terrain(floor(7, 7)), area, Block(3, 3, 3, 3), as_square(aim))
    assert " ".join("".join(".x"[int(each)] for each in row) for row in covered) == drawn


def test_the_search_for_an_aim_agrees_with_its_footprint():
    random = Random(1)
    for _ in range(60):
        rows = [random.choices(".#", (9, 1), k=9) for _ in range(9)]
        user, other = Block.at(Square(3, 3), random.randint(1, 2)), Block.at(Square(6, 5), 2)
        for square in (*user.squares, *other.squares):
            rows[square.y][square.x] = "."
        ground = terrain(" ".join(map("".join, rows)))
        shape = random.choice(("radius", "cube", "cone", "line", "emanation"))
        area = Area(shape, random.choice((10, 15, 30)), range=random.choice((None, 20)))
        aims = shapes.aims(ground, area, user)[::5]
        footprints = (shapes.footprint(ground, area, user, Square(*each)) for each in aims.tolist())
        wanted = [each[other.slices].any() for each in footprints]
        assert np.array_equal(shapes.holding(ground, area, user, aims, other), wanted)


def test_a_square_is_the_centre_and_spares_whoever_is_outside():
    game = arena(FIREBALL, "A10", Pal="I10", Ogre="J10")
    assert zap(game, "N10") == "Ogre"
    assert "20 ft radius is centred on N10" in game.told(PLAYERS)


def test_one_target_is_the_centre_and_several_are_held_with_the_fewest_allies():
    placed = {"Pal": "I10", "Ogre": "J10", "Orc": "K10", "Imp": "N12"}
    assert zap(arena(FIREBALL, "A10", **placed), "Ogre") == "Pal Ogre Orc Imp"
    assert zap(arena(FIREBALL, "A10", **placed), "Ogre Orc") == "Ogre Orc Imp"


@pytest.mark.parametrize("target", ["N10", "Ogre", "Ogre Orc"])
def test_a_hidden_monster_is_caught_and_players_are_told_the_same_as_without_it(target):
    placed = {"Ogre": "M10", "Orc": "N11"}
    plain, game = arena(FIREBALL, "A10", **placed), arena(FIREBALL, "A10", Lurker="O10", **placed)
    zap(plain, target)
    assert zap(game, target) == "Lurker Ogre Orc"
    assert game.told(PLAYERS) == plain.told(PLAYERS)
    assert "Lurker takes 1" in game.told()
    assert game["Lurker"].hidden


def test_a_blast_that_catches_only_the_hidden_seems_to_catch_nobody():
    game = arena(FIREBALL, "A10", Ogre="B10", Lurker="O10")
    assert zap(game, "N10") == "Lurker"
    assert game.told(PLAYERS).endswith("It seems to catch nobody.")


def test_someone_on_the_map_who_is_in_no_fight_is_caught_too():
    game = arena(FIREBALL, "A10", Ogre="N10")
    game.table.put(game.create("Page", "hp 20, ac 9"))
    positions.put(game.table, game["Page"], game.table.board.tokens["Ogre"])
    assert zap(game, "Ogre") == "Ogre Page"


@pytest.mark.parametrize("target", ["Ogre Orc", "Orc", "G1"])
def test_only_the_point_needs_sight(target):
    game = arena("radius 10, range 150", "A3", PILLAR, Ogre="G1", Orc="G3")
    assert not positions.is_within(game.table, game["Ada"], game["Orc"], None)
    assert "Orc" in zap(game, target)


def test_only_the_point_needs_range_and_a_wall_shelters_from_it():
    assert zap(arena("radius 20, range 30", "A1", Ogre="G1", Orc="K1"), "Ogre Orc") == "Ogre Orc"
    assert zap(arena(FIREBALL, "A1", PILLAR, Ogre="C3", Orc="G3"), "Ogre") == "Ada Ogre"


@pytest.mark.parametrize(
    ("area", "target", "why"),
    [
        ("cone 15", "West East", "No 15 ft cone of Ada's can hold West and East"),
        ("line 30", "East South", "No 30 ft line"),
        ("cube 15", "West East", "No 15 ft cube"),
        (FIREBALL, "West Far", "No 20 ft radius"),
        ("emanation 15", "East Far", "Far is 140 ft from Ada, and that reaches 15 ft"),
        ("radius 5, range 30", "Far", "Far is 140 ft from Ada, and that reaches 30 ft"),
        ("radius 5, range 30", "Z5", "Z5 is 105 ft from Ada, and that reaches 30 ft"),
        ("cone 15", "E5", "Ada is at E5"),
        (FIREBALL, "A99", "off the map"),
    ],
)
def test_what_no_shape_holds_is_refused(area, target, why):
    game = arena(area, "E5", West="D5", East="F5", South="E8", Far="AG5")
    with pytest.raises(Refused, match=why):
        zap(game, target)


def test_a_point_out_of_sight_is_refused():
    for target, why in (("G3", "Ada cannot see G3"), ("E3", "wall or a closed door at E3")):
        with pytest.raises(Refused, match=why):
            zap(arena(FIREBALL, "A3", PILLAR, Ogre="B1"), target)


def test_a_shape_that_holds_its_targets_catches_all_within_it():
    placed = {"North": "H4", "South": "H7", "Between": "G5", "Behind": "D5"}
    assert zap(arena("cone 15", "E5", **placed), "North South") == "North South Between"
    assert zap(arena("emanation 10", "E5", **placed), "Ada") == "Between Behind"
    assert zap(arena("line 30", "D4", size="huge", Near="H5", Far="L5"), "Far") == "Near Far"


@pytest.mark.parametrize("area", ["cone 20", "line 30 by 15", "radius 5", "cube 15"])
def test_orders_place_an_area_so_that_it_spares_allies(area):
    game = arena(area, "A5", Ogre="D5", Pal="D6")
    game.do(take_turn, game["Ada"], Orders(target="Ogre", weapon="Zap"))
    assert hurt(game) == "Ogre"


def test_neither_orders_nor_a_default_go_through_an_ally():
    game = arena("line 30", "A5", Ogre="D5", Pal="C5")
    with pytest.raises(Refused, match="would catch Pal"):
        game.do(attacks.attack_group, game["Ada"], [game["Ogre"]], Attack())
    with pytest.raises(Refused, match="would catch Pal"):
        game.do(take_turn, game["Ada"], Orders(target="Ogre", weapon="Zap"))


def test_an_area_in_a_multiattack_catches_all_within_it_and_never_an_ally():
    more = "; action Bite: +20, 1 piercing; action Both: Bite + Zap"
    for behind, wanted in (("Orc", "Ogre Orc"), ("Pal", "Ogre")):
        game = arena("emanation 10", "A5", more=more, Ogre="B5", **{behind: "C5"})
        game.do(attacks.attack_once, game["Ada"], game["Ogre"], Attack())
        assert hurt(game) == wanted
    assert "holds back Zap" in game.told()


def test_a_healing_area_heals_the_allies_in_it_for_one_use():
    does = "heals 5 temp, 1 per long rest"
    game = arena("radius 5, range 60", "A1", does=does, Pal="E5", Pal2="F5", Ogre="E6")
    zap(game, "E5")
    assert [name for name in game.table.creatures if game[name].sheet.temp_hp] == ["Pal", "Pal2"]
