"""Auras, charges, swallowing, teleports, walls and zones that move."""

import pytest

from tests.support.mapped_table import MappedTable, floor
from tests.support.scripted_table import ScriptedTable
from turnkeeper_rules.catalog import RULESETS
from turnkeeper_rules.core.combat import attacks, conditions
from turnkeeper_rules.core.interface.values import Attack
from turnkeeper_rules.core.map.squares import as_square
from turnkeeper_rules.core.model.events import PLAYERS
from turnkeeper_rules.core.model.state import Orders
from turnkeeper_rules.core.model.table import Controller
from turnkeeper_rules.core.tactics.turn import take_turn
from turnkeeper_rules.games.d20.actions import does
from turnkeeper_rules.refusal import Refused

BODY = "hp 99, ac 5"
MAGE = f"{BODY}, int 18, level 17, casts int, slots 4/3/3/3/3/1/1/1/1; spells "
BOAR = (
    f"{BODY}; Tusk: +5, 1 slashing; Kick: +5, 1 bludgeoning; "
    "Charge: when hitting, adds 2d6, if charged 20, if using Tusk"
)
WORM = f"{BODY}; Gulp: DC 19 dex, swallows (6d6 acid, 30 damage DC 21), reach 5"
FIERY = f"{BODY}; Heat: passive, zone (on my turn starting), emanation 5, always hits, 3 fire"


def die(sides):
    return 5 if sides == 20 else 1


def field(ada, orc=BODY, at="F3", up="Ada", **more):
    """Ada is at A3, and Bo at A5."""
    game = MappedTable(floor(20, 5), "d20", die)
    game.table.controller = Controller.GM
    game.put("Ada", "A3", stats=ada), game.put_foe("Orc", at, stats=orc, **more)
    game.put("Bo", "A5", stats=f"{BODY}; Bow: +9, 1 piercing, range 100")
    game.start(up)
    return game


def use(game, user, action, on):
    aim = as_square(on)
    how = Attack(weapon=action, aim=aim)
    if game.table.rules.takes_group(game[user], how):
        game.do(attacks.attack_group, game[user], [] if aim else [game[on]], how)
    else:
        game.do(attacks.attack_once, game[user], game[on], how)
    game.table.rules.settle(game.table)


def lost(game, name):
    return 99 - game[name].sheet.hp


def until_up(game, name):
    game.done()
    while name not in game.up:
        game.done()


@pytest.mark.parametrize(
    "text",
    [
        "zone (solid, inside obscured, movable 30 as a bonus action, drifts 10), wall 60 by 10",
        "passive, zone (on my turn ending, until saved), DC 9 con, poisoned, emanation 5",
        "DC 12 dex, 3d6 acid, engulfs (6d6 acid, escape DC 12)",
        "+5, 1d6, pulls 25, also self, moves 40",
        "self, teleports 500 unseen",
    ],
)
def test_a_clause_reads_back(text):
    assert does.read(str(does.read(text))) == does.read(text)


def test_an_aura_burns_only_those_beside_it():
    game = field(BODY, FIERY, at="B2")
    before = lost(game, "Ada")
    until_up(game, "Orc")
    assert (lost(game, "Ada") - before, lost(game, "Bo"), lost(game, "Orc")) == (3, 0, 0)


def test_off_a_map_a_small_aura_spares_an_archer():
    game = ScriptedTable(RULESETS["d20"], die)
    game.join("Ada", BODY), game.join("Bo", f"{BODY}; Bow: +9, 1 piercing, range 100")
    game.foe("Orc", FIERY), game.begin()
    until_up(game, "Orc")
    assert lost(game, "Ada") > 0 == lost(game, "Bo")


@pytest.mark.parametrize(
    ("start", "weapon", "damage"), [("F3", "Tusk", 3), ("E3", "Tusk", 1), ("F3", "Kick", 1)]
)
def test_a_charge_needs_its_distance_and_its_weapon(start, weapon, damage):
    game = field(BODY, BOAR, at=start, up="Orc")
    game.move("Orc", "B3")
    use(game, "Orc", weapon, "Ada")
    assert lost(game, "Ada") == damage


def swallowed():
    game = field(f"{BODY}; Stab: +9, 30 piercing", WORM, at="B3", up="Orc")
    use(game, "Orc", "Gulp", "Ada")
    return game


def test_the_swallowed_are_carried_digested_and_freed_by_death():
    game = swallowed()
    game.move("Orc", "F3")
    assert game.at("Ada") == "F3"
    until_up(game, "Bo")
    with pytest.raises(Refused, match="Ada is swallowed"):
        use(game, "Bo", "Bow", "Ada")
    until_up(game, "Orc")
    assert lost(game, "Ada") == 6
    game.table.rules.damage(game.table, game["Orc"], "99")
    game.table.rules.settle(game.table)
    assert [held.name for held in game["Ada"].conditions] == ["prone"]


def test_enough_damage_from_inside_brings_the_swallowed_up():
    game = swallowed()
    until_up(game, "Ada")
    use(game, "Ada", "Stab", "Orc")
    game.done()
    assert not game["Ada"].has("swallowed")
    assert game.at("Ada") != game.at("Orc")


def test_a_pull_stops_beside_the_puller():
    game = field(f"{BODY}; Reel: always hits, pulls 50, range 50")
    use(game, "Ada", "Reel", "Orc")
    assert game.at("Orc") == "B3"


def test_a_free_move_has_its_limit():
    game = field(f"{BODY}; Dart: self, moves 10")
    with pytest.raises(Refused, match="moves 10 ft"):
        use(game, "Ada", "Dart", "D3")
    use(game, "Ada", "Dart", "C3")
    assert game.at("Ada") == "C3"


def test_misty_step_has_a_range_and_tells_nothing_of_the_hidden():
    game = field(MAGE + "Misty Step", hidden=True)
    with pytest.raises(Refused, match="reaches 30 ft"):
        use(game, "Ada", "Misty Step", "H3")
    use(game, "Ada", "Misty Step", "F3")
    assert game.at("Ada") not in ("A3", "F3")
    assert "Orc" not in game.told(PLAYERS)


def test_a_wall_of_force_stops_feet_and_arrows_while_it_lasts():
    game = field(MAGE + "Wall of Force")
    use(game, "Ada", "Wall of Force", "F3")
    assert game.at("Orc")[0] != "F"
    with pytest.raises(Refused, match="no way"):
        game.move("Ada", "G1")
    use(game, "Ada", "Wall of Force", "C3")
    until_up(game, "Bo")
    with pytest.raises(Refused, match="a wall is in the way"):
        use(game, "Bo", "Bow", "Orc")
    conditions.lift(game.table, game["Ada"], "concentrating")
    use(game, "Bo", "Bow", "Orc")
    assert lost(game, "Orc") == 1


def test_spike_growth_hurts_for_each_step():
    game = field(MAGE + "Spike Growth", at="K3")
    use(game, "Ada", "Spike Growth", "K3")
    until_up(game, "Orc")
    game.move("Orc", "H3")
    assert lost(game, "Orc") == 3 * 2


def test_spirit_guardians_slow_and_harm():
    game = field(MAGE + "Spirit Guardians", at="C3")
    use(game, "Ada", "Spirit Guardians (radiant)", "Ada")
    until_up(game, "Orc")
    assert (game.table.rules.speed(game["Orc"]), lost(game, "Orc"), lost(game, "Bo")) == (15, 3, 0)


def test_a_flaming_sphere_is_rammed_into_a_foe():
    game = field(MAGE + "Flaming Sphere", at="K3")
    use(game, "Ada", "Flaming Sphere", "F3")
    with pytest.raises(Refused, match="moves 30 ft"):
        use(game, "Ada", "Move Flaming Sphere", "P3")
    use(game, "Ada", "Move Flaming Sphere", "Orc")
    assert lost(game, "Orc") == 2


def test_cloudkill_drifts_away_from_its_caster():
    game = field(MAGE + "Cloudkill", at="P3")
    use(game, "Ada", "Cloudkill", "J3")
    until_up(game, "Ada"), until_up(game, "Orc")
    assert lost(game, "Orc") == 5


def test_the_banished_are_out_of_an_area():
    game = field(MAGE + "Banishment, Fireball", at="K3")
    use(game, "Ada", "Banishment", "Orc")
    use(game, "Ada", "Fireball", "K3")
    assert (game["Orc"].has("banished"), lost(game, "Orc")) == (True, 0)


def test_nobody_casts_in_silence():
    game = field(MAGE + "Silence, Fireball")
    use(game, "Ada", "Silence", "B3")
    with pytest.raises(Refused, match="is silenced"):
        use(game, "Ada", "Fireball", "K3")


@pytest.mark.parametrize(("spell", "on"), [("Wall of Force", "C3"), ("Etherealness", "Ada")])
def test_a_monster_that_plays_itself_leaves_alone_whom_it_cannot_reach(spell, on):
    game = field(MAGE + spell, f"{BODY}; Bow: +9, 1 piercing, range 100")
    use(game, "Ada", spell, on)
    until_up(game, "Orc")
    game.do(take_turn, game["Orc"], Orders())
    assert (lost(game, "Ada"), lost(game, "Bo")) == (0, int(spell == "Etherealness"))
