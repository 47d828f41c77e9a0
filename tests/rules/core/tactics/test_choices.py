"""What the bot chooses to do with a monster's turn."""

import random
from contextlib import suppress
from dataclasses import replace

import pytest

from tests.support import random_fights
from tests.support.mapped_table import PLAIN, MappedTable, floor
from tests.support.scripted_table import ScriptedTable
from turnkeeper_rules.catalog import RULESETS
from turnkeeper_rules.core.combat import attacks, conditions, fights, turns
from turnkeeper_rules.core.interface.values import Attack
from turnkeeper_rules.core.map import positions
from turnkeeper_rules.core.model.state import Item, Orders
from turnkeeper_rules.core.model.table import Controller
from turnkeeper_rules.core.odds.simulation import simulate
from turnkeeper_rules.core.tactics import nerve
from turnkeeper_rules.core.tactics.turn import is_stuck, take_turn
from turnkeeper_rules.refusal import Refused

HERO = "hp 40, ac 12; action Sword: +5, 1d8+3 slashing"
ORC = "hp 40, ac 12; action Axe: +5, 1d12+3 slashing"
BOW = "; action Bow: +5, 1d12+4 piercing, range 80/320"
BLAST = "; action Blast: DC 14 dex, 6d6 fire, half, radius 10, range 120, 2 per long rest"
BREATH = "; action Breath: DC 14 dex, 8d6 fire, half, cone 15, recharge 5"
MEND = "; action Mend: heals 3d8+4, reach 5, 2 per long rest"


def middling(sides):
    return (sides + 1) // 2


def unmapped(game, heroes, monsters, /, **options):
    """The first of the monsters is up."""
    table = ScriptedTable(RULESETS[game], middling, **options)
    for name, stats in heroes.items():
        table.join(name, stats)
    for name, stats in monsters.items():
        table.foe(name, stats)
    table.begin()
    table.do(turns.hand_to, table[next(iter(monsters))])
    return table


def mapped(drawn, heroes, monsters, stats=ORC, game="d20", **options):
    table = MappedTable(drawn, game, middling, **options)
    for name, at in heroes.items():
        table.put(name, at, stats=HERO if game == "d20" else None)
    for name, at in monsters.items():
        table.put_foe(name, at, stats=stats)
    table.start(next(iter(monsters)))
    return table


def play(game, name="Orc", **orders):
    game.do(take_turn, game[name], Orders(**orders))
    return game.told()


def set_hp(game, name, hp):
    game.table.controller = Controller.GM
    game.do(game.table.rules.damage, game[name], str(game[name].sheet.hp - hp))


def feet(game, one, other):
    return positions.distance(game.table, game[one], game[other])


class TestWeighing:
    def test_it_uses_what_a_foe_does_not_resist(self):
        torch = "; action Torch: +5, 1d10+3 fire"
        assert "with Axe" in play(unmapped("d20", {"Ada": HERO}, {"Orc": ORC + torch}))
        proof = {"Ada": HERO + "; resist slashing"}
        assert "with Torch" in play(unmapped("d20", proof, {"Orc": ORC + torch}))

    def test_it_goes_for_the_foe_that_is_most_dangerous_and_easiest_to_drop(self):
        wall = "hp 90, ac 20; action Club: +2, 1d4 bludgeoning"
        assert "attacks Bo" in play(unmapped("d20", {"Ada": wall, "Bo": HERO}, {"Orc": ORC}))

    def test_it_uses_what_has_recharged_and_then_its_weapon(self):
        game = unmapped("d20", {"Ada": HERO}, {"Orc": ORC + BREATH})
        assert "uses Breath" in play(game)
        game.do(turns.hand_to, game["Orc"])
        assert "with Axe" in play(game)

    def test_it_spends_nothing_if_told_not_to(self):
        assert "with Axe" in play(unmapped("d20", {"Ada": HERO}, {"Orc": ORC + BLAST}), spend=False)

    def test_a_character_spends_only_if_told_to(self):
        for orders, used in (({"style": "smart"}, "Sword"), ({"spend": True}, "Blast")):
            game = unmapped("d20", {"Ada": HERO + BLAST}, {"Orc": ORC, "Imp": ORC})
            game.do(turns.hand_to, game["Ada"])
            assert used in play(game, "Ada", **orders)

    @pytest.mark.parametrize(("hp", "heals"), [(5, True), (30, False)])
    def test_it_heals_an_ally_who_is_about_to_fall(self, hp, heals):
        game = unmapped("d20", {"Ada": HERO}, {"Orc": ORC + MEND, "Imp": ORC})
        set_hp(game, "Imp", hp)
        assert ("Imp regains" in play(game)) is heals

    def test_a_quick_help_comes_before_the_attack(self):
        rage = "; action Rage: bonus action, self, gives raging (+2 to damage) for 10 rounds"
        told = play(unmapped("d20", {"Ada": HERO}, {"Orc": ORC + rage}))
        assert 0 <= told.index("uses Rage") < told.index("with Axe")

    def test_the_rest_of_a_multiattack_goes_to_another_foe(self):
        twice = "; action Multiattack: 2 Axe"
        game = unmapped("d20", {"Ada": HERO, "Bo": HERO}, {"Orc": ORC + twice})
        set_hp(game, "Bo", 1)
        told = play(game)
        assert (told.count("attacks Bo"), told.count("attacks Ada")) == (1, 1)

    def test_a_sleeper_is_attacked_if_it_is_the_only_foe(self):
        game = unmapped("dance", {"Ada": PLAIN["dance"]}, {"Orc": PLAIN["dance"]})
        game.do(conditions.inflict, game["Ada"], "asleep")
        assert "attacks Ada" in play(game)

    def test_a_wit_taunts_where_that_is_allowed(self):
        sides = {"Ada": "kick 3, bad 5, smart 0"}, {"Orc": "kick 1, bad 0, smart 6"}
        assert "taunts Ada" in play(unmapped("dance", *sides, psychological_warfare=True))
        assert "attacks Ada" in play(unmapped("dance", *sides))

    def test_they_gang_up(self):
        hero, orc = "fighting 1, weapon sword, max_injuries 9", "weapon sword, str 20"
        game = unmapped("dummies", {"Ada": hero, "Bo": hero}, {"Orc": orc, "Imp": orc})
        game.do(attacks.attack_once, game["Orc"], game["Bo"], Attack())
        game.do(turns.hand_to, game["Imp"])
        assert "Bo is caught unaware" in play(game, "Imp")

    def test_a_crossbow_is_reloaded(self):
        game = unmapped("dummies", {"Ada": "max_injuries 9"}, {"Orc": "weapon crossbow"})
        assert "reloads crossbow" in play(game)

    def test_a_crossbow_is_not_put_by_to_punch_past_a_shield(self):
        guard = {"Ada": "str 11, weapon spear, armor medium, shield wood"}
        told = play(unmapped("dummies", guard, {"Orc": "dex 12, fighting 1, weapon crossbow"}))
        assert "with crossbow" in told
        assert "unarmed" not in told

    def test_legendary_actions_follow_a_characters_turn(self):
        tail = "; action Tail: 1 legendary action, +5, 1d8 bludgeoning"
        for monsters, lashes in (("auto", True), ("gm", False)):
            game = unmapped("d20", {"Ada": HERO}, {"Orc": ORC + tail}, monsters=monsters)
            game.do(turns.hand_to, game["Ada"])
            game.do(turns.end_turn, game["Ada"])
            assert ("with Tail" in game.told()) is lashes


class TestKnowledge:
    @pytest.mark.parametrize("hp", [(21, 39), (39, 21)])
    def test_exact_health_is_not_known(self, hp):
        game = unmapped("d20", {"Ada": HERO, "Bo": HERO}, {"Orc": ORC})
        set_hp(game, "Ada", hp[0])
        set_hp(game, "Bo", hp[1])
        assert "attacks Ada" in play(game, prefers="weakest")

    @pytest.mark.parametrize("secret", ["immune fire", "immune slashing"])
    def test_a_characters_choice_gives_away_no_secret(self, secret):
        torch = "; action Torch: +5, 2d10 fire"
        game = unmapped("d20", {"Ada": HERO + torch}, {"Orc": f"{ORC}; {secret}"})
        game.do(turns.hand_to, game["Ada"])
        assert "with Torch" in play(game, "Ada", style="smart")

    @pytest.mark.parametrize("armor", ["none", "heavy"])
    def test_nor_does_it_give_away_secret_gear(self, armor):
        monsters = {"Orc": f"weapon sword, armor {armor}", "Imp": "weapon sword, armor light"}
        game = unmapped("dummies", {"Ada": PLAIN["dummies"]}, monsters)
        game.do(turns.hand_to, game["Ada"])
        assert "attacks Orc" in play(game, "Ada", style="smart").splitlines()[0]

    def test_one_who_is_hiding_is_not_attacked(self):
        game = unmapped("d20", {"Ada": HERO}, {"Orc": ORC})
        game.do(conditions.inflict, game["Ada"], "hiding")
        with pytest.raises(Refused, match="no foe in sight"):
            play(game)

    @pytest.mark.parametrize("game", PLAIN)
    def test_the_fallen_are_attacked_only_by_name(self, game):
        table = unmapped(game, {"Ada": PLAIN[game], "Bo": PLAIN[game]}, {"Orc": PLAIN[game]})
        table.do(conditions.inflict, table["Ada"], "unconscious")
        assert "Ada" not in play(table)
        table.do(turns.hand_to, table["Orc"])
        assert "Ada" in play(table, target="Ada")

    def test_an_unseen_monster_waits_until_a_fight_is_near(self):
        game = MappedTable("...#.. ...#.. ......  ######", "d20", middling, fog="on")
        game.put("Ada", "A1", stats=HERO)
        game.put_foe("Orc", "F1", stats=ORC, hidden=True, unseen=True)
        game.start("Orc")
        with pytest.raises(Refused, match="no foe in sight"):
            play(game)
        game.put_foe("Imp", "B1", stats=ORC)
        assert "Orc moves" in play(game)


class TestTheMap:
    def test_an_area_catches_the_most_foes_and_no_ally(self):
        heroes = {"Ada": "J2", "Bo": "K3", "Cy": "J9"}
        told = play(mapped(floor(14, 10), heroes, {"Orc": "A1", "Imp": "I2"}, ORC + BLAST))
        assert [f"{name}, Dex" in told for name in (*heroes, "Imp")] == [True, True, False, False]

    def test_it_moves_to_breathe(self):
        told = play(mapped(floor(14, 5), {"Ada": "H2", "Bo": "H3"}, {"Orc": "A2"}, ORC + BREATH))
        assert "Ada, Dex" in told
        assert "Bo, Dex" in told

    def test_the_nearest_of_equals_is_attacked(self):
        assert "attacks Bo" in play(mapped(floor(9, 3), {"Ada": "G1", "Bo": "D3"}, {"Orc": "A1"}))

    def test_an_archer_shoots_and_keeps_its_distance(self):
        game = mapped(floor(20, 3), {"Ada": "N2"}, {"Orc": "J2"}, ORC + BOW)
        assert "with Bow" in play(game)
        assert feet(game, "Orc", "Ada") > 35

    def test_told_to_charge_it_does(self):
        game = mapped(floor(20, 3), {"Ada": "N2"}, {"Orc": "J2"}, ORC + BOW)
        assert "with Axe" in play(game, style="charge")

    def test_a_charge_does_not_stop_to_shoot(self):
        game = mapped(floor(12, 1), {"Ada": "L1"}, {"Orc": "A1"}, ORC + BOW)
        assert "Bow" not in play(game, style="charge")
        assert feet(game, "Orc", "Ada") == 5

    def test_it_does_not_turn_from_the_foe_at_hand_to_throw(self):
        javelin = "; action Javelin: +5, 1d12+2 piercing, reach 5, range 30/120"
        game = mapped(floor(8, 1), {"Ada": "B1"}, {"Orc": "A1"}, ORC + javelin)
        game.put("Bo", "F1", stats=HERO.replace("hp 40", "hp 15"))
        assert "attacks Ada" in play(game)

    def test_an_archer_does_not_stop_next_to_a_foe_to_shoot(self):
        drawn = "....... ....... .#####. ......."
        game = mapped(drawn, {"Ada": "B1", "Bo": "G1"}, {"Orc": "B4"}, "hp 40, ac 12" + BOW)
        told = play(game, target="Bo")
        assert "attacks Bo with Bow" in told
        assert "disadvantage" not in told

    def test_nor_does_it_provoke_an_attack_for_a_clearer_shot(self):
        drawn = "###... ...... ###... ###..."
        game = mapped(drawn, {"Ada": "D3"}, {"Orc": "A2"}, "hp 40, ac 12" + BOW)
        assert "opportunity" not in play(game)

    def test_told_to_hold_it_never_moves(self):
        game = mapped(floor(20, 3), {"Ada": "N2"}, {"Orc": "J2"})
        assert "uses Dodge" in play(game, style="hold")
        assert game.at("Orc") == "J2"

    def test_a_guard_stays_by_its_ward(self):
        game = mapped(floor(20, 3), {"Ada": "J2"}, {"Orc": "F2", "Imp": "A2"})
        play(game, style="guard", ward="Imp")
        assert feet(game, "Orc", "Imp") == 5

    @pytest.mark.parametrize("game", PLAIN)
    def test_it_opens_a_door(self, game):
        table = mapped("..#.. ..+.. ..#..", {"Ada": "E1"}, {"Orc": "A1"}, PLAIN[game], game)
        assert not is_stuck(table.table)
        assert "opens the door" in play(table)

    def test_a_beast_does_not(self):
        game = mapped("..#.. ..+.. ..#..", {"Ada": "E1"}, {"Orc": "A1"}, ORC + "; int 2")
        assert "door" not in play(game)

    def test_a_wall_leaves_the_fight_stuck(self):
        assert is_stuck(mapped(".#. .#.", {"Ada": "C1"}, {"Orc": "A1"}).table)

    def test_a_dance_archer_steps_away_with_the_spare_action(self):
        game = mapped(floor(12, 3), {"Ada": "F2"}, {"Orc": "G2"}, PLAIN["dance"], "dance")
        game.table.set_items(game["Orc"], [Item(name="shortbow", kind="d4", equipped=True)])
        assert "attacks Ada" in play(game)
        assert feet(game, "Orc", "Ada") > 5


class TestTargets:
    @pytest.mark.parametrize(
        ("prefers", "name"),
        [("weakest", "Bo"), ("strongest", "Cy"), ("casters", "Di"), ("whoever hit me", "Ed")],
    )
    def test_each_preference(self, prefers, name):
        heroes = dict.fromkeys(("Ada", "Bo", "Ed"), HERO) | {"Cy": HERO + "; action Maul: +9, 4d6"}
        heroes["Di"] = HERO + "; action Spark: +1, 1 fire, range 30, cantrip"
        game = unmapped("d20", heroes, {"Orc": ORC})
        set_hp(game, "Bo", 4)
        game.do(attacks.attack_once, game["Ed"], game["Orc"], Attack())
        assert f"attacks {name}" in play(game, prefers=prefers)

    def test_the_strongest_is_still_so_when_wounded(self):
        game = unmapped("d20", {"Ada": HERO, "Bo": HERO.replace("hp 40", "hp 35")}, {"Orc": ORC})
        set_hp(game, "Ada", 15)
        assert "attacks Ada" in play(game, prefers="strongest")


class TestNerve:
    def test_it_flees_when_its_orders_say(self):
        game = unmapped("d20", {"Ada": HERO}, {"Orc": ORC, "Imp": ORC})
        set_hp(game, "Orc", 15)
        assert "attacks Ada" in play(game, flee="reeling")
        game.do(turns.hand_to, game["Orc"])
        assert "Orc flees" in play(game, flee="bloodied")

    def test_on_a_map_it_disengages_and_runs(self):
        game = mapped(floor(30, 30), {"Ada": "O15"}, {"Orc": "P15"})
        set_hp(game, "Orc", 5)
        assert "opportunity" not in play(game, flee="reeling")
        assert feet(game, "Orc", "Ada") == 35

    def test_the_cornered_surrender(self):
        game = mapped("#### #..# ####", {"Ada": "B2"}, {"Orc": "C2"})
        game.do(conditions.inflict, game["Orc"], "demoralized")
        play(game)
        assert game["Orc"].has("surrendered")

    def test_morale_is_checked_once_for_each_call(self):
        orcs = dict.fromkeys(("Orc", "A", "B", "C", "D"), ORC + "; morale 12")
        game, checks = unmapped("d20", {"Ada": "hp 99, ac 30"}, orcs, style="osr"), []
        for fallen in ("", "A", "B", "C", "D"):
            if fallen:
                set_hp(game, fallen, 0)
            game.do(turns.hand_to, game["Orc"])
            checks.append("morale" in play(game).lower())
        assert checks == [False, True, False, True, False]

    def test_at_the_end_the_broken_flee_or_surrender(self):
        game = mapped(floor(9, 3), {"Ada": "A1"}, {"Orc": "B1", "Imp": "H1"})
        for name in ("Orc", "Imp"):
            game.do(conditions.inflict, game[name], "demoralized")
        game.do(nerve.settle)
        assert game["Orc"].has("surrendered")
        assert "Imp" not in game.table.creatures


@pytest.mark.parametrize("on_map", [False, True])
@pytest.mark.parametrize("game", RULESETS)
def test_generated_fights_end_with_nobody_going_over_or_hurting_an_ally(game, on_map):
    for seed in range(3):
        table = random_fights.mirrored(game, random.Random(seed), on_map=on_map)
        fights.begin(table)
        turns.advance(table)
        while not table.fight.decided:
            assert table.fight.round < 60
            creature, table.events = turns.up(table)[0], []
            allies = [c for c in table.fighters if c.side == creature.side and c is not creature]
            with suppress(Refused):
                take_turn(table, creature, Orders())
            assert not any(event.goes_over for event in table.events)
            health = table.rules.health
            assert all(health(table.current(c)).left >= health(c).left for c in allies)
            if turns.is_up(table, creature):
                turns.end_turn(table, table.current(creature))
            turns.advance(table)


def test_a_simulation_follows_orders():
    game, fights_left = unmapped("d20", {"Ada": HERO}, {"Orc": ORC}), iter(range(400))
    game.table.put(replace(game["Orc"], orders=Orders(flee="bloodied")))
    chance = random.Random(1)
    tally = simulate(
        game.table,
        lambda sides: chance.randint(1, sides),
        lambda: next(fights_left, None) is not None,
    )
    assert tally.fights > 10
    assert tally.drops["Orc"] < tally.wins["party"] / 4
