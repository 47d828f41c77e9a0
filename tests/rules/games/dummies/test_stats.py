import pytest

from tests.support.scripted_dummies import PASS, RULES, duel
from turnkeeper_rules.catalog import RULESETS
from turnkeeper_rules.core.interface.values import Check
from turnkeeper_rules.games.dummies.combat.events import Checked
from turnkeeper_rules.refusal import Refused, Unclear

STATS = RULES.stats
OF_OTHER_GAMES = [
    name
    for stat in RULESETS["dance"].stats.stats
    for name in (stat.name, *stat.short)
    if not STATS.find(name)
]


@pytest.mark.parametrize(
    "name",
    ["lockpicking", "lock picking", "fishing", "weaponsmith", "arm wrestling", "तैरना", "йога"],
)
def test_a_name_that_only_resembles_a_stat_is_a_skill(name):
    assert STATS.parse(f"{name} 2") == {name: 2}


@pytest.mark.parametrize(
    ("typed", "readings"),
    [
        ("Strenght: 12", ("strength: 12", "skill strenght: 12")),
        ("intel 12", ("intelligence 12", "skill intel 12")),
        ("injury 1", ("injuries 1", "skill injury 1")),
        ("sword fighting 2", ("fighting 2", "skill sword fighting 2")),
        ("sheild wood str 12", ("shield wood str 12",)),
        ("con 9 Hit_Points 8", ("con 9 skill hit points 8",)),
    ],
)
def test_a_doubtful_name_is_asked_about(typed, readings):
    with pytest.raises(Unclear) as asked:
        STATS.parse(f"dex 11, {typed}; wis 9")
    assert (asked.value.typed, asked.value.readings) == (typed, readings)
    assert all(map(STATS.parse, readings))


@pytest.mark.parametrize("text", ["STR +2, DEX +1", "str+2"])
def test_a_modifier_is_not_taken_for_a_score(text):
    with pytest.raises(Refused, match="looks like a modifier"):
        STATS.parse(text)


@pytest.mark.parametrize(
    ("text", "readings", "says"),
    [
        ("fighting +2", ("fighting 2",), "could be a change"),
        ("gold 15", ("skill gold 15",), "/item add"),
        ("hp 30", (), "Injuries"),
        ("speed 8", ("speed_ft 8", "skill speed 8"), "could be 8 ft or a Skill"),
        (f"{STATS.form()}\nstrenght 11", ("skill strenght 11",), "strength is already given"),
        ("strenght 11, str 9", ("skill strenght 11",), "strength is already given"),
    ],
)
def test_only_readings_that_work_are_offered(text, readings, says):
    with pytest.raises(Unclear, match=says) as asked:
        STATS.parse(text)
    assert asked.value.readings == readings
    assert ("For a Skill" in str(asked.value)) == any("skill" in each for each in readings)
    assert all(STATS.parse(text.replace(asked.value.typed, each)) for each in readings)


def test_a_skill_needs_a_number():
    with pytest.raises(Refused, match=r"Did you mean monstrous\? A Skill needs a number"):
        STATS.parse("monster")


@pytest.mark.parametrize(
    "name",
    [*OF_OTHER_GAMES, "AC", "armor class", "gold", "gp", "coins", "mana"],
)
def test_another_games_stat_is_a_skill_only_if_marked_or_already_there(name):
    with pytest.raises(Unclear, match="This game has no"):
        STATS.parse(f"{name} 8")
    marked = STATS.parse(f"skill {name} 8")
    assert list(marked.values()) == [8]
    assert STATS.parse(STATS.write(marked)) == STATS.parse(f"{name} 8", existing=marked) == marked


@pytest.mark.parametrize(
    ("text", "stats"),
    [
        ("armor chainmail armor", {"armor": "medium"}),
        ("armour studded leather armour str 9", {"armor": "light", "strength": 9}),
        ("weapon two-handed sword", {"weapon": "two handed sword"}),
        ("weapon dagger armor leather", {"weapon": "dagger", "armor": "light"}),
    ],
)
def test_choices_of_several_words(text, stats):
    assert STATS.parse(text) == stats


def test_a_check_finds_a_skill_that_was_stored_without_its_marks():
    game = duel("иога 2")
    game.do(RULES.check, game["Ada"], Check(ability="dex", skill="йога"), faces=[PASS] * 3)
    assert game.last(Checked).skill == "иога"
