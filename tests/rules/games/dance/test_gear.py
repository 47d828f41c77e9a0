import pytest

from tests.support.scripted_table import ScriptedTable
from turnkeeper_rules.core.gear import item_lists, verbs
from turnkeeper_rules.games.dance.ruleset import RULESET


@pytest.mark.parametrize(
    ("text", "items"),
    [
        ("bow with 20 arrows", ["bow (d4)", "arrows ×20"]),
        ("sword and shield", ["sword (d4)", "shield"]),
        ("great sword", ["great sword (d6)"]),
        ("sword of fire and ice", ["sword of fire and ice (d4)"]),
        ("dagger +1", ["dagger +1 (d3)"]),
        ("wand with 3 charges", ["wand with 3 charges"]),
    ],
)
def test_everyday_names(text, items):
    game = ScriptedTable(RULESET)
    brak = game.create("Brak", "kick 4, bad 3, smart 2")
    game.do(verbs.add, brak, item_lists.parse(text), item_lists.Traits())
    assert [RULESET.gear.describe(each) for each in game["Brak"].items] == items
