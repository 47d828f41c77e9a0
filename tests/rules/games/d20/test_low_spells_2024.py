"""The spells of levels 0 to 3 that work otherwise in the 2024 rules, by their outcomes."""

import pytest

from tests.support.mapped_table import MappedTable, floor
from tests.support.scripted_table import ScriptedTable
from turnkeeper_rules.catalog import RULESETS
from turnkeeper_rules.core.combat import attacks, conditions, turns
from turnkeeper_rules.core.interface.values import Attack, Check
from turnkeeper_rules.core.map.squares import as_square
from turnkeeper_rules.core.model.frozen import replace
from turnkeeper_rules.core.model.state import FOES, PARTY, Condition
from turnkeeper_rules.core.model.table import Controller
from turnkeeper_rules.games.d20.combat import checks, economy

RULES = RULESETS["d20"]
CASTER = "hp 50, ac 10, level 5, str 12, wis 18, casts wis, slots 4/3/2"
"""Its spell DC is 15."""
MACE = "action Mace: +4, 1d6+1 bludgeoning"
ORC = "hp 200, ac 10; action Torch: +9, 10 fire; action Club: +9, 10 bludgeoning"


class Dice:
    """Gives any faces that are queued, and then 10 on a d20 and 2 on the others."""

    def __init__(self):
        self.faces = []

    def __call__(self, sides):
        return self.faces.pop(0) if self.faces else 10 if sides == 20 else 2


def fight(spells, foe=ORC):
    game = ScriptedTable(RULES, Dice(), style="2024")
    game.join("Ada", f"{CASTER}; spells {spells}; {MACE}")
    game.foe("Orc", foe)
    return begun(game)


def begun(game):
    game.table.controller = Controller.GM
    game.begin()
    game.do(turns.hand_to, game["Ada"])
    return game


def use(game, name, on="Orc", by="Ada", faces=()):
    if not turns.is_up(game.table, game[by]):
        game.do(turns.hand_to, game[by])
    how = Attack(weapon=name)
    if RULES.takes_group(game[by], how):
        game.do(attacks.attack_group, game[by], [game[on]], how, faces=faces)
    else:
        game.do(attacks.attack_once, game[by], game[on], how, faces=faces)


def lost(game, name="Orc"):
    return game[name].sheet.max_hp - game[name].sheet.hp


def always(game, name):
    game.table.set_sheet(game["Ada"], replace(game["Ada"].sheet, reactions={name: "auto"}))


def pass_turn(game, name, *faces):
    if not turns.is_up(game.table, game[name]):
        game.do(turns.hand_to, game[name])
    game.do(turns.end_turn, game[name], faces=faces)


@pytest.mark.parametrize(
    ("listed", "save", "damage", "spent"),
    [
        ("Magic Missile", 14, 0, {}),
        ("Magic Missile", 15, 9, {"Slots 1": 1}),
        ("Magic Missile (1/day)", 14, 0, {"Magic Missile": 1}),
    ],
)
def test_a_countered_caster_saves_and_keeps_a_slot_but_no_other_use(listed, save, damage, spent):
    game = fight("Counterspell", f"hp 9, ac 10, slots 2; spells {listed}")
    always(game, "Counterspell")
    use(game, "Magic Missile", "Ada", by="Orc", faces=[save])
    assert (lost(game, "Ada"), game["Orc"].sheet.used) == (damage, spent)
    assert game["Ada"].sheet.used == {"Slots 3": 1}


def test_a_smite_takes_the_bonus_action_so_there_is_one_in_a_turn():
    game = fight("Divine Smite", f"type fiend, {ORC}")
    always(game, "Divine Smite")
    use(game, "Mace"), use(game, "Mace")
    assert (lost(game), game["Ada"].sheet.used) == (3 + 3 * 2 + 3, {"Slots 1": 1})
    assert not economy.left(game.table, game["Ada"], "bonus action")


@pytest.mark.parametrize(
    ("listed", "answer", "dice", "spent"),
    [
        ("Divine Smite (1/day, or a slot)", "yes", 2, "Divine Smite"),
        ("Divine Smite (1/day, or a slot)", "3", 4, "Slots 3"),
        ("Searing Smite", "2", 2, "Slots 2"),
        ("Shining Smite", "3", 3, "Slots 3"),
    ],
)
def test_a_player_picks_what_pays_for_a_smite(monkeypatch, listed, answer, dice, spent):
    game = fight(listed)
    monkeypatch.setattr(type(game.table), "choose", lambda table, question: [answer])
    use(game, "Mace")
    assert (lost(game), game["Ada"].sheet.used) == (3 + 2 * dice, {spent: 1})


@pytest.mark.parametrize(("bonus", "burns_on"), [(0, True), (9, False)])
def test_a_searing_smite_burns_before_each_save(bonus, burns_on):
    game = fight("Searing Smite", f"con {10 + 2 * bonus}, {ORC}")
    always(game, "Searing Smite")
    use(game, "Mace")
    pass_turn(game, "Ada")
    assert (lost(game), game["Orc"].has("seared")) == (3 + 2 + 2, burns_on)


def test_an_ensnaring_strike_holds_and_pricks():
    game = fight("Ensnaring Strike")
    always(game, "Ensnaring Strike")
    use(game, "Mace")
    pass_turn(game, "Ada")
    assert (lost(game), game["Orc"].has("restrained")) == (3 + 2, True)


def test_true_strike_swings_a_weapon_with_the_casting_ability():
    game = fight("True Strike", "hp 200, ac 17")
    use(game, "True Strike")
    assert lost(game) == 2 + 4 + 2
    use(game, "Mace")
    assert (lost(game), game["Ada"].conditions) == (8, ())


@pytest.mark.parametrize(("save", "conditions"), [(14, ["asleep"]), (15, [])])
def test_sleep_takes_two_failed_saves(save, conditions):
    game = fight("Sleep")
    use(game, "Sleep")
    assert game["Orc"].has("incapacitated")
    pass_turn(game, "Ada", save)
    assert [held.name for held in game["Orc"].conditions] == conditions
    use(game, "Mace")
    assert not game["Orc"].has("asleep")


@pytest.mark.parametrize("foe", ["immune exhaustion", "features Trance"])
def test_sleep_passes_over_the_sleepless(foe):
    game = fight("Sleep", f"{ORC}; {foe}")
    use(game, "Sleep")
    assert not game["Orc"].conditions


def test_guidance_helps_every_check_of_one_skill():
    game = fight("Guidance")
    use(game, "Guidance (stealth)", "Ada")
    skills = "stealth", "stealth", "arcana"
    rolled = [checks.check(game.table, game["Ada"], Check(ability=name)).total for name in skills]
    assert rolled == [12, 12, 10]


def test_resistance_softens_one_type_once_in_a_turn():
    game = fight("Resistance")
    use(game, "Resistance (fire)", "Ada")
    totals = []
    for weapon in ("Club", "Torch", "Torch"):
        use(game, weapon, "Ada", by="Orc")
        totals.append(lost(game, "Ada"))
    assert totals == [10, 18, 28]


def test_a_spiritual_weapon_goes_with_concentration():
    game = fight("Spiritual Weapon, Guidance")
    use(game, "Spiritual Weapon (level 3)")
    assert (lost(game), game["Ada"].has("spirit-armed")) == (2 * 2 + 4, True)
    use(game, "Guidance (arcana)", "Ada")
    assert not game["Ada"].has("spirit-armed")


def test_without_a_map_a_spiritual_weapon_does_not_put_its_caster_close():
    game = fight("Spiritual Weapon")
    game.do(conditions.give, game["Orc"], Condition("paralyzed"))
    use(game, "Spiritual Weapon")
    assert lost(game) == 2 + 4


def test_a_sorcerous_burst_adds_a_die_for_an_eight():
    game = fight("Sorcerous Burst")
    use(game, "Sorcerous Burst (cold)", faces=[10, 8, 1, 3])
    assert lost(game) == 12


def test_an_ice_knife_bursts_on_a_miss():
    game = fight("Ice Knife", "hp 200, ac 30")
    use(game, "Ice Knife")
    assert lost(game) == 4


def test_a_hex_adds_to_each_hit():
    game = fight("Hex")
    use(game, "Hex (str)"), use(game, "Mace")
    assert lost(game) == 3 + 2


def test_sleet_breaks_the_concentration_of_one_who_slips():
    game = fight("Sleet Storm", f"{CASTER}; spells Blur")
    use(game, "Blur", by="Orc")
    use(game, "Sleet Storm")
    pass_turn(game, "Ada")
    assert (game["Orc"].has("prone"), game["Orc"].has("blurred")) == (True, False)


def test_a_pack_moves_for_nothing_and_bites_once_in_a_turn():
    game = MappedTable(floor(20, 9), "d20", Dice(), style="2024")
    game.put("Ada", "D4", PARTY, f"{CASTER}; spells Conjure Animals")
    game.put("Orc", "L4", FOES, ORC)
    game.put("Imp", "L5", FOES, ORC)
    use(begun(game), "Conjure Animals", "Ada")
    assert lost(game) == 0
    for square in ("I4", "J4"):
        how = Attack(weapon="Move Conjure Animals", aim=as_square(square))
        game.do(attacks.attack_group, game["Ada"], [], how)
    assert (lost(game), lost(game, "Imp")) == (6, 6)
    assert economy.left(game.table, game["Ada"], "bonus action")
    pass_turn(game, "Orc")
    assert lost(game) == 12


def test_a_steed_grows_with_the_slot():
    game = fight("Find Steed")
    use(game, "Find Steed (fey) (level 3)", "Ada")
    RULES.settle(game.table)
    [steed] = [fighter for fighter in game.table.fighters if fighter.name == "Fey Steed"]
    use(game, "Otherworldly Slam", by=steed.id)
    assert (steed.sheet.hp, steed.sheet.stats["ac"], lost(game)) == (35, 13, 2 + 3)
