"""Effects, what ends them, and zones."""

import pytest

from tests.rules.games.d20.test_fights import attack, borne_by, damage, give
from tests.support.mapped_table import MappedTable, floor
from tests.support.scripted_table import Script, ScriptedTable
from turnkeeper_rules.core.combat import attacks, conditions, fights, turns
from turnkeeper_rules.core.effects import effect_text
from turnkeeper_rules.core.interface.values import Attack, Check
from turnkeeper_rules.core.map import editing, movement
from turnkeeper_rules.core.map.squares import as_square
from turnkeeper_rules.core.model.table import Controller
from turnkeeper_rules.games.d20 import content, rest
from turnkeeper_rules.games.d20.actions import does
from turnkeeper_rules.games.d20.ruleset import RULESET
from turnkeeper_rules.refusal import Refused

BLESS = (
    "gives blessed (+1d4 attacks, +1d4 saves) for 10 rounds, up to 3 targets, range 30, "
    "concentration"
)
RAGE = (
    "bonus action, self, gives raging (+2 to damage, resist slashing) for 10 rounds, "
    "2 per long rest"
)
SHIELD = "reaction when hit, self, gives shielded (+5 AC) until next turn, uses Slots"
HOLD = "DC 14 wis, paralyzed for 10 rounds, save ends, concentration"
WEB = (
    "zone (rough, on entering or starting a turn), cube 20, range 60, DC 14 dex, restrained, "
    "concentration, for 10 rounds"
)
DARTS = "3 darts, always hits, 1d4+1 force"
RAYS = "3 rays, +6, 2d6 fire"
PLAIN = "hp 30, ac 12; action Axe: +5, 1d8+3 slashing"


def sheet(**actions):
    named = "".join(f"; action {name}: {text}" for name, text in actions.items())
    return f"{PLAIN}; counter Slots: 3{named}"


def party(ada=None, bo=None, ogre=None, **options):
    """Ada is up, and then come Bo, the Ogre and the Orc."""
    game = ScriptedTable(RULESET, **options)
    game.table.controller = Controller.GM
    game.join("Ada", sheet(**ada or {}))
    game.join("Bo", sheet(**bo or {}))
    game.foe("Ogre", sheet(**ogre or {}))
    game.foe("Orc", PLAIN)
    game.begin(*((6, 1) if options.get("style") == "osr" else (20, 15, 10, 5)))
    return game


def on_map(ada=None, ogre=None, **squares):
    game = MappedTable(floor(20, 12), "d20", Script(20, 15, 10))
    game.put("Ada", squares.get("Ada", "A1"), stats=sheet(**ada or {}))
    game.put("Bo", squares.get("Bo", "A12"), stats=PLAIN)
    game.put_foe("Ogre", squares.get("Ogre", "J6"), stats=sheet(**ogre or {}))
    game.start("Ada")
    return game


def use(game, name, *targets, by="Ada", faces=(), at=None, **how):
    how = Attack(weapon=name, aim=at and as_square(at), **how)
    game.do(attacks.attack_group, game[by], [game[target] for target in targets], how, faces=faces)


def affect(game, name, effect, condition="marked"):
    game.do(
        conditions.add, game[name], condition, None, effect_text.read(RULESET, condition, effect)
    )


def end_turns(game, *names, faces=()):
    for name in names:
        game.do(turns.end_turn, game[name], faces=faces if name == names[-1] else ())


def move(game, name, to, faces=()):
    game.do(movement.move_to, game[name], as_square(to), faces=faces)


@pytest.mark.parametrize(
    "text", [BLESS, RAGE, SHIELD, HOLD, WEB, DARTS, RAYS, *content.ACTIONS.values()]
)
def test_a_does_reads_back_as_it_is_written(text):
    line = does.read(text)
    assert does.read(str(line)) == line
    assert str(does.read(str(line))) == str(line)


def test_every_rule_of_a_condition_is_a_modifier_of_the_game():
    for entry in content.CONDITIONS.values():
        assert set(entry.get("like", ())) <= set(content.CONDITIONS)
        for text in (*entry.get("rules", ()), *entry.get("5e", ()), *entry.get("osr", ())):
            effect_text.check_modifier(RULESET, text)


@pytest.mark.parametrize(
    ("text", "at_fault"),
    [
        ("gives blessed (+1d4 luck)", "“\\+1d4 luck” as an effect. Write it like"),
        ("self, gives quick (+1d4 AC)", "“\\+1d4 AC” as an effect"),
        ("gives sly (advantage on attacks if tuesday)", "whether “tuesday”.*ally next to target"),
        ("reaction when sneezing, self, gives dry", "“when sneezing”. It can stop when hit"),
        ("zone (sticky), cube 20, DC 9 dex, prone", "“sticky” in a zone"),
        ("zone (on entering), DC 9 dex, prone", "needs a shape"),
        ("zone, cube 20, DC 9 dex, prone", "needs to say when"),
        ("gives blessed, gives lucky", "second condition"),
        ("gives blessed for 10 rounds, sparkles", "“sparkles” in an action"),
        ("halves the damage", "“when hit” or “when taking damage”"),
        ("20 darts, always hits, 1 force", "can have 12 darts"),
        ("passive, always hits, 1d6 fire", "only gives"),
        ("+5, 1d6 fire, also heals 3, range 30", "only what happens"),
    ],
)
def test_what_is_not_understood_is_refused_by_its_part(text, at_fault):
    with pytest.raises(Refused, match=at_fault):
        does.read(text)


class TestModifiers:
    def test_added_dice_are_rolled_each_time_and_shown(self):
        game = party()
        affect(game, "Ada", "+1d4 attacks and saves, -1d6 checks")
        attack(game, 4, 3, 1)
        assert "d20 [4] + 5 + 3 (marked, 1d4) = 12 against AC 12 — hit" in game.told()
        game.do(RULESET.check, game["Ada"], Check(ability="dex save"), faces=(10, 2))
        assert "= 12" in game.told()
        game.do(RULESET.check, game["Ada"], Check(ability="dex"), faces=(10, 6))
        assert "= 4" in game.told()

    def test_added_damage_is_on_each_hit_and_a_critical_doubles_its_dice(self):
        game = party()
        affect(game, "Ada", "+2 to damage, +1d6 fire to damage")
        assert attack(game, 20, 1, 1, 5, 6) == 30 - (2 + 3 + 2) - 11
        assert "11 fire" in game.told()

    def test_added_ac_is_on_the_side_of_the_ac(self):
        game = party()
        affect(game, "Bo", "+5 AC")
        attack(game, 10, by="Ogre", on="Bo")
        assert "= 15 against AC 17 (+5 marked) — miss" in game.told()

    @pytest.mark.parametrize(
        ("bearer", "effect", "said"),
        [
            ("Ada", "advantage on attacks", "(advantage: marked)"),
            ("Ada", "disadvantage on attacks", "(disadvantage: marked)"),
            ("Ogre", "advantage against it", "(advantage: target marked)"),
        ],
    )
    def test_advantage_is_named_with_its_cause(self, bearer, effect, said):
        game = party()
        affect(game, bearer, effect)
        attack(game, 2, 3)
        assert said in game.told()

    @pytest.mark.parametrize(
        ("effect", "left"),
        [
            ("resist fire, cold", 25),
            ("immune cold", 30),
            ("vulnerable cold", 10),
            ("resist fire", 20),
        ],
    )
    def test_defences(self, effect, left):
        game = party()
        affect(game, "Bo", effect)
        assert damage(game, "Bo", "10 cold") == left

    @pytest.mark.parametrize(
        ("effect", "feet"), [("+10 speed", 40), ("half speed", 15), ("+10 speed, half speed", 20)]
    )
    def test_speed(self, effect, feet):
        game = party()
        affect(game, "Ada", effect)
        assert RULESET.speed(game["Ada"]) == feet

    def test_a_wider_critical(self):
        game = party()
        affect(game, "Ada", "crit on 19")
        assert attack(game, 19, 1, 1) == 25

    def test_a_passive_action_is_always_at_work(self):
        game = on_map(
            ada={"Pack": "passive, gives hunting (advantage on attacks if ally next to target)"},
            Ada="I6",
            Bo="K6",
        )
        attack(game, 2, 3)
        assert "advantage: hunting" in game.told()

    def test_one_that_works_once_ends_with_its_roll(self):
        game = party({"Bolt": "+5, 1 radiant, gives lit (advantage against it), once"})
        attack(game, 15, weapon="Bolt")
        attack(game, 2, 3, by="Bo")
        assert ("advantage: target lit" in game.told(), borne_by(game, "Ogre")) == (True, [])


class TestConcentration:
    def test_losing_it_ends_all_that_it_held(self):
        game = party({"Bless": BLESS})
        use(game, "Bless", "Ada", "Bo")
        assert borne_by(game, "Bo") == ["blessed"]
        damage(game, "Ada", "3", 2, 1)
        assert (borne_by(game, "Ada"), borne_by(game, "Bo")) == ([], [])

    @pytest.mark.parametrize("how", ["falling", "a stun", "another spell"])
    def test_a_hold_does_not_outlast_it(self, how):
        game = party({"Hold": HOLD, "Bless": BLESS})
        use(game, "Hold", "Ogre", faces=[2])
        assert borne_by(game, "Ogre") == ["paralyzed"]
        if how == "falling":
            damage(game, "Ada", "30")
        elif how == "a stun":
            give(game, "Ada", "stunned")
        else:
            use(game, "Bless", "Bo")
        assert borne_by(game, "Ogre") == []

    def test_it_ends_with_the_last_thing_that_it_held(self):
        game = party({"Hold": HOLD})
        use(game, "Hold", "Ogre", faces=[19])
        assert borne_by(game, "Ada") == []
        use(game, "Hold", "Ogre", faces=[2])
        end_turns(game, "Ada", "Bo", faces=[19])
        assert (borne_by(game, "Ogre"), borne_by(game, "Ada")) == ([], [])

    def test_the_same_twice_adds_nothing_and_outlasts_either_giver(self):
        game = party({"Bless": BLESS}, {"Bless": BLESS})
        use(game, "Bless", "Ada")
        use(game, "Bless", "Ada", by="Bo")
        attack(game, 2, 1)
        game.do(conditions.remove, game["Ada"], "concentrating")
        assert borne_by(game, "Ada") == ["blessed"]

    def test_a_monster_that_leaves_takes_its_hold_along(self):
        game = party(ogre={"Hold": HOLD.replace(" for 10 rounds, save ends", "")})
        use(game, "Hold", "Bo", by="Ogre", faces=[2])
        game.do(fights.leave, game["Ogre"])
        assert borne_by(game, "Bo") == []

    def test_too_many_targets_are_refused(self):
        with pytest.raises(Refused, match="up to 3 targets"):
            use(party({"Bless": BLESS}), "Bless", "Ada", "Bo", "Ogre", "Orc")


@pytest.mark.parametrize(
    ("until", "turns_ended"),
    [
        ("until end of turn", 1),
        ("until its next turn", 1),
        ("until the end of its next turn", 2),
        ("until next turn", 4),
        ("until the end of my next turn", 5),
    ],
)
def test_an_effect_ends_at_a_point_of_someones_turn(until, turns_ended):
    game = party({"Mark": f"gives marked {until}"})
    use(game, "Mark", "Bo")
    for name in ["Ada", "Bo", "Ogre", "Orc", "Ada"][:turns_ended]:
        assert borne_by(game, "Bo") == ["marked"]
        end_turns(game, name)
    assert borne_by(game, "Bo") == []


def test_game_time_ends_effects():
    game = party({"Rage": RAGE, "Ward": "self, gives warded (+3 AC) for 8 hours"})
    use(game, "Rage")
    use(game, "Ward")
    game.do(fights.end)
    assert borne_by(game, "Ada") == ["warded"]
    game.do(rest.take, [game["Ada"]], "short")
    assert str(game["Ada"].conditions[0]) == "warded (7 hours; +3 AC)"
    game.do(rest.take, [game["Ada"]], "long")
    assert borne_by(game, "Ada") == []


def test_darts_and_rays_are_shared_out_in_turn():
    game = party({"Darts": DARTS, "Rays": RAYS})
    use(game, "Darts", "Ogre", "Orc", faces=[1, 2, 3])
    assert (game["Ogre"].sheet.hp, game["Orc"].sheet.hp) == (24, 27)
    use(game, "Rays", "Ogre", "Orc", faces=[10, 1, 1, 2, 10, 2, 2])
    assert (game["Ogre"].sheet.hp, game["Orc"].sheet.hp) == (18, 27)


def test_healing_from_a_pool_spends_as_much_as_it_gives():
    game = party({"Hands": "heals amount, reach 5, 15 per long rest"})
    damage(game, "Bo", "10")
    use(game, "Hands", "Bo", amount=6)
    assert (game["Bo"].sheet.hp, game["Ada"].sheet.used) == (26, {"Hands": 6})
    with pytest.raises(Refused, match="has 9 Hands left"):
        use(game, "Hands", "Bo", amount=10)


class TestConditions:
    def test_the_charmed_cannot_harm_the_charmer(self):
        game = party({"Charm": "DC 14 wis, charmed"})
        use(game, "Charm", "Ogre", faces=[2])
        with pytest.raises(Refused, match="charmed, and cannot harm Ada"):
            attack(game, by="Ogre", on="Ada")
        attack(game, 2, by="Ogre", on="Bo")

    def test_exhaustion_rises_by_levels_and_a_long_rest_eases_it(self):
        game = party(ogre={"Drain": "always hits, exhaustion"})
        for _ in range(4):
            use(game, "Drain", "Bo", by="Ogre")
        assert (borne_by(game, "Bo"), game["Bo"].sheet.hp) == (["exhaustion 4"], 15)
        assert RULESET.speed(game["Bo"]) == 15
        give(game, "Orc", "exhaustion 6")
        assert game["Orc"].has("dead")
        game.do(fights.end)
        game.do(rest.take, [game["Bo"]], "long")
        assert (borne_by(game, "Bo"), game["Bo"].sheet.hp) == (["exhaustion 3"], 30)

    def test_what_the_deafened_miss_is_put_to_the_gm(self):
        game = party()
        give(game, "Bo", "deafened")
        game.do(RULESET.check, game["Bo"], Check(ability="perception"), faces=[10])
        assert "fails perception checks if by ear. The GM rules" in game.told()


class TestZones:
    def test_a_web_acts_at_the_start_of_a_turn_and_ends_with_concentration(self):
        game = on_map({"Web": WEB})
        use(game, "Web", at="J6")
        assert borne_by(game, "Ogre") == []
        game.do(turns.hand_to, game["Ogre"], faces=[2])
        assert borne_by(game, "Ogre") == ["restrained"]
        damage(game, "Ada", "3", 2)
        assert (borne_by(game, "Ada"), borne_by(game, "Ogre")) == ([], [])

    def test_it_stops_one_who_walks_in_until_they_break_free(self):
        game = on_map({"Web": WEB}, Ogre="O6")
        use(game, "Web", at="J6")
        game.do(turns.hand_to, game["Ogre"])
        move(game, "Ogre", "J6", faces=[2])
        assert (str(game.table.board.tokens["Ogre"].at)[0], borne_by(game, "Ogre")) == (
            "K",
            ["restrained"],
        )
        use(game, "Escape", by="Ogre", faces=[14])
        assert borne_by(game, "Ogre") == []

    def test_without_a_map_it_holds_those_who_were_named(self):
        game = party({"Web": WEB})
        use(game, "Web", "Ogre")
        end_turns(game, "Ada", "Bo", faces=[2])
        end_turns(game, "Ogre")
        assert (borne_by(game, "Ogre"), borne_by(game, "Orc")) == (["restrained"], [])

    def test_an_aura_moves_with_its_bearer_and_spares_allies(self):
        spirits = (
            "zone (on entering or starting a turn), emanation 15, foes only, DC 9 wis, 5 radiant"
        )
        game = on_map({"Spirits": spirits}, Ada="A6", Bo="F7")
        use(game, "Spirits")
        move(game, "Ada", "G6")
        game.do(turns.hand_to, game["Bo"])
        game.do(turns.hand_to, game["Ogre"], faces=[2])
        assert [game[name].sheet.hp for name in ("Ada", "Bo", "Ogre")] == [30, 30, 25]

    def test_an_aura_follows_a_token_that_the_gm_places(self):
        game = on_map({"Ward": "zone, emanation 10, allies only, gives warded (+3 saves)"})
        use(game, "Ward")
        game.do(editing.place, [game["Bo"]], as_square("B2"), None)
        assert borne_by(game, "Bo") == ["warded"]

    def test_one_who_is_immune_to_an_aura_is_not_told_so_again_and_again(self):
        game = on_map({"Reek": "zone, emanation 60, foes only, gives poisoned"})
        affect(game, "Ogre", "immune poisoned")
        use(game, "Reek")
        end_turns(game, "Ada")
        assert ("immune" in game.told(), borne_by(game, "Ogre")) == (False, ["marked"])

    def test_one_that_cannot_be_rolled_says_why_and_stops_nothing(self):
        game = party({"Fumes": "zone (on starting a turn), cube 10, range 30, save, 1d6 poison"})
        use(game, "Fumes", "Bo")
        end_turns(game, "Ada", faces=[1])
        assert ("needs a DC" in game.told(), game.up) == (True, {"Bo": 1})

    def test_an_aura_with_no_moment_gives_its_condition_while_one_is_inside(self):
        game = on_map({"Ward": "zone, emanation 10, allies only, gives warded (+3 saves)"}, Bo="A3")
        use(game, "Ward")
        assert ("warded" in borne_by(game, "Ada"), borne_by(game, "Bo")) == (True, ["warded"])
        move(game, "Ada", "F1")
        assert borne_by(game, "Bo") == []
