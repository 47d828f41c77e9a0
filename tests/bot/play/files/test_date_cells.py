"""Stats that a spreadsheet has turned into dates."""

from datetime import date

import pytest

from tests.bot.play.files.test_random_table_files import workbook
from turnkeeper.play.files import statblocks
from turnkeeper_rules.catalog import RULESETS
from turnkeeper_rules.games.d20.ruleset import RULESET
from turnkeeper_rules.refusal import Refused


@pytest.mark.parametrize("cell", ["1-Jan", "Jan-06", "01. Jun", "1/6/2026", "1/2/26", "2026-01-06"])
def test_a_date_in_csv_is_named(cell):
    with pytest.raises(Refused, match=f"Row 2, column “HD”: “{cell}” is a date. Spreadsheets turn"):
        statblocks.read(RULESET, f"Name,AC,HD\nImp,13,{cell}".encode())


@pytest.mark.parametrize("rules", RULESETS.values(), ids=RULESETS)
def test_a_date_in_a_workbook_is_named_in_any_game(rules):
    headings = [stat.name for stat in rules.stats.stats]
    with pytest.raises(Refused, match="“2026-01-06” is a date"):
        statblocks.read(rules, workbook(Foes=[["Name", *headings], ["Imp", date(2026, 1, 6)]]))


def test_the_rows_without_a_date_are_offered():
    with pytest.raises(statblocks.BadCells, match=r"Row 2, column “HD”: .* is a date") as bad:
        statblocks.read(RULESET, b"Name,AC,HD\nImp,13,1-Jan\nOgre,15,4+1")
    assert [block.name for block in bad.value.good.blocks] == ["Ogre"]


def test_ranges_and_dates_that_are_no_stats_are_read():
    data = b"Name,AC,HD,Damage,Notes,Added\nJan 2,13,1-1,1-6,1-Jan,2026-01-06"
    [imp] = statblocks.read(RULESET, data).blocks
    assert (imp.stats["hp"], imp.stats["action Attack"]) == ("1d8-1", "+1, 1d6")


def test_a_plain_attack_beside_damage_is_its_bonus():
    [orc] = statblocks.read(RULESET, b"Name,AC,HP,Attack,Damage\nOrc,13,15,5,1d12+3").blocks
    assert orc.stats["action Attack"] == "+5, 1d12+3"
