"""Every class can be made, shown, typed again and played by the bot."""

from random import Random

import pytest

from tests.support.scripted_table import ScriptedTable
from turnkeeper_rules.catalog import RULESETS
from turnkeeper_rules.core.combat import turns
from turnkeeper_rules.core.model.state import Orders
from turnkeeper_rules.core.model.table import Controller
from turnkeeper_rules.core.tactics.turn import take_turn
from turnkeeper_rules.games.d20.characters import building, classes
from turnkeeper_rules.games.d20.compendium import entries, known
from turnkeeper_rules.games.d20.gear import starting
from turnkeeper_rules.games.d20.options import EDITIONS
from turnkeeper_rules.games.d20.reading.stat_list import STATS
from turnkeeper_rules.games.d20.stats import CLASS

RULES = RULESETS["d20"]
pytestmark = pytest.mark.parametrize("edition", ["", *EDITIONS])


def test_every_name_in_the_content_has_an_entry(edition):
    named, every = [], classes.every(edition).values()
    sources = [source for cls in every for source in (cls, *cls.subclasses)]
    sources += [one for stat in classes.ORIGINS for one in classes.origins(stat, edition).values()]
    for source in sources:
        for kind, by_level in (("feature", source.features), ("spell", source.spells)):
            named += [(kind, name) for text in by_level.values() for name, _ in known.listed(text)]
        for choice in source.choices:
            if choice.picks in ("features", "spells"):
                named += [(choice.picks[:-1], name) for name in choice.options]
            named += [("feature", name) for name in choice.feats]
    assert [name for kind, name in named if not entries.find(kind, name, edition)] == []


@pytest.mark.parametrize("level", [1, 5, 11, 20])
@pytest.mark.parametrize("name", classes.every())
def test_a_class_fights_under_tactics(name, level, edition):
    dice = Random(f"{name} {level}")
    game = ScriptedTable(RULES, lambda sides: dice.randint(1, sides), style=edition or "5e")
    game.table.controller = Controller.GM
    origins = (dice.choice([*classes.origins(stat, edition)]) for stat in classes.ORIGINS)
    game.join("Ada", f"{name} {level}, {', '.join(origins)}")
    game.do(starting.take, game["Ada"])
    game.foe("Ogre", "hp 150, ac 5, con 1, dex 1, wis 1; action Club: +6, 1d4 bludgeoning")
    game.begin()
    for who in ("Ada", "Ogre") * 2:
        if game["Ogre"].sheet.hp == 150:
            game.do(turns.hand_to, game[who])
            game.do(take_turn, game[who], Orders())
    assert game["Ogre"].sheet.hp < 150
    assert [*RULES.describe(game.table, game["Ada"])]


@pytest.mark.parametrize("name", classes.every())
def test_defaults_fill_every_choice_and_can_be_typed(name, edition):
    build = building.derive({CLASS: f"{name} 20", "edition": edition})
    assert [picked.name for picked in build.choices if len(picked.names) < picked.room] == []
    for stat in ("features", "spells", "proficient"):
        if text := build.stats.get(stat):
            assert STATS.of(edition).parse(f"{stat}: {text}")[stat] == text
