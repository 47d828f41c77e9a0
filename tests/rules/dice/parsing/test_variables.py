import pytest

from tests.support.dice_faces import rolled, seeded
from turnkeeper_rules.dice import DiceError, check, check_name, odds, roll

NAMES = {
    "kick": 2,
    "weak": -1,
    "attack": "1d20+5 # Sword",
    "harm": "1d8+kick",
    "stats": "6x 4d6kh3",
    "both": "attack; harm",
}


def refusal(text, names=NAMES):
    with pytest.raises(DiceError) as caught:
        roll(text, seeded(), names=names)
    return caught.value


@pytest.mark.parametrize(
    ("text", "canonical"),
    [
        ("d12+KICK", "1d12 + 2[kick]"),
        ("d12+weak", "1d12 + -1[weak]"),
        ("d12%weak", "1d12 % (-1[weak])"),
        ("-weak", "1[weak]"),
        ("2x kick", "2 * 2[kick]"),
        ("attack", "1d20 + 5 # Sword"),
        ("attack on the orc", "1d20 + 5 # on the orc"),
        ("attack adv", "2d20kh1 + 5 # Sword"),
        ("attack+2", "(1d20 + 5)[attack] + 2"),
        ("attack+2 dis", "(2d20kl1 + 5)[attack] + 2"),
        ("attack vs 15", "(1d20 + 5)[attack] vs 15"),
        ("3x attack", "3#1d20 + 5 # Sword"),
        ("harm*2", "(1d8 + 2[kick])[harm] * 2"),
        ("2x stats", "12#4d6kh3 # stats"),
        ("both adv", "2d20kh1 + 5 # Sword; 1d8 + 2[kick] # harm"),
        ("1d4 # first; harm", "1d4 # first; 1d8 + 2[kick] # harm"),
    ],
)
def test_the_canonical_form_expands_names_and_parses_without_them(text, canonical):
    assert check(text, names=NAMES) == canonical == check(canonical)


def test_a_macro_acts_as_if_bracketed():
    assert rolled("harm*2", "3", NAMES)[0].total == 10
    assert min(odds("harm*2", names=NAMES)) == 6


def test_a_name_takes_its_present_value():
    assert [rolled("kick", names={"kick": value})[0].total for value in (1, 2)] == [1, 2]


@pytest.mark.parametrize(
    ("text", "readings"),
    [
        ("d12+kik", ("d12+kick",)),
        ("atack adv", ("attack adv",)),
        ("d12 kick", ("d12+kick", "d12 # kick")),
        ("d12 with kick", ("d12+kick", "d12 # with kick")),
        ("3 attack", ("3x attack", "3+attack", "3 ! attack")),
    ],
)
def test_an_ambiguous_name_is_refused(text, readings):
    assert refusal(text).readings == readings


def test_a_name_deep_in_a_comment_is_pointed_out():
    assert "kick is only a comment" in str(rolled("d12 to kick it", "3", NAMES)[0])


@pytest.mark.parametrize(
    ("text", "names", "complaint"),
    [
        ("stats+1", NAMES, "several rolls"),
        ("both*2", NAMES, "several rolls"),
        ("harm adv", NAMES, "lone d20"),
        ("6x stats", NAMES, "30 rolls"),
        ("a", {"a": "a"}, "uses itself"),
        ("a", {"a": "1+b", "b": "2x a"}, "“a” uses itself, through “b”"),
        ("a", {"a": "2d6r1"}, "In the macro “a”"),
        ("a+a", {"a": "600d6"}, "1,000 dice"),
        ("a+a", {"a": "1+" * 300 + "1"}, "1,000 characters"),
        ("a", {"a": "1 # " + "b" * 1000}, "1,000 characters"),
        ("((a))", {"a": "(" * 30 + "1" + ")" * 30}, "32 brackets"),
        ("a", {"a": 10**16}, "10^15"),
        ("a0", {f"a{n}": f"a{n + 1}" for n in range(500)}, "32 brackets"),
        ("a0", {f"a{n}": f"a{n + 1}+a{n + 1}" for n in range(30)} | {"a30": "1"}, "characters"),
    ],
)
def test_limits_and_checks_apply_inside_macros(text, names, complaint):
    assert complaint in str(refusal(text, names))


@pytest.mark.parametrize(
    "name", ["fireball", "Dex", "sneak_attack", "axe2", "disarm", "xp", "épée"]
)
def test_an_allowed_name_can_be_rolled(name):
    check_name(name)
    names = {name.lower(): "1d4"}
    assert [result.total for result in rolled(f"{name}; 1+{name}", "3 3", names)] == [3, 4]


@pytest.mark.parametrize(
    "name",
    [
        "",
        "d20",
        "d6fire",
        "dF",
        "kh3",
        "k",
        "adv",
        "advx2",
        "DIS",
        "vs",
        "dc15",
        "x",
        "x2",
        "xd6",
        "roll",
        "2hand",
        "two words",
        " axe",
        "a-b",
        "a+b",
        "ａｘｅ",
        "a" * 33,
    ],
)
def test_a_name_that_collides_is_refused(name):
    with pytest.raises(DiceError):
        check_name(name)


def test_a_macro_may_mention_itself_in_passing():
    assert check("fireball", names={"fireball": "8d6 fireball"}) == "8d6 # fireball"


@pytest.mark.parametrize(
    ("text", "readings"),
    [
        ("loot", ("1d6 * 10 + 1d6 # loot", "1d66 # loot")),
        ("2*loot+kick", ("2 * (1d6 * 10 + 1d6)[loot] + kick", "2 * (1d66)[loot] + kick")),
        ("hoard", ("3#1d6 * 10 + 1d6 # loot", "3#1d66 # loot")),
        ("stab", ("1d20 + kick # goblin2",)),
    ],
)
def test_a_stored_macro_that_is_ambiguous_asks(text, readings):
    names = {"kick": 2, "loot": "d66", "hoard": "3x loot", "stab": "d20+kick goblin2"}
    with pytest.raises(DiceError, match="In the macro") as caught:
        check(text, names=names)
    assert caught.value.readings == readings
