"""The features of bards, clerics, druids, sorcerers, warlocks and wizards, against the SRD."""

import pytest

from tests.support.mapped_table import MappedTable
from tests.support.scripted_table import ScriptedTable
from turnkeeper_rules.catalog import RULESETS
from turnkeeper_rules.core.combat import attacks, turns
from turnkeeper_rules.core.interface.values import Attack, Check
from turnkeeper_rules.core.model.state import Orders
from turnkeeper_rules.core.model.table import Controller
from turnkeeper_rules.core.tactics.turn import take_turn
from turnkeeper_rules.games.d20 import rest
from turnkeeper_rules.games.d20.actions import casting, choosing, library, metamagic, uses
from turnkeeper_rules.games.d20.characters import hit_dice, spell_limits
from turnkeeper_rules.games.d20.combat import damage, economy
from turnkeeper_rules.games.d20.compendium import monsters, spellbook
from turnkeeper_rules.games.d20.effects import reactions
from turnkeeper_rules.refusal import Refused

RULES = RULESETS["d20"]
OGRE = "hp 200, ac 10; action Club: +5, 2d6 bludgeoning"
BO = "hp 10, max_hp 100, ac 14; action Sword: +0, 1d8 slashing"


class Dice:
    """Gives any faces that are queued, and then 10 on a d20 and 2 on the others."""

    def __init__(self):
        self.faces = []

    def __call__(self, sides):
        return self.faces.pop(0) if self.faces else 10 if sides == 20 else 2


def party(ada, foe=OGRE):
    game = ScriptedTable(RULES, Dice())
    game.table.controller = Controller.GM
    add = game.join if foe else game.create
    add("Ada", ada)
    add("Bo", BO)
    if foe:
        game.foe("Ogre", foe)
        game.foe("Orc", OGRE)
        game.begin()
        game.do(turns.hand_to, game["Ada"])
    return game


def use(game, name, *targets, by="Ada", amount=None, faces=()):
    how, aimed = Attack(weapon=name, amount=amount), [game[t] for t in targets or [by]]
    if RULES.takes_group(game[by], how):
        game.do(attacks.attack_group, game[by], aimed, how, faces=faces)
    else:
        game.do(attacks.attack_once, game[by], aimed[0], how, faces=faces)
    return game.told()


def cast(game, spell, *targets, level=None, meta=None, faces=()):
    name = casting.meant(game.table, game["Ada"], spell, level)
    if meta:
        game.do(metamagic.ready, game["Ada"], meta, name)
    return use(game, name, *targets, faces=faces)


def lost(game, name="Ogre"):
    return game[name].sheet.max_hp - game[name].sheet.hp


def left(game, counter):
    return uses.left(game["Ada"], counter)


def spend(game, counter, count):
    game.do(uses.change, game["Ada"], counter, -count)


def always(game, reaction):
    game.do(reactions.set_answer, game["Ada"], reaction, "auto")


def short_rest(game):
    game.do(rest.take, [game["Ada"], game["Bo"]], "short")


# Bard


def test_inspiration_turns_one_miss_and_is_kept_for_one_that_it_can():
    game = party("bard 5, cha 16")
    with pytest.raises(Refused, match="unless itself"):
        use(game, "Bardic Inspiration", "Ada")
    use(game, "Bardic Inspiration", "Bo")
    assert str(uses.limits(game["Ada"])["Bardic Inspiration"]) == "3 per short rest"
    use(game, "Sword", "Ogre", by="Bo", faces=[1])
    assert game["Bo"].has("inspired")
    use(game, "Sword", "Ogre", by="Bo", faces=[2, 8, 5])
    assert lost(game) == 5
    assert not game["Bo"].has("inspired")


def test_inspiration_helps_a_check():
    game = party("bard 1")
    use(game, "Bardic Inspiration", "Bo")
    assert game.do(RULES.check, game["Bo"], Check(ability="str", difficulty=12)).total == 12


def test_cutting_words_turn_a_hit_on_an_ally():
    game = party("bard 3, cha 16")
    always(game, "Cutting Words")
    use(game, "Club", "Bo", by="Ogre", faces=[10, 2])
    assert (game["Bo"].sheet.hp, left(game, "Bardic Inspiration")) == (10, 2)


def test_cutting_words_keep_an_ally_up():
    game = party("bard 3")
    always(game, "Cutting Words (damage)")
    use(game, "Club", "Bo", by="Ogre", faces=[19, 5, 6, 2])
    assert game["Bo"].sheet.hp == 1


def test_a_jack_of_all_trades_adds_half_only_without_proficiency():
    game = party("bard 9, str 10, cha 10, proficient athletics", foe=None)
    totals = [game.do(RULES.check, game["Ada"], Check(ability=a)).total for a in ("str", "athl")]
    assert totals == [12, 14]


def test_a_song_of_rest_adds_to_the_first_hit_die():
    game = party("bard 2", foe=None)
    game.create("Bo", "fighter 5, con 10, hp 1, max_hp 40")
    short_rest(game)
    game.do(hit_dice.spend, game["Bo"], faces=[3, 6])
    game.do(hit_dice.spend, game["Bo"], faces=[3])
    assert (game["Bo"].sheet.hp, game["Bo"].conditions) == (13, ())


def test_countercharm_covers_allies():
    game = party("bard 6", foe=f"{OGRE}; action Roar: DC 15 wis, frightened for 1 minute")
    use(game, "Countercharm", "Bo")
    use(game, "Roar", "Bo", by="Ogre", faces=[3, 18])
    assert not game["Bo"].has("frightened")


# Cleric


@pytest.mark.parametrize(("level", "healed", "own"), [(1, 8, 0), (6, 8, 3), (17, 14, 3)])
def test_a_life_cleric_heals_more(level, healed, own):
    game = party(f"cleric {level}, wis 16, hp 5, max_hp 50")
    cast(game, "Cure Wounds", "Bo")
    assert (game["Bo"].sheet.hp, game["Ada"].sheet.hp) == (10 + healed, 5 + own)


@pytest.mark.parametrize(
    ("level", "cr", "state"), [(4, "1/2", "turned"), (5, "1/2", "dead"), (5, "1", "turned")]
)
def test_undead_are_turned_or_destroyed(level, cr, state):
    game = party(f"cleric {level}", foe=f"type undead, cr {cr}, {OGRE}")
    use(game, "Turn Undead", "Ogre", "Orc")
    assert game["Ogre"].has(state)
    assert not game["Orc"].conditions
    assert left(game, "Channel Divinity") == 0


@pytest.mark.parametrize(("level", "hp"), [(2, 20), (10, 50)])
def test_preserve_life_stops_at_half(level, hp):
    game = party(f"cleric {level}")
    use(game, "Preserve Life", "Bo")
    assert game["Bo"].sheet.hp == hp


@pytest.mark.parametrize(("face", "hp"), [(10, 100), (11, 10)])
def test_a_deity_answers_a_roll_up_to_the_clerics_level(face, hp):
    game = party("cleric 10")
    use(game, "Divine Intervention", "Bo", faces=[face])
    assert game["Bo"].sheet.hp == hp


# Druid


@pytest.mark.parametrize(
    ("level", "beast"), [(2, "Black Bear"), (2, "Giant Frog"), (4, "Owl"), (8, "Polar Bear")]
)
def test_wild_shape_has_limits(level, beast):
    with pytest.raises(Refused, match=f"and not {beast}"):
        use(party(f"druid {level}"), f"Wild Shape ({beast})")


def test_a_druid_in_a_shape_bites_casts_nothing_and_can_revert():
    game = party("druid 4")
    own = game["Ada"].sheet.hp
    use(game, "Wild Shape (Crocodile)")
    assert (game["Ada"].sheet.hp, choosing.default_name(game["Ada"])) == (19, "Bite")
    with pytest.raises(Refused, match="cannot cast"):
        cast(game, "Healing Word", "Bo")
    use(game, "Revert")
    assert (game["Ada"].sheet.hp, left(game, "Wild Shape")) == (own, 1)


def test_a_moonbeam_outlasts_a_change_of_shape():
    game = party("druid 4")
    cast(game, "Moonbeam", "Ogre")
    use(game, "Wild Shape")
    for _ in range(4):
        game.done()
    assert lost(game)


def test_an_archdruid_casts_in_any_number_of_shapes():
    game = party("druid 20")
    for _ in range(3):
        use(game, "Wild Shape (Giant Eagle)")
    cast(game, "Healing Word", "Bo")
    assert game["Bo"].sheet.hp > 10


def test_a_beast_must_save_to_attack_a_great_druid():
    game = party("druid 14", foe=f"type beast, {OGRE}")
    assert "shies away" in use(game, "Club", "Ada", by="Ogre", faces=[5])
    assert "shies away" not in use(game, "Club", "Ada", by="Orc")


def test_rough_ground_does_not_slow_a_strider():
    game = MappedTable("." + ":" * 8, "d20")
    game.put("Ada", "A1", stats="hp 9, ac 10; action Stride: passive, strides over rough ground")
    game.put_foe("Orc", "I1")
    game.start("Ada")
    game.move("Ada", "E1")
    assert turns.feet_moved(game.table, game["Ada"]) == 20


# Sorcerer


def sorcerer(*ways, level=5):
    return party(f"sorcerer {level}, cha 16; features {', '.join(f'{w} Spell' for w in ways)}")


def test_a_quickened_spell_leaves_the_action():
    game = sorcerer("Quickened")
    cast(game, "Fireball", "Ogre", meta="quick")
    assert (economy.left(game.table, game["Ada"], "action"), left(game, "Sorcery Points")) == (1, 3)
    assert not game["Ada"].conditions


def test_a_twinned_spell_has_two_targets_if_it_had_only_one():
    game = sorcerer("Twinned", "Quickened")
    cast(game, "Fire Bolt", "Ogre", "Orc", meta="twin")
    assert (lost(game), lost(game, "Orc"), left(game, "Sorcery Points")) == (4, 4, 4)
    for spell, meta in (
        ("Fireball", "twin"),
        ("Magic Missile", "twin"),
        ("Fire Bolt", "twin, quick"),
    ):
        with pytest.raises(Refused, match="does nothing for"):
            cast(game, spell, "Ogre", meta=meta)


def test_metamagic_needs_its_points():
    game = sorcerer("Heightened")
    spend(game, "Sorcery Points", 3)
    with pytest.raises(Refused, match="2 Sorcery Points left"):
        cast(game, "Fireball", "Ogre", meta="height")


def test_a_spell_can_be_heightened_and_empowered():
    game = sorcerer("Heightened", "Empowered")
    cast(game, "Burning Hands", "Ogre", meta="height, empow", faces=[1, 4, 3, 6, 5, 20, 2])
    assert (lost(game), left(game, "Sorcery Points")) == (15, 1)


def test_a_careful_spell_halves_the_damage_to_an_ally():
    game = sorcerer("Careful")
    cast(game, "Burning Hands", "Ogre", "Bo", meta="careful")
    assert (lost(game), game["Bo"].sheet.hp) == (6, 7)


def test_a_subtle_spell_cannot_be_countered():
    game = party("sorcerer 5; features Subtle Spell", f"{OGRE}; spells Counterspell (at will)")
    assert "countered" not in cast(game, "Fireball", "Ogre", meta="subtle")
    assert "countered" in cast(game, "Fireball", "Ogre")


def test_a_spell_can_go_further_or_last_longer():
    game = party("sorcerer 5; features Distant Spell, Extended Spell; spells Blur")
    cast(game, "Blur", meta="extended")
    assert min(held.rounds for held in game["Ada"].conditions) >= 20
    use(game, "Distant Spell")
    assert library.find(game["Ada"], "Fire Bolt").action.farthest == 240


def test_points_and_slots_are_traded():
    game = sorcerer("Subtle")
    with pytest.raises(Refused, match="has spent no slot"):
        use(game, "Font of Magic (create slot)")
    spend(game, "Slots 3", 2)
    use(game, "Font of Magic (create slot)", amount=3)
    with pytest.raises(Refused, match="costs 5 Sorcery Points, and Ada has 0"):
        use(game, "Font of Magic (create slot)")
    use(game, "Font of Magic (convert slot)", amount=2)
    assert (library.slots_left(game["Ada"]), left(game, "Sorcery Points")) == (
        {1: 4, 2: 2, 3: 1},
        2,
    )


@pytest.mark.parametrize(("level", "dealt"), [(5, 12), (6, 15)])
def test_an_affinity_adds_to_one_ray(level, dealt):
    game = sorcerer("Subtle", level=level)
    cast(game, "Scorching Ray", "Ogre")
    assert lost(game) == dealt


def test_an_affinity_gives_resistance_with_a_spell_of_its_type():
    game = sorcerer("Subtle", level=6)
    cast(game, "Fire Bolt", "Ogre", meta="red dragon")
    game.do(damage.deal, game["Ada"], "10 fire")
    assert (lost(game, "Ada"), left(game, "Sorcery Points")) == (5, 5)


def test_a_short_rest_gives_a_great_sorcerer_four_points():
    game = party("sorcerer 20", foe=None)
    spend(game, "Sorcery Points", 10)
    short_rest(game)
    assert left(game, "Sorcery Points") == 14


def test_tactics_use_metamagic():
    game = sorcerer("Quickened", "Twinned")
    game.do(take_turn, game["Ada"], Orders(spend=True))
    assert left(game, "Sorcery Points") == 3
    assert "Fire Bolt" in game.told()


# Warlock


def test_pact_slots_work_beside_others_and_come_back_sooner():
    game = party("warlock 3, cleric 3", foe=None)
    assert library.slots_left(game["Ada"]) == {1: 4, 2: 4}
    for _ in range(3):
        cast(game, "Cure Wounds", "Bo", level=2)
    assert (left(game, "Pact Slots 2"), left(game, "Slots 2")) == (0, 1)
    short_rest(game)
    assert library.slots_left(game["Ada"]) == {1: 4, 2: 3}


def test_a_warlock_casts_at_the_level_of_its_slots_also_under_tactics():
    game = party("warlock 9, cha 16; spells Burning Hands")
    cast(game, "Burning Hands", "Ogre")
    assert (lost(game), left(game, "Pact Slots 5")) == (14, 1)
    ploy = next(
        p for p in RULES.tactics.ploys(game.table, game["Ada"]) if p.name == "Burning Hands"
    )
    for _ in range(4):
        game.done()
    assert RULES.tactics.can_use(game.table, game["Ada"], ploy)


def test_invocations_change_each_beam_and_the_odds():
    game = party("warlock 5, cha 16")
    odds = RULES.forecast(game.table, game["Ada"], game["Ogre"], Attack(weapon="Eldritch Blast"))
    assert float(odds.harm["HP"]) == pytest.approx(2 * (0.85 * 8.5 + 0.05 * 5.5))
    assert cast(game, "Eldritch Blast", "Ogre").count("pushed 10 ft") == 2
    assert lost(game) == 10


def test_an_invocation_can_take_both_a_slot_and_its_one_use():
    game = party("warlock 5; features Mire the Mind")
    cast(game, "Slow", "Ogre")
    assert left(game, "Pact Slots 3") == 1
    with pytest.raises(Refused, match="no Slow left"):
        cast(game, "Slow", "Ogre")


def test_felling_a_foe_gives_temporary_hit_points():
    game = party("warlock 3, cha 16", foe="hp 1, ac 10")
    cast(game, "Eldritch Blast", "Orc")
    assert not game["Ada"].sheet.temp_hp
    cast(game, "Eldritch Blast", "Ogre")
    assert game["Ada"].sheet.temp_hp == 6


def test_a_pact_blade_strikes_twice_and_drinks():
    game = party("warlock 12, cha 18, dex 14; features Pact of the Blade")
    use(game, "Thirsting Blade", "Ogre")
    assert lost(game) == 2 * (2 + 2 + 4)


def test_a_foe_is_hurled_through_hell():
    game = party("warlock 14, cha 10")
    always(game, "Hurl Through Hell")
    cast(game, "Eldritch Blast", "Ogre")
    assert game["Ogre"].has("banished")
    assert lost(game) == 20 + 2


# Wizard


def test_arcane_recovery_gives_half_the_level_in_slots_once():
    game = party("wizard 5", foe=None)
    spend(game, "Slots 2", 2)
    spend(game, "Slots 1", 3)
    use(game, "Arcane Recovery")
    assert library.slots_left(game["Ada"]) == {1: 2, 2: 2, 3: 2}
    with pytest.raises(Refused, match="no Arcane Recovery left"):
        use(game, "Arcane Recovery")


def test_an_evoker_spares_allies_and_adds_its_intelligence():
    game = party("wizard 10, int 18")
    cast(game, "Fireball", "Ogre", "Bo")
    assert (lost(game), game["Bo"].sheet.hp) == (20, 10)


def test_a_potent_cantrip_deals_half_on_a_save():
    game = party("wizard 6; spells Acid Splash")
    cast(game, "Acid Splash", "Ogre", faces=[3, 3, 20])
    assert lost(game) == 3


def test_overchanneling_hurts_from_the_second_time():
    game = party("wizard 14, int 20")
    cast(game, "Fireball", "Ogre", meta="overch")
    assert (lost(game), lost(game, "Ada")) == (53, 0)
    cast(game, "Fireball", "Ogre", meta="overch")
    assert lost(game, "Ada") == 6 * 2


def test_mastered_and_signature_spells_need_no_slot_at_first():
    game = party("wizard 20")
    before = library.slots_left(game["Ada"])
    always(game, "Shield")
    assert "Shield" in use(game, "Club", "Ada", by="Ogre", faces=[8])
    cast(game, "Fireball", "Ogre")
    assert library.slots_left(game["Ada"]) == before
    cast(game, "Fireball", "Ogre")
    assert left(game, "Slots 3") == 2


# Beyond the class


@pytest.mark.parametrize(
    "name", ["bard", "cleric", "druid", "paladin", "ranger", "sorcerer", "warlock", "wizard"]
)
@pytest.mark.parametrize("level", [2, 20])
def test_default_spells_are_within_the_class(name, level):
    ada = party(f"{name} {level}", foe=None)["Ada"]
    assert library.spells(ada)
    assert not [*spell_limits.excesses(ada)]


@pytest.mark.parametrize(
    ("ada", "added", "said"),
    [
        ("wizard 5", "Cure Wounds", "Cure Wounds, not on its class's list"),
        ("wizard 3", "Fireball", "Fireball, of a higher level"),
        (
            "sorcerer 1",
            "Sleep, Jump, Fog Cloud",
            "beyond the 2 spells that a level-1 sorcerer knows",
        ),
        ("bard 1", "Light, Mending, Message", "beyond the 2 cantrips"),
        (
            "cleric 1, wis 12",
            "Bane, Command, Sanctuary",
            "3 spells prepared, and a level-1 cleric prepares 2",
        ),
    ],
)
def test_spells_beyond_the_class_are_told(ada, added, said):
    game = party(ada, foe=None)
    game.do(spellbook.add, game["Ada"], added, {})
    [told] = spell_limits.excesses(game["Ada"])
    assert said in told


# Monsters that change shape


def shapechanger(name):
    game = party("hp 10, ac 10")
    game.do(
        RULES.set_stats, game["Ogre"], {**monsters.stats_of(name, ""), "max_hp": 300, "hp": 100}
    )
    use(game, "Change Shape (Brown Bear)", by="Ogre")
    return game


def test_a_dragon_keeps_its_hit_points_in_another_shape():
    game = shapechanger("Ancient Gold Dragon")
    assert (game["Ogre"].sheet.hp, game["Ogre"].sheet.ac) == (100, 11)
    assert uses.left(game["Ogre"], "Legendary Resistance") == 3
    game.do(damage.deal, game["Ogre"], "60")
    use(game, "Revert", by="Ogre")
    assert (game["Ogre"].sheet.hp, game["Ogre"].sheet.ac) == (40, 22)


def test_a_deva_keeps_its_defences_and_dies_in_its_own_shape():
    game = shapechanger("Deva")
    game.do(damage.deal, game["Ogre"], "20 radiant")
    assert game["Ogre"].sheet.hp == 90
    game.do(damage.deal, game["Ogre"], "90")
    assert game["Ogre"].has("dead")
    assert game["Ogre"].sheet.ac == 17


def test_a_given_spell_dc_is_that_of_the_class_features_too():
    ada = party("cleric 5, wis 16, spell dc 18")["Ada"]
    [turning] = (text for name, text in library.of(ada).texts.items() if "Turn Undead" in name)
    assert "DC 18 wis" in turning
