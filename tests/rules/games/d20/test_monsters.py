"""The compendium's monsters, a fight's XP, and traits and spells in pasted blocks."""

import json
import random

import pytest

from tests.support.scripted_table import ScriptedTable
from turnkeeper.play.files import bestiary_files
from turnkeeper_rules.catalog import RULESETS
from turnkeeper_rules.core.interface.values import Attack
from turnkeeper_rules.core.model.state import Orders
from turnkeeper_rules.core.model.table import Controller
from turnkeeper_rules.core.tactics import turn
from turnkeeper_rules.games.d20 import display
from turnkeeper_rules.games.d20.actions import library, using
from turnkeeper_rules.games.d20.compendium import monsters
from turnkeeper_rules.games.d20.reading.cells import D20Cells
from turnkeeper_rules.games.d20.reading.stat_list import STATS
from turnkeeper_rules.refusal import Refused

D20 = RULESETS["d20"]
TOP = "Large beast, unaligned\nArmor Class 12\nHit Points 40\nChallenge 5 (1,800 XP)\n"
ACTIONS = """Actions
Horn. Melee Weapon Attack: +6 to hit, reach 5 ft., one target. Hit: 8 (1d8 + 4) piercing damage.
Hoof. Melee Weapon Attack: +6 to hit, reach 5 ft., one target. Hit: 6 (1d4 + 4) bludgeoning damage.
"""


def pasted(trait, action=""):
    stats = STATS.parse(f"{TOP}{trait}\n{ACTIONS}{action}")
    assert STATS.parse(STATS.write(stats)) == stats
    return stats


def test_the_compendium_has_the_srds_entries_and_a_few_more_names():
    animated = {"Animated Chain", "Animated Tree"}
    shapechangers = {"Vampire", "Werebear", "Wereboar", "Wererat", "Weretiger", "Werewolf"}
    assert len(set(monsters.names("")) - animated - shapechangers) == 334
    assert animated | shapechangers <= set(monsters.names(""))


@pytest.mark.parametrize("edition", ["", "2024"])
def test_every_monster_is_read_worded_and_played(edition):
    dice = random.Random(1)
    for name in monsters.names(edition):
        game = ScriptedTable(D20, lambda sides: dice.randint(1, sides), style=edition or "5e")
        game.table.controller = Controller.GM
        written = STATS.write(monsters.stats_of(name, edition))
        assert STATS.parse(written) == monsters.stats_of(name, edition), name
        game.join("Ada", "hp 5000, ac 10, init +40")
        game.foe("It", written)
        assert any(display.sheet_lines(game.table, game["It"]))
        game.begin()
        if "Ada" in game.up:  # An aura may have cost her the turn.
            game.done()
        game.do(turn.take_turn, game["It"], turn.with_defaults(game["It"], Orders(style="smart")))
        assert "It" in game.told(), name


@pytest.mark.parametrize(
    ("levels", "ratings", "said"),
    [
        ([3, 3, 3, 2], ["1", "1/2", "1/2", "1/2"], "500 XP. By the book it is hard, at 1,000"),
        ([1, 1], ["1/4"], "50 XP. By the book it is easy, at 75"),
        ([5] * 6, ["5"], "1,800 XP. By the book it is trivial, at 900"),
        ([1] * 4, ["2", None], "450 XP, leaving out 1 with no cr. By the book it is deadly"),
        ([1, None], ["2"], "450 XP. Give each character a level"),
    ],
)
def test_a_fight_is_rated_by_the_book(levels, ratings, said):
    game = ScriptedTable(D20, lambda sides: 1)
    for number, level in enumerate(levels):
        game.join(f"Hero {number}", f"hp 9, ac 9, level {level or 'none'}")
    for number, rating in enumerate(ratings):
        game.foe(f"Foe {number}", f"hp 9, ac 9, cr {rating or 'none'}")
    assert said in D20.rate_fight(game.table)


@pytest.mark.parametrize(
    ("column", "cell", "stats"),
    [
        ("cr", "0.25", {"cr": "1/4"}),
        ("cr", "boss", {"note CR detail": "boss"}),
        ("type", "swarm of Tiny beasts", {"type": "beast"}),
        ("type", "robot", {"note Type detail": "robot"}),
        ("spells", "fireball (1/day)", {"spells": "Fireball (1/day)"}),
        ("spells", "Zap Everyone", {"note Spells": "Zap Everyone"}),
    ],
)
def test_a_cell_is_a_stat_or_else_a_note(column, cell, stats):
    assert D20Cells({}, ()).read(STATS.find(column), cell).stats == stats


@pytest.mark.parametrize(
    ("trait", "clauses"),
    [
        (
            "Charge. If it runs 30 feet straight at a foe and hits with its horn, the foe takes an "
            "extra 9 (2d8) piercing damage and must succeed on a DC 15 Strength saving throw or "
            "be knocked prone.",
            ["adds 2d8 piercing", "DC 15 str, prone", "if charged 30", "if using horn"],
        ),
        (
            "Regeneration. It regains 7 hit points at the start of its turn, but not after it "
            "takes cold or thunder damage. It dies only if it cannot.",
            ["regenerates 7 (stopped by cold or thunder, even at 0 HP)"],
        ),
        (
            "Relentless (Recharges after a Short or Long Rest). A blow of 12 damage or less "
            "leaves it standing.",
            ["stays up (up to 12 damage)", "1 per short rest"],
        ),
        (
            "Death Burst. As it dies, each creature within 15 feet must succeed on a DC 13 "
            "Dexterity saving throw or take 7 (2d6) cold damage.",
            ["when it dies", "DC 13 dex, 2d6 cold", "emanation 15"],
        ),
    ],
)
def test_a_trait_has_its_blocks_own_numbers(trait, clauses):
    stats, name = pasted(trait), trait.partition(".")[0].partition(" (")[0]
    assert [clause for clause in clauses if clause not in stats[f"action {name}"]] == []
    assert f"note {name}" not in stats


def test_a_trait_without_its_figure_stays_a_note():
    stats = pasted("Regeneration. It mends at the start of its turn if it has at least 1 limb.")
    assert "note Regeneration" in stats
    assert "action Regeneration" not in stats


def test_a_trait_without_numbers_is_a_feature():
    stats = pasted("Pack Tactics. It fights best beside a friend.")
    assert (stats["features"], "note Pack Tactics" in stats) == ("Pack Tactics", False)


def test_spellcasting_as_in_2014():
    stats = pasted(
        "Spellcasting. It is a 5th-level spellcaster. Its spellcasting ability is Wisdom "
        "(spell save DC 14, +7 to hit with spell attacks).\nCantrips (at will): Fire Bolt\n"
        "1st level (4 slots): shield, moss mail\n3rd level (2 slots): fireball"
    )
    figures = {"level": 5, "casts": "wis", "spell dc": 14, "spell attack": 7, "slots": "4/0/2"}
    assert stats.items() >= {**figures, "spells": "Fire Bolt, Shield, Fireball"}.items()
    assert stats["note Unknown spells"] == "moss mail"


def test_a_list_of_spells_can_have_line_breaks_for_its_commas():
    words = (
        "Its spellcasting ability is Wisdom (spell save DC 14\n +7 to hit):\n"
        " Cantrips (at will): light\n fire bolt\n 1st-level (4 slots): shield\n mossy bless"
    )
    trait = {"name": "Spellcasting", "desc": words}
    seer = {"name": "Seer", "armor_class": 12, "hit_points": 9, "special_abilities": [trait]}
    [block] = bestiary_files.read(D20, json.dumps([seer]).encode()).blocks
    assert (block.stats["spells"], block.stats["slots"]) == ("Light, Fire Bolt, Shield", "4")
    assert block.stats["note Unknown spells"] == "mossy bless"


def test_a_row_of_slots_needs_no_colon():
    stats = pasted("Spellcasting. 1st level (4 slots): shield\n2nd level (2 slots) blur, web")
    assert (stats["spells"], stats["slots"]) == ("Shield, Blur, Web", "4/2")


@pytest.mark.parametrize("heading", ["Fireball", "Fireball (3rd-Level; V, S)"])
def test_a_daily_spell_that_is_also_spelled_out_has_one_count(heading):
    stats = pasted(
        "Innate Spellcasting. Its spellcasting ability is Wisdom (spell save DC 14).\n"
        "2/day each: fireball, shield",
        f"{heading}. Each creature in a 20-foot radius must make a DC 14 Dexterity saving throw, "
        "taking 21 (6d6) fire damage on a failed save, or half as much on a successful one.",
    )
    game = ScriptedTable(D20, lambda sides: 1, style="5e")
    game.foe("It", STATS.write(stats))
    own = library.of(game["It"])
    assert (own.limits["Fireball"].most, [*own.counters]) == (2, ["Shield"])
    assert "6d6 fire" in own.texts["Fireball"]


def test_a_trait_follows_up_with_an_attack_and_not_the_legendary_action_that_makes_it():
    stats = pasted(
        "Trampling Charge. If it moves at least 20 feet straight toward a creature and then hits "
        "it with a horn attack on the same turn, that target must succeed on a DC 14 Strength "
        "saving throw or be knocked prone. If the target is prone, it can make one hoof attack "
        "against it as a bonus action.",
        "Legendary Actions\nHoof Attack. It makes one hoof attack.",
    )
    follow_up = "bonus action, +6, 1d4+4 bludgeoning, if target is prone"
    assert stats["action Trampling Charge (follow-up)"] == follow_up


@pytest.mark.parametrize(
    ("words", "routine"),
    [
        ("It makes three horn attacks: two with its horn and one with its hoof.", "2 Horn + Hoof"),
        ("It makes two horn attacks and commands two calves to make horn attacks.", "2 Horn"),
    ],
)
def test_a_multiattack_counts_each_of_its_own_attacks_once(words, routine):
    assert pasted("", f"Multiattack. {words}")["action Multiattack"] == routine


def test_spellcasting_as_in_2024():
    stats = pasted(
        "",
        "Spellcasting. It casts one of these, using Charisma as the spellcasting ability "
        "(spell save DC 15):\nAt Will: Fire Bolt, Shield\n2/Day Each: Fireball (level 4 version)",
    )
    spells = "Fire Bolt, Shield (at will), Fireball (level 4, 2/day)"
    assert stats.items() >= {"casts": "cha", "spell attack": 7, "spells": spells}.items()


@pytest.mark.parametrize(
    ("words", "clause"),
    [("a humanoid", "if humanoid"), ("a creature other than an undead", "unless undead")],
)
def test_a_rider_on_a_type_of_creature(words, clause):
    stats = pasted(
        "",
        f"Sting. Melee Weapon Attack: +4 to hit. Hit: 2 (1d4) piercing damage. If the target is "
        f"{words}, it must succeed on a DC 11 Constitution saving throw or be poisoned.",
    )
    assert stats["action Sting"] == f"+4, 1d4 piercing, DC 11 con, poisoned, {clause}"
    assert "note Sting" not in stats


def test_a_save_that_makes_one_immune():
    stats = pasted(
        "",
        "Frightful Presence. Each creature within 60 feet must succeed on a DC 14 Wisdom saving "
        "throw or become frightened for 1 minute. One that succeeds, or for whom it ends, is "
        "immune to this for 24 hours.",
    )
    assert "immune afterwards" in stats["action Frightful Presence"]


def fight(monster, hero="hp 500, ac 1"):
    game = ScriptedTable(D20, lambda sides: max(1, sides // 2))
    game.join("Ada", f"{hero}, init +40")
    game.foe("It", STATS.write(monsters.stats_of(monster, "")))
    game.begin()
    return game


def use(game, user, name, target):
    game.do(using.use, game[user], [game[target]], Attack(weapon=name))


def test_a_legendary_action_needs_what_its_attack_needs():
    with pytest.raises(Refused, match="Bite can be used only if target is grappled by it"):
        use(fight("Vampire"), "It", "Bite (legendary)", "Ada")


def test_a_multiattack_leaves_out_an_attack_that_is_not_allowed():
    game = fight("Giant Crocodile")
    game.done()
    use(game, "It", "Multiattack", "Ada")
    assert game["Ada"].sheet.hp == 500 - (3 * 5 + 5)
    assert "holds back Tail, which works unless target is grappled by it" in game.told()


@pytest.mark.parametrize(
    ("monster", "damage", "condition", "follows"),
    [
        ("Flesh Golem", "fire", "averse", True),
        ("Flesh Golem", "cold", "averse", False),
        ("Water Elemental", "cold", "frozen", True),
    ],
)
def test_a_weakness_follows_its_type_of_damage(monster, damage, condition, follows):
    game = fight(monster, f"hp 9, ac 9\naction Zap: always hits, 5 {damage}\nspeed 30")
    use(game, "Ada", "Zap", "It")
    assert game["It"].has(condition) == follows


def test_the_number_appearing_is_no_rule_that_is_left_to_the_gm():
    stats = {"hp": 4, "note No. Appearing": "2d4", "note Spit": "1d4 acid damage"}
    assert [*STATS.left_to_gm(stats)] == ["Spit"]
