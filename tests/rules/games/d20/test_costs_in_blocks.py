"""What a sheet or a stat block says of costs, reactions and ends. The monsters are our own."""

import pytest

from tests.rules.games.d20.test_effects import BLESS, DARTS, HOLD, RAGE, SHIELD, WEB, party
from tests.rules.games.d20.test_fights import attack, borne_by
from tests.support.scripted_table import ScriptedTable
from turnkeeper.play.files import dry_run, statblocks
from turnkeeper_rules.games.d20 import editing
from turnkeeper_rules.games.d20.actions import choosing, does
from turnkeeper_rules.games.d20.combat import economy
from turnkeeper_rules.games.d20.ruleset import RULESET
from turnkeeper_rules.games.d20.sheet import named
from turnkeeper_rules.games.d20.stats import CLASS, LEGENDARY, skills_of
from turnkeeper_rules.refusal import Refused

STATS = RULESET.stats
HIT = "Melee Weapon Attack: +6 to hit, reach 5 ft., one target. Hit:"
TYRANT = f"""\
Bog Tyrant
Armor Class 15
Hit Points 90
Legendary Resistance (2/Day). When the tyrant fails a saving throw, it can choose to succeed \
instead.
Actions
Multiattack. The tyrant makes two melee attacks.
Tail. {HIT} 1d6 bludgeoning damage, and the target is grappled (escape DC 13).
Bonus Actions
Nip. {HIT} 3d6 piercing damage.
Reactions
Parry. The tyrant adds 3 to its AC against one melee attack that would hit it.
Sulk. The tyrant sulks.
Legendary Actions
The tyrant can take 2 legendary actions in a round.
Tail. The tyrant makes a tail attack.
Stomp (Costs 2 Actions). {HIT} 9d6 thunder damage.
Wade. The tyrant wades off and makes a tail attack."""
LINES = {
    "Bless": BLESS,
    "Rage": RAGE,
    "Shield": SHIELD,
    "Hold": HOLD,
    "Web": str(does.read(WEB)),
    "Darts": DARTS,
    "Counter Strike": "+5, 1d4",
    "Sweep": "2 legendary actions, Counter Strike",
    "Action Surge": "no action, self, extra action, 1 per short rest",
    "Counterspell": "reaction when a spell is cast, counters up to level 3, range 60, uses Slots",
    "Resistance": "gives braced (+1d4 saves), once",
    "Smite": "when hitting, adds 2d8 radiant, uses Slots",
    "Restore": "ends poisoned or blinded, reach 5",
    "Trip": "athletics against athletics or acrobatics, prone",
}


def tyrant():
    game = ScriptedTable(RULESET)
    game.create("Tyrant", TYRANT)
    return game


def imported(data):
    [block] = statblocks.read(RULESET, data).blocks
    return block.stats


def test_a_block_gives_its_actions_their_costs():
    stats = STATS.parse(TYRANT)
    assert named(stats, "action") == {
        "Multiattack": "2 Tail",
        "Tail": "+6, 1d6 bludgeoning, grappled, escape DC 13",
        "Nip": "bonus action, +6, 3d6 piercing",
        "Stomp": "2 legendary actions, +6, 9d6 thunder",
        "Tail (legendary)": "1 legendary action, Tail",
        "Legendary Resistance": "when failing a save, succeeds, 2 per long rest",
        "Parry": "reaction when hit, self, gives parrying (+3 AC) until end of turn, once, "
        "if melee",
    }
    notes = {"Title", "Sulk (reaction)", "Legendary actions", "Wade (legendary)"}
    assert set(named(stats, "note")) == notes
    game = tyrant()
    assert economy.left(game.table, game["Tyrant"], "legendary action") == 2


def test_a_json_list_keeps_its_legendary_actions():
    entry = {"name": "Eel", "hp": 9, "ac": 9, "legendary_desc": "It can take 4 legendary actions."}
    zap = {"name": "Zap", "desc": f"{HIT} 1d4 cold damage.", "action_type": "LEGENDARY_ACTION"}
    entry["actions"] = [{**zap, "legendary_action_cost": 2}]
    [block] = statblocks.read_json(RULESET, [entry], None).blocks
    assert block.stats["action Zap"] == "2 legendary actions, +6, 1d4 cold"
    assert block.stats[LEGENDARY] == 4


def test_a_turn_never_uses_a_legendary_action():
    game = tyrant()
    assert list(choosing.free_actions(game["Tyrant"])) == ["Multiattack", "Tail"]
    with pytest.raises(Refused, match="Stomp is a legendary action"):
        RULESET.find_weapon(game["Tyrant"], "Stomp")
    with pytest.raises(Refused, match="cannot list Stomp, which is a legendary action"):
        game.do(editing.save_action, game["Tyrant"], "All", "Tail + Stomp")


def test_a_parry_is_against_one_attack():
    parry = STATS.parse(TYRANT)["action Parry"]
    game = party({"Both": "2 Axe"}, ogre={"Parry": parry})
    assert attack(game, 7, 1, 7, 2) == 25
    assert borne_by(game, "Ogre") == []


@pytest.mark.parametrize(
    ("words", "end"),
    [
        ("end of its", "until end of its next turn"),
        ("start of the target's", "until its next turn"),
        ("start of the eel's", "until next turn"),
        ("end of the eel’s", "until end of next turn"),
    ],
)
def test_a_condition_keeps_its_end(words, end):
    text = f"Zap. {HIT} 1d4 cold damage, and the target is blinded until the {words} next turn."
    assert STATS.parse(text) == {"action Zap": f"+6, 1d4 cold, blinded {end}"}


def test_half_a_speed_is_not_half_damage():
    text = (
        "Flap. Each creature within 10 feet of you must succeed on a DC 12 Strength saving throw "
        "or take 2d6 thunder damage. You then hop half your speed."
    )
    assert STATS.parse(text)["action Flap"] == "DC 12 str, 2d6 thunder, emanation 10"


@pytest.mark.parametrize(
    "typed",
    [
        "hp 9, ac 12, class wizard 5, legendary 2",
        "Class: wizard 5\nLegendary: 2\nhp 9 ac 12",
        "armor class 12, class wizard 5, legendary 2, hit points 9",
    ],
)
def test_a_class_and_legendary_actions_are_typed(typed):
    assert STATS.parse(typed) == {"hp": 9, "ac": 12, CLASS: "wizard 5", LEGENDARY: 2}


def test_skills_of_the_same_names_stay_skills():
    skills = {"class": 2, "legendary": -1, "very legendary": 4}
    assert skills_of(STATS.parse("skill class 2, legendary -1, skill very legendary 4")) == skills
    stats = {"hp": 9, "ac": 12, **skills, CLASS: "bard", LEGENDARY: 2}
    assert STATS.parse(STATS.form(stats)) == stats
    assert imported(statblocks.write(RULESET, {"Eel": stats})) == stats


def test_a_class_that_only_describes_a_monster_stays_a_note():
    kept = {"hp": 9, "ac": 12, "note Class": "Fish"}
    assert STATS.parse("Armor Class 12\nHit Points 9\nClass: Fish") == kept
    columns = imported(b"Name,HP,AC,Class,Legendary\nEel,9,12,Fish,1")
    assert columns == {**kept, "note Legendary": "1"}


@pytest.mark.parametrize(
    ("separator", "label"), [(", ", "action "), ("; ", "action "), ("\n", ""), ("; ", "")]
)
def test_every_kind_of_line_survives_being_typed_and_stored(separator, label):
    lines = (f"{label}{name}: {text}" for name, text in LINES.items())
    stats = STATS.parse(separator.join(("hp 9, ac 12, class bard 3, counter Slots: 3", *lines)))
    assert named(stats, "action") == LINES
    assert STATS.parse(STATS.form(stats)) == stats
    assert imported(statblocks.write(RULESET, {"Ada": stats})) == stats
    dry_run.check_stats(RULESET, "Ada", stats)


def test_words_that_start_like_a_clause_are_no_action():
    assert not named(STATS.parse("Armor Class 12\nFlaw: gives up\nTactic: escapes"), "action")
