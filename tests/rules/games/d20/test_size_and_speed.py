"""How big a creature is on the map, and how fast."""

import pytest

from tests.support.mapped_table import MappedTable, floor
from turnkeeper_rules.core.model import sheets
from turnkeeper_rules.games.d20.ruleset import RULESET
from turnkeeper_rules.refusal import Refused, Unclear


def resize(game, name, size):
    game.do(sheets.edit, game[name], RULESET.stats.parse(f"size {size}"))
    return game.at(name)


@pytest.mark.parametrize(
    ("title", "size"),
    [
        ("Swarm of Rats\nMedium swarm of Tiny beasts, unaligned", "medium"),
        ("Large Swarm Of Small Fiends, Evil", "large"),
        ("Huge Warrior\nSmall humanoid", "small"),
        ("Medium or Small Humanoid", "medium"),
    ],
)
def test_a_stat_blocks_size_is_the_creatures_own(title, size):
    assert RULESET.stats.parse(f"{title}\nArmor Class 10\nHit Points 9")["size"] == size


@pytest.mark.parametrize(
    ("typed", "speed"),
    [
        ("speed 40, fly 80", 80),
        ("ac 12, fly 80", 80),
        ("fly 80 ft., speed 10", 80),
        ("speed 50, fly 20", 50),
        ("speed 20, swim 50", 20),
        ("speed 0, swim 50", 50),
        ("speed 0", 0),
        ("speed 9 m", 30),
        ("speed 6 squares", 30),
        ("Armor Class 12\nSpeed 10 ft., climb 20 ft., fly 60 ft. (hover)", 60),
        ("Armor Class 12\nSpeed 9 m, fly 18 m", 60),
        ("Armor Class 12\nSpeed 20 ft., fly 40 ft. (fly 60 ft. in raven form)", 40),
        ("Armor Class 12\nSpeed 30 ft. (fly 60 ft. in bat form)", 30),
        ("HD 2, MV 90' (30') / 240' (80') flying", 80),
        ("HD 2, Move 6 (fly 18)", 60),
        ("HD 2, Move: None", 0),
    ],
)
def test_a_flyer_moves_at_its_best_speed(typed, speed):
    assert RULESET.stats.parse_typed(typed, {})["speed"] == speed


def test_none_for_what_a_sheet_keeps_in_another_way_is_not_passed_over():
    with pytest.raises(Unclear, match="speed of 0") as asked:
        RULESET.stats.parse_typed("move none, str 12", {})
    assert (asked.value.typed, asked.value.readings) == ("move none", ("speed 0", "speed none"))
    with pytest.raises(Refused, match="keeps damage in an action"):
        RULESET.stats.parse_typed("str 12, damage none", {})


def test_a_token_follows_its_sheets_size_around_walls_and_others():
    game = MappedTable(floor(7, 5), "d20")
    game.put("Ada", "C2")
    game.put("Bo", "G5", size="medium")
    game.put_foe("Orc", "E2")
    assert resize(game, "Ada", "large") == "C2:D3"
    assert resize(game, "Ada", "huge") == "B2:D4"
    assert resize(game, "Ada", "none") == "B2"
    assert resize(game, "Bo", "large") == "F4:G5"


def test_a_size_that_the_gm_gave_a_token_outlasts_other_edits():
    game = MappedTable(floor(4, 4), "d20")
    game.put("Ada", "A1", size="large")
    assert resize(game, "Ada", "small") == "A1:B2"


def test_growing_is_refused_where_there_is_no_room():
    game = MappedTable(floor(5, 1), "d20")
    game.put("Ada", "A1")
    with pytest.raises(Refused, match="no room at A1"):
        resize(game, "Ada", "huge")
