import pytest

from turnkeeper_rules.games.dance.sheet import STATS
from turnkeeper_rules.refusal import Refused

BRAK = {"kick_ass": 4, "bad_ass": 3, "smart_ass": 2}


@pytest.mark.parametrize(
    "text",
    [
        "kick 4, bad 3, smart 2",
        "Kick Ass: 4; BA=3 sa 2",
        "kick4 bad3 smart2",
        "kick_ass: +4\r\nbad-ass = 3\nSmartAss 2\nweapon:\nhp: ",
        "ＫＩＣＫ ４, bad 3,, smart 2,",
        "kick 4, bad 3, smart 2.",
        "kick 4 / bad 3 / smart 2",
    ],
)
def test_forgiving_text(text):
    assert STATS.parse(text) == BRAK


@pytest.mark.parametrize(
    ("text", "stats"),
    [
        ("tough", {"tough": 1}),
        ("tough kick 2", {"tough": 1, "kick_ass": 2}),
        ("Martial Artist 2, fragile no", {"martial_artist": 2, "fragile": 0}),
        ("kick −20 bad 100", {"kick_ass": -20, "bad_ass": 100}),
        ("weapon D6 hp 3", {"weapon": "d6", "hp": 3}),
        ("weapon 1d6", {"weapon": "d6"}),
    ],
)
def test_features_signs_and_choices(text, stats):
    assert STATS.parse(text) == stats


@pytest.mark.parametrize(
    ("text", "says"),
    [
        ("kik 4", "Did you mean kick_ass"),
        ("kick as 4", "kick_ass"),
        ("kick", "whole number"),
        ("kick 3.5", "whole number"),
        ("kick 3,5", "follows no stat"),
        ("kick 1d6", "whole number"),
        ("kick 101", "-20 to 100"),
        ("kick -21", "-20 to 100"),
        ("kick 1, ka 2", "twice"),
        ("weapon d8", "d2, d3, d4, d6"),
        ("hp 3/15", "whole number"),
        ("4 3 2", "follows no stat"),
    ],
)
def test_slips_are_refused(text, says):
    with pytest.raises(Refused, match=says):
        STATS.parse(text)


def test_a_form_reads_back():
    assert STATS.parse(STATS.form(BRAK)) == BRAK
    STATS.require(STATS.parse(STATS.form()))


def test_missing_scores_are_named():
    with pytest.raises(Refused, match="bad_ass and smart_ass"):
        STATS.require({"kick_ass": 1})
