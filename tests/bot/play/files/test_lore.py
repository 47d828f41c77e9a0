"""Prose under a stat block, with no heading of its own."""

from turnkeeper.play.files import bestiary_files
from turnkeeper_rules.games.d20.ruleset import RULESET

TOAD = """## Bog Toad
Armor Class 12
Hit Points 20
Speed 30 ft.
### Actions
Bite. Melee Weapon Attack: +4 to hit, reach 5 ft. Hit: 5 (1d6 + 2) piercing damage.

"""


def stats_with(ending):
    [toad] = bestiary_files.read(RULESET, (TOAD + ending).encode()).blocks
    return toad.stats


def test_lore_is_kept_apart_from_the_last_action():
    lore = "Bog toads gather under the reeds in knots of 2d6."
    stats = stats_with(lore)
    assert stats["action Bite"] == stats_with("")["action Bite"]
    assert "note Bite" not in stats
    assert lore in stats.values()


def test_a_second_paragraph_of_rules_stays_with_its_action():
    assert "swallowed" in stats_with("If the toad dies, a swallowed creature is free.")["note Bite"]
