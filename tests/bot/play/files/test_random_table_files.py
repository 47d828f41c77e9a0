"""Random tables in the files that people have."""

import gzip
import io
import json
from datetime import date

import openpyxl
import pytest

from turnkeeper.play.files.random_tables import uploads
from turnkeeper_rules.refusal import Refused

CSV = 'd6,Result\n1-3,"Rain, cold"\n4-5,Fog\n6,Föhn über München\n'
ROWS = "d6; 1-3 Rain, cold; 4-5 Fog; 6 Föhn über München"


def read(name, data):
    """Each table by name, as it could be typed."""
    found = uploads.read(name, data.encode() if isinstance(data, str) else data)
    return {
        table.name: "; ".join([table.dice, *(f"{row.numbers} {row.text}" for row in table.rows)])
        for table in (each.table for each in found)
    }


def workbook(**sheets):
    book, data = openpyxl.Workbook(), io.BytesIO()
    book.remove(book.active)
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    book.save(data)
    return data.getvalue()


def foundry(*results, **table):
    numbered = [{"range": [n, n], "weight": 9} | each for n, each in enumerate(results, 1)]
    return json.dumps({"name": "Road", "formula": "", "results": numbered} | table)


SAVED_AS = {
    "plain": ("Sky.csv", CSV),
    "bom and crlf": ("Sky.CSV", "\ufeff" + CSV.replace("\n", "\r\n\r\n")),
    "utf-16": ("Sky.tsv", CSV.replace(",", "\t").replace("\t ", ", ").encode("utf-16")),
    "windows": ("Sky.csv", CSV.replace("-", "–").encode("cp1252")),
    "semicolons": ("Sky.csv", "sep=;\nD6;RESULT\n1,2,3;Rain, cold\n4,5;Fog\n6;Föhn über München"),
    "unquoted": ("Sky.csv", CSV.replace('"', "")),
    "no header": ("Sky.csv", CSV.partition("\n")[2]),
    "title": ("other.csv", f"Sky,\n,\n{CSV}"),
    "margins": ("Sky.csv", "".join(f",{line},\n" for line in CSV.splitlines())),
    "packed": ("Sky.csv.gz", gzip.compress(CSV.encode())),
    "csv as text": ("Sky.txt", CSV),
    "book": ("other.txt", "Sky\nd6 Result\n1,2,3 Rain,\ncold\n4–5 Fog\n6 Föhn über München"),
    "one line": ("Sky.txt", ROWS),
    "markdown": (
        "other.md",
        "---\ntags: a\n---\n## Sky\nRoll daily.\n\n| d6 | Result |\n|--|--|\n"
        "| 1-3 | Rain,<br>cold |\n| 4-5 | *Fog* |\n| 6 | Föhn über München |\n",
    ),
    "markdown with a caption": (
        "other.md",
        "## Step 2\nRoll daily.\n\nTable: Sky\n\n| d6 | Result |\n|--|--|\n"
        "| 1-3 | Rain, cold |\n| 4-5 | Fog |\n| 6 | Föhn über München |\n",
    ),
    "workbook": (
        "Sky.xlsx",
        workbook(Sheet1=[["1-3", "Rain, cold"], ["4-5", "Fog"], [6.0, "Föhn über München"]]),
    ),
}


@pytest.mark.parametrize("how", SAVED_AS)
def test_one_table_however_it_was_saved(how):
    assert read(*SAVED_AS[how]) == {"Sky": ROWS}


@pytest.mark.parametrize(
    ("data", "expected"),
    [
        ("Result\nRain, cold\nFog", "d2; 1 Rain, cold; 2 Fog"),
        ('"Rain, cold",\nFog,', "d2; 1 Rain, cold; 2 Fog"),
        ("Name,Number\nRats,4\nBats,1d6", "d2; 1 Rats · Number: 4; 2 Bats · Number: 1d6"),
        ("Mood,Result,d1\nShy,Rats,1", "d1; 1 Rats · Mood: Shy"),
        (",d2,Result\n0,1,Rain\n1,2,Fog", "d2; 1 Rain; 2 Fog"),
        ("1,Rain\n,and wind\n2,Fog", "d2; 1 Rain and wind; 2 Fog"),
        ("Result,Weight\nRain,3\nFog,1", "d4; 1-3 Rain; 4 Fog"),
    ],
)
def test_other_columns(data, expected):
    assert read("Sky.csv", data) == {"Sky": expected}


def test_a_file_may_hold_several_tables():
    expected = {"Road": "d2; 1 Rats; 2 {Loot}", "Loot": "d2; 1 A ruby; 2 A key"}
    notes = "# Notes\nFor Friday.\n## Road\n**1.** Rats\n**2.** {Loot}\n## Loot\n- A ruby\n- A key"
    book = workbook(Road=[[1, "Rats"], [2, "{Loot}"]], Loot=[["A ruby"], ["A key"]], Empty=[])
    assert read("all.md", notes) == read("all.xlsx", book) == expected


@pytest.mark.parametrize(
    ("result", "expected"),
    [
        ({"type": 0, "text": "Rats", "collection": "RollTable"}, "Rats"),
        ({"type": 1, "text": "Loot", "collection": "RollTable"}, "{Loot}"),
        ({"type": 2, "text": "Loot", "documentCollection": "world.treasure-tables"}, "{Loot}"),
        ({"type": "document", "text": "Loot", "documentCollection": "RollTable"}, "{Loot}"),
        ({"type": "pack", "text": "Ogre", "documentCollection": "world.monsters"}, "Ogre"),
        ({"type": "document", "name": "Loot", "documentUuid": "RollTable.a1"}, "{Loot}"),
        ({"name": "Oak", "documentUuid": "Compendium.w.tables.Item.a1"}, "Oak"),
        (
            {"name": "", "description": "<p>Salt &amp; <b>ir</b>on</p><p>1 < 2</p>"},
            "Salt & iron 1 < 2",
        ),
        ({"name": "Rats", "description": "<p>They flee.</p>"}, "Rats: They flee."),
        ({"name": "Rats", "description": "<p>Rats</p>"}, "Rats"),
        ({"text": "[[/r 1d6[cold] # How many]] @UUID[Actor.a1]{Rats}"}, "[[1d6]] Rats"),
        ({"text": "[[/gmr 2d4]]{2d4 rats}, [[1d6*10]] gp"}, "[[2d4]] rats, [[1d6*10]] gp"),
        ({"text": "@UUID[Compendium.w.p.RollTable.a1]{Loot}, @RollTable[Map]"}, "{Loot}, {Map}"),
        ({"text": "A pit: [[/save dex 12]]"}, "A pit: dex 12"),
    ],
)
def test_foundrys_results_in_each_version(result, expected):
    assert read("fvtt.json", foundry(result)) == {"Road": f"d1; 1 {expected}"}


def test_foundrys_rows_go_by_range_and_its_formula_names_the_dice():
    data = foundry({"range": [5, 8], "text": "b"}, {"range": [2, 4], "text": "a"}, formula="2d4")
    assert read("fvtt.json", data) == {"Road": "2d4; 2-4 a; 5-8 b"}
    data = foundry({"range": [11, 66], "text": "a"}, formula="(1d6 * 10) + 1d6")
    assert read("fvtt.json", data) == {"Road": "d66; 11-66 a"}


BAD = {
    "no random table": ("a.txt", "\n"),
    "not text": ("a.txt", b"\x89PNG\0\0\1\2\3" * 9),
    "turn ranges such as 1-3 into dates": ("a.csv", "d6,Result\n03-Jan,Rain\n4,Fog"),
    "has the date": ("a.xlsx", workbook(Sheet=[[date(2020, 1, 3), "Rain"], [4, "Fog"]])),
    "Row 2 opens a quotation mark": ("a.csv", 'd2,Result\n1,"Rain\n2,Fog\n'),
    "because of “B”.\nThere is a gap": ("a.md", "# A\n1. a\n2. b\n# B\n1. a\n3. b"),
    "two tables are called": ("a.md", "# A\n1. a\n2. b\n# a\n1. a\n2. b"),
    "holds 1,000 rows": ("a.csv", "a\n" * 3000),
    "holds 200 tables": ("a.md", "# A\n- a\n- b\n" * 201),
    "1,000 headings": ("a.md", "# A\nb\n" * 1001),
    "larger than the 10 MiB": ("a.txt", "a" * (10 * 2**20 + 1)),
    "neither a Foundry RollTable": ("a.json", '{"name": "Ogre"}'),
    "At results.0.range": ("a.json", foundry({"range": None})),
    "cannot be rolled with": ("a.json", foundry({"text": "a"}, formula="1d6 + @level")),
    "overlap": ("a.json", foundry({"text": "a"}, {"text": "b", "range": [1, 2]})),
}


@pytest.mark.parametrize("reason", BAD)
def test_a_refusal_names_the_cause(reason):
    with pytest.raises(Refused, match=reason):
        read(*BAD[reason])


def test_a_foundry_formula_with_one_side_too_many_is_corrected():
    data = foundry({"text": "Mud"}, {"text": "Ice"}, formula="1d3")
    [found] = uploads.read("road.json", data.encode())
    assert found.table.dice in ("d2", "1d2")
    assert "rows end at 2" in found.remarks[0]
    with pytest.raises(Refused, match="no row has 3-4"):
        read("road.json", data.replace("1d3", "1d4"))


def test_a_long_foundry_row_is_kept_and_a_huge_one_is_cut():
    data = foundry({"text": "mud " * 500}, {"text": "ice " * 900})
    [found] = uploads.read("road.json", data.encode())
    assert found.table.rows[0].text.count("mud") == 500
    assert found.remarks[0].startswith("Cut to 3,000 characters: “ice")


def test_a_foundry_link_without_a_label_does_not_show_its_id():
    data = foundry({"text": "A @UUID[Actor.aB3dE5gH7jK9mN1p]"}, {"text": "@Actor[Wolf]"})
    [found] = uploads.read("road.json", data.encode())
    texts = [row.text for row in found.table.rows]
    assert texts == ["A (a link whose name is not in the file)", "Wolf"]
    assert "does not name" in found.remarks[0]


def test_a_table_that_is_not_for_rolling_is_left_out_of_a_chapter():
    chapter = "# Pit\n|Levels|Depth|\n|-|-|\n|5-10|Deep|\n|11-16|Deeper|\n# Sky\n1 Rain\n2 Fog"
    [found] = uploads.read("book.md", chapter.encode())
    assert found.table.name == "Sky"
    assert "cannot be rolled: “Pit”" in found.remarks[0]
    with pytest.raises(Refused, match="no row has 1-4"):
        read("book.md", chapter.replace("Levels", "d20"))


@pytest.mark.parametrize("wrapped", ["2-8 wolves", "2 wolves", "30 Wolves", "10. They bite"])
def test_a_wrapped_line_may_start_with_a_number(wrapped):
    first = "1 A drover whose flock is being stalked, so he says, by"
    found = read("Road.txt", f"{first}\n{wrapped}\n2 Mud\n3 Ice")
    assert found == {"Road": f"d3; {first} {wrapped}; 2 Mud; 3 Ice"}
