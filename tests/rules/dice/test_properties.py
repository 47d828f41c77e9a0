from contextlib import suppress

from hypothesis import given, settings
from hypothesis import strategies as st

from tests.support.dice_faces import rolled, seeded
from turnkeeper_rules.dice import DiceError, check, odds, roll
from turnkeeper_rules.dice.parsing.reading import parse

NAMES = {
    "kick": 2,
    "weak": -1,
    "axe": "1d20+kick # Axe",
    "both": "2x axe; d6",
    "loop": "1+loop",
    "old": "d66 b2",
}
SIGNS = ["+", "-", "*", "/", "//", "%", " x ", " + "]
COMPARISONS = [">=", "<", " = ", "!=", " vs ", " dc "]
OPERATORS = [
    "kh1",
    "kl",
    "k2",
    "d1",
    "dh1",
    "p<2",
    "p1",
    "k>1",
    "ro1",
    "rr<2",
    "ra1",
    "!",
    "!!",
    "!>=3",
    "!p",
    "!!p",
    "s",
    "sd",
    "e2",
    "e",
    "mi2",
    "ma3",
    "cs>2",
    "t2",
    "t3f1",
]
WORDS = [
    *NAMES,
    *[
        "adv",
        "dis",
        "r1",
        "d",
        "d20",
        "2d6",
        "dF",
        "d%",
        "0",
        "1",
        "3",
        ".5",
        "(",
        ")",
        "{",
        "}",
        ",",
        ";",
        "#",
        "[",
        "]",
        "[a]",
        "fire",
        "max",
        "d66",
        "d(",
        ":",
        "`",
        "||",
        "²",
        "−",
        "９",
    ],
]

operators = st.lists(st.sampled_from(OPERATORS), max_size=2).map("".join)
dice = st.builds("{}{}".format, st.sampled_from(["d20", "2d4", "3dF", "0d6", "d3"]), operators)
terms = dice | st.sampled_from(["0", "2", "1.50", "kick", "weak", "axe"])


def grow(parts):
    return st.one_of(
        st.builds("{}{}{}".format, parts, st.sampled_from(SIGNS), parts),
        st.builds("{}{}{}".format, parts, st.sampled_from(COMPARISONS), parts),
        st.builds("({}, {}){}".format, parts, parts, st.sampled_from(["", "kh1", "p<2", "t2"])),
        st.builds(str.format, st.sampled_from(["({})", "-{}", "{}[a;#]", "{}[]", "{} adv"]), parts),
        st.builds("{}({})".format, st.sampled_from(["floor", "ceil", "round", "abs"]), parts),
        st.builds("{}({}, {})".format, st.sampled_from(["min", "max"]), parts, parts),
        st.builds(str.format, st.sampled_from(["({})d3{}", "2d({}){}"]), parts, operators),
    )


expressions = st.recursive(terms, grow, max_leaves=5)
comments = st.just("") | st.text(max_size=12).map(" # {}".format)
openings = st.sampled_from(["", "", "2x ", "3#", "Hit: ", "(Bow) "])
rolls = st.builds("{}{}{}".format, openings, expressions, comments)
jumbles = st.lists(st.sampled_from([*SIGNS, *COMPARISONS, *OPERATORS, *WORDS, " ", " ! "]))
texts = st.one_of(
    st.lists(rolls, min_size=1, max_size=2).map("; ".join),
    st.builds("{}{}".format, expressions, jumbles.map("".join) | st.text()),
    st.text(),
)
seeded_run = settings(derandomize=True, deadline=None, max_examples=400)


@seeded_run
@given(texts)
def test_any_text_gives_results_or_a_refusal_with_readings_that_parse(text):
    drawn, die = [], seeded()

    def counted(sides):
        drawn.append(sides)
        return die(sides)

    try:
        results, readings = roll(text, counted, names=NAMES), ()
    except DiceError as error:
        results, readings = [], error.readings
    assert len(drawn) <= 1000
    assert all(check(reading, names=NAMES) for reading in readings)
    for result in results:
        assert type(result.total) is int
        assert len(str(result).encode().decode()) <= 1900
        assert len(result.line(60)) <= 60


@seeded_run
@given(texts)
def test_the_canonical_form_parses_back_to_the_same_tree(text):
    try:
        parsed = parse(text, NAMES)
    except DiceError:
        return
    assert parse(check(text, names=NAMES)) == parsed
    for each, expression in parsed:
        assert parse(expression)[0].roll.node == each.node


@seeded_run
@given(texts)
def test_the_echo_of_a_roll_rolls_the_same(text):
    try:
        results = roll(text, seeded(), names=NAMES)
    except DiceError:
        return
    for result in results:
        [echoed] = rolled(result.expression, " ".join(map(str, result.faces)))
        assert echoed.total == result.total


@settings(seeded_run, max_examples=100)
@given(expressions)
def test_what_is_rolled_is_among_the_odds(text):
    with suppress(DiceError):
        chances = odds(text, names=NAMES)
        assert sum(chances.values()) == 1
        assert roll(text, seeded(), names=NAMES)[0].total in chances
