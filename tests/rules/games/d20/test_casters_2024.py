"""The casters, species and backgrounds of the SRD 5.2."""

import pytest

from tests.support.scripted_table import ScriptedTable
from turnkeeper_rules.core.combat import turns
from turnkeeper_rules.core.interface.values import Check
from turnkeeper_rules.core.model.table import Controller
from turnkeeper_rules.games.d20 import rest
from turnkeeper_rules.games.d20.characters import building
from turnkeeper_rules.games.d20.combat import checks
from turnkeeper_rules.games.d20.effects import reactions
from turnkeeper_rules.games.d20.stats import CLASS
from turnkeeper_rules.refusal import Refused

from .test_casters import BO, OGRE, RULES, Dice, cast, left, lost, use


def party(ada, foe=OGRE, auto=()):
    game = ScriptedTable(RULES, Dice(), style="2024")
    game.table.controller = Controller.GM
    add = game.join if foe else game.create
    add("Ada", ada)
    add("Bo", BO)
    for name in auto:
        game.do(reactions.set_answer, game["Ada"], name, "auto")
    if foe:
        game.foe("Ogre", foe)
        game.foe("Orc", OGRE)
        game.begin()
        game.do(turns.hand_to, game["Ada"])
    return game


def derived(**given):
    return building.derive({CLASS: "cleric 5", "edition": "2024", **given}).stats


def test_a_class_alone_gets_a_fitting_background():
    stats = derived()
    assert (stats["background"], stats["wis"]) == ("Acolyte", 15 + 2 + 2)
    assert "Magic Initiate Cleric" in stats["features"]


def test_a_named_background_wins():
    stats = derived(background="Soldier")
    assert (stats["background"], stats["wis"], stats["con"]) == ("Soldier", 17, 16)
    assert "Magic Initiate" not in stats["features"]


@pytest.mark.parametrize("given", [{"edition": ""}, {"without": "defaults"}])
def test_no_background_is_assumed_in_2014_or_without_defaults(given):
    assert "background" not in derived(**given)


def test_wild_shape_keeps_hit_points_and_adds_temporary_ones():
    game = party("druid 4")
    hp = game["Ada"].sheet.hp
    use(game, "Wild Shape")
    assert (game["Ada"].sheet.hp, game["Ada"].sheet.temp_hp) == (hp, 4)
    use(game, "Club", "Ada", by="Ogre", faces=[19, 5, 5])
    assert game["Ada"].sheet.true_form
    use(game, "Revert")
    assert (game["Ada"].sheet.hp, left(game, "Wild Shape")) == (hp - 6, 1)


def test_a_short_rest_gives_back_one_channel_divinity():
    game = party("cleric 6", foe=None)
    for _ in range(2):
        use(game, "Divine Spark (heal)", "Bo")
    game.do(rest.take, [game["Ada"]], "short")
    assert (game["Bo"].sheet.hp, left(game, "Channel Divinity")) == (10 + 2 * (2 + 4), 2)


def test_searing_does_not_end_the_turning():
    game = party("cleric 5", f"type undead, {OGRE}")
    use(game, "Turn Undead", "Ogre")
    assert lost(game) == 4 * 2
    assert game["Ogre"].has("turned")
    use(game, "Sword", "Ogre", by="Bo")
    assert not game["Ogre"].conditions


def test_divine_intervention_casts_without_a_slot():
    game = party("cleric 10")
    use(game, "Divine Intervention")
    cast(game, "Flame Strike", "Ogre")
    assert lost(game)
    assert (left(game, "Slots 5"), left(game, "Interventions")) == (2, 0)


def test_potent_spellcasting_is_for_the_class_cantrips():
    game = party("cleric 7, wis 18, spells Fire Bolt")
    cast(game, "Sacred Flame", "Ogre")
    cast(game, "Fire Bolt", "Orc")
    assert (lost(game), lost(game, "Orc")) == (4 + 4, 4)


@pytest.mark.parametrize(("is_unleashed", "damage"), [(False, 3), (True, 6)])
def test_innate_sorcery_raises_the_dc(is_unleashed, damage):
    game = party("sorcerer 1, cha 16")
    if is_unleashed:
        use(game, "Innate Sorcery")
    cast(game, "Burning Hands", "Ogre", faces=[2, 2, 2, 13])
    assert lost(game) == damage


def test_twinning_needs_a_spell_that_gains_targets():
    game = party("sorcerer 5, features Twinned Spell")
    cast(game, "Hold Person", "Ogre", "Orc", meta="Twinned")
    assert [game[name].has("paralyzed") for name in ("Ogre", "Orc")] == [True, True]
    assert left(game, "Sorcery Points") == 4
    with pytest.raises(Refused, match="does nothing for Fire Bolt"):
        cast(game, "Fire Bolt", "Ogre", meta="Twinned")


def test_a_potent_cantrip_deals_half_on_a_miss():
    game = party("wizard 3")
    cast(game, "Fire Bolt", "Ogre", faces=[2, 8])
    assert lost(game) == 4


def test_any_slot_buys_one_inspiration():
    game = party("bard 5, cha 16", foe=None)
    for _ in range(2):
        use(game, "Bardic Inspiration", "Bo")
    use(game, "Font of Inspiration", amount=3)
    assert (left(game, "Bardic Inspiration"), left(game, "Slots 3")) == (2, 1)


@pytest.mark.parametrize(("ability", "total"), [("athletics", 11), ("str", 10)])
def test_jack_of_all_trades_is_for_skills(ability, total):
    game = party("bard 2, str 10", foe=None)
    assert game.do(checks.check, game["Ada"], Check(ability=ability)).total == total


@pytest.mark.parametrize(("condition", "is_borne"), [("frightened", False), ("prone", True)])
def test_countercharm_rerolls_with_advantage(condition, is_borne):
    game = party("bard 7", f"hp 9, ac 9; action Roar: DC 15 wis, {condition}")
    use(game, "Roar", "Ada", by="Ogre", faces=[2] if is_borne else [2, 3, 19])
    assert game["Ada"].has(condition) == is_borne


def test_eldritch_smite_spends_a_pact_slot():
    game = party("warlock 5, cha 18, features Pact of the Blade", auto=["Eldritch Smite"])
    use(game, "Pact of the Blade", "Ogre")
    assert (lost(game), left(game, "Pact Slots 3")) == (2 + 4 + 4 * 2, 1)
    assert game["Ogre"].has("prone")


@pytest.mark.parametrize(("face", "damage"), [(2, 16), (20, 0)])
def test_hurl_through_hell_allows_a_save(face, damage):
    game = party("warlock 14, cha 20, features Pact of the Blade", auto=["Hurl Through Hell"])
    for name in ("Eldritch Smite", "Lifedrinker"):
        game.do(reactions.set_answer, game["Ada"], name, "never")
    use(game, "Pact of the Blade", "Ogre", faces=[10, *[2] * 9, face])
    assert (lost(game), game["Ogre"].has("banished")) == (7 + damage, bool(damage))


def test_a_human_is_inspired_by_a_long_rest():
    game = party("wizard 1, human", foe=None)
    game.do(rest.take, [game["Ada"]], "short")
    assert not game["Ada"].conditions
    game.do(rest.take, [game["Ada"]], "long")
    assert game["Ada"].has("heroic inspiration")


def test_a_breath_has_a_use_for_each_point_of_proficiency():
    game = party("wizard 5, dragonborn")
    use(game, "Red Dragon Breath (line)", "Ogre")
    assert (lost(game), left(game, "Breaths")) == (4, 2)


@pytest.mark.parametrize(("size", "falls"), [("large", True), ("huge", False)])
def test_a_goliath_topples_what_is_not_too_big(size, falls):
    game = party("wizard 1, goliath, features Hill's Tumble", f"size {size}, {OGRE}")
    game.do(reactions.set_answer, game["Ada"], "Hill's Tumble", "auto")
    cast(game, "Fire Bolt", "Ogre")
    assert game["Ogre"].has("prone") == falls


def test_lands_aid_harms_and_then_heals_once():
    game = party("druid 3")
    use(game, "Land's Aid", "Ogre")
    use(game, "Flowers", "Bo")
    assert (lost(game), game["Bo"].sheet.hp, left(game, "Wild Shape")) == (4, 14, 1)
    assert not game["Ada"].conditions
