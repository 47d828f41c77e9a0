"""Any text gives a result or a refusal, and never another exception."""

from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.support.scripted_table import ScriptedTable
from turnkeeper_rules.catalog import RULESETS
from turnkeeper_rules.core import limits
from turnkeeper_rules.core.gear import item_lists, verbs
from turnkeeper_rules.core.parsing import durations
from turnkeeper_rules.refusal import Refused, Unclear

NUMBERS = "0 1 3 20 -2 1.5 1,000 9999999999 ² ٣ ３ 1d6"
GEAR = (
    "a the and with of x × ( ) + & : - one two twenty hundred thousand dozen half pair couple few "
    "some days weeK weeKs' dayſ fortnİght ſix fıve rations quiver bow arrows shield armor ammo "
    "heavy gp ft weighing Three Ante"
)
STATS = "str kick hp skill weapon armor class leather d6 none tough monstrous sheild wood : = / . ु"
TIMES = "a an and h min days week mo y ."


def texts(words):
    pieces = st.sampled_from(f"{words} {NUMBERS}".split()) | st.text(max_size=2)
    spaced = st.tuples(pieces, st.sampled_from([" ", " ", " ", " ", "", ", ", "\n"])).map("".join)
    return st.lists(spaced, max_size=7).map("".join) | st.text()


@pytest.mark.parametrize("rules", RULESETS.values(), ids=RULESETS)
@settings(max_examples=300)
@given(text=texts(GEAR))
def test_gear_lists(rules, text):
    game = ScriptedTable(rules)
    hero = game.create("Hero", next(iter(rules.examples.values())))
    try:
        game.do(verbs.add, hero, item_lists.parse(text), item_lists.Traits())
    except Refused:
        return
    assert game["Hero"].items
    for item in game["Hero"].items:
        assert 1 <= item.count <= limits.AMOUNT
        assert 1 <= len(item.name) <= limits.LABEL_LENGTH


@pytest.mark.parametrize("rules", RULESETS.values(), ids=RULESETS)
@settings(max_examples=300)
@given(text=texts(STATS))
def test_stats(rules, text):
    try:
        stats = rules.stats.parse(text)
    except Refused as refusal:
        typed = refusal.typed if isinstance(refusal, Unclear) else ""
    else:
        typed = ""
        assert rules.stats.parse(rules.stats.write(stats)) == stats
    assert typed in text


@settings(max_examples=300)
@given(texts(TIMES))
def test_durations(text):
    with suppress(Refused):
        seconds = durations.parse(text)
        assert durations.MINUTE <= seconds <= durations.LONGEST
