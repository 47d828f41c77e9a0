"""A game's hint is left out of a description that it would make too long."""

from tests.support.command_tree import commands
from turnkeeper_rules.catalog import RULESETS


async def test_every_hint_of_our_games_fits():
    described = {
        (name, option["name"]): option["description"]
        for name, command in (await commands()).items()
        for option in command["options"]
    }
    hints = [each for rules in RULESETS.values() for each in rules.hints.items()]
    assert [(where, hint) for where, hint in hints if hint not in described[where]] == []
