"""How a later edition's content is laid over the first, and how a sheet moves between them."""

import tomllib
from collections import Counter
from pathlib import Path

import pytest

from tests.support.scripted_table import ScriptedTable
from turnkeeper_rules.catalog import RULESETS
from turnkeeper_rules.games.d20 import content
from turnkeeper_rules.games.d20.compendium import monsters
from turnkeeper_rules.games.d20.reading.cells import D20Cells
from turnkeeper_rules.games.d20.reading.stat_list import STATS

RULES = RULESETS["d20"]
PARTS = sorted((Path(content.__file__).parent / "2024").iterdir())
BLOCK = """Medium humanoid
Armor Class 12
Hit Points 9
Spellcasting. It uses Wisdom as its ability (spell save DC 12). At will: Cure Wounds
Actions
Club. Melee {}: +2 to hit, reach 5 ft. Hit: 2 (1d4) bludgeoning damage.
"""


@pytest.mark.parametrize("part", PARTS, ids=lambda part: part.name)
def test_an_edition_writes_only_what_differs(part):
    files = part.glob("*.toml") if part.is_dir() else [part]
    written = [pair for file in files for pair in tomllib.loads(file.read_text("utf-8")).items()]
    assert [name for name, count in Counter(name for name, _ in written).items() if count > 1] == []
    changes, older = dict(written), content.load(part.stem)
    assert [name for name in changes.pop("gone", ()) if name not in older or name in changes] == []
    same = [name for name, change in changes.items() if change == older.get(name)]
    for name, change in changes.items():
        if isinstance(change, dict):
            old = older[change["was"]] if "was" in change else older.get(name, {})
            idle = (k for k, v in change.items() if old.get(k) == (None if v is False else v))
            same += [f"{name}: {key}" for key in idle]
    assert same == []


def test_a_renamed_entry_takes_the_place_of_the_old_one():
    game = ScriptedTable(RULES)
    game.create("Ada", "hp 9, ac 9, level 17; spells Feeblemind (1/day), Light")
    game.table.options = {"style": "2024"}
    assert "features of 2024" in RULES.take_edition(game.table, game["Ada"])
    assert game["Ada"].sheet.stats["spells"] == "Befuddlement (1/day), Light"
    assert "Feeblemind" not in content.load("spells", "2024")
    game.table.options = {}
    RULES.take_edition(game.table, game["Ada"])
    assert game["Ada"].sheet.stats["spells"] == "Feeblemind (1/day), Light"


def test_a_sheet_that_would_lose_something_stays_as_it_is():
    game = ScriptedTable(RULES, style="2024")
    before = game.create("Ada", "hp 9, ac 9; spells Sorcerous Burst")
    game.table.options = {}
    said = RULES.take_edition(game.table, before)
    assert said == "Ada keeps the rules of the 2024 edition. The other lacks Sorcerous Burst."
    assert game["Ada"] == before


@pytest.mark.parametrize(
    ("edition", "words", "said"),
    [
        ("", "Attack Roll", "This block of 2024 was given the spells of 2014."),
        ("2024", "Weapon Attack", "This block of 2014 was given the spells of 2024."),
        ("2024", "Attack Roll", ""),
    ],
)
def test_a_block_of_the_other_edition_is_told_whose_spells_it_has(edition, words, said):
    stats = STATS.of(edition).parse(BLOCK.format(words))
    assert STATS.not_automated(stats).endswith(said)
    assert ("This block" in STATS.not_automated(stats)) == bool(said)


def test_a_spreadsheet_is_read_in_the_edition_that_it_names():
    cells, stats = D20Cells({}, ()), {}
    for column, cell in {"spells": "Sorcerous Burst", "edition": "2024"}.items():
        stats |= cells.read(STATS.find(column), cell).stats
    assert cells.finish(stats, {}).stats == {"spells": "Sorcerous Burst", "edition": "2024"}


def test_a_campaign_has_only_its_own_editions_monsters():
    assert "Goblin Warrior" in monsters.names("2024")
    assert "Goblin Warrior" not in RULES.compendium({})
    assert RULES.compendium({"style": "2024"})["Wolf"] != RULES.compendium({})["Wolf"]
