"""The compendium's harder monsters, by the outcomes of their traits."""

import pytest

from tests.support.scripted_table import ScriptedTable
from turnkeeper_rules.catalog import RULESETS
from turnkeeper_rules.core.combat import attacks, conditions, turns
from turnkeeper_rules.core.interface.values import Attack, Heal
from turnkeeper_rules.core.model.frozen import replace
from turnkeeper_rules.core.model.state import Condition, Orders
from turnkeeper_rules.core.model.table import Controller
from turnkeeper_rules.core.tactics import turn
from turnkeeper_rules.games.d20.combat import economy, healing
from turnkeeper_rules.games.d20.compendium import monsters
from turnkeeper_rules.games.d20.reading.stat_list import STATS
from turnkeeper_rules.refusal import Refused

HERO = "hp 200, ac 10, str 20; action Club: +9, 8 force; action Turn: DC 30 wis, gives turned"


def fight(monster, *allies, face=10, more=""):
    """Every d20 shows `face`, and every other die 2."""
    game = ScriptedTable(RULESETS["d20"], lambda sides: face if sides == 20 else 2)
    game.table.controller = Controller.GM
    for name in ("Ada", "Bo", "Cy"):
        game.join(name, f"{HERO}; {more}")
    game.foe("It", STATS.write(monsters.stats_of(monster, "")))
    for ally in allies:
        game.foe(ally, STATS.write(monsters.stats_of(ally, "")))
    game.begin()
    return game


def use(game, name, on="Ada", by="It"):
    if not turns.is_up(game.table, game[by]):
        game.do(turns.hand_to, game[by])
    how = Attack(weapon=name)
    if game.table.rules.takes_group(game[by], how):
        game.do(attacks.attack_group, game[by], [game[on]], how)
    else:
        game.do(attacks.attack_once, game[by], game[on], how)
    return game.told()


def give(game, name, condition):
    game.do(conditions.give, game[name], Condition(condition))


def lost(game, name="Ada"):
    return game[name].sheet.max_hp - game[name].sheet.hp


def test_full_jaws_bite_nobody_else():
    game = fight("Crocodile")
    use(game, "Bite")
    with pytest.raises(Refused, match="unless holding another"):
        use(game, "Bite", "Bo")


@pytest.mark.parametrize("style", ["smart", None])
def test_the_bot_bites_whom_it_holds(style):
    game = fight("Crocodile")
    give(game, "Ada", "prone")
    use(game, "Bite", "Cy")
    game.done()
    game.do(turns.hand_to, game["It"])
    orders = Orders(style=style) if style else Orders()
    game.do(turn.take_turn, game["It"], turn.with_defaults(game["It"], orders))
    assert [lost(game, name) for name in ("Ada", "Bo", "Cy")] == [0, 0, 8]


def test_two_claws_hold_two():
    game = fight("Giant Crab")
    for name in ("Ada", "Bo", "Cy"):
        use(game, "Claw", name)
    assert [game[name].has("grappled") for name in ("Ada", "Bo", "Cy")] == [True, True, False]


@pytest.mark.parametrize(("condition", "damage"), [("deafened", 8), ("poisoned", 4)])
def test_disadvantage_bars_a_sneak_attack(condition, damage):
    game = fight("Spy", "Rat")
    give(game, "It", condition)
    use(game, "Shortsword")
    assert lost(game) == damage


@pytest.mark.parametrize(("cover", "helps"), [("darkened", True), ("obscured", False)])
def test_a_devil_sees_in_darkness_but_not_in_fog(cover, helps):
    game = fight("Lemure")
    give(game, "It", cover)
    give(game, "Ada", cover)
    assert game.table.rules.sees(game["It"], game["Ada"]) == helps
    assert ("[10, 10]" in use(game, "Fist")) == helps


def test_a_tail_cannot_miss_whom_it_holds():
    game = fight("Salamander")
    use(game, "Tail")
    game.do(conditions.give, game["It"], Condition("poisoned"))
    assert "coiling" in use(game, "Tail")
    assert "coiling" not in use(game, "Spear")


def test_a_balors_critical_hit_rolls_three_times():
    game = fight("Balor", face=20)
    before = lost(game)
    use(game, "Longsword")
    assert lost(game) - before == 3 * 6 * 2 + 8


@pytest.mark.parametrize("monster", ["Cloaker", "Darkmantle"])
@pytest.mark.parametrize("condition", ["prone", "deafened"])
def test_advantage_lets_it_cover_the_head(monster, condition):
    game = fight(monster)
    give(game, "Ada", condition)
    use(game, "Bite" if monster == "Cloaker" else "Crush")
    assert game["Ada"].has("blinded") == (condition == "prone")


def test_a_rug_shares_damage_with_whom_it_holds():
    game = fight("Rug of Smothering")
    use(game, "Club", "It", "Bo")
    use(game, "Smother")
    game.do(turns.hand_to, game["Bo"])
    before = lost(game)
    use(game, "Club", "It", "Bo")
    assert (lost(game, "It"), lost(game) - before) == (12, 4)


def test_a_leap_is_met_with_the_better_save():
    assert "Strength save" in use(fight("Bulette"), "Deadly Leap")


@pytest.mark.parametrize("ally", ["Ghast", "Rat"])
def test_a_ghast_emboldens_ghouls(ally):
    assert ("advantage" in use(fight("Ghoul", ally), "Turn", "It", "Ada")) == (ally == "Ghast")


def test_only_the_repeated_save_against_a_scare_is_hindered():
    game = fight("Quasit", face=5)
    assert "disadvantage" not in use(game, "Scare")
    game.do(turns.hand_to, game["Ada"])
    game.done()
    assert "disadvantage" in game.told()


@pytest.mark.parametrize("monster", ["Flying Sword", "Ogre"])
@pytest.mark.parametrize(
    ("spell", "condition"), [("Dispel Magic", "unconscious"), ("Antimagic Field", "incapacitated")]
)
def test_antimagic_stops_only_what_is_animated(monster, spell, condition):
    game = fight(monster, face=2, more=f"int 18, level 17, slots 1/1/1/1/1/1/1/1; spells {spell}")
    use(game, spell, "It", "Ada")
    assert game["It"].has(condition) == (monster == "Flying Sword")


@pytest.mark.parametrize("feature", ["Fey Ancestry", "Brave"])
def test_a_ghoul_wounds_an_elf_but_does_not_paralyze_one(feature):
    game = fight("Ghoul", face=7, more=f"features {feature}")
    use(game, "Claws")
    assert (lost(game), game["Ada"].has("paralyzed")) == (6, feature == "Brave")


def test_a_single_action_leaves_no_bonus_action():
    game = fight("Ogre", more="action Gag: self, gives sick (single action), no action")
    use(game, "Gag", "Ada", "Ada")
    assert economy.left(game.table, game["Ada"], "bonus action") == 1
    use(game, "Club", "It", "Ada")
    assert economy.left(game.table, game["Ada"], "bonus action") == 0


@pytest.mark.parametrize("face", [1, 10])
def test_a_tyrannosaurus_splits_its_attacks(face):
    game = fight("Tyrannosaurus Rex", face=face)
    use(game, "Bite")
    with pytest.raises(Refused, match="singled out"):
        use(game, "Tail")
    assert "attacks Bo with Tail" in use(game, "Tail", "Bo")


def test_the_bot_splits_a_tyrannosauruss_attacks():
    game = fight("Tyrannosaurus Rex")
    game.do(turns.hand_to, game["It"])
    game.do(turn.take_turn, game["It"], turn.with_defaults(game["It"], Orders()))
    assert sorted(lost(game, name) for name in ("Ada", "Bo", "Cy")) == [0, 13, 15]


def test_a_deafened_bat_loses_its_blindsight():
    game = fight("Bat")
    give(game, "Ada", "invisible")
    assert game.table.rules.sees(game["It"], game["Ada"])
    give(game, "It", "deafened")
    assert not game.table.rules.sees(game["It"], game["Ada"])


@pytest.mark.parametrize("monster", ["Iron Golem", "Ogre"])
def test_a_golem_keeps_its_shape(monster):
    game = fight(monster, more="action Hex: becomes Frog, for 1 hour")
    use(game, "Hex", "It", "Ada")
    assert game["It"].has("transformed") == (monster == "Ogre")


def test_a_devils_wound_deepens_with_each_hit():
    game = fight("Horned Devil")
    use(game, "Tail")
    use(game, "Tail")
    before = lost(game)
    game.done()
    while "Ada" not in game.up:
        game.done()
    assert lost(game) - before == 12


@pytest.mark.parametrize(
    ("heal", "wis", "ends"), [(Heal(amount="1"), 10, True), (Heal(), 14, True), (Heal(), 12, False)]
)
def test_healing_or_first_aid_closes_a_wound(heal, wis, ends):
    game = fight("Horned Devil", more=f"wis {wis}")
    use(game, "Tail")
    game.do(healing.heal, game["Bo"], game["Ada"], heal)
    assert game["Ada"].has("wounded") != ends


def test_a_toad_has_room_for_one():
    game = fight("Giant Toad", face=15)
    use(game, "Bite")
    use(game, "Swallow")
    use(game, "Bite", "Bo")
    with pytest.raises(Refused, match="unless it has swallowed"):
        use(game, "Swallow", "Bo")


def test_a_mask_unnerves_one_foe_a_round():
    game = fight("Chain Devil", face=5)
    game.do(turns.hand_to, game["It"])
    frightened = []
    for name in ("Bo", "Cy"):
        game.do(turns.hand_to, game[name])
        frightened.append(game[name].has("frightened"))
    assert frightened == [True, False]


def test_a_rampage_adds_half_its_speed():
    game = fight("Gnoll", face=15)
    game.table.set_sheet(game["Ada"], replace(game["Ada"].sheet, hp=1))
    use(game, "Bite")
    assert game.table.rules.speed(game["It"]) == 45


def test_a_sphinx_casts_as_a_legendary_action():
    game = fight("Androsphinx", face=5)
    game.do(turns.hand_to, game["Bo"])
    how = Attack(weapon="Legendary Command (halt)")
    game.do(attacks.attack_once, game["It"], game["Ada"], how)
    assert game["Ada"].has("commanded")
