"""Hit points, death, and what conditions do later."""

import pytest

from tests.support.mapped_table import MappedTable, floor
from tests.support.scripted_table import ScriptedTable
from turnkeeper_rules.catalog import RULESETS
from turnkeeper_rules.core.combat import attacks, conditions, fights, turns
from turnkeeper_rules.core.interface.values import Attack
from turnkeeper_rules.core.model.state import Orders
from turnkeeper_rules.core.model.table import Controller
from turnkeeper_rules.core.tactics.turn import take_turn
from turnkeeper_rules.games.d20 import rest
from turnkeeper_rules.games.d20.actions import does
from turnkeeper_rules.games.d20.combat import damage, turn_order
from turnkeeper_rules.refusal import Refused

CASTER = "hp 40, ac 12, int 18, level 17, casts int, slots 4/3/3/3/3/2/2/1/1"
TROLL = "action Regeneration: passive, regenerates 10 (stopped by acid or fire, even at 0 HP)"


class Fight:
    """Ada against an ogre. Each d20 shows `d20`, and every other die 2."""

    def __init__(self, ada="", ogre="", hp=60):
        self.d20 = 10
        self.game = ScriptedTable(RULESETS["d20"], lambda sides: self.d20 if sides == 20 else 2)
        self.game.table.controller = Controller.GM
        self.game.join("Ada", f"{CASTER}; {ada}".strip("; "))
        self.game.foe("Ogre", f"hp {hp}, ac 10; {ogre}".strip("; "))
        self.game.begin()

    def __getitem__(self, name):
        return self.game[name]

    def hp(self, name="Ogre"):
        return self[name].sheet.hp

    def use(self, action, *on, by="Ada"):
        game, how = self.game, Attack(weapon=action)
        targets = [game[name] for name in on or ["Ogre"]]
        if game.table.rules.takes_group(game[by], how):
            game.do(attacks.attack_group, game[by], targets, how)
        else:
            game.do(attacks.attack_once, game[by], targets[0], how)

    def hurt(self, amount, name="Ogre"):
        self.game.do(damage.deal, self[name], amount)

    def start(self, name="Ogre"):
        self.game.do(turn_order.before_turn, self[name])

    def end(self, name="Ogre"):
        self.game.do(turn_order.end, self[name])


def doing(text, **others):
    fight = Fight(f"action Deed: {text}", **others)
    fight.use("Deed")
    return fight


def casting(spell, *on, **others):
    fight = Fight(f"spells {spell}", **others)
    fight.use(spell, *on)
    return fight


def test_fire_stops_regeneration_for_one_turn():
    fight = Fight(ogre=TROLL)
    fight.hurt("30 fire")
    fight.start()
    assert fight.hp() == 30
    fight.start()
    assert fight.hp() == 40


def test_a_troll_gets_up_unless_it_is_burnt():
    fight = Fight(ogre=TROLL)
    fight.hurt("500 slashing")
    assert len(turns.sides_standing(fight.game.table)) == 2
    fight.start()
    assert (fight.hp(), fight["Ogre"].has("unconscious")) == (10, False)
    fight.hurt("10 slashing")
    fight.hurt("1 acid")
    assert not fight["Ogre"].has("dead")
    fight.start()
    assert fight["Ogre"].has("dead")


@pytest.mark.parametrize(("blow", "left"), [("5 slashing", 1), ("6 slashing", 0), ("5 radiant", 0)])
def test_undead_fortitude(blow, left):
    fight = Fight(ogre="features Undead Fortitude", hp=5)
    fight.hurt(blow)
    assert fight.hp() == left


def test_staying_up_is_not_spent_on_a_blow_that_is_too_big():
    relentless = "action Relentless: when dropping, stays up (up to 7 damage), 1 per short rest"
    fight = Fight(ogre=relentless, hp=5)
    fight.hurt("8")
    assert (fight.hp(), fight["Ogre"].sheet.used) == (0, {})
    fight = Fight(ogre=relentless, hp=5)
    fight.hurt("7")
    assert fight.hp() == 1
    fight.hurt("1")
    assert fight["Ogre"].has("dead")


def test_a_death_burst_catches_the_killer():
    burst = "action Burst: when it dies, DC 15 dex, 2d6 fire, half, emanation 5"
    assert doing("+5, 9 slashing", ogre=burst, hp=5).hp("Ada") == 36


@pytest.mark.parametrize(("reach", "left"), [("reach 5", 38), ("range 60", 40)])
def test_striking_back(reach, left):
    heated = "action Heat: when hit, always hits, 1d10 fire, if melee, if close"
    assert doing(f"+5, 9 slashing, {reach}", ogre=heated).hp("Ada") == left


def test_absorbing():
    fight = Fight(ogre="features Lightning Absorption")
    fight.hurt("20")
    fight.hurt("7 lightning")
    assert fight.hp() == 47


def test_a_part_of_damage_with_a_condition():
    assert doing("+5, 3 piercing plus 4 fire (if ranged) plus 5 cold (if melee)").hp() == 52


def test_draining_adds_up_until_a_long_rest():
    bite = "action Bite: +5, 2 piercing plus 6 necrotic, drains max HP by necrotic damage"
    fight = Fight(ogre=f"{bite}, regains the necrotic damage")
    fight.hurt("20")
    fight.use("Bite", "Ada", by="Ogre")
    fight.use("Bite", "Ada", by="Ogre")
    assert (fight.hp(), fight.hp("Ada"), fight["Ada"].sheet.max_hp) == (52, 24, 28)
    fight.game.do(rest._rest, fight["Ada"], "long")
    assert (fight.hp("Ada"), fight["Ada"].sheet.max_hp) == (40, 40)


@pytest.mark.parametrize(("dc", "is_stone"), [(14, False), (15, True)])
def test_failing_by_five(dc, is_stone):
    fight = doing(f"DC {dc} con, restrained, failing by 5 [petrified]")
    assert fight["Ogre"].has("petrified") == is_stone


def test_a_second_failure_worsens():
    fight = doing("DC 12 con, restrained, save ends, worsens [petrified]")
    fight.end()
    assert [held.name for held in fight["Ogre"].conditions] == ["petrified"]


def test_a_success_makes_immune():
    fight = doing("DC 9 wis, frightened for 1 minute, immune after a success")
    fight.d20 = 1
    fight.use("Deed")
    assert not fight["Ogre"].has("frightened")


def test_damage_each_turn_ends_with_the_grapple():
    fight = doing("+5, 1 piercing, grappled, escape DC 14, as its turn starts [3d6 acid]")
    fight.start()
    fight.game.do(conditions.lift, fight["Ogre"], "grappled")
    fight.start()
    assert fight.hp() == 53


def test_damage_that_sets_itself_off_does_so_once():
    fight = doing("gives cursed, as it takes damage [1 fire]")
    fight.hurt("5")
    assert fight.hp() == 54


@pytest.mark.parametrize(
    "text",
    [
        "passive, regenerates 10 (stopped by acid or fire, even at 0 HP)",
        "when dropping, stays up (con save, up to 7 damage, not radiant)",
        "DC 13 con, drops to 0 HP, on a success [3d6, also gives marked], immune afterwards",
        "+5, 2d6 fire (if melee unless close), at 0 HP [dies], drains max HP for 1 hour",
        "one or two of [prone] [DC 12 con, blinded, save ends, worsens after 3 [dies]]",
    ],
)
def test_it_reads_back(text):
    assert does.read(str(does.read(text))) == does.read(text)


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("regenerates 5", "passive"),
        ("stays up", "when dropping"),
        ("+5, 1d6, failing by 5 [prone]", "Give a save"),
        ("+5, 1d6, as its turn starts [1d6]", "Give a condition"),
        ("at 0 HP [flies away]", "flies away"),
    ],
)
def test_refusals(text, reason):
    with pytest.raises(Refused, match=reason):
        does.read(text)


def test_a_creature_that_plays_itself_burns_a_fallen_troll():
    fight = Fight("spells Fire Bolt; action Club: +9, 50 bludgeoning", TROLL)
    fight.hurt("60")
    fight.game.do(take_turn, fight["Ada"], Orders())
    fight.start()
    assert fight["Ogre"].has("dead")


def test_a_death_burst_on_a_map_spares_no_ally():
    burst = "action Burst: when it dies, always hits, 4 fire, emanation 5"
    game = MappedTable(floor(8, 8), "d20", lambda sides: 2)
    game.put("Ada", "A1", stats="hp 9, ac 10")
    game.put_foe("Mephit", "C1", stats=f"hp 9, ac 10; {burst}")
    game.put_foe("Rat", "D1", stats="hp 9, ac 10")
    game.start("Ada")
    game.do(damage.deal, game["Mephit"], "9")
    assert (game["Ada"].sheet.hp, game["Rat"].sheet.hp) == (9, 5)


def test_sleep_takes_the_weakest_first_and_no_undead():
    fight = Fight("spells Sleep", hp=6)
    for name, stats in {"Rat": "hp 4", "Wolf": "hp 7", "Bones": "hp 1, type undead"}.items():
        fight.game.foe(name, f"{stats}, ac 10")
    names = "Wolf", "Ogre", "Rat", "Bones"
    fight.use("Sleep", *names)
    assert [name for name in names if fight[name].has("asleep")] == ["Ogre", "Rat"]


def test_the_raised_recover_over_four_long_rests():
    fight = Fight("spells Revivify, Raise Dead")
    fight.game.join("Bo", "hp 9, ac 10")
    with pytest.raises(Refused, match="is alive"):
        fight.use("Revivify", "Bo")
    fight.hurt("99", "Bo")
    fight.use("Revivify", "Bo")
    assert (fight.hp("Bo"), fight["Bo"].has("dead", "unconscious")) == (1, False)
    fight.hurt("99", "Bo")
    fight.game.do(fights.end)
    fight.use("Raise Dead", "Bo")
    penalties = []
    for _ in range(5):
        penalties += [held.effect.attacks for held in fight["Bo"].conditions if held.effect]
        fight.game.do(rest.take, [fight["Bo"]], "long")
    assert penalties == [-4, -3, -2, -1]


def test_aid_lasts_as_long_as_its_condition():
    fight = casting("Aid", "Ada")
    assert (fight.hp("Ada"), fight["Ada"].sheet.max_hp) == (45, 45)
    fight.game.do(conditions.run_out, fight["Ada"])
    assert (fight.hp("Ada"), fight["Ada"].sheet.max_hp) == (40, 40)


def test_death_ward_works_once():
    fight = casting("Death Ward", "Ada")
    fight.hurt("200", "Ada")
    assert fight.hp("Ada") == 1
    fight.hurt("1", "Ada")
    assert fight.hp("Ada") == 0


@pytest.mark.parametrize(
    ("spell", "hp", "left", "has"),
    [
        ("Power Word Kill", 100, 0, {"dead"}),
        ("Power Word Kill", 101, 101, set()),
        ("Power Word Stun", 150, 150, {"stunned"}),
        ("Divine Word", 35, 35, {"blinded", "deafened"}),
        ("Harm", 20, 1, {"drained"}),
        ("Blight", 60, 44, set()),
        ("Prismatic Spray", 60, 40, set()),
        ("Color Spray", 12, 12, {"blinded"}),
        ("Hideous Laughter", 9, 9, {"laughing", "prone"}),
    ],
)
def test_what_a_spell_leaves(spell, hp, left, has):
    fight = casting(spell, hp=hp)
    assert (fight.hp(), {held.name for held in fight["Ogre"].conditions}) == (left, has)


def test_disintegrate_kills_a_troll():
    assert casting("Disintegrate", ogre=TROLL)["Ogre"].has("dead")


@pytest.mark.parametrize(("ac", "left"), [(10, 48), (30, 56)])
def test_acid_arrow(ac, left):
    fight = casting("Acid Arrow", ogre=f"action Hide: passive, gives hard (+{ac - 9} AC)")
    fight.end()
    fight.end()
    assert fight.hp() == left


def test_flesh_to_stone_takes_three_more_failures():
    fight = casting("Flesh to Stone")
    for fight.d20 in (1, 20, 1, 20):
        fight.end()
    assert fight["Ogre"].has("restrained")
    fight.d20 = 1
    fight.end()
    assert fight["Ogre"].has("petrified")
    fight.game.do(conditions.lift, fight["Ada"], "concentrating")
    assert not fight["Ogre"].conditions


def test_phantasmal_killer_hurts_until_a_success():
    fight = casting("Phantasmal Killer")
    for fight.d20 in (1, 20, 1):
        fight.start()
    assert (fight.hp(), fight["Ada"].has("concentrating")) == (52, False)


def test_damage_can_end_laughter():
    fight = casting("Hideous Laughter")
    fight.d20 = 20
    fight.hurt("1")
    assert not fight["Ogre"].has("laughing")


def test_vampiric_touch_heals_by_half():
    fight = Fight("spells Vampiric Touch")
    fight.hurt("10", "Ada")
    fight.use("Vampiric Touch")
    fight.use("Draining Touch")
    assert (fight.hp(), fight.hp("Ada")) == (48, 36)


def test_a_bond_shares_damage_and_hope_heals_fully():
    fight = Fight("spells Warding Bond, Beacon of Hope; action Cure: heals 1d8")
    fight.game.join("Bo", "hp 30, ac 10")
    fight.use("Warding Bond", "Bo")
    fight.hurt("20 fire", "Bo")
    fight.use("Beacon of Hope", "Bo")
    fight.use("Cure", "Bo")
    assert (fight.hp("Bo"), fight.hp("Ada")) == (28, 30)


def test_heroism_renews_temporary_hit_points():
    fight = casting("Heroism", "Ada")
    fight.start("Ada")
    assert fight["Ada"].sheet.temp_hp == 4


def test_the_odds_of_an_attack_that_drains():
    fight = Fight("action Bite: +9, 6 necrotic, drains max HP, regains the damage")
    table = fight.game.table
    odds = table.rules.forecast(table, fight["Ada"], fight["Ogre"], Attack(weapon="Bite"))
    assert float(odds.harm["HP"]) == pytest.approx(6 * 0.95)
